// RUN: quant-opt %s -stablehlo-post-quantize | FileCheck %s

!q = !quant.uniform<i8:f32, 0.5:3>

// CHECK-LABEL: @volatile_pair_goes
// CHECK-NEXT:  return %arg0
func.func @volatile_pair_goes(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y_q = "quantfork.qcast"(%x) {volatile} : (tensor<2xf32>) -> tensor<2x!q>
  %y = "quantfork.dcast"(%y_q) : (tensor<2x!q>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @other_pair_becomes_stablehlo
// CHECK-NEXT:  %[[Q:.+]] = stablehlo.uniform_quantize %arg0
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.uniform_dequantize %[[Q]]
// CHECK-NEXT:  return %[[Y]]
func.func @other_pair_becomes_stablehlo(%x: tensor<2xf32>) -> tensor<2xf32> {
  %q = "quantfork.qcast"(%x) : (tensor<2xf32>) -> tensor<2x!q>
  %y = "quantfork.dcast"(%q) : (tensor<2x!q>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @constant_is_stored_once
// CHECK-NEXT:  %[[C:.+]] = stablehlo.constant() <{value = dense<[5, 127, -128]> : tensor<3xi8>}>
// CHECK-NEXT:  return %[[C]]
func.func @constant_is_stored_once() -> tensor<3x!q> {
  %c = stablehlo.constant dense<[1.0, 1000.0, 0xFF800000]> : tensor<3xf32>
  %q = "quantfork.qcast"(%c) {volatile} : (tensor<3xf32>) -> tensor<3x!q>
  return %q : tensor<3x!q>
}

// CHECK-LABEL: @casts_of_integers_stay
// CHECK:       quantfork.qcast
// CHECK:       quantfork.dcast
func.func @casts_of_integers_stay(%x: tensor<2xi8>) -> tensor<2xi8> {
  %0 = "quantfork.qcast"(%x) : (tensor<2xi8>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  %1 = "quantfork.dcast"(%0) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xi8>
  return %1 : tensor<2xi8>
}

// CHECK-LABEL: @uniform_quantize_of_a_constant_is_stored
// CHECK-NEXT:  %[[C:.+]] = stablehlo.constant() <{value = dense<[5, -1]> : tensor<2xi8>}>
// CHECK-NEXT:  return %[[C]]
func.func @uniform_quantize_of_a_constant_is_stored() -> tensor<2x!q> {
  %c = stablehlo.constant dense<[1.0, -2.0]> : tensor<2xf32>
  %q = stablehlo.uniform_quantize %c : (tensor<2xf32>) -> tensor<2x!q>
  return %q : tensor<2x!q>
}

!unsigned = !quant.uniform<u8:f32, 0.5:128>

// CHECK-LABEL: @unsigned_constant_keeps_its_bits
// CHECK-NEXT:  %[[C:.+]] = stablehlo.constant() <{value = dense<[-126, 124]> : tensor<2xi8>}>
// CHECK-NEXT:  return %[[C]]
func.func @unsigned_constant_keeps_its_bits() -> tensor<2x!unsigned> {
  %c = stablehlo.constant dense<[1.0, -2.0]> : tensor<2xf32>
  %q = "quantfork.qcast"(%c) : (tensor<2xf32>) -> tensor<2x!unsigned>
  return %q : tensor<2x!unsigned>
}
