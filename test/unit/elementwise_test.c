#include "tensors.h"

#include "lib/tensor/closeness.h"

TENSOR_TEST(operands_broadcast) {
  assert_tensor(qo_add(ws, TENSOR(QO_I32, QO_DIMS(2, 1), 10, 20), VECTOR(QO_I32, 1, 2, 3)),
                "[[11, 12, 13], [21, 22, 23]]");
  assert_tensor(qo_add(ws, VECTOR(QO_I32, 1, 2), VECTOR(QO_I32, 1, 2, 3)),
                "the shapes [2] and [3] do not broadcast");
  assert_tensor(qo_add(ws, VECTOR(QO_I32, 1), VECTOR(QO_F32, 1)),
                "the element types of tensor<1xi32> and tensor<1xf32> differ");
}

TENSOR_TEST(the_first_error_travels_through_a_formula) {
  qo_tensor *x = VECTOR(QO_I32, 4);
  assert_tensor(qo_transpose(ws, qo_add(ws, x, qo_unary(ws, QO_SQRT, x)), QO_DIMS(7)),
                "sqrt is not defined for elements of type i32");
}

TENSOR_TEST(integers_wrap_at_their_width) {
  assert_tensor(qo_add(ws, VECTOR(QO_I4, 7, -8), VECTOR(QO_I4, 1, -1)), "[-8, 7]");
  assert_tensor(qo_multiply(ws, VECTOR(QO_U2, 3), VECTOR(QO_U2, 3)), "[1]");
  assert_tensor(qo_subtract(ws, VECTOR(QO_U32, 0), VECTOR(QO_U32, 1)), "[4294967295]");
  assert_tensor(qo_unary(ws, QO_ABS, VECTOR(QO_I8, -128, -3)), "[-128, 3]");
  assert_tensor(qo_unary(ws, QO_COUNT_LEADING_ZEROS, VECTOR(QO_I16, 0, 1, -1)), "[16, 15, 0]");
  assert_tensor(qo_unary(ws, QO_POPCOUNT, VECTOR(QO_I4, -1, 5)), "[4, 2]");
}

TENSOR_TEST(steps_that_change_nothing_still_broadcast) {
  qo_tensor *x = VECTOR(QO_I32, 3, 5), *zeros = TENSOR(QO_I32, QO_DIMS(2, 1), 0, 0);
  assert_ptr_equal(qo_clamp(ws, VECTOR(QO_I32, 3), x, VECTOR(QO_I32, 5)), x);
  assert_tensor(qo_clamp(ws, VECTOR(QO_I32, 4), x, VECTOR(QO_I32, 4)), "[4, 4]");
  assert_tensor(qo_subtract(ws, x, zeros), "[[3, 5], [3, 5]]");
  assert_tensor(qo_add(ws, x, VECTOR(QO_I32, 0, 0, 0)), "the shapes [2] and [3] do not broadcast");
  qo_tensor *wrapped = qo_add(ws, VECTOR(QO_I8, 127), VECTOR(QO_I8, 1));
  assert_tensor(qo_maximum(ws, wrapped, VECTOR(QO_I8, 0)), "[0]");
}

TENSOR_TEST(integer_division_never_traps) {
  qo_tensor *a = VECTOR(QO_I64, 7, -7, 7, -0x1p63), *b = VECTOR(QO_I64, -2, 2, 0, -1);
  assert_tensor(qo_divide(ws, a, b), "[-3, -3, -1, -9223372036854775808]");
  assert_tensor(qo_binary(ws, QO_REMAINDER, a, b), "[1, -1, 7, 0]");
  assert_tensor(qo_binary(ws, QO_FLOOR_DIVIDE, a, b), "[-4, -4, -1, -9223372036854775808]");
  assert_tensor(qo_binary(ws, QO_FLOOR_MOD, a, b), "[-1, 1, 7, 0]");
  assert_tensor(qo_divide(ws, VECTOR(QO_U8, 7), VECTOR(QO_U8, 0)), "[255]");
}

