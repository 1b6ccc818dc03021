// RUN: quant-opt %s -stablehlo-prepare-lifting -stablehlo-normalize-layers --verify-numerics \
// RUN:   | FileCheck %s --implicit-check-not=stablehlo.einsum --implicit-check-not=stablehlo.dynamic_conv

// CHECK-LABEL: @weights_first
// CHECK:       %[[Y:.+]] = stablehlo.dot_general %arg0,
// CHECK:       %[[SUM:.+]] = stablehlo.add %[[Y]],
// CHECK:       %[[RELU:.+]] = stablehlo.maximum %[[SUM]],
// CHECK:       stablehlo.transpose %[[RELU]]
func.func @weights_first(%x: tensor<3x4xf32>) -> tensor<2x4xf32> {
  %w = stablehlo.constant dense<[[-0.1, 0.9, 0.9], [0.4, -0.5, -0.4]]> : tensor<2x3xf32>
  %bias = stablehlo.constant dense<[-0.1, -0.7]> : tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<2x4xf32>
  %0 = stablehlo.dot_general %w, %x, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %1 = stablehlo.broadcast_in_dim %bias, dims = [0] : (tensor<2xf32>) -> tensor<2x4xf32>
  %2 = stablehlo.add %0, %1 : tensor<2x4xf32>
  %3 = stablehlo.maximum %2, %zero : tensor<2x4xf32>
  return %3 : tensor<2x4xf32>
}

// CHECK-LABEL: @einsum_with_heads
// CHECK:       stablehlo.dot_general {{.*}} tensor<2x6xf32>)
func.func @einsum_with_heads(%x: tensor<?x2xf32>) -> tensor<3x?x2xf32> {
  %w = stablehlo.constant dense<[[[-0.1, 0.2, -0.9], [0.4, -0.9, 0.1]], [[-0.6, -0.5, 0.1], [0.4, -0.2, -0.3]]]> : tensor<2x2x3xf32>
  %0 = stablehlo.einsum %x, %w, config = "nc,hcd->dnh" : (tensor<?x2xf32>, tensor<2x2x3xf32>) -> tensor<3x?x2xf32>
  return %0 : tensor<3x?x2xf32>
}

// CHECK-LABEL: @padding_at_run_time
// CHECK:       stablehlo.dynamic_pad
// CHECK:       stablehlo.convolution
func.func @padding_at_run_time(%x: tensor<1x2x3xf32>, %padding: tensor<1x2xi32>) -> tensor<1x1x?xf32> {
  %w = stablehlo.constant dense<[[[-0.5], [-0.1]], [[0.7], [-0.5]]]> : tensor<2x2x1xf32>
  %0 = "stablehlo.dynamic_conv"(%x, %w, %padding) {dimension_numbers = #stablehlo.conv<[b, f, 0]x[0, i, o]->[b, f, 0]>, lhs_dilation = array<i64: 2>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<1x2x3xf32>, tensor<2x2x1xf32>, tensor<1x2xi32>) -> tensor<1x1x?xf32>
  return %0 : tensor<1x1x?xf32>
}

// CHECK-LABEL: @tied_weights
// CHECK:       stablehlo.dot_general %arg0, %[[W:[^,]+]], contracting_dims = [1] x [0]
// CHECK:       stablehlo.dot_general %{{.+}}, %[[W]], contracting_dims = [1] x [1]
func.func @tied_weights(%x: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %w = stablehlo.constant dense<[[-0.5, 0.1], [0.6, -0.1], [-0.1, -0.1]]> : tensor<3x2xf32>
  %t = stablehlo.transpose %w, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x3xf32>, tensor<3x2xf32>) -> tensor<1x2xf32>
  %1 = stablehlo.dot_general %0, %t, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x3xf32>) -> tensor<1x3xf32>
  return %1 : tensor<1x3xf32>
}
