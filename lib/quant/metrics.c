#include "lib/quant/metrics.h"

#include "lib/tensor/loops.h"

#include <math.h>

// Columns are summed side by side, which lets the compiler use vector instructions.
enum { LANES = 64, FEW_LANES = 16 };

static qo_range join_ranges(qo_range a, qo_range b) {
  return (qo_range){QO_MIN(a.min, b.min), QO_MAX(a.max, b.max)};
}

void qo_metrics_merge(qo_metrics *metrics, const qo_metrics *other) {
  metrics->non_finite += other->non_finite;
  if (!other->count) return;
  metrics->expected =
      metrics->count ? join_ranges(metrics->expected, other->expected) : other->expected;
  metrics->actual = metrics->count ? join_ranges(metrics->actual, other->actual) : other->actual;
  metrics->count += other->count;
  metrics->signal += other->signal;
  metrics->energy += other->energy;
  metrics->noise += other->noise;
  metrics->max_error = QO_MAX(metrics->max_error, other->max_error);
}

static void add_pair(qo_metrics *metrics, double x, double y) {
  if (!isfinite(x) || !isfinite(y)) {
    metrics->non_finite += x != y && !(isnan(x) && isnan(y));
    return;
  }
  qo_metrics_merge(metrics, &(qo_metrics){.count = 1,
                                          .signal = x * x,
                                          .energy = y * y,
                                          .noise = (y - x) * (y - x),
                                          .max_error = fabs(y - x),
                                          .expected = {x, x},
                                          .actual = {y, y}});
}

typedef struct {
  double signal[LANES], energy[LANES], noise[LANES], max_error[LANES];
  float x_min[LANES], x_max[LANES], y_min[LANES], y_max[LANES];
} column_sums;

static inline void add_row(column_sums *restrict sums, const float *x, const float *y,
                           int64_t lanes) {
  for (int64_t i = 0; i < lanes; ++i) {
    double error = fabs((double)y[i] - x[i]);
    sums->signal[i] += (double)x[i] * x[i];
    sums->energy[i] += (double)y[i] * y[i];
    sums->noise[i] += error * error;
    sums->max_error[i] = QO_MAX(sums->max_error[i], error);
    sums->x_min[i] = QO_MIN(sums->x_min[i], x[i]);
    sums->x_max[i] = QO_MAX(sums->x_max[i], x[i]);
    sums->y_min[i] = QO_MIN(sums->y_min[i], y[i]);
    sums->y_max[i] = QO_MAX(sums->y_max[i], y[i]);
  }
}

// Column i of `rows` rows, which start `stride` values apart, goes to metrics[i * metrics_step].
QO_HOT static void add_columns(qo_metrics *metrics, int64_t metrics_step, const float *x,
                               const float *y, int64_t rows, int64_t stride, int64_t lanes) {
  if (rows == 0) return;
  column_sums sums = {0};
  for (int64_t i = 0; i < lanes; ++i) {
    sums.x_min[i] = sums.x_max[i] = x[i];
    sums.y_min[i] = sums.y_max[i] = y[i];
  }
  for (int64_t row = 0; row < rows; ++row)
    add_row(&sums, x + row * stride, y + row * stride, lanes);
  for (int64_t i = 0; i < lanes; ++i) {
    qo_metrics *target = &metrics[i * metrics_step];
    if (isfinite(sums.noise[i]))
      qo_metrics_merge(target, &(qo_metrics){.count = rows,
                                             .signal = sums.signal[i],
                                             .energy = sums.energy[i],
                                             .noise = sums.noise[i],
                                             .max_error = sums.max_error[i],
                                             .expected = {sums.x_min[i], sums.x_max[i]},
                                             .actual = {sums.y_min[i], sums.y_max[i]}});
    else
      for (int64_t row = 0; row < rows; ++row)
        add_pair(target, x[row * stride + i], y[row * stride + i]);
  }
}

void qo_metrics_add(qo_metrics *metrics, const float *expected, const float *actual,
                    int64_t count) {
  add_columns(metrics, 0, expected, actual, count / LANES, LANES, LANES);
  for (int64_t i = count - count % LANES; i < count; ++i) add_pair(metrics, expected[i], actual[i]);
}

QO_HOT static qo_metrics powers_of(const float *x, const float *y, int64_t rows) {
  double signal[FEW_LANES] = {0}, noise[FEW_LANES] = {0};
  for (int64_t at = 0; at < rows * FEW_LANES; at += FEW_LANES)
    for (int i = 0; i < FEW_LANES; ++i) {
      double error = y[at + i] - x[at + i];
      signal[i] += (double)x[at + i] * x[at + i];
      noise[i] += error * error;
    }
  qo_metrics sum = {.count = rows * FEW_LANES};
  for (int i = 0; i < FEW_LANES; ++i) sum.signal += signal[i], sum.noise += noise[i];
  return sum;
}

void qo_metrics_add_powers(qo_metrics *metrics, const float *expected, const float *actual,
                           int64_t count) {
  qo_metrics most = powers_of(expected, actual, count / FEW_LANES);
  if (!isfinite(most.noise)) most = (qo_metrics){0};
  qo_metrics_merge(metrics, &most);
  qo_metrics_add(metrics, expected + most.count, actual + most.count, count - most.count);
}

void qo_metrics_add_channels(qo_metrics *metrics, const float *expected, const float *actual,
                             int64_t outer, int64_t channels, int64_t inner) {
  if (channels == 1) {
    qo_metrics_add(metrics, expected, actual, outer * inner);
  } else if (inner == 1) {
    for (int64_t c = 0; outer > 0 && c < channels; c += LANES)
      add_columns(metrics + c, 1, expected + c, actual + c, outer, channels,
                  QO_MIN(LANES, channels - c));
  } else if (inner > 1) {
    for (int64_t i = 0; i < outer * channels; ++i)
      qo_metrics_add(&metrics[i % channels], expected + i * inner, actual + i * inner, inner);
  }
}

double qo_metrics_sqnr(const qo_metrics *metrics) {
  if (metrics->non_finite) return -INFINITY;
  return metrics->noise > 0 ? 10 * log10(metrics->signal / metrics->noise) : INFINITY;
}

double qo_metrics_cosine(const qo_metrics *metrics) {
  if (metrics->signal == 0 || metrics->energy == 0) return metrics->signal == metrics->energy;
  double product = (metrics->signal + metrics->energy - metrics->noise) / 2; // Law of cosines.
  return fmax(-1, fmin(1, product / sqrt(metrics->signal * metrics->energy)));
}
