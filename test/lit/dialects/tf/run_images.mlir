// RUN: quant-run %s

// Resizing, and moving blocks between axes.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  %image = arith.constant dense<[[[[0.0], [8.0], [4.0]], [[16.0], [2.0],
      [6.0]]]]> : tensor<1x2x3x1xf32>

  // The three ways of placing pixels.
  %c0 = arith.constant dense<[3, 5]> : tensor<2xi32>
  %0 = "tf.ResizeBilinear"(%image, %c0) : (tensor<1x2x3x1xf32>,
      tensor<2xi32>) -> tensor<1x3x5x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[0.0], [4.8], [7.2], [4.7999997], [4.0]],
      [[10.666667], [6.6666665], [4.2666664], [5.0666666], [5.3333335]], [[16.0], [7.5999994],
      [2.8000002], [5.2000003], [6.0]]]]> : tensor<1x3x5x1xf32>
  %1 = "tf.ResizeBilinear"(%image, %c0) <{align_corners = true}>
      : (tensor<1x2x3x1xf32>, tensor<2xi32>) -> tensor<1x3x5x1xf32>
  check.expect_almost_eq_const %1, dense<[[[[0.0], [4.0], [8.0], [6.0], [4.0]], [[8.0], [6.5],
      [5.0], [5.0], [5.0]], [[16.0], [9.0], [2.0], [4.0], [6.0]]]]> : tensor<1x3x5x1xf32>
  %2 = "tf.ResizeBilinear"(%image, %c0) <{half_pixel_centers = true}>
      : (tensor<1x2x3x1xf32>, tensor<2xi32>) -> tensor<1x3x5x1xf32>
  check.expect_almost_eq_const %2, dense<[[[[0.0], [3.2000003], [8.0], [5.5999994], [4.0]],
      [[8.0], [6.8], [5.0], [5.0], [5.0]], [[16.0], [10.4], [2.0], [4.4000006],
      [6.0]]]]> : tensor<1x3x5x1xf32>

  // The three ways of placing pixels.
  %3 = "tf.ResizeNearestNeighbor"(%image, %c0)
      : (tensor<1x2x3x1xf32>, tensor<2xi32>) -> tensor<1x3x5x1xf32>
  check.expect_eq_const %3, dense<[[[[0.0], [0.0], [8.0], [8.0], [4.0]], [[0.0], [0.0], [8.0],
      [8.0], [4.0]], [[16.0], [16.0], [2.0], [2.0], [6.0]]]]> : tensor<1x3x5x1xf32>
  %4 = "tf.ResizeNearestNeighbor"(%image, %c0) <{align_corners = true}>
      : (tensor<1x2x3x1xf32>, tensor<2xi32>) -> tensor<1x3x5x1xf32>
  check.expect_eq_const %4, dense<[[[[0.0], [8.0], [8.0], [4.0], [4.0]], [[16.0], [2.0], [2.0],
      [6.0], [6.0]], [[16.0], [2.0], [2.0], [6.0], [6.0]]]]> : tensor<1x3x5x1xf32>
  %5 = "tf.ResizeNearestNeighbor"(%image, %c0) <{half_pixel_centers = true}>
      : (tensor<1x2x3x1xf32>, tensor<2xi32>) -> tensor<1x3x5x1xf32>
  check.expect_eq_const %5, dense<[[[[0.0], [0.0], [8.0], [4.0], [4.0]], [[16.0], [16.0], [2.0],
      [6.0], [6.0]], [[16.0], [16.0], [2.0], [6.0], [6.0]]]]> : tensor<1x3x5x1xf32>
  %blocks = arith.constant dense<[[[[0, 1], [2, 3], [4, 5], [6, 7]], [[8, 9], [10, 11], [12, 13],
      [14, 15]]]]> : tensor<1x2x4x2xi32>
  %deep = arith.constant dense<[[[[0, 1, 2, 3, 4, 5, 6, 7],
      [8, 9, 10, 11, 12, 13, 14, 15]]]]> : tensor<1x1x2x8xi32>

  // Blocks and channels.
  %6 = "tf.SpaceToDepth"(%blocks) <{block_size = 2}> : (tensor<1x2x4x2xi32>) -> tensor<1x1x2x8xi32>
  check.expect_eq_const %6, dense<[[[[0, 1, 2, 3, 8, 9, 10, 11],
      [4, 5, 6, 7, 12, 13, 14, 15]]]]> : tensor<1x1x2x8xi32>
  %7 = "tf.DepthToSpace"(%deep) <{block_size = 2}> : (tensor<1x1x2x8xi32>) -> tensor<1x2x4x2xi32>
  check.expect_eq_const %7, dense<[[[[0, 1], [2, 3], [8, 9], [10, 11]], [[4, 5], [6, 7],
      [12, 13], [14, 15]]]]> : tensor<1x2x4x2xi32>
  %planes = arith.constant dense<[[[[0, 1]], [[2, 3]], [[4, 5]], [[6, 7]], [[8, 9]], [[10, 11]],
      [[12, 13]], [[14, 15]]]]> : tensor<1x8x1x2xi32>
  %8 = "tf.DepthToSpace"(%planes) <{block_size = 2, data_format = "NCHW"}>
      : (tensor<1x8x1x2xi32>) -> tensor<1x2x2x4xi32>
  check.expect_eq_const %8, dense<[[[[0, 4, 1, 5], [8, 12, 9, 13]], [[2, 6, 3, 7],
      [10, 14, 11, 15]]]]> : tensor<1x2x2x4xi32>
  %9 = "tf.SpaceToDepth"(%blocks) <{block_size = 2, data_format = "NCHW"}>
      : (tensor<1x2x4x2xi32>) -> tensor<1x8x2x1xi32>
  check.expect_eq_const %9, dense<[[[[0], [4]], [[8], [12]], [[1], [5]], [[9], [13]], [[2], [6]],
      [[10], [14]], [[3], [7]], [[11], [15]]]]> : tensor<1x8x2x1xi32>

  // Blocks and the batch.
  %c1 = arith.constant dense<[2, 2]> : tensor<2xi32>
  %c2 = arith.constant dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>
  %10 = "tf.SpaceToBatchND"(%image, %c1, %c2)
      : (tensor<1x2x3x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<4x1x2x1xf32>
  check.expect_eq_const %10, dense<[[[[0.0], [8.0]]], [[[0.0], [4.0]]], [[[0.0], [2.0]]],
      [[[16.0], [6.0]]]]> : tensor<4x1x2x1xf32>
  %batch = arith.constant dense<[[[[0], [1]]], [[[2], [3]]], [[[4], [5]]], [[[6],
      [7]]]]> : tensor<4x1x2x1xi32>
  %11 = "tf.BatchToSpaceND"(%batch, %c1, %c2)
      : (tensor<4x1x2x1xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<1x2x3x1xi32>
  check.expect_eq_const %11, dense<[[[[2], [1], [3]], [[6], [5], [7]]]]> : tensor<1x2x3x1xi32>

  // Patches.
  %12 = "tf.ExtractImagePatches"(%blocks) <{ksizes = [1, 2, 2, 1], strides = [1, 2, 2, 1],
      rates = [1, 1, 2, 1], padding = "SAME"}> : (tensor<1x2x4x2xi32>) -> tensor<1x1x2x8xi32>
  check.expect_eq_const %12, dense<[[[[0, 1, 4, 5, 8, 9, 12, 13],
      [4, 5, 0, 0, 12, 13, 0, 0]]]]> : tensor<1x1x2x8xi32>
  return
}
