// Kernels that only move elements.
#include "lib/tensor/node.h"
#include "lib/tensor/parallel.h"
#include "lib/tensor/strided.h"

#include <string.h>

qo_tensor *qo_fill(qo_workspace *ws, qo_dtype dtype, qo_dims shape, double value) {
  return qo_broadcast_to(ws, qo_scalar(ws, dtype, value), shape);
}

qo_tensor *qo_iota(qo_workspace *ws, qo_dtype dtype, qo_dims shape, int64_t axis) {
  if (!qo_require_axis(ws, qo_fill(ws, dtype, shape, 0), axis)) return NULL;
  qo_tensor *indices = qo_tensor_new(ws, QO_I64, QO_DIMS(shape.at[axis]));
  if (!indices) return NULL;
  int64_t *values = qo_tensor_data(indices);
  for (int64_t i = 0; i < shape.at[axis]; ++i) values[i] = i;
  return qo_broadcast_in_dim(ws, qo_convert(ws, indices, dtype), shape, QO_DIMS(axis));
}

qo_tensor *qo_broadcast_in_dim(qo_workspace *ws, qo_tensor *x, qo_dims shape, qo_dims axes) {
  if (!qo_require_tensor(ws, x)) return NULL;
  if (axes.count != x->shape.count || !qo_dims_are_axes(axes, shape.count))
    return qo_refuse(ws, "cannot broadcast %s to the axes %s of %s", qo_tensor_format_type(x).text,
                     qo_dims_format(axes).text, qo_dims_format(shape).text);
  qo_dims order = QO_NO_DIMS, spread = qo_dims_filled(shape.count, 1);
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    int64_t from = qo_dims_find(axes, axis);
    if (from < 0) continue;
    if (x->shape.at[from] != 1 && x->shape.at[from] != shape.at[axis])
      return qo_refuse(ws, "cannot broadcast axis %" PRId64 " of %s to the size %" PRId64, from,
                       qo_tensor_format_type(x).text, shape.at[axis]);
    qo_dims_push(&order, from);
    spread.at[axis] = qo_unbroadcast(x)->shape.at[from];
  }
  x = qo_reshape(ws, qo_transpose(ws, qo_unbroadcast(x), order), spread);
  return qo_broadcast_to(ws, x, shape);
}

qo_tensor *qo_along_axis(qo_workspace *ws, qo_tensor *vector, int64_t axis, int64_t rank) {
  if (!vector) return NULL;
  qo_dims shape = qo_dims_filled(rank, 1);
  if (vector->count == 1) return qo_reshape(ws, vector, shape);
  if (axis < 0 || axis >= shape.count)
    return qo_refuse(ws, "a tensor of rank %" PRId64 " has no axis %" PRId64, rank, axis);
  shape.at[axis] = vector->count;
  return qo_reshape(ws, vector, shape);
}

// Whether the permutation moves only axes of size 1.
static bool keeps_order(qo_dims shape, qo_dims permutation) {
  for (int64_t i = 0, previous = -1; i < permutation.count; ++i) {
    if (shape.at[permutation.at[i]] == 1) continue;
    if (permutation.at[i] < previous) return false;
    previous = permutation.at[i];
  }
  return true;
}

qo_tensor *qo_transpose(qo_workspace *ws, qo_tensor *x, qo_dims permutation) {
  if (!qo_require_tensor(ws, x)) return NULL;
  if (permutation.count != x->shape.count || !qo_dims_is_permutation(permutation))
    return qo_refuse(ws, "%s is not a permutation of the axes of %s",
                     qo_dims_format(permutation).text, qo_tensor_format_type(x).text);
  qo_dims shape = qo_dims_pick(x->shape, permutation);
  if (qo_unbroadcast(x) != x)
    return qo_broadcast_to(ws, qo_transpose(ws, qo_unbroadcast(x), permutation), shape);
  if (keeps_order(x->shape, permutation)) return qo_reshape(ws, x, shape);
  qo_strided from;
  if (!qo_strided_of(x, &from)) return NULL;
  from.strides = qo_dims_pick(from.strides, permutation);
  return qo_tensor_from_strided(ws, shape, &from);
}

qo_tensor *qo_reverse(qo_workspace *ws, qo_tensor *x, qo_dims axes) {
  if (!qo_require_axes(ws, x, axes)) return NULL;
  qo_dims starts = qo_dims_filled(x->shape.count, 0), limits = x->shape;
  qo_dims strides = qo_dims_filled(x->shape.count, 1);
  for (int64_t i = 0; i < axes.count; ++i) {
    starts.at[axes.at[i]] = x->shape.at[axes.at[i]] - 1;
    limits.at[axes.at[i]] = strides.at[axes.at[i]] = -1;
  }
  return qo_slice(ws, x, starts, limits, strides);
}

