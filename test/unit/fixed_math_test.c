#include "tensors.h"

#include "lib/tensor/fixed_math.h"
#include "lib/tensor/range.h"

#include <math.h>

// 5 / 4 is first rounded as 5 / 2, and then as 3 / 2.
TEST(a_multiplier_rounds_twice) {
  assert_int_equal(qo_apply_multiplier(5, qo_multiplier_of(0.25)), 2);
  assert_int_equal(qo_apply_multiplier(-5, qo_multiplier_of(0.25)), -1);
  assert_int_equal(qo_apply_multiplier(-6, qo_multiplier_of(0.25)), -2);
  assert_int_equal(qo_apply_multiplier(7, qo_multiplier_of(3)), 21);
}

TENSOR_TEST(the_faster_way_agrees_above_zero) {
  qo_tensor *x = scrambled(ws, QO_I32, QO_DIMS(500, 4), -100000, 100000);
  qo_tensor *fractions = VECTOR(QO_I32, 0x1p30, 1234567891, INT32_MAX, 1500000000);
  qo_tensor *exponents = VECTOR(QO_I32, -1, -3, -9, -16), *zero = qo_scalar_int(ws, QO_I32, 0);
  qo_range_promise(x, (qo_int_range){-100000, 100000});
  assert_same_bytes(
      qo_maximum(ws, qo_apply_multipliers_above_zero(ws, x, fractions, exponents), zero),
      qo_maximum(ws, qo_apply_multipliers(ws, x, fractions, exponents), zero));
}

TEST(functions_are_close_over_their_whole_range) {
  const qo_fixed_format format = {16, 3};
  for (int32_t x = INT16_MIN; x <= INT16_MAX; ++x) {
    double real = x / 4096.0;
    assert_true(fabs(qo_fixed_logistic(x, format) / 32768.0 - 1 / (1 + exp(-real))) < 5e-4);
    assert_true(fabs(qo_fixed_tanh(x, format) / 32768.0 - tanh(real)) < 5e-4);
  }
  for (int64_t x = 2; x <= INT32_MAX; x += x / 2) {
    qo_multiplier m = qo_inverse_root_multiplier((int32_t)x);
    assert_true(fabs(ldexp(m.fraction, m.exponent - 31) * sqrt((double)x) - 1) < 1e-5);
  }
}

int fixed_math_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_multiplier_rounds_twice),
      WITH_WORKSPACE(the_faster_way_agrees_above_zero),
      cmocka_unit_test(functions_are_close_over_their_whole_range),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
