// Convolutions of widened 8-bit integers become tf.XlaConvV2.
#include "passes/tf/cast_hacks.h"

#include "dialects/tf/dimension_numbers.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/layout.h"
#include "quant-opt/func.h"

// dense<[[low, high], ...]>
static MlirValue pairs_constant(qo_builder *b, qo_dims low, qo_dims high) {
  qo_dims pairs = QO_NO_DIMS;
  for (int64_t i = 0; i < low.count; ++i)
    pairs = qo_dims_concat(pairs, QO_DIMS(low.at[i], high.at[i]));
  return qo_tf_const_pairs(b, pairs);
}

static qo_dims with_batch_and_channels(qo_dims spatial) {
  return qo_dims_concat(qo_dims_insert(spatial, 0, 0), QO_DIMS(0));
}

static MlirValue reshape(qo_builder *b, MlirValue x, qo_dims shape) {
  return qo_tf_with_vector(b, "tf.Reshape", x, 64, shape, shape);
}

// What SAME pads spatial axis `i` by in all: max(span - 1 - (size - 1) mod stride, 0)
static MlirValue total_padding(qo_builder *b, MlirValue size, const qo_window *window, int64_t i) {
  MlirValue last = qo_build_binary(b, "tf.Sub", size, qo_tf_i32(b, 1));
  MlirValue rest = qo_build_binary(b, "tf.FloorMod", last, qo_tf_i32(b, window->strides.at[i]));
  MlirValue reach = qo_tf_i32(b, (window->sizes.at[i] - 1) * window->window_dilations.at[i]);
  MlirValue total = qo_build_binary(b, "tf.Sub", reach, rest);
  return qo_build_binary(b, "tf.Maximum", total, qo_tf_i32(b, 0));
}

static MlirValue paddings_at_run_time(qo_builder *b, MlirValue x, const qo_window *window) {
  int64_t rank = qo_value_rank(x);
  MlirValue shape = qo_tf_shape_of(b, x, 32), none = qo_tf_const_vector(b, 32, QO_DIMS(0));
  MlirValue *operands = QO_NEW(b->arena, MlirValue, 1 + 2 * rank), *edges = operands + 1;
  operands[0] = qo_tf_i32(b, 0);
  edges[0] = edges[1] = edges[2 * rank - 2] = edges[2 * rank - 1] = none;
  for (int64_t axis = 1; axis < rank - 1; ++axis) {
    MlirValue total = total_padding(b, qo_tf_size_at(b, shape, axis, true), window, axis - 1);
    MlirValue low = qo_build_binary(b, "tf.Div", total, qo_tf_i32(b, 2));
    edges[2 * axis] = reshape(b, low, QO_DIMS(1));
    edges[2 * axis + 1] = reshape(b, qo_build_binary(b, "tf.Sub", total, low), QO_DIMS(1));
  }
  MlirValue list = qo_build(b, "tf.Concat", qo_with_shape(qo_type(none), QO_DIMS(2 * rank)),
                            (qo_values){operands, 1 + 2 * rank}, QO_NO_ATTRS);
  return reshape(b, list, QO_DIMS(rank, 2));
}

// XLA pads with 0, which stands for zero only without a zero point, and by constant amounts. Any
// other padding moves out of `window` into a tf.PadV2.
static MlirValue pad_input(qo_builder *b, MlirOperation conv, qo_tf_factor x, qo_window *window) {
  qo_dims shape = qo_value_shape(x.stored), sizes = qo_dims_slice(shape, 1, shape.count - 1);
  bool is_dynamic = qo_attr_is(conv, "padding", "SAME") && !qo_dims_are_static(sizes);
  bool is_padded = !qo_dims_all_equal(qo_dims_concat(window->low, window->high), 0);
  if (!is_padded || (!is_dynamic && x.zero_point == 0)) return x.stored;

  MlirValue paddings = is_dynamic ? paddings_at_run_time(b, x.stored, window)
                                  : pairs_constant(b, with_batch_and_channels(window->low),
                                                   with_batch_and_channels(window->high));
  for (int64_t i = 0; i < sizes.count; ++i)
    shape.at[i + 1] = qo_dims_sum(QO_DIMS(sizes.at[i], window->low.at[i], window->high.at[i]));
  window->low = window->high = qo_dims_filled(sizes.count, 0);
  MlirValue zero = qo_tf_const_scalar(b, qo_element_type(qo_type(x.stored)), (double)x.zero_point);
  return qo_build(b, "tf.PadV2", qo_with_shape(qo_type(x.stored), shape),
                  QO_VALUES(x.stored, paddings, zero), QO_NO_ATTRS);
}

