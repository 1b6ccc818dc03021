// For all but tiny ranges, the expected scales and zero points are those that TensorFlow 2.19's
// passes print.
#include "unit.h"

#include "lib/quant/accumulator.h"
#include "lib/quant/params.h"
#include "lib/tensor/fake_quant.h"

#include <math.h>

static const qo_levels INT8 = {-128, 127}, NARROW_INT8 = {-127, 127}, INT4 = {-8, 7};

static void assert_params(qo_quant_params params, double scale, int64_t zero_point,
                          unsigned doubts) {
  if (params.scale != scale) fail_msg("the scale is %.17g, not %.17g", params.scale, scale);
  assert_int_equal(params.zero_point, zero_point);
  assert_int_equal(params.doubts, doubts);
}

TEST(levels_follow_width_and_sign) {
  assert_int_equal(qo_levels_of(8, true, true).min, -127);
  assert_int_equal(qo_levels_of(4, false, true).min, 1);
  assert_int_equal(qo_levels_of(32, false, false).max, UINT32_MAX);
  assert_int_equal(qo_storage_width(3), 4);
  assert_int_equal(qo_storage_width(12), 16);
}

TEST(fake_quant_ranges) {
  assert_params(qo_params_for_fake_quant((qo_range){-0.1F, 0.2F}, INT8), 0.0011764706057660721, -43,
                0);
  assert_params(qo_params_for_fake_quant((qo_range){-0.1F, 0.2F}, NARROW_INT8),
                0.001181102379804521, -42, 0);
  assert_params(qo_params_for_fake_quant((qo_range){-1, 3}, qo_levels_of(16, true, true)),
                6.1037018951994385E-5, -16384, 0);
}

TEST(zero_point_on_a_tie) {
  assert_params(qo_params_for_fake_quant((qo_range){-1, 1}, INT8), 0.0078431372549019607, -1, 0);
  assert_params(qo_params_for_fake_quant((qo_range){-1, 1}, INT4), 0.13333333333333333, -1, 0);
  assert_params(qo_params_for_fake_quant((qo_range){-1, 3}, NARROW_INT8), 0.015748031496062992, -64,
                0);
}

TEST(range_without_zero_slides_or_stretches) {
  assert_params(qo_params_for_fake_quant((qo_range){-3, -1}, INT8), 0.0078431372549019607, 127,
                QO_DOUBT_MOVED_TO_ZERO);
  assert_params(qo_params_for_activation((qo_range){1, 3}, INT8, false), 0.011764705882352941, -128,
                QO_DOUBT_MOVED_TO_ZERO);
}

TEST(weights_can_be_symmetric) {
  qo_range range = {-0.7F, 0.3F};
  assert_params(qo_params_for_weights(range, NARROW_INT8, true), 0.0055118109297564652, 0, 0);
  assert_params(qo_params_for_weights(range, INT8, false), 0.0039215686274509803, 50, 0);
}

TEST(degenerate_ranges_get_finite_scales) {
  const unsigned doubt = QO_DOUBT_DEGENERATE;
  assert_params(qo_params_for_weights((qo_range){0, 0}, NARROW_INT8, true), 3.9370078740157481E-9,
                0, doubt);
  assert_params(qo_params_for_activation((qo_range){0, 0}, INT8, false), 7.843137254901961E-9, 0,
                doubt);
  assert_params(qo_params_for_activation((qo_range){0, INFINITY}, INT8, false), 1, 0, doubt);
}

TEST(tiny_ranges_use_all_levels) {
  assert_params(qo_params_for_activation((qo_range){0, 0x1p-40 * 255}, INT8, false), 0x1p-40, -128,
                0);
  assert_params(qo_params_for_weights((qo_range){0, 0x1p-90 * 127}, NARROW_INT8, true), 0x1p-90, 0,
                0);
}

TEST(zero_and_dead_channels_follow_the_others) {
  qo_arena arena = {0};
  qo_quantization q = qo_signed_storage(4, true);
  assert_true(qo_set_granularity(&q, QO_PER_AXIS(0), QO_DIMS(3)));
  qo_range ranges[] = {{0, 0}, {-7 * 0x1p-50, 0}, {0, 0x1p-120}};
  assert_int_equal(qo_choose_parameters(&arena, &q, ranges, qo_params_for_weights, true), 1);
  assert_true(q.scales[0] == 0x1p-50 && q.scales[1] == 0x1p-50 && q.scales[2] == 0x1p-90);
  qo_arena_clear(&arena);
}

