#include "lib/quant/equalization.h"

#include "lib/tensor/loops.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FACTOR 1e6

// For one reader, [outputs, inputs]: the largest weight over the taps.
typedef struct {
  const qo_equalization *problem;
  double *importance; // For each channel, the sum of the squares of the weights that read it.
  float **largest;
} summary;

static summary summarize(const qo_equalization *p) {
  summary s = {p, qo_alloc(p->channels, sizeof(double)),
               (float **)qo_alloc(p->reader_count, sizeof(float *))};
  for (int64_t r = 0; r < p->reader_count; ++r) {
    qo_weight_shape shape = p->readers[r].shape;
    const float *w = p->readers[r].weights;
    s.largest[r] = qo_alloc(shape.outputs * shape.inputs, sizeof(float));
    for (int64_t output = 0; output < shape.outputs; ++output) {
      double *importance = &s.importance[qo_group_of_output(shape, output) * shape.inputs];
      float *largest = &s.largest[r][output * shape.inputs];
      for (int64_t input = 0; input < shape.inputs; ++input)
        for (int64_t tap = 0; tap < shape.taps; ++tap, ++w) {
          importance[input] += (double)*w * *w;
          largest[input] = QO_MAX(largest[input], fabsf(*w));
        }
    }
  }
  return s;
}

static void release(summary *s) {
  for (int64_t r = 0; r < s->problem->reader_count; ++r) free(s->largest[r]);
  free((void *)s->largest);
  free(s->importance);
}

//===--- Noise, up to a common factor ---------------------------------------------------------===//

static double input_noise(const summary *s, const double *factors) {
  const qo_equalization *p = s->problem;
  double low = 0, high = 0, reach = 0;
  for (int64_t c = 0; c < p->channels; ++c) {
    low = fmin(low, factors[c] * fmin(p->fitting[c].min, p->held_out[c].min));
    high = fmax(high, factors[c] * fmax(p->fitting[c].max, p->held_out[c].max));
    // A channel that is always zero is never rounded.
    if (p->mean_squares[c] > 0) reach += s->importance[c] / (factors[c] * factors[c]);
  }
  return reach * pow((high - low) / p->input_steps, 2);
}

// The products are not negative, so they compare as their bits do, which vectors are fast at.
QO_HOT static float largest_product(const float *a, const float *b, int64_t count) {
  union {
    float value;
    int32_t bits;
  } product;
  int32_t largest = 0;
  for (int64_t i = 0; i < count; ++i) {
    product.value = a[i] * b[i];
    largest = QO_MAX(largest, product.bits);
  }
  product.bits = largest;
  return product.value;
}

static double weight_noise(const summary *s, int64_t reader, const double *factors) {
  const qo_equalization *p = s->problem;
  qo_weight_shape shape = p->readers[reader].shape;
  float *inverses = qo_alloc(shape.inputs, sizeof *inverses);
  double noise = 0;
  for (int64_t group = 0, output = 0; group < shape.groups; ++group) {
    double energy = 0;
    for (int64_t i = 0, c = group * shape.inputs; i < shape.inputs; ++i, ++c) {
      energy += (double)shape.taps * factors[c] * factors[c] * p->mean_squares[c];
      inverses[i] = (float)(1 / factors[c]);
    }
    for (int64_t end = output + shape.outputs / shape.groups; output < end; ++output) {
      float top =
          largest_product(&s->largest[reader][output * shape.inputs], inverses, shape.inputs);
      noise += energy * pow(top / p->weight_levels, 2);
    }
  }
  free(inverses);
  return noise;
}

// Careful rounding takes back much of the weights' noise.
#define WEIGHT_NOISE_SHARE 0.5

static double noise(const summary *s, const double *factors) {
  double sum = input_noise(s, factors);
  for (int64_t r = 0; r < s->problem->reader_count; ++r)
    sum += WEIGHT_NOISE_SHARE * weight_noise(s, r, factors);
  return sum;
}

//===--- Candidates ---------------------------------------------------------------------------===//

// Each channel grows by the power `strength` of the room that it has. One that adds less than
// `floor` times the mean noise even so keeps the rest of its room, for values not yet seen.
static void propose(const summary *s, double strength, double floor, double *out_factors) {
  const qo_equalization *p = s->problem;
  double top = 0, mean = 0;
  for (int64_t c = 0; c < p->channels; ++c) {
    double reach = fmax(-p->fitting[c].min, p->fitting[c].max);
    top = fmax(top, reach);
    mean += s->importance[c] * reach * reach / (double)p->channels;
    out_factors[c] = MAX_FACTOR;
  }
  for (int64_t c = 0; c < p->channels; ++c) {
    double reach =
        fmax(fmax(-p->fitting[c].min, p->fitting[c].max), sqrt(floor * mean / s->importance[c]));
    double factor = reach > 0 ? pow(fmax(top / reach, 1), strength) : 1;
    out_factors[p->leaders[c]] = fmin(out_factors[p->leaders[c]], factor);
  }
  for (int64_t c = 0; c < p->channels; ++c) out_factors[c] = out_factors[p->leaders[c]];
}

double qo_choose_channel_factors(const qo_equalization *problem, double *out_factors) {
  static const double strengths[] = {0.5, 0.75, 0.9, 1}, floors[] = {2, 0.5};
  summary s = summarize(problem);
  double *factors = qo_alloc(problem->channels, sizeof *factors);
  for (int64_t c = 0; c < problem->channels; ++c) out_factors[c] = 1;
  double before = noise(&s, out_factors), least = before;
  for (int64_t i = 0; i < QO_COUNT(strengths); ++i)
    for (int64_t j = 0; j < QO_COUNT(floors); ++j) {
      propose(&s, strengths[i], floors[j], factors);
      double after = noise(&s, factors);
      if (!(after < least)) continue;
      least = after;
      memcpy(out_factors, factors, (size_t)problem->channels * sizeof *factors);
    }
  free(factors);
  release(&s);
  return least > 0 && isfinite(before) ? before / least : 1;
}
