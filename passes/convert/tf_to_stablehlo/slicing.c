// Cutting tensors, joining them and padding them.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf/slicing.h"

MlirValue qo_emit_same_padding(qo_builder *b, MlirValue x, MlirValue value, qo_dims axes,
                               qo_window *window) {
  if (qo_dims_are_static(window->low)) return x;
  int64_t rank = qo_value_rank(x);
  qo_dims reaches = qo_dims_filled(rank, 0), strides = qo_dims_filled(rank, 1);
  for (int64_t i = 0; i < axes.count; ++i) {
    if (window->low.at[i] != QO_DYNAMIC) continue;
    int64_t dilation = window->window_dilations.count ? window->window_dilations.at[i] : 1;
    reaches.at[axes.at[i]] = (window->sizes.at[i] - 1) * dilation;
    strides.at[axes.at[i]] = window->strides.at[i];
    window->low.at[i] = window->high.at[i] = 0;
  }
  MlirValue sizes = qo_emit_shape(b, x), reach = qo_emit_ints(b, reaches);
  MlirValue total = QO_FORMULA(b, "maximum(reach - (size - 1) % stride, 0)", {"size", sizes},
                               {"reach", reach}, {"stride", qo_emit_ints(b, strides)});
  MlirValue low = QO_FORMULA(b, "total / 2", {"total", total});
  return qo_emit_dynamic_pad(b, x, value, low, qo_emit_binary(b, "subtract", total, low),
                             qo_type(x));
}

//===--- Slices -------------------------------------------------------------------------------===//

static MlirValue slice(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), begin = qo_operand(op, 1), sizes = qo_operand(op, 2);
  qo_dims starts, shape = qo_shape(qo_result_type(op, 0));
  if (qo_const_dims(begin, &starts) && qo_dims_are_static(shape))
    return qo_emit_slice(b, x, starts, shape, qo_dims_filled(shape.count, 1));
  if (!qo_has_static_shape(qo_type(begin)) || !QO_SAME(qo_type(begin), qo_type(sizes)))
    return qo_leave(b, op, "its bounds have a dynamic length");
  MlirValue limits =
      QO_FORMULA(b, "size < 0 ? size : begin + size", {"size", sizes}, {"begin", begin});
  return qo_emit_dynamic_slice(b, x, begin, limits, qo_emit_filled(b, begin, 1), shape);
}

// Where the slice starts or ends along `axis`, as a vector of one, for a stride of 1.
static MlirValue run_time_bound(qo_builder *b, MlirOperation op, int64_t axis, bool is_end) {
  MlirValue bounds = qo_operand(op, is_end ? 2 : 1);
  MlirValue size =
      qo_emit_convert(b, qo_emit_sizes(b, qo_operand(op, 0), QO_DIMS(axis)), qo_type(bounds));
  int64_t mask =
      qo_attr_int(op, is_end ? "end_mask" : "begin_mask") & ~qo_attr_int(op, "shrink_axis_mask");
  if (axis >= qo_dim(qo_type(bounds), 0) || (mask >> axis & 1))
    return is_end ? size : qo_emit_filled(b, size, 0);
  return QO_FORMULA(b, "i < 0 ? maximum(i + size, 0) : minimum(i, size)",
                    {"i", qo_emit_slice_axis(b, bounds, 0, axis, 1)}, {"size", size});
}

// x[i], x[i:j] and x[:, -1], where the bounds or the sizes are known only at run time.
static MlirValue strided_slice_at_run_time(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  int64_t rank = qo_value_rank(x), shrunk = qo_attr_int(op, "shrink_axis_mask");
  if (!qo_dims_all_equal(qo_operand_ints(op, 3), 1) || qo_attr_int(op, "ellipsis_mask") ||
      qo_attr_int(op, "new_axis_mask") || rank == 0 ||
      !QO_SAME(qo_operand_type(op, 1), qo_operand_type(op, 3)) ||
      !QO_SAME(qo_operand_type(op, 2), qo_operand_type(op, 3)))
    return qo_leave(b, op, "it has dynamic bounds, and strides, an ellipsis or new axes too");
  MlirValue *starts = QO_NEW(b->arena, MlirValue, 2 * rank), *limits = starts + rank;
  qo_dims result = qo_shape(qo_result_type(op, 0)), shape = result;
  for (int64_t axis = 0; axis < rank; ++axis) {
    starts[axis] = run_time_bound(b, op, axis, false);
    if (axis < qo_operand_ints(op, 3).count && (shrunk >> axis & 1)) {
      shape = qo_dims_insert(shape, axis, 1);
      limits[axis] = QO_FORMULA(b, "i + 1", {"i", starts[axis]});
    } else {
      limits[axis] = qo_emit_binary(b, "maximum", starts[axis], run_time_bound(b, op, axis, true));
    }
  }
  MlirValue first = qo_emit_concat(b, (qo_values){starts, rank}, 0);
  MlirValue end = qo_emit_concat(b, (qo_values){limits, rank}, 0);
  return qo_emit_reshape(
      b, qo_emit_dynamic_slice(b, x, first, end, qo_emit_filled(b, first, 1), shape), result);
}

