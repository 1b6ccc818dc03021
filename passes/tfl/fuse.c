// Makes one op of a layer: its padding, its multipliers, its bias and its activation.
#include "passes/quantize/weighted_op.h"
#include "passes/tfl/optimize.h"

#include "dialects/tf/layout.h"

#define LEAST_BIAS (-9999)

// A float layer with a bias operand, which is a constant or is left out.
static bool match_layer(MlirOperation op, qo_weighted_op *out_layer) {
  int64_t bias = qo_describe(op).bias;
  return bias > 0 && qo_is_f32(qo_result_type(op, 0)) && qo_weighted_op_of(op, out_layer) &&
         out_layer->channels != QO_DYNAMIC &&
         (!qo_tfl_is_given(op, bias) || !QO_IS_NULL(qo_constant(qo_operand(op, bias))));
}

static qo_tensor *bias_of(qo_builder *b, const qo_weighted_op *layer) {
  qo_workspace *ws = qo_builder_workspace(b);
  int64_t index = qo_describe(layer->op).bias;
  if (!qo_tfl_is_given(layer->op, index)) return qo_fill(ws, QO_F32, QO_DIMS(layer->channels), 0);
  return qo_reshape(ws, qo_const_tensor(b, qo_operand(layer->op, index)), QO_DIMS(layer->channels));
}

// Null if other ops share them, which then store them once.
static qo_tensor *own_weights(qo_builder *b, const qo_weighted_op *layer) {
  MlirValue weights = qo_operand(layer->op, layer->weights);
  return qo_has_one_use(weights) && qo_is_f32(qo_type(weights)) ? qo_const_tensor(b, weights)
                                                                : NULL;
}

static void set_constant(qo_builder *b, MlirOperation op, int64_t index, qo_tensor *values) {
  qo_insert_before(b, op);
  b->loc = mlirValueGetLocation(qo_operand(op, index));
  qo_set_operand(b, op, index, qo_tfl_tensor(b, values));
}

// The constant operand of `op` for each channel, where a reshape may have split the channels.
static qo_tensor *channel_vector(qo_builder *b, const qo_weighted_op *layer, MlirOperation op) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *c = qo_const_tensor(b, qo_operand(op, 1));
  qo_dims shape = qo_shape(qo_result_type(op, 0));
  for (int64_t first = shape.count - 1; c && first >= 0; --first) {
    qo_dims channels = qo_dims_slice(shape, first, shape.count);
    if (qo_dims_product(channels) != layer->channels) continue;
    int64_t spare = QO_MAX(c->shape.count - channels.count, 0);
    if (!qo_dims_all_equal(qo_dims_slice(c->shape, 0, spare), 1)) break;
    c = qo_reshape(ws, c, qo_dims_slice(c->shape, spare, c->shape.count));
    return qo_reshape(ws, qo_broadcast_to(ws, c, channels), QO_DIMS(layer->channels));
  }
  return c && c->count == 1
             ? qo_broadcast_to(ws, qo_reshape(ws, c, QO_DIMS(1)), QO_DIMS(layer->channels))
             : NULL;
}

// As a bias, it would leave no precision to the products of an integer layer.
static bool is_mask(qo_tensor *c) {
  for (int64_t i = 0; i < c->count; ++i)
    if (!(qo_tensor_double(c, i) > LEAST_BIAS)) return true;
  return false;
}

// layer(x, w, bias) + c -> layer(x, w, bias + c), layer(x, w, bias) * c -> layer(x, w * c, bias *
// c), also with a reshape between them
static bool fold_into_layer(qo_builder *b, MlirOperation op) {
  qo_workspace *ws = qo_builder_workspace(b);
  MlirValue y = qo_operand(op, 0), reshaped = qo_operand(qo_match(y, "tfl.reshape"), 0);
  MlirValue result = QO_IS_NULL(reshaped) ? y : reshaped;
  qo_weighted_op layer;
  if (!match_layer(qo_def(result), &layer) || qo_tfl_has_activation(layer.op) ||
      qo_tfl_has_activation(op) || !qo_has_one_use(y) || !qo_has_one_use(result) ||
      !QO_SAME(qo_type(y), qo_result_type(op, 0)))
    return false;
  qo_tensor *c = channel_vector(b, &layer, op);
  if (!c) return qo_decline(b, "the other operand is no constant for each channel");
  if (is_mask(c)) return qo_decline(b, "the constant is a mask");
  bool scales = qo_is(op, "tfl.mul");
  qo_tensor *bias = qo_binary(ws, scales ? QO_MULTIPLY : QO_ADD, bias_of(b, &layer), c);
  if (!bias) return false;
  if (scales) {
    qo_tensor *weights = qo_multiply(ws, own_weights(b, &layer), qo_along_weights(ws, &layer, c));
    if (!weights) return qo_decline(b, "the weights are no constant of this layer alone");
    set_constant(b, layer.op, layer.weights, weights);
  }
  set_constant(b, layer.op, qo_describe(layer.op).bias, bias);
  return qo_tfl_absorb(b, op, y);
}