TENSOR_TEST(shifts_past_the_width_shift_everything_out) {
  qo_tensor *x = VECTOR(QO_I8, -128), *by = VECTOR(QO_I8, 1, 8, -1);
  assert_tensor(qo_binary(ws, QO_SHIFT_RIGHT_LOGICAL, x, by), "[64, 0, 0]");
  assert_tensor(qo_binary(ws, QO_SHIFT_RIGHT_ARITHMETIC, x, by), "[-64, -1, -1]");
  assert_tensor(qo_binary(ws, QO_SHIFT_LEFT, VECTOR(QO_I8, 65), by), "[-126, 0, 0]");
}

TENSOR_TEST(extremes_keep_nan_and_order_zeros) {
  for (qo_dtype t = QO_F16; t <= QO_F64; ++t) {
    qo_tensor *a = VECTOR(t, NAN, 1, -0.0, 0), *b = VECTOR(t, 1, NAN, 0, -0.0);
    assert_tensor(qo_maximum(ws, a, b), "[nan, nan, 0, 0]");
    assert_tensor(qo_minimum(ws, a, b), "[nan, nan, -0, -0]");
    assert_tensor(qo_maximum(ws, a, qo_scalar(ws, t, 0)), "[nan, 1, 0, 0]");
    assert_tensor(qo_minimum(ws, qo_scalar(ws, t, 0), a), "[nan, 0, -0, 0]");
    assert_tensor(qo_compare_total(ws, QO_LT, a, b), "[false, true, true, false]");
  }
}

TENSOR_TEST(ties_round_as_asked) {
  qo_tensor *x = VECTOR(QO_F32, -2.5, -0.5, 0.49999997, 1.5, 8388609);
  assert_tensor(qo_unary(ws, QO_ROUND_EVEN, x), "[-2, -0, 0, 2, 8388609]");
  assert_tensor(qo_unary(ws, QO_ROUND_AWAY, x), "[-3, -1, 0, 2, 8388609]");
}

TENSOR_TEST(floats_saturate_to_integers) {
  qo_tensor *x = VECTOR(QO_F32, NAN, -INFINITY, 3e9, -1.9);
  assert_tensor(qo_convert(ws, x, QO_I4), "[0, -8, 7, -1]");
  assert_tensor(qo_convert(ws, x, QO_U8), "[0, 0, 255, 0]");
  assert_tensor(qo_convert(ws, x, QO_I32), "[0, -2147483648, 2147483647, -1]");
  assert_tensor(qo_convert(ws, x, QO_U64), "[0, 0, 3000000000, 0]");
}

TENSOR_TEST(every_pair_of_types_converts) {
  for (qo_dtype from = QO_I1; from <= QO_F64; ++from)
    for (qo_dtype to = QO_I1; to <= QO_F64; ++to) {
      qo_tensor *y = qo_convert(ws, VECTOR(from, 0, 1), to);
      assert_int_equal(y->dtype, to);
      assert_tensor(y, to == QO_I1 ? "[false, true]" : "[0, 1]");
    }
}

TENSOR_TEST(halves_round_once) {
  assert_true(qo_tensor_double(VECTOR(QO_F16, 1 + 0x1p-11 + 0x1p-40), 0) == 1 + 0x1p-10);
  assert_true(qo_tensor_double(VECTOR(QO_BF16, 1 + 0x1p-8), 0) == 1);
  assert_tensor(VECTOR(QO_F16, 65519, 65520, 0x1p-25, 0x1.1p-25), "[65504, inf, 0, 6e-08]");
  // Every finite f16 survives the way through f32.
  qo_tensor *all = qo_bitcast(ws, counting(ws, QO_U16, QO_DIMS(0x7c01)), QO_F16);
  assert_same_bytes(qo_convert(ws, qo_convert(ws, all, QO_F32), QO_F16), all);
}

TENSOR_TEST(bitcasts_split_and_join_low_bits_first) {
  assert_tensor(qo_bitcast(ws, qo_scalar(ws, QO_F32, 1), QO_U8), "[0, 0, 128, 63]");
  assert_tensor(qo_bitcast(ws, VECTOR(QO_I4, -1, 1), QO_I8), "31");
  assert_tensor(qo_bitcast(ws, qo_scalar(ws, QO_U4, 6), QO_I1), "[false, true, true, false]");
  assert_tensor(qo_reduce_precision(ws, VECTOR(QO_F32, 1.0004, 65520, 1e-6, NAN), 5, 10),
                "[1, inf, 0, nan]");
}

