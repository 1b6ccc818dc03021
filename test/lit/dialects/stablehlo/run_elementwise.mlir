// RUN: quant-run %s

// The expected values are those that XLA computes.

func.func private @float_functions() {
  %x = stablehlo.constant dense<[0.25, 1.5, 2.5]> : tensor<3xf32>
  %cbrt = stablehlo.cbrt %x : tensor<3xf32>
  check.expect_almost_eq_const %cbrt, dense<[0.629961, 1.14471, 1.35721]> : tensor<3xf32>
  %cosine = stablehlo.cosine %x : tensor<3xf32>
  check.expect_almost_eq_const %cosine, dense<[0.968912, 0.0707372, -0.801144]> : tensor<3xf32>
  %exponential = stablehlo.exponential %x : tensor<3xf32>
  check.expect_almost_eq_const %exponential, dense<[1.28403, 4.48169, 12.1825]> : tensor<3xf32>
  %exponential_minus_one = stablehlo.exponential_minus_one %x : tensor<3xf32>
  check.expect_almost_eq_const %exponential_minus_one, dense<[0.284025, 3.48169, 11.1825]> : tensor<3xf32>
  %log = stablehlo.log %x : tensor<3xf32>
  check.expect_almost_eq_const %log, dense<[-1.38629, 0.405465, 0.916291]> : tensor<3xf32>
  %log_plus_one = stablehlo.log_plus_one %x : tensor<3xf32>
  check.expect_almost_eq_const %log_plus_one, dense<[0.223144, 0.916291, 1.25276]> : tensor<3xf32>
  %logistic = stablehlo.logistic %x : tensor<3xf32>
  check.expect_almost_eq_const %logistic, dense<[0.562177, 0.817574, 0.924142]> : tensor<3xf32>
  %rsqrt = stablehlo.rsqrt %x : tensor<3xf32>
  check.expect_almost_eq_const %rsqrt, dense<[2.0, 0.816497, 0.632456]> : tensor<3xf32>
  %sine = stablehlo.sine %x : tensor<3xf32>
  check.expect_almost_eq_const %sine, dense<[0.247404, 0.997495, 0.598472]> : tensor<3xf32>
  %sqrt = stablehlo.sqrt %x : tensor<3xf32>
  check.expect_almost_eq_const %sqrt, dense<[0.5, 1.22474, 1.58114]> : tensor<3xf32>
  %tan = stablehlo.tan %x : tensor<3xf32>
  check.expect_almost_eq_const %tan, dense<[0.255342, 14.1014, -0.747022]> : tensor<3xf32>
  %tanh = stablehlo.tanh %x : tensor<3xf32>
  check.expect_almost_eq_const %tanh, dense<[0.244919, 0.905148, 0.986614]> : tensor<3xf32>
  return
}

func.func private @rounding_and_signs() {
  %x = stablehlo.constant dense<[-2.5, -0.4, 0.5, 1.5]> : tensor<4xf64>
  %abs = stablehlo.abs %x : tensor<4xf64>
  check.expect_almost_eq_const %abs, dense<[2.5, 0.4, 0.5, 1.5]> : tensor<4xf64>
  %ceil = stablehlo.ceil %x : tensor<4xf64>
  check.expect_almost_eq_const %ceil, dense<[-2.0, -0.0, 1.0, 2.0]> : tensor<4xf64>
  %floor = stablehlo.floor %x : tensor<4xf64>
  check.expect_almost_eq_const %floor, dense<[-3.0, -1.0, 0.0, 1.0]> : tensor<4xf64>
  %negate = stablehlo.negate %x : tensor<4xf64>
  check.expect_almost_eq_const %negate, dense<[2.5, 0.4, -0.5, -1.5]> : tensor<4xf64>
  %round_nearest_afz = stablehlo.round_nearest_afz %x : tensor<4xf64>
  check.expect_almost_eq_const %round_nearest_afz, dense<[-3.0, -0.0, 1.0, 2.0]> : tensor<4xf64>
  %round_nearest_even = stablehlo.round_nearest_even %x : tensor<4xf64>
  check.expect_almost_eq_const %round_nearest_even, dense<[-2.0, -0.0, 0.0, 2.0]> : tensor<4xf64>
  %sign = stablehlo.sign %x : tensor<4xf64>
  check.expect_almost_eq_const %sign, dense<[-1.0, -1.0, 1.0, 1.0]> : tensor<4xf64>
  %real = stablehlo.real %x : tensor<4xf64>
  check.expect_almost_eq_const %real, dense<[-2.5, -0.4, 0.5, 1.5]> : tensor<4xf64>
  %imag = stablehlo.imag %x : tensor<4xf64>
  check.expect_almost_eq_const %imag, dense<[0.0, 0.0, 0.0, 0.0]> : tensor<4xf64>
  return
}

