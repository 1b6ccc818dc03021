// RUN: quant-opt %s -stablehlo-process-nchw-tensor -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: quant-run %s --entry=main --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=main --random-inputs --expect=%t.npy

// CHECK-LABEL: @main
// CHECK-DAG:   %[[W:.+]] = stablehlo.constant {{.*}} : tensor<1x2x2x2xf32>
// CHECK-DAG:   %[[ZERO:.+]] = stablehlo.constant {{.*}} : tensor<1x3x4x2xf32>
// CHECK:       %[[X:.+]] = stablehlo.transpose %arg0, dims = [0, 2, 3, 1]
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.convolution(%[[X]], %[[W]])
// CHECK-NEXT:  %[[RELU:.+]] = stablehlo.maximum %[[Y]], %[[ZERO]]
// CHECK-NEXT:  %[[BACK:.+]] = stablehlo.transpose %[[RELU]], dims = [0, 3, 1, 2]
// CHECK-NEXT:  return %[[BACK]]
func.func @main(%x: tensor<1x2x3x5xf32>) -> tensor<1x2x3x4xf32> {
  %w = stablehlo.constant dense<[[[[1.0, -2.0]], [[3.0, 4.0]]], [[[-5.0, 6.0]], [[7.0, 8.0]]]]> : tensor<2x2x1x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<1x2x3x4xf32>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3x5xf32>, tensor<2x2x1x2xf32>) -> tensor<1x2x3x4xf32>
  %relu = stablehlo.maximum %y, %zero : tensor<1x2x3x4xf32>
  return %relu : tensor<1x2x3x4xf32>
}
