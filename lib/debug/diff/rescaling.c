#include "lib/debug/diff/rescaling.h"

#include "quant-opt/kernels.h"

#include <math.h>

enum {
  MIN_VALUES = 8, // Of a channel. A factor would explain any noise in fewer.
  MAX_CHANNELS = 1 << 16,
};
static const double MIN_GAIN = 4; // 6 dB.

void qo_rescaling_add(qo_arena *arena, qo_workspace *ws, const qo_diff_options *options,
                      qo_rescaling *r, qo_tensor *const tensors[QO_SIDES]) {
  qo_tensor *x = qo_compute(ws, qo_convert(ws, tensors[QO_EXPECTED], QO_F32));
  qo_tensor *y = qo_compute(ws, qo_convert(ws, tensors[QO_ACTUAL], QO_F32));
  qo_workspace_clear_error(ws);
  if (!x || !y || x->count != y->count) r->has_failed = true;
  if (r->has_failed || !x || !x->count) return;
  int64_t axis = x->shape.count - 1;
  if (options->has_channel_axis) axis = QO_MIN(axis, options->channel_axis);
  if (axis >= 0 && x->shape.at[axis] > MAX_CHANNELS) axis = -1;
  int64_t count = axis < 0 ? 1 : x->shape.at[axis];
  if (!r->channels) *r = (qo_rescaling){QO_NEW(arena, qo_metrics, count), count, axis};
  r->has_failed = count != r->count || axis != r->axis;
  int64_t inner = qo_dims_product(qo_dims_slice(x->shape, axis + 1, x->shape.count));
  if (!r->has_failed)
    qo_metrics_add_channels(r->channels, qo_tensor_data(x), qo_tensor_data(y),
                            x->count / count / inner, count, inner);
}

// The sum of expected * actual.
static double cross_sum(const qo_metrics *m) { return (m->signal + m->energy - m->noise) / 2; }

// By least squares.
static double factor_of(const qo_metrics *m) {
  return m->energy > 0 && cross_sum(m) > 0 ? cross_sum(m) / m->energy : 1;
}

static double noise_of(const qo_rescaling *r, bool is_rescaled) {
  double noise = r->has_failed ? INFINITY : 0;
  for (const qo_metrics *m = r->channels; m != r->channels + r->count; ++m) {
    double f = factor_of(m), left = m->signal - 2 * f * cross_sum(m) + f * f * m->energy;
    noise += m->non_finite ? INFINITY : is_rescaled ? fmax(left, 0) : m->noise;
  }
  return noise;
}

bool qo_rescaling_explains(const qo_rescaling *r) {
  double signal = 0;
  for (int64_t c = 0; c < r->count; ++c) signal += r->channels[c].signal;
  // Below this share the sums have no digits left to tell by.
  bool differs = noise_of(r, false) > signal * 1e-6;
  return r->count > 1 && r->channels[0].count >= MIN_VALUES && differs &&
         MIN_GAIN * noise_of(r, true) < noise_of(r, false);
}

double qo_rescaling_noise(const qo_rescaling *r) { return noise_of(r, qo_rescaling_explains(r)); }

qo_tensor *qo_rescaling_undo(qo_workspace *ws, const qo_rescaling *r,
                             qo_tensor *const tensors[QO_SIDES]) {
  qo_dims shape = tensors[QO_EXPECTED]->shape;
  qo_tensor *actual = tensors[QO_ACTUAL];
  if (r->axis >= shape.count || shape.at[r->axis] != r->count ||
      !qo_diff_shapes_agree(shape, actual->shape))
    return actual;
  qo_dims along_axis = qo_dims_filled(shape.count, 1);
  along_axis.at[r->axis] = r->count;
  qo_tensor *factors = qo_tensor_new(ws, QO_F32, along_axis);
  for (int64_t c = 0; factors && c < r->count; ++c)
    ((float *)qo_tensor_data(factors))[c] = (float)factor_of(&r->channels[c]);
  return qo_binary(ws, QO_MULTIPLY, qo_reshape(ws, qo_convert(ws, actual, QO_F32), shape), factors);
}
