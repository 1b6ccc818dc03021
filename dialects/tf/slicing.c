#include "dialects/tf/slicing.h"

#include <inttypes.h>

static bool has_bit(MlirOperation op, const char *mask, int64_t index) {
  return (uint64_t)qo_attr_int(op, mask) >> index & 1;
}

static void add_axis(qo_tf_slice *slice, int64_t start, int64_t stride, int64_t size) {
  qo_dims_push(&slice->starts, start);
  qo_dims_push(&slice->strides, stride);
  qo_dims_push(&slice->sizes, size);
}

static void keep_axes(qo_tf_slice *slice, qo_dims shape, int64_t end) {
  for (int64_t axis = slice->sizes.count; axis < end; ++axis) {
    add_axis(slice, 0, 1, shape.at[axis]);
    qo_dims_push(&slice->result_shape, shape.at[axis]);
  }
}

static bool add_index(qo_tf_slice *slice, int64_t size, int64_t index, qo_error *error) {
  bool is_known = size != QO_DYNAMIC && index != QO_DYNAMIC;
  if (is_known && (index < -size || index >= size))
    return qo_fail(error, "index %" PRId64 " is outside an axis of size %" PRId64, index, size);
  add_axis(slice, !is_known ? QO_DYNAMIC : index < 0 ? index + size : index, 1, 1);
  return true;
}

// As in Python: a bound may count from the end, and is cut to the axis.
static int64_t clip_bound(int64_t bound, int64_t size, int64_t stride) {
  int64_t lowest = stride > 0 ? 0 : -1, position = bound < 0 ? bound + size : bound;
  return QO_MAX(lowest, QO_MIN(position, size + lowest));
}

static void add_range(qo_tf_slice *slice, int64_t size, int64_t begin, int64_t end,
                      int64_t stride) {
  if (!qo_dims_are_static(QO_DIMS(size, begin, end, stride))) {
    add_axis(slice, QO_DYNAMIC, stride, QO_DYNAMIC);
    return;
  }
  begin = clip_bound(begin, size, stride);
  end = clip_bound(end, size, stride);
  int64_t distance = stride > 0 ? end - begin : begin - end;
  int64_t count = distance <= 0 ? 0 : (distance - 1) / (stride > 0 ? stride : -stride) + 1;
  add_axis(slice, count ? begin : 0, count > 1 ? stride : 1, count);
}

bool qo_tf_strided_slice(MlirOperation op, qo_dims shape, const qo_dims bounds[3],
                         qo_tf_slice *out_slice, qo_error *error) {
  *out_slice = (qo_tf_slice){0};
  int64_t count = bounds[0].count, named = 0;
  if (bounds[1].count != count || bounds[2].count != count)
    return qo_fail(error, "needs begin, end and strides of one length");
  for (int64_t i = 0; i < count; ++i)
    named += !has_bit(op, "ellipsis_mask", i) && !has_bit(op, "new_axis_mask", i);
  if (named > shape.count)
    return qo_fail(error, "slices %" PRId64 " axes of %s", named, qo_dims_format(shape).text);

  for (int64_t i = 0; i < count; ++i) {
    int64_t axis = out_slice->sizes.count, stride = bounds[2].at[i];
    if (has_bit(op, "ellipsis_mask", i)) {
      keep_axes(out_slice, shape, shape.count - named);
      continue;
    }
    if (has_bit(op, "new_axis_mask", i)) {
      qo_dims_push(&out_slice->result_shape, 1);
      continue;
    }
    --named;
    if (stride == 0) return qo_fail(error, "has a stride of 0");
    if (has_bit(op, "shrink_axis_mask", i)) {
      if (!add_index(out_slice, shape.at[axis], bounds[0].at[i], error)) return false;
      continue;
    }
    int64_t far = stride > 0 ? INT64_MAX : -INT64_MAX;
    add_range(out_slice, shape.at[axis], has_bit(op, "begin_mask", i) ? -far : bounds[0].at[i],
              has_bit(op, "end_mask", i) ? far : bounds[1].at[i], stride);
    qo_dims_push(&out_slice->result_shape, out_slice->sizes.at[axis]);
  }
  keep_axes(out_slice, shape, shape.count);
  return true;
}

void qo_tf_take_bounds_as_known(qo_dims bounds[3]) {
  for (int64_t i = 0; i < 3; ++i)
    for (int64_t j = 0; j < bounds[i].count; ++j)
      bounds[i].at[j] = QO_MAX(bounds[i].at[j], -INT64_MAX);
}
