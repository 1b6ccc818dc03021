// Gathers calibration statistics. As in TensorFlow, the first sample fixes the width of the bins,
// and later ones add bins at the ends.
#include "lib/quant/calibration.h"

#include "lib/formats/proto.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// A narrow first sample would make the histogram grow without bound. Past this many times the
// bins of one sample, they are widened instead.
enum { MAX_GROWTH = 32 };

bool qo_calibration_uses_histogram(qo_calibration_method method) {
  return method >= QO_CALIBRATE_HISTOGRAM_PERCENTILE &&
         method <= QO_CALIBRATE_HISTOGRAM_MSE_SYMMETRIC;
}

// The bins of one sample, without their frequencies.
static qo_histogram lay_out_bins(qo_range range, int64_t num_bins) {
  double span = range.max > range.min ? range.max - range.min : fabs(range.min);
  float least_width = (float)fmin(fmax(span / (double)num_bins, FLT_MIN), 0x1p126);
  double width = exp2f(ceilf(log2f(least_width)));
  return (qo_histogram){
      .width = width, .first = (int64_t)floor(range.min / width), .count = num_bins};
}

void qo_count_into_bins(const float *values, int64_t count, qo_range range, int64_t num_bins,
                        int64_t *out_counts) {
  if (num_bins <= 0) return;
  qo_histogram bins = lay_out_bins(range, num_bins);
  float start = (float)fmax((double)bins.first * bins.width, -FLT_MAX);
  float bins_per_unit = (float)(1 / bins.width), last = (float)(num_bins - 1);
  for (int64_t i = 0; i < num_bins; ++i) out_counts[i] = 0;
  for (int64_t i = 0; i < count; ++i) {
    float position = (values[i] - start) * bins_per_unit;
    int64_t bin = (int64_t)QO_MIN(QO_MAX(position, 0), last);
    out_counts[QO_MIN(bin, num_bins - 1)]++;
  }
}

static int64_t bin_at(double value, double width) { return (int64_t)floor(value / width); }

// Adds a bin of another histogram, shared evenly if it is the wider one.
static void add_bin(qo_histogram *histogram, double start, double width, float frequency) {
  int64_t first = bin_at(start, histogram->width) - histogram->first;
  double parts = fmax(width / histogram->width, 1);
  for (int64_t i = first; i < first + (int64_t)parts; ++i)
    histogram->frequencies[QO_MAX(QO_MIN(i, histogram->count - 1), 0)] += frequency / (float)parts;
}

// Makes the histogram reach from `start` to `end`, both included, in at most `max_bins` bins.
static void cover(qo_histogram *histogram, double start, double end, int64_t max_bins) {
  qo_histogram old = *histogram;
  if (old.count) {
    start = fmin(start, (double)old.first * old.width);
    end = fmax(end, (double)(old.first + old.count - 1) * old.width);
  }
  while ((end - start) / histogram->width > (double)max_bins) histogram->width *= 2;
  histogram->first = bin_at(start, histogram->width);
  histogram->count = bin_at(end, histogram->width) - histogram->first + 1;
  if (histogram->width == old.width && histogram->count == old.count) return;
  histogram->frequencies = qo_alloc(histogram->count, sizeof(float));
  for (int64_t i = 0; i < old.count; ++i)
    add_bin(histogram, (double)(old.first + i) * old.width, old.width, old.frequencies[i]);
  free(old.frequencies);
}

static void add_counts(qo_histogram *histogram, qo_range range, const int64_t *counts,
                       int64_t num_bins) {
  qo_histogram bins = lay_out_bins(range, num_bins);
  if (!histogram->count) histogram->width = bins.width;
  double top = ceil(range.max / bins.width) * bins.width;
  cover(histogram, (double)bins.first * bins.width, top, MAX_GROWTH * num_bins);
  // A maximum on an edge opens a bin of its own. If that is wider than ours, TensorFlow keeps only
  // the share that falls into the first of ours.
  double end = (double)(bin_at(top, histogram->width) + 1) * histogram->width;
  for (int64_t i = 0; i < num_bins; ++i) {
    double start = (double)(bins.first + i) * bins.width;
    double inside = fmin(bins.width, end - start);
    if (range.min == range.max)
      add_bin(histogram, range.min, 0, (float)counts[i]);
    else if (counts[i] > 0 && inside > 0)
      add_bin(histogram, start, inside, (float)((double)counts[i] * inside / bins.width));
  }
}

void qo_collector_add(qo_collector *collector, qo_range range, const int64_t *counts,
                      int64_t num_bins) {
  if (!(range.min >= -FLT_MAX && range.min <= range.max && range.max <= FLT_MAX)) return;
  float min = (float)range.min, max = (float)range.max;
  collector->min = collector->samples ? fminf(collector->min, min) : min;
  collector->max = collector->samples ? fmaxf(collector->max, max) : max;
  collector->min_sum += min;
  collector->max_sum += max;
  collector->samples++;
  if (num_bins > 0) add_counts(&collector->histogram, (qo_range){min, max}, counts, num_bins);
}

void qo_collector_release(qo_collector *collector) {
  free(collector->histogram.frequencies);
  *collector = (qo_collector){0};
}

static Qo__HistogramStatistics *describe_histogram(qo_arena *arena, const qo_histogram *histogram) {
  int64_t count = histogram->count;
  while (count > 0 && histogram->frequencies[count - 1] == 0) --count;
  Qo__HistogramStatistics *proto = qo_proto_create(arena, &qo__histogram_statistics__descriptor);
  proto->bin_width = (float)histogram->width;
  proto->lower_bound = (float)((double)histogram->first * histogram->width);
  proto->hist_freq = QO_NEW(arena, float, count);
  for (int64_t i = 0; i < count; ++i) proto->hist_freq[i] = histogram->frequencies[i];
  proto->n_hist_freq = (size_t)count;
  return proto;
}

Qo__CalibrationStatistics *qo_collector_statistics(qo_arena *arena, const qo_collector *collector,
                                                   qo_calibration_method method) {
  if (!collector->samples) return NULL;
  Qo__CalibrationStatistics *statistics =
      qo_proto_create(arena, &qo__calibration_statistics__descriptor);
  if (qo_calibration_uses_histogram(method)) {
    statistics->histogram_statistics = describe_histogram(arena, &collector->histogram);
  } else if (method == QO_CALIBRATE_AVERAGE_MIN_MAX) {
    Qo__AverageMinMaxStatistics *sums = statistics->average_min_max_statistics =
        qo_proto_create(arena, &qo__average_min_max_statistics__descriptor);
    sums->min_sum = collector->min_sum;
    sums->max_sum = collector->max_sum;
    sums->num_samples = (int32_t)collector->samples;
  } else {
    Qo__MinMaxStatistics *extremes = statistics->min_max_statistics =
        qo_proto_create(arena, &qo__min_max_statistics__descriptor);
    extremes->global_min = collector->min;
    extremes->global_max = collector->max;
  }
  return statistics;
}
