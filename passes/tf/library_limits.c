// Which layers the quantized functions can run (library.h).
#include "passes/tf/library.h"

#include "dialects/tf/layout.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/weighted_op.h"
#include "passes/tf/quantizer.h"

#include <inttypes.h>
#include <math.h>

qo_library_layer qo_library_layer_of(qo_builder *b, qo_tf_settings settings, MlirOperation call) {
  qo_layer layer = qo_layer_of(b, call);
  qo_fusion fusion = {layer.op};
  if (layer.bias != QO_NO_OPERAND)
    fusion.bias = QO_IS_NULL(layer.reshape) ? QO_BIAS : QO_BIAS_AFTER_RESHAPE;
  if (layer.bounds.min == 0) fusion.activation = layer.bounds.max == 6 ? QO_RELU6 : QO_RELU;
  // Only plain TF ops take 16 bits, and only where the layer gives floats.
  qo_precision precision = qo_precision_of(call);
  bool gives_floats = settings.method == QO_WEIGHT_ONLY || qo_has_attr(call, QO_FLOAT_RESULT_ATTR);
  bool may_be_wide =
      settings.op_set == QO_OP_SET_TF && (gives_floats || settings.method == QO_DYNAMIC_RANGE);
  bool has_wide_input = may_be_wide && precision.activation_bits == 16;
  MlirValue weights = qo_operand(qo_match(qo_operand(call, layer.weights), QO_DCAST), 0);
  if (QO_IS_NULL(weights)) weights = qo_operand(call, layer.weights);
  return (qo_library_layer){settings,
                            layer,
                            fusion,
                            .has_wide_input = has_wide_input,
                            .has_wide_weights = may_be_wide && !QO_IS_NULL(weights) &&
                                                qo_bit_width(qo_type(weights)) == 16 &&
                                                qo_is_quantized(qo_type(weights)),
                            .is_unclipped = qo_has_attr(call, QO_FLOAT_RESULT_ATTR)};
}

static bool has_scales_along_channels(const qo_library_layer *layer, int64_t index, MlirType type,
                                      int64_t axis) {
  bool is_last = !qo_has_rank(type) || axis == qo_rank(type) - 1;
  if (index != layer->of.weights) return index == layer->of.bias && is_last;
  if (!qo_library_is(layer, "tf.DepthwiseConv2dNative"))
    return qo_tf_can_scale_along(&layer->of, axis);
  return is_last &&
         (qo_dim(type, 2) == 1 || (qo_dim(type, 3) == 1 && !qo_is_uniform(layer->settings)));
}

static bool check_operand(qo_builder *b, const qo_library_layer *layer, int64_t index, MlirValue x,
                          qo_error *error) {
  qo_operand_form form = qo_library_operand_form(b->arena, layer, index);
  MlirType type = qo_type(x);
  if ((form == QO_FLOATS && qo_is_f32(type)) || (form == QO_INDICES && qo_is_integer(type)))
    return true;
  if (form < QO_STORED_IN_8 || !qo_tf_has_stored_form(b->arena, type, form))
    return qo_fail(error, "no quantized function takes %s as operand %" PRId64, qo_type_text(type),
                   index);
  if (!qo_is_per_axis(type)) return true;
  if (!has_scales_along_channels(layer, index, type, qo_quantization_of(b->arena, type).axis))
    return qo_fail(error, "the scales of operand %" PRId64 " do not lie along the output channels",
                   index);
  if (qo_is_uniform(layer->settings) && !qo_is_quantized_constant(x))
    return qo_fail(error, "operand %" PRId64 " has a scale for each channel, but is no constant",
                   index);
  return true;
}

// A bias along the last axis, and a ReLU or a ReLU6.
static bool has_usual_form(const qo_library_layer *layer) {
  qo_range bounds = layer->of.bounds;
  bool is_relu = bounds.min == 0 && (bounds.max == 6 || isinf(bounds.max));
  return layer->of.is_whole && !qo_tf_is_channels_first(layer->of.add) &&
         QO_IS_NULL(layer->of.broadcast) && (QO_IS_NULL(layer->of.activation) || is_relu);
}

bool qo_tf_can_call_library(qo_builder *b, qo_tf_settings settings, MlirOperation call,
                            qo_signature signature, qo_error *error) {
  qo_library_layer layer = qo_library_layer_of(b, settings, call);
  qo_values operands = signature.operands;
  if (!qo_is_lifted_call(call) || !qo_library_has(&layer))
    return qo_fail(error, "the op set has no quantized function for it");
  if (!has_usual_form(&layer) || signature.results.count != 1 ||
      qo_library_operand_form(b->arena, &layer, operands.count) != QO_PAST_OPERANDS)
    return qo_fail(error, "its function is more than one op with a bias and an activation");
  if (qo_tf_is_channels_first(layer.of.main)) return qo_fail(error, "its channels come first");
  for (int64_t i = 0; i < operands.count; ++i)
    if (!check_operand(b, &layer, i, operands.at[i], error)) return false;
  if (qo_library_is(&layer, "tf.DepthwiseConv2dNative") &&
      !qo_has_static_shape(qo_type(operands.at[1])) &&
      (qo_is_uniform(settings) || qo_is_per_axis(qo_type(operands.at[1]))))
    return qo_fail(error, "the shape of its filter is not known");
  if (layer.of.role == QO_ROLE_WEIGHTED && settings.method != QO_WEIGHT_ONLY &&
      !layer.has_wide_input && !layer.has_wide_weights &&
      !qo_check_accumulator(b, &layer.of, operands, signature.results.at[0], error))
    return false;
  MlirType result = signature.results.at[0];
  if (qo_is_f32(result) || (qo_tf_has_stored_form(b->arena, result, 8) && !qo_is_per_axis(result)))
    return true;
  return qo_fail(error, "no quantized function gives %s", qo_type_text(result));
}
