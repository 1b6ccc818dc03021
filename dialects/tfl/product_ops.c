// Convolutions and matrix products: in floats, with dynamic range, or in integers.
#include "dialects/tf/rows.h"
#include "dialects/tfl/element_types.h"
#include "dialects/tfl/levels.h"
#include "dialects/tfl/windows.h"
#include "lib/quant/accumulator.h"

#include <math.h>

enum { WEIGHTS = 1 };

typedef struct {
  qo_tfl_product *product;
  int64_t bias;   // The operand, or one past the last.
  qo_dims filter; // Its layout, for a convolution.
} layer;

static const layer *layer_of(MlirOperation op) { return qo_tfl_builtin_of(op)->how; }
static int64_t input_of(MlirOperation op) { return qo_tfl_builtin_of(op)->input; }
static bool is_convolution(MlirOperation op) { return layer_of(op)->filter.count > 0; }

//===--- Convolutions -------------------------------------------------------------------------===//

// Those of the filter, in the order spatial..., input channels, output channels.
static bool filter_sizes(MlirOperation op, qo_dims filter, qo_dims *out_sizes, qo_error *error) {
  qo_dims layout = layer_of(op)->filter;
  *out_sizes = qo_dims_filled(layout.count, 1);
  if (filter.count != layout.count)
    return qo_fail(error, "cannot take a filter of %s", qo_dims_format(filter).text);
  *out_sizes = qo_dims_pick(filter, layout);
  return true;
}

static bool geometry_of(MlirOperation op, qo_dims input, qo_dims filter,
                        qo_tf_geometry *out_geometry, qo_error *error) {
  qo_dims sizes;
  if (!filter_sizes(op, filter, &sizes, error) ||
      !qo_tfl_geometry(op, input, qo_dims_slice(sizes, 0, sizes.count - 2), out_geometry, error))
    return false;
  out_geometry->result_shape.at[input.count - 1] = sizes.at[sizes.count - 1];
  return true;
}

static bool infer_convolution(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t rank = layer_of(op)->filter.count;
  qo_tf_geometry geometry;
  return geometry_of(op, qo_tf_operand_shape_or(op, 0, rank),
                     qo_tf_operand_shape_or(op, WEIGHTS, rank), &geometry, error) &&
         qo_tf_set_shape(types, geometry.result_shape, error);
}

// A filter for fewer channels than the input has makes groups, which covers the depthwise one.
static int64_t group_count(MlirOperation op, qo_dims input, qo_dims filter) {
  qo_dims layout = layer_of(op)->filter;
  if (input.count != layout.count || filter.count != layout.count) return 1;
  int64_t channels = input.at[input.count - 1], depth = filter.at[layout.at[layout.count - 2]];
  return channels > 0 && depth > 0 ? QO_MAX(channels / depth, 1) : 1;
}

static qo_tensor *convolve(qo_eval *e, MlirOperation op, qo_tensor *x, qo_tensor *filter,
                           qo_dtype dtype) {
  qo_tf_geometry geometry;
  qo_error error;
  if (!x || !filter) return NULL;
  if (!geometry_of(op, x->shape, filter->shape, &geometry, &error))
    return qo_refuse(e->ws, "%s", error.message);
  qo_convolution plan = {.filter_layout = layer_of(op)->filter,
                         .window = geometry.window,
                         .feature_groups = group_count(op, x->shape, filter->shape)};
  return qo_convolve(e->ws, x, filter, &plan, dtype);
}

// The transpose of a convolution is one too: over a dilated input, with the filter turned around.
static qo_tensor *convolve_transposed(qo_eval *e, MlirOperation op, qo_tensor *x, qo_tensor *filter,
                                      qo_dtype dtype) {
  qo_dims shape;
  qo_tf_geometry forward;
  qo_error error;
  if (!x || !filter || !qo_input_dims(e, 0, &shape)) return NULL;
  if (qo_dims_product(shape) < 1 || shape.count != x->shape.count)
    return qo_refuse(e->ws, "cannot give a result of shape %s", qo_dims_format(shape).text);
  if (!geometry_of(op, shape, filter->shape, &forward, &error))
    return qo_refuse(e->ws, "%s", error.message);
  const qo_window *old = &forward.window;
  qo_convolution plan = {
      .filter_layout = layer_of(op)->filter,
      .window = {.input_dilations = old->strides, .window_dilations = old->window_dilations},
      .reversal = qo_dims_filled(old->sizes.count, 1)};
  for (int64_t i = 0; i < old->sizes.count; ++i) {
    int64_t covered = (QO_MIN(x->shape.at[i + 1], INT32_MAX) - 1) * old->strides.at[i] + 1;
    qo_dims_push(&plan.window.low,
                 (old->sizes.at[i] - 1) * old->window_dilations.at[i] - old->low.at[i]);
    qo_dims_push(&plan.window.high, shape.at[i + 1] + old->low.at[i] - covered);
  }
  return qo_convolve(e->ws, x, filter, &plan, dtype);
}

