#include "scratch.h"

#include "lib/formats/statistics.h"
#include "lib/quant/calibration.h"

#include <float.h>
#include <math.h>

enum { BINS = 4 };

static void observe(qo_collector *collector, float a, float b) {
  int64_t counts[BINS];
  qo_count_into_bins((float[]){a, b}, 2, (qo_range){a, b}, BINS, counts);
  qo_collector_add(collector, (qo_range){a, b}, counts, BINS);
}

static bool calibrate(scratch *s, const Qo__CalibrationStatistics *statistics,
                      qo_calibration_method method, qo_range *out_range) {
  return qo_calibrated_range(statistics, method, 0.001F, 99.999F, out_range, &s->error);
}

static void assert_range(scratch *s, const Qo__CalibrationStatistics *statistics,
                         qo_calibration_method method, double min, double max) {
  qo_range range;
  assert_true(calibrate(s, statistics, method, &range));
  if (range.min != min || range.max != max) fail_msg("the range is [%g, %g]", range.min, range.max);
}

SCRATCH_TEST(extremes_and_their_averages) {
  qo_collector collector = {0};
  assert_null(qo_collector_statistics(&s->arena, &collector, QO_CALIBRATE_MIN_MAX));
  qo_collector_add(&collector, (qo_range){1, 2}, NULL, 0);
  qo_collector_add(&collector, (qo_range){INFINITY, -INFINITY}, NULL, 0);
  qo_collector_add(&collector, (qo_range){2, 6}, NULL, 0);
  const qo_calibration_method extremes = QO_CALIBRATE_MIN_MAX,
                              averages = QO_CALIBRATE_AVERAGE_MIN_MAX;
  assert_range(s, qo_collector_statistics(&s->arena, &collector, extremes), extremes, 1, 6);
  assert_range(s, qo_collector_statistics(&s->arena, &collector, averages), averages, 1.5, 4);
  assert_false(calibrate(s, qo_collector_statistics(&s->arena, &collector, averages), extremes,
                         &(qo_range){0}));
  assert_error_contains(s, "no minimum and maximum");
}

SCRATCH_TEST(wider_bins_are_shared_out) {
  qo_collector collector = {0};
  observe(&collector, 0.5F, 3.5F);
  observe(&collector, -1.5F, 4.5F);
  const Qo__HistogramStatistics *histogram =
      qo_collector_statistics(&s->arena, &collector, QO_CALIBRATE_HISTOGRAM_PERCENTILE)
          ->histogram_statistics;
  const float expected[] = {0.5F, 0.5F, 1, 0, 0, 1, 0.5F, 0.5F};
  assert_true(histogram->bin_width == 1 && histogram->lower_bound == -2);
  assert_int_equal(histogram->n_hist_freq, QO_COUNT(expected));
  assert_memory_equal(histogram->hist_freq, expected, sizeof expected);
  qo_collector_release(&collector);
}

TEST(constant_or_narrow_samples_keep_the_histogram_small) {
  const float firsts[][2] = {
      {0, 0}, {-5, -5}, {1, 1.000001F}, {0, FLT_TRUE_MIN}, {-1e38F, FLT_MAX}};
  for (int64_t i = 0; i < QO_COUNT(firsts); ++i) {
    qo_collector collector = {0};
    observe(&collector, firsts[i][0], firsts[i][1]);
    observe(&collector, -900, 1000);
    observe(&collector, 7, 7);
    assert_in_range(collector.histogram.count, 1, 33 * BINS);
    double total = 0;
    for (int64_t bin = 0; bin < collector.histogram.count; ++bin)
      total += collector.histogram.frequencies[bin];
    assert_true(total == 6);
    qo_collector_release(&collector);
  }
}

// The ranges are those that TensorFlow 2.19 finds for this histogram.
SCRATCH_TEST(histogram_methods_cut_off_stray_values) {
  float frequencies[600] = {[0] = 0.5F, [599] = 0.5F};
  for (int i = 100; i < 300; ++i)
    frequencies[i] = (float)(1000 * QO_MIN(i - 100, 300 - i) + i * 37 % 11);
  Qo__HistogramStatistics histogram = {
      .bin_width = 0.25F, .lower_bound = -40, .n_hist_freq = 600, .hist_freq = frequencies};
  const Qo__CalibrationStatistics statistics = {.histogram_statistics = &histogram};
  assert_range(s, &statistics, QO_CALIBRATE_HISTOGRAM_PERCENTILE, -14.625, 34.875);
  assert_range(s, &statistics, QO_CALIBRATE_HISTOGRAM_MSE_BRUTEFORCE, -14.375, 34.625);
  assert_range(s, &statistics, QO_CALIBRATE_HISTOGRAM_MSE_MAX_FREQUENCY, -14.375, 34.625);
  assert_range(s, &statistics, QO_CALIBRATE_HISTOGRAM_MSE_SYMMETRIC, -13.625, 83.625);

  histogram.n_hist_freq = 1;
  assert_range(s, &statistics, QO_CALIBRATE_HISTOGRAM_MSE_BRUTEFORCE, -39.875, -39.875);
  frequencies[0] = NAN;
  assert_false(calibrate(s, &statistics, QO_CALIBRATE_HISTOGRAM_PERCENTILE, &(qo_range){0}));
  histogram.n_hist_freq = 0;
  assert_false(calibrate(s, &statistics, QO_CALIBRATE_HISTOGRAM_MSE_SYMMETRIC, &(qo_range){0}));
  assert_error_contains(s, "empty");
}

SCRATCH_TEST(statistics_come_back_from_a_file) {
  qo_statistics_map written = {0}, read = {0};
  qo_collector collector = {0};
  const char *const ids[] = {"b", "a", "b"};
  for (int i = 0; i < 3; ++i) {
    qo_collector_add(&collector, (qo_range){0, i}, NULL, 0);
    qo_statistics_set(&s->arena, &written, ids[i],
                      qo_collector_statistics(&s->arena, &collector, QO_CALIBRATE_MIN_MAX));
  }
  qo_string bytes = qo_statistics_encode(&s->arena, &written);
  const char *path = scratch_write(s, "statistics.pb", bytes.text, bytes.length);
  assert_true(qo_statistics_read(&s->arena, path, &read, &s->error));
  assert_range(s, qo_statistics_find(&read, "a"), QO_CALIBRATE_MIN_MAX, 0, 1);
  assert_range(s, qo_statistics_find(&read, "b"), QO_CALIBRATE_MIN_MAX, 0, 2);
  assert_null(qo_statistics_find(&read, "c"));
}

int calibration_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_SCRATCH(extremes_and_their_averages),
      WITH_SCRATCH(wider_bins_are_shared_out),
      cmocka_unit_test(constant_or_narrow_samples_keep_the_histogram_small),
      WITH_SCRATCH(histogram_methods_cut_off_stray_values),
      WITH_SCRATCH(statistics_come_back_from_a_file),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
