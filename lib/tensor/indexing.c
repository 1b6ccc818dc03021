// Gather and scatter. Both work out each element's offset as a formula of tensors.
#include "lib/tensor/indexing.h"

#include "lib/tensor/loops.h"
#include "lib/tensor/shapes.h"
#include "lib/tensor/strided.h"

#include <string.h>

// How the elements of a gather's result, or of a scatter's updates, map to those of the operand.
typedef struct {
  const qo_indexing *indexing;
  qo_tensor *indices;  // As i64, with the index vectors along the last axis.
  qo_dims sliced_axes; // Those of the operand that the window axes stand for.
  qo_dims batch_axes;  // Those of the result that are no window axes.
  qo_dims batch_shape; // Their sizes.
  qo_dims shape;       // Of the result.
} mapping;

static qo_tensor *to_indices(qo_workspace *ws, qo_tensor *indices) {
  if (!qo_require_integer(ws, indices, "the indices")) return NULL;
  if (indices->dtype == QO_U64)
    indices = qo_minimum(ws, indices, qo_scalar_int(ws, QO_U64, INT64_MAX));
  return qo_compute(ws, qo_convert(ws, indices, QO_I64));
}

// The position among the batch axes of an axis of the indices.
static int64_t batch_position(const qo_indexing *n, int64_t indices_axis) {
  return indices_axis - (indices_axis > n->index_vector_axis);
}

static bool has_valid_batching(const mapping *m, qo_tensor *x, qo_tensor *indices) {
  const qo_indexing *n = m->indexing;
  if (n->operand_batching_axes.count != n->indices_batching_axes.count ||
      !qo_dims_are_axes(n->indices_batching_axes, indices->shape.count) ||
      qo_dims_contains(n->indices_batching_axes, n->index_vector_axis))
    return false;
  return qo_dims_equal(qo_dims_pick(x->shape, n->operand_batching_axes),
                       qo_dims_pick(indices->shape, n->indices_batching_axes));
}

// Fills all of `m` but its shape.
static bool plan_mapping(qo_workspace *ws, qo_tensor *x, qo_tensor *indices, const qo_indexing *n,
                         mapping *m) {
  indices = to_indices(ws, indices);
  if (!qo_require_tensor(ws, x) || !indices) return false;
  int64_t rank = indices->shape.count, vector_axis = n->index_vector_axis;
  qo_dims dropped = qo_dims_concat(n->collapsed_axes, n->operand_batching_axes);
  qo_dims others = qo_dims_complement(QO_DIMS(vector_axis), rank);
  *m = (mapping){.indexing = n,
                 .sliced_axes = qo_dims_complement(dropped, x->shape.count),
                 .batch_axes =
                     qo_dims_complement(n->window_axes, n->window_axes.count + others.count),
                 .batch_shape = qo_dims_pick(indices->shape, others)};
  if (vector_axis < 0 || vector_axis > rank || !qo_dims_are_axes(dropped, x->shape.count) ||
      !qo_dims_are_axes(qo_dims_concat(n->index_map, n->operand_batching_axes), x->shape.count) ||
      n->index_map.count != (vector_axis < rank ? indices->shape.at[vector_axis] : 1) ||
      n->window_axes.count != m->sliced_axes.count ||
      !qo_dims_are_axes(n->window_axes, n->window_axes.count + others.count) ||
      !has_valid_batching(m, x, indices))
    return qo_refuse(ws, "the dimension numbers do not fit the operand %s and indices of shape %s",
                     qo_tensor_format_type(x).text, qo_dims_format(indices->shape).text);
  if (vector_axis < rank)
    indices = qo_transpose(ws, indices, qo_dims_concat(others, QO_DIMS(vector_axis)));
  m->indices = qo_reshape(ws, indices, qo_dims_concat(m->batch_shape, QO_DIMS(n->index_map.count)));
  return m->indices != NULL;
}

// Where each window starts along `axis` of the operand, before any clamping.
static qo_tensor *starts_along(qo_workspace *ws, const mapping *m, int64_t axis) {
  const qo_indexing *n = m->indexing;
  int64_t component = qo_dims_find(n->index_map, axis);
  int64_t batching = qo_dims_find(n->operand_batching_axes, axis);
  if (batching >= 0)
    return qo_iota(ws, QO_I64, m->shape,
                   m->batch_axes.at[batch_position(n, n->indices_batching_axes.at[batching])]);
  if (component < 0) return qo_scalar_int(ws, QO_I64, 0);
  qo_tensor *starts = qo_slice_axis(ws, m->indices, m->batch_shape.count, component, component + 1);
  return qo_broadcast_in_dim(ws, qo_reshape(ws, starts, m->batch_shape), m->shape, m->batch_axes);
}

// How far into its window each element lies along `axis` of the operand.
static qo_tensor *steps_along(qo_workspace *ws, const mapping *m, int64_t axis) {
  int64_t position = qo_dims_find(m->sliced_axes, axis);
  if (position < 0) return qo_scalar_int(ws, QO_I64, 0);
  return qo_iota(ws, QO_I64, m->shape, m->indexing->window_axes.at[position]);
}

