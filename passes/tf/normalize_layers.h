// The parts of -quant-normalize-layers.
#ifndef QO_PASSES_TF_NORMALIZE_LAYERS_H
#define QO_PASSES_TF_NORMALIZE_LAYERS_H

#include "quant-opt/pattern.h"

// Make any convolution a plain one with its channels last.
extern const qo_pattern *const qo_tf_usual_convolution_patterns[];

// For an `x` with a rank.
MlirValue qo_tf_transpose(qo_builder *b, MlirValue x, qo_dims order);

#endif
