#include "passes/convert/tfl_to_tf/rules.h"

#include "dialects/tf/emit.h"
#include "dialects/tfl/rows.h"
#include "dialects/tfl/windows.h"
#include "quant-opt/pattern.h"

#include <math.h>

#define DECLINE(b, ...) (qo_decline(b, __VA_ARGS__), (MlirValue){0})

static MlirValue with_number(qo_builder *b, const char *name, MlirValue x, double number) {
  return qo_build_binary(b, name, x, qo_tf_const_scalar(b, qo_element_type(qo_type(x)), number));
}

// At most one size is dynamic.
static MlirValue reshaped(qo_builder *b, MlirValue x, qo_dims shape) {
  if (qo_has_rank(qo_type(x)) && qo_dims_equal(qo_value_shape(x), shape)) return x;
  qo_dims sizes = shape;
  for (int64_t i = 0; i < sizes.count; ++i)
    if (sizes.at[i] == QO_DYNAMIC) sizes.at[i] = -1;
  return qo_tf_with_vector(b, "tf.Reshape", x, 32, sizes, shape);
}

//===--- Activations --------------------------------------------------------------------------===//

static MlirValue clipped(qo_builder *b, MlirValue x, double low, double high) {
  if (low == 0 && isinf(high)) return qo_build_unary(b, "tf.Relu", x);
  if (low == 0 && high == 6) return qo_build_unary(b, "tf.Relu6", x);
  return with_number(b, "tf.Minimum", with_number(b, "tf.Maximum", x, low), high);
}

MlirValue qo_build_fused_activation(qo_builder *b, MlirOperation op, MlirValue x) {
  if (qo_str_eq(qo_as_string(qo_attr(op, "fused_activation_function")), "TANH"))
    return qo_build_unary(b, "tf.Tanh", x);
  float low, high;
  qo_tfl_activation_bounds(op, &low, &high);
  return isfinite(low) ? clipped(b, x, low, high) : x;
}

static MlirValue clip_to_one(qo_builder *b, MlirOperation op) {
  return clipped(b, qo_operand(op, 0), qo_is(op, "tfl.relu_n1_to_1") ? -1 : 0, 1);
}

static MlirValue hard_swish(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), gate = clipped(b, with_number(b, "tf.AddV2", x, 3), 0, 6);
  return with_number(b, "tf.Mul", qo_build_binary(b, "tf.Mul", x, gate), 1.0 / 6);
}

static MlirValue gelu(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), twice_share;
  if (qo_attr_bool(op, "approximate")) {
    MlirValue cubic = with_number(b, "tf.Mul", qo_build_unary(b, "tf.Square", x), 0.044715);
    cubic = qo_build_binary(b, "tf.Mul", x, with_number(b, "tf.AddV2", cubic, 1));
    cubic = with_number(b, "tf.Mul", cubic, M_2_SQRTPI * M_SQRT1_2);
    twice_share = with_number(b, "tf.AddV2", qo_build_unary(b, "tf.Tanh", cubic), 1);
  } else {
    twice_share = qo_build_unary(b, "tf.Erfc", with_number(b, "tf.Mul", x, -M_SQRT1_2));
  }
  return qo_build_binary(b, "tf.Mul", with_number(b, "tf.Mul", x, 0.5), twice_share);
}

static MlirValue prelu(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), zero = qo_tf_const_scalar(b, qo_element_type(qo_type(x)), 0);
  MlirValue is_negative =
      qo_build(b, "tf.Less", qo_with_element_type(qo_type(x), qo_int_type(b->context, 1)),
               QO_VALUES(x, zero), QO_NO_ATTRS);
  MlirValue scaled = qo_build_binary(b, "tf.Mul", x, qo_operand(op, 1));
  return qo_build(b, "tf.SelectV2", qo_result_type(op, 0), QO_VALUES(is_negative, scaled, x),
                  QO_NO_ATTRS);
}

static MlirValue softmax(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  double beta = qo_attr_float(op, "beta");
  return qo_build_unary(b, "tf.Softmax", beta == 1 ? x : with_number(b, "tf.Mul", x, beta));
}

static MlirValue l2_normalization(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), squares = qo_build_unary(b, "tf.Square", x);
  MlirValue sums = qo_build(b, "tf.Sum", QO_INFER, QO_VALUES(squares, qo_tf_i32(b, -1)),
                            QO_ATTRS({"keep_dims", qo_bool_attr(b->context, true)}));
  return qo_build_binary(b, "tf.RealDiv", x,
                         with_number(b, "tf.Maximum", qo_build_unary(b, "tf.Sqrt", sums), 1e-6));
}