static qo_tensor *add_scaled(qo_workspace *ws, qo_tensor *sum, qo_tensor *x, int64_t factor) {
  return qo_add(ws, sum, qo_multiply(ws, x, qo_scalar_int(ws, QO_I64, factor)));
}

// Each offset starts a run of `length` elements.
static void pick_runs(void *out, const void *x, const int64_t *offsets, int64_t count,
                      int64_t length, int64_t size) {
  for (int64_t i = 0, end; i < count; i = end) {
    for (end = i + 1; end < count && offsets[end] == offsets[end - 1] + length;) ++end;
    memcpy(qo_element_at(out, i * length, size), qo_element_at(x, offsets[i], size),
           (size_t)((end - i) * length * size));
  }
}

// `offsets` are in range, and have `shape` but for last axes of size 1, along which runs are taken.
static qo_tensor *pick(qo_workspace *ws, qo_tensor *x, qo_tensor *offsets, qo_dims shape) {
  qo_tensor *result = qo_elements(offsets) ? qo_tensor_new(ws, x->dtype, shape) : NULL;
  if (!result || !qo_elements(x)) return NULL;
  pick_runs(qo_tensor_data(result), qo_elements(x), qo_elements(offsets), offsets->count,
            result->count / offsets->count, qo_dtype_size(x->dtype));
  return result;
}

// Shrinks the last axes of the result that are whole last axes of `x` to their first element.
static void leave_out_runs(mapping *m, const qo_tensor *x) {
  const qo_dims *window = &m->indexing->window_axes;
  for (int64_t i = 1; i <= window->count; ++i) {
    int64_t axis = m->shape.count - i;
    if (window->at[window->count - i] != axis ||
        m->sliced_axes.at[window->count - i] != x->shape.count - i ||
        m->shape.at[axis] != x->shape.at[x->shape.count - i])
      return;
    m->shape.at[axis] = 1;
  }
}

qo_tensor *qo_gather(qo_workspace *ws, qo_tensor *x, qo_tensor *indices,
                     const qo_indexing *indexing, qo_dims slice_sizes) {
  mapping m;
  if (!plan_mapping(ws, x, indices, indexing, &m) ||
      !qo_require_list(ws, slice_sizes, x->shape.count, 0, "slice sizes"))
    return NULL;
  for (int axis = 0; axis < slice_sizes.count; ++axis)
    if (slice_sizes.at[axis] > 1 && qo_dims_contains(indexing->collapsed_axes, axis))
      return qo_refuse(ws, "slices of the shape %s cannot be collapsed along axis %d",
                       qo_dims_format(slice_sizes).text, axis);
  m.shape = qo_indexing_shape(indexing, m.batch_shape, qo_indexing_window(indexing, slice_sizes));
  if (qo_dims_contains(m.shape, 0)) return qo_tensor_new(ws, x->dtype, m.shape);

  qo_dims strides = qo_row_major_strides(x->shape), shape = m.shape;
  leave_out_runs(&m, x);
  qo_tensor *zero = qo_scalar_int(ws, QO_I64, 0), *corners = zero, *within = zero;
  for (int64_t axis = 0; axis < x->shape.count; ++axis) {
    int64_t last_start = x->shape.at[axis] - QO_MAX(slice_sizes.at[axis], 1);
    if (last_start < 0)
      return qo_refuse(ws, "%s has no slices of the shape %s", qo_tensor_format_type(x).text,
                       qo_dims_format(slice_sizes).text);
    qo_tensor *starts =
        qo_clamp(ws, zero, starts_along(ws, &m, axis), qo_scalar_int(ws, QO_I64, last_start));
    corners = add_scaled(ws, corners, starts, strides.at[axis]);
    within = add_scaled(ws, within, steps_along(ws, &m, axis), strides.at[axis]);
  }
  return pick(ws, x, qo_broadcast_to(ws, qo_add(ws, corners, within), m.shape), shape);
}