qo_tensor *qo_tile(qo_workspace *ws, qo_tensor *x, qo_dims multiples) {
  if (!qo_require_tensor(ws, x) || !qo_require_list(ws, multiples, x->shape.count, 0, "multiples"))
    return NULL;
  for (int64_t axis = 0; x && axis < multiples.count; ++axis) {
    if (multiples.at[axis] == 1) continue;
    qo_dims shape = x->shape;
    int64_t outer = qo_dims_product(qo_dims_slice(shape, 0, axis));
    int64_t inner = qo_dims_product(qo_dims_slice(shape, axis, shape.count));
    if (__builtin_mul_overflow(shape.at[axis], multiples.at[axis], &shape.at[axis]))
      return qo_refuse(ws, "the multiples %s are too large", qo_dims_format(multiples).text);
    x = qo_reshape(ws, x, QO_DIMS(outer, 1, inner));
    x = qo_reshape(ws, qo_broadcast_to(ws, x, QO_DIMS(outer, multiples.at[axis], inner)), shape);
  }
  return x;
}

//===--- Slices -------------------------------------------------------------------------------===//

// The part of `x` that has `shape` and is spaced by `steps` from `starts`, all of which fit.
static bool part_of(qo_tensor *x, qo_dims starts, qo_dims steps, qo_dims shape,
                    qo_strided *out_view) {
  if (!qo_strided_of(x, out_view)) return false;
  for (int64_t axis = 0; axis < shape.count && !qo_dims_contains(shape, 0); ++axis) {
    out_view->offset += starts.at[axis] * out_view->strides.at[axis];
    if (steps.count && shape.at[axis] > 1) out_view->strides.at[axis] *= steps.at[axis];
  }
  return true;
}

// Copies all of `part` into `whole`, which is new.
static bool place(qo_workspace *ws, qo_tensor *whole, qo_tensor *part, qo_dims starts,
                  qo_dims steps) {
  qo_strided to, from;
  if (!whole || !part || !part_of(whole, starts, steps, part->shape, &to) ||
      !qo_strided_of(part, &from))
    return false;
  qo_copy_strided(ws, part->shape, &to, &from);
  return true;
}

qo_tensor *qo_slice(qo_workspace *ws, qo_tensor *x, qo_dims starts, qo_dims limits,
                    qo_dims strides) {
  if (!qo_require_tensor(ws, x)) return NULL;
  int64_t rank = x->shape.count;
  if (!strides.count) strides = qo_dims_filled(rank, 1);
  if (!qo_require_list(ws, starts, rank, -1, "starts") ||
      !qo_require_list(ws, limits, rank, -1, "limits") ||
      !qo_require_list(ws, strides, rank, QO_ANY_SIGN, "strides"))
    return NULL;
  qo_dims shape = x->shape;
  bool reverses = false;
  for (int64_t axis = 0; axis < rank; ++axis) {
    int64_t stride = strides.at[axis];
    int64_t low = stride > 0 ? starts.at[axis] : limits.at[axis] + 1;
    int64_t high = stride > 0 ? limits.at[axis] : starts.at[axis] + 1;
    if (stride == 0 || low < 0 || low > high || high > x->shape.at[axis])
      return qo_refuse(ws, "%s has no slice from %s to %s with the strides %s",
                       qo_tensor_format_type(x).text, qo_dims_format(starts).text,
                       qo_dims_format(limits).text, qo_dims_format(strides).text);
    shape.at[axis] = qo_divide_up(high - low, QO_MAX(stride, -stride));
    reverses |= stride < 0;
  }
  if (!reverses && qo_dims_equal(shape, x->shape)) return x;
  qo_strided from;
  if (!part_of(x, starts, strides, shape, &from)) return NULL;
  return qo_tensor_from_strided(ws, shape, &from);
}

qo_tensor *qo_slice_axis(qo_workspace *ws, qo_tensor *x, int64_t axis, int64_t start,
                         int64_t limit) {
  if (!qo_require_axis(ws, x, axis)) return NULL;
  qo_dims starts = qo_dims_filled(x->shape.count, 0), limits = x->shape;
  starts.at[axis] = start;
  limits.at[axis] = limit;
  return qo_slice(ws, x, starts, limits, QO_NO_DIMS);
}

