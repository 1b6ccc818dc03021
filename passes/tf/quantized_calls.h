// From quantized types to calls of the quantized functions (library.h) on plain integers.
#ifndef QO_PASSES_TF_QUANTIZED_CALLS_H
#define QO_PASSES_TF_QUANTIZED_CALLS_H

#include "passes/quantize/quantizer.h"
#include "passes/quantize/summary.h"
#include "passes/tf/settings.h"

// On a call whose depthwise filter is flattened for the time being: the shape that it had.
#define QO_FILTER_SHAPE_ATTR "tf_quant.filter_shape"

// Whether the library can run the lifted `call` with that signature. If not, says why in words that
// complete "stays in float: ".
bool qo_tf_can_call_library(qo_builder *b, qo_tf_settings settings, MlirOperation call,
                            qo_signature signature, qo_error *error);

// Gives each quantized layer in `funcs` a function of its own, quantizes constants, and turns the
// other casts into calls. Counts what it makes in `summary`.
bool qo_tf_call_library(qo_builder *b, qo_tf_settings settings, qo_ops funcs, qo_summary *summary);
// What it applies, for a pass's row. They run only through it.
extern const qo_pattern *const qo_tf_cast_to_call_patterns[];

#endif
