// RUN: quant-opt %s -quant-convert-to-tfl --verify-numerics --numerics-seed=1 -o /dev/null 2>&1 | FileCheck %s

// Two powers that are finite can have an infinite sum, which gives zeros where LiteRT's softmax
// gives halves.
// CHECK: warning: {{.*}} recognize_softmax, but only for NaN or infinity
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %powers = stablehlo.exponential %x : tensor<2x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = stablehlo.reduce(%powers init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2x2xf32>, tensor<f32>) -> tensor<2xf32>
  %spread = stablehlo.broadcast_in_dim %sums, dims = [0] : (tensor<2xf32>) -> tensor<2x2xf32>
  %y = stablehlo.divide %powers, %spread : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