static bool clamp_starts(qo_workspace *ws, qo_tensor *x, qo_dims sizes, qo_dims *starts) {
  bool fits = starts->count == x->shape.count && sizes.count == x->shape.count;
  for (int64_t axis = 0; fits && axis < sizes.count; ++axis) {
    fits = sizes.at[axis] >= 0 && sizes.at[axis] <= x->shape.at[axis];
    if (fits)
      starts->at[axis] = QO_MAX(0, QO_MIN(starts->at[axis], x->shape.at[axis] - sizes.at[axis]));
  }
  if (!fits)
    qo_refuse(ws, "%s has no slice of the shape %s with %" PRId64 " starts",
              qo_tensor_format_type(x).text, qo_dims_format(sizes).text, starts->count);
  return fits;
}

qo_tensor *qo_dynamic_slice(qo_workspace *ws, qo_tensor *x, qo_dims starts, qo_dims sizes) {
  qo_strided from;
  if (!qo_require_tensor(ws, x) || !clamp_starts(ws, x, sizes, &starts) ||
      !part_of(x, starts, QO_NO_DIMS, sizes, &from))
    return NULL;
  return qo_tensor_from_strided(ws, sizes, &from);
}

qo_tensor *qo_update_slice(qo_workspace *ws, qo_tensor *x, qo_tensor *update, qo_dims starts) {
  qo_strided from;
  if (!qo_require_same_dtype(ws, x, update) || !clamp_starts(ws, x, update->shape, &starts) ||
      !qo_strided_of(x, &from))
    return NULL;
  qo_tensor *result = qo_tensor_from_strided(ws, x->shape, &from);
  return place(ws, result, update, starts, QO_NO_DIMS) ? result : NULL;
}

qo_tensor *qo_concat(qo_workspace *ws, int64_t count, qo_tensor *const *parts, int64_t axis) {
  if (count < 1) return qo_refuse(ws, "there is nothing to concatenate");
  if (!qo_require_axis(ws, parts[0], axis)) return NULL;
  qo_dims shape = parts[0]->shape;
  const qo_tensor *source = parts[0];
  for (int64_t i = 1; i < count; ++i) {
    if (!qo_require_same_dtype(ws, parts[0], parts[i])) return NULL;
    if (qo_is_recorded(parts[i])) source = parts[i];
    qo_dims others = parts[i]->shape;
    others.at[axis] = shape.at[axis];
    if (!qo_dims_equal(others, shape) ||
        __builtin_add_overflow(shape.at[axis], parts[i]->shape.at[axis], &shape.at[axis]))
      return qo_refuse(ws, "cannot concatenate %s and %s along axis %" PRId64,
                       qo_tensor_format_type(parts[0]).text, qo_tensor_format_type(parts[i]).text,
                       axis);
  }
  qo_tensor *result = qo_tensor_new_from(source, source->dtype, shape);
  qo_dims starts = qo_dims_filled(shape.count, 0);
  for (int64_t i = 0; i < count; starts.at[axis] += parts[i++]->shape.at[axis])
    if (!place(ws, result, parts[i], starts, QO_NO_DIMS)) return NULL;
  return result;
}

//===--- Padding ------------------------------------------------------------------------------===//

// Fills all of `whole` but the box of the shape `inner` at `starts`.
static bool fill_around(qo_workspace *ws, qo_tensor *whole, qo_tensor *value, qo_dims starts,
                        qo_dims inner) {
  qo_dims at = qo_dims_filled(inner.count, 0), slab = whole->shape;
  for (int64_t axis = 0; axis < inner.count; ++axis) {
    slab.at[axis] = starts.at[axis];
    if (!place(ws, whole, qo_broadcast_to(ws, value, slab), at, QO_NO_DIMS)) return false;
    at.at[axis] = starts.at[axis] + inner.at[axis];
    slab.at[axis] = whole->shape.at[axis] - at.at[axis];
    if (!place(ws, whole, qo_broadcast_to(ws, value, slab), at, QO_NO_DIMS)) return false;
    at.at[axis] = starts.at[axis];
    slab.at[axis] = inner.at[axis];
  }
  return true;
}

// A convolution can take such padding as its own, and then nothing is copied.
static qo_tensor *pad_later(qo_workspace *ws, qo_tensor *x, qo_tensor *value, qo_dims shape,
                            qo_dims low, qo_dims high) {
  if (qo_node_pending(qo_node_of(x)) >= QO_MAX_PENDING && !qo_compute(ws, x)) return NULL;
  qo_node *node =
      qo_compute(ws, value) ? qo_node_create(ws, QO_NODE_PADDED, x->dtype, &shape) : NULL;
  if (!node) return NULL;
  qo_window *padding = node->state = qo_alloc(1, sizeof *padding);
  padding->low = low;
  padding->high = high;
  qo_node_set_input(node, 0, x);
  qo_node_set_input(node, 1, value);
  return &node->tensor;
}

