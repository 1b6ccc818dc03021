// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %npy x.npy '<f4' 4,1,2  1 -0.51  -0.33 0.97  0.62 0.21  -0.93 -0.87
// RUN: %npy at.npy '<f4' 4,1,1  2000 777 1313 101

// The errors of both layers meet in a product. That of `content` is the larger where each starts, and
// that of `angles` after the cosine.
// RUN: quant-opt %s -quant-ptq='calibration=x.npy,at.npy' -o /dev/null \
// RUN:   | FileCheck %s --implicit-check-not='content (MatMul) stays'
// CHECK: angles (MatMul) stays in float: its result cannot survive 8 bits
func.func @main(%x: tensor<1x2xf32>, %at: tensor<1x1xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[0.81, 0.33], [0.77, 0.92]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %rates = "tf.Const"() {value = dense<[[1.0, 0.5]]> : tensor<1x2xf32>} : () -> tensor<1x2xf32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32> loc("content")
  %1 = "tf.MatMul"(%at, %rates) : (tensor<1x1xf32>, tensor<1x2xf32>) -> tensor<1x2xf32> loc("angles")
  %2 = "tf.Cos"(%1) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %3 = "tf.Mul"(%0, %2) : (tensor<1x2xf32>, tensor<1x2xf32>) -> tensor<1x2xf32>
  return %3 : tensor<1x2xf32>
}