//===--- Layers -------------------------------------------------------------------------------===//

// The attributes with one of `names`, which are for the depth, the height and the width, as TF's
// list for all `rank` axes.
static MlirAttribute per_axis(MlirOperation op, const char *const *names, int64_t rank) {
  qo_dims values = qo_dims_filled(rank, 1);
  for (int64_t axis = 1; axis < rank - 1; ++axis)
    values.at[axis] = QO_MAX(qo_as_int(qo_attr(op, names[axis + 4 - rank])), 1);
  return qo_int_list_attr(qo_context(op), values);
}

static MlirAttribute strides_of(MlirOperation op, int64_t rank) {
  return per_axis(op, QO_NAMES("stride_d", "stride_h", "stride_w"), rank);
}

static MlirValue with_bias(qo_builder *b, MlirOperation op, MlirValue sums, int64_t operand) {
  if (!qo_tfl_is_given(op, operand)) return sums;
  MlirValue bias = qo_operand(op, operand);
  int64_t count = qo_element_count(qo_type(bias));
  bias = reshaped(b, bias, QO_DIMS(count));
  bias = qo_tf_cast_if_needed(b, bias, qo_with_shape(qo_type(sums), QO_DIMS(count)));
  bool is_per_channel = qo_value_rank(sums) >= 2 && count == qo_dim(qo_type(sums), -1);
  return qo_build_binary(b, is_per_channel ? "tf.BiasAdd" : "tf.AddV2", sums, bias);
}

// `operands` are all that come before the bias.
static MlirValue convolve(qo_builder *b, MlirOperation op, const char *name, qo_values operands) {
  int64_t rank = qo_value_rank(operands.at[1]);
  MlirAttribute dilations =
      per_axis(op, QO_NAMES("dilation_d_factor", "dilation_h_factor", "dilation_w_factor"), rank);
  MlirValue sums = qo_build(b, name, qo_result_type(op, 0), operands,
                            QO_ATTRS({"dilations", dilations}, {"padding", qo_attr(op, "padding")},
                                     {"strides", strides_of(op, rank)}));
  return with_bias(b, op, sums, operands.count);
}

static bool has_plain_weights(qo_builder *b, MlirOperation op, int64_t rank) {
  MlirType weights = qo_operand_type(op, 1);
  if (qo_rank(weights) != rank || !qo_has_static_shape(weights))
    return qo_decline(b, "its weights have no static shape of rank %d", (int)rank);
  MlirType input = qo_operand_type(op, qo_tfl_builtin_of(op)->input);
  return (qo_is_float(input) && QO_SAME(qo_element_type(input), qo_element_type(weights)) &&
          QO_SAME(qo_element_type(input), qo_element_type(qo_result_type(op, 0)))) ||
         qo_decline(b, "it does not compute in one type of floats");
}

static MlirValue conv_2d(qo_builder *b, MlirOperation op) {
  if (!has_plain_weights(b, op, 4)) return (MlirValue){0};
  MlirValue filter = qo_tf_transpose(b, qo_operand(op, 1), QO_DIMS(1, 2, 3, 0));
  return convolve(b, op, "tf.Conv2D", QO_VALUES(qo_operand(op, 0), filter));
}

// TensorFlow's own op needs equal strides. Otherwise, each channel is a group.
static MlirValue depthwise_conv_2d(qo_builder *b, MlirOperation op) {
  if (!has_plain_weights(b, op, 4)) return (MlirValue){0};
  MlirValue x = qo_operand(op, 0), filter = qo_operand(op, 1);
  qo_dims sizes = qo_value_shape(filter);
  if (sizes.at[0] != 1) return DECLINE(b, "the first size of its filter is not 1");
  int64_t channels = qo_dim(qo_type(x), 3), outputs = sizes.at[3];
  bool is_native = channels > 0 && outputs % channels == 0 &&
                   qo_attr_int(op, "stride_h") == qo_attr_int(op, "stride_w");
  int64_t depth = is_native ? channels : 1;
  filter = reshaped(b, filter, QO_DIMS(sizes.at[1], sizes.at[2], depth, outputs / depth));
  return convolve(b, op, is_native ? "tf.DepthwiseConv2dNative" : "tf.Conv2D",
                  QO_VALUES(x, filter));
}