// layer(x * c, w) -> layer(x, w * c), for one number c
static bool fold_factor_of_input(qo_builder *b, MlirOperation op) {
  qo_weighted_op layer;
  if (!match_layer(op, &layer)) return false;
  MlirValue x = qo_operand(op, layer.input);
  MlirOperation mul = qo_tfl_match(x, "tfl.mul");
  double factor;
  if (!qo_const_splat(qo_operand(mul, 1), &factor) || !QO_SAME(qo_operand_type(mul, 0), qo_type(x)))
    return false;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *weights = qo_multiply(ws, own_weights(b, &layer), qo_scalar(ws, QO_F32, factor));
  if (!weights) return qo_decline(b, "the weights are no constant of this layer alone");
  set_constant(b, op, layer.weights, weights);
  qo_set_operand(b, op, layer.input, qo_operand(mul, 0));
  return true;
}

// convolution(pad(x), VALID) -> convolution(x, SAME), if that pads alike
static bool fold_padding(qo_builder *b, MlirOperation op) {
  MlirOperation pad = qo_match(qo_operand(op, 0), "tfl.pad");
  qo_dims edges, shape = qo_shape(qo_operand_type(op, 1));
  if (!qo_attr_is(op, "padding", "VALID") || !qo_const_dims(qo_operand(pad, 1), &edges) ||
      shape.count != 4)
    return false;
  qo_dims same = qo_dims_filled(8, 0);
  MlirType input = qo_operand_type(pad, 0);
  qo_tf_same_padding(qo_dim(input, 1), shape.at[1], qo_attr_int(op, "stride_h"),
                     qo_attr_int(op, "dilation_h_factor"), &same.at[2], &same.at[3]);
  qo_tf_same_padding(qo_dim(input, 2), shape.at[2], qo_attr_int(op, "stride_w"),
                     qo_attr_int(op, "dilation_w_factor"), &same.at[4], &same.at[5]);
  if (!qo_dims_equal(edges, same)) return qo_decline(b, "SAME would pad otherwise");
  qo_set_attr(b, op, "padding", qo_string_attr(b->context, "SAME"));
  qo_set_operand(b, op, 0, qo_operand(pad, 0));
  return true;
}

const qo_pattern *const qo_tfl_layer_patterns[] = {
    QO_PATTERN(fold_into_layer, "tfl.add", "tfl.mul"), QO_PATTERN_FOR_ANY_OP(fold_factor_of_input),
    QO_PATTERN(fold_padding, "tfl.conv_2d", "tfl.depthwise_conv_2d"), NULL};

//===--- Activations --------------------------------------------------------------------------===//

#define ACTIVATION_OPS "tfl.relu", "tfl.relu6", "tfl.relu_n1_to_1"
#define FUSED_NAMES QO_NAMES("RELU", "RELU6", "RELU_N1_TO_1")
#define FUSING_OPS                                                                                 \
  "tfl.conv_2d", "tfl.depthwise_conv_2d", "tfl.transpose_conv", "tfl.conv_3d",                     \
      "tfl.fully_connected", "tfl.add", "tfl.sub", "tfl.mul", "tfl.div"

// relu(op(x)) -> op(x) with that activation
static bool fuse_tfl_activation(qo_builder *b, MlirOperation activation) {
  MlirValue y = qo_operand(activation, 0);
  MlirOperation op = qo_def(y);
  if (!QO_IS_ANY(op, FUSING_OPS) || qo_tfl_has_activation(op) || !qo_is_f32(qo_type(y)))
    return false;
  if (!qo_has_one_use(y)) return qo_decline(b, "its input has other users");
  const char *name = FUSED_NAMES[qo_str_index(qo_name(activation), QO_NAMES(ACTIVATION_OPS))];
  qo_set_attr(b, op, QO_TFL_ACTIVATION_ATTR, qo_string_attr(b->context, name));
  return qo_tfl_absorb(b, activation, y);
}

static bool unfuse_tfl_activation(qo_builder *b, MlirOperation op) {
  int64_t index = qo_str_index(qo_attr_string(op, QO_TFL_ACTIVATION_ATTR), FUSED_NAMES);
  MlirValue y = qo_result(op, 0);
  if (index < 0 || !qo_is_f32(qo_type(y))) return false;
  qo_set_attr(b, op, QO_TFL_ACTIVATION_ATTR, qo_string_attr(b->context, "NONE"));
  qo_insert_after(b, op);
  MlirValue activated = QO_TFL(b, QO_NAMES(ACTIVATION_OPS)[index], y);
  qo_replace_uses_except(b, y, activated, qo_def(activated));
  return true;
}

const qo_pattern *const qo_tfl_fusing_patterns[] = {QO_PATTERN(fuse_tfl_activation, ACTIVATION_OPS),
                                                    NULL};
const qo_pattern *const qo_tfl_unfusing_patterns[] = {QO_PATTERN(unfuse_tfl_activation, FUSING_OPS),
                                                      NULL};
