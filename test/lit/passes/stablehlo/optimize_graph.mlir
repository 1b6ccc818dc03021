// RUN: quant-opt %s -optimize-graph | FileCheck %s
// RUN: quant-opt %s -tf-optimize-graph | FileCheck %s

!sum = tensor<2x!quant.uniform<i32:f32, 0.01>>
!signed = tensor<2x!quant.uniform<i8:f32, 0.5:-7>>
!positive = tensor<2x!quant.uniform<i8:f32, 0.5:-128>>

// CHECK-LABEL: @requantization_goes
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.uniform_dequantize %arg0
// CHECK-NEXT:  return %[[Y]]
func.func @requantization_goes(%x: !sum) -> tensor<2xf32> {
  %q = stablehlo.uniform_quantize %x : (!sum) -> !signed
  %y = stablehlo.uniform_dequantize %q : (!signed) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @relu_stays
// CHECK-NEXT:  %[[Q:.+]] = stablehlo.uniform_quantize %arg0
// CHECK-NEXT:  stablehlo.uniform_dequantize %[[Q]]
func.func @relu_stays(%x: !sum) -> tensor<2xf32> {
  %q = stablehlo.uniform_quantize %x : (!sum) -> !positive
  %y = stablehlo.uniform_dequantize %q : (!positive) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @rounding_of_floats_stays
// CHECK-NEXT:  %[[Q:.+]] = stablehlo.uniform_quantize %arg0
// CHECK-NEXT:  stablehlo.uniform_dequantize %[[Q]]
func.func @rounding_of_floats_stays(%x: tensor<2xf32>) -> tensor<2xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> !signed
  %y = stablehlo.uniform_dequantize %q : (!signed) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
