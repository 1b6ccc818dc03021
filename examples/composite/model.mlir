// Finds the edges in an 8x8 digit, with an op that only library.mlir defines.
func.func @main(%image: tensor<1x8x8x1xf32>) -> tensor<1x4x4x2xf32> {
  %filter = "tf.Const"() <{value = dense<[[[[1.0, 1.0]], [[-1.0, 1.0]]], [[[1.0, -1.0]], [[-1.0, -1.0]]]]> : tensor<2x2x1x2xf32>}> : () -> tensor<2x2x1x2xf32>
  %bias = "tf.Const"() <{value = dense<[0.25, -0.25]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %edges = "tf.FusedConv"(%image, %filter, %bias) {stride = 2, padding = "VALID", activation = "RELU"}
      : (tensor<1x8x8x1xf32>, tensor<2x2x1x2xf32>, tensor<2xf32>) -> tensor<1x4x4x2xf32> loc("edges")
  return %edges : tensor<1x4x4x2xf32>
}
