// Between real values and the integers that stand for them.
#include "lib/tensor/loops.h"

// Shapes scales or zero points to broadcast against `x`.
static qo_tensor *align(qo_workspace *ws, qo_tensor *parameters, qo_tensor *x, int64_t axis) {
  if (!parameters || !x) return NULL;
  if (parameters->count == 1) return qo_reshape(ws, parameters, QO_NO_DIMS);
  if (!qo_require_axis(ws, x, axis)) return NULL;
  if (parameters->count != x->shape.at[axis])
    return qo_refuse(ws, "%" PRId64 " scales or zero points do not fit axis %" PRId64 " of %s",
                     parameters->count, axis, qo_tensor_format_type(x).text);
  return qo_along_axis(ws, parameters, axis, x->shape.count);
}

qo_tensor *qo_quantize(qo_workspace *ws, qo_tensor *x, const qo_quantization *to) {
  if (!qo_require_float(ws, x, "a tensor to quantize")) return NULL;
  qo_tensor *scales = align(ws, qo_convert(ws, to->scales, x->dtype), x, to->axis);
  qo_tensor *zero_points = align(ws, qo_convert(ws, to->zero_points, x->dtype), x, to->axis);
  qo_tensor *level = qo_add(ws, qo_divide(ws, x, scales), zero_points);
  // The conversion saturates too.
  if (to->min != qo_dtype_lowest(to->storage) || to->max != qo_dtype_highest(to->storage) ||
      x->dtype != QO_F32)
    level = qo_clamp(ws, qo_scalar_int(ws, x->dtype, to->min), level,
                     qo_scalar_int(ws, x->dtype, to->max));
  return qo_convert(ws, qo_unary(ws, QO_ROUND_EVEN, level), to->storage);
}

qo_tensor *qo_subtract_zero_points(qo_workspace *ws, qo_tensor *x, const qo_quantization *from) {
  if (!qo_require_integer(ws, x, "a quantized tensor")) return NULL;
  qo_dtype wide = qo_dtype_bits(from->storage) < 32 ? QO_I32 : QO_I64;
  qo_tensor *zero_points = align(ws, qo_convert(ws, from->zero_points, wide), x, from->axis);
  if (zero_points && qo_range_within(qo_range_estimate(zero_points), 0, 0))
    return qo_convert(ws, x, wide);
  return qo_subtract(ws, qo_convert(ws, x, wide), zero_points);
}

qo_tensor *qo_dequantize(qo_workspace *ws, qo_tensor *x, const qo_quantization *from) {
  if (!qo_require_integer(ws, x, "a quantized tensor") ||
      !qo_require_float(ws, from->scales, "a scale"))
    return NULL;
  // Accumulators have no zero point, and need not be widened for it.
  qo_tensor *zero_points = qo_convert(ws, from->zero_points, QO_I32);
  bool is_symmetric = zero_points && qo_range_within(qo_range_estimate(zero_points), 0, 0);
  qo_tensor *steps = is_symmetric ? x : qo_subtract_zero_points(ws, x, from);
  return qo_multiply(ws, qo_convert(ws, steps, from->scales->dtype),
                     align(ws, from->scales, x, from->axis));
}

qo_tensor *qo_requantize(qo_workspace *ws, qo_tensor *x, const qo_quantization *from,
                         const qo_quantization *to) {
  return qo_quantize(ws, qo_dequantize(ws, x, from), to);
}

// floor(x + 0.5)
static qo_tensor *round_half_up(qo_workspace *ws, qo_tensor *x) {
  return qo_unary(ws, QO_FLOOR, qo_add(ws, x, qo_scalar_like(ws, x, 0.5)));
}

qo_tensor *qo_fake_quant(qo_workspace *ws, qo_tensor *x, qo_tensor *min, qo_tensor *max,
                         int64_t bits, bool narrow_range, bool divides) {
  if (!qo_require_float(ws, x, "a tensor to quantize")) return NULL;
  if (bits < 2 || bits > 32) return qo_refuse(ws, "cannot quantize to %" PRId64 " bits", bits);
  qo_tensor *zero = qo_scalar_like(ws, x, 0), *lowest = qo_scalar_like(ws, x, narrow_range);
  qo_tensor *highest = qo_scalar_int(ws, x->dtype, (INT64_C(1) << bits) - 1);
  qo_tensor *steps = qo_subtract(ws, highest, lowest), *span = qo_subtract(ws, max, min);
  qo_tensor *scale = qo_divide(ws, span, steps), *inverse_scale = qo_divide(ws, steps, span);

  qo_tensor *zero_point = qo_subtract(ws, lowest, qo_divide(ws, min, scale));
  zero_point = qo_unary(ws, QO_ROUND_AWAY, qo_clamp(ws, lowest, zero_point, highest));
  qo_tensor *low = qo_multiply(ws, qo_subtract(ws, lowest, zero_point), scale);
  qo_tensor *high = qo_multiply(ws, qo_subtract(ws, highest, zero_point), scale);

  qo_tensor *level = qo_subtract(ws, qo_clamp(ws, low, x, high), low);
  level = divides ? qo_divide(ws, level, scale) : qo_multiply(ws, level, inverse_scale);
  qo_tensor *zero_level =
      round_half_up(ws, qo_multiply(ws, qo_subtract(ws, zero, low), inverse_scale));
  qo_tensor *y = qo_multiply(ws, round_half_up(ws, qo_subtract(ws, level, zero_level)), scale);

  qo_tensor *is_unset =
      qo_binary(ws, QO_AND, qo_compare(ws, QO_EQ, min, zero), qo_compare(ws, QO_EQ, max, zero));
  return qo_select(ws, is_unset, zero, y);
}
