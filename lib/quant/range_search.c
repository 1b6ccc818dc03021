#include "lib/quant/range_search.h"

#include <math.h>

// Rounding errors differ from one element to the next, and later layers average them away.
// Clipping errors lie side by side with one sign, so they weigh more.
#define CLIPPING_WEIGHT 16
// The limits that are tried are the reach times a power of this: from about an eighth to fourfold.
#define FACTOR_STEP 1.04
#define LEAST_POWER (-53)
#define MOST_POWER 35

//===--- Errors -------------------------------------------------------------------------------===//

typedef struct {
  double count, distances, squares;
} tail_sums;

typedef struct {
  const qo_tail *tail;
  double bound;
  double excess; // By how much of the reach a sample that goes further is likely to, on average.
  tail_sums before[QO_TAIL_BINS + 1]; // Of the bins before each.
} side;

typedef struct {
  side below, above;
  double unit_error; // Of rounding all values, in a range of width 1.
} spread;

// The extremes of samples follow Gumbel's law, whose tail decays by sqrt(6) / pi deviations.
static void read_side(const qo_tail *tail, int64_t samples, double bound, side *out) {
  double count = (double)samples, variation = tail->squares - tail->sum * tail->sum / count;
  out->tail = tail;
  out->bound = bound;
  out->excess = samples > 1 && tail->reach > 0
                    ? 0.78 * sqrt(fmax(variation, 0) / (count - 1)) / tail->reach
                    : 0;
  tail_sums all = out->before[0] = (tail_sums){0};
  for (int bin = 0; bin < QO_TAIL_BINS; ++bin) {
    double weight = tail->counts[bin], distance = qo_tail_distance(tail, bin);
    out->before[bin + 1] = all = (tail_sums){all.count + weight, all.distances + weight * distance,
                                             all.squares + weight * distance * distance};
  }
}

static void read_spread(const qo_value_counts *c, double steps, qo_range bounds, spread *out) {
  read_side(&c->below, c->samples, -bounds.min, &out->below);
  read_side(&c->above, c->samples, bounds.max, &out->above);
  out->unit_error = c->total / (steps * steps) / 12;
}

// The squared error of clipping at `limit`, were all values `stretch` times as large.
static double clipping_error(const side *s, double limit, double stretch) {
  if (limit >= s->bound) return 0;
  tail_sums beyond = s->before[qo_tail_bins_beyond(s->tail, limit / stretch)];
  tail_sums bounded = s->before[qo_tail_bins_beyond(s->tail, s->bound / stretch)];
  double error = stretch * stretch * (beyond.squares - bounded.squares) -
                 2 * limit * stretch * (beyond.distances - bounded.distances) +
                 limit * limit * (beyond.count - bounded.count);
  if (bounded.count > 0) error += bounded.count * (s->bound - limit) * (s->bound - limit);
  return CLIPPING_WEIGHT * QO_MAX(error, 0);
}

// The same for samples yet to come: the mean over how much larger their largest may be.
static double expected_clipping_error(const side *s, double limit) {
  static const struct {
    double excess, likelihood;
  } cases[] = {{0, 0.5}, {0.5, 0.32}, {1.5, 0.11}, {2.5, 0.045}, {4, 0.025}};
  double error = 0;
  for (int64_t i = 0; i < QO_COUNT(cases); ++i)
    error += cases[i].likelihood * clipping_error(s, limit, 1 + cases[i].excess * s->excess);
  return error;
}

static double seen_error(const spread *s, qo_range range) {
  double width = range.max - range.min;
  return s->unit_error * width * width + clipping_error(&s->below, -range.min, 1) +
         clipping_error(&s->above, range.max, 1);
}

//===--- The search ---------------------------------------------------------------------------===//

// From the widest down, until clipping alone costs more than the best.
static double best_limit(const side *s, double other_limit, double unit_error, int least_power) {
  double best = s->tail->reach, least_error = INFINITY, factor = pow(FACTOR_STEP, MOST_POWER);
  for (int power = MOST_POWER; power >= least_power && best > 0; --power) {
    double limit = QO_MIN(s->tail->reach * factor, s->bound), width = limit + other_limit;
    double clipping = expected_clipping_error(s, limit);
    double error = unit_error * width * width + clipping;
    if (clipping > least_error) break;
    if (error <= least_error) {
      best = limit;
      least_error = error;
    }
    factor = power == 1 ? 1 : factor / FACTOR_STEP;
  }
  return best;
}

static qo_range best_range(const spread *s, int least_power) {
  double above = best_limit(&s->above, s->below.tail->reach, s->unit_error, least_power);
  double below = best_limit(&s->below, above, s->unit_error, least_power);
  return (qo_range){-below, best_limit(&s->above, below, s->unit_error, least_power)};
}

bool qo_search_range(const qo_value_counts *fitting, const qo_value_counts *held_out, double steps,
                     qo_range bounds, qo_range *out_range) {
  if (!fitting->samples || !held_out->samples) return false;
  qo_value_counts all = *fitting;
  qo_merge_value_counts(&all, held_out);
  bounds = (qo_range){fmin(bounds.min, -all.below.reach), fmax(bounds.max, all.above.reach)};
  spread s;
  read_spread(fitting, steps, bounds, &s);
  qo_range clipping = best_range(&s, LEAST_POWER), whole = best_range(&s, 0);
  read_spread(held_out, steps, bounds, &s);
  bool may_clip = seen_error(&s, clipping) < seen_error(&s, whole);
  read_spread(&all, steps, bounds, &s);
  *out_range = best_range(&s, may_clip ? LEAST_POWER : 0);
  return out_range->max > out_range->min;
}
