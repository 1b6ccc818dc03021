// Calibration: statistics of a tensor over many samples, and the range to quantize it with.
#ifndef QO_LIB_QUANT_CALIBRATION_H
#define QO_LIB_QUANT_CALIBRATION_H

#include "lib/formats/proto/statistics.pb-c.h"
#include "lib/quant/params.h"

// Numbered as in TensorFlow's CalibrationOptions and in the attributes of aggregator ops.
typedef enum {
  QO_CALIBRATE_MIN_MAX = 1,
  QO_CALIBRATE_AVERAGE_MIN_MAX,
  QO_CALIBRATE_HISTOGRAM_PERCENTILE,
  QO_CALIBRATE_HISTOGRAM_MSE_BRUTEFORCE,
  QO_CALIBRATE_HISTOGRAM_MSE_MAX_FREQUENCY,
  QO_CALIBRATE_HISTOGRAM_MSE_SYMMETRIC,
} qo_calibration_method;

bool qo_calibration_uses_histogram(qo_calibration_method method);

//===--- One sample, as tf.CustomAggregator sums it up ----------------------------------------===//

// Counts `values`, which lie in the finite `range`, into `num_bins` bins. Their width is a power of
// two that follows from `range`.
void qo_count_into_bins(const float *values, int64_t count, qo_range range, int64_t num_bins,
                        int64_t *out_counts);

//===--- All samples, as tf.CalibrationStatisticsSaver keeps them -----------------------------===//

// Bin i starts at (first + i) * width, and the width is a power of two.
typedef struct {
  double width;
  int64_t first, count;
  float *frequencies;
} qo_histogram;

// Start from {0}, and release it. Its size does not grow with the number of samples.
typedef struct {
  int64_t samples;
  float min, max, min_sum, max_sum;
  qo_histogram histogram;
} qo_collector;

void qo_collector_release(qo_collector *collector);
// `counts` come from qo_count_into_bins(); `num_bins` is 0 for a method without a histogram.
// A range that is not finite is that of no sample, and is passed over.
void qo_collector_add(qo_collector *collector, qo_range range, const int64_t *counts,
                      int64_t num_bins);
// What `method` needs, in `arena`. NULL before the first sample.
Qo__CalibrationStatistics *qo_collector_statistics(qo_arena *arena, const qo_collector *collector,
                                                   qo_calibration_method method);

//===--- The range ----------------------------------------------------------------------------===//

// The percentiles, in [0, 100], matter only to their method. Fails on statistics that are of
// another method or make no sense.
bool qo_calibrated_range(const Qo__CalibrationStatistics *statistics, qo_calibration_method method,
                         float min_percentile, float max_percentile, qo_range *out_range,
                         qo_error *error);

#endif