qo_tensor *qo_scatter_targets(qo_workspace *ws, qo_tensor *x, qo_tensor *indices,
                              qo_tensor *updates, const qo_indexing *indexing) {
  mapping m;
  if (!qo_require_tensor(ws, updates) || !plan_mapping(ws, x, indices, indexing, &m)) return NULL;
  m.shape = updates->shape;
  if (m.shape.count != m.batch_axes.count + m.sliced_axes.count ||
      !qo_dims_equal(qo_dims_pick(m.shape, m.batch_axes), m.batch_shape))
    return qo_refuse(ws, "the updates %s do not fit the indices %s",
                     qo_tensor_format_type(updates).text, qo_tensor_format_type(indices).text);

  qo_dims strides = qo_row_major_strides(x->shape);
  qo_tensor *targets = qo_scalar_int(ws, QO_I64, 0), *is_inside = qo_scalar(ws, QO_I1, 1);
  for (int64_t axis = 0; axis < x->shape.count; ++axis) {
    qo_tensor *at = qo_add(ws, starts_along(ws, &m, axis), steps_along(ws, &m, axis));
    // Unsigned, a negative coordinate is too large.
    qo_tensor *size = qo_scalar_int(ws, QO_U64, x->shape.at[axis]);
    qo_tensor *fits = qo_compare(ws, QO_LT, qo_convert(ws, at, QO_U64), size);
    is_inside = qo_binary(ws, QO_AND, is_inside, fits);
    targets = add_scaled(ws, targets, at, strides.at[axis]);
  }
  targets = qo_select(ws, is_inside, targets, qo_scalar_int(ws, QO_I64, -1));
  return qo_compute(ws, qo_broadcast_to(ws, targets, m.shape));
}

qo_tensor *qo_scatter(qo_workspace *ws, qo_binary_op op, qo_tensor *x, qo_tensor *indices,
                      qo_tensor *updates, const qo_indexing *indexing) {
  qo_arithmetic wide;
  if (!qo_require_same_dtype(ws, x, updates) || !qo_pick_binary_loop(ws, op, x->dtype, &wide))
    return NULL;
  const int64_t *targets = qo_elements(qo_scatter_targets(ws, x, indices, updates, indexing));
  const void *old = qo_elements(qo_convert(ws, x, wide.dtype));
  const void *values = qo_elements(qo_convert(ws, updates, wide.dtype));
  qo_tensor *result =
      targets && old && values ? qo_tensor_copy(ws, wide.dtype, x->shape, old) : NULL;
  if (!result) return NULL;
  int64_t size = qo_dtype_size(wide.dtype);
  void *elements = qo_tensor_data(result);
  for (int64_t i = 0, end; i < updates->count; i = end) {
    end = i + 1;
    if (targets[i] < 0) continue;
    while (end < updates->count && targets[end] == targets[end - 1] + 1) ++end;
    void *out = qo_element_at(elements, targets[i], size);
    wide.loop(out, (const void *[]){out, qo_element_at(values, i, size)}, end - i, x->dtype);
  }
  return qo_convert(ws, result, x->dtype);
}

static bool require_in_range(qo_workspace *ws, qo_tensor *indices, qo_tensor *x, int64_t axis) {
  const int64_t *values = qo_elements(indices);
  for (int64_t i = 0; values && i < indices->count; ++i)
    if (values[i] < 0 || values[i] >= x->shape.at[axis])
      return qo_refuse(ws, "the index %" PRId64 " at %s is outside axis %" PRId64 " of %s",
                       values[i], qo_dims_format(qo_tensor_coordinates(indices, i)).text, axis,
                       qo_tensor_format_type(x).text);
  return values != NULL;
}

qo_tensor *qo_take(qo_workspace *ws, qo_tensor *x, qo_tensor *indices, int64_t axis,
                   int64_t batch_rank) {
  indices = to_indices(ws, indices);
  if (!qo_require_axis(ws, x, axis) || !require_in_range(ws, indices, x, axis)) return NULL;
  if (batch_rank < 0 || batch_rank > axis || batch_rank > indices->shape.count)
    return qo_refuse(ws, "cannot gather along axis %" PRId64 " with %" PRId64 " batch axes", axis,
                     batch_rank);
  int64_t rank = x->shape.count, index_rank = indices->shape.count - batch_rank;
  qo_indexing indexing = {
      .window_axes = qo_dims_concat(qo_dims_range(batch_rank, axis),
                                    qo_dims_range(axis + index_rank, rank - 1 + index_rank)),
      .collapsed_axes = QO_DIMS(axis),
      .operand_batching_axes = qo_dims_range(0, batch_rank),
      .indices_batching_axes = qo_dims_range(0, batch_rank),
      .index_map = QO_DIMS(axis),
      .index_vector_axis = indices->shape.count};
  qo_dims sizes = x->shape;
  for (int64_t i = 0; i < batch_rank; ++i) sizes.at[i] = 1;
  sizes.at[axis] = 1;
  return qo_gather(ws, x, indices, &indexing, sizes);
}

qo_tensor *qo_take_along_axis(qo_workspace *ws, qo_tensor *x, qo_tensor *positions, int64_t axis) {
  positions = to_indices(ws, positions);
  if (!qo_require_axis(ws, x, axis) || !require_in_range(ws, positions, x, axis)) return NULL;
  qo_dims others = qo_dims_complement(QO_DIMS(axis), x->shape.count);
  qo_indexing indexing = {.collapsed_axes = QO_DIMS(axis),
                          .operand_batching_axes = others,
                          .indices_batching_axes = others,
                          .index_map = QO_DIMS(axis),
                          .index_vector_axis = positions->shape.count};
  return qo_gather(ws, x, positions, &indexing, qo_dims_filled(x->shape.count, 1));
}
