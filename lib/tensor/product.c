// Chooses the types and the kernel for a product, and remembers packed weights.
#include "lib/tensor/product.h"

#include "lib/tensor/dtype.h"
#include "lib/tensor/tiles.h"

// What the operands stand for is their values in the result's type. Integers that wrap at the end
// need not be wrapped first, and f16 and bf16 go on to f32.
static qo_tensor *to_lanes(qo_workspace *ws, qo_tensor *x, qo_dtype dtype, qo_dtype lanes) {
  if (x && (qo_dtype_is_inexact(x->dtype) || !qo_dtype_is_integer(dtype)))
    x = qo_convert(ws, x, dtype);
  return qo_convert(ws, x, lanes);
}

qo_tensor *qo_product_filter(qo_workspace *ws, const qo_product *p, qo_dtype lanes) {
  qo_tensor *filter = to_lanes(ws, qo_compute_aside(ws, p->filter), p->dtype, lanes);
  filter = qo_reverse(ws, qo_transpose(ws, filter, p->filter_order), p->reversed_axes);
  return qo_reshape(ws, filter,
                    QO_DIMS(p->batches, p->sliding.taps, p->depth, p->groups, p->columns));
}

qo_tensor *qo_derive_from_filter(qo_workspace *ws, const qo_product *p,
                                 qo_filter_derivation *derive, const void *context,
                                 const qo_dims *variant) {
  qo_dims key[] = {QO_DIMS((int64_t)(intptr_t)derive, p->dtype, p->filter->dtype, p->batches,
                           p->groups, p->depth, p->columns),
                   *variant, p->filter->shape, p->filter_order, p->reversed_axes};
  qo_memo *memo = qo_memo_find(p->filter, key, QO_COUNT(key));
  if (memo) return memo->tensor;
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *derived = qo_compute(ws, derive(ws, p, context));
  qo_scope_keep(ws, scope, 1, &derived);
  // A filter that held a view of itself would never be freed.
  if (derived && qo_node_base(qo_node_of(derived)) != qo_node_base(qo_node_of(p->filter)))
    qo_memo_add(p->filter, key, QO_COUNT(key))->tensor = qo_tensor_retain(derived);
  return derived;
}

// How far from 0 the integers of an operand are, or 0 if they do not fit 16 bits. They are read if
// nothing else shows that they do.
static int64_t narrow_magnitude(qo_workspace *ws, qo_tensor *x) {
  qo_int_range range = qo_range_estimate(x);
  if (!qo_range_within(range, INT16_MIN, INT16_MAX)) range = qo_range_measure(ws, x);
  if (!qo_range_within(range, INT16_MIN, INT16_MAX)) return 0;
  return QO_MAX(1, QO_MAX(-range.low, range.high));
}

bool qo_is_depthwise(const qo_product *p) { return p->depth == 1 && p->groups > 1; }

// Where the integers of the input lie, with the zeros of its padding.
static qo_int_range padded_range(const qo_product *p) {
  qo_int_range range = qo_range_estimate(p->input);
  return (qo_int_range){QO_MIN(range.low, 0), QO_MAX(range.high, 0)};
}

static bool fits_bytes(qo_workspace *ws, const qo_product *p) {
  qo_int_range input = padded_range(p);
  return qo_tile_kernel_for(ws->isa)->has_u8 && input.high - input.low <= UINT8_MAX &&
         (qo_range_within(qo_range_estimate(p->filter), INT8_MIN, INT8_MAX) ||
          qo_range_within(qo_range_measure(ws, p->filter), INT8_MIN, INT8_MAX));
}

// Sets *out_largest_sum for small integers, be they held as floats.
static qo_dtype choose_lanes(qo_workspace *ws, const qo_product *p, int64_t *out_largest_sum) {
  bool is_whole = p->dtype == QO_F32 && qo_is_whole(p->input) && qo_is_whole(p->filter);
  if (qo_dtype_is_float(p->dtype) && !is_whole) return qo_dtype_for_sums(p->dtype);
  if (p->dtype == QO_I1) return QO_I16;
  int64_t input = narrow_magnitude(ws, p->input), filter = narrow_magnitude(ws, p->filter);
  if (!input || !filter) return is_whole ? QO_F32 : QO_I64;
  double largest_sum = (double)(input * filter) * (double)(p->sliding.taps * p->depth);
  if (largest_sum <= INT32_MAX) *out_largest_sum = (int64_t)largest_sum;
  // Such small sums are exact in f32, for which there is a depthwise kernel.
  if (is_whole || (qo_is_depthwise(p) && *out_largest_sum <= QO_MAX_WHOLE)) return QO_F32;
  if (qo_dtype_bits(p->dtype) > 32 && largest_sum > INT32_MAX) return QO_I64;
  return p->batches == 1 && fits_bytes(ws, p) ? QO_U8 : QO_I16;
}

