#include "lib/tensor/sort.h"

#include "lib/tensor/loops.h"
#include "lib/tensor/strided.h"

#include <string.h>

// A merge sort: qsort() is not stable, and may run wild on an order that a model made up.
static void sort_offsets(int64_t *offsets, int64_t *spare, int64_t count, qo_precedes *precedes,
                         void *context) {
  if (count < 2) return;
  int64_t half = count / 2;
  sort_offsets(offsets, spare, half, precedes, context);
  sort_offsets(offsets + half, spare, count - half, precedes, context);
  memcpy(spare, offsets, (size_t)half * sizeof *spare);
  for (int64_t left = 0, right = half, out = 0; left < half; ++out) {
    bool takes_right = right < count && precedes(context, offsets[right], spare[left]);
    offsets[out] = takes_right ? offsets[right++] : spare[left++];
  }
}

qo_tensor *qo_sorted_positions(qo_workspace *ws, qo_dims shape, int64_t axis, qo_precedes *precedes,
                               void *context) {
  int64_t length = shape.at[axis], stride = qo_row_major_strides(shape).at[axis];
  qo_tensor *result = qo_tensor_new(ws, QO_I64, shape);
  qo_tensor *scratch = qo_tensor_new(ws, QO_I64, QO_DIMS(length + length / 2));
  if (!result || !scratch) return NULL;
  int64_t *positions = qo_tensor_data(result), *offsets = qo_tensor_data(scratch);
  for (int64_t row = 0; row * length < result->count; ++row) {
    int64_t first = row / stride * stride * length + row % stride;
    for (int64_t i = 0; i < length; ++i) offsets[i] = first + i * stride;
    sort_offsets(offsets, offsets + length, length, precedes, context);
    for (int64_t i = 0; i < length; ++i)
      positions[first + i * stride] = (offsets[i] - first) / stride;
  }
  return result;
}

static bool has_lower_key(void *keys, int64_t a, int64_t b) {
  return ((const int64_t *)keys)[a] < ((const int64_t *)keys)[b];
}

qo_tensor *qo_arg_sort(qo_workspace *ws, qo_tensor *x, int64_t axis, bool descending) {
  if (!qo_require_axis(ws, x, axis)) return NULL;
  if (qo_dtype_is_complex(x->dtype)) return qo_refuse(ws, "complex numbers have no total order");
  qo_tensor *keys = qo_convert(ws, qo_total_order_keys(ws, x), QO_I64);
  int64_t flipped_bits = (x->dtype == QO_U64 ? INT64_MIN : 0) ^ (descending ? -1 : 0);
  keys = qo_compute(ws, qo_binary(ws, QO_XOR, keys, qo_scalar_int(ws, QO_I64, flipped_bits)));
  return keys ? qo_sorted_positions(ws, x->shape, axis, has_lower_key, qo_tensor_data(keys)) : NULL;
}

qo_tensor *qo_top_k(qo_workspace *ws, qo_tensor *x, int64_t k, qo_tensor **out_positions) {
  *out_positions = NULL;
  if (!x) return NULL;
  int64_t axis = QO_MAX(x->shape.count - 1, 0);
  if (!qo_require_axis(ws, x, axis)) return NULL;
  if (k < 0 || k > x->shape.at[axis])
    return qo_refuse(ws, "%s has no top %" PRId64, qo_tensor_format_type(x).text, k);
  qo_tensor *positions = qo_slice_axis(ws, qo_arg_sort(ws, x, axis, true), axis, 0, k);
  qo_tensor *values = qo_take_along_axis(ws, x, positions, axis);
  if (values) *out_positions = qo_convert(ws, positions, QO_I32);
  return *out_positions ? values : NULL;
}