// LiteRT crops or pads to any shape, but TensorFlow only to one that convolves back to the input's.
// The window's sizes start at the filter's `first_axis`.
static bool convolves_back(qo_builder *b, MlirOperation op, int64_t first_axis) {
  qo_dims filter = qo_shape(qo_operand_type(op, 1)), shape = qo_shape(qo_result_type(op, 0));
  if (!qo_has_rank(qo_result_type(op, 0)) || !qo_has_rank(qo_operand_type(op, 2))) return true;
  qo_tf_geometry forward;
  qo_error error;
  qo_dims sizes = qo_dims_slice(filter, first_axis, first_axis + filter.count - 2);
  if (!qo_tfl_geometry(op, shape, sizes, &forward, &error))
    return qo_decline(b, "%s", error.message);
  forward.result_shape.at[shape.count - 1] = QO_DYNAMIC;
  return qo_dims_compatible(forward.result_shape, qo_shape(qo_operand_type(op, 2))) ||
         qo_decline(b, "its result does not convolve back to the shape of its input");
}

static MlirValue transpose_conv(qo_builder *b, MlirOperation op) {
  if (!has_plain_weights(b, op, 4) || !convolves_back(b, op, 1)) return (MlirValue){0};
  MlirValue filter = qo_tf_transpose(b, qo_operand(op, 1), QO_DIMS(1, 2, 0, 3));
  return convolve(b, op, "tf.Conv2DBackpropInput",
                  QO_VALUES(qo_operand(op, 0), filter, qo_operand(op, 2)));
}

static MlirValue conv_3d(qo_builder *b, MlirOperation op) {
  bool is_transposed = qo_is(op, "tfl.conv_3d_transpose");
  if (!has_plain_weights(b, op, 5) || (is_transposed && !convolves_back(b, op, 0)))
    return (MlirValue){0};
  return convolve(b, op, is_transposed ? "tf.Conv3DBackpropInputV2" : "tf.Conv3D",
                  qo_values_slice(qo_operands(b->arena, op), 0, qo_operand_count(op) - 1));
}

static MlirValue fully_connected(qo_builder *b, MlirOperation op) {
  if (!has_plain_weights(b, op, 2)) return (MlirValue){0};
  if (!qo_attr_is(op, "weights_format", "DEFAULT")) return DECLINE(b, "its weights are shuffled");
  MlirValue x = qo_operand(op, 0), weights = qo_operand(op, 1);
  bool keeps_axes = qo_attr_bool(op, "keep_num_dims") && qo_value_rank(x) != 2;
  if (keeps_axes && !qo_has_rank(qo_type(x))) return DECLINE(b, "its input has no rank");
  bool is_batched = keeps_axes && qo_value_rank(x) > 2;
  int64_t count = qo_element_count(qo_type(x)), length = qo_dim(qo_type(weights), 1);
  if (!is_batched)
    x = reshaped(b, x, QO_DIMS(count >= 0 && length > 0 ? count / length : QO_DYNAMIC, length));
  MlirValue sums =
      qo_build(b, is_batched ? "tf.BatchMatMulV2" : "tf.MatMul", QO_INFER, QO_VALUES(x, weights),
               QO_ATTRS({is_batched ? "adj_y" : "transpose_b", qo_bool_attr(b->context, true)}));
  sums = with_bias(b, op, sums, 2);
  bool is_vector = keeps_axes && qo_rank(qo_operand_type(op, 0)) == 1;
  return is_vector ? reshaped(b, sums, QO_DIMS(qo_dim(qo_type(weights), 0))) : sums;
}

static MlirValue pool(qo_builder *b, MlirOperation op) {
  if (!qo_is_float(qo_operand_type(op, 0))) return DECLINE(b, "it does not work on floats");
  bool is_l2 = qo_is(op, "tfl.l2_pool_2d");
  MlirValue x = is_l2 ? qo_build_unary(b, "tf.Square", qo_operand(op, 0)) : qo_operand(op, 0);
  qo_dims sizes = QO_DIMS(1, qo_attr_int(op, "filter_height"), qo_attr_int(op, "filter_width"), 1);
  MlirValue y =
      qo_build(b, qo_is(op, "tfl.max_pool_2d") ? "tf.MaxPool" : "tf.AvgPool", qo_result_type(op, 0),
               QO_VALUES(x),
               QO_ATTRS({"ksize", qo_int_list_attr(b->context, sizes)},
                        {"padding", qo_attr(op, "padding")}, {"strides", strides_of(op, 4)}));
  return is_l2 ? qo_build_unary(b, "tf.Sqrt", y) : y;
}

//===--- The others ---------------------------------------------------------------------------===//