static bool convolution_axes(MlirOperation op, qo_weight_axes *out_axes) {
  qo_dims layout = layer_of(op)->filter;
  int64_t last = layout.count - 1;
  *out_axes = qo_filter_axes(layout.count, last, layout.at[last - 1], layout.at[last], last);
  return true;
}

//===--- Matrices -----------------------------------------------------------------------------===//

// Without `keep_num_dims`, the input is read as rows of the weights' length.
static qo_dims rows_of(MlirOperation op, qo_dims input, int64_t length) {
  if (qo_attr_bool(op, "keep_num_dims") && input.count > 0) return input;
  int64_t count = qo_dims_product(input);
  return QO_DIMS(count >= 0 && length > 0 ? count / length : QO_DYNAMIC, length);
}

static bool infer_dense(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims input, weights = qo_tf_operand_shape_or(op, WEIGHTS, 2);
  if (weights.count != 2) return qo_fail(error, "needs weights of rank 2");
  if (!qo_tf_operand_shape(op, 0, &input)) return true;
  qo_dims shape = rows_of(op, input, weights.at[1]);
  shape.at[shape.count - 1] = weights.at[0];
  return qo_tf_set_shape(types, shape, error);
}

static qo_tensor *multiply_rows(qo_eval *e, MlirOperation op QO_UNUSED, qo_tensor *x,
                                qo_tensor *weights, qo_dtype dtype) {
  if (!x) return NULL;
  qo_contraction last_axes = {.lhs_contracting = QO_DIMS(x->shape.count - 1),
                              .rhs_contracting = QO_DIMS(1)};
  return qo_dot_general(e->ws, x, weights, &last_axes, dtype);
}

static bool dense_axes(MlirOperation op, qo_weight_axes *out_axes) {
  MlirType input = qo_operand_type(op, 0);
  if (qo_rank(input) < 1 || qo_dim(input, -1) != qo_dim(qo_operand_type(op, WEIGHTS), 1))
    return false;
  int64_t rank = qo_attr_bool(op, "keep_num_dims") ? qo_rank(input) : 2;
  *out_axes = (qo_weight_axes){rank, QO_DIMS(QO_NO_AXIS, qo_rank(input) - 1),
                               QO_DIMS(rank - 1, QO_NO_AXIS)};
  return true;
}

static qo_tensor *multiply_batches(qo_eval *e, MlirOperation op, qo_tensor *x, qo_tensor *y,
                                   qo_dtype dtype) {
  return qo_matmul(e->ws, x, y, false, qo_attr_bool(op, "adj_y"), dtype);
}

static bool batch_axes(MlirOperation op, qo_weight_axes *out_axes) {
  int64_t lhs = qo_rank(qo_operand_type(op, 0)), rhs = qo_rank(qo_operand_type(op, WEIGHTS));
  if (lhs < 2 || rhs < 2) return false;
  int64_t rank = QO_MAX(lhs, rhs), summed = qo_attr_bool(op, "adj_y") ? rhs - 1 : rhs - 2;
  *out_axes = (qo_weight_axes){.result_rank = rank};
  for (int64_t axis = 0; axis < rhs - 2; ++axis) {
    qo_dims_push(&out_axes->in_input, QO_MAX(axis + lhs - rhs, QO_NO_AXIS));
    qo_dims_push(&out_axes->in_result, axis + rank - rhs);
  }
  int64_t depth = qo_attr_bool(op, "adj_x") ? lhs - 2 : lhs - 1;
  for (int64_t axis = rhs - 2; axis < rhs; ++axis) {
    qo_dims_push(&out_axes->in_input, axis == summed ? depth : QO_NO_AXIS);
    qo_dims_push(&out_axes->in_result, axis == summed ? QO_NO_AXIS : rank - 1);
  }
  return true;
}

//===--- Any layer ----------------------------------------------------------------------------===//

