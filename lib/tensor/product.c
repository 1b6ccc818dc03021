// Chooses the types and the kernel for a product, and remembers packed weights.
#include "lib/tensor/product.h"

#include "lib/tensor/loops.h"

#include <string.h>

// What the operands stand for is their values in the result's type. Integers that wrap at the end
// need not be wrapped first, and f16 and bf16 go on to f32.
static qo_tensor *to_lanes(qo_workspace *ws, qo_tensor *x, qo_dtype dtype, qo_dtype lanes) {
  if (x && (qo_dtype_is_float(x->dtype) || !qo_dtype_is_integer(dtype)))
    x = qo_convert(ws, x, dtype);
  return qo_convert(ws, x, lanes);
}

qo_tensor *qo_product_filter(qo_workspace *ws, const qo_product *p, qo_dtype lanes) {
  qo_tensor *filter = to_lanes(ws, qo_compute_aside(ws, p->filter), p->dtype, lanes);
  filter = qo_reverse(ws, qo_transpose(ws, filter, p->filter_order), p->reversed_axes);
  return qo_reshape(ws, filter,
                    QO_DIMS(p->batches, p->sliding.taps, p->depth, p->groups, p->columns));
}

qo_tensor *qo_product_packed(qo_workspace *ws, const qo_product *p, qo_dtype lanes,
                             qo_packer *pack) {
  qo_dims key[] = {QO_DIMS((int64_t)(intptr_t)pack, lanes, p->dtype, p->filter->dtype, p->batches,
                           p->groups, p->depth, p->columns),
                   qo_dims_from(p->filter->shape.at, p->filter->shape.count),
                   qo_dims_from(p->filter_order.at, p->filter_order.count),
                   qo_dims_from(p->reversed_axes.at, p->reversed_axes.count)};
  qo_memo *memo = qo_memo_find(p->filter, key, sizeof key);
  if (memo) return memo->tensor;
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *packed = qo_compute(ws, pack(ws, p, lanes));
  qo_scope_keep(ws, scope, 1, &packed);
  // A filter that held a view of itself would never be freed.
  if (packed && qo_node_base(qo_node_of(packed)) != qo_node_base(qo_node_of(p->filter)))
    qo_memo_add(p->filter, key, sizeof key)->tensor = qo_tensor_retain(packed);
  return packed;
}

// How far from 0 the integers of an operand are. They are read if nothing else shows that they fit
// 16 bits.
static int64_t magnitude_of(qo_workspace *ws, qo_tensor *x) {
  if (qo_dtype_is_float(x->dtype)) return INT64_MAX;
  int64_t bound = qo_magnitude_bound(x);
  if (bound <= INT16_MAX || x->dtype == QO_U64 || qo_node_of(x)->magnitude >= 0) return bound;
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *values = qo_compute_aside(ws, x);
  qo_dims axes = qo_dims_range(0, x->shape.count);
  qo_tensor *low = qo_reduce(ws, QO_MINIMUM, values, axes);
  qo_tensor *high = qo_reduce(ws, QO_MAXIMUM, values, axes);
  if (low && high && qo_tensor_int(low, 0) > INT64_MIN)
    bound = qo_node_of(x)->magnitude = QO_MAX(-qo_tensor_int(low, 0), qo_tensor_int(high, 0));
  qo_scope_end(ws, scope);
  return bound;
}

static qo_dtype choose_lanes(qo_workspace *ws, const qo_product *p) {
  if (qo_dtype_is_float(p->dtype)) return p->dtype == QO_F64 ? QO_F64 : QO_F32;
  if (p->dtype == QO_I1) return QO_I16;
  int64_t input = magnitude_of(ws, p->input), filter = magnitude_of(ws, p->filter);
  if (input > INT16_MAX || filter > INT16_MAX) return QO_I64;
  double largest_sum = (double)(input * filter) * (double)(p->sliding.taps * p->depth);
  // Such small sums are exact in f32, for which there is a depthwise kernel.
  if (qo_is_depthwise(p) && largest_sum <= 0x1p24) return QO_F32;
  return qo_dtype_bits(p->dtype) <= 32 || largest_sum <= INT32_MAX ? QO_I16 : QO_I64;
}

qo_tensor *qo_product_compute(qo_workspace *ws, const qo_product *product) {
  qo_product p = *product;
  qo_dtype lanes = choose_lanes(ws, &p);
  p.input = to_lanes(ws, p.input, p.dtype, lanes);
  if (!p.input) return NULL;
  qo_tensor *sums = lanes == QO_F32 && qo_is_depthwise(&p) ? qo_convolve_depthwise(ws, &p)
                                                           : qo_multiply_panels(ws, &p, lanes);
  if (lanes == QO_F32 && !qo_dtype_is_float(p.dtype)) sums = qo_convert(ws, sums, QO_I32);
  return qo_convert(ws, sums, p.dtype);
}
