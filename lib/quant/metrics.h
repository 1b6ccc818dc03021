// How far values are from those that were expected, summed over any number of samples.
#ifndef QO_LIB_QUANT_METRICS_H
#define QO_LIB_QUANT_METRICS_H

#include "lib/quant/params.h"

// Start from {0}. A pair with a NaN or an infinity takes no part in the sums and ranges.
typedef struct {
  int64_t count;      // Pairs of finite values.
  int64_t non_finite; // The other pairs, unless both are NaN or the same infinity.
  double signal;      // The sum of expected^2.
  double energy;      // The sum of actual^2.
  double noise;       // The sum of (actual - expected)^2.
  double max_error;
  qo_range expected, actual;
} qo_metrics;

void qo_metrics_add(qo_metrics *metrics, const float *expected, const float *actual, int64_t count);
// The same and faster, but afterwards only the count and the SQNR are right.
void qo_metrics_add_powers(qo_metrics *metrics, const float *expected, const float *actual,
                           int64_t count);
// For values laid out as [outer, channels, inner], with one element of `metrics` a channel.
void qo_metrics_add_channels(qo_metrics *metrics, const float *expected, const float *actual,
                             int64_t outer, int64_t channels, int64_t inner);
void qo_metrics_merge(qo_metrics *metrics, const qo_metrics *other);

// The signal-to-noise ratio in dB. +inf without noise; -inf with noise but no signal, or with a
// `non_finite` pair. Never NaN.
double qo_metrics_sqnr(const qo_metrics *metrics);
// 1 if both sides are all zeros, and 0 if one is.
double qo_metrics_cosine(const qo_metrics *metrics);

#endif
