// RUN: quant-run %s
// RUN: quant-opt %s -tf-stablehlo=fold-constants=false | quant-run -

// Transposed convolutions in three dimensions.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  %c0 = arith.constant dense<[1, 3, 2, 3, 1]> : tensor<5xi32>
  %c1 = arith.constant dense<[[[[[4.0, -3.0]], [[0.0, -2.0]]], [[[-4.0, 2.0]], [[-4.0, -2.0]]]],
      [[[[0.0, 0.0]], [[-3.0, 4.0]]], [[[2.0, 4.0]], [[-4.0, 2.0]]]]]> : tensor<2x2x2x1x2xf32>
  %c2 = arith.constant dense<[[[[[-2.0, 0.0], [4.0, -2.0]], [[2.0, -3.0], [-2.0, 4.0]]], [[[-1.0,
      0.0], [-2.0, -3.0]], [[-1.0, 1.0], [0.0, 2.0]]]]]> : tensor<1x2x2x2x2xf32>
  %0 = "tf.Conv3DBackpropInputV2"(%c0, %c1, %c2) {strides = [1, 2, 1, 2, 1], padding = "SAME"} :
      (tensor<5xi32>, tensor<2x2x2x1x2xf32>, tensor<1x2x2x2x2xf32>) -> tensor<1x3x2x3x1xf32>
  check.expect_eq_const %0, dense<[[[[[-8.0], [0.0], [22.0]], [[25.0], [14.0], [-40.0]]], [[[0.0],
      [6.0], [0.0]], [[-4.0], [-10.0], [0.0]]], [[[-4.0], [0.0], [1.0]], [[-3.0], [2.0], [-4.0]]]]]>
      : tensor<1x3x2x3x1xf32>
  %c3 = arith.constant dense<[1, 2, 3, 1, 2]> : tensor<5xi32>
  %c4 = arith.constant dense<[[[[[-1.0], [1.0]]]], [[[[2.0], [4.0]]]]]> : tensor<2x1x1x2x1xf32>
  %c5 = arith.constant dense<[[[[[-1.0, -4.0]]]]]> : tensor<1x1x1x1x2xf32>
  %1 = "tf.Conv3DBackpropInputV2"(%c3, %c4, %c5) {strides = [1, 1, 1, 1, 1], dilations = [1, 1, 2,
      1, 1], padding = "VALID", data_format = "NCDHW"} : (tensor<5xi32>, tensor<2x1x1x2x1xf32>,
      tensor<1x1x1x1x2xf32>) -> tensor<1x2x3x1x2xf32>
  check.expect_eq_const %1, dense<[[[[[1.0, 4.0]], [[0.0, 0.0]], [[-2.0, -8.0]]], [[[-1.0, -4.0]],
      [[0.0, 0.0]], [[-4.0, -16.0]]]]]> : tensor<1x2x3x1x2xf32>
  return
}
