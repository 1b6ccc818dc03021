// Transposes between the layouts of images, and the windows that slide over them.
#ifndef QO_PASSES_STABLEHLO_LAYOUT_H
#define QO_PASSES_STABLEHLO_LAYOUT_H

#include "quant-opt/emit.h"

#define QO_NCHW_TO_NHWC QO_DIMS(0, 2, 3, 1)
#define QO_NHWC_TO_NCHW QO_DIMS(0, 3, 1, 2)

// A copy of `op`, whose one result is NCHW, that works on NHWC `operands`. `changes` are set on it.
// It replaces `op`, followed by a transpose back.
void qo_replace_with_nhwc(qo_builder *b, MlirOperation op, qo_values operands, qo_attrs changes);

#endif
