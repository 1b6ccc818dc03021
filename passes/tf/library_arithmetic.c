// The quantized functions of the op sets TF and XLA, in casts and plain arithmetic.
// -quant-replace-cast-hacks-with-tf-xla-ops looks for the form that their products have here.
#include "passes/tf/library_parts.h"

#include "dialects/tf/emit.h"
#include "passes/quantize/weighted_op.h"

#include <float.h>

static MlirValue to_f32(qo_builder *b, MlirValue x) {
  return qo_tf_convert(b, x, qo_f32_type(b->context));
}

static MlirValue to_i32(qo_builder *b, MlirValue x) {
  return qo_tf_convert(b, x, qo_int_type(b->context, 32));
}

//===--- Between reals and stored integers ----------------------------------------------------===//

typedef struct {
  MlirValue low, high;
} bounds;

static MlirValue clip(qo_builder *b, MlirValue x, bounds limits) {
  return qo_tf_binary(b, "tf.Minimum", qo_tf_binary(b, "tf.Maximum", x, limits.low), limits.high);
}

static bounds levels_of(qo_builder *b, int64_t bits) {
  qo_levels levels = qo_levels_of(bits, true, false);
  MlirValue low = qo_tf_f32(b, (double)levels.min);
  return (bounds){low, qo_tf_f32(b, (double)QO_MIN(levels.max, QO_LARGEST_I32_IN_F32))};
}

// round(clip(steps + zero_point)), still in float.
static MlirValue nearest_level(qo_builder *b, MlirValue steps, MlirValue zero_point,
                               bounds limits) {
  MlirValue level = clip(b, qo_tf_binary(b, "tf.AddV2", steps, zero_point), limits);
  return qo_tf_emit(b, "tf.Round", QO_VALUES(level));
}

static MlirValue quantize(qo_builder *b, qo_scaled x, int64_t bits) {
  bounds limits = levels_of(b, bits);
  MlirValue zero_point = to_f32(b, x.zero_point);
  MlirValue level =
      nearest_level(b, qo_tf_binary(b, "tf.Div", x.value, x.scale), zero_point, limits);
  MlirType type = qo_unranked_type(qo_int_type(b->context, bits));
  return qo_build(b, "tf.Cast", type, QO_VALUES(level), QO_NO_ATTRS);
}

// x - zero_point, in 32 bits.
static MlirValue steps_of(qo_builder *b, qo_scaled x) {
  return qo_tf_binary(b, "tf.Sub", to_i32(b, x.value), x.zero_point);
}

// Folding stops at tf.Identity, so a constant behind one stays in 8 bits once it is inlined.
static qo_scaled kept_in_8_bits(qo_builder *b, qo_scaled x) {
  x.value = qo_tf_emit(b, "tf.Identity", QO_VALUES(x.value));
  return x;
}

static MlirValue dequantize(qo_builder *b, qo_scaled x) {
  return qo_tf_binary(b, "tf.Mul", to_f32(b, steps_of(b, kept_in_8_bits(b, x))), x.scale);
}

// Quantizes `x` by its own range, stretched to hold zero.
static qo_scaled quantize_dynamically(qo_builder *b, MlirValue x) {
  MlirValue flat = qo_tf_binary(b, "tf.Reshape", x, qo_tf_const_vector(b, 32, QO_DIMS(-1)));
  MlirValue axis = qo_tf_const_vector(b, 32, QO_DIMS(0)), zero = qo_tf_f32(b, 0);
  MlirValue low = qo_tf_binary(b, "tf.Minimum", qo_tf_binary(b, "tf.Min", flat, axis), zero);
  MlirValue high = qo_tf_binary(b, "tf.Maximum", qo_tf_binary(b, "tf.Max", flat, axis), zero);
  MlirValue width = qo_tf_binary(b, "tf.Sub", high, low);
  MlirValue scale = qo_tf_binary(b, "tf.Div", width, qo_tf_f32(b, INT8_MAX - INT8_MIN));
  // An input of all zeros must not divide by zero.
  scale = qo_tf_binary(b, "tf.Maximum", scale, qo_tf_f32(b, FLT_MIN));
  MlirValue below_zero =
      qo_tf_emit(b, "tf.Round", QO_VALUES(qo_tf_binary(b, "tf.Div", low, scale)));
  MlirValue zero_point = to_i32(b, qo_tf_binary(b, "tf.Sub", qo_tf_f32(b, INT8_MIN), below_zero));
  return (qo_scaled){quantize(b, (qo_scaled){x, scale, zero_point}, 8), scale, zero_point};
}

//===--- Main ops -----------------------------------------------------------------------------===//

