// RUN: quant-opt %s -stablehlo-canonicalize-dynamism --verify-numerics -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @pad
// CHECK: stablehlo.pad %arg0, %arg1, low = [1], high = [1], interior = [1]
func.func @pad(%x: tensor<2xf32>, %v: tensor<f32>) -> tensor<?xf32> {
  %one = stablehlo.constant dense<1> : tensor<1xi64>
  %0 = stablehlo.dynamic_pad %x, %v, %one, %one, %one : (tensor<2xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @slice_of_known_size
// CHECK: stablehlo.dynamic_slice %arg0, %{{.+}}, sizes = [3]
func.func @slice_of_known_size(%x: tensor<16xf32>, %at: tensor<1xi64>) -> tensor<3xf32> {
  %one = stablehlo.constant dense<1> : tensor<1xi64>
  %size = stablehlo.constant dense<3> : tensor<1xi64>
  %end = stablehlo.add %size, %at : tensor<1xi64>
  %0 = stablehlo.real_dynamic_slice %x, %at, %end, %one : (tensor<16xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @convolution
// CHECK: stablehlo.convolution
// CHECK-SAME{LITERAL}: stride = [2], pad = [[1, 2]]
func.func @convolution(%x: tensor<1x4x1xf32>, %w: tensor<2x1x1xf32>) -> tensor<1x3x1xf32> {
  %padding = stablehlo.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%x, %w, %padding) {dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, window_strides = array<i64: 2>, feature_group_count = 1, batch_group_count = 1} : (tensor<1x4x1xf32>, tensor<2x1x1xf32>, tensor<1x2xi32>) -> tensor<1x3x1xf32>
  return %0 : tensor<1x3x1xf32>
}

// CHECK-LABEL: @custom_call
// CHECK: stablehlo.custom_call @Sharding(%arg0) :
func.func @custom_call(%x: tensor<2xf32>) -> tensor<2xf32> {
  %shape = stablehlo.constant dense<2> : tensor<1xi64>
  %0 = stablehlo.custom_call @Sharding(%x, %shape) {indices_of_shape_operands = dense<1> : tensor<1xi64>} : (tensor<2xf32>, tensor<1xi64>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @dynamic_result_is_kept
// CHECK: stablehlo.dynamic_reshape
func.func @dynamic_result_is_kept(%x: tensor<2xf32>) -> tensor<?xf32> {
  %shape = stablehlo.constant dense<2> : tensor<1xi64>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<2xf32>, tensor<1xi64>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
