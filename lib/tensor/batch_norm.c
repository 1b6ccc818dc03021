#include "lib/tensor/batch_norm.h"

// The tensor that is normalized, and how vectors over its features line up with it.
typedef struct {
  qo_workspace *ws;
  qo_tensor *x;
  int64_t axis;
} batch;

static qo_tensor *spread(batch b, qo_tensor *vector) {
  if (!b.x || !vector) return NULL;
  if (b.axis < 0 || b.axis >= b.x->shape.count ||
      !qo_dims_equal(vector->shape, QO_DIMS(b.x->shape.at[b.axis])))
    return qo_refuse(b.ws, "%s does not have one value for each channel of %s",
                     qo_tensor_format_type(vector).text, qo_tensor_format_type(b.x).text);
  return qo_along_axis(b.ws, vector, b.axis, b.x->shape.count);
}

static qo_tensor *sum_of(batch b, qo_tensor *values) {
  if (!values) return NULL;
  return qo_reduce(b.ws, QO_ADD, values, qo_dims_complement(QO_DIMS(b.axis), values->shape.count));
}

static qo_tensor *mean_from(batch b, qo_tensor *sums) {
  if (!b.x || !sums) return NULL;
  int64_t count = b.x->count / QO_MAX(sums->count, 1);
  return qo_divide(b.ws, sums, qo_scalar_like(b.ws, sums, (double)count));
}

static qo_tensor *centered(batch b, qo_tensor *mean) {
  return qo_subtract(b.ws, b.x, spread(b, mean));
}

static qo_tensor *inverse_deviation(qo_workspace *ws, const qo_batch_norm *norm) {
  qo_tensor *epsilon = qo_scalar_like(ws, norm->variance, norm->epsilon);
  return qo_unary(ws, QO_RSQRT, qo_add(ws, norm->variance, epsilon));
}

void qo_batch_norm_measure(qo_workspace *ws, qo_batch_norm *norm, qo_tensor *x) {
  batch b = {ws, x, norm->axis};
  norm->mean = mean_from(b, sum_of(b, x));
  norm->variance = mean_from(b, sum_of(b, qo_unary(ws, QO_SQUARE, centered(b, norm->mean))));
}

qo_tensor *qo_batch_norm_gain(qo_workspace *ws, const qo_batch_norm *norm) {
  return qo_multiply(ws, norm->scale, inverse_deviation(ws, norm));
}

qo_tensor *qo_batch_norm_apply(qo_workspace *ws, const qo_batch_norm *norm, qo_tensor *x) {
  batch b = {ws, x, norm->axis};
  qo_tensor *gain = spread(b, qo_batch_norm_gain(ws, norm)), *offset = spread(b, norm->offset);
  return qo_add(ws, qo_multiply(ws, centered(b, norm->mean), gain), offset);
}

// With n the normalized x: (dy - mean(dy) - n * mean(dy * n)) * gain in training, else dy * gain
qo_batch_norm_gradients qo_batch_norm_backward(qo_workspace *ws, const qo_batch_norm *norm,
                                               qo_tensor *x, qo_tensor *dy, bool is_training) {
  batch b = {ws, x, norm->axis};
  qo_tensor *n = qo_multiply(ws, centered(b, norm->mean), spread(b, inverse_deviation(ws, norm)));
  qo_batch_norm_gradients of = {.scale = sum_of(b, qo_multiply(ws, dy, n)),
                                .offset = sum_of(b, dy)};
  if (is_training) {
    dy = qo_subtract(ws, dy, spread(b, mean_from(b, of.offset)));
    dy = qo_subtract(ws, dy, qo_multiply(ws, n, spread(b, mean_from(b, of.scale))));
  }
  of.x = qo_multiply(ws, dy, spread(b, qo_batch_norm_gain(ws, norm)));
  return of;
}
