#include "quant-opt/dims.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void qo_dims_push(qo_dims *dims, int64_t value) {
  if (dims->count < QO_COUNT(dims->at)) dims->at[dims->count++] = value;
}

qo_dims qo_dims_from(const int64_t *values, int64_t count) {
  qo_dims dims = QO_NO_DIMS;
  for (int64_t i = 0; i < count; ++i) qo_dims_push(&dims, values[i]);
  return dims;
}

qo_dims qo_dims_filled(int64_t count, int64_t value) {
  qo_dims dims = QO_NO_DIMS;
  while (dims.count < QO_MIN(count, QO_COUNT(dims.at))) qo_dims_push(&dims, value);
  return dims;
}

qo_dims qo_dims_range(int64_t first, int64_t end) {
  qo_dims dims = qo_dims_filled(end - first, 0);
  for (int64_t i = 0; i < dims.count; ++i) dims.at[i] = first + i;
  return dims;
}

qo_dims qo_dims_slice(qo_dims dims, int64_t first, int64_t end) {
  qo_dims slice = QO_NO_DIMS;
  for (int64_t i = QO_MAX(first, 0); i < QO_MIN(end, dims.count); ++i)
    qo_dims_push(&slice, dims.at[i]);
  return slice;
}

qo_dims qo_dims_concat(qo_dims a, qo_dims b) {
  for (int64_t i = 0; i < b.count; ++i) qo_dims_push(&a, b.at[i]);
  return a;
}

qo_dims qo_dims_insert(qo_dims dims, int64_t position, int64_t value) {
  qo_dims front = qo_dims_slice(dims, 0, position);
  qo_dims_push(&front, value);
  return qo_dims_concat(front, qo_dims_slice(dims, position, dims.count));
}

qo_dims qo_dims_without(qo_dims dims, int64_t value) {
  qo_dims kept = QO_NO_DIMS;
  for (int64_t i = 0; i < dims.count; ++i)
    if (dims.at[i] != value) qo_dims_push(&kept, dims.at[i]);
  return kept;
}

qo_dims qo_dims_pick(qo_dims dims, qo_dims axes) {
  for (int64_t i = 0; i < axes.count; ++i) axes.at[i] = dims.at[axes.at[i]];
  return axes;
}

qo_dims qo_dims_complement(qo_dims axes, int64_t rank) {
  qo_dims others = QO_NO_DIMS;
  for (int64_t axis = 0; axis < rank; ++axis)
    if (!qo_dims_contains(axes, axis)) qo_dims_push(&others, axis);
  return others;
}

qo_dims qo_dims_invert_permutation(qo_dims permutation) {
  qo_dims inverse = permutation;
  for (int64_t i = 0; i < permutation.count; ++i) inverse.at[permutation.at[i]] = i;
  return inverse;
}

qo_dims qo_dims_swap_last_two(int64_t rank) {
  return qo_dims_concat(qo_dims_range(0, rank - 2), QO_DIMS(rank - 1, rank - 2));
}

bool qo_dims_equal(qo_dims a, qo_dims b) {
  return a.count == b.count && memcmp(a.at, b.at, (size_t)a.count * sizeof a.at[0]) == 0;
}

int64_t qo_dims_find(qo_dims dims, int64_t value) {
  for (int64_t i = 0; i < dims.count; ++i)
    if (dims.at[i] == value) return i;
  return -1;
}

bool qo_dims_contains(qo_dims dims, int64_t value) { return qo_dims_find(dims, value) >= 0; }

bool qo_dims_all_equal(qo_dims dims, int64_t value) {
  for (int64_t i = 0; i < dims.count; ++i)
    if (dims.at[i] != value) return false;
  return true;
}

bool qo_dims_are_axes(qo_dims axes, int64_t rank) {
  for (int64_t i = 0; i < axes.count; ++i)
    if (axes.at[i] < 0 || axes.at[i] >= rank || qo_dims_find(axes, axes.at[i]) != i) return false;
  return true;
}

bool qo_dims_is_permutation(qo_dims dims) { return qo_dims_are_axes(dims, dims.count); }

bool qo_dims_are_static(qo_dims shape) { return !qo_dims_contains(shape, QO_DYNAMIC); }

int64_t qo_dims_product(qo_dims shape) {
  int64_t product = 1;
  for (int64_t i = 0; i < shape.count; ++i)
    if (shape.at[i] < 0 || __builtin_mul_overflow(product, shape.at[i], &product))
      return QO_DYNAMIC;
  return product;
}

int64_t qo_dims_sum(qo_dims sizes) {
  int64_t sum = 0;
  for (int64_t i = 0; i < sizes.count; ++i)
    if (sizes.at[i] < 0 || __builtin_add_overflow(sum, sizes.at[i], &sum)) return QO_DYNAMIC;
  return sum;
}

bool qo_sizes_compatible(int64_t a, int64_t b) {
  return a == b || a == QO_DYNAMIC || b == QO_DYNAMIC;
}

bool qo_dims_compatible(qo_dims a, qo_dims b) {
  if (a.count != b.count) return false;
  for (int64_t i = 0; i < a.count; ++i)
    if (!qo_sizes_compatible(a.at[i], b.at[i])) return false;
  return true;
}

bool qo_dims_broadcast(qo_dims a, qo_dims b, qo_dims *out_shape) {
  qo_dims shape = a.count >= b.count ? a : b, shorter = a.count >= b.count ? b : a;
  for (int64_t i = 0; i < shorter.count; ++i) {
    int64_t *size = &shape.at[shape.count - shorter.count + i], other = shorter.at[i];
    if (other == 1) continue;
    if (*size == 1 || *size == QO_DYNAMIC)
      *size = other;
    else if (!qo_sizes_compatible(*size, other))
      return false;
  }
  *out_shape = shape;
  return true;
}

qo_dims_text qo_dims_format(qo_dims dims) {
  qo_dims_text result = {"["};
  size_t length = 1;
  for (int64_t i = 0; i < dims.count; ++i) {
    char *end = result.text + length;
    size_t room = sizeof result.text - length;
    const char *separator = i ? ", " : "";
    length += (size_t)(dims.at[i] == QO_DYNAMIC
                           ? snprintf(end, room, "%s?", separator)
                           : snprintf(end, room, "%s%" PRId64, separator, dims.at[i]));
  }
  result.text[length] = ']';
  return result;
}
