// From quantized types to calls of the quantized functions (library.h) on plain integers.
#ifndef QO_PASSES_TF_QUANTIZED_CALLS_H
#define QO_PASSES_TF_QUANTIZED_CALLS_H

#include "passes/tf/quantized_casts.h"

// On a call whose depthwise filter is flattened for the time being: the shape that it had.
#define QO_FILTER_SHAPE_ATTR "tf_quant.filter_shape"

// Gives each quantized layer in `funcs` a function of its own, quantizes constants, and turns the
// other casts into calls. Counts what it makes in `summary`. The builder's state is `settings`.
bool qo_tf_call_library(qo_builder *b, qo_tf_settings settings, qo_ops funcs, qo_summary *summary);

#endif
