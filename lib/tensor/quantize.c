// Between real values and the integers that stand for them.
#include "lib/tensor/loops.h"

qo_codec qo_codec_for(qo_workspace *ws, qo_quantization q, qo_dtype real) {
  // Storage of 3 or 12 bits is held in the next wider type; its range keeps the values in line.
  qo_codec codec = {.of = q, .storage = QO_I64};
  int64_t bits = QO_MAX(q.bits, 2);
  while (bits < 64 && !qo_dtype_of_integer(bits, q.is_signed, &codec.storage)) ++bits;
  qo_dtype wide = bits < 32 || codec.storage == QO_I32 ? QO_I32 : QO_I64;
  qo_tensor *zero_points = qo_tensor_copy(ws, QO_I64, QO_DIMS(q.count), q.zero_points);
  codec.zero_points = qo_compute(ws, qo_convert(ws, zero_points, wide));
  if (codec.zero_points)
    codec.scales = qo_compute(ws, qo_tensor_from_doubles(ws, real, QO_DIMS(q.count), q.scales));
  return codec;
}

// Repeats each block's parameter for its elements, along the axes where broadcasting does not.
static qo_tensor *spread_over_blocks(qo_workspace *ws, qo_tensor *vector,
                                     const qo_quantization *q) {
  qo_dims shape = q->grid;
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    int64_t size = q->block.at[axis];
    if (shape.at[axis] == 1 || size == 1) continue;
    int64_t outer = qo_dims_product(qo_dims_slice(shape, 0, axis + 1));
    int64_t inner = qo_dims_product(qo_dims_slice(shape, axis + 1, shape.count));
    vector = qo_broadcast_to(ws, qo_reshape(ws, vector, QO_DIMS(outer, 1, inner)),
                             QO_DIMS(outer, size, inner));
    shape.at[axis] *= size;
  }
  return qo_reshape(ws, vector, shape);
}

qo_tensor *qo_spread_parameters(qo_workspace *ws, qo_tensor *vector, const qo_quantization *q,
                                qo_tensor *x) {
  if (!vector || !x) return NULL;
  if (vector->count == 1) return qo_reshape(ws, vector, QO_NO_DIMS);
  if (q->block.count > 0)
    return qo_quantization_fits(*q, x->shape)
               ? spread_over_blocks(ws, vector, q)
               : qo_refuse(ws, "%s blocks of %s do not fit %s", qo_dims_format(q->grid).text,
                           qo_dims_format(q->block).text, qo_tensor_format_type(x).text);
  if (!qo_require_axis(ws, x, q->axis)) return NULL;
  if (vector->count != x->shape.at[q->axis])
    return qo_refuse(ws, "%" PRId64 " scales or zero points do not fit axis %" PRId64 " of %s",
                     vector->count, q->axis, qo_tensor_format_type(x).text);
  return qo_along_axis(ws, vector, q->axis, x->shape.count);
}

qo_tensor *qo_quantize(qo_workspace *ws, qo_tensor *x, const qo_codec *to) {
  if (!qo_require_float(ws, x, "a tensor to quantize")) return NULL;
  qo_tensor *scales = qo_spread_parameters(ws, qo_convert(ws, to->scales, x->dtype), &to->of, x);
  qo_tensor *zero_points =
      qo_spread_parameters(ws, qo_convert(ws, to->zero_points, x->dtype), &to->of, x);
  qo_tensor *level = qo_add(ws, qo_divide(ws, x, scales), zero_points);
  // The conversion saturates too.
  if (to->of.storage_min != qo_dtype_lowest(to->storage) ||
      to->of.storage_max != qo_dtype_highest(to->storage) || x->dtype != QO_F32)
    level = qo_clamp(ws, qo_scalar_int(ws, x->dtype, to->of.storage_min), level,
                     qo_scalar_int(ws, x->dtype, to->of.storage_max));
  return qo_convert(ws, qo_unary(ws, QO_ROUND_EVEN, level), to->storage);
}

qo_tensor *qo_subtract_zero_points(qo_workspace *ws, qo_tensor *x, const qo_codec *from) {
  if (!qo_require_integer(ws, x, "a quantized tensor")) return NULL;
  qo_dtype wide = qo_dtype_bits(from->storage) < 32 ? QO_I32 : QO_I64;
  qo_tensor *zero_points =
      qo_spread_parameters(ws, qo_convert(ws, from->zero_points, wide), &from->of, x);
  if (zero_points && qo_range_within(qo_range_estimate(zero_points), 0, 0))
    return qo_convert(ws, x, wide);
  return qo_subtract(ws, qo_convert(ws, x, wide), zero_points);
}

qo_tensor *qo_dequantize(qo_workspace *ws, qo_tensor *x, const qo_codec *from) {
  if (!qo_require_integer(ws, x, "a quantized tensor") ||
      !qo_require_float(ws, from->scales, "a scale"))
    return NULL;
  // Accumulators have no zero point, and need not be widened for it.
  qo_tensor *zero_points = qo_convert(ws, from->zero_points, QO_I32);
  bool is_symmetric = zero_points && qo_range_within(qo_range_estimate(zero_points), 0, 0);
  qo_tensor *steps = is_symmetric ? x : qo_subtract_zero_points(ws, x, from);
  return qo_multiply(ws, qo_convert(ws, steps, from->scales->dtype),
                     qo_spread_parameters(ws, from->scales, &from->of, x));
}
