// RUN: quant-opt %s -stablehlo-defer-activation-transpose -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: quant-run %s --entry=bias_relu_pool --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=bias_relu_pool --random-inputs --expect=%t.npy

// CHECK-LABEL: @bias_relu_pool
// CHECK:       %[[SUM:.+]] = stablehlo.add %arg0,
// CHECK:       %[[RELU:.+]] = stablehlo.maximum %[[SUM]],
// CHECK:       %[[POOL:.+]] = "stablehlo.reduce_window"(%[[RELU]],
// CHECK-SAME:  window_dilations = array<i64: 1, 1, 2, 1>, window_dimensions = array<i64: 1, 3, 2, 1>}
// CHECK:       %[[BACK:.+]] = stablehlo.transpose %[[POOL]], dims = [0, 3, 1, 2]
// CHECK:       return %[[BACK]]
func.func @bias_relu_pool(%x: tensor<1x4x5x2xf32>) -> tensor<1x2x2x3xf32> {
  %b = stablehlo.constant dense<[0.5, -0.5]> : tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<1x2x4x5xf32>
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %t = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x4x5x2xf32>) -> tensor<1x2x4x5xf32>
  %bias = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<2xf32>) -> tensor<1x2x4x5xf32>
  %sum = stablehlo.add %t, %bias : tensor<1x2x4x5xf32>
  %relu = stablehlo.maximum %sum, %zero : tensor<1x2x4x5xf32>
  %pool = "stablehlo.reduce_window"(%relu, %lowest) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %m = stablehlo.maximum %p, %q : tensor<f32>
    stablehlo.return %m : tensor<f32>
  }) {window_dimensions = array<i64: 1, 1, 3, 2>, window_dilations = array<i64: 1, 1, 1, 2>}
      : (tensor<1x2x4x5xf32>, tensor<f32>) -> tensor<1x2x2x3xf32>
  return %pool : tensor<1x2x2x3xf32>
}

// CHECK-LABEL: @addend_is_no_constant
// CHECK-NEXT:  %[[T:.+]] = stablehlo.transpose %arg0
// CHECK-NEXT:  stablehlo.add %[[T]], %arg1
func.func @addend_is_no_constant(%x: tensor<1x4x5x2xf32>, %y: tensor<1x2x4x5xf32>) -> tensor<1x2x4x5xf32> {
  %t = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x4x5x2xf32>) -> tensor<1x2x4x5xf32>
  %sum = stablehlo.add %t, %y : tensor<1x2x4x5xf32>
  return %sum : tensor<1x2x4x5xf32>
}

// CHECK-LABEL: @other_permutation
// CHECK:       %[[T:.+]] = stablehlo.transpose %arg0
// CHECK-NEXT:  stablehlo.add %[[T]],
func.func @other_permutation(%x: tensor<1x5x4x2xf32>) -> tensor<1x2x4x5xf32> {
  %c = stablehlo.constant dense<1.0> : tensor<1x2x4x5xf32>
  %t = stablehlo.transpose %x, dims = [0, 3, 2, 1] : (tensor<1x5x4x2xf32>) -> tensor<1x2x4x5xf32>
  %sum = stablehlo.add %t, %c : tensor<1x2x4x5xf32>
  return %sum : tensor<1x2x4x5xf32>
}

// CHECK-LABEL: @window_sums
// CHECK-NEXT:  %[[T:.+]] = stablehlo.transpose %arg0
// CHECK-NEXT:  "stablehlo.reduce_window"(%[[T]],
func.func @window_sums(%x: tensor<1x4x5x2xf32>, %zero: tensor<f32>) -> tensor<1x2x1x1xf32> {
  %t = stablehlo.transpose %x, dims = [0, 3, 1, 2] : (tensor<1x4x5x2xf32>) -> tensor<1x2x4x5xf32>
  %pool = "stablehlo.reduce_window"(%t, %zero) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %s = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %s : tensor<f32>
  }) {window_dimensions = array<i64: 1, 1, 4, 5>} : (tensor<1x2x4x5xf32>, tensor<f32>) -> tensor<1x2x1x1xf32>
  return %pool : tensor<1x2x1x1xf32>
}