// For a matrix product: with the axis that is summed over last.
static qo_tensor *arranged(qo_eval *e, MlirOperation op, qo_tensor *x) {
  if (!x || is_convolution(op)) return x;
  if (qo_is(op, "tfl.batch_matmul")) {
    int64_t rank = x->shape.count;
    if (rank < 2 || !qo_attr_bool(op, "adj_x")) return x;
    return qo_transpose(e->ws, x, qo_dims_swap_last_two(rank));
  }
  qo_dims weights = qo_input(e, WEIGHTS)->shape;
  if (weights.count != 2 || !qo_attr_is(op, "weights_format", "DEFAULT"))
    return qo_refuse(e->ws, "needs weights of rank 2 in the DEFAULT format");
  return qo_reshape(e->ws, x, rows_of(op, x->shape, weights.at[1]));
}

static int64_t channel_axis(MlirOperation op, int64_t rank) {
  if (is_convolution(op)) return layer_of(op)->filter.at[layer_of(op)->filter.count - 1];
  if (qo_is(op, "tfl.fully_connected")) return 0;
  return qo_attr_bool(op, "adj_y") ? rank - 2 : rank - 1;
}

// Whether the scales of the weights can be applied to the sums.
static bool has_channel_scales(qo_eval *e, MlirOperation op) {
  const qo_codec *codec = qo_eval_codec(e, qo_operand_type(op, WEIGHTS));
  return codec && codec->of.block.count == 0 && codec->of.bits <= 16 &&
         (codec->of.count == 1 ||
          codec->of.axis == channel_axis(op, qo_input(e, WEIGHTS)->shape.count));
}

// The number of products in a sum, for an arranged `x`.
static int64_t depth_of(qo_eval *e, MlirOperation op, qo_tensor *x) {
  if (!is_convolution(op)) return x->shape.count > 0 ? x->shape.at[x->shape.count - 1] : 1;
  qo_dims filter = qo_input(e, WEIGHTS)->shape, layout = layer_of(op)->filter;
  if (filter.count != layout.count) return 1;
  return qo_dims_product(qo_dims_pick(filter, qo_dims_slice(layout, 0, layout.count - 1)));
}

static qo_tensor *with_bias(qo_workspace *ws, qo_tensor *sums, qo_tensor *bias) {
  if (!sums || !bias || bias->dtype == QO_TUPLE) return bias ? sums : NULL;
  return qo_add(ws, sums, qo_convert(ws, qo_reshape(ws, bias, QO_DIMS(bias->count)), sums->dtype));
}

static bool is_asymmetric(MlirOperation op) {
  if (!is_convolution(op)) return qo_attr_bool(op, "asymmetric_quantize_inputs");
  return !qo_is(op, "tfl.conv_2d") || qo_is_per_axis(qo_operand_type(op, WEIGHTS));
}

static bool evaluate_real_layer(qo_eval *e, MlirOperation op) {
  const layer *how = layer_of(op);
  qo_tensor *x = arranged(e, op, qo_input_dequantized(e, input_of(op)));
  if (!x) return false;
  qo_tfl_dynamic_range range = {is_convolution(op) ? x->shape.count - 1 : 1, is_asymmetric(op),
                                depth_of(e, op, x)};
  qo_tensor *y =
      has_channel_scales(e, op) && qo_is_float(qo_operand_type(op, input_of(op)))
          ? qo_tfl_weigh(e, op, how->product, x, WEIGHTS, range)
          : how->product(e, op, x, qo_input_dequantized(e, WEIGHTS),
                         qo_is_integer(qo_result_type(op, 0)) ? qo_output_dtype(e, 0) : x->dtype);
  if (qo_tfl_is_given(op, how->bias)) y = with_bias(e->ws, y, qo_input_dequantized(e, how->bias));
  y = qo_tfl_activate(e->ws, op, y);
  return qo_return(e, qo_is_quantized(qo_result_type(op, 0)) ? qo_tfl_quantize(e, op, 0, y) : y);
}

enum { FRACTIONS, EXPONENTS };

// One part of the multiplier that takes each channel's sums to the steps of the result.
static qo_tensor *multiplier_parts(qo_eval *e, MlirOperation op, int64_t part) {
  const qo_quantization *weights = &qo_eval_codec(e, qo_operand_type(op, WEIGHTS))->of;
  qo_tfl_levels from = qo_tfl_input_levels(e, op, input_of(op)), to = qo_tfl_output_levels(e, op);
  bool multiplies_in_f32 = from.storage == QO_U8 || (!is_convolution(op) && weights->count == 1);
  qo_tensor *parts = qo_tensor_new(e->ws, QO_I32, QO_DIMS(weights->count));
  for (int64_t i = 0; parts && i < weights->count; ++i) {
    double scale = (double)from.scale * (float)weights->scales[i];
    qo_multiplier m = qo_multiplier_of((multiplies_in_f32 ? (float)scale : scale) / to.scale);
    ((int32_t *)qo_tensor_data(parts))[i] = part == FRACTIONS ? m.fraction : m.exponent;
  }
  return parts;
}

