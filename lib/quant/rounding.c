#include "lib/quant/rounding.h"

#include "lib/tensor/loops.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_DAMPING 0.001
// Channels, or rows, that are worked on side by side in vectors.
#define LANES 32

// For `count` channels, at most LANES. The positions lie `stride` apart.
static inline void add_products(const float *a, const float *b, int64_t positions, int64_t stride,
                                int64_t count, float *out_sums) {
  float sums[LANES] = {0};
  for (int64_t at = 0; at < positions * stride; at += stride)
    for (int64_t i = 0; i < count; ++i) sums[i] += a[at + i] * b[at + i];
  for (int64_t i = 0; i < count; ++i) out_sums[i] += sums[i];
}

QO_HOT static void add_lower_moments(const float *x, int64_t positions, int64_t taps,
                                     int64_t channels, float *moments) {
  for (int64_t c = 0; c < channels; c += LANES)
    for (int64_t i = 0; i < taps; ++i)
      for (int64_t j = 0; j <= i; ++j) {
        const float *a = &x[i * channels + c], *b = &x[j * channels + c];
        float *sums = &moments[(i * taps + j) * channels + c];
        // With a constant count the sums stay in registers.
        if (channels - c >= LANES)
          add_products(a, b, positions, taps * channels, LANES, sums);
        else
          add_products(a, b, positions, taps * channels, channels - c, sums);
      }
}

void qo_add_depthwise_moments(const float *patches, int64_t positions, int64_t taps,
                              int64_t channels, float *moments) {
  add_lower_moments(patches, positions, taps, channels, moments);
  for (int64_t i = 0; i < taps; ++i)
    for (int64_t j = 0; j < i; ++j)
      memcpy(&moments[(j * taps + i) * channels], &moments[(i * taps + j) * channels],
             (size_t)channels * sizeof *moments);
}

// Few rows show correlations that are not there, so the diagonal grows as they get fewer.
static double *damped(const float *moments, int64_t size, int64_t rows) {
  double *h = qo_alloc(size * size, sizeof *h), mean = 0;
  for (int64_t i = 0; i < size * size; ++i) h[i] = moments[i];
  for (int64_t i = 0; i < size; ++i) mean += h[i * size + i] / (double)size;
  double doubt = 0.1 * (double)size / (double)QO_MAX(rows, 1);
  for (int64_t i = 0; i < size; ++i)
    h[i * size + i] += doubt * h[i * size + i] + LEAST_DAMPING * mean;
  return h;
}

// H = (I + U) D (I + U)^T with U strictly upper, which needs no inverse of H (Chee et al. 2023).
QO_HOT static void factorize(double *h, int64_t size, float *feedback) {
  for (int64_t k = size - 1; k > 0; --k) {
    const double *last = &h[k * size];
    if (!(last[k] > 0) || !isfinite(last[k])) continue;
    for (int64_t j = 0; j < k; ++j) {
      double share = last[j] / last[k], *row = &h[j * size];
      feedback[k * size + j] = (float)share;
      for (int64_t i = 0; i <= j; ++i) row[i] -= share * last[i];
    }
  }
}

float *qo_error_feedback(const float *moments, int64_t size, int64_t rows) {
  double *h = damped(moments, size, rows);
  float *feedback = qo_alloc(size * size, sizeof *feedback);
  factorize(h, size, feedback);
  free(h);
  return feedback;
}

// Of `count` rows, at most LANES. `errors` has room for those of all weights, as [size, LANES].
QO_HOT static void round_side_by_side(const float *feedback, int64_t size, int64_t count,
                                      const float *weights, const float *steps, float levels,
                                      float *restrict errors, float *out_rounded) {
  for (int64_t k = 0; k < size; ++k) {
    float own[LANES] = {0}, step[LANES] = {0}, wanted[LANES] = {0};
    for (int64_t i = 0; i < count; ++i)
      own[i] = weights[i * size + k], step[i] = steps[i * size + k];
    for (int64_t j = 0; j < k; ++j)
      for (int i = 0; i < LANES; ++i) wanted[i] += errors[j * LANES + i] * feedback[k * size + j];
    for (int64_t i = 0; i < count; ++i) {
      bool is_at_end = fabsf(own[i]) > (levels - 0.5f) * step[i];
      float level = rintf((own[i] + (is_at_end ? 0 : wanted[i])) / step[i]);
      level = QO_MAX(level, -levels);
      wanted[i] = QO_MIN(level, levels) * step[i];
      errors[k * LANES + i] = own[i] - wanted[i];
    }
    for (int64_t i = 0; i < count; ++i) out_rounded[i * size + k] = wanted[i];
  }
}

void qo_round_with_feedback(const float *feedback, int64_t size, int64_t rows, const float *weights,
                            const float *steps, float levels, float *out_rounded) {
  float *errors = qo_alloc(size * LANES, sizeof *errors);
  for (int64_t row = 0, at = 0; row < rows; row += LANES, at += LANES * size)
    round_side_by_side(feedback, size, QO_MIN(rows - row, LANES), &weights[at], &steps[at], levels,
                       errors, &out_rounded[at]);
  free(errors);
}
