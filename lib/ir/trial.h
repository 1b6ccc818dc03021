// MLIR's reader of bytecode trusts the counts and references in a file: a corrupt one makes it
// crash, loop, or take all memory. So a child process reads each file first, within limits.
#ifndef QO_LIB_IR_TRIAL_H
#define QO_LIB_IR_TRIAL_H

#include "quant-opt/support.h"

#include "mlir-c/Support.h"

// Fails if MLIR cannot read `bytes`, which a NUL follows. IR that is read but invalid passes, and
// so does everything if no process can be started. Call it while no other thread works with MLIR.
bool qo_try_bytecode(MlirStringRef bytes, qo_error *error);

#endif
