// No gradient passes through an argmax, yet the layer that gives its scores decides the result.
// RUN: %npy %t.npy '<f4' 4,1,2  1 -0.51  -0.33 0.97  0.62 0.21  -0.93 -0.87
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-calibrate=data=%t.npy \
// RUN:   -quant-rank-layers=data=%t.npy | FileCheck %s
// CHECK:      share alone dB layer
// CHECK-NEXT: scores
// CHECK-NEXT: values
func.func @main(%x: tensor<1x2xf32>) -> (tensor<1x2xf32>, tensor<1xi32>) {
  %v = "tf.Const"() {value = dense<[[0.81, 0.33], [-0.47, 0.92]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %w = "tf.Const"() {value = dense<[[0.33, 0.81], [0.92, -0.47]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.MatMul"(%x, %v) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32> loc("values")
  %1 = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32> loc("scores")
  %2 = "tf.ArgMax"(%1, %axis) : (tensor<1x2xf32>, tensor<i32>) -> tensor<1xi32>
  return %0, %2 : tensor<1x2xf32>, tensor<1xi32>
}