static MlirValue strided_slice(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_dims bounds[3] = {[2] = qo_operand_ints(op, 3)}, shape = qo_value_shape(x), probe = shape;
  if (!qo_const_dims(qo_operand(op, 1), &bounds[0]) ||
      !qo_const_dims(qo_operand(op, 2), &bounds[1]))
    return strided_slice_at_run_time(b, op);
  qo_tf_take_bounds_as_known(bounds);
  // A dynamic axis is taken whole if even a very long one would be.
  const int64_t very_long = INT32_MAX;
  for (int64_t i = 0; i < probe.count; ++i)
    if (probe.at[i] == QO_DYNAMIC) probe.at[i] = very_long;
  qo_tf_slice cut;
  qo_error error;
  if (!qo_tf_strided_slice(op, probe, bounds, &cut, &error))
    return qo_leave(b, op, "%s", error.message);

  qo_dims backward = QO_NO_DIMS;
  for (int64_t i = 0; i < shape.count; ++i) {
    if (shape.at[i] == QO_DYNAMIC && cut.sizes.at[i] != very_long)
      return strided_slice_at_run_time(b, op);
    if (shape.at[i] == QO_DYNAMIC) cut.sizes.at[i] = QO_DYNAMIC;
    if (cut.strides.at[i] > 0) continue;
    qo_dims_push(&backward, i);
    cut.starts.at[i] = probe.at[i] - 1 - cut.starts.at[i];
    cut.strides.at[i] = -cut.strides.at[i];
  }
  x = qo_emit_slice(b, qo_emit_reverse(b, x, backward), cut.starts, cut.sizes, cut.strides);
  return qo_emit_reshape(b, x, qo_shape(qo_result_type(op, 0)));
}

static MlirValue roll(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), shifts = qo_operand(op, 1);
  qo_dims axes = qo_listed_axes(op, 2, qo_value_rank(x));
  if (qo_value_rank(x) == 0 || qo_element_count(qo_type(shifts)) != axes.count)
    return qo_leave(b, op, "it does not have one shift for each axis");
  shifts = qo_emit_reshape(b, shifts, QO_DIMS(axes.count));
  for (int64_t i = 0; i < axes.count && qo_element_count(qo_type(x)) > 0; ++i) {
    int64_t size = qo_dim(qo_type(x), axes.at[i]);
    MlirValue all = qo_emit_iota(b, qo_with_shape(qo_type(shifts), QO_DIMS(size)), 0);
    MlirValue positions = QO_FORMULA(b, "(i - shift % size + size) % size", {"i", all},
                                     {"shift", qo_emit_slice_axis(b, shifts, 0, i, 1)},
                                     {"size", .number = (double)size});
    x = qo_emit_take(b, x, positions, axes.at[i], 0);
  }
  return x;
}

//===--- Joining and splitting ----------------------------------------------------------------===//

static MlirValue concat(qo_builder *b, MlirOperation op) {
  qo_span parts = qo_operand_group(op, "values");
  int64_t axis;
  if (!qo_const_int(qo_operand(op, parts.first ? 0 : parts.count), &axis))
    return qo_leave(b, op, "its axis is not a constant");
  qo_values values =
      qo_values_slice(qo_operands(b->arena, op), parts.first, parts.first + parts.count);
  return qo_emit_concat(b, values, qo_axis_from_start(axis, qo_value_rank(values.at[0])));
}

static MlirValue pack(qo_builder *b, MlirOperation op) {
  int64_t count = qo_operand_count(op);
  int64_t axis = qo_axis_from_start(qo_attr_int(op, "axis"), qo_rank(qo_result_type(op, 0)));
  MlirValue *parts = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i)
    parts[i] = qo_emit_reshape(b, qo_operand(op, i),
                               qo_dims_insert(qo_shape(qo_operand_type(op, i)), axis, 1));
  return qo_emit_concat(b, (qo_values){parts, count}, axis);
}

