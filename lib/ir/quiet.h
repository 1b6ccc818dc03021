// Verifying IR that may well be invalid.
#ifndef QO_LIB_IR_QUIET_H
#define QO_LIB_IR_QUIET_H

#include "quant-opt/ir.h"

// The first error goes to `error`, and nothing is reported.
bool qo_verify_quietly(MlirOperation op, qo_error *error);

#endif
