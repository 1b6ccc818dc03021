// Reductions, running sums, rankings and pools.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/plans.h"

static MlirValue reduce_window(qo_builder *b, const char *name, MlirValue x, qo_window window) {
  if (!qo_dims_are_static(window.low))
    x = qo_emit_same_padding(b, x, qo_emit_identity(b, name, x), qo_dims_range(0, window.low.count),
                             &window);
  return qo_emit_reduce_window(b, name, x, &window);
}

// Without a target, the mean.
static MlirValue reduction(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_dims shape = qo_value_shape(x), axes = qo_listed_axes(op, 1, shape.count);
  const char *name = qo_rule_target(b, op);
  MlirValue result = name ? qo_emit_reduce(b, name, x, axes) : qo_emit_mean(b, x, axes);
  for (int64_t i = 0; i < axes.count; ++i) shape.at[axes.at[i]] = 1;
  return qo_attr_bool(op, "keep_dims") ? qo_emit_reshape(b, result, shape) : result;
}

static qo_window window_along(int64_t rank, int64_t axis, int64_t size, int64_t low, int64_t high) {
  qo_dims ones = qo_dims_filled(rank, 1), zeros = qo_dims_filled(rank, 0);
  qo_window window = {.sizes = ones, .strides = ones, .low = zeros, .high = zeros};
  window.sizes.at[axis] = size;
  window.low.at[axis] = low;
  window.high.at[axis] = high;
  return window;
}

// The axis in operand 1. -1 if the op stays because its size is not static.
static int64_t static_axis(qo_builder *b, MlirOperation op) {
  MlirType type = qo_operand_type(op, 0);
  int64_t axis = qo_listed_axes(op, 1, qo_rank(type)).at[0];
  if (qo_dim(type, axis) > 0) return axis;
  qo_leave(b, op, "its axis is dynamic or empty");
  return -1;
}

// A window as long as the axis, which ends at each element or just before it.
static MlirValue scan(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  int64_t axis = static_axis(b, op);
  if (axis < 0) return (MlirValue){0};
  int64_t size = qo_dim(qo_type(x), axis), after = qo_attr_bool(op, "exclusive") ? -1 : 0,
          before = size - 1 - after;
  qo_window window = qo_attr_bool(op, "reverse")
                         ? window_along(qo_value_rank(x), axis, size, after, before)
                         : window_along(qo_value_rank(x), axis, size, before, after);
  return reduce_window(b, qo_rule_target(b, op), x, window);
}

// The lowest position that holds the extreme, or a NaN.
static MlirValue arg_extreme(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  int64_t axis = static_axis(b, op);
  if (axis < 0) return (MlirValue){0};
  MlirValue extreme = qo_emit_reduce_in_place(b, qo_rule_target(b, op), x, QO_DIMS(axis));
  MlirValue holds =
      QO_FORMULA(b, qo_is_float(qo_type(x)) ? "x == extreme || x != x" : "x == extreme", {"x", x},
                 {"extreme", extreme});
  int64_t size = qo_dim(qo_type(x), axis);
  MlirValue positions = qo_emit_iota(b, qo_with_shape(qo_result_type(op, 0), QO_DIMS(size)), 0);
  positions = qo_emit_spread(b, positions, QO_DIMS(axis), x);
  positions = QO_FORMULA(b, "holds ? i : last", {"i", positions}, {"holds", holds},
                         {"last", .number = (double)(size - 1)});
  return qo_emit_reduce(b, "minimum", positions, QO_DIMS(axis));
}

static bool top_k(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  MlirValue x = qo_operand(op, 0);
  // To TensorFlow, -0 ties with 0.
  if (qo_is_float(qo_type(x))) x = QO_FORMULA(b, "x == 0 ? 0 : x", {"x", x});
  MlirOperation sort = qo_emit_ranking(b, x);
  for (int64_t i = 0; i < 2; ++i)
    out_results[i] = qo_emit_slice_axis(b, qo_result(sort, i), qo_value_rank(x) - 1, 0,
                                        qo_operand_ints(op, 1).at[0]);
  return true;
}

qo_window qo_pool_window(MlirOperation op) {
  if (qo_has_attr(op, "ksize"))
    return (qo_window){.sizes = qo_attr_dims(op, "ksize"), .strides = qo_attr_dims(op, "strides")};
  int64_t last = qo_operand_count(op) - 1;
  return (qo_window){.sizes = qo_operand_ints(op, last - 1), .strides = qo_operand_ints(op, last)};
}