static MlirValue flatten_depthwise_filter(qo_builder *b, MlirValue filter) {
  qo_dims shape = qo_tf_grouped_filter(qo_value_shape(filter));
  MlirAttribute elements = qo_constant(filter);
  if (QO_IS_NULL(elements)) return reshape(b, filter, shape);
  return qo_tf_const(
      b, mlirDenseElementsAttrReshapeGet(elements, qo_with_shape(qo_type(filter), shape)));
}

// `root` gives the sums of `conv` in i32.
static bool replace_convolution(qo_builder *b, MlirOperation root, MlirOperation conv) {
  qo_tf_factor factors[2];
  if (!qo_holds_signed(qo_result(root, 0), 32) || !qo_tf_match_factors(b, conv, factors))
    return false;
  MlirValue filter = factors[1].stored;
  MlirType input = qo_type(factors[0].stored);
  int64_t rank = qo_rank(input), channels = qo_dim(input, -1);
  qo_tf_geometry geometry;
  qo_error error;
  if (qo_tf_is_channels_first(conv)) return qo_decline(b, "its channels come first");
  if (factors[1].zero_point != 0) return qo_decline(b, "its filter has a zero point");
  if (channels == QO_DYNAMIC || qo_element_count(qo_type(filter)) < 1)
    return qo_decline(b, "its channels or the shape of its filter are not static");
  if (!qo_tf_conv_geometry(conv, qo_shape(input), qo_value_shape(filter), &geometry, &error))
    return qo_decline(b, "%s", error.message);

  b->loc = qo_loc(conv);
  qo_window *window = &geometry.window;
  if (qo_is(conv, "tf.DepthwiseConv2dNative")) filter = flatten_depthwise_filter(b, filter);
  MlirValue operands[7] = {pad_input(b, conv, factors[0], window), filter};
  operands[2] = qo_tf_const_vector(b, 32, window->strides);
  operands[3] = pairs_constant(b, window->low, window->high);
  operands[4] = qo_tf_const_vector(b, 32, qo_dims_filled(rank - 2, 1));
  operands[5] = qo_tf_const_vector(b, 32, window->window_dilations);
  operands[6] = qo_tf_i32(b, channels / qo_dim(qo_type(filter), -2));
  MlirValue products =
      qo_build(b, "tf.XlaConvV2", qo_result_type(root, 0), (qo_values){operands, 7},
               QO_ATTRS({"dimension_numbers", qo_tf_xla_channels_last_attr(b->context, rank)},
                        {"precision_config", qo_string_attr(b->context, "")}));
  MlirValue offset = {0};
  if (factors[0].zero_point != 0)
    offset = qo_tf_scaled_sums(b, filter, qo_dims_range(0, rank - 1), factors[0].zero_point);
  qo_tf_replace_with_difference(b, root, products, offset);
  return true;
}

// Conv2D(Cast(x) - z, Cast(w)) -> XlaConvV2(PadV2(x, z), w) - z * Sum(w)
static bool integer_convolution_to_xla(qo_builder *b, MlirOperation conv) {
  return replace_convolution(b, conv, conv);
}

// The same for Cast(conv(...) : f32) : i32, as convolutions without an integer form are written.
static bool float_convolution_to_xla(qo_builder *b, MlirOperation cast) {
  MlirOperation conv = qo_def(qo_operand(cast, 0));
  return QO_IS_ANY(conv, "tf.Conv2D", "tf.Conv3D", "tf.DepthwiseConv2dNative") &&
         qo_is_f32(qo_result_type(conv, 0)) && replace_convolution(b, cast, conv);
}

const qo_pattern *const qo_tf_xla_convolution_patterns[] = {
    QO_PATTERN(integer_convolution_to_xla, "tf.Conv2D"),
    QO_PATTERN(float_convolution_to_xla, "tf.Cast"),
    NULL,
};
