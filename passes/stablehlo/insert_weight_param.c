// Gives the weights of weight-only layers their quantized types.
#include "dialects/quantfork/casts.h"
#include "passes/quantize/layer.h"
#include "passes/quantize/quantized_types.h"
#include "passes/spelling/method.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

// The axis that has a scale for each index, or -1 for one scale in all.
static bool choose_axis(qo_builder *b, const qo_layer *layer, const Qo__Method *method,
                        int64_t *out_axis) {
  *out_axis = -1;
  const Qo__QuantizedType *type = qo_method_operand_type(method, layer->weights);
  if (!type || type->type_case == QO__QUANTIZED_TYPE__TYPE_PER_TENSOR) return true;

  bool is_given = type->type_case && type->dimension_specs->has_dimension_case;
  *out_axis = is_given ? type->dimension_specs->dimension : qo_channel_axis_of(layer);
  if (*out_axis >= 0 && *out_axis < qo_rank(qo_operand_type(layer->site, layer->weights)))
    return true;
  return is_given ? qo_decline(b, "its weights have no axis %" PRId64, *out_axis)
                  : qo_decline(b, "its weights have no axis of output channels");
}

// layer(x, w) -> layer(x, dcast(qcast(w)))
static bool insert_weight_casts(qo_builder *b, MlirOperation call) {
  const Qo__Method *method = qo_layer_method(b, call);
  qo_layer layer = qo_layer_of(b, call);
  MlirValue weights = qo_operand(call, layer.weights);
  if (method->method_case != QO__METHOD__METHOD_WEIGHT_ONLY_PTQ || layer.role != QO_ROLE_WEIGHTED ||
      !qo_is_constant_op(qo_def(weights)))
    return false;
  if (!qo_is_f32(qo_type(weights))) return qo_decline(b, "its weights are not f32");
  if (!qo_has_one_use(weights)) return qo_decline(b, "its weights have another user");
  int64_t axis;
  if (!choose_axis(b, &layer, method, &axis)) return false;
  MlirType quantized = qo_type_for_weights(b, weights, 8, QO_PER_AXIS(axis));
  if (QO_IS_NULL(quantized)) return qo_decline(b, "its weights are elided, empty or not finite");

  qo_insert_after(b, qo_def(weights));
  qo_set_operand(b, call, layer.weights, qo_build_dcast(b, qo_build_qcast(b, weights, quantized)));
  return true;
}

const qo_pass_def qo_insert_weight_param_pass = {
    .name = "stablehlo-insert-weight-param",
    .aliases = QO_NAMES("tf-stablehlo-insert-weight-param"),
    .summary = "Put a qcast and a dcast on the weights of each weight-only layer",
    .description =
        "For a lifted convolution or `dot_general` whose method is `weight_only_ptq`, and whose "
        "weights are an f32 constant with no other user. The type is symmetric, in [-127, 127]. "
        "It has one scale, unless the method's `input_quantized_types` give operand 1 "
        "`dimension_specs`: then it has one for each index of that `dimension`, by default the "
        "output channels.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .patterns = QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(insert_weight_casts, "tf.XlaCallModule"))),
};
