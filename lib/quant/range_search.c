#include "lib/quant/range_search.h"

#include <math.h>

// Rounding errors differ from one element to the next, and later layers average them away.
// Clipping errors lie side by side with one sign, so they weigh more.
#define CLIPPING_WEIGHT 16
#define LEAST_FACTOR 0.125
#define FACTOR_STEP 1.04
#define MOST_FACTOR 4

static void add_extreme(qo_extremes *extremes, double value) {
  extremes->sum += value;
  extremes->squares += value * value;
}

void qo_count_values(qo_value_counts *c, const float *values, const float *weights, int64_t count) {
  qo_range range = qo_range_of(values, count);
  double width = c->span.max - c->span.min;
  if (!isfinite(range.min) || !isfinite(range.max) || !(width > 0)) return;
  c->samples++;
  add_extreme(&c->lowest, fmin(range.min, 0));
  add_extreme(&c->highest, fmax(range.max, 0));
  // Neighbours often fall into one bin, and each would wait for the one before.
  enum { LANES = 4, ZEROS = QO_SEARCH_BINS };
  double counts[LANES][QO_SEARCH_BINS + 1] = {0};
  double low = c->span.min, bins_per_unit = QO_SEARCH_BINS / width;
  for (int64_t i = 0; i < count; ++i) {
    double at = (values[i] - low) * bins_per_unit;
    int bin = at > 0 ? (int)QO_MIN(at, QO_SEARCH_BINS - 1) : 0;
    counts[i % LANES][values[i] == 0 ? ZEROS : bin] += weights ? weights[i] : 1;
  }
  for (int lane = 0; lane < LANES; ++lane)
    for (int bin = 0; bin < QO_SEARCH_BINS; ++bin) c->counts[bin] += counts[lane][bin];
}

static qo_value_counts merged(const qo_value_counts *a, const qo_value_counts *b) {
  qo_value_counts all = *a;
  for (int bin = 0; bin < QO_SEARCH_BINS; ++bin) all.counts[bin] += b->counts[bin];
  all.samples += b->samples;
  all.lowest = (qo_extremes){a->lowest.sum + b->lowest.sum, a->lowest.squares + b->lowest.squares};
  all.highest =
      (qo_extremes){a->highest.sum + b->highest.sum, a->highest.squares + b->highest.squares};
  return all;
}

//===--- Errors -------------------------------------------------------------------------------===//

// One side of the values, as distances from zero.
typedef struct {
  const qo_value_counts *of;
  double sign;
  double reach;  // The farthest that has been seen.
  double excess; // By how much of that a sample that goes further is likely to, on average.
  double bound;
} side;

static double distance_at(const side *s, int bin) {
  qo_range span = s->of->span;
  // The outer edge, so that the extreme itself counts in full.
  double edge = bin + (s->sign > 0 ? 1 : 0);
  return s->sign * (span.min + edge * (span.max - span.min) / QO_SEARCH_BINS);
}

// The extremes of samples follow Gumbel's law, whose tail decays by sqrt(6) / pi deviations.
static side side_of(const qo_value_counts *c, double sign, double bound) {
  side s = {c, sign, .bound = sign * bound};
  for (int bin = 0; bin < QO_SEARCH_BINS; ++bin)
    if (c->counts[bin] > 0) s.reach = fmax(s.reach, distance_at(&s, bin));
  qo_extremes extremes = sign > 0 ? c->highest : c->lowest;
  double count = (double)c->samples, mean = extremes.sum / count;
  if (c->samples > 1 && s.reach > 0)
    s.excess = 0.78 * sqrt(fmax(extremes.squares - mean * extremes.sum, 0) / (count - 1)) / s.reach;
  return s;
}

// The squared error of clipping at `limit`, were all values `stretch` times as large.
static double clipping_error(const side *s, double limit, double stretch) {
  double error = 0;
  for (int i = 0; i < QO_SEARCH_BINS; ++i) {
    int bin = s->sign > 0 ? QO_SEARCH_BINS - 1 - i : i;
    double beyond = fmin(distance_at(s, bin) * stretch, s->bound) - limit;
    if (beyond <= 0) break;
    error += s->of->counts[bin] * beyond * beyond;
  }
  return error;
}

// The same for samples yet to come: the mean over how much larger their largest may be.
static double expected_clipping_error(const side *s, double limit) {
  static const struct {
    double excess, likelihood;
  } cases[] = {{0, 0.5}, {0.5, 0.32}, {1.5, 0.11}, {2.5, 0.045}, {4, 0.025}};
  double error = 0;
  for (int64_t i = 0; i < QO_COUNT(cases); ++i)
    error += cases[i].likelihood * clipping_error(s, limit, 1 + cases[i].excess * s->excess);
  return CLIPPING_WEIGHT * error;
}

static double rounding_error(const qo_value_counts *c, double width, double steps) {
  double count = 0;
  for (int bin = 0; bin < QO_SEARCH_BINS; ++bin) count += c->counts[bin];
  return count * (width / steps) * (width / steps) / 12;
}

//===--- The search ---------------------------------------------------------------------------===//

static double best_limit(const side *s, double other_limit, double steps, double least_factor) {
  double best = s->reach, least_error = INFINITY;
  double unit_error = rounding_error(s->of, 1, steps);
  int first = (int)ceil(log(least_factor) / log(FACTOR_STEP));
  for (int power = first; pow(FACTOR_STEP, power) < MOST_FACTOR; ++power) {
    double limit = fmin(s->reach * pow(FACTOR_STEP, power), s->bound), width = limit + other_limit;
    double error = unit_error * width * width + expected_clipping_error(s, limit);
    if (error < least_error) {
      best = limit;
      least_error = error;
    }
  }
  return best;
}

static qo_range best_range(const qo_value_counts *c, double steps, qo_range bounds,
                           double least_factor) {
  side low = side_of(c, -1, bounds.min), high = side_of(c, 1, bounds.max);
  double above = best_limit(&high, low.reach, steps, least_factor);
  double below = best_limit(&low, above, steps, least_factor);
  return (qo_range){-below, best_limit(&high, below, steps, least_factor)};
}

static double seen_error(const qo_value_counts *c, qo_range range, double steps, qo_range bounds) {
  side low = side_of(c, -1, bounds.min), high = side_of(c, 1, bounds.max);
  return rounding_error(c, range.max - range.min, steps) +
         CLIPPING_WEIGHT *
             (clipping_error(&low, -range.min, 1) + clipping_error(&high, range.max, 1));
}

qo_range qo_search_range(const qo_value_counts *fitting, const qo_value_counts *held_out,
                         double steps, qo_range bounds) {
  if (!fitting->samples || !held_out->samples) return fitting->span;
  bounds = (qo_range){fmin(bounds.min, fitting->span.min), fmax(bounds.max, fitting->span.max)};
  qo_range clipping = best_range(fitting, steps, bounds, LEAST_FACTOR);
  qo_range whole = best_range(fitting, steps, bounds, 1);
  bool may_clip =
      seen_error(held_out, clipping, steps, bounds) < seen_error(held_out, whole, steps, bounds);
  qo_value_counts all = merged(fitting, held_out);
  qo_range best = best_range(&all, steps, bounds, may_clip ? LEAST_FACTOR : 1);
  return best.max > best.min ? best : fitting->span;
}
