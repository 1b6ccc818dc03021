#include "lib/quant/rounding.h"

#include "lib/tensor/loops.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_DAMPING 0.001
// How many channels, positions and rows are worked on together in vectors.
enum { LANES = 16, POSITIONS = 4, ROWS = 32 };

// For `count` channels, at most LANES, of `positions`, at most POSITIONS. Where those are
// constants, each sum is loaded and stored only once for them all.
static inline void add_products(const float *x, int64_t positions, int64_t taps, int64_t channels,
                                int64_t count, float *moments) {
  for (int64_t i = 0; i < taps; ++i) {
    float a[POSITIONS][LANES];
    for (int64_t p = 0; p < positions; ++p)
      QO_FOR_EACH(c, count) a[p][c] = x[(p * taps + i) * channels + c];
    for (int64_t j = 0; j <= i; ++j) {
      float *sums = &moments[(i * taps + j) * channels];
      QO_FOR_EACH(c, count) {
        float sum = sums[c];
        for (int64_t p = 0; p < positions; ++p) sum += a[p][c] * x[(p * taps + j) * channels + c];
        sums[c] = sum;
      }
    }
  }
}

QO_HOT static void add_lower_moments(const float *patches, int64_t positions, int64_t taps,
                                     int64_t channels, float *moments) {
  for (int64_t c = 0; c < channels; c += LANES)
    for (int64_t p = 0; p < positions;) {
      const float *x = &patches[p * taps * channels + c];
      bool is_full = channels - c >= LANES && positions - p >= POSITIONS;
      if (is_full)
        add_products(x, POSITIONS, taps, channels, LANES, &moments[c]);
      else
        add_products(x, 1, taps, channels, QO_MIN(channels - c, LANES), &moments[c]);
      p += is_full ? POSITIONS : 1;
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

// Of `count` rows, at most ROWS. `errors` has room for those of all weights, as [size, ROWS].
QO_HOT static void round_side_by_side(const float *feedback, int64_t size, int64_t count,
                                      const float *weights, const float *steps, float levels,
                                      float *restrict errors, float *out_rounded) {
  for (int64_t k = 0; k < size; ++k) {
    float own[ROWS] = {0}, step[ROWS] = {0}, wanted[ROWS] = {0};
    for (int64_t i = 0; i < count; ++i)
      own[i] = weights[i * size + k], step[i] = steps[i * size + k];
    for (int64_t j = 0; j < k; ++j)
      for (int i = 0; i < ROWS; ++i) wanted[i] += errors[j * ROWS + i] * feedback[k * size + j];
    for (int64_t i = 0; i < count; ++i) {
      bool is_at_end = fabsf(own[i]) > (levels - 0.5f) * step[i];
      float level = rintf((own[i] + (is_at_end ? 0 : wanted[i])) / step[i]);
      level = QO_MAX(level, -levels);
      wanted[i] = QO_MIN(level, levels) * step[i];
      errors[k * ROWS + i] = own[i] - wanted[i];
    }
    for (int64_t i = 0; i < count; ++i) out_rounded[i * size + k] = wanted[i];
  }
}

void qo_round_with_feedback(const float *feedback, int64_t size, int64_t rows, const float *weights,
                            const float *steps, float levels, float *out_rounded) {
  float *errors = qo_alloc(size * ROWS, sizeof *errors);
  for (int64_t row = 0, at = 0; row < rows; row += ROWS, at += ROWS * size)
    round_side_by_side(feedback, size, QO_MIN(rows - row, ROWS), &weights[at], &steps[at], levels,
                       errors, &out_rounded[at]);
  free(errors);
}