static MlirValue twin_with(qo_builder *b, MlirOperation op, qo_values operands) {
  return qo_build(b, qo_tfl_builtin_of(op)->twin, qo_result_type(op, 0), operands,
                  qo_tfl_twin_attrs(b->arena, op));
}

// LiteRT lets an axis be listed twice, and ignores those of a scalar.
static MlirValue reduction(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), axes = qo_operand(op, 1);
  int64_t rank = qo_value_rank(x);
  qo_dims listed = QO_NO_DIMS, distinct = QO_NO_DIMS;
  if (rank != 0 && (rank < 0 || !qo_const_dims(axes, &listed)))
    return qo_element_count(qo_type(axes)) == 1 ? twin_with(b, op, QO_VALUES(x, axes))
                                                : DECLINE(b, "it may list an axis twice");
  for (int64_t i = 0; i < listed.count; ++i) {
    int64_t axis = listed.at[i] < 0 ? listed.at[i] + rank : listed.at[i];
    if (!qo_dims_contains(distinct, axis)) qo_dims_push(&distinct, axis);
  }
  return twin_with(b, op, QO_VALUES(x, qo_tf_const_vector(b, 32, distinct)));
}

static MlirValue strided_slice(qo_builder *b, MlirOperation op) {
  MlirValue begin = qo_operand(op, 1), end = qo_operand(op, 2);
  if (qo_attr_bool(op, "offset")) end = qo_build_binary(b, "tf.AddV2", begin, end);
  return twin_with(b, op, QO_VALUES(qo_operand(op, 0), begin, end, qo_operand(op, 3)));
}

static MlirValue embedding_lookup(qo_builder *b, MlirOperation op) {
  return qo_build(b, "tf.GatherV2", qo_result_type(op, 0),
                  QO_VALUES(qo_operand(op, 1), qo_operand(op, 0), qo_tf_i32(b, 0)), QO_NO_ATTRS);
}

// The segments are sorted, so there are as many as the highest says.
static MlirValue segment_sum(qo_builder *b, MlirOperation op) {
  MlirValue segments = qo_operand(op, 1);
  MlirValue highest = qo_build_binary(b, "tf.Max", segments, qo_tf_i32(b, 0));
  MlirValue count = with_number(b, "tf.Maximum", with_number(b, "tf.AddV2", highest, 1), 0);
  return qo_build(b, "tf.UnsortedSegmentSum", qo_result_type(op, 0),
                  QO_VALUES(qo_operand(op, 0), segments, count), QO_NO_ATTRS);
}

// What is left of it without quantized types, as for weights in f16.
static MlirValue change_of_floats(qo_builder *b, MlirOperation op) {
  return qo_tf_cast_if_needed(b, qo_operand(op, 0), qo_result_type(op, 0));
}

static const qo_tfl_to_tf_rule rules[] = {
    {"tfl.conv_2d", conv_2d},
    {"tfl.depthwise_conv_2d", depthwise_conv_2d},
    {"tfl.transpose_conv", transpose_conv},
    {"tfl.conv_3d", conv_3d},
    {"tfl.conv_3d_transpose", conv_3d},
    {"tfl.fully_connected", fully_connected},
    {"tfl.average_pool_2d", pool},
    {"tfl.l2_pool_2d", pool},
    {"tfl.max_pool_2d", pool},

    {"tfl.gelu", gelu},
    {"tfl.hard_swish", hard_swish},
    {"tfl.l2_normalization", l2_normalization},
    {"tfl.prelu", prelu},
    {"tfl.relu_0_to_1", clip_to_one},
    {"tfl.relu_n1_to_1", clip_to_one},
    {"tfl.softmax", softmax},

    {"tfl.mean", reduction},
    {"tfl.reduce_all", reduction},
    {"tfl.reduce_any", reduction},
    {"tfl.reduce_max", reduction},
    {"tfl.reduce_min", reduction},
    {"tfl.reduce_prod", reduction},
    {"tfl.sum", reduction},

    {"tfl.dequantize", change_of_floats},
    {"tfl.embedding_lookup", embedding_lookup},
    {"tfl.quantize", change_of_floats},
    {"tfl.segment_sum", segment_sum},
    {"tfl.strided_slice", strided_slice},
};

const qo_tfl_to_tf_rule *qo_tfl_to_tf_rule_of(MlirOperation op) {
  for (int64_t i = 0; i < QO_COUNT(rules); ++i)
    if (qo_is(op, rules[i].op)) return &rules[i];
  return NULL;
}
