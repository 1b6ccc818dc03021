// Folds constant arithmetic on the channels of a TF layer into its weights and its bias.
#include "passes/tf/prepare_lifting.h"

#include "dialects/quantfork/casts.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/layout.h"
#include "passes/quantize/channel_scale.h"
#include "quant-opt/eval.h"

#include <math.h>

//===--- Matching -----------------------------------------------------------------------------===//

// A convolution or product whose output channels come last, in its result and in its weights.
static bool match_layer(MlirValue value, qo_weighted_op *out_layer) {
  MlirOperation op = qo_def(value);
  return qo_in_dialect(op, "tf") && qo_weighted_op_of(op, out_layer) &&
         !qo_tf_is_channels_first(op) && !qo_attr_bool(op, "transpose_b") &&
         !qo_attr_bool(op, "adj_y");
}

static MlirOperation match_bias_add(MlirValue value) {
  MlirOperation op = qo_match(value, "tf.BiasAdd");
  return QO_IS_NULL(op) || qo_tf_is_channels_first(op) ? (MlirOperation){0} : op;
}

static bool is_float_constant(MlirValue value) {
  return qo_is_constant_op(qo_def(value)) && qo_is_float(qo_type(value));
}

// A constant of shape [channels] or [1, ..., 1, channels], as a vector. Declines any other.
static qo_tensor *channel_values(qo_builder *b, const qo_weighted_op *layer, MlirValue constant) {
  qo_tensor *values = qo_channel_vector(b, layer, constant);
  if (!values || qo_element_count(qo_type(constant)) == values->count) return values;
  qo_decline(b, "the constant does not have a value for each channel");
  return NULL;
}

// The same for a constant that is added to `x`, which need not be a layer's own result.
static qo_tensor *bias_values(qo_builder *b, MlirValue x, int64_t channels, MlirValue constant) {
  int64_t rank = QO_MAX(qo_rank(qo_type(x)), 2);
  qo_weighted_op last_axis = {
      .op = qo_def(x), .rank = rank, .channel_axis = rank - 1, .channels = channels};
  return channel_values(b, &last_axis, constant);
}

//===--- Biases -------------------------------------------------------------------------------===//

static void replace_with_bias_add(qo_builder *b, MlirOperation root, MlirValue x, MlirValue bias) {
  qo_replace(b, root,
             qo_build(b, "tf.BiasAdd", qo_result_type(root, 0), QO_VALUES(x, bias),
                      QO_ATTRS({"data_format", qo_string_attr(b->context, "NHWC")})));
}

// layer + c -> BiasAdd(layer, c), also with a Reshape between them
static bool add_to_bias_add(qo_builder *b, MlirOperation add) {
  MlirValue x = qo_operand(add, 0), c = qo_operand(add, 1);
  MlirOperation reshape = qo_match(x, "tf.Reshape");
  qo_weighted_op layer;
  if (!match_layer(QO_IS_NULL(reshape) ? x : qo_operand(reshape, 0), &layer)) return false;
  if (!is_float_constant(c) || qo_rank(qo_type(x)) < 2) return false;
  qo_tensor *bias = bias_values(b, x, qo_dim(qo_type(x), -1), c);
  if (!bias) return false;
  replace_with_bias_add(b, add, x, qo_rank(qo_type(c)) == 1 ? c : qo_tf_const_tensor(b, bias));
  return true;
}

// BiasAdd(x, bias) + c -> BiasAdd(x, bias + c)
static bool add_to_bias(qo_builder *b, MlirOperation add) {
  MlirValue sum = qo_operand(add, 0), c = qo_operand(add, 1);
  MlirOperation bias_add = match_bias_add(sum);
  qo_tensor *bias = QO_IS_NULL(bias_add) ? NULL : qo_const_tensor(b, qo_operand(bias_add, 1));
  if (!bias || !is_float_constant(c)) return false;
  if (!qo_has_one_use(sum)) return qo_decline(b, "the result of the BiasAdd has other users");
  bias = qo_add(qo_builder_workspace(b), bias, bias_values(b, sum, bias->count, c));
  if (!bias) return false;
  b->loc = qo_fuse_locs(qo_loc(bias_add), b->loc);
  replace_with_bias_add(b, add, qo_operand(bias_add, 0), qo_tf_const_tensor(b, bias));
  return true;
}

//===--- Weights ------------------------------------------------------------------------------===//

// The type that stores the same integers for weights times `factors`, or null after declining.
static MlirType scaled_quantized_type(qo_builder *b, const qo_weighted_op *layer, MlirType type,
                                      qo_tensor *factors) {
  qo_quantization old = qo_quantization_of(b->arena, type), scaled = old;
  // Of the two channel axes of a depthwise filter, one usually has size 1.
  scaled.axis = layer->weight_axes.at[layer->weight_axes.count - 1];
  if (qo_dim(type, scaled.axis) != factors->count) scaled.axis = layer->weight_axes.at[0];
  const char *refusal = NULL;
  if (qo_dim(type, scaled.axis) != factors->count || qo_is_per_block(type) ||
      (old.count != 1 && old.axis != scaled.axis))
    refusal = "the quantized weights cannot have a scale for each channel";

  double *scales = QO_NEW(b->arena, double, factors->count);
  for (int64_t i = 0; i < factors->count && !refusal; ++i) {
    double factor = qo_tensor_double(factors, i);
    if (old.zero_points[i % old.count] || (factor < 0 && old.storage_min != -old.storage_max))
      refusal = "the weights are not quantized symmetrically";
    if (!isfinite(factor)) refusal = "the multiplier is not finite";
    scales[i] = old.scales[i % old.count] * (factor == 0 ? 1 : fabs(factor));
  }
  if (refusal) {
    qo_decline(b, "%s", refusal);
    return (MlirType){0};
  }
  bool has_one_scale = old.axis < 0;
  for (int64_t i = 1; i < factors->count; ++i) has_one_scale &= scales[i] == scales[0];
  if (has_one_scale) scaled.axis = -1;
  scaled.count = has_one_scale ? 1 : factors->count;
  scaled.scales = scales;
  scaled.zero_points = QO_NEW(b->arena, int64_t, factors->count);
  return qo_quantized_type(type, scaled);
}