static qo_reach operand_reach(qo_eval *e, MlirOperation op, int64_t index) {
  const qo_codec *codec = qo_eval_codec(e, qo_operand_type(op, index));
  return codec ? qo_reach_of(codec->of) : QO_REACH_OF_BYTES;
}

static bool evaluate_integer_layer(qo_eval *e, MlirOperation op) {
  const layer *how = layer_of(op);
  qo_tensor *bias = qo_tfl_is_given(op, how->bias) ? qo_input(e, how->bias) : NULL;
  if (!has_channel_scales(e, op) || (bias && !qo_dtype_is_integer(bias->dtype)))
    return evaluate_real_layer(e, op);
  bool is_wide = qo_input(e, input_of(op))->dtype == QO_I16 && (!bias || bias->dtype == QO_I64);
  qo_tensor *x = arranged(e, op, qo_input_centered(e, input_of(op)));
  if (!x) return false;
  bool may_overflow =
      !is_wide && !qo_sums_surely_fit(operand_reach(e, op, input_of(op)),
                                      operand_reach(e, op, WEIGHTS), depth_of(e, op, x));
  qo_tensor *sums = how->product(e, op, x, qo_input_centered(e, WEIGHTS),
                                 is_wide || may_overflow ? QO_I64 : QO_I32);
  if (bias) sums = with_bias(e->ws, sums, bias);
  if (may_overflow) sums = qo_narrow_sums(e->ws, sums);
  qo_tensor *fractions = qo_eval_once(e, multiplier_parts, FRACTIONS, QO_NO_TENSORS);
  qo_tensor *exponents = qo_eval_once(e, multiplier_parts, EXPONENTS, QO_NO_TENSORS);
  qo_tfl_levels to = qo_tfl_activated_levels(e, op);
  qo_tensor *steps =
      (to.lowest >= to.zero_point ? qo_apply_multipliers_above_zero
                                  : qo_apply_multipliers)(e->ws, sums, fractions, exponents);
  return qo_return(e, qo_tfl_store(e->ws, steps, to));
}

//===--- In files -----------------------------------------------------------------------------===//

static bool has_dynamic_range(MlirOperation op) {
  return qo_is_float(qo_operand_type(op, input_of(op))) &&
         qo_is_quantized(qo_operand_type(op, WEIGHTS));
}

static bool has_4_bits(MlirOperation op) { return qo_bit_width(qo_operand_type(op, WEIGHTS)) == 4; }
static bool has_16_bits(MlirOperation op) {
  return qo_tfl_dtype(qo_operand_type(op, input_of(op))) == QO_I16;
}

// LiteRT takes the type of the sums from the bias, so it is named only where it is not the usual.
static int64_t bias_type(MlirOperation op) {
  int64_t bias = layer_of(op)->bias;
  bool is_narrow = qo_tfl_is_given(op, bias) && qo_tfl_dtype(qo_operand_type(op, bias)) == QO_I32;
  return has_16_bits(op) && is_narrow ? qo_tfl_type_code(qo_operand_type(op, bias)) : 0;
}

static int64_t depth_multiplier(MlirOperation op) {
  int64_t inputs = qo_dim(qo_operand_type(op, 0), 3),
          outputs = qo_dim(qo_operand_type(op, WEIGHTS), 3);
  return inputs > 0 && outputs > 0 ? outputs / inputs : qo_as_int(qo_attr(op, "depth_multiplier"));
}

static int64_t conv_version(MlirOperation op) {
  MlirType filter = qo_operand_type(op, WEIGHTS);
  if (bias_type(op)) return 8;
  if (has_4_bits(op)) return 7;
  if (group_count(op, qo_shape(qo_operand_type(op, 0)), qo_shape(filter)) > 1) return 6;
  return !has_dynamic_range(op) ? 1 : qo_is_per_axis(filter) ? 5 : 2;
}

