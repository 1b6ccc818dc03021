#include "dialects/tf/uniform_math.h"

#include "lib/tensor/range.h"

qo_tf_affine qo_tf_affine_of_samples(qo_workspace *ws, qo_tensor *x, int64_t batch_axis) {
  qo_dims axes = qo_dims_complement(QO_DIMS(batch_axis), x->shape.count);
  qo_tensor *zero = qo_scalar(ws, QO_F64, 0);
  qo_tensor *min =
      qo_minimum(ws, qo_convert(ws, qo_reduce_keeping_axes(ws, QO_MINIMUM, x, axes), QO_F64), zero);
  qo_tensor *max =
      qo_maximum(ws, qo_convert(ws, qo_reduce_keeping_axes(ws, QO_MAXIMUM, x, axes), QO_F64), zero);
  qo_tensor *scales = qo_divide(ws, qo_subtract(ws, max, min), qo_scalar(ws, QO_F64, UINT8_MAX));
  scales = qo_select(ws, qo_compare(ws, QO_EQ, scales, zero), qo_scalar(ws, QO_F64, 1), scales);
  qo_tensor *zero_points =
      qo_subtract(ws, qo_scalar(ws, QO_F64, INT8_MIN), qo_divide(ws, min, scales));
  return (qo_tf_affine){.scales = qo_convert(ws, scales, QO_F32),
                        .zero_points =
                            qo_convert(ws, qo_unary(ws, QO_ROUND_AWAY, zero_points), QO_I32),
                        .min = INT8_MIN,
                        .max = INT8_MAX};
}

qo_tensor *qo_tf_affine_quantize(qo_workspace *ws, qo_tensor *x, qo_tf_affine to, qo_dtype dtype) {
  qo_tensor *steps = qo_multiply(ws, x, qo_divide(ws, qo_scalar_like(ws, x, 1), to.scales));
  steps = qo_unary(ws, QO_FLOOR, qo_add(ws, steps, qo_scalar_like(ws, x, 0.5)));
  return qo_tf_affine_store(ws, qo_convert(ws, steps, QO_I32), to, dtype);
}

qo_tensor *qo_tf_affine_center(qo_workspace *ws, qo_tensor *stored, qo_tf_affine from) {
  return qo_subtract(ws, qo_convert(ws, stored, QO_I32), qo_convert(ws, from.zero_points, QO_I32));
}

static bool fits_i32(int64_t low, int64_t high) {
  return qo_range_within((qo_int_range){low, high}, INT32_MIN, INT32_MAX);
}

qo_tensor *qo_tf_affine_add(qo_workspace *ws, qo_tensor *a, qo_tensor *b) {
  if (!a || !b) return NULL;
  qo_int_range x = qo_range_estimate(a), y = qo_range_estimate(b);
  if (a->dtype == QO_I32 && b->dtype == QO_I32 && fits_i32(x.low + y.low, x.high + y.high))
    return qo_add(ws, a, b);
  return qo_add(ws, qo_convert(ws, a, QO_I64), qo_convert(ws, b, QO_I64));
}

static qo_tensor *clamp(qo_workspace *ws, int64_t low, qo_tensor *x, int64_t high) {
  if (!x) return NULL;
  return qo_clamp(ws, qo_scalar_int(ws, x->dtype, low), x, qo_scalar_int(ws, x->dtype, high));
}

// Steps beyond those that reach the range of `to` from some zero point are all stored alike. Once
// they are cut off, a zero point can be added in 32 bits.
static qo_tensor *cut_off(qo_workspace *ws, qo_tensor *steps, qo_tf_affine to) {
  qo_int_range offsets = qo_range_estimate(to.zero_points);
  if (to.min > to.max || !fits_i32(to.min, to.max) || !fits_i32(offsets.low, offsets.high))
    return qo_convert(ws, steps, QO_I64);
  int64_t low = to.min - offsets.high, high = to.max - offsets.low;
  return fits_i32(low, high) ? qo_convert(ws, clamp(ws, low, steps, high), QO_I32)
                             : qo_convert(ws, steps, QO_I64);
}

qo_tensor *qo_tf_affine_store(qo_workspace *ws, qo_tensor *steps, qo_tf_affine to, qo_dtype dtype) {
  if (!to.zero_points) return NULL;
  qo_tensor *stored = qo_tf_affine_add(ws, cut_off(ws, steps, to), to.zero_points);
  return qo_convert(ws, clamp(ws, to.min, stored, to.max), dtype);
}
