// RUN: quant-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @arithmetic_is_folded
// CHECK-NEXT:  %[[SUM:.+]] = "tfl.pseudo_const"() <{value = dense<[0.000000e+00, 6.000000e+00]>
// CHECK-NEXT:  return %[[SUM]]
func.func @arithmetic_is_folded() -> tensor<2xf32> {
  %x = "tfl.pseudo_const"() {value = dense<[-1.0, 4.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tfl.add"(%x, %x) {fused_activation_function = "RELU6"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @weights_stay_small
// CHECK:       %[[REAL:.+]] = "tfl.dequantize"
// CHECK-NEXT:  return %[[REAL]]
func.func @weights_stay_small() -> tensor<2xf32> {
  %x = "tfl.pseudo_const"() {value = dense<[-1.0, 4.0]> : tensor<2xf16>} : () -> tensor<2xf16>
  %y = "tfl.dequantize"(%x) : (tensor<2xf16>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
