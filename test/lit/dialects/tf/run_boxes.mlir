// RUN: quant-run %s

// Non-max suppression.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  // Of two equal scores the first wins. Corners come in any order, and a box may be empty.
  %c0 = arith.constant dense<[[0.0, 0.0, 1.0, 1.0], [0.0, 0.125, 1.0, 1.125], [1.0, 0.875, 0.0,
      -0.125], [0.0, 2.0, 1.0, 3.0], [0.0, 2.5, 1.0, 3.5], [2.0, 2.0, 2.0, 2.0]]> : tensor<6x4xf32>
  %c1 = arith.constant dense<[0.5, 0.875, 0.625, 0.875, 0.25, 0.125]> : tensor<6xf32>
  %c2 = arith.constant dense<9> : tensor<i32>
  %c3 = arith.constant dense<0.5> : tensor<f32>
  %0 = "tf.NonMaxSuppressionV2"(%c0, %c1, %c2, %c3) : (tensor<6x4xf32>, tensor<6xf32>, tensor<i32>,
      tensor<f32>) -> tensor<4xi32>
  check.expect_eq_const %0, dense<[1, 3, 4, 5]> : tensor<4xi32>
  %c4 = arith.constant dense<0.75> : tensor<f32>
  %c5 = arith.constant dense<0.25> : tensor<f32>
  %1 = "tf.NonMaxSuppressionV3"(%c0, %c1, %c2, %c4, %c5) : (tensor<6x4xf32>, tensor<6xf32>,
      tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<3xi32>
  check.expect_eq_const %1, dense<[1, 3, 2]> : tensor<3xi32>
  %c6 = arith.constant dense<2> : tensor<i32>
  %c7 = arith.constant dense<0.0> : tensor<f32>
  %2:2 = "tf.NonMaxSuppressionV4"(%c0, %c1, %c6, %c3, %c7) : (tensor<6x4xf32>, tensor<6xf32>,
      tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<2xi32>, tensor<i32>)
  check.expect_eq_const %2#0, dense<[1, 3]> : tensor<2xi32>
  check.expect_eq_const %2#1, dense<2> : tensor<i32>
  %c8 = arith.constant dense<5> : tensor<i32>
  %3:2 = "tf.NonMaxSuppressionV4"(%c0, %c1, %c8, %c5, %c7) {pad_to_max_output_size = true} :
      (tensor<6x4xf32>, tensor<6xf32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<5xi32>,
      tensor<i32>)
  check.expect_eq_const %3#0, dense<[1, 3, 5, 0, 0]> : tensor<5xi32>
  check.expect_eq_const %3#1, dense<3> : tensor<i32>

  // With a sigma, an overlap only lowers a score.
  %c9 = arith.constant dense<6> : tensor<i32>
  %c10 = arith.constant dense<0.1> : tensor<f32>
  %4:3 = "tf.NonMaxSuppressionV5"(%c0, %c1, %c9, %c3, %c10, %c3) {pad_to_max_output_size = true} :
      (tensor<6x4xf32>, tensor<6xf32>, tensor<i32>, tensor<f32>, tensor<f32>, tensor<f32>) ->
      (tensor<6xi32>, tensor<6xf32>, tensor<i32>)
  check.expect_eq_const %4#0, dense<[1, 3, 2, 4, 0, 5]> : tensor<6xi32>
  check.expect_almost_eq_const %4#1, dense<[0.875, 0.875, 0.43605, 0.22371, 0.14912, 0.125]> :
      tensor<6xf32>
  check.expect_eq_const %4#2, dense<6> : tensor<i32>
  %5:3 = "tf.NonMaxSuppressionV5"(%c0, %c1, %c9, %c3, %c7, %c7) : (tensor<6x4xf32>, tensor<6xf32>,
      tensor<i32>, tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<4xi32>, tensor<4xf32>,
      tensor<i32>)
  check.expect_eq_const %5#0, dense<[1, 3, 4, 5]> : tensor<4xi32>
  check.expect_almost_eq_const %5#1, dense<[0.875, 0.875, 0.25, 0.125]> : tensor<4xf32>
  check.expect_eq_const %5#2, dense<4> : tensor<i32>

  // Boxes that the classes share, and boxes for each class.
  %c11 = arith.constant dense<[[[[0.0, 0.0, 1.0, 1.0]], [[0.0, 0.125, 1.0, 1.125]], [[1.0, 0.875,
      0.0, -0.125]], [[0.0, 2.0, 1.0, 3.0]], [[0.0, 2.5, 1.0, 3.5]], [[2.0, 2.0, 2.0, 2.0]]],
      [[[0.0, 0.0, 0.25, 0.25]], [[0.0, 0.03125, 0.25, 0.28125]], [[0.25, 0.21875, 0.0, -0.03125]],
      [[0.0, 0.5, 0.25, 0.75]], [[0.0, 0.625, 0.25, 0.875]], [[0.5, 0.5, 0.5, 0.5]]]]> :
      tensor<2x6x1x4xf32>
  %c12 = arith.constant dense<[[[0.0, 0.4375], [0.28125, 0.03125], [0.09375, 0.21875], [0.1875,
      0.5625], [0.40625, 0.34375], [0.71875, 0.53125]], [[0.65625, 0.6875], [0.46875, 0.5], [0.0625,
      0.625], [0.375, 0.3125], [0.59375, 0.125], [0.15625, 0.25]]]> : tensor<2x6x2xf32>
  %c13 = arith.constant dense<3> : tensor<i32>
  %6:4 = "tf.CombinedNonMaxSuppression"(%c11, %c12, %c6, %c13, %c3, %c3) : (tensor<2x6x1x4xf32>,
      tensor<2x6x2xf32>, tensor<i32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<2x3x4xf32>,
      tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xi32>)
  check.expect_almost_eq_const %6#0, dense<[[[1.0, 1.0, 1.0, 1.0], [0.0, 1.0, 1.0, 1.0], [1.0, 1.0,
      1.0, 1.0]], [[0.0, 0.0, 0.25, 0.25], [0.0, 0.0, 0.25, 0.25], [0.0, 0.625, 0.25, 0.875]]]> :
      tensor<2x3x4xf32>
  check.expect_almost_eq_const %6#1, dense<[[0.71875, 0.5625, 0.53125], [0.6875, 0.65625, 0.59375]]>
      : tensor<2x3xf32>
  check.expect_eq_const %6#2, dense<[[0.0, 1.0, 1.0], [1.0, 0.0, 0.0]]> : tensor<2x3xf32>
  check.expect_eq_const %6#3, dense<[3, 3]> : tensor<2xi32>
  %c14 = arith.constant dense<[[[[0.0, 0.0, 1.0, 1.0], [0.0, 2.0, 1.0, 3.0]], [[0.0, 0.125, 1.0,
      1.125], [0.0, 2.5, 1.0, 3.5]], [[1.0, 0.875, 0.0, -0.125], [2.0, 2.0, 2.0, 2.0]]]]> :
      tensor<1x3x2x4xf32>
  %c15 = arith.constant dense<[[[0.0, 0.4375], [0.28125, 0.03125], [0.09375, 0.21875]]]> :
      tensor<1x3x2xf32>
  %7:4 = "tf.CombinedNonMaxSuppression"(%c14, %c15, %c6, %c2, %c3, %c7) {pad_per_class = true,
      clip_boxes = false} : (tensor<1x3x2x4xf32>, tensor<1x3x2xf32>, tensor<i32>, tensor<i32>,
      tensor<f32>, tensor<f32>) -> (tensor<1x4x4xf32>, tensor<1x4xf32>, tensor<1x4xf32>,
      tensor<1xi32>)
  check.expect_almost_eq_const %7#0, dense<[[[0.0, 2.0, 1.0, 3.0], [0.0, 0.125, 1.0, 1.125], [2.0,
      2.0, 2.0, 2.0], [0.0, 0.0, 0.0, 0.0]]]> : tensor<1x4x4xf32>
  check.expect_almost_eq_const %7#1, dense<[[0.4375, 0.28125, 0.21875, 0.0]]> : tensor<1x4xf32>
  check.expect_eq_const %7#2, dense<[[1.0, 0.0, 1.0, 0.0]]> : tensor<1x4xf32>
  check.expect_eq_const %7#3, dense<[3]> : tensor<1xi32>
  return
}
