// The dialects and passes that have been registered, in that order.
#ifndef QO_LIB_IR_REGISTRY_H
#define QO_LIB_IR_REGISTRY_H

#include "quant-opt/pass.h"

// Registers MLIR's own dialects and general passes, and the flags of lib/ir.
void qo_register_core(void);

// NULL past the end.
const qo_dialect_def *qo_registered_dialect(int64_t index);
const qo_pass_def *qo_registered_pass(int64_t index);

#endif
