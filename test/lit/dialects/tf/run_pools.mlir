// RUN: quant-run %s

// Pools, biases and normalizations.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  %image = arith.constant dense<[[[[-1.0, -5.0], [-5.0, -3.0], [-2.0, -1.0], [-1.0, -8.0]],
      [[-6.0, -1.0], [-7.0, -9.0], [-4.0, -3.0], [-3.0, -2.0]], [[-4.0, -8.0], [-2.0, -6.0],
      [-2.0, -2.0], [-1.0, -9.0]]]]> : tensor<1x3x4x2xf32>
  %planes = arith.constant dense<[[[[3.0, 1.0, 0.0, 3.0], [4.0, 0.0, -4.0, 2.0],
      [-2.0, -2.0, -3.0, -3.0]], [[4.0, -1.0, -4.0, -3.0], [-1.0, -1.0, -2.0, 4.0],
      [3.0, 1.0, 4.0, -1.0]]]]> : tensor<1x2x3x4xf32>

  // Padding is no zero to a maximum, and does not count in an average.
  %0 = "tf.MaxPool"(%image) <{ksize = [1, 2, 3, 1], strides = [1, 2, 2, 1], padding = "SAME"}>
      : (tensor<1x3x4x2xf32>) -> tensor<1x2x2x2xf32>
  check.expect_eq_const %0, dense<[[[[-1.0, -1.0], [-1.0, -1.0]], [[-2.0, -2.0],
      [-1.0, -2.0]]]]> : tensor<1x2x2x2xf32>
  %1 = "tf.AvgPool"(%image) <{ksize = [1, 2, 3, 1], strides = [1, 2, 2, 1], padding = "SAME"}>
      : (tensor<1x3x4x2xf32>) -> tensor<1x2x2x2xf32>
  check.expect_almost_eq_const %1, dense<[[[[-4.1666665, -3.6666667], [-2.5, -3.5]],
      [[-2.6666667, -5.3333335], [-1.5, -5.5]]]]> : tensor<1x2x2x2xf32>
  %2 = "tf.MaxPool"(%image) <{ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1],
      padding = "EXPLICIT", explicit_paddings = [0, 0, 1, 0, 1, 1, 0, 0]}>
      : (tensor<1x3x4x2xf32>) -> tensor<1x2x3x2xf32>
  check.expect_eq_const %2, dense<[[[[-1.0, -5.0], [-2.0, -1.0], [-1.0, -8.0]], [[-4.0, -1.0],
      [-2.0, -2.0], [-1.0, -2.0]]]]> : tensor<1x2x3x2xf32>
  %c0 = arith.constant dense<[1, 2, 2, 1]> : tensor<4xi32>
  %c1 = arith.constant dense<[1, 1, 2, 1]> : tensor<4xi32>
  %3 = "tf.MaxPoolV2"(%image, %c0, %c1) <{padding = "VALID"}>
      : (tensor<1x3x4x2xf32>, tensor<4xi32>, tensor<4xi32>) -> tensor<1x2x2x2xf32>
  check.expect_eq_const %3, dense<[[[[-1.0, -1.0], [-1.0, -1.0]], [[-2.0, -1.0],
      [-1.0, -2.0]]]]> : tensor<1x2x2x2xf32>

  // NCHW.
  %4 = "tf.AvgPool"(%planes) <{ksize = [1, 1, 2, 2], strides = [1, 1, 1, 2],
      padding = "VALID", data_format = "NCHW"}> : (tensor<1x2x3x4xf32>) -> tensor<1x2x2x2xf32>
  check.expect_eq_const %4, dense<[[[[2.0, 0.25], [0.0, -2.0]], [[0.25, -1.25],
      [0.5, 1.25]]]]> : tensor<1x2x2x2xf32>
  %c2 = arith.constant dense<[10.0, 20.0]> : tensor<2xf32>
  %5 = "tf.BiasAdd"(%planes, %c2) <{data_format = "NCHW"}>
      : (tensor<1x2x3x4xf32>, tensor<2xf32>) -> tensor<1x2x3x4xf32>
  check.expect_eq_const %5, dense<[[[[13.0, 11.0, 10.0, 13.0], [14.0, 10.0, 6.0, 12.0],
      [8.0, 8.0, 7.0, 7.0]], [[24.0, 19.0, 16.0, 17.0], [19.0, 19.0, 18.0, 24.0],
      [23.0, 21.0, 24.0, 19.0]]]]> : tensor<1x2x3x4xf32>
  %volume = arith.constant dense<[[[[[-3.0], [-2.0], [-4.0]], [[4.0], [-3.0], [0.0]]], [[[-3.0],
      [4.0], [-3.0]], [[0.0], [4.0], [0.0]]]]]> : tensor<1x2x2x3x1xf32>

  // Three spatial axes.
  %6 = "tf.MaxPool3D"(%volume) <{ksize = [1, 2, 2, 2, 1], strides = [1, 2, 2, 2, 1],
      padding = "SAME"}> : (tensor<1x2x2x3x1xf32>) -> tensor<1x1x1x2x1xf32>
  check.expect_eq_const %6, dense<[[[[[4.0], [0.0]]]]]> : tensor<1x1x1x2x1xf32>
  %small = arith.constant dense<[[[[4.0, 4.0], [2.0, 2.0]], [[1.0, 1.0],
      [3.0, -1.0]]]]> : tensor<1x2x2x2xf32>

  // Batch norm with given statistics, and with those of the batch.
  %c3 = arith.constant dense<[2.0, 0.5]> : tensor<2xf32>
  %c4 = arith.constant dense<[1.0, -1.0]> : tensor<2xf32>
  %c5 = arith.constant dense<[0.5, 3.0]> : tensor<2xf32>
  %c6 = arith.constant dense<[4.0, 0.25]> : tensor<2xf32>
  %7:6 = "tf.FusedBatchNormV3"(%small, %c3, %c4, %c5, %c6) <{epsilon = 0.01 : f32,
      is_training = false}> : (tensor<1x2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>,
      tensor<2xf32>) -> (tensor<1x2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>,
      tensor<2xf32>, tensor<f32>)
  check.expect_almost_eq_const %7#0, dense<[[[[4.495633, -0.019419312], [2.4981284, -1.9805807]],
      [[1.4993762, -2.9611614], [3.496881, -4.9223228]]]]> : tensor<1x2x2x2xf32>
  %8:6 = "tf.FusedBatchNormV3"(%small, %c3, %c4, %c5, %c6) <{epsilon = 0.01 : f32,
      exponential_avg_factor = 0.25 : f32}>
      : (tensor<1x2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>,
      tensor<2xf32>) -> (tensor<1x2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>,
      tensor<2xf32>, tensor<f32>)
  check.expect_almost_eq_const %8#0, dense<[[[[3.6726124, -0.307689], [0.10912919, -0.8615378]],
      [[-1.6726124, -1.1384622], [1.8908708, -1.692311]]]]> : tensor<1x2x2x2xf32>
  check.expect_almost_eq_const %8#1, dense<[1.0, 2.625]> : tensor<2xf32>
  check.expect_almost_eq_const %8#2, dense<[3.4166667, 1.2708334]> : tensor<2xf32>
  %deep = arith.constant dense<[[[[4.0, 3.0, -1.0, -1.0],
      [2.0, 4.0, -4.0, -4.0]]]]> : tensor<1x1x2x4xf32>
  %9 = "tf.LRN"(%deep) <{depth_radius = 1, alpha = 0.5 : f32, beta = 0.75 : f32}>
      : (tensor<1x1x2x4xf32>) -> tensor<1x1x2x4xf32>
  check.expect_almost_eq_const %9, dense<[[[[0.5679494, 0.41450062, -0.245649, -0.59460354],
      [0.33112004, 0.43953636, -0.35777086, -0.47777492]]]]> : tensor<1x1x2x4xf32>
  return
}
