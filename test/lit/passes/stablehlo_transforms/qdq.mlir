// RUN: quant-opt %s -stablehlo-legalize-quantized-op-to-qdq --verify-numerics --numerics-min-sqnr=60 -o %t
// RUN: FileCheck %s --check-prefix=QDQ < %t
// RUN: quant-opt %t -stablehlo-legalize-qdq-to-quantized-op --verify-numerics --numerics-min-sqnr=60 | FileCheck %s

!x = tensor<2x2x!quant.uniform<i8:f32, 0.5:3>>
!w = tensor<2x2x!quant.uniform<i8:f32, 0.25>>
!y = tensor<2x2x!quant.uniform<i8:f32, 16.0>>

// QDQ-LABEL: @product
// QDQ-NEXT:  %[[MOVED:.+]] = stablehlo.transpose %arg0
// QDQ-NEXT:  %[[X:.+]] = stablehlo.uniform_dequantize %[[MOVED]]
// QDQ-NEXT:  %[[W:.+]] = stablehlo.uniform_dequantize %arg1
// QDQ-NEXT:  %[[Y:.+]] = stablehlo.dot_general %[[X]], %[[W]]
// QDQ-NEXT:  stablehlo.uniform_quantize %[[Y]]
// CHECK-LABEL: @product
// CHECK-NEXT:  %[[MOVED:.+]] = stablehlo.transpose %arg0
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.dot_general %[[MOVED]], %arg1
// CHECK-NEXT:  return %[[Y]]
func.func @product(%x: !x, %w: !w) -> !y {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (!x) -> !x
  %1 = stablehlo.dot_general %0, %w, contracting_dims = [1] x [0] : (!x, !w) -> !y
  return %1 : !y
}

// A quantized product may not have a zero point in its rhs.
// CHECK-LABEL: @invalid_when_fused
// CHECK:       stablehlo.dot_general {{.*}} -> tensor<2x2xf32>
func.func @invalid_when_fused(%x: !x) -> !y {
  %0 = stablehlo.uniform_dequantize %x : (!x) -> tensor<2x2xf32>
  %1 = stablehlo.dot_general %0, %0, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.uniform_quantize %1 : (tensor<2x2xf32>) -> !y
  return %2 : !y
}
