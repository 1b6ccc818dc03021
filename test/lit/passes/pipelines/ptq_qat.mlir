// A model that was trained with FakeQuant ops needs no data.
// RUN: quant-opt %s -quant-ptq=method=qat -o %t.mlir && FileCheck %s < %t.mlir
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --random-inputs --expect=%t.npy --tolerance=0.02

// CHECK-LABEL: @main
// CHECK:       dense<{{\[}}[127, -64], [32, 95]]> : tensor<2x2xi8>
// CHECK-NOT:   FakeQuant
// CHECK:       f = @quantized_matmul_fn
func.func @main(%x: tensor<8x2xf32>) -> tensor<8x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.0, -0.503], [0.25, 0.75]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.0 : f32, max = 1.0 : f32} : (tensor<8x2xf32>) -> tensor<8x2xf32>
  %1 = "tf.FakeQuantWithMinMaxArgs"(%w) {min = -1.0 : f32, max = 1.0 : f32, narrow_range = true} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tf.MatMul"(%0, %1) : (tensor<8x2xf32>, tensor<2x2xf32>) -> tensor<8x2xf32>
  %3 = "tf.FakeQuantWithMinMaxArgs"(%2) {min = -2.0 : f32, max = 2.0 : f32} : (tensor<8x2xf32>) -> tensor<8x2xf32>
  return %3 : tensor<8x2xf32>
}
