#include "dialects/tf/uniform_math.h"

#include <math.h>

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

// Each ratio becomes a fraction of 31 bits and a shift.
qo_tensor *qo_tf_affine_rescale(qo_workspace *ws, qo_tensor *steps, qo_tensor *old_scales,
                                qo_tensor *new_scales) {
  qo_tensor *ratios = qo_compute(
      ws, qo_divide(ws, qo_convert(ws, old_scales, QO_F64), qo_convert(ws, new_scales, QO_F64)));
  if (!ratios) return NULL;
  qo_tensor *fractions = qo_tensor_new(ws, QO_I64, ratios->shape),
            *shifts = qo_tensor_new(ws, QO_I64, ratios->shape);
  if (!fractions || !shifts) return NULL;
  const double *ratio = qo_tensor_data(ratios);
  int64_t *fraction = qo_tensor_data(fractions), *shift = qo_tensor_data(shifts), ones = 0;
  for (int64_t i = 0; i < ratios->count; ++i) {
    if (!(ratio[i] > 0) || isinf(ratio[i]))
      return qo_refuse(ws, "scales must be positive and finite");
    int exponent;
    fraction[i] = llround(ldexp(frexp(fmin(ratio[i], 0x1p30 - 0.5), &exponent), 31));
    if (exponent < -31) fraction[i] = exponent = 0;
    shift[i] = 31 - exponent;
    ones += ratio[i] == 1;
  }
  steps = qo_convert(ws, steps, QO_I64);
  if (ones == ratios->count) return steps;
  qo_tensor *one = qo_scalar_int(ws, QO_I64, 1),
            *halves = qo_binary(ws, QO_SHIFT_LEFT, one, qo_subtract(ws, shifts, one));
  return qo_binary(ws, QO_SHIFT_RIGHT_ARITHMETIC,
                   qo_add(ws, qo_multiply(ws, steps, fractions), halves), shifts);
}

qo_tensor *qo_tf_affine_store(qo_workspace *ws, qo_tensor *steps, qo_tf_affine to, qo_dtype dtype) {
  qo_tensor *stored =
      qo_add(ws, qo_convert(ws, steps, QO_I64), qo_convert(ws, to.zero_points, QO_I64));
  return qo_convert(
      ws,
      qo_clamp(ws, qo_scalar_int(ws, QO_I64, to.min), stored, qo_scalar_int(ws, QO_I64, to.max)),
      dtype);
}
