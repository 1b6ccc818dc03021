// RUN: bash %S/Inputs/run_each.sh %s %t
// RUN: quant-opt %t.tflite | FileCheck %s

// A file holds the levels, still in 4 bits, and the scales as floats.
// CHECK: "tfl.pseudo_qconst"{{.*}} : tensor<2x2x2xi4>
// CHECK-NOT: {0:1, 1:2}
!rows = !quant.uniform<i4:f32:{0:1, 1:2}, {{0.5, 0.25}, {1.0, 2.0}}>
!columns = !quant.uniform<i4:f32:{0:2}, {{0.5:1}, {2.0:-1}}>

func.func @dense() -> tensor<1x2xf32> {
  %x = arith.constant dense<[[1.0, 10.0, 100.0, 1000.0]]> : tensor<1x4xf32>
  %w = "tfl.pseudo_qconst"() {value = dense<[[1, 2, 3, 4], [5, 6, 7, -7]]> : tensor<2x4xi4>} : () -> tensor<2x4x!rows>
  %none = "tfl.no_value"() : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) : (tensor<1x4xf32>, tensor<2x4x!rows>, none) -> tensor<1x2xf32>
  check.expect_eq_const %y, dense<[[1085.5, -12535.0]]> : tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

func.func @zero_points() -> tensor<4x1xf32> {
  %w = "tfl.pseudo_qconst"() {value = dense<[[1], [2], [3], [4]]> : tensor<4x1xi4>} : () -> tensor<4x1x!columns>
  %y = "tfl.dequantize"(%w) : (tensor<4x1x!columns>) -> tensor<4x1xf32>
  check.expect_eq_const %y, dense<[[0.0], [0.5], [8.0], [10.0]]> : tensor<4x1xf32>
  return %y : tensor<4x1xf32>
}