qo_tensor *qo_unpad(qo_node *padded) {
  if (!padded->holders && !padded->is_idle) {
    padded->is_idle = true;
    ++padded->inputs[0]->idle_holders;
  }
  return &padded->inputs[0]->tensor;
}

bool qo_write_padded(const qo_node *padded, qo_tensor *whole) {
  qo_workspace *ws = padded->ws;
  qo_tensor *x = &padded->inputs[0]->tensor;
  qo_dims starts = ((const qo_window *)padded->state)->low;
  return qo_compute(ws, x) &&
         fill_around(ws, whole, &padded->inputs[1]->tensor, starts, x->shape) &&
         place(ws, whole, x, starts, QO_NO_DIMS);
}

qo_tensor *qo_pad(qo_workspace *ws, qo_tensor *x, qo_tensor *value, qo_dims low, qo_dims high,
                  qo_dims interior) {
  if (!qo_require_same_dtype(ws, x, value) || !qo_require_one_element(ws, value, "the padding"))
    return NULL;
  int64_t rank = x->shape.count;
  if (!interior.count) interior = qo_dims_filled(rank, 0);
  if (!qo_require_list(ws, low, rank, QO_ANY_SIGN, "low paddings") ||
      !qo_require_list(ws, high, rank, QO_ANY_SIGN, "high paddings") ||
      !qo_require_list(ws, interior, rank, 0, "interior paddings"))
    return NULL;
  bool is_dense = qo_dims_all_equal(interior, 0);
  if (is_dense && qo_dims_all_equal(low, 0) && qo_dims_all_equal(high, 0)) return x;

  // The elements [first, end) of each axis survive, and land at starts, starts + steps, ...
  qo_dims shape = x->shape, first = low, end = low, starts = low, steps = low;
  for (int64_t axis = 0; axis < rank; ++axis) {
    int64_t size = x->shape.at[axis], step = interior.at[axis] + 1;
    if (size > -QO_ANY_SIGN / step)
      return qo_refuse(ws, "the interior paddings %s are too large", qo_dims_format(interior).text);
    shape.at[axis] = low.at[axis] + (size ? (size - 1) * step + 1 : 0) + high.at[axis];
    first.at[axis] = QO_MIN(size, qo_divide_up(QO_MAX(-low.at[axis], 0), step));
    end.at[axis] = QO_MAX(first.at[axis], size - qo_divide_up(QO_MAX(-high.at[axis], 0), step));
    starts.at[axis] = low.at[axis] + first.at[axis] * step;
    steps.at[axis] = step;
  }
  value = qo_reshape(ws, value, QO_NO_DIMS);
  if (is_dense && x->count && qo_dims_all_equal(first, 0) && qo_dims_equal(end, x->shape))
    return pad_later(ws, x, value, shape, low, high);
  qo_tensor *kept = qo_compute(ws, qo_slice(ws, x, first, end, QO_NO_DIMS));
  qo_tensor *result = qo_tensor_new_from(x, x->dtype, shape);
  if (!kept || !result) return NULL;
  bool is_filled = is_dense && kept->count ? fill_around(ws, result, value, starts, kept->shape)
                                           : place(ws, result, qo_broadcast_to(ws, value, shape),
                                                   qo_dims_filled(rank, 0), QO_NO_DIMS);
  return is_filled && place(ws, result, kept, starts, steps) ? result : NULL;
}

qo_tensor *qo_mirror_pad(qo_workspace *ws, qo_tensor *x, qo_dims low, qo_dims high,
                         bool repeat_edge) {
  if (!qo_require_tensor(ws, x) || !qo_require_list(ws, low, x->shape.count, 0, "low paddings") ||
      !qo_require_list(ws, high, x->shape.count, 0, "high paddings"))
    return NULL;
  for (int64_t axis = 0; x && axis < low.count; ++axis) {
    int64_t skip = !repeat_edge, size = x->shape.at[axis],
            widest = QO_MAX(low.at[axis], high.at[axis]);
    if (widest == 0) continue;
    if (widest > size - skip)
      return qo_refuse(ws, "axis %" PRId64 " of %s is too short to mirror %" PRId64 " elements",
                       axis, qo_tensor_format_type(x).text, widest);
    qo_tensor *before = qo_slice_axis(ws, x, axis, skip, skip + low.at[axis]);
    qo_tensor *after = qo_slice_axis(ws, x, axis, size - skip - high.at[axis], size - skip);
    qo_tensor *parts[] = {qo_reverse(ws, before, QO_DIMS(axis)), x,
                          qo_reverse(ws, after, QO_DIMS(axis))};
    x = qo_concat(ws, QO_COUNT(parts), parts, axis);
  }
  return x;
}
