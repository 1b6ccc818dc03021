// RUN: quant-run %s

// The expected values are those that XLA computes, except for the broadcasting ops and ragged_dot.

func.func private @functions() {
  %x = stablehlo.constant dense<[0.25, 0.75]> : tensor<2xf32>
  %acos = chlo.acos %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %acos, dense<[1.31812, 0.722734]> : tensor<2xf32>
  %asin = chlo.asin %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %asin, dense<[0.25268, 0.848062]> : tensor<2xf32>
  %asinh = chlo.asinh %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %asinh, dense<[0.247466, 0.693147]> : tensor<2xf32>
  %atan = chlo.atan %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %atan, dense<[0.244979, 0.643501]> : tensor<2xf32>
  %atanh = chlo.atanh %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %atanh, dense<[0.255413, 0.972955]> : tensor<2xf32>
  %bessel_i1e = chlo.bessel_i1e %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %bessel_i1e, dense<[0.0981126, 0.189888]> : tensor<2xf32>
  %cosh = chlo.cosh %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %cosh, dense<[1.03141, 1.29468]> : tensor<2xf32>
  %digamma = chlo.digamma %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %digamma, dense<[-4.22745, -1.08586]> : tensor<2xf32>
  %erf = chlo.erf %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %erf, dense<[0.276326, 0.711156]> : tensor<2xf32>
  %erf_inv = chlo.erf_inv %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %erf_inv, dense<[0.225312, 0.81342]> : tensor<2xf32>
  %erfc = chlo.erfc %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %erfc, dense<[0.723674, 0.288844]> : tensor<2xf32>
  %lgamma = chlo.lgamma %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %lgamma, dense<[1.28802, 0.203281]> : tensor<2xf32>
  %sinh = chlo.sinh %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %sinh, dense<[0.252612, 0.822317]> : tensor<2xf32>
  %square = chlo.square %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %square, dense<[0.0625, 0.5625]> : tensor<2xf32>
  %tan = chlo.tan %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %tan, dense<[0.255342, 0.931596]> : tensor<2xf32>
  %n = stablehlo.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %acosh = chlo.acosh %n : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %acosh, dense<[1.31696, 1.76275]> : tensor<2xf32>
  %q = stablehlo.constant dense<[1.5, 4.0]> : tensor<2xf32>
  %polygamma = chlo.polygamma %n, %q : tensor<2xf32>, tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %polygamma, dense<[-0.828797, 0.0448654]> : tensor<2xf32>
  %zeta = chlo.zeta %n, %q : tensor<2xf32>, tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %zeta, dense<[0.934802, 0.0400199]> : tensor<2xf32>
  return
}

func.func private @infinities() {
  %x = stablehlo.constant dense<[0xFF800000, 1.0, 0x7F800000]> : tensor<3xf32>
  %is_inf = chlo.is_inf %x : tensor<3xf32> -> tensor<3xi1>
  check.expect_eq_const %is_inf, dense<[true, false, true]> : tensor<3xi1>
  %is_neg_inf = chlo.is_neg_inf %x : tensor<3xf32> -> tensor<3xi1>
  check.expect_eq_const %is_neg_inf, dense<[true, false, false]> : tensor<3xi1>
  %is_pos_inf = chlo.is_pos_inf %x : tensor<3xf32> -> tensor<3xi1>
  check.expect_eq_const %is_pos_inf, dense<[false, false, true]> : tensor<3xi1>
  return
}

func.func private @top_k() {
  %x = stablehlo.constant dense<[3.0, 9.0, -1.0, 9.0]> : tensor<4xf32>
  %values, %indices = chlo.top_k(%x, k = 3) : tensor<4xf32> -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_almost_eq_const %values, dense<[9.0, 9.0, 3.0]> : tensor<3xf32>
  check.expect_eq_const %indices, dense<[1, 3, 0]> : tensor<3xi32>
  return
}

func.func private @broadcasting() {
  %x = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %v = stablehlo.constant dense<[2, 30]> : tensor<2xi32>
  %along_rows = chlo.broadcast_add %x, %v : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %along_rows, dense<[[3, 32], [5, 34]]> : tensor<2x2xi32>
  %along_columns = chlo.broadcast_subtract %v, %x {broadcast_dimensions = array<i64: 0>} : (tensor<2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %along_columns, dense<[[1, 0], [27, 26]]> : tensor<2x2xi32>
  %less = chlo.broadcast_compare %x, %v {comparison_direction = #chlo<comparison_direction LT>} : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xi1>
  %sevens = "chlo.constant_like"(%v) <{value = 7 : i32}> : (tensor<2xi32>) -> tensor<2xi32>
  %chosen = chlo.broadcast_select %less, %x, %sevens : (tensor<2x2xi1>, tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %chosen, dense<[[1, 2], [7, 4]]> : tensor<2x2xi32>
  return
}

func.func private @ragged_dots() {
  %x = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %w = stablehlo.constant dense<[[[1], [0]], [[0], [10]]]> : tensor<2x2x1xi32>
  %sizes = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %rows = "chlo.ragged_dot"(%x, %w, %sizes) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}> : (tensor<3x2xi32>, tensor<2x2x1xi32>, tensor<2xi32>) -> tensor<3x1xi32>
  check.expect_eq_const %rows, dense<[[1], [40], [60]]> : tensor<3x1xi32>
  %ones = stablehlo.constant dense<1> : tensor<3xi32>
  %sums = "chlo.ragged_dot"(%x, %ones, %sizes) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [0]>}> : (tensor<3x2xi32>, tensor<3xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %sums, dense<[[1, 2], [8, 10]]> : tensor<2x2xi32>
  return
}

func.func @main() {
  call @functions() : () -> ()
  call @infinities() : () -> ()
  call @top_k() : () -> ()
  call @broadcasting() : () -> ()
  call @ragged_dots() : () -> ()
  return
}
