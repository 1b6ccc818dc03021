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

// Requantizing in three steps. The first gives stored - zero_points as i32, and the second i64.
qo_tensor *qo_tf_affine_center(qo_workspace *ws, qo_tensor *stored, qo_tf_affine from);
qo_tensor *qo_tf_affine_rescale(qo_workspace *ws, qo_tensor *steps, qo_tensor *old_scales,
                                qo_tensor *new_scales);
qo_tensor *qo_tf_affine_store(qo_workspace *ws, qo_tensor *steps, qo_tf_affine to, qo_dtype dtype);

#endif
