// Picks a range from calibration statistics. The histogram methods take each bin for its middle.
#include "lib/quant/calibration.h"

#include <math.h>

// The searches minimize the error of quantizing to 8 bits.
static const double STEPS = 255;
// Finer histograms are merged first, which bounds the time that a search takes.
enum { MAX_BINS_FOR_ALL_PAIRS = 2048, MAX_BINS_FOR_GROWING = 32768 };

typedef struct {
  double start, width;
  int64_t count;
  double *frequencies;
} bins;

static bins merge_down_to(qo_arena *arena, const Qo__HistogramStatistics *proto, int64_t limit) {
  int64_t given = (int64_t)proto->n_hist_freq, group = (given - 1) / limit + 1;
  bins merged = {proto->lower_bound, proto->bin_width * (double)group, (given - 1) / group + 1,
                 QO_NEW(arena, double, given)};
  for (int64_t i = 0; i < given; ++i) merged.frequencies[i / group] += proto->hist_freq[i];
  return merged;
}

static double middle_of(const bins *h, int64_t bin) {
  return h->start + ((double)bin + 0.5) * h->width;
}

static qo_range range_between_percentiles(const bins *h, double lower, double upper) {
  double total = 0, so_far = 0;
  for (int64_t i = 0; i < h->count; ++i) total += h->frequencies[i];
  int64_t left = 0, right = 0;
  for (int64_t i = 0; i + 1 < h->count; ++i) {
    so_far += h->frequencies[i];
    left += so_far / total <= lower / 100;
    right += so_far / total < upper / 100;
  }
  return (qo_range){middle_of(h, QO_MIN(left, right)), middle_of(h, right)};
}

//===--- The range with the least squared error -----------------------------------------------===//

typedef struct {
  const bins *histogram;
  // For each bin, a lower bound of what a range that starts, or ends, there loses by clipping.
  double *loss_below, *loss_above;
  int64_t left, right; // The best range so far.
  double error;
} search;

// `direction` is 1 for the loss below each bin and -1 for that above.
static double *bound_clipping_loss(qo_arena *arena, const bins *h, int64_t direction) {
  // Rounding the zero point moves a range by up to half a step.
  int64_t slack = (int64_t)((double)h->count / STEPS / 2) + 1;
  int64_t edge = direction > 0 ? 0 : h->count - 1;
  double *losses = QO_NEW(arena, double, h->count), mass = 0, moment = 0, loss = 0;
  for (int64_t i = 0; i + slack + 1 < h->count; ++i) {
    mass += h->frequencies[edge + direction * i];
    loss += 2 * moment + mass;
    moment += mass;
    losses[edge + direction * (i + slack + 1)] = loss * h->width * h->width;
  }
  return losses;
}

static double squared_error(const bins *h, int64_t left, int64_t right, double give_up_above) {
  double scale = (middle_of(h, right) - middle_of(h, left)) / STEPS;
  double lowest = -rint(-middle_of(h, left) / scale), highest = lowest + STEPS, sum = 0;
  for (int64_t i = 0; i < h->count && sum <= give_up_above; ++i) {
    if (h->frequencies[i] == 0) continue;
    double value = middle_of(h, i), level = rint(value / scale);
    double error = value - scale * QO_MIN(QO_MAX(level, lowest), highest);
    sum += error * error * h->frequencies[i];
  }
  return sum;
}

// Of equally good ranges, the one that starts and then ends lowest wins.
static void try_range(search *s, int64_t left, int64_t right) {
  if (s->loss_below[left] + s->loss_above[right] > s->error) return;
  double error = squared_error(s->histogram, left, right, s->error);
  bool is_lower = left != s->left ? left < s->left : right < s->right;
  if (!(error < s->error || (error == s->error && is_lower))) return;
  s->error = error;
  s->left = left;
  s->right = right;
}

static void try_all_pairs(search *s) {
  for (int64_t left = 0; left < s->histogram->count; ++left)
    for (int64_t right = s->histogram->count - 1; right > left; --right) try_range(s, left, right);
}

// Grows a range from one bin, to the left and to the right in turn.
static void try_growing_from(search *s, int64_t center) {
  int64_t last = s->histogram->count - 1, left = center, right = center;
  for (int64_t turn = 0; turn < last; ++turn) {
    if (right == last || (left > 0 && turn % 2 == 0))
      --left;
    else
      ++right;
    try_range(s, left, right);
  }
}

