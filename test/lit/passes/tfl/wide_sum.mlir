// LiteRT's sum of 16 bits fails unless its result has the scale of its input.
// RUN: %npy %t.npy '<f4' 2,2 1 2 -3 4
// RUN: quant-opt %s -quant-ptq='calibration=%t.npy activation-bits=16' | FileCheck %s

// CHECK: "tfl.sum"{{.*}} -> tensor<f32>
// CHECK: (tfl.sum) stays in float: LiteRT has no kernel of 16 bits for it
func.func @main(%x: tensor<2xf32>) -> tensor<f32> {
  %axis = "tfl.pseudo_const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %y = "tfl.sum"(%x, %axis) {keep_dims = false} : (tensor<2xf32>, tensor<1xi32>) -> tensor<f32>
  return %y : tensor<f32>
}