TEST(each_block_has_its_range) {
  qo_quantization q = qo_signed_storage(4, true);
  assert_false(qo_set_granularity(&q, QO_PER_BLOCK(QO_DIMS(3, 1)), QO_DIMS(4, 2)));
  assert_true(qo_set_granularity(&q, QO_PER_BLOCK(QO_DIMS(2, 1)), QO_DIMS(4, 2)));
  qo_range ranges[4];
  qo_ranges_of_groups((float[]){1, 2, 3, 4, 5, 6, 7, 8}, QO_DIMS(4, 2), &q, ranges);
  assert_memory_equal(ranges, ((qo_range[]){{1, 3}, {2, 4}, {5, 7}, {6, 8}}), sizeof ranges);
}

TEST(worst_sum_pairs_each_weight_with_an_end_of_the_input) {
  qo_workspace *ws = qo_workspace_create();
  qo_tensor *w = qo_tensor_from_doubles(ws, QO_I32, QO_DIMS(2, 2), (double[]){3, 1, -5, 2});
  assert_true(qo_worst_sum(ws, w, QO_DIMS(0), (qo_reach){10, 100}) == 530);
  assert_true(qo_worst_sum(ws, w, QO_DIMS(1), (qo_reach){10, 100}) == 520);
  qo_workspace_destroy(ws);
}

TEST(large_bias_enlarges_the_weight_scale) {
  assert_true(qo_weight_scale_for_bias(0.01, 0.5, 100) == 0.01);
  double scale = qo_weight_scale_for_bias(1e-9, 0.5, 100);
  assert_int_equal(llround(100 / (0.5 * scale)), INT32_MAX / 2);
}

TEST(channel_ranges_pass_over_nans) {
  qo_range ranges[2];
  qo_ranges_of_groups((float[]){NAN, 2, NAN, NAN, -1, 1, NAN, NAN}, QO_DIMS(2, 2, 2),
                      &(qo_quantization){.axis = 1, .count = 2}, ranges);
  assert_true(ranges[0].min == -1 && ranges[0].max == 2);
  assert_true(ranges[1].min == 0 && ranges[1].max == 0);
  float values[50] = {[3] = NAN, [20] = -4, [49] = 7};
  assert_true(qo_range_of(values, 50).min == -4 && qo_range_of(values, 50).max == 7);
}

static void assert_nudged(qo_range range, int64_t bits, bool narrow_range, qo_range expected,
                          int64_t zero_point) {
  qo_workspace *ws = qo_workspace_create();
  qo_nudged_range nudged =
      qo_nudge_range(ws, qo_fill(ws, QO_F32, QO_NO_DIMS, range.min),
                     qo_fill(ws, QO_F32, QO_NO_DIMS, range.max), bits, narrow_range);
  assert_true(qo_tensor_double(nudged.low, 0) == expected.min);
  assert_true(qo_tensor_double(nudged.high, 0) == expected.max);
  assert_int_equal(qo_tensor_int(nudged.zero_point, 0), zero_point);
  qo_workspace_destroy(ws);
}

TEST(nudged_range_holds_zero_exactly) {
  assert_nudged((qo_range){-0.125, 63.625}, 8, false, (qo_range){-0.25, 63.5}, 1);
  assert_nudged((qo_range){1, 7}, 2, true, (qo_range){0, 6}, 1);
}

int params_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(levels_follow_width_and_sign),
      cmocka_unit_test(fake_quant_ranges),
      cmocka_unit_test(zero_point_on_a_tie),
      cmocka_unit_test(range_without_zero_slides_or_stretches),
      cmocka_unit_test(weights_can_be_symmetric),
      cmocka_unit_test(degenerate_ranges_get_finite_scales),
      cmocka_unit_test(tiny_ranges_use_all_levels),
      cmocka_unit_test(zero_and_dead_channels_follow_the_others),
      cmocka_unit_test(each_block_has_its_range),
      cmocka_unit_test(worst_sum_pairs_each_weight_with_an_end_of_the_input),
      cmocka_unit_test(large_bias_enlarges_the_weight_scale),
      cmocka_unit_test(channel_ranges_pass_over_nans),
      cmocka_unit_test(nudged_range_holds_zero_exactly),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
