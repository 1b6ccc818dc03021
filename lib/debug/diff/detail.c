// Two views, of which the worse counts. One follows each element from sample to sample, which
// takes away any constant tensor. The other needs only one sample, and sets the largest values
// aside, wherever they are.
#include "lib/debug/diff/detail.h"

#include <math.h>
#include <string.h>

enum {
  MAX_ELEMENTS = 1 << 14, // Of each sample, evenly spread.
  OCTAVES = 255,          // The finite exponents of f32.
  GAP_OCTAVES = 2,
};

// Fewer say too little.
static const double MIN_VALUES = 12;

// Of some expected values x and their errors e.
typedef struct {
  double count, x, x_squared, e, e_squared, magnitude;
} moments;

struct qo_detail_sums {
  moments octaves[OCTAVES]; // Without zeros, which no range has to hold.
  int64_t size, samples;    // Of the latest samples that had one size.
  struct {
    double x, e;
  } means[MAX_ELEMENTS];
  double varying_count, varying_signal, varying_noise;
};

qo_detail_sums *qo_detail_begin(qo_arena *arena) { return QO_NEW(arena, qo_detail_sums, 1); }

static void add_moments(moments *to, moments m) {
  *to = (moments){to->count + m.count,         to->x + m.x,
                  to->x_squared + m.x_squared, to->e + m.e,
                  to->e_squared + m.e_squared, to->magnitude + m.magnitude};
}

static int octave_of(float x) {
  uint32_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (int)(bits >> 23 & 0xFF);
}

// One that shares no factor with the size meets every channel.
static int64_t stride_for(int64_t size) {
  for (int64_t stride = (size + MAX_ELEMENTS - 1) / MAX_ELEMENTS;; ++stride) {
    int64_t divisor = stride;
    for (int64_t other = size, rest; other; divisor = other, other = rest) rest = divisor % other;
    if (divisor == 1) return stride;
  }
}

void qo_detail_add(qo_detail_sums *sums, const float *expected, const float *actual,
                   int64_t count) {
  if (count == 0) return;
  if (count != sums->size) sums->samples = 0;
  sums->size = count;
  double samples = (double)++sums->samples, weight = (samples - 1) / samples;
  int64_t stride = stride_for(count);
  for (int64_t i = 0, slot = 0; i < count; i += stride, ++slot) {
    double x = expected[i], e = actual[i] - x;
    // Welford's running variance. An element that was once not finite stays so, and drops out.
    if (sums->samples == 1) sums->means[slot].x = sums->means[slot].e = 0;
    double dx = x - sums->means[slot].x, de = e - sums->means[slot].e;
    sums->means[slot].x += dx / samples;
    sums->means[slot].e += de / samples;
    if (isfinite(de) && sums->samples > 1 && dx != 0) {
      sums->varying_count++;
      sums->varying_signal += weight * dx * dx;
      sums->varying_noise += weight * de * de;
    }
    if (isfinite(e) && x != 0)
      add_moments(&sums->octaves[octave_of(expected[i])],
                  (moments){1, x, x * x, e, e * e, fabs(x)});
  }
}

static double decibels(double signal, double noise) {
  return signal > 0 && noise > 0 ? 10 * log10(signal / noise) : INFINITY;
}

// 0 where rounding in the sums could have made it.
static double scatter(double count, double sum, double squares) {
  double scatter = squares - sum * sum / count;
  return scatter > 1e-12 * squares ? scatter : 0;
}

// As those of a mask. Ordinary values scatter by a fifth within an octave.
static bool are_alike(moments octave) {
  return octave.count >= 4 &&
         scatter(octave.count, octave.magnitude, octave.x_squared) < 0.004 * octave.x_squared;
}

// Sets aside as many of the upper octaves as hold only masks and a twentieth of the other values,
// or up to half of them beyond a gap. More would leave just the values that are meant to vanish.
static qo_detail below_the_largest(const moments *octaves) {
  double total = 0, varied_above = 0;
  for (int i = 0; i < OCTAVES; ++i) {
    total += octaves[i].count;
    if (!are_alike(octaves[i])) varied_above += octaves[i].count;
  }
  moments below = {0};
  for (int i = 0; i < OCTAVES; ++i) {
    add_moments(&below, octaves[i]);
    if (!are_alike(octaves[i])) varied_above -= octaves[i].count;
    bool ends_at_gap = true;
    for (int k = i + 1; k <= i + GAP_OCTAVES && k < OCTAVES; ++k)
      ends_at_gap &= octaves[k].count == 0;
    if (below.count < MIN_VALUES || varied_above > below.count / (ends_at_gap ? 1 : 20)) continue;
    double signal = scatter(below.count, below.x, below.x_squared);
    if (signal == 0) continue;
    return (qo_detail){decibels(signal, scatter(below.count, below.e, below.e_squared)),
                       below.count < total ? ldexp(1, i - 126) : INFINITY, 1 - below.count / total};
  }
  return (qo_detail){INFINITY, INFINITY};
}

qo_detail qo_detail_of(const qo_detail_sums *sums) {
  qo_detail body = below_the_largest(sums->octaves);
  double varying = sums->varying_count < MIN_VALUES
                       ? INFINITY
                       : decibels(sums->varying_signal, sums->varying_noise);
  // Where they nearly agree, the limit tells more about the cause.
  if (varying < body.sqnr - 3) return (qo_detail){varying, INFINITY};
  body.sqnr = fmin(body.sqnr, varying);
  return body;
}
