// RUN: quant-opt %s -stablehlo-merge-fusion-with-dequantize | FileCheck %s

!x = tensor<2x2x!quant.uniform<i8:f32, 0.5>>
!sum = tensor<2x2x!quant.uniform<i32:f32, 0.25>>
!y = tensor<2x2x!quant.uniform<i8:f32, 0.02:-128>>

// Only the second call is merged, so it gets a copy of the function.
// CHECK-LABEL: @shared_function
// CHECK-NEXT:  %[[KEPT:.+]] = call @quantized_dot_general_with_relu6_fn({{.*}} -> tensor<2x2x!quant
// CHECK-NEXT:  %[[MERGED:.+]] = call @quantized_dot_general_with_relu6_fn_0({{.*}} -> tensor<2x2xf32>
// CHECK-NEXT:  return %[[KEPT]], %[[MERGED]]
// CHECK:       func.func private @quantized_dot_general_with_relu6_fn(
// CHECK:       stablehlo.uniform_quantize
// CHECK:       func.func private @quantized_dot_general_with_relu6_fn_0(
// CHECK-DAG:   %[[ZERO:.+]] = stablehlo.constant dense<0.0
// CHECK-DAG:   %[[SIX:.+]] = stablehlo.constant dense<6.0
// CHECK:       %[[SUM:.+]] = stablehlo.dot_general
// CHECK-NEXT:  %[[REAL:.+]] = stablehlo.uniform_dequantize %[[SUM]]
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.clamp %[[ZERO]], %[[REAL]], %[[SIX]]
// CHECK-NEXT:  return %[[Y]]
func.func @shared_function(%x: !x) -> (!y, tensor<2x2xf32>) {
  %a = call @quantized_dot_general_with_relu6_fn(%x) : (!x) -> !y
  %b = call @quantized_dot_general_with_relu6_fn(%x) : (!x) -> !y
  %real = stablehlo.uniform_dequantize %b : (!y) -> tensor<2x2xf32>
  return %a, %real : !y, tensor<2x2xf32>
}
func.func private @quantized_dot_general_with_relu6_fn(%x: !x) -> !y {
  %sum = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (!x, !x) -> !sum
  %y = stablehlo.uniform_quantize %sum : (!sum) -> !y
  return %y : !y
}

// CHECK-LABEL: @only_caller
// CHECK-NEXT:  call @quantized_dot_general_with_relu_fn({{.*}} -> tensor<2x2xf32>
// CHECK:       %[[REAL:.+]] = stablehlo.uniform_dequantize
// CHECK-NEXT:  chlo.broadcast_maximum %[[REAL]]
func.func @only_caller(%x: !x) -> tensor<2x2xf32> {
  %y = call @quantized_dot_general_with_relu_fn(%x) : (!x) -> !y
  %real = stablehlo.uniform_dequantize %y : (!y) -> tensor<2x2xf32>
  return %real : tensor<2x2xf32>
}
func.func private @quantized_dot_general_with_relu_fn(%x: !x) -> !y {
  %sum = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (!x, !x) -> !sum
  %y = stablehlo.uniform_quantize %sum : (!sum) -> !y
  return %y : !y
}

// CHECK-LABEL: @no_requantization
// CHECK-NEXT:  %[[Y:.+]] = call @quantized_add_fn
// CHECK-NEXT:  stablehlo.uniform_dequantize %[[Y]]
func.func @no_requantization(%x: !x) -> tensor<2x2xf32> {
  %y = call @quantized_add_fn(%x) : (!x) -> !y
  %real = stablehlo.uniform_dequantize %y : (!y) -> tensor<2x2xf32>
  return %real : tensor<2x2xf32>
}
func.func private @quantized_add_fn(%x: !x) -> !y {
  %y = stablehlo.add %x, %x : (!x, !x) -> !y
  return %y : !y
}
