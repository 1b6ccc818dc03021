// A sparse tensor has a level for each axis and each axis of its blocks, in some order. A level is
// dense, or lists for each entry of the level above which of its indices are there.
#include "dialects/tfl/file/reader.h"

#include <string.h>

typedef struct {
  int64_t size, stride; // The stride is in elements of the dense tensor.
  bool is_sparse;
  qo_flat_vector segments, indices;
} level;

typedef struct {
  level levels[2 * QO_MAX_RANK];
  int64_t depth;
  qo_tensor *values, *dense;
} walk;

static qo_flat_vector read_indices(qo_flat_table table, qo_flat_field tag, qo_flat_field field) {
  int64_t kind = qo_flat_int(table, tag);
  qo_flat_type type = kind == 1 ? QO_FLAT_I32 : kind == 2 ? QO_FLAT_U16 : QO_FLAT_U8;
  return qo_flat_items(qo_flat_child(table, field), (qo_flat_field){0, type});
}

static bool read_levels(qo_flat_table sparsity, qo_dims shape, walk *w) {
  qo_flat_vector order = qo_flat_items(sparsity, qo_tflite.sparsity.order);
  qo_flat_vector block_axes = qo_flat_items(sparsity, qo_tflite.sparsity.block_axes);
  qo_flat_vector tables = qo_flat_items(sparsity, qo_tflite.sparsity.levels);
  w->depth = shape.count + block_axes.count;
  if (block_axes.count > shape.count || order.count != w->depth || tables.count != w->depth)
    return false;
  qo_dims axes = QO_NO_DIMS, sizes = shape, strides = QO_NO_DIMS;
  for (int64_t i = 0; i < w->depth; ++i) qo_dims_push(&axes, qo_flat_int_at(order, i));
  if (!qo_dims_is_permutation(axes)) return false;
  for (int64_t i = 0; i < shape.count; ++i)
    qo_dims_push(&strides, qo_dims_product(qo_dims_slice(shape, i + 1, shape.count)));
  for (int64_t i = 0; i < block_axes.count; ++i) {
    int64_t axis = qo_flat_int_at(block_axes, i);
    qo_flat_table table = qo_flat_table_at(tables, qo_dims_find(axes, shape.count + i));
    int64_t size = qo_flat_int(table, qo_tflite.level.size);
    if (axis < 0 || axis >= shape.count || size < 1 || sizes.at[axis] % size) return false;
    qo_dims_push(&sizes, size);
    qo_dims_push(&strides, strides.at[axis]);
    sizes.at[axis] /= size;
    strides.at[axis] *= size;
  }
  for (int64_t i = 0; i < w->depth; ++i) {
    qo_flat_table table = qo_flat_table_at(tables, i);
    w->levels[i] =
        (level){sizes.at[axes.at[i]], strides.at[axes.at[i]],
                qo_flat_int(table, qo_tflite.level.is_sparse) != 0,
                read_indices(table, qo_tflite.level.segments_tag, qo_tflite.level.segments),
                read_indices(table, qo_tflite.level.indices_tag, qo_tflite.level.indices)};
  }
  return true;
}

// `entry` numbers those of the level above, and so at last the values.
static bool scatter(const walk *w, int64_t depth, int64_t entry, int64_t position) {
  if (depth == w->depth) {
    int64_t size = qo_dtype_size(w->dense->dtype);
    if (entry >= w->values->count) return false;
    memcpy((char *)qo_tensor_data(w->dense) + position * size,
           (const char *)qo_tensor_data(w->values) + entry * size, (size_t)size);
    return true;
  }
  const level *l = &w->levels[depth];
  int64_t first = l->is_sparse ? qo_flat_int_at(l->segments, entry) : entry * l->size;
  int64_t end = l->is_sparse ? qo_flat_int_at(l->segments, entry + 1) : first + l->size;
  if (first < 0 || end - first > l->size || end > w->dense->count ||
      (l->is_sparse && (entry + 1 >= l->segments.count || end > l->indices.count)))
    return false;
  for (int64_t i = first; i < end; ++i) {
    int64_t index = l->is_sparse ? qo_flat_int_at(l->indices, i) : i - first;
    if (index < 0 || index >= l->size || !scatter(w, depth + 1, i, position + index * l->stride))
      return false;
  }
  return true;
}

qo_tensor *qo_tflite_densify(qo_workspace *ws, qo_flat_table sparsity, qo_tensor *values,
                             qo_dims shape) {
  if (!qo_compute(ws, values)) return NULL;
  walk w = {.values = values, .dense = qo_tensor_new(ws, values->dtype, shape)};
  if (!w.dense || w.dense->count == 0) return w.dense;
  memset(qo_tensor_data(w.dense), 0, (size_t)qo_tensor_bytes(w.dense));
  if (read_levels(sparsity, shape, &w) && scatter(&w, 0, 0, 0)) return w.dense;
  return qo_refuse(ws, "its sparse indices do not fit its shape and its values");
}