func.func private @float_arithmetic() {
  %x = stablehlo.constant dense<[7.5, -7.5, 2.0]> : tensor<3xf32>
  %y = stablehlo.constant dense<[2.0, 2.0, -0.5]> : tensor<3xf32>
  %add = stablehlo.add %x, %y : tensor<3xf32>
  check.expect_almost_eq_const %add, dense<[9.5, -5.5, 1.5]> : tensor<3xf32>
  %atan2 = stablehlo.atan2 %x, %y : tensor<3xf32>
  check.expect_almost_eq_const %atan2, dense<[1.31019, -1.31019, 1.81577]> : tensor<3xf32>
  %divide = stablehlo.divide %x, %y : tensor<3xf32>
  check.expect_almost_eq_const %divide, dense<[3.75, -3.75, -4.0]> : tensor<3xf32>
  %maximum = stablehlo.maximum %x, %y : tensor<3xf32>
  check.expect_almost_eq_const %maximum, dense<[7.5, 2.0, 2.0]> : tensor<3xf32>
  %minimum = stablehlo.minimum %x, %y : tensor<3xf32>
  check.expect_almost_eq_const %minimum, dense<[2.0, -7.5, -0.5]> : tensor<3xf32>
  %multiply = stablehlo.multiply %x, %y : tensor<3xf32>
  check.expect_almost_eq_const %multiply, dense<[15.0, -15.0, -1.0]> : tensor<3xf32>
  %power = stablehlo.power %x, %y : tensor<3xf32>
  check.expect_almost_eq_const %power, dense<[56.25, 56.25, 0.707107]> : tensor<3xf32>
  %remainder = stablehlo.remainder %x, %y : tensor<3xf32>
  check.expect_almost_eq_const %remainder, dense<[1.5, -1.5, 0.0]> : tensor<3xf32>
  %subtract = stablehlo.subtract %x, %y : tensor<3xf32>
  check.expect_almost_eq_const %subtract, dense<[5.5, -9.5, 2.5]> : tensor<3xf32>
  return
}

func.func private @integer_arithmetic_wraps() {
  %x = stablehlo.constant dense<[100, -7, -128, 5]> : tensor<4xi8>
  %y = stablehlo.constant dense<[100, 2, -1, 0]> : tensor<4xi8>
  %add = stablehlo.add %x, %y : tensor<4xi8>
  check.expect_eq_const %add, dense<[-56, -5, 127, 5]> : tensor<4xi8>
  %divide = stablehlo.divide %x, %y : tensor<4xi8>
  check.expect_eq_const %divide, dense<[1, -3, -128, -1]> : tensor<4xi8>
  %multiply = stablehlo.multiply %x, %y : tensor<4xi8>
  check.expect_eq_const %multiply, dense<[16, -14, -128, 0]> : tensor<4xi8>
  %remainder = stablehlo.remainder %x, %y : tensor<4xi8>
  check.expect_eq_const %remainder, dense<[0, -1, 0, 5]> : tensor<4xi8>
  %subtract = stablehlo.subtract %x, %y : tensor<4xi8>
  check.expect_eq_const %subtract, dense<[0, -9, -127, 5]> : tensor<4xi8>
  %and = stablehlo.and %x, %y : tensor<4xi8>
  check.expect_eq_const %and, dense<[100, 0, -128, 0]> : tensor<4xi8>
  %or = stablehlo.or %x, %y : tensor<4xi8>
  check.expect_eq_const %or, dense<[100, -5, -1, 5]> : tensor<4xi8>
  %xor = stablehlo.xor %x, %y : tensor<4xi8>
  check.expect_eq_const %xor, dense<[0, -5, 127, 5]> : tensor<4xi8>
  return
}

