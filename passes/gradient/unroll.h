// Copying a function into the form that the gradient rules work on.
#ifndef QO_PASSES_GRADIENT_UNROLL_H
#define QO_PASSES_GRADIENT_UNROLL_H

#include "quant-opt/builder.h"

// Like qo_clone_body, but as straight as the constants allow: it inlines calls, unrolls loops,
// takes known branches, and sees through tuples and lists. An op on quantized values becomes one
// on floats between casts. Leaves dead ops behind.
qo_values qo_unroll(qo_builder *b, MlirBlock block, qo_values arguments);

#endif
