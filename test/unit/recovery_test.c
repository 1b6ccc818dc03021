// The arithmetic of recovery: rounding with feedback, the search for a range, channel factors,
// and the order in which layers get more bits.
#include "unit.h"

#include "lib/quant/channel_sums.h"
#include "lib/quant/equalization.h"
#include "lib/quant/range_search.h"
#include "lib/quant/rounding.h"
#include "lib/quant/upgrades.h"
#include "lib/support/random.h"

#include <math.h>
#include <stdlib.h>

static const qo_range UNBOUNDED = {-INFINITY, INFINITY};

TEST(equal_inputs_make_up_for_each_other) {
  // Rounded to nearest, the three weights of 0.4 would sum to 0.
  float moments[16], steps[] = {1, 1, 1, 1}, weights[] = {0.4f, 0.4f, 0.4f, 7}, rounded[4];
  for (int i = 0; i < 16; ++i) moments[i] = 1;
  float *feedback = qo_error_feedback(moments, 4, 1000000);
  qo_round_with_feedback(feedback, 4, 1, weights, steps, 7, rounded);
  free(feedback);
  assert_true(rounded[0] + rounded[1] + rounded[2] == 1);
  assert_true(rounded[3] == 7);
}

TEST(unrelated_inputs_round_to_nearest) {
  float moments[] = {3, 0, 0, 5}, steps[] = {0.5f, 0.5f}, weights[] = {0.7f, -0.8f}, rounded[2];
  float *feedback = qo_error_feedback(moments, 2, 100);
  qo_round_with_feedback(feedback, 2, 1, weights, steps, 127, rounded);
  free(feedback);
  assert_true(rounded[0] == 0.5f && rounded[1] == -1);
}

// Whole numbers in [-4, 4], whose sums are exact. The caller frees them.
static float *small_numbers(uint64_t *seed, int64_t count) {
  float *values = qo_alloc(count, sizeof *values);
  for (int64_t i = 0; i < count; ++i) values[i] = (float)(qo_random_below(seed, 9) - 4);
  return values;
}

TEST(depthwise_moments_are_those_of_each_channel) {
  enum { POSITIONS = 7, TAPS = 3, CHANNELS = 37 };
  float *x = small_numbers(&(uint64_t){1}, (int64_t)POSITIONS * TAPS * CHANNELS);
  float moments[TAPS * TAPS * CHANNELS] = {0};
  for (int i = 0; i < 2; ++i) qo_add_depthwise_moments(x, POSITIONS, TAPS, CHANNELS, moments);
  for (int i = 0; i < TAPS * TAPS * CHANNELS; ++i) {
    int channel = i % CHANNELS, a = i / CHANNELS % TAPS, b = i / CHANNELS / TAPS;
    float sum = 0;
    for (int p = 0; p < POSITIONS; ++p)
      sum += x[(p * TAPS + a) * CHANNELS + channel] * x[(p * TAPS + b) * CHANNELS + channel];
    assert_true(moments[i] == 2 * sum);
  }
  free(x);
}

TEST(channel_sums_hold_along_any_axis) {
  const qo_dims shapes[] = {{3, {700, 5, 3}}, {3, {2, 130, 600}}, {3, {1, 1, 1}}, {3, {9, 47, 1}}};
  qo_workspace *ws = qo_workspace_create();
  qo_arena arena = {0};
  for (int64_t i = 0; i < 3 * QO_COUNT(shapes); ++i) {
    qo_dims shape = shapes[i / 3];
    int64_t axis = i % 3, count = qo_dims_product(shape);
    float *x = small_numbers(&(uint64_t){(uint64_t)i}, count);
    qo_tensor *tensor = qo_tensor_borrow(ws, QO_F32, shape, x);
    qo_channel_sums sums = qo_channel_sums_new(&arena, shape.at[axis]),
                    expected = qo_channel_sums_new(&arena, shape.at[axis]);
    qo_add_to_channel_sums(&sums, tensor, axis);
    for (int64_t k = 0; k < count; ++k) {
      int64_t c = qo_tensor_coordinates(tensor, k).at[axis];
      qo_range *range = &expected.ranges[c];
      *range = (qo_range){QO_MIN(range->min, x[k]), QO_MAX(range->max, x[k])};
      expected.sums[c] += x[k];
      expected.squares[c] += x[k] * x[k];
    }
    assert_int_equal(sums.positions, count / sums.channels);
    assert_memory_equal(sums.ranges, expected.ranges, (size_t)sums.channels * sizeof(qo_range));
    assert_memory_equal(sums.sums, expected.sums, (size_t)sums.channels * sizeof(double));
    assert_memory_equal(sums.squares, expected.squares, (size_t)sums.channels * sizeof(double));
    free(x);
  }
  qo_arena_clear(&arena);
  qo_workspace_destroy(ws);
}

