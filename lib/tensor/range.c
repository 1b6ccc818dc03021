#include "lib/tensor/range.h"

#include "lib/tensor/loops.h"

enum { MAX_READ_FOR_ESTIMATE = 4096 };

qo_int_range qo_dtype_range(qo_dtype dtype) {
  if (dtype == QO_U64 || qo_dtype_is_inexact(dtype)) return (qo_int_range){INT64_MIN, INT64_MAX};
  return (qo_int_range){qo_dtype_lowest(dtype), qo_dtype_highest(dtype)};
}

bool qo_range_within(qo_int_range range, int64_t low, int64_t high) {
  return range.low >= low && range.high <= high;
}

qo_int_range qo_range_estimate(qo_tensor *x) {
  x = qo_unbroadcast(x);
  qo_node *node = qo_node_of(x);
  if (node->range_is != QO_RANGE_UNKNOWN) return node->range;
  // A constant outlives the views that each run makes of it.
  if (node->kind == QO_NODE_VIEW && node->inputs[0]->tensor.dtype == x->dtype)
    return qo_range_estimate(&node->inputs[0]->tensor);
  if (x->dtype == QO_U64 || qo_dtype_is_inexact(x->dtype) || x->count == 0 ||
      x->count > MAX_READ_FOR_ESTIMATE || (qo_dtype_bits(x->dtype) <= 8 && x->count > 1) ||
      qo_node_base(node)->kind != QO_NODE_READY || node->is_recorded)
    return qo_dtype_range(x->dtype);
  qo_int_range range = {INT64_MAX, INT64_MIN};
  for (int64_t i = 0; i < x->count; ++i) {
    int64_t value = qo_tensor_int(x, i);
    range = (qo_int_range){QO_MIN(range.low, value), QO_MAX(range.high, value)};
  }
  node->range_is = QO_RANGE_MEASURED;
  return node->range = range;
}

bool qo_is_whole(qo_tensor *x) {
  return x->dtype == QO_F32 && qo_range_within(qo_range_estimate(x), -QO_MAX_WHOLE, QO_MAX_WHOLE);
}

qo_int_range qo_range_measure(qo_workspace *ws, qo_tensor *x) {
  x = qo_unbroadcast(x);
  qo_node *node = qo_node_of(x);
  if (node->range_is == QO_RANGE_MEASURED || x->dtype == QO_U64 || qo_dtype_is_inexact(x->dtype))
    return qo_range_estimate(x);
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *values = qo_compute_aside(ws, x);
  qo_dims axes = qo_dims_range(0, x->shape.count);
  qo_tensor *low = qo_reduce(ws, QO_MINIMUM, values, axes);
  qo_tensor *high = qo_reduce(ws, QO_MAXIMUM, values, axes);
  if (low && high) {
    node->range = (qo_int_range){qo_tensor_int(low, 0), qo_tensor_int(high, 0)};
    node->range_is = QO_RANGE_MEASURED;
  }
  qo_scope_end(ws, scope);
  return qo_range_estimate(x);
}

void qo_range_promise(qo_tensor *x, qo_int_range range) {
  if (!x || (!qo_dtype_is_integer(x->dtype) && x->dtype != QO_F32) || x->dtype == QO_U64) return;
  qo_int_range room =
      x->dtype == QO_F32 ? (qo_int_range){-QO_MAX_WHOLE, QO_MAX_WHOLE} : qo_dtype_range(x->dtype);
  qo_node *node = qo_node_of(qo_unbroadcast(x));
  if (node->range_is != QO_RANGE_UNKNOWN || !qo_range_within(range, room.low, room.high)) return;
  node->range = range;
  node->range_is = QO_RANGE_PROMISED;
  if (node->kind == QO_NODE_PADDED) qo_range_promise(&node->inputs[0]->tensor, range);
}
