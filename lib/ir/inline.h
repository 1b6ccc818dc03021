// Inlining in linear time. MLIR's inliner splits the caller's block at each call, which takes
// minutes for a deep model, and it leaves JAX's names incomplete.
#ifndef QO_LIB_IR_INLINE_H
#define QO_LIB_IR_INLINE_H

#include "quant-opt/builder.h"

// Inlines each call that is a `name`, or for NULL any call, unless it is recursive or its dialect
// forbids it. Erases the private functions that this uses up. False after reporting that it would
// copy too many ops.
bool qo_inline_calls(qo_builder *b, MlirOperation module, const char *name);

#endif
