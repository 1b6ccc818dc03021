// Batch normalization, for the ops of every dialect.
#ifndef QO_LIB_TENSOR_BATCH_NORM_H
#define QO_LIB_TENSOR_BATCH_NORM_H

#include "quant-opt/kernels.h"

// The tensors are vectors with an element for each index of `axis`.
typedef struct {
  qo_tensor *scale, *offset, *mean, *variance;
  double epsilon;
  int64_t axis;
} qo_batch_norm;

// Sets the mean and the variance to those of `x`.
void qo_batch_norm_measure(qo_workspace *ws, qo_batch_norm *norm, qo_tensor *x);
// scale / sqrt(variance + epsilon)
qo_tensor *qo_batch_norm_gain(qo_workspace *ws, const qo_batch_norm *norm);
// (x - mean) * gain + offset
qo_tensor *qo_batch_norm_apply(qo_workspace *ws, const qo_batch_norm *norm, qo_tensor *x);

typedef struct {
  qo_tensor *x, *scale, *offset;
} qo_batch_norm_gradients;
// From `dy`, the gradient of the result. With `is_training`, the mean and the variance depend on x.
qo_batch_norm_gradients qo_batch_norm_backward(qo_workspace *ws, const qo_batch_norm *norm,
                                               qo_tensor *x, qo_tensor *dy, bool is_training);

#endif