TENSOR_TEST(vectorized_functions_match_the_c_library) {
  qo_tensor *x = qo_multiply(ws, scrambled(ws, QO_F32, QO_DIMS(20000), -110000, 110000),
                             qo_scalar(ws, QO_F32, 1e-3));
  x = qo_concat(ws, 2, (qo_tensor *[]){x, VECTOR(QO_F32, NAN, INFINITY, -INFINITY, 1e-20, 2e-5)},
                0);
  const qo_unary_op ops[] = {QO_EXP, QO_TANH, QO_LOGISTIC};
  for (int64_t i = 0; i < QO_COUNT(ops); ++i) {
    qo_tensor *y = qo_unary(ws, ops[i], x);
    qo_tensor *exact = qo_convert(ws, qo_unary(ws, ops[i], qo_convert(ws, x, QO_F64)), QO_F32);
    assert_true(qo_require_agreement(ws, qo_are_within_ulps(ws, y, exact, 0, 1), y, exact, ""));
  }
}

static void assert_near(qo_workspace *ws, qo_tensor *actual, qo_tensor *expected) {
  assert_tensor(qo_reduce(ws, QO_AND, qo_are_within(ws, actual, expected, 1e-12), QO_DIMS(0)),
                "true");
}

TENSOR_TEST(special_functions_meet_their_identities) {
  qo_tensor *x = VECTOR(QO_F64, -0.999999, -0.3, 1e-9, 0.7), *two = VECTOR(QO_F64, 2);
  assert_near(ws, qo_unary(ws, QO_ERF, qo_unary(ws, QO_ERF_INV, x)), x);
  const double gamma = 0.5772156649015329;
  assert_near(ws, qo_unary(ws, QO_DIGAMMA, VECTOR(QO_F64, 1, -0.5)),
              VECTOR(QO_F64, -gamma, 2 - gamma - 2 * M_LN2));
  assert_near(ws, qo_binary(ws, QO_ZETA, two, VECTOR(QO_F64, 1, -0.5)),
              VECTOR(QO_F64, M_PI * M_PI / 6, M_PI * M_PI / 2 + 4));
  assert_near(ws, qo_binary(ws, QO_POLYGAMMA, VECTOR(QO_F64, 1), two),
              VECTOR(QO_F64, M_PI * M_PI / 6 - 1));
  // The series and the asymptotic form meet at 25.
  assert_near(ws, qo_unary(ws, QO_BESSEL_I1E, VECTOR(QO_F64, 25 - 1e-12, -1)),
              qo_concat(ws, 2,
                        (qo_tensor *[]){qo_unary(ws, QO_BESSEL_I1E, VECTOR(QO_F64, 25)),
                                        VECTOR(QO_F64, -0.5651591039924851 / M_E)},
                        0));
  assert_tensor(
      qo_binary(ws, QO_NEXT_AFTER, VECTOR(QO_F32, 1, -1, 0, 2), VECTOR(QO_F32, 2, 2, -1, 2)),
      "[1.0000001, -0.99999994, -1e-45, 2]");
}

TENSOR_TEST(quantization_rounds_to_even_and_clamps) {
  qo_quantization rows = qo_signed_storage(8, true);
  assert_true(qo_set_granularity(&rows, QO_PER_AXIS(0), QO_DIMS(2, 3)));
  rows.scales = (double[]){0.5, 2};
  rows.zero_points = (int64_t[]){0, 10};
  qo_codec q = qo_codec_for(ws, rows, QO_F32);
  qo_tensor *stored =
      qo_quantize(ws, TENSOR(QO_F32, QO_DIMS(2, 3), 0.25, 0.75, -100, 1, 3, 1000), &q);
  assert_tensor(stored, "[[0, 2, -127], [10, 12, 127]]");
  assert_tensor(qo_dequantize(ws, stored, &q), "[[0, 1, -63.5], [0, 4, 234]]");
  q.of.axis = 1;
  assert_tensor(qo_dequantize(ws, stored, &q),
                "2 scales or zero points do not fit axis 1 of tensor<2x3xi8>");
}

