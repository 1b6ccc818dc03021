// Contexts, each with flags and limits of its own. Two in one process do not see each other.
#ifndef QO_CONTEXT_H
#define QO_CONTEXT_H

#include "quant-opt/options.h"

#include "mlir-c/IR.h"

QO_BEGIN_C

// A context that knows the registered dialects and prints diagnostics to standard error, with
// their source lines, unless a later handler takes them. The caller destroys it with
// mlirContextDestroy.
MlirContext qo_context_create(void);

// Adds flags to quant-opt's command line. Call it before any context is made.
void qo_register_flags(const qo_option_def *table);
// The values of all flags, borrowed from `context`.
const qo_options *qo_flags(MlirContext context);
// As `--name=value` does, such as "max-nesting" or "verify-numerics". Returns false after reporting
// an error. Not while another thread uses `context`.
bool qo_set_flag(MlirContext context, const char *name, const char *value);

// Corrupt bytecode can crash MLIR's reader. From now on, a forked child with limits on its time and
// memory reads each file and tf.XlaCallModule payload first. No other thread may work with MLIR
// while one is read.
void qo_distrust_bytecode(MlirContext context);

QO_END_C
#endif
