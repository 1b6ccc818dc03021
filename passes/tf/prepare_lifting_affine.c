// Folds constant arithmetic on the channels of a TF layer into its weights and its bias.
#include "passes/tf/prepare_lifting.h"

#include "dialects/tf/emit.h"
#include "dialects/tf/layout.h"
#include "passes/quantize/fold_multiplier.h"
#include "passes/spelling/composite_names.h"
#include "quant-opt/eval.h"

//===--- Matching -----------------------------------------------------------------------------===//

// TensorFlow folds nothing into an einsum, which it lifts as it is or not at all.
static bool takes_constants(qo_builder *b, MlirOperation op) {
  bool is_transposed = qo_as_bool(qo_attr(op, "transpose_b")) || qo_as_bool(qo_attr(op, "adj_y"));
  if (is_transposed && !qo_option_bool(b->options, "extended"))
    return qo_decline(b, "the weights are transposed, and `extended` is off");
  return qo_has_composite_name(op) && !qo_in_dialect(op, "stablehlo") && !qo_is(op, "tf.Einsum") &&
         !qo_tf_is_channels_first(op);
}

static MlirOperation match_bias_add(MlirValue value) {
  MlirOperation op = qo_match(value, "tf.BiasAdd");
  return QO_IS_NULL(op) || qo_tf_is_channels_first(op) ? (MlirOperation){0} : op;
}

static bool is_float_constant(MlirValue value) {
  return qo_is_constant_op(qo_def(value)) && qo_is_float(qo_type(value));
}

// A second operand of shape [channels] or [1, ..., 1, channels], as a vector. Declines any other.
static qo_tensor *channel_values(qo_builder *b, const qo_weighted_op *layer, MlirOperation op) {
  qo_tensor *values = qo_channel_vector(b, layer, op, 1);
  if (!values || qo_element_count(qo_operand_type(op, 1)) == values->count) return values;
  qo_decline(b, "the constant does not have a value for each channel");
  return NULL;
}

// The same for a sum whose first operand need not be a layer's own result.
static qo_tensor *bias_values(qo_builder *b, MlirOperation add, int64_t channels) {
  int64_t rank = QO_MAX(qo_rank(qo_operand_type(add, 0)), 2);
  qo_weighted_op last_axis = {
      .axes.result_rank = rank, .channel_axis = rank - 1, .channels = channels};
  return channel_values(b, &last_axis, add);
}

//===--- Biases -------------------------------------------------------------------------------===//

static bool replace_with_bias_add(qo_builder *b, MlirOperation root, MlirValue x, MlirValue bias) {
  return qo_replace_with(b, root, "tf.BiasAdd", QO_VALUES(x, bias),
                         QO_ATTRS({"data_format", qo_string_attr(b->context, "NHWC")}));
}

// layer + c -> BiasAdd(layer, c), also with a Reshape between them
static bool add_to_bias_add(qo_builder *b, MlirOperation add) {
  MlirValue x = qo_operand(add, 0), c = qo_operand(add, 1);
  MlirOperation reshape = qo_match(x, "tf.Reshape");
  MlirOperation layer = qo_def(QO_IS_NULL(reshape) ? x : qo_operand(reshape, 0));
  if (qo_role_of(layer) != QO_ROLE_WEIGHTED || !takes_constants(b, layer)) return false;
  if (!is_float_constant(c) || qo_value_rank(x) < 2) return false;
  qo_tensor *bias = bias_values(b, add, qo_dim(qo_type(x), -1));
  if (!bias) return false;
  return replace_with_bias_add(b, add, x, qo_value_rank(c) == 1 ? c : qo_tf_const_tensor(b, bias));
}

// BiasAdd(x, bias) + c -> BiasAdd(x, bias + c)
static bool add_to_bias(qo_builder *b, MlirOperation add) {
  MlirValue sum = qo_operand(add, 0), c = qo_operand(add, 1);
  MlirOperation bias_add = match_bias_add(sum);
  qo_tensor *bias = QO_IS_NULL(bias_add) ? NULL : qo_const_tensor(b, qo_operand(bias_add, 1));
  if (!bias || !is_float_constant(c)) return false;
  if (!qo_has_one_use(sum)) return qo_decline(b, "the result of the BiasAdd has other users");
  bias = qo_add(qo_builder_workspace(b), bias, bias_values(b, add, bias->count));
  if (!bias) return false;
  b->loc = qo_fuse_locs(qo_loc(bias_add), b->loc);
  return replace_with_bias_add(b, add, qo_operand(bias_add, 0), qo_tf_const_tensor(b, bias));
}

//===--- Weights ------------------------------------------------------------------------------===//

// layer(x, w) * m                -> layer(x, w * m)
// BiasAdd(layer(x, w), bias) * m -> BiasAdd(layer(x, w * m), bias * m)
// (layer(x, w) - c) * m          -> BiasAdd(layer(x, w * m), -c * m)
static bool mul_to_weights(qo_builder *b, MlirOperation mul) {
  qo_scaled_layer match;
  if (!qo_match_scaled_layer(mul, &match) || match.multiplier != 1 ||
      !takes_constants(b, match.layer.op) || !is_float_constant(qo_operand(mul, 1)))
    return false;
  MlirOperation shift = match.shift;
  bool subtracts = qo_is(shift, "tf.Sub");
  if (!QO_IS_NULL(shift) && !subtracts && QO_IS_NULL(match_bias_add(qo_result(shift, 0))))
    return false;
  if (!qo_option_bool(b->options, "extended") &&
      (!qo_has_one_use(qo_result(match.layer.op, 0)) || !qo_has_one_use(qo_operand(mul, 0))))
    return qo_decline(b, "the unscaled result has other users");
  if (!channel_values(b, &match.layer, mul) ||
      (subtracts && !channel_values(b, &match.layer, shift)) ||
      !qo_fold_multiplier(b, &match, true))
    return false;
  if (!subtracts) return true;
  qo_tensor *bias =
      qo_unary(qo_builder_workspace(b), QO_NEGATE, channel_values(b, &match.layer, shift));
  qo_insert_before(b, shift);
  return replace_with_bias_add(b, shift, qo_operand(shift, 0), qo_tf_const_tensor(b, bias));
}

const qo_pattern *const qo_tf_affine_patterns[] = {
    QO_PATTERN(add_to_bias_add, "tf.AddV2"),
    QO_PATTERN(add_to_bias, "tf.AddV2"),
    QO_PATTERN(mul_to_weights, "tf.Mul"),
    NULL,
};
