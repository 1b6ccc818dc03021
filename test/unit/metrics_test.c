#include "unit.h"

#include "lib/quant/metrics.h"

#include <math.h>

TEST(sums_run_over_samples) {
  qo_metrics metrics = {0};
  qo_metrics_add(&metrics, (float[]){6}, (float[]){6}, 1);
  assert_true(qo_metrics_sqnr(&metrics) == INFINITY);
  qo_metrics_add(&metrics, (float[]){8}, (float[]){7}, 1);
  assert_true(qo_metrics_sqnr(&metrics) == 20);
  assert_true(fabs(qo_metrics_cosine(&metrics) - 92 / sqrt(100 * 85)) < 1e-15);
  assert_true(metrics.max_error == 1 && metrics.expected.min == 6 && metrics.actual.max == 7);
}

TEST(channels_on_any_axis) {
  enum { COUNT = 2 * 70 * 70 };
  static float x[COUNT], y[COUNT];
  for (int i = 0; i < COUNT; ++i) x[i] = y[i] = 1;
  y[(70 + 3) * 70 + 66] = 4;
  qo_metrics last[70] = {0}, middle[70] = {0};
  qo_metrics_add_channels(last, x, y, 140, 70, 1);
  qo_metrics_add_channels(middle, x, y, 2, 70, 70);
  for (int c = 0; c < 70; ++c) {
    assert_true(last[c].signal == 140 && last[c].noise == (c == 66 ? 9 : 0));
    assert_true(middle[c].signal == 140 && middle[c].noise == (c == 3 ? 9 : 0));
  }
}

TEST(only_unequal_non_finite_values_count) {
  float x[128] = {NAN, INFINITY, [64] = 2}, y[128] = {NAN, INFINITY, [64] = 2};
  qo_metrics metrics = {0};
  qo_metrics_add(&metrics, x, y, 128);
  assert_true(metrics.count == 126 && metrics.signal == 4 && qo_metrics_sqnr(&metrics) == INFINITY);
  y[1] = -INFINITY;
  qo_metrics_add(&metrics, x, y, 128);
  assert_true(metrics.non_finite == 1 && qo_metrics_sqnr(&metrics) == -INFINITY);
}

TEST(zeros_give_no_nan) {
  qo_metrics metrics = {0};
  qo_metrics_add(&metrics, (float[]){0}, (float[]){0}, 1);
  assert_true(qo_metrics_sqnr(&metrics) == INFINITY && qo_metrics_cosine(&metrics) == 1);
  qo_metrics_add(&metrics, (float[]){0}, (float[]){1}, 1);
  assert_true(qo_metrics_sqnr(&metrics) == -INFINITY && qo_metrics_cosine(&metrics) == 0);
}

int metrics_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sums_run_over_samples),
      cmocka_unit_test(channels_on_any_axis),
      cmocka_unit_test(only_unequal_non_finite_values_count),
      cmocka_unit_test(zeros_give_no_nan),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