// Each column's sum of weights, times the integer at `context`.
static qo_tensor *scaled_column_sums(qo_workspace *ws, const qo_product *p, const void *context) {
  qo_tensor *sums = qo_reduce(ws, QO_ADD, qo_product_filter(ws, p, QO_I32), QO_DIMS(0, 1, 2));
  return qo_multiply(ws, qo_reshape(ws, sums, QO_DIMS(QO_DYNAMIC)),
                     qo_scalar_int(ws, QO_I32, *(const int64_t *)context));
}

// x . w = (x - low) . w + low * sum(w), where x - low fits an unsigned byte.
static qo_tensor *multiply_bytes(qo_workspace *ws, qo_product p) {
  int64_t low = padded_range(&p).low;
  p.padding = qo_scalar_int(ws, QO_U8, -low);
  p.input = qo_subtract(ws, qo_convert(ws, p.input, QO_I32), qo_scalar_int(ws, QO_I32, low));
  p.input = qo_convert(ws, p.input, QO_U8);
  qo_tensor *sums = p.input && p.padding ? qo_multiply_tiles(ws, &p) : NULL;
  if (low == 0) return sums;
  return qo_add(ws, sums, qo_derive_from_filter(ws, &p, scaled_column_sums, &low, &QO_DIMS(low)));
}

static qo_tensor *multiply(qo_workspace *ws, qo_product p, qo_dtype lanes) {
  if (lanes == QO_U8) return multiply_bytes(ws, p);
  p.input = to_lanes(ws, p.input, p.dtype, lanes);
  return p.input ? qo_multiply_tiles(ws, &p) : NULL;
}

static qo_tensor *multiply_parts(qo_workspace *ws, qo_product p, qo_unary_op of_input,
                                 qo_unary_op of_filter) {
  p.input = qo_unary(ws, of_input, qo_convert(ws, p.input, p.dtype));
  p.filter = qo_unary(ws, of_filter, qo_convert(ws, p.filter, p.dtype));
  p.dtype = qo_dtype_of_parts(p.dtype);
  return p.input && p.filter ? qo_product_compute(ws, &p) : NULL;
}

static qo_tensor *multiply_complex(qo_workspace *ws, const qo_product *p) {
  const qo_unary_op re = QO_REAL_PART, im = QO_IMAGINARY_PART;
  return qo_complex(ws,
                    qo_subtract(ws, multiply_parts(ws, *p, re, re), multiply_parts(ws, *p, im, im)),
                    qo_add(ws, multiply_parts(ws, *p, re, im), multiply_parts(ws, *p, im, re)));
}

qo_tensor *qo_product_compute(qo_workspace *ws, const qo_product *product) {
  if (qo_dtype_is_complex(product->dtype)) return multiply_complex(ws, product);
  qo_tensor *sums;
  if (qo_convolve_in_phases(ws, product, &sums)) return sums;
  if (ws->account)
    ws->account->multiply_adds +=
        qo_dims_product(product->shape) * product->sliding.taps * product->depth;
  int64_t largest_sum = INT64_MAX;
  qo_dtype lanes = choose_lanes(ws, product, &largest_sum);
  sums = multiply(ws, *product, lanes);
  qo_int_range range = {-largest_sum, largest_sum};
  if (largest_sum < INT64_MAX) qo_range_promise(sums, range);
  if (lanes == QO_F32 && !qo_dtype_is_float(product->dtype)) sums = qo_convert(ws, sums, QO_I32);
  sums = qo_convert(ws, sums, product->dtype);
  if (largest_sum < INT64_MAX) qo_range_promise(sums, range);
  return sums;
}
