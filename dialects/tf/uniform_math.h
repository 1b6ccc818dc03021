// The arithmetic of TensorFlow's Uniform* kernels. It is not StableHLO's: ties round up, and scales
// change by a fixed-point multiplication.
#ifndef QO_DIALECTS_TF_UNIFORM_MATH_H
#define QO_DIALECTS_TF_UNIFORM_MATH_H

#include "quant-opt/kernels.h"

// real = (stored - zero_points) * scales. Both broadcast against the tensor that they describe.
typedef struct {
  qo_tensor *scales, *zero_points;
  int64_t min, max;
} qo_tf_affine;

// For storing `x` in i8, by the range of each index of `batch_axis`.
qo_tf_affine qo_tf_affine_of_samples(qo_workspace *ws, qo_tensor *x, int64_t batch_axis);
qo_tensor *qo_tf_affine_quantize(qo_workspace *ws, qo_tensor *x, qo_tf_affine to, qo_dtype dtype);

// Requantizing works on steps, stored - zero_points, which qo_scale_in_fixed_point() brings to
// another scale. They start as i32, and become i64 where they might overflow.
qo_tensor *qo_tf_affine_center(qo_workspace *ws, qo_tensor *stored, qo_tf_affine from);
qo_tensor *qo_tf_affine_add(qo_workspace *ws, qo_tensor *a, qo_tensor *b);
qo_tensor *qo_tf_affine_store(qo_workspace *ws, qo_tensor *steps, qo_tf_affine to, qo_dtype dtype);

#endif
