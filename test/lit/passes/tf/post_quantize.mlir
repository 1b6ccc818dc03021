// RUN: quant-opt %s -quant-post-quantize | FileCheck %s

!T = tensor<4xf32>
!A = tensor<4x!quant.uniform<i8:f32, 0.5>>
!B = tensor<4x!quant.uniform<i8:f32, 0.25>>

// CHECK-LABEL: @volatile_pair_goes
// CHECK-NEXT:  return %arg0
func.func @volatile_pair_goes(%x: !T) -> !T {
  %0 = "quantfork.qcast"(%x) {volatile} : (!T) -> !A
  %1 = "quantfork.dcast"(%0) : (!A) -> !T
  return %1 : !T
}

// CHECK-LABEL: @other_pair_stays
// CHECK:       %[[Y:.+]] = "quantfork.dcast"
// CHECK-NEXT:  return %[[Y]]
func.func @other_pair_stays(%x: !T) -> !T {
  %0 = "quantfork.qcast"(%x) : (!T) -> !A
  %1 = "quantfork.dcast"(%0) : (!A) -> !T
  return %1 : !T
}

// CHECK-LABEL: @result_keeps_its_type
// CHECK-NEXT:  %[[Y:.+]] = "tf.Cast"(%arg0)
// CHECK-NEXT:  return %[[Y]] : tensor<*xf32>
func.func @result_keeps_its_type(%x: !T) -> tensor<*xf32> {
  %0 = "quantfork.qcast"(%x) {volatile} : (!T) -> !A
  %1 = "quantfork.dcast"(%0) : (!A) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// CHECK-LABEL: @volatile_requantization_goes
// CHECK-NEXT:  %[[Y:.+]] = "quantfork.dcast"(%arg0)
// CHECK-NEXT:  return %[[Y]]
func.func @volatile_requantization_goes(%x: !A) -> !T {
  %0 = "quantfork.qcast"(%x) {volatile} : (!A) -> !B
  %1 = "quantfork.dcast"(%0) : (!B) -> !T
  return %1 : !T
}

// CHECK-LABEL: @dcast_moves_before_identity
// CHECK-NEXT:  %[[X:.+]] = "quantfork.dcast"(%arg0)
// CHECK-NEXT:  %[[Y:.+]] = "tf.Identity"(%[[X]])
// CHECK-NEXT:  return %[[Y]]
func.func @dcast_moves_before_identity(%x: !A) -> !T {
  %0 = "quantfork.scast"(%x) : (!A) -> tensor<4xi8>
  %1 = "tf.Identity"(%0) : (tensor<4xi8>) -> tensor<4xi8>
  %2 = "quantfork.scast"(%1) : (tensor<4xi8>) -> !A
  %3 = "quantfork.dcast"(%2) : (!A) -> !T
  return %3 : !T
}
