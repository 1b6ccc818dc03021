// The flags of the limits and the formats, for the tools that do not use MLIR's option parser.
#ifndef QO_LIB_DRIVER_MODEL_FLAGS_H
#define QO_LIB_DRIVER_MODEL_FLAGS_H

#include "lib/support/arguments.h"
#include "quant-opt/context.h"

// A tool's `own` flags, followed by the limits and by those of all registered formats.
const qo_flag *qo_with_model_flags(qo_arena *arena, const qo_flag *own);
// Once `flags` from above are parsed. Returns false after reporting an error.
bool qo_set_model_flags(MlirContext context, const qo_flag *flags);

#endif