// For kernels without 4 bits.
static MlirType widened_weights(qo_arena *arena, MlirOperation op) {
  MlirType type = qo_operand_type(op, WEIGHTS);
  qo_quantization q = qo_quantization_of(arena, type);
  if (q.count == 0 || q.bits >= 8) return type;
  q.bits = 8;
  return qo_with_element_type(type, qo_quantized_type(type, q));
}

// The kernel has 4 bits only for inputs of 8, and for dynamic range it needs a scale for each
// channel.
static MlirType depthwise_weights(qo_arena *arena, MlirOperation op) {
  if (qo_tfl_dtype(qo_operand_type(op, 0)) == QO_I8) return qo_operand_type(op, WEIGHTS);
  MlirType type = widened_weights(arena, op);
  qo_quantization whole = qo_quantization_of(arena, type), q = whole;
  if (!has_dynamic_range(op) || !qo_is_per_tensor(type) ||
      !qo_set_granularity(&q, QO_PER_AXIS(3), qo_shape(type)))
    return type;
  double *scales = QO_NEW(arena, double, q.count);
  int64_t *zero_points = QO_NEW(arena, int64_t, q.count);
  for (int64_t i = 0; i < q.count; ++i) {
    scales[i] = whole.scales[0];
    zero_points[i] = whole.zero_points[0];
  }
  q.scales = scales;
  q.zero_points = zero_points;
  return qo_with_element_type(type, qo_quantized_type(type, q));
}

static int64_t depthwise_version(MlirOperation op) {
  if (has_dynamic_range(op)) return 6;
  if (has_4_bits(op) && !has_16_bits(op)) return 7;
  return qo_attr_int(op, "dilation_h_factor") > 1 || qo_attr_int(op, "dilation_w_factor") > 1 ? 2
                                                                                              : 1;
}

static int64_t transposed_version(MlirOperation op) {
  if (bias_type(op)) return 5;
  if (!qo_attr_is(op, "fused_activation_function", "NONE")) return 4;
  if (qo_tfl_is_given(op, layer_of(op)->bias) || has_16_bits(op)) return 3;
  return has_dynamic_range(op) ? 2 : 1;
}

static int64_t dense_version(MlirOperation op) {
  if (has_16_bits(op) && has_4_bits(op)) return 13;
  if (has_dynamic_range(op) && !qo_is_per_tensor(qo_operand_type(op, WEIGHTS))) return 12;
  if (bias_type(op)) return 11;
  if (has_4_bits(op)) return 10;
  if (has_dynamic_range(op) && is_asymmetric(op)) return 9;
  if (qo_attr_bool(op, "keep_num_dims")) return 5;
  if (has_dynamic_range(op)) return 3;
  return qo_attr_is(op, "weights_format", "DEFAULT") ? 1 : 2;
}

static int64_t batch_version(MlirOperation op) {
  return has_dynamic_range(op) && is_asymmetric(op) ? 4 : 1;
}

//===--- Rows ---------------------------------------------------------------------------------===//

static void refine_layer(MlirOperation op, qo_description *description) {
  float low, high;
  qo_tfl_activation_bounds(op, &low, &high);
  if (isfinite(low)) description->low = (qo_bound)QO_BOUND_AT(low);
  if (isfinite(high)) description->high = (qo_bound)QO_BOUND_AT(high);
  if (layer_of(op)->bias < qo_operand_count(op)) description->bias = layer_of(op)->bias;
}

// The variadic part is a `layer`.
#define LAYER(...)                                                                                 \
  .stored = evaluate_real_layer, .integer = evaluate_integer_layer, .how = &(const layer) {        \
    __VA_ARGS__                                                                                    \
  }
#define WEIGHTED(operand, axes)                                                                    \
  QO_DESCRIBE(QO_ROLE_WEIGHTED, .input = (operand), .weights = WEIGHTS, .weight_axes = (axes),     \
              .refine = refine_layer)
#define STRIDES QO_TFL_PADDING(0), QO_TFL_COUNT(1, "stride_w", 0), QO_TFL_COUNT(2, "stride_h", 0)
#define BIAS_TYPE(id) QO_TFL_IMPLIED(id, "quantized_bias_type", 0, bias_type)

static const qo_value_def operands[] = {{"input"}, {"filter"}, {"bias", &qo_tfl_optional}, {0}};
static const qo_value_def transposed_operands[] = {
    {"output_shape"}, {"weights"}, {"input"}, {"bias", &qo_tfl_optional}, {0}};

