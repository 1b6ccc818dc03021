#include "lib/quant/rounding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_DAMPING 0.001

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
float *qo_error_feedback(const float *moments, int64_t size, int64_t rows) {
  double *h = damped(moments, size, rows);
  float *feedback = qo_alloc(size * size, sizeof *feedback);
  for (int64_t k = size - 1; k > 0; --k) {
    const double *last = &h[k * size];
    if (!(last[k] > 0) || !isfinite(last[k])) continue;
    for (int64_t j = 0; j < k; ++j) {
      double share = last[j] / last[k], *row = &h[j * size];
      feedback[j * size + k] = (float)share;
      for (int64_t i = 0; i <= j; ++i) row[i] -= share * last[i];
    }
  }
  free(h);
  return feedback;
}

void qo_round_with_feedback(const float *feedback, int64_t size, const float *weights,
                            const float *steps, float levels, float *out_rounded) {
  float *restrict wanted = out_rounded;
  memcpy(wanted, weights, (size_t)size * sizeof *wanted);
  for (int64_t j = 0; j < size; ++j) {
    bool is_at_end = fabsf(weights[j]) > (levels - 0.5f) * steps[j];
    float level = roundf((is_at_end ? weights[j] : wanted[j]) / steps[j]);
    wanted[j] = fminf(fmaxf(level, -levels), levels) * steps[j];
    const float *restrict shares = &feedback[j * size];
    float error = weights[j] - wanted[j];
    for (int64_t k = j + 1; k < size; ++k) wanted[k] += error * shares[k];
  }
}