static int64_t fullest_bin(const bins *h) {
  int64_t fullest = 0;
  for (int64_t i = 1; i < h->count; ++i)
    if (h->frequencies[i] > h->frequencies[fullest]) fullest = i;
  return fullest;
}

static qo_range range_of_least_error(qo_arena *arena, const Qo__HistogramStatistics *proto,
                                     qo_calibration_method method) {
  bool all_pairs = method == QO_CALIBRATE_HISTOGRAM_MSE_BRUTEFORCE;
  bins h = merge_down_to(arena, proto, all_pairs ? MAX_BINS_FOR_ALL_PAIRS : MAX_BINS_FOR_GROWING);
  search s = {.histogram = &h,
              .loss_below = bound_clipping_loss(arena, &h, 1),
              .loss_above = bound_clipping_loss(arena, &h, -1),
              .error = INFINITY};
  // Every search includes the full range. Trying it first rules out most others at once.
  if (h.count > 1) try_range(&s, 0, h.count - 1);
  if (all_pairs)
    try_all_pairs(&s);
  else
    try_growing_from(&s, method == QO_CALIBRATE_HISTOGRAM_MSE_SYMMETRIC ? h.count / 2
                                                                        : fullest_bin(&h));
  return (qo_range){middle_of(&h, s.left), middle_of(&h, s.right)};
}

//===--- All methods --------------------------------------------------------------------------===//

static bool check_histogram(const Qo__HistogramStatistics *proto, qo_error *error) {
  if (!proto) return qo_fail(error, "the statistics hold no histogram");
  bool is_sound = proto->bin_width > 0, is_empty = true;
  for (size_t i = 0; i < proto->n_hist_freq; ++i) {
    is_sound &= isfinite(proto->hist_freq[i]) && proto->hist_freq[i] >= 0;
    is_empty &= proto->hist_freq[i] == 0;
  }
  if (is_empty) return qo_fail(error, "the histogram is empty");
  return is_sound || qo_fail(error, "the histogram has a width or a count that cannot be");
}

static bool range_from_histogram(const Qo__HistogramStatistics *proto, qo_calibration_method method,
                                 float lower, float upper, qo_range *out_range, qo_error *error) {
  bool by_percentile = method == QO_CALIBRATE_HISTOGRAM_PERCENTILE;
  if (by_percentile && !(0 <= lower && lower <= upper && upper <= 100))
    return qo_fail(error, "the percentiles %g and %g do not rise within [0, 100]", lower, upper);
  if (!check_histogram(proto, error)) return false;
  qo_arena arena = {0};
  if (by_percentile) {
    bins h = merge_down_to(&arena, proto, INT64_MAX);
    *out_range = range_between_percentiles(&h, lower, upper);
  } else {
    *out_range = range_of_least_error(&arena, proto, method);
  }
  qo_arena_clear(&arena);
  return true;
}

bool qo_calibrated_range(const Qo__CalibrationStatistics *statistics, qo_calibration_method method,
                         float min_percentile, float max_percentile, qo_range *out_range,
                         qo_error *error) {
  if (method == QO_CALIBRATE_MIN_MAX) {
    const Qo__MinMaxStatistics *extremes = statistics->min_max_statistics;
    if (!extremes) return qo_fail(error, "the statistics hold no minimum and maximum");
    *out_range = (qo_range){extremes->global_min, extremes->global_max};
  } else if (method == QO_CALIBRATE_AVERAGE_MIN_MAX) {
    const Qo__AverageMinMaxStatistics *sums = statistics->average_min_max_statistics;
    if (!sums || sums->num_samples <= 0) return qo_fail(error, "the statistics hold no averages");
    double samples = sums->num_samples;
    *out_range = (qo_range){sums->min_sum / samples, sums->max_sum / samples};
  } else if (!qo_calibration_uses_histogram(method)) {
    return qo_fail(error, "there is no calibration method %d", (int)method);
  } else if (!range_from_histogram(statistics->histogram_statistics, method, min_percentile,
                                   max_percentile, out_range, error)) {
    return false;
  }
  return (isfinite(out_range->max - out_range->min) && out_range->min <= out_range->max) ||
         qo_fail(error, "the statistics give the range [%g, %g]", out_range->min, out_range->max);
}
