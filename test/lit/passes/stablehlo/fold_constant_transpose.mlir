// RUN: quant-opt %s -stablehlo-fold-constant-transpose -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: quant-run %s --entry=three_axes --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=three_axes --random-inputs --expect=%t.npy

// CHECK-LABEL: @three_axes
// CHECK-NEXT:  %[[C:.+]] = stablehlo.constant {{.*}} : tensor<3x1x2xf32>
// CHECK-NEXT:  return %[[C]]
func.func @three_axes() -> tensor<3x1x2xf32> {
  %c = stablehlo.constant dense<[[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]]> : tensor<1x2x3xf32>
  %t = stablehlo.transpose %c, dims = [2, 0, 1] : (tensor<1x2x3xf32>) -> tensor<3x1x2xf32>
  return %t : tensor<3x1x2xf32>
}

// CHECK-LABEL: @integers_stay
// CHECK:       stablehlo.transpose
func.func @integers_stay() -> tensor<2x1xi32> {
  %c = stablehlo.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %t = stablehlo.transpose %c, dims = [1, 0] : (tensor<1x2xi32>) -> tensor<2x1xi32>
  return %t : tensor<2x1xi32>
}

// CHECK-LABEL: @elided_weights_stay
// CHECK:       stablehlo.transpose
func.func @elided_weights_stay() -> tensor<2x1xf32> {
  %c = stablehlo.constant dense_resource<__elided__> : tensor<1x2xf32>
  %t = stablehlo.transpose %c, dims = [1, 0] : (tensor<1x2xf32>) -> tensor<2x1xf32>
  return %t : tensor<2x1xf32>
}