MlirValue qo_window_counts(qo_builder *b, MlirOperation op, qo_dims shape, MlirType element,
                           const qo_window *window) {
  if (qo_dims_all_equal(qo_dims_concat(window->low, window->high), 0))
    return qo_emit_scalar(b, element, (double)qo_dims_product(window->sizes));
  shape.at[0] = shape.at[qo_tf_channel_axis(op, shape.count)] = 1;
  return qo_emit_reduce_window(
      b, "add", qo_emit_constant(b, qo_splat_attr(qo_with_shape(element, shape), 1)), window);
}

static bool window_of(qo_builder *b, MlirOperation op, qo_window *out_window) {
  *out_window = qo_pool_window(op);
  qo_error error;
  return qo_tf_plan_pool(op, qo_shape(qo_operand_type(op, 0)), out_window, &error) ||
         qo_cannot_lower(b, op, "%s", error.message);
}

static MlirValue max_pool(qo_builder *b, MlirOperation op) {
  qo_window window;
  if (!window_of(b, op, &window)) return (MlirValue){0};
  return reduce_window(b, "maximum", qo_operand(op, 0), window);
}

// Padding does not count, so a window at the edge has fewer elements.
static MlirValue average_pool(qo_builder *b, MlirOperation op) {
  qo_window window;
  if (!window_of(b, op, &window)) return (MlirValue){0};
  MlirValue x = qo_emit_widened(b, qo_operand(op, 0)), sums = reduce_window(b, "add", x, window);
  if (qo_dims_all_equal(qo_dims_concat(window.low, window.high), 0))
    return QO_FORMULA(b, "sums / count", {"sums", sums},
                      {"count", .number = (double)qo_dims_product(window.sizes)});
  MlirValue counts =
      qo_dims_are_static(qo_dims_pick(qo_value_shape(x), qo_tf_spatial_axes(op, qo_value_rank(x))))
          ? qo_window_counts(b, op, qo_value_shape(x), qo_type(x), &window)
          : reduce_window(b, "add", qo_emit_filled(b, x, 1), window);
  return qo_emit_binary(b, "divide", sums, counts);
}

static MlirValue local_response(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  int64_t radius = qo_attr_int(op, "depth_radius");
  if (qo_value_rank(x) != 4 || radius < 0 || radius > INT32_MAX)
    return qo_leave(b, op, "it needs an input of rank 4 and a depth_radius that is not negative");
  qo_window window = window_along(4, 3, 2 * radius + 1, radius, radius);
  MlirValue squares = reduce_window(b, "add", qo_emit_binary(b, "multiply", x, x), window);
  return QO_FORMULA(b, "x / power(squares * alpha + bias, beta)", {"x", x}, {"squares", squares},
                    {"alpha", .number = qo_attr_float(op, "alpha")},
                    {"bias", .number = qo_attr_float(op, "bias")},
                    {"beta", .number = qo_attr_float(op, "beta")});
}

const qo_rule qo_reduction_rules[] = {
    {"tf.All", reduction, .target = "and", .constants = QO_AT(1)},
    {"tf.Any", reduction, .target = "or", .constants = QO_AT(1)},
    {"tf.Max", reduction, .target = "maximum", .constants = QO_AT(1)},
    {"tf.Mean", reduction, .constants = QO_AT(1), .takes_complex = true},
    {"tf.Min", reduction, .target = "minimum", .constants = QO_AT(1)},
    {"tf.Prod", reduction, .target = "multiply", .constants = QO_AT(1), .takes_complex = true},
    {"tf.Sum", reduction, .target = "add", .constants = QO_AT(1), .takes_complex = true},
    {"tf.Cumprod", scan, .target = "multiply", .constants = QO_AT(1), .takes_complex = true},
    {"tf.Cumsum", scan, .target = "add", .constants = QO_AT(1), .takes_complex = true},
    {"tf.ArgMax", arg_extreme, .target = "maximum", .constants = QO_AT(1)},
    {"tf.ArgMin", arg_extreme, .target = "minimum", .constants = QO_AT(1)},
    {"tf.TopKV2", .lower_all = top_k, .constants = QO_AT(1), .needs_static_shapes = true},
    {"tf.AvgPool", average_pool},
    {"tf.AvgPool3D", average_pool},
    {"tf.MaxPool", max_pool},
    {"tf.MaxPool3D", max_pool},
    {"tf.MaxPoolV2", max_pool, .constants = QO_AT(1) | QO_AT(2)},
    {"tf.LRN", local_response},
    {0},
};