func.func private @bits() {
  %x = stablehlo.constant dense<[1, 200, 96]> : tensor<3xui8>
  %y = stablehlo.constant dense<[7, 2, 9]> : tensor<3xui8>
  %count_leading_zeros = stablehlo.count_leading_zeros %x : tensor<3xui8>
  check.expect_eq_const %count_leading_zeros, dense<[7, 0, 1]> : tensor<3xui8>
  %not = stablehlo.not %x : tensor<3xui8>
  check.expect_eq_const %not, dense<[254, 55, 159]> : tensor<3xui8>
  %popcnt = stablehlo.popcnt %x : tensor<3xui8>
  check.expect_eq_const %popcnt, dense<[1, 3, 2]> : tensor<3xui8>
  %shift_left = stablehlo.shift_left %x, %y : tensor<3xui8>
  check.expect_eq_const %shift_left, dense<[128, 32, 0]> : tensor<3xui8>
  %shift_right_arithmetic = stablehlo.shift_right_arithmetic %x, %y : tensor<3xui8>
  check.expect_eq_const %shift_right_arithmetic, dense<[0, 242, 0]> : tensor<3xui8>
  %shift_right_logical = stablehlo.shift_right_logical %x, %y : tensor<3xui8>
  check.expect_eq_const %shift_right_logical, dense<[0, 50, 0]> : tensor<3xui8>
  return
}

func.func private @half_precision_rounds_each_step() {
  %x = stablehlo.constant dense<[256.0, 3.0]> : tensor<2xbf16>
  %y = stablehlo.constant dense<[1.0, 0.0078125]> : tensor<2xbf16>
  %add = stablehlo.add %x, %y : tensor<2xbf16>
  check.expect_almost_eq_const %add, dense<[256.0, 3.0]> : tensor<2xbf16>
  return
}

func.func private @comparisons() {
  %x = stablehlo.constant dense<[-0.0, 0x7FC00000, 1.0]> : tensor<3xf32>
  %y = stablehlo.constant dense<[0.0, 0x7F800000, 2.0]> : tensor<3xf32>
  %ieee = stablehlo.compare LT, %x, %y, FLOAT : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %ieee, dense<[false, false, true]> : tensor<3xi1>
  %total = stablehlo.compare LT, %x, %y, TOTALORDER : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %total, dense<[true, false, true]> : tensor<3xi1>
  %finite = stablehlo.is_finite %x : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %finite, dense<[true, false, true]> : tensor<3xi1>
  return
}

func.func private @scalars_stand_for_all_elements() {
  %x = stablehlo.constant dense<[-3, 2, 9]> : tensor<3xi32>
  %high = stablehlo.constant dense<[5, 1, 5]> : tensor<3xi32>
  %low = stablehlo.constant dense<0> : tensor<i32>
  %no = stablehlo.constant dense<false> : tensor<i1>
  %clamped = stablehlo.clamp %low, %x, %high : (tensor<i32>, tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %clamped, dense<[0, 1, 5]> : tensor<3xi32>
  %chosen = stablehlo.select %no, %x, %high : tensor<i1>, tensor<3xi32>
  check.expect_eq_const %chosen, dense<[5, 1, 5]> : tensor<3xi32>
  return
}

func.func private @conversions() {
  %x = stablehlo.constant dense<[-1.75, 0.0, 1.03125]> : tensor<3xf32>
  %integers = stablehlo.convert %x : (tensor<3xf32>) -> tensor<3xi16>
  check.expect_eq_const %integers, dense<[-1, 0, 1]> : tensor<3xi16>
  %truths = stablehlo.convert %x : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %truths, dense<[true, false, true]> : tensor<3xi1>
  %halves = stablehlo.bitcast_convert %x : (tensor<3xf32>) -> tensor<3x2xui16>
  check.expect_eq_const %halves, dense<[[0, 49120], [0, 0], [0, 16260]]> : tensor<3x2xui16>
  %coarse = stablehlo.reduce_precision %x, format = e5m2 : tensor<3xf32>
  check.expect_almost_eq_const %coarse, dense<[-1.75, 0.0, 1.0]> : tensor<3xf32>
  return
}

func.func @main() {
  call @float_functions() : () -> ()
  call @rounding_and_signs() : () -> ()
  call @float_arithmetic() : () -> ()
  call @integer_arithmetic_wraps() : () -> ()
  call @bits() : () -> ()
  call @half_precision_rounds_each_step() : () -> ()
  call @comparisons() : () -> ()
  call @scalars_stand_for_all_elements() : () -> ()
  call @conversions() : () -> ()
  return
}