// weights * factors, for weights that may or may not be constant
static MlirValue multiply_weights(qo_builder *b, const qo_weighted_op *layer, MlirValue weights,
                                  qo_tensor *factors) {
  qo_dims shape = qo_dims_pick(qo_shape(qo_operand_type(layer->op, 1)), layer->weight_axes);
  MlirValue spread = qo_tf_const_tensor(b, qo_reshape(qo_builder_workspace(b), factors, shape));
  return qo_build(b, "tf.Mul", qo_type(weights), QO_VALUES(weights, spread), QO_NO_ATTRS);
}

// Builds the layer's weights times `factors`. Null, with nothing built, after declining.
static MlirValue build_scaled_weights(qo_builder *b, const qo_weighted_op *layer,
                                      qo_tensor *factors) {
  MlirValue weights = qo_operand(layer->op, 1);
  if (!QO_IS_NULL(qo_constant(weights))) {
    qo_tensor *scaled = qo_scaled_weights(b, layer, factors);
    return scaled ? qo_tf_const_tensor(b, scaled) : (MlirValue){0};
  }
  MlirOperation dcast = qo_match(weights, "quantfork.dcast");
  if (QO_IS_NULL(dcast)) return multiply_weights(b, layer, weights, factors);

  MlirOperation qcast = qo_match(qo_operand(dcast, 0), "quantfork.qcast");
  if (!qo_is_quantized(qo_operand_type(dcast, 0)) || QO_IS_NULL(qcast)) {
    qo_decline(b, "the weights are already quantized");
    return (MlirValue){0};
  }
  MlirType type = scaled_quantized_type(b, layer, qo_result_type(qcast, 0), factors);
  if (QO_IS_NULL(type)) return (MlirValue){0};
  MlirValue scaled = multiply_weights(b, layer, qo_operand(qcast, 0), factors);
  return qo_build_dcast(b, qo_build_qcast(b, scaled, type));
}

// layer(x, w) * m                -> layer(x, w * m)
// BiasAdd(layer(x, w), bias) * m -> BiasAdd(layer(x, w * m), bias * m)
// (layer(x, w) - c) * m          -> BiasAdd(layer(x, w * m), -c * m)
static bool mul_to_weights(qo_builder *b, MlirOperation mul) {
  MlirValue input = qo_operand(mul, 0), m = qo_operand(mul, 1);
  MlirOperation sub = qo_match(input, "tf.Sub");
  MlirOperation shift = QO_IS_NULL(sub) ? match_bias_add(input) : sub;
  MlirValue y = QO_IS_NULL(shift) ? input : qo_operand(shift, 0), bias = qo_operand(shift, 1);
  qo_weighted_op layer;
  if (!match_layer(y, &layer) || !is_float_constant(m)) return false;
  if (!qo_has_one_use(y) || !qo_has_one_use(input))
    return qo_decline(b, "the unscaled result has other users");
  qo_tensor *factors = channel_values(b, &layer, m);
  qo_tensor *subtrahend = factors && !QO_IS_NULL(sub) ? channel_values(b, &layer, bias) : NULL;
  if (!factors || (!QO_IS_NULL(sub) && !subtrahend)) return false;

  qo_insert_before(b, layer.op);
  b->loc = qo_loc(mul);
  MlirValue weights = build_scaled_weights(b, &layer, factors);
  if (QO_IS_NULL(weights)) return false;
  qo_set_operand(b, layer.op, 1, weights);
  qo_set_loc(b, layer.op, qo_fuse_locs(qo_loc(layer.op), qo_loc(mul)));
  if (QO_IS_NULL(shift)) {
    qo_set_type(b, y, qo_result_type(mul, 0));
    qo_replace(b, mul, y);
    return true;
  }
  qo_insert_before(b, mul);
  b->loc = qo_fuse_locs(qo_loc(shift), b->loc);
  if (subtrahend)
    bias = qo_tf_const_tensor(b, qo_unary(qo_builder_workspace(b), QO_NEGATE, subtrahend));
  bias = qo_build_binary(b, "tf.Mul", bias, qo_tf_const_tensor(b, factors));
  replace_with_bias_add(b, mul, y, bias);
  qo_erase(b, shift);
  return true;
}

const qo_pattern *const qo_tf_affine_patterns[] = {
    QO_PATTERN(add_to_bias_add, "tf.AddV2"),
    QO_PATTERN(add_to_bias, "tf.AddV2"),
    QO_PATTERN(mul_to_weights, "tf.Mul"),
    NULL,
};