// `count` values spread evenly over (0, top], and then one of `outlier`.
static void add_sample(qo_value_counts *counts, int64_t count, float top, float outlier) {
  float *values = qo_alloc(count + 1, sizeof *values);
  for (int64_t i = 0; i < count; ++i) values[i] = top * (float)(i + 1) / (float)count;
  values[count] = outlier;
  qo_count_values(counts, values, NULL, count + 1);
  free(values);
}

TEST(extremes_are_counted_exactly_and_the_rest_closely) {
  qo_value_counts counts = {0};
  add_sample(&counts, 1000000, 1, -3);
  add_sample(&counts, 1000000, 1, 5);
  assert_true(counts.below.reach == 3 && counts.below.counts[0] == 1);
  assert_true(counts.above.reach == 5 && counts.above.counts[0] == 1);
  assert_true(fabs(counts.total / 2000000 - 1) < 0.01);
  double beyond_half = 0;
  for (int bin = 0; bin < qo_tail_bins_beyond(&counts.above, 0.5); ++bin)
    beyond_half += counts.above.counts[bin];
  assert_true(fabs(beyond_half / 1000000 - 1) < 0.01);
}

static qo_range range_for(const qo_value_counts *fitting, const qo_value_counts *held_out,
                          double steps, qo_range bounds) {
  qo_range range;
  assert_true(qo_search_range(fitting, held_out, steps, bounds, &range));
  return range;
}

TEST(a_range_shrinks_past_rare_outliers_only_if_held_out_values_agree) {
  qo_value_counts fitting = {0}, alike = fitting, larger = fitting;
  for (int i = 0; i < 2; ++i) add_sample(&fitting, 2000000, 1, 8);
  add_sample(&alike, 2000000, 1, 8);
  add_sample(&larger, 2000000, 8, 8);
  assert_true(range_for(&fitting, &alike, 15, UNBOUNDED).max < 2);
  assert_true(range_for(&fitting, &larger, 15, UNBOUNDED).max >= 8);
}

TEST(a_range_grows_where_extremes_vary_but_not_past_a_bound) {
  qo_value_counts fitting = {0}, held_out = fitting;
  for (int top = 1; top <= 3; ++top) add_sample(&fitting, 4, (float)top, 0);
  add_sample(&held_out, 4, 4, 0);
  assert_true(range_for(&fitting, &held_out, 255, UNBOUNDED).max > 5);
  qo_range bounded = range_for(&fitting, &held_out, 255, (qo_range){0, 4.5});
  assert_true(bounded.min == 0 && bounded.max == 4.5);
}

static double factors_for(qo_range small_held_out, double *out_factors) {
  static const float weights[] = {0.01f, 100};
  qo_equalization problem = {.channels = 2,
                             .fitting = (qo_range[]){{0, 100}, {0, 0.01}},
                             .held_out = (qo_range[]){{0, 90}, small_held_out},
                             .mean_squares = (double[]){2500, 2.5e-5},
                             .leaders = (int64_t[]){0, 1},
                             .readers = &(qo_reader){{1, 2, 1, 1}, weights},
                             .reader_count = 1,
                             .input_steps = 255,
                             .weight_levels = 127};
  return qo_choose_channel_factors(&problem, out_factors);
}

TEST(a_small_channel_grows_unless_held_out_samples_fill_it) {
  double factors[2];
  assert_true(factors_for((qo_range){0, 0.01}, factors) > 1e6);
  assert_true(factors[0] == 1 && factors[1] > 3000 && factors[1] <= 10001);
  assert_true(factors_for((qo_range){0, 1e5}, factors) < 1.1);
}

TEST(upgrades_remove_the_most_noise_for_their_cost_first) {
  // The second item's middle option is worse than a mix of its others, and so is passed over.
  const qo_offer offers[] = {{1, 10}, {2, 4}, {4, 0}, {1, 100}, {2, 99}, {3, 0}};
  qo_arena arena = {0};
  qo_upgrade_plan plan = qo_plan_upgrades(&arena, offers, 2, 3);
  assert_true(plan.total.cost == 2 && plan.total.noise == 110);
  const qo_upgrade expected[] = {{1, 2, {4, 10}}, {0, 1, {5, 4}}, {0, 2, {7, 0}}};
  assert_int_equal(plan.upgrades.count, 3);
  assert_memory_equal(plan.upgrades.at, expected, sizeof expected);
  qo_arena_clear(&arena);
}

int recovery_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(equal_inputs_make_up_for_each_other),
      cmocka_unit_test(unrelated_inputs_round_to_nearest),
      cmocka_unit_test(depthwise_moments_are_those_of_each_channel),
      cmocka_unit_test(channel_sums_hold_along_any_axis),
      cmocka_unit_test(extremes_are_counted_exactly_and_the_rest_closely),
      cmocka_unit_test(a_range_shrinks_past_rare_outliers_only_if_held_out_values_agree),
      cmocka_unit_test(a_range_grows_where_extremes_vary_but_not_past_a_bound),
      cmocka_unit_test(a_small_channel_grows_unless_held_out_samples_fill_it),
      cmocka_unit_test(upgrades_remove_the_most_noise_for_their_cost_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
