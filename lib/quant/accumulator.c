#include "lib/quant/accumulator.h"

#include <inttypes.h>
#include <math.h>

qo_reach qo_reach_of(qo_quantization q) {
  qo_reach reach = {0};
  for (int64_t i = 0; i < q.count; ++i) {
    reach.below = fmax(reach.below, (double)q.zero_points[i] - (double)q.storage_min);
    reach.above = fmax(reach.above, (double)q.storage_max - (double)q.zero_points[i]);
  }
  return reach;
}

// A sum is largest where each input lies at the end that has its weight's sign, and smallest where
// each lies at the other.
double qo_worst_sum(qo_workspace *ws, qo_tensor *weights, qo_dims summed, qo_reach input) {
  qo_tensor *w = qo_convert(ws, weights, QO_F64), *zero = qo_scalar(ws, QO_F64, 0);
  qo_tensor *positive = qo_reduce(ws, QO_ADD, qo_maximum(ws, w, zero), summed);
  qo_tensor *negative = qo_compute(ws, qo_reduce(ws, QO_ADD, qo_minimum(ws, w, zero), summed));
  if (!qo_compute(ws, positive) || !negative) return NAN;
  const double *up = qo_tensor_data(positive), *down = qo_tensor_data(negative);
  double worst = 0;
  for (int64_t i = 0; i < positive->count; ++i)
    worst = fmax(worst, fmax(up[i] * input.above - down[i] * input.below,
                             up[i] * input.below - down[i] * input.above));
  return worst;
}

bool qo_sums_surely_fit(qo_reach input, qo_reach weights, int64_t depth) {
  double largest = fmax(input.below, input.above) * fmax(weights.below, weights.above);
  return largest * (double)depth <= INT32_MAX;
}

qo_tensor *qo_narrow_sums(qo_workspace *ws, qo_tensor *sums) {
  if (!qo_compute(ws, sums)) return NULL;
  const int64_t *at = qo_tensor_data(sums);
  for (int64_t i = 0; i < sums->count; ++i)
    if (at[i] < INT32_MIN || at[i] > INT32_MAX)
      return qo_refuse(ws, "a sum of products is %" PRId64 ", which overflows its 32 bits", at[i]);
  return qo_convert(ws, sums, QO_I32);
}

double qo_weight_scale_for_bias(double weight_scale, double input_scale, double largest_bias) {
  const int32_t limit = INT32_MAX / 2;
  bool overflows = isfinite(largest_bias) && largest_bias / (input_scale * weight_scale) > limit;
  return overflows ? largest_bias / limit / input_scale : weight_scale;
}