// An op that TensorFlow does not know keeps its attributes and the shapes of its types.
static MlirValue copy_of(qo_builder *b, MlirOperation op, MlirValue *operands, MlirType element) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    operands[i] = qo_tf_cast_if_needed(
        b, operands[i],
        qo_with_element_type(qo_operand_type(op, i), qo_element_type(qo_type(operands[i]))));
  return qo_result(qo_rebuild(b, op, QO_TYPES(qo_with_element_type(qo_result_type(op, 0), element)),
                              (qo_values){operands, qo_operand_count(op)}),
                   0);
}

// `input` is null for a lookup. The result has the elements of `weights`.
static MlirValue main_op(qo_builder *b, const qo_library_layer *layer, qo_values indices,
                         MlirValue input, MlirValue weights) {
  int64_t count = indices.count + (QO_IS_NULL(input) ? 1 : 2);
  if (layer->fusion.bias == QO_BIAS_AFTER_RESHAPE) --count;
  MlirValue *operands = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i)
    operands[i] = i == layer->of.input ? input : i == layer->of.weights ? weights : *indices.at++;
  const char *const *attrs = qo_mapped_attrs(layer->of.op);
  MlirType element = qo_element_type(qo_type(weights));
  MlirLocation loc = b->loc;
  if (!QO_IS_NULL(layer->of.main)) b->loc = qo_loc(layer->of.main);
  MlirValue y = attrs ? qo_build(b, layer->of.op, qo_unranked_type(element),
                                 (qo_values){operands, count}, QO_NO_ATTRS)
                      : copy_of(b, layer->of.main, operands, element);
  b->loc = loc;
  for (; attrs && *attrs; ++attrs)
    qo_set_attr(b, qo_def(y), *attrs, qo_library_attr(b, layer, *attrs));
  return y;
}

// Shapes a vector so that it broadcasts along `axis` of a tensor of that rank.
static MlirValue along(qo_builder *b, MlirValue vector, int64_t axis, int64_t rank) {
  if (axis == rank - 1) return vector;
  qo_dims shape = qo_dims_insert(qo_dims_filled(rank - 1 - axis, 1), 0, -1);
  return qo_tf_binary(b, "tf.Reshape", vector, qo_tf_const_vector(b, 32, shape));
}

// The weights, with zero points that broadcast against them and scales that do against the sums.
static qo_scaled align_parameters(qo_builder *b, const qo_library_layer *layer, qo_scaled weights) {
  qo_weighted_op product;
  if (!layer->settings.is_per_channel || !qo_weighted_op_of(layer->of.main, &product))
    return weights;
  qo_weight_axes axes = product.axes;
  weights.zero_point = along(b, weights.zero_point, layer->scale_axis, axes.in_result.count);
  weights.scale = along(b, weights.scale, axes.in_result.at[layer->scale_axis], axes.result_rank);
  return weights;
}

static MlirValue weight_steps(qo_builder *b, const qo_library_layer *layer, qo_scaled weights) {
  // The output channels of a depthwise filter lie along its last two axes.
  if (qo_library_is(layer, "tf.DepthwiseConv2dNative") && layer->settings.is_per_channel) {
    qo_dims channels = QO_DIMS(-1, qo_dim(qo_type(weights.value), 3));
    weights.zero_point =
        qo_tf_binary(b, "tf.Reshape", weights.zero_point, qo_tf_const_vector(b, 32, channels));
  }
  return steps_of(b, kept_in_8_bits(b, weights));
}

// In 32 bits, at the product of the two scales.
static MlirValue integer_products(qo_builder *b, const qo_library_layer *layer,
                                  qo_layer_arguments arguments) {
  MlirValue x = steps_of(b, arguments.input);
  MlirValue w = weight_steps(b, layer, arguments.weights);
  if (qo_str_index(layer->of.op,
                   QO_NAMES("tf.Conv2D", "tf.MatMul", "tf.BatchMatMulV2", "tf.Einsum")) >= 0)
    return main_op(b, layer, arguments.indices, x, w);
  // The others take only floats.
  x = to_f32(b, x);
  return to_i32(b, main_op(b, layer, arguments.indices, x, to_f32(b, w)));
}

//===--- Results with a static range ----------------------------------------------------------===//

// The activation only narrows the levels that the result is clipped to.
static MlirValue requantize(qo_builder *b, MlirValue steps, MlirValue scale, qo_scaled result,
                            qo_activation activation) {
  bounds limits = levels_of(b, 8);
  MlirValue zero_point = to_f32(b, result.zero_point);
  if (activation) limits.low = zero_point;
  if (activation == QO_RELU6) {
    MlirValue six = qo_tf_binary(b, "tf.Div", qo_tf_f32(b, 6), result.scale);
    limits.high =
        qo_tf_binary(b, "tf.Minimum", qo_tf_binary(b, "tf.AddV2", six, zero_point), limits.high);
  }
  MlirValue ratio = qo_tf_binary(b, "tf.Div", scale, result.scale);
  steps = qo_tf_binary(b, "tf.Mul", to_f32(b, steps), ratio);
  return qo_tf_convert(b, nearest_level(b, steps, zero_point, limits), qo_int_type(b->context, 8));
}

