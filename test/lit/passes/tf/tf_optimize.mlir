// RUN: quant-opt %s -tf-optimize -o %t.mlir && FileCheck %s < %t.mlir
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --random-inputs --expect=%t.npy --tolerance=0

// CHECK-LABEL: @main
// CHECK:       %[[NARROW:.+]] = "tf.Reshape"(%arg0, {{.*}} -> tensor<1x3x1xf32>
// CHECK-NEXT:  %[[WIDE:.+]] = "tf.BroadcastTo"(%[[NARROW]], {{.*}} -> tensor<2x3x4xf32>
// CHECK-NEXT:  return %[[WIDE]]
func.func @main(%x: tensor<1x3x1x1xf32>) -> tensor<2x3x4xf32> {
  %wide = arith.constant dense<[2, 3, 1, 4]> : tensor<4xi32>
  %shape = arith.constant dense<[2, 3, 4]> : tensor<3xi32>
  %0 = "tf.BroadcastTo"(%x, %wide) : (tensor<1x3x1x1xf32>, tensor<4xi32>) -> tensor<2x3x1x4xf32>
  %1 = "tf.Reshape"(%0, %shape) : (tensor<2x3x1x4xf32>, tensor<3xi32>) -> tensor<2x3x4xf32>
  return %1 : tensor<2x3x4xf32>
}

// CHECK-LABEL: @reshape_joins_axes
// CHECK:       %[[WIDE:.+]] = "tf.BroadcastTo"(%arg0,
// CHECK-NEXT:  %[[JOINED:.+]] = "tf.Reshape"(%[[WIDE]],
// CHECK-NEXT:  return %[[JOINED]]
func.func @reshape_joins_axes(%x: tensor<1x3x1x1xf32>) -> tensor<2x12x1x1xf32> {
  %wide = arith.constant dense<[2, 3, 1, 4]> : tensor<4xi32>
  %shape = arith.constant dense<[2, 12, 1, 1]> : tensor<4xi32>
  %0 = "tf.BroadcastTo"(%x, %wide) : (tensor<1x3x1x1xf32>, tensor<4xi32>) -> tensor<2x3x1x4xf32>
  %1 = "tf.Reshape"(%0, %shape) : (tensor<2x3x1x4xf32>, tensor<4xi32>) -> tensor<2x12x1x1xf32>
  return %1 : tensor<2x12x1x1xf32>
}

// CHECK-LABEL: @operand_would_gain_axes
// CHECK:       %[[WIDE:.+]] = "tf.BroadcastTo"(%arg0,
// CHECK-NEXT:  %[[RESHAPED:.+]] = "tf.Reshape"(%[[WIDE]],
// CHECK-NEXT:  return %[[RESHAPED]]
func.func @operand_would_gain_axes(%x: tensor<3x1xf32>) -> tensor<3x1x4xf32> {
  %wide = arith.constant dense<[3, 4]> : tensor<2xi32>
  %shape = arith.constant dense<[3, 1, 4]> : tensor<3xi32>
  %0 = "tf.BroadcastTo"(%x, %wide) : (tensor<3x1xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  %1 = "tf.Reshape"(%0, %shape) : (tensor<3x4xf32>, tensor<3xi32>) -> tensor<3x1x4xf32>
  return %1 : tensor<3x1x4xf32>
}

// CHECK-LABEL: @multiplier_is_folded_too
// CHECK:       %[[W:.+]] = "tf.Const"() {{.*}}dense<9.000000e+00>
// CHECK-NEXT:  %[[CONV:.+]] = "tf.Conv2D"(%arg0, %[[W]])
// CHECK-NEXT:  return %[[CONV]]
!pixel = tensor<1x1x1x1xf32>
func.func @multiplier_is_folded_too(%x: !pixel) -> !pixel {
  %w = arith.constant dense<3.0> : !pixel
  %conv = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!pixel, !pixel) -> !pixel
  %y = "tf.Mul"(%conv, %w) : (!pixel, !pixel) -> !pixel
  return %y : !pixel
}
