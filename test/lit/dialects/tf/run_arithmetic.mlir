// RUN: quant-run %s

// Elementwise ops, broadcasts and reductions.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  %x = arith.constant dense<[-2.5, -1.5, -0.5, 0.0, 0.5, 1.5, 2.5, 7.0]> : tensor<8xf32>

  // Round takes ties to the even neighbour; a cast to an integer truncates.
  %0 = "tf.Round"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_eq_const %0, dense<[-2.0, -2.0, -0.0, 0.0, 0.0, 2.0, 2.0, 7.0]> : tensor<8xf32>
  %1 = "tf.Cast"(%x) : (tensor<8xf32>) -> tensor<8xi8>
  check.expect_eq_const %1, dense<[-2, -1, 0, 0, 0, 1, 2, 7]> : tensor<8xi8>

  // Activations.
  %2 = "tf.Relu6"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_eq_const %2, dense<[0.0, 0.0, 0.0, 0.0, 0.5, 1.5, 2.5, 6.0]> : tensor<8xf32>
  %3 = "tf.LeakyRelu"(%x) <{alpha = 0.25 : f32}> : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_eq_const %3, dense<[-0.625, -0.375, -0.125, 0.0, 0.5, 1.5, 2.5, 7.0]> : tensor<8xf32>
  %4 = "tf.Elu"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_almost_eq_const %4, dense<[-0.917915, -0.77686983, -0.39346933, 0.0, 0.5, 1.5, 2.5,
      7.0]> : tensor<8xf32>
  %5 = "tf.Selu"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_almost_eq_const %5, dense<[-1.6137857, -1.3658143, -0.69175816, 0.0, 0.5253505,
      1.5760515, 2.6267526, 7.354907]> : tensor<8xf32>
  %6 = "tf.Softplus"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_almost_eq_const %6, dense<[0.07888973, 0.20141326, 0.474077, 0.6931472, 0.9740769,
      1.7014133, 2.5788898, 7.0009117]> : tensor<8xf32>
  %7 = "tf.Softsign"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_almost_eq_const %7, dense<[-0.71428573, -0.6, -0.33333334, 0.0, 0.33333334, 0.6,
      0.71428573, 0.875]> : tensor<8xf32>
  %8 = "tf.Sigmoid"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_almost_eq_const %8, dense<[0.07585817, 0.18242553, 0.37754068, 0.5, 0.62245935,
      0.81757444, 0.9241418, 0.99908894]> : tensor<8xf32>
  %9 = "tf.Erfc"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_almost_eq_const %9, dense<[1.999593, 1.9661051, 1.5205, 1.0, 0.47950011,
      0.033894856, 0.00040695202, 4.1838257e-23]> : tensor<8xf32>
  %10 = "tf.Softmax"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_almost_eq_const %10, dense<[0.00007349638, 0.00019978388, 0.00054306886,
      0.0008953692, 0.0014762144, 0.0040127663, 0.01090783, 0.9818916]> : tensor<8xf32>
  %11 = "tf.LogSoftmax"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  check.expect_almost_eq_const %11, dense<[-9.518274, -8.518274, -7.5182743, -7.0182743,
      -6.5182743, -5.5182743, -4.5182743, -0.018274395]> : tensor<8xf32>

  // With Truncate, a narrower float drops the bits instead of rounding.
  %c0 = arith.constant dense<[1.0117188, -1.0117188]> : tensor<2xf32>
  %12 = "tf.Cast"(%c0) <{Truncate = true}> : (tensor<2xf32>) -> tensor<2xbf16>
  check.expect_eq_const %12, dense<[1.0078125, -1.0078125]> : tensor<2xbf16>
  %13 = "tf.Cast"(%c0) : (tensor<2xf32>) -> tensor<2xbf16>
  check.expect_eq_const %13, dense<[1.015625, -1.015625]> : tensor<2xbf16>
  %column = arith.constant dense<[[7], [-7]]> : tensor<2x1xi32>
  %row = arith.constant dense<[2, -2, 7]> : tensor<3xi32>

  // Both operands broadcast. The divisions differ for negative numbers.
  %14 = "tf.Div"(%column, %row) : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %14, dense<[[3, -3, 1], [-3, 3, -1]]> : tensor<2x3xi32>
  %15 = "tf.FloorDiv"(%column, %row) : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %15, dense<[[3, -4, 1], [-4, 3, -1]]> : tensor<2x3xi32>
  %16 = "tf.FloorMod"(%column, %row) : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %16, dense<[[1, -1, 0], [1, -1, 0]]> : tensor<2x3xi32>
  %17 = "tf.Mod"(%column, %row) : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %17, dense<[[1, 1, 0], [-1, -1, 0]]> : tensor<2x3xi32>
  %18 = "tf.SquaredDifference"(%column, %row) : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %18, dense<[[25, 81, 0], [81, 25, 196]]> : tensor<2x3xi32>
  %19 = "tf.Less"(%column, %row) : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi1>
  check.expect_eq_const %19, dense<[[false, false, false], [true, true, true]]> : tensor<2x3xi1>
  %c1 = arith.constant dense<[2.0]> : tensor<1xf32>
  %20 = "tf.TruncateDiv"(%x, %c1) : (tensor<8xf32>, tensor<1xf32>) -> tensor<8xf32>
  check.expect_eq_const %20, dense<[-1.0, -0.0, -0.0, 0.0, 0.0, 0.0, 1.0, 3.0]> : tensor<8xf32>
  %c2 = arith.constant dense<[1.0, 1.0]> : tensor<2xf32>
  %c3 = arith.constant dense<[0.0, 4.0]> : tensor<2xf32>
  %21 = "tf.DivNoNan"(%c2, %c3) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_eq_const %21, dense<[0.0, 0.25]> : tensor<2xf32>
  %c4 = arith.constant dense<[0.0, 1.0]> : tensor<2xf32>
  %22 = "tf.Xdivy"(%c4, %c3) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_eq_const %22, dense<[0.0, 0.25]> : tensor<2xf32>

  // Shifts are cut to the width.
  %c5 = arith.constant dense<[1, 40, -1]> : tensor<3xi32>
  %23 = "tf.RightShift"(%column, %c5) : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %23, dense<[[3, 0, 7], [-4, -1, -7]]> : tensor<2x3xi32>
  %24 = "tf.LeftShift"(%column, %c5) : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %24, dense<[[14, -2147483648, 7], [-14, -2147483648, -7]]> : tensor<2x3xi32>

  // Shapes that do not fit can be unequal instead of an error.
  %c6 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %25 = "tf.Equal"(%row, %c6) <{incompatible_shape_error = false}>
      : (tensor<3xi32>, tensor<2xi32>) -> tensor<i1>
  check.expect_eq_const %25, dense<false> : tensor<i1>
  %m = arith.constant dense<[[-2.0, -1.0, -3.0], [0.0, 0.0, 4.0]]> : tensor<2x3xf32>
  %n = arith.constant dense<[[2.0, -2.0, 3.0], [3.0, 2.0, 2.0]]> : tensor<2x3xf32>

  // Select chooses rows, and SelectV2 broadcasts.
  %c7 = arith.constant dense<[true, false]> : tensor<2xi1>
  %26 = "tf.Select"(%c7, %m, %n) : (tensor<2xi1>, tensor<2x3xf32>,
      tensor<2x3xf32>) -> tensor<2x3xf32>
  check.expect_eq_const %26, dense<[[-2.0, -1.0, -3.0], [3.0, 2.0, 2.0]]> : tensor<2x3xf32>
  %c8 = arith.constant dense<[true, false, true]> : tensor<3xi1>
  %c9 = arith.constant dense<0.0> : tensor<f32>
  %27 = "tf.SelectV2"(%c8, %m, %c9) : (tensor<3xi1>, tensor<2x3xf32>,
      tensor<f32>) -> tensor<2x3xf32>
  check.expect_eq_const %27, dense<[[-2.0, 0.0, -3.0], [0.0, 0.0, 4.0]]> : tensor<2x3xf32>
  %c10 = arith.constant dense<-1.0> : tensor<f32>
  %c11 = arith.constant dense<2.0> : tensor<f32>
  %28 = "tf.ClipByValue"(%x, %c10, %c11)
      : (tensor<8xf32>, tensor<f32>, tensor<f32>) -> tensor<8xf32>
  check.expect_eq_const %28, dense<[-1.0, -1.0, -0.5, 0.0, 0.5, 1.5, 2.0, 2.0]> : tensor<8xf32>
  %29 = "tf.AddN"(%m, %n, %m) : (tensor<2x3xf32>, tensor<2x3xf32>,
      tensor<2x3xf32>) -> tensor<2x3xf32>
  check.expect_eq_const %29, dense<[[-2.0, -4.0, -3.0], [3.0, 2.0, 10.0]]> : tensor<2x3xf32>
  %t = arith.constant dense<[[[-2.0, 2.0], [-3.0, 1.0], [4.0, 4.0]], [[-2.0, -2.0], [1.0, -1.0],
      [2.0, -3.0]]]> : tensor<2x3x2xf32>

  // Reductions.
  %c12 = arith.constant dense<[0, -1]> : tensor<2xi32>
  %30 = "tf.Sum"(%t, %c12) : (tensor<2x3x2xf32>, tensor<2xi32>) -> tensor<3xf32>
  check.expect_eq_const %30, dense<[-4.0, -2.0, 7.0]> : tensor<3xf32>
  %c13 = arith.constant dense<1> : tensor<i32>
  %31 = "tf.Mean"(%t, %c13) <{keep_dims = true}>
      : (tensor<2x3x2xf32>, tensor<i32>) -> tensor<2x1x2xf32>
  check.expect_almost_eq_const %31, dense<[[[-0.33333334, 2.3333333]],
      [[0.33333334, -2.0]]]> : tensor<2x1x2xf32>
  %32 = "tf.Max"(%t, %c6) : (tensor<2x3x2xf32>, tensor<2xi32>) -> tensor<2xf32>
  check.expect_eq_const %32, dense<[4.0, 2.0]> : tensor<2xf32>
  %c14 = arith.constant dense<0> : tensor<i32>
  %33 = "tf.Prod"(%m, %c14) : (tensor<2x3xf32>, tensor<i32>) -> tensor<3xf32>
  check.expect_eq_const %33, dense<[-0.0, -0.0, -12.0]> : tensor<3xf32>
  %bytes = arith.constant dense<[100, 100, -7]> : tensor<3xi8>
  %34 = "tf.Mean"(%bytes, %c14) : (tensor<3xi8>, tensor<i32>) -> tensor<i8>
  check.expect_eq_const %34, dense<64> : tensor<i8>
  %c15 = arith.constant dense<-1> : tensor<i32>
  %35 = "tf.Cumsum"(%m, %c15) <{exclusive = true, reverse = true}>
      : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x3xf32>
  check.expect_eq_const %35, dense<[[-4.0, -3.0, 0.0], [4.0, 4.0, 0.0]]> : tensor<2x3xf32>

  // Of equal elements, the first wins.
  %c16 = arith.constant dense<[1.0, 5.0, 5.0, 0.0]> : tensor<4xf32>
  %36 = "tf.ArgMax"(%c16, %c14) : (tensor<4xf32>, tensor<i32>) -> tensor<i32>
  check.expect_eq_const %36, dense<1> : tensor<i32>
  %c17 = arith.constant dense<3> : tensor<i32>
  %37:2 = "tf.TopKV2"(%c16, %c17) : (tensor<4xf32>, tensor<i32>) -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq_const %37#0, dense<[5.0, 5.0, 1.0]> : tensor<3xf32>
  check.expect_eq_const %37#1, dense<[1, 2, 0]> : tensor<3xi32>

  // Products.
  %38 = "tf.MatMul"(%m, %n) <{transpose_a = true}>
      : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<3x3xf32>
  check.expect_eq_const %38, dense<[[-4.0, 4.0, -6.0], [-2.0, 2.0, -3.0],
      [6.0, 14.0, -1.0]]> : tensor<3x3xf32>
  %39 = "tf.BatchMatMulV2"(%t, %m) <{adj_x = true, adj_y = true}>
      : (tensor<2x3x2xf32>, tensor<2x3xf32>) -> tensor<2x2x2xf32>
  check.expect_eq_const %39, dense<[[[-5.0, 16.0], [-17.0, 16.0]], [[-3.0, 8.0],
      [14.0, -12.0]]]> : tensor<2x2x2xf32>
  %40 = "tf.Einsum"(%t, %m) <{equation = "abc,cb->ca"}>
      : (tensor<2x3x2xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
  check.expect_eq_const %40, dense<[[-5.0, -3.0], [16.0, -12.0]]> : tensor<2x2xf32>
  %u = arith.constant dense<[[[-3.0, -4.0], [0.0, -3.0]]]> : tensor<1x2x2xf32>
  %41 = "tf.Einsum"(%t, %u) <{equation = "...ij,...jk->...ki"}>
      : (tensor<2x3x2xf32>, tensor<1x2x2xf32>) -> tensor<2x2x3xf32>
  check.expect_eq_const %41, dense<[[[6.0, 9.0, -12.0], [2.0, 9.0, -28.0]], [[6.0, -3.0, -6.0],
      [14.0, -1.0, 1.0]]]> : tensor<2x2x3xf32>
  %42 = "tf.Einsum"(%t) <{equation = "abc->ca"}> : (tensor<2x3x2xf32>) -> tensor<2x2xf32>
  check.expect_eq_const %42, dense<[[-1.0, 1.0], [7.0, -6.0]]> : tensor<2x2xf32>
  return
}