static const qo_inherent_def attrs_3d[] = {QO_TFL_PADDING(0),
                                           QO_TFL_COUNT(1, "stride_d", 0),
                                           QO_TFL_COUNT(2, "stride_w", 0),
                                           QO_TFL_COUNT(3, "stride_h", 0),
                                           QO_TFL_ACTIVATION(4),
                                           QO_TFL_COUNT(5, "dilation_d_factor", 1),
                                           QO_TFL_COUNT(6, "dilation_w_factor", 1),
                                           QO_TFL_COUNT(7, "dilation_h_factor", 1),
                                           {0}};

const qo_op_def qo_tfl_product_ops[] = {
    {QO_TFL_OP("tfl.conv_2d", 3, 1, .infer = infer_convolution,
               LAYER(convolve, 2, {4, {1, 2, 3, 0}}), .since = {[QO_I8] = 3, [QO_I16] = 4},
               .version = conv_version, .needs_bias = true),
     .operands = operands,
     .attrs = QO_INHERENT(STRIDES, QO_TFL_ACTIVATION(3), QO_TFL_COUNT(4, "dilation_w_factor", 1),
                          QO_TFL_COUNT(5, "dilation_h_factor", 1), BIAS_TYPE(6)),
     .description = WEIGHTED(0, convolution_axes)},
    {QO_TFL_OP("tfl.depthwise_conv_2d", 4, 2, .infer = infer_convolution,
               LAYER(convolve, 2, {4, {1, 2, 0, 3}}), .since = {[QO_I8] = 3, [QO_I16] = 5},
               .version = depthwise_version, .written_weights = depthwise_weights,
               .needs_bias = true),
     .operands = operands,
     .attrs = QO_INHERENT(STRIDES, QO_TFL_DERIVED(3, "depth_multiplier", depth_multiplier),
                          QO_TFL_ACTIVATION(4), QO_TFL_COUNT(5, "dilation_w_factor", 1),
                          QO_TFL_COUNT(6, "dilation_h_factor", 1)),
     .description = WEIGHTED(0, convolution_axes)},
    {QO_TFL_OP("tfl.transpose_conv", 67, 49, .infer = qo_tf_infer_from_shape_operand,
               LAYER(convolve_transposed, 3, {4, {1, 2, 3, 0}}), .input = 2, .since = {[QO_I8] = 2},
               .version = transposed_version, .written_weights = widened_weights),
     .operands = transposed_operands,
     .attrs = QO_INHERENT(STRIDES, QO_TFL_ACTIVATION(3), BIAS_TYPE(4)),
     .description = WEIGHTED(2, convolution_axes)},
    {QO_TFL_OP("tfl.conv_3d", 132, 106, .infer = infer_convolution,
               LAYER(convolve, 2, {5, {0, 1, 2, 3, 4}})),
     .operands = operands, .attrs = attrs_3d, .description = WEIGHTED(0, convolution_axes)},
    {QO_TFL_OP("tfl.conv_3d_transpose", 141, 106, .infer = qo_tf_infer_from_shape_operand,
               LAYER(convolve_transposed, 3, {5, {0, 1, 2, 4, 3}}), .input = 2),
     .operands = transposed_operands, .attrs = attrs_3d,
     .description = WEIGHTED(2, convolution_axes)},
    {QO_TFL_OP("tfl.fully_connected", 9, 8, .infer = infer_dense, LAYER(multiply_rows, 2),
               .since = {[QO_I8] = 4, [QO_I16] = 7}, .version = dense_version),
     .operands = operands,
     .attrs = QO_INHERENT(QO_TFL_ACTIVATION(0),
                          QO_TFL_CHOICE(1, "weights_format", "DEFAULT", "SHUFFLED4x16INT8"),
                          QO_TFL_FLAG(2, "keep_num_dims"),
                          QO_TFL_FLAG(3, "asymmetric_quantize_inputs"), BIAS_TYPE(4)),
     .description = WEIGHTED(0, dense_axes)},
    {QO_TFL_OP("tfl.batch_matmul", 126, 101, "tf.BatchMatMulV3", LAYER(multiply_batches, 2),
               .since = {[QO_I8] = 2, [QO_I16] = 3}, .version = batch_version,
               .written_weights = widened_weights),
     .operands = QO_OPERANDS({"x"}, {"y"}),
     .attrs = QO_INHERENT(QO_TFL_FLAG(0, "adj_x"), QO_TFL_FLAG(1, "adj_y"),
                          QO_TFL_FLAG(2, "asymmetric_quantize_inputs")),
     .description = WEIGHTED(0, batch_axes)},
    {0},
};
