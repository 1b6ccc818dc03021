// Shapes that a consumer of an artifact can work out.
//
// Before it compiles a module, tf.XlaCallModule folds the arithmetic on its shapes, but knows only
// a few ops for that: it has no reduce, gather, pad, abs or negate.
#ifndef QO_PASSES_STABLEHLO_FOLDABLE_SHAPES_H
#define QO_PASSES_STABLEHLO_FOLDABLE_SHAPES_H

#include "quant-opt/builder.h"

// Spells those out in slices and elementwise ops, wherever the size operand of a dynamic op
// depends on them.
void qo_make_shapes_foldable(qo_builder *b, MlirOperation module);

#endif