// Like dequantize(requantize(...)), but without the rounding.
static MlirValue clipped_reals(qo_builder *b, MlirValue steps, MlirValue scale, qo_scaled result,
                               qo_activation activation) {
  bounds levels = levels_of(b, 8);
  MlirValue zero_point = to_f32(b, result.zero_point);
  MlirValue high =
      qo_tf_binary(b, "tf.Mul", qo_tf_binary(b, "tf.Sub", levels.high, zero_point), result.scale);
  if (activation == QO_RELU6) high = qo_tf_binary(b, "tf.Minimum", high, qo_tf_f32(b, 6));
  MlirValue y = qo_tf_binary(b, "tf.Mul", to_f32(b, steps), scale);
  if (activation)
    return qo_tf_binary(b, "tf.Minimum", qo_tf_emit(b, "tf.Relu", QO_VALUES(y)), high);
  MlirValue low =
      qo_tf_binary(b, "tf.Mul", qo_tf_binary(b, "tf.Sub", levels.low, zero_point), result.scale);
  return clip(b, y, (bounds){low, high});
}

//===--- Layers -------------------------------------------------------------------------------===//

// A parameter of each row of the table, for the rows that are picked.
static MlirValue gather_parameter(qo_builder *b, const qo_library_layer *layer,
                                  qo_layer_arguments arguments, MlirValue vector) {
  qo_dims shape = qo_dims_filled(qo_value_rank(arguments.weights.value), 1);
  shape.at[layer->scale_axis] = -1;
  MlirValue table = qo_tf_binary(b, "tf.Reshape", vector, qo_tf_const_vector(b, 32, shape));
  return main_op(b, layer, arguments.indices, (MlirValue){0}, table);
}

static MlirValue gather(qo_builder *b, const qo_library_layer *layer,
                        qo_layer_arguments arguments) {
  qo_scaled rows = arguments.weights;
  rows.value = main_op(b, layer, arguments.indices, (MlirValue){0}, rows.value);
  if (layer->settings.is_per_channel && !QO_IS_NULL(layer->of.main)) {
    rows.scale = gather_parameter(b, layer, arguments, rows.scale);
    rows.zero_point = gather_parameter(b, layer, arguments, rows.zero_point);
  }
  if (QO_IS_NULL(arguments.result.scale)) return dequantize(b, rows);
  return requantize(b, steps_of(b, rows), rows.scale, arguments.result, QO_NO_ACTIVATION);
}

static MlirValue static_range(qo_builder *b, const qo_library_layer *layer,
                              qo_layer_arguments arguments) {
  MlirValue sums = integer_products(b, layer, arguments);
  sums = qo_library_add_bias(b, layer->fusion, arguments, sums);
  MlirValue scale = qo_tf_binary(b, "tf.Mul", arguments.input.scale, arguments.weights.scale);
  return (layer->has_float_result ? clipped_reals : requantize)(b, sums, scale, arguments.result,
                                                                layer->fusion.activation);
}

static MlirValue float_products(qo_builder *b, const qo_library_layer *layer,
                                qo_layer_arguments arguments, MlirValue input) {
  return main_op(b, layer, arguments.indices, input,
                 to_f32(b, weight_steps(b, layer, arguments.weights)));
}

static MlirValue build_layer(qo_builder *b, const qo_library_layer *layer,
                             qo_layer_arguments arguments) {
  if (layer->of.role == QO_ROLE_LOOKUP) return gather(b, layer, arguments);
  arguments.weights = align_parameters(b, layer, arguments.weights);
  if (layer->settings.method == QO_STATIC_RANGE && !layer->is_unclipped)
    return static_range(b, layer, arguments);
  MlirValue steps, scale = arguments.weights.scale;
  if (layer->settings.method != QO_WEIGHT_ONLY) {
    if (layer->settings.method == QO_DYNAMIC_RANGE)
      arguments.input = quantize_dynamically(b, arguments.input.value);
    // Sums of 16-bit products outgrow 32 bits, and TensorFlow cannot convolve in 64.
    steps = layer->has_wide_input || layer->has_wide_weights
                ? float_products(b, layer, arguments, to_f32(b, steps_of(b, arguments.input)))
                : to_f32(b, integer_products(b, layer, arguments));
    scale = qo_tf_binary(b, "tf.Mul", arguments.input.scale, scale);
  } else {
    steps = float_products(b, layer, arguments, arguments.input.value);
  }
  return qo_library_finish_in_float(b, layer->fusion, arguments,
                                    qo_tf_binary(b, "tf.Mul", steps, scale));
}

const qo_library qo_arithmetic_library = {build_layer, quantize, dequantize};
