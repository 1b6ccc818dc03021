// TF's ops as the shared quantizer sees them, and the steps that
// -quant-quantize-composite-functions has in common with the passes of their own names.
#ifndef QO_PASSES_TF_QUANTIZER_H
#define QO_PASSES_TF_QUANTIZER_H

#include "passes/quantize/quantizer.h"
#include "passes/tf/settings.h"

// Its hooks expect a qo_tf_settings as the builder's state. So do the steps below.
extern const qo_quantizer qo_tf_quantizer;

// Whether the quantized functions can take a tensor of `type`: signed integers of that many bits
// that stand for f32, with one scale or with one for each index of an axis.
bool qo_tf_has_stored_form(qo_arena *arena, MlirType type, int64_t bits);
// Whether the quantized functions can give the weights of `layer` a scale for each index of `axis`.
bool qo_tf_can_scale_along(const qo_layer *layer, int64_t axis);

// -quant-prepare-quantize. Without `is_post_training`, only a function with casts gets more.
bool qo_tf_prepare_static_range(qo_builder *b, MlirOperation func, bool is_post_training);
extern const qo_pattern *const qo_tf_prepare_patterns[];
// -quant-prepare-quantize-drq, for weights of at least that many elements.
void qo_tf_prepare_weights(qo_builder *b, MlirOperation func, int64_t min_elements);
// -quant-quantize. `mode` adds to what the settings ask of qo_quantize_ops.
bool qo_tf_quantize(qo_builder *b, MlirOperation func, const qo_quantizer *quantizer, int mode);
// -quant-post-quantize, together with qo_remove_volatile_pair_patterns.
extern const qo_pattern *const qo_tf_post_quantize_patterns[];

// Reshapes the constant filter of a quantizable depthwise layer from [H, W, C, M] to
// [H, W, 1, C * M], which has the output channels on one axis. The callee stays as it is. False,
// with nothing changed, for any other op and for a filter that has that form.
bool qo_tf_flatten_depthwise_filter(qo_builder *b, MlirOperation call);
// Gives operand 1 of `call`, a constant, another shape.
void qo_tf_reshape_filter(qo_builder *b, MlirOperation call, qo_dims shape);

// tf.Const -> arith.constant, as TensorFlow's quantizer has constants between its passes, and back.
extern const qo_pattern *const qo_tf_to_arith_constant_patterns[];
extern const qo_pattern *const qo_tf_from_arith_constant_patterns[];

#endif
