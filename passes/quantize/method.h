// How a lifted tf.XlaCallModule is to be quantized: the Method in its `_quantization_method`.
#ifndef QO_PASSES_QUANTIZE_METHOD_H
#define QO_PASSES_QUANTIZE_METHOD_H

#include "lib/formats/proto/config.pb-c.h"
#include "passes/quantize/layer.h"

// Never NULL, and lives in the builder's arena. No case is set if `call` has no method. Neither is
// one if its text is malformed, which fails the pass with an error at `call`.
const Qo__Method *qo_layer_method(qo_builder *b, MlirOperation call);

#endif
