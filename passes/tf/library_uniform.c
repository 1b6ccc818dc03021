// The quantized functions of the op set UNIFORM_QUANTIZED.
#include "passes/tf/library_parts.h"

#include "dialects/tf/dimension_numbers.h"
#include "dialects/tf/emit.h"
#include "lib/quant/params.h"

static MlirType stored_type(qo_builder *b, int64_t bits) {
  return qo_library_stored_type(b->context, QO_OP_SET_UNIFORM_QUANTIZED, bits);
}

// With 0 bits it gives floats.
static MlirValue uniform_op(qo_builder *b, const char *name, int64_t bits, qo_values operands) {
  MlirType element = bits ? stored_type(b, bits) : qo_f32_type(b->context);
  return qo_build(b, name, qo_unranked_type(element), operands, QO_NO_ATTRS);
}

// Tells the op of `y` how the operand or result whose attributes start with `prefix` is stored.
static void set_storage(qo_builder *b, MlirValue y, const char *prefix, int64_t bits,
                        int64_t axis) {
  qo_levels levels = qo_levels_of(bits, true, false);
  const char *names[] = {"axis", "min_val", "max_val"};
  int64_t values[] = {axis, levels.min, levels.max};
  for (int64_t i = 0; i < QO_COUNT(names); ++i)
    qo_set_attr(b, qo_def(y), qo_arena_printf(b->arena, "%squantization_%s", prefix, names[i]),
                qo_i64_attr(b->context, values[i]));
}

static MlirValue quantize(qo_builder *b, qo_scaled x, int64_t bits) {
  MlirValue y =
      uniform_op(b, "tf.UniformQuantize", bits, QO_VALUES(x.value, x.scale, x.zero_point));
  set_storage(b, y, "", bits, -1);
  return y;
}

static MlirValue dequantize(qo_builder *b, qo_scaled x) {
  MlirValue y = uniform_op(b, "tf.UniformDequantize", 0, QO_VALUES(x.value, x.scale, x.zero_point));
  set_storage(b, y, "", 8, -1);
  return y;
}

//===--- Main ops -----------------------------------------------------------------------------===//

static bool is_matmul(const qo_library_layer *layer) { return qo_library_is(layer, "tf.MatMul"); }

// Of the weights, and of the sums. -1 for one scale in all.
static int64_t channel_axis(const qo_library_layer *layer) {
  return !layer->settings.is_per_channel ? -1 : is_matmul(layer) ? 1 : 3;
}

// The entries for height and width, of a list with `each` entries for each axis.
static MlirAttribute spatial_attr(qo_builder *b, const qo_library_layer *layer, const char *name,
                                  int64_t each) {
  qo_dims all = qo_as_dims(qo_library_attr(b, layer, name));
  return qo_int_list_attr(b->context,
                          all.count == 4 * each ? qo_dims_slice(all, each, 3 * each) : QO_NO_DIMS);
}

static int64_t count_groups(const qo_library_layer *layer, MlirValue input, MlirValue filter) {
  int64_t channels = qo_dim(qo_type(input), 3), each = qo_dim(qo_type(filter), 2);
  if (channels > 0 && each > 0) return channels / each;
  if (!qo_library_is(layer, "tf.DepthwiseConv2dNative")) return 1;
  return QO_MAX(layer->depthwise_channels, 1);
}

static void set_window(qo_builder *b, const qo_library_layer *layer, MlirOperation convolution) {
  int64_t groups = count_groups(layer, qo_operand(convolution, 0), qo_operand(convolution, 1));
  qo_set_attrs(b, convolution,
               QO_ATTRS({"batch_group_count", qo_i64_attr(b->context, 1)},
                        {"dimension_numbers", qo_tf_uniform_channels_last_attr(b->context)},
                        {"explicit_padding", spatial_attr(b, layer, "explicit_paddings", 2)},
                        {"feature_group_count", qo_i64_attr(b->context, groups)},
                        {"lhs_dilation", qo_int_list_attr(b->context, QO_DIMS(1, 1))},
                        {"padding", qo_library_attr(b, layer, "padding")},
                        {"rhs_dilation", spatial_attr(b, layer, "dilations", 1)},
                        {"window_strides", spatial_attr(b, layer, "strides", 1)}));
}

// These products cannot transpose an operand themselves.
static MlirValue transposed_if(qo_builder *b, const qo_library_layer *layer, const char *flag,
                               MlirValue x) {
  if (!qo_as_bool(qo_library_attr(b, layer, flag))) return x;
  return qo_tf_emit(b, "tf.Transpose", QO_VALUES(x, qo_tf_const_vector(b, 32, QO_DIMS(1, 0))));
}

