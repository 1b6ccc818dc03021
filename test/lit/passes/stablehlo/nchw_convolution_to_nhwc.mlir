// RUN: quant-opt %s -stablehlo-nchw-convolution-to-nhwc -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: quant-run %s --entry=grouped --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=grouped --random-inputs --expect=%t.npy

// CHECK-LABEL: @grouped
// CHECK-DAG:   %[[X:.+]] = stablehlo.transpose %arg0, dims = [0, 2, 3, 1]
// CHECK-DAG:   %[[W:.+]] = stablehlo.transpose %arg1, dims = [2, 3, 1, 0]
// CHECK:       %[[Y:.+]] = stablehlo.convolution(%[[X]], %[[W]]) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]
// CHECK:       %[[BACK:.+]] = stablehlo.transpose %[[Y]], dims = [0, 3, 1, 2]
// CHECK:       return %[[BACK]]
func.func @grouped(%x: tensor<1x4x5x7xf32>, %w: tensor<6x2x2x3xf32>) -> tensor<1x6x5x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1],
      window = {stride = [1, 2], pad = [[1, 0], [0, 0]]}
      {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x4x5x7xf32>, tensor<6x2x2x3xf32>) -> tensor<1x6x5x3xf32>
  return %y : tensor<1x6x5x3xf32>
}

// CHECK-LABEL: @other_kernel_layout
// CHECK-NOT:   transpose
// CHECK:       return
func.func @other_kernel_layout(%x: tensor<1x2x3x3xf32>, %w: tensor<2x4x1x1xf32>) -> tensor<1x4x3x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[i, o, 0, 1]->[b, f, 0, 1], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3x3xf32>, tensor<2x4x1x1xf32>) -> tensor<1x4x3x3xf32>
  return %y : tensor<1x4x3x3xf32>
}

!w = tensor<4x2x1x1x!quant.uniform<i8:f32, 0.5>>

// CHECK-LABEL: @quantized
// CHECK-NOT:   transpose
// CHECK:       return
func.func @quantized(%x: tensor<1x2x3x3xf32>, %w: !w) -> tensor<1x4x3x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3x3xf32>, !w) -> tensor<1x4x3x3xf32>
  return %y : tensor<1x4x3x3xf32>
}
