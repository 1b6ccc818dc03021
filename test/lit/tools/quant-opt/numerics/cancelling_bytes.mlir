// RUN: quant-opt %s -quant-propagate-quantize-type --verify-numerics -o /dev/null 2>&1 | %all_checked

// The square of this matrix is zero, so a result in floats is nothing but rounding error.
func.func @main(%stored: tensor<2x2xi8> {numerics.input = dense<[[-1, -1], [1, 1]]> : tensor<2x2xi8>}) -> tensor<2x2xf32> {
  %w = "tf.PartitionedCall"(%stored) {f = @composite_dequantize_uniform} : (tensor<2x2xi8>) -> tensor<2x2xf32>
  %0 = "tf.XlaDotV2"(%w, %w) {dimension_numbers = "\0A\01\01\12\01\00", precision_config = ""}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "tf.Neg"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

func.func private @composite_dequantize_uniform(%stored: tensor<*xi8>) -> tensor<*xf32> {
  %scale = "tf.Const"() {value = dense<0.01> : tensor<f32>} : () -> tensor<f32>
  %steps = "tf.Cast"(%stored) : (tensor<*xi8>) -> tensor<*xf32>
  %real = "tf.Mul"(%steps, %scale) : (tensor<*xf32>, tensor<f32>) -> tensor<*xf32>
  return %real : tensor<*xf32>
}