// Hybrid, with a float input and result, unless `sums` has parameters.
static MlirValue products(qo_builder *b, const qo_library_layer *layer, qo_scaled input,
                          qo_scaled weights, qo_scaled sums) {
  bool is_hybrid = QO_IS_NULL(sums.scale);
  MlirValue x = transposed_if(b, layer, "transpose_a", input.value);
  MlirValue w = transposed_if(b, layer, "transpose_b", weights.value);
  const char *name =
      qo_arena_printf(b->arena, "tf.UniformQuantized%s%s", is_matmul(layer) ? "Dot" : "Convolution",
                      is_hybrid ? "Hybrid" : "");
  MlirValue y = is_hybrid
                    ? uniform_op(b, name, 0, QO_VALUES(x, w, weights.scale, weights.zero_point))
                    : uniform_op(b, name, 32,
                                 QO_VALUES(x, w, input.scale, input.zero_point, weights.scale,
                                           weights.zero_point, sums.scale, sums.zero_point));
  if (!QO_IS_NULL(layer->of.main)) qo_set_loc(b, qo_def(y), qo_loc(layer->of.main));
  if (!is_matmul(layer)) set_window(b, layer, qo_def(y));
  set_storage(b, y, "rhs_", 8, channel_axis(layer));
  if (is_hybrid) return y;
  set_storage(b, y, "lhs_", 8, -1);
  set_storage(b, y, "output_", 32, channel_axis(layer));
  return y;
}

//===--- Layers -------------------------------------------------------------------------------===//

static MlirValue add_bias(qo_builder *b, qo_scaled sums, qo_scaled bias, int64_t axis) {
  MlirValue y = uniform_op(b, "tf.UniformQuantizedAdd", 32,
                           QO_VALUES(sums.value, bias.value, sums.scale, sums.zero_point,
                                     bias.scale, bias.zero_point, sums.scale, sums.zero_point));
  set_storage(b, y, "lhs_", 32, axis);
  set_storage(b, y, "rhs_", 32, axis < 0 ? -1 : 0);
  set_storage(b, y, "output_", 32, axis);
  return y;
}

// TensorFlow clips only 32-bit tensors, so this comes before requantizing. Each bound has the
// shape of the scales.
static MlirValue activate(qo_builder *b, qo_scaled sums, qo_activation activation, int64_t axis) {
  MlirValue top = qo_tf_f32(b, QO_LARGEST_I32_IN_F32);
  MlirValue high;
  if (activation == QO_RELU6) {
    high = qo_tf_emit(b, "tf.Div", QO_VALUES(qo_tf_f32(b, 6), sums.scale));
    high = qo_tf_emit(b, "tf.Minimum", QO_VALUES(qo_tf_emit(b, "tf.Round", QO_VALUES(high)), top));
  } else {
    high = qo_tf_emit(b, "tf.Shape", QO_VALUES(sums.zero_point));
    high = qo_build(b, "tf.Fill", qo_type(sums.scale), QO_VALUES(high, top), QO_NO_ATTRS);
  }
  high = qo_tf_convert(b, qo_tf_convert(b, high, qo_int_type(b->context, 32)), stored_type(b, 32));
  MlirValue low = qo_tf_convert(b, sums.zero_point, stored_type(b, 32));
  MlirValue y = uniform_op(b, "tf.UniformQuantizedClipByValue", 32,
                           QO_VALUES(sums.value, low, high, sums.scale, sums.zero_point));
  set_storage(b, y, "", 32, axis);
  return y;
}

static MlirValue build_layer(qo_builder *b, const qo_library_layer *layer,
                             qo_layer_arguments arguments) {
  qo_scaled input = arguments.input, weights = arguments.weights, sums = {0};
  if (layer->settings.method != QO_STATIC_RANGE)
    return qo_library_finish_in_float(b, layer->fusion, arguments,
                                      products(b, layer, input, weights, sums));
  int64_t axis = channel_axis(layer);
  sums.scale = qo_tf_emit(b, "tf.Mul", QO_VALUES(input.scale, weights.scale));
  sums.zero_point = qo_tf_emit(b, "tf.ZerosLike", QO_VALUES(weights.zero_point));
  sums.value = products(b, layer, input, weights, sums);
  if (layer->is_unclipped) {
    MlirValue real = uniform_op(b, "tf.UniformDequantize", 0,
                                QO_VALUES(sums.value, sums.scale, sums.zero_point));
    set_storage(b, real, "", 32, axis);
    return qo_library_finish_in_float(b, layer->fusion, arguments, real);
  }
  if (layer->fusion.bias) sums.value = add_bias(b, sums, arguments.bias, axis);
  if (layer->fusion.activation) sums.value = activate(b, sums, layer->fusion.activation, axis);
  MlirValue y = uniform_op(b, "tf.UniformRequantize", 8,
                           QO_VALUES(sums.value, sums.scale, sums.zero_point,
                                     arguments.result.scale, arguments.result.zero_point));
  set_storage(b, y, "input_", 32, axis);
  set_storage(b, y, "output_", 8, -1);
  return y;
}

const qo_library qo_uniform_library = {build_layer, quantize, dequantize};