static bool unpack(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  MlirValue x = qo_operand(op, 0);
  int64_t rank = qo_value_rank(x), axis = qo_axis_from_start(qo_attr_int(op, "axis"), rank);
  qo_dims shape = qo_dims_pick(qo_value_shape(x), qo_dims_complement(QO_DIMS(axis), rank));
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    out_results[i] = qo_emit_reshape(b, qo_emit_slice_axis(b, x, axis, i, 1), shape);
  return true;
}

static bool split(qo_builder *b, MlirOperation op, MlirValue *out_results) {
  MlirValue x = qo_operand(op, qo_operand_group(op, "value").first);
  int64_t axis =
      qo_listed_axes(op, qo_operand_group(op, "split_dim").first, qo_value_rank(x)).at[0];
  int64_t rest = qo_dim(qo_type(x), axis) == QO_DYNAMIC ? INT64_MAX : qo_dim(qo_type(x), axis);
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    int64_t size = qo_dim(qo_result_type(op, i), axis);
    if (size == QO_DYNAMIC) return qo_cannot_lower(b, op, "the size of a part is dynamic");
    if (size > rest) return qo_cannot_lower(b, op, "its parts are larger than the whole");
    rest -= size;
  }
  for (int64_t i = 0, start = 0; i < qo_result_count(op); ++i) {
    int64_t size = qo_dim(qo_result_type(op, i), axis);
    out_results[i] = qo_emit_slice_axis(b, x, axis, start, size);
    start += size;
  }
  return true;
}

//===--- Padding ------------------------------------------------------------------------------===//

// The low paddings for side 0, and the high ones for side 1.
static qo_dims edges_of(MlirOperation op, int64_t side) {
  qo_dims pairs = qo_operand_ints(op, 1), edges = QO_NO_DIMS;
  for (int64_t i = side; i < pairs.count; i += 2) qo_dims_push(&edges, pairs.at[i]);
  return edges;
}

static MlirValue pad(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), value = qo_operand(op, 2), pairs = qo_operand(op, 1);
  if (!QO_IS_NULL(qo_constant(pairs)))
    return qo_emit_pad(b, x, value, edges_of(op, 0), edges_of(op, 1));
  qo_dims vector = QO_DIMS(qo_value_rank(x));
  MlirValue low = qo_emit_reshape(b, qo_emit_slice_axis(b, pairs, 1, 0, 1), vector);
  MlirValue high = qo_emit_reshape(b, qo_emit_slice_axis(b, pairs, 1, 1, 1), vector);
  return qo_emit_dynamic_pad(b, x, value, low, high, qo_result_type(op, 0));
}

static MlirValue mirror_pad(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_dims low = edges_of(op, 0), high = edges_of(op, 1), shape = qo_value_shape(x);
  int64_t skipped = qo_attr_is(op, "mode", "REFLECT") ? 1 : 0;
  for (int64_t i = 0; i < shape.count; ++i)
    if (low.at[i] + high.at[i] > 0 && QO_MAX(low.at[i], high.at[i]) + skipped > shape.at[i])
      return qo_leave(b, op, "it mirrors an axis that is dynamic or too short");
  for (int64_t i = 0; i < shape.count; ++i) {
    if (low.at[i] + high.at[i] == 0) continue;
    MlirValue mirrored = qo_emit_reverse(b, x, QO_DIMS(i)), parts[3];
    int64_t count = 0;
    if (low.at[i])
      parts[count++] =
          qo_emit_slice_axis(b, mirrored, i, shape.at[i] - skipped - low.at[i], low.at[i]);
    parts[count++] = x;
    if (high.at[i]) parts[count++] = qo_emit_slice_axis(b, mirrored, i, skipped, high.at[i]);
    x = qo_emit_concat(b, (qo_values){parts, count}, i);
  }
  return x;
}

const qo_rule qo_slicing_rules[] = {
    {"tf.Slice", slice, .positions = QO_AT(1) | QO_AT(2)},
    {"tf.StridedSlice", strided_slice, .constants = QO_AT(3), .positions = QO_AT(1) | QO_AT(2)},
    {"tf.Roll", roll, .constants = QO_AT(2), .positions = QO_AT(1), .needs_static_shapes = true},
    {"tf.Concat", concat},
    {"tf.ConcatV2", concat},
    {"tf.Pack", pack},
    {"tf.Unpack", .lower_all = unpack},
    {"tf.Split", .lower_all = split, .constants = QO_AT(0)},
    {"tf.SplitV", .lower_all = split, .constants = QO_AT(2)},
    {"tf.Pad", pad},
    {"tf.PadV2", pad},
    {"tf.MirrorPad", mirror_pad, .constants = QO_AT(1)},
    {0},
};
