// Two layers with shared square weights, and ops that round.
func.func @main(%x: tensor<64x4xf32>) -> tensor<64x4xf32> {
  %w = "tf.Const"() <{value = dense<[[0.5, -0.3, 0.8, 0.1], [-0.7, 0.2, 0.4, -0.9], [0.3, 0.6, -0.2, 0.7], [0.9, -0.4, -0.6, 0.2]]> : tensor<4x4xf32>}> : () -> tensor<4x4xf32>
  %c = "tf.Const"() <{value = dense<[1.3, 0.7, -2.1, 0.9]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.Neg"(%x) : (tensor<64x4xf32>) -> tensor<64x4xf32> loc("input/Neg")
  %1 = "tf.MatMul"(%0, %w) : (tensor<64x4xf32>, tensor<4x4xf32>) -> tensor<64x4xf32> loc("first/MatMul")
  %2 = "tf.Mul"(%1, %c) : (tensor<64x4xf32>, tensor<4xf32>) -> tensor<64x4xf32> loc("first/Mul")
  %3 = "tf.FakeQuantWithMinMaxArgs"(%2) <{min = -2.0 : f32, max = 3.1 : f32}> : (tensor<64x4xf32>) -> tensor<64x4xf32> loc("first/FakeQuant")
  %4 = "tf.MatMul"(%3, %w) : (tensor<64x4xf32>, tensor<4x4xf32>) -> tensor<64x4xf32> loc("second/MatMul")
  %5 = "tf.Round"(%4) : (tensor<64x4xf32>) -> tensor<64x4xf32> loc("second/Round")
  %6 = "tf.Tanh"(%5) : (tensor<64x4xf32>) -> tensor<64x4xf32> loc("second/Tanh")
  %7 = "tf.AddV2"(%6, %3) : (tensor<64x4xf32>, tensor<64x4xf32>) -> tensor<64x4xf32> loc("output/Add")
  return %7 : tensor<64x4xf32>
}