TENSOR_TEST(fake_quant_nudges_the_range) {
  qo_tensor *x = VECTOR(QO_F32, -1, 0.125, 63.7, 100), *zero = qo_scalar(ws, QO_F32, 0);
  assert_tensor(qo_fake_quant(ws, x, qo_scalar(ws, QO_F32, -0.125), qo_scalar(ws, QO_F32, 63.625),
                              8, false, false),
                "[-0.25, 0.25, 63.5, 63.5]");
  assert_tensor(qo_fake_quant(ws, x, zero, zero, 8, false, false), "[0, 0, 0, 0]");
}

static qo_tensor *long_formula(qo_workspace *ws, bool computes_each_step) {
  qo_dims shape = QO_DIMS(3, 150, 211);
  qo_tensor *x = scrambled(ws, QO_F32, shape, -99, 99);
  const qo_dims operand_shapes[] = {QO_DIMS(211), QO_DIMS(150, 1), QO_NO_DIMS, shape,
                                    QO_DIMS(3, 1, 211)};
  const qo_binary_op ops[] = {QO_MULTIPLY, QO_ADD, QO_MAXIMUM, QO_SUBTRACT,
                              QO_DIVIDE,   QO_ADD, QO_MINIMUM};
  for (int64_t i = 0; i < 70; ++i) {
    qo_tensor *y = scrambled(ws, QO_F32, operand_shapes[i % 5], 1, 9);
    if (computes_each_step) y = qo_compute(ws, qo_broadcast_to(ws, y, shape));
    x = qo_binary(ws, ops[i % 7], x, y);
    if (computes_each_step) qo_compute(ws, x);
  }
  return x;
}

TENSOR_TEST(fusing_and_threads_change_no_bit) {
  qo_tensor *stepwise = long_formula(ws, true);
  qo_workspace_set_threads(ws, 3);
  assert_same_bytes(long_formula(ws, false), stepwise);
}

TENSOR_TEST(a_huge_tensor_is_refused_before_it_is_made) {
  assert_tensor(qo_fill(ws, QO_F32, QO_DIMS(1 << 30, 1 << 30, 1 << 30), 0),
                "tensor<1073741824x1073741824x1073741824xf32> is larger than the limit of "
                "4294967296 bytes, which --max-tensor-bytes raises");
}

TENSOR_TEST(scopes_recycle_what_is_not_kept) {
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *sum = qo_fill(ws, QO_I32, QO_DIMS(1000), 0);
  for (int i = 0; i < 5000; ++i) {
    sum = qo_add(ws, sum, counting(ws, QO_I32, QO_DIMS(1000)));
    qo_scope_keep(ws, scope, 1, &sum);
  }
  assert_int_equal(qo_scope_begin(ws).mark, scope.mark + 1);
  assert_int_equal(qo_tensor_int(sum, 999), 999 * 5000);
}

int elementwise_tests(void) {
  const struct CMUnitTest tests[] = {
      WITH_WORKSPACE(operands_broadcast),
      WITH_WORKSPACE(the_first_error_travels_through_a_formula),
      WITH_WORKSPACE(integers_wrap_at_their_width),
      WITH_WORKSPACE(steps_that_change_nothing_still_broadcast),
      WITH_WORKSPACE(integer_division_never_traps),
      WITH_WORKSPACE(shifts_past_the_width_shift_everything_out),
      WITH_WORKSPACE(extremes_keep_nan_and_order_zeros),
      WITH_WORKSPACE(ties_round_as_asked),
      WITH_WORKSPACE(floats_saturate_to_integers),
      WITH_WORKSPACE(every_pair_of_types_converts),
      WITH_WORKSPACE(halves_round_once),
      WITH_WORKSPACE(bitcasts_split_and_join_low_bits_first),
      WITH_WORKSPACE(vectorized_functions_match_the_c_library),
      WITH_WORKSPACE(special_functions_meet_their_identities),
      WITH_WORKSPACE(quantization_rounds_to_even_and_clamps),
      WITH_WORKSPACE(fake_quant_nudges_the_range),
      WITH_WORKSPACE(fusing_and_threads_change_no_bit),
      WITH_WORKSPACE(a_huge_tensor_is_refused_before_it_is_made),
      WITH_WORKSPACE(scopes_recycle_what_is_not_kept),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
