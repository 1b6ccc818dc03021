// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-quantize \
// RUN:   | FileCheck %s --check-prefixes=CHECK,TF
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-quantize=target-opset=XLA \
// RUN:   | FileCheck %s --check-prefixes=CHECK,XLA
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-quantize=weight-quantization \
// RUN:   | FileCheck %s --check-prefix=HYBRID

!T = tensor<2x2xf32>
!A = tensor<2x2x!quant.uniform<i8:f32, 0.5>>
!B = tensor<2x2x!quant.uniform<i8:f32, 0.25:3>>

// CHECK-LABEL:  @layer_and_the_chain_after_it
// CHECK-DAG:    %[[X:.+]] = "quantfork.qcast"(%arg0)
// CHECK-DAG:    %[[W:.+]] = "quantfork.qcast"(%arg1)
// CHECK:        %[[Y:.+]] = "tf.PartitionedCall"(%[[X]], %[[W]]) {{.*}} -> tensor<2x2x!quant.uniform<i8:f32, 2.500000e-01:3>>
// CHECK-NEXT:   %[[STORED:.+]] = "quantfork.scast"(%[[Y]])
// CHECK-NEXT:   %[[FIRST:.+]] = "tf.Identity"(%[[STORED]]) : (tensor<2x2xi8>)
// CHECK-NEXT:   %[[SECOND:.+]] = "tf.Identity"(%[[FIRST]]) : (tensor<2x2xi8>)
// CHECK-NEXT:   %[[Q:.+]] = "quantfork.scast"(%[[SECOND]])
// CHECK-NEXT:   %[[REAL:.+]] = "quantfork.dcast"(%[[Q]])
// CHECK-NEXT:   return %[[REAL]]
// HYBRID-LABEL: @layer_and_the_chain_after_it
// HYBRID-NEXT:  %[[W:.+]] = "quantfork.qcast"(%arg1)
// HYBRID-NEXT:  "tf.PartitionedCall"(%arg0, %[[W]]) {{.*}} -> tensor<2x2xf32>
func.func @layer_and_the_chain_after_it(%x: !T, %w: !T) -> !T {
  %0 = "quantfork.qcast"(%x) : (!T) -> !A
  %1 = "quantfork.dcast"(%0) : (!A) -> !T
  %2 = "quantfork.qcast"(%w) : (!T) -> !A
  %3 = "quantfork.dcast"(%2) : (!A) -> !T
  %4 = "tf.MatMul"(%1, %3) : (!T, !T) -> !T
  %5 = "quantfork.qcast"(%4) : (!T) -> !B
  %6 = "quantfork.dcast"(%5) : (!B) -> !T
  %7 = "tf.Identity"(%6) : (!T) -> !T
  %8 = "quantfork.qcast"(%7) : (!T) -> !B
  %9 = "quantfork.dcast"(%8) : (!B) -> !T
  %10 = "tf.Identity"(%9) : (!T) -> !T
  %11 = "quantfork.qcast"(%10) : (!T) -> !B
  %12 = "quantfork.dcast"(%11) : (!B) -> !T
  return %12 : !T
}

// CHECK-LABEL: @same_scale_op_alone
// TF:          "tf.Identity"({{.*}}) : (tensor<2x2xi8>)
// XLA-NEXT:    %[[Y:.+]] = "tf.Identity"(%arg0)
// XLA-NEXT:    return %[[Y]]
func.func @same_scale_op_alone(%x: !T) -> !T {
  %0 = "quantfork.qcast"(%x) : (!T) -> !A
  %1 = "quantfork.dcast"(%0) : (!A) -> !T
  %2 = "tf.Identity"(%1) : (!T) -> !T
  %3 = "quantfork.qcast"(%2) : (!T) -> !A
  %4 = "quantfork.dcast"(%3) : (!A) -> !T
  return %4 : !T
}

// Passing the integers on would change what they stand for.
// CHECK-LABEL: @two_scales_keep_the_op_in_float
// CHECK-NEXT:  %[[X:.+]] = "quantfork.dcast"(%arg0)
// CHECK-NEXT:  %[[Y:.+]] = "tf.Identity"(%[[X]])
// CHECK-NEXT:  %[[Q:.+]] = "quantfork.qcast"(%[[Y]])
// CHECK-NEXT:  return %[[Q]]
func.func @two_scales_keep_the_op_in_float(%x: !A) -> !B {
  %0 = "quantfork.dcast"(%x) : (!A) -> !T
  %1 = "tf.Identity"(%0) : (!T) -> !T
  %2 = "quantfork.qcast"(%1) : (!T) -> !B
  return %2 : !B
}

// CHECK-LABEL: @finer_type_is_requantized
// CHECK:       %[[Y:.+]] = "tf.PartitionedCall"(%arg0, %arg0) {{.*}} -> tensor<2x2x!quant.uniform<i8:f32, 5.000000e-01>>
// CHECK-NEXT:  %[[REAL:.+]] = "quantfork.dcast"(%[[Y]])
// CHECK-NEXT:  %[[FINE:.+]] = "quantfork.qcast"(%[[REAL]])
// CHECK-NEXT:  return %[[FINE]], %[[Y]]
func.func @finer_type_is_requantized(%x: !A) -> (!B, !A) {
  %0 = "quantfork.dcast"(%x) : (!A) -> !T
  %1 = "tf.MatMul"(%0, %0) : (!T, !T) -> !T
  %2 = "quantfork.qcast"(%1) : (!T) -> !B
  %3 = "quantfork.qcast"(%1) : (!T) -> !A
  return %2, %3 : !B, !A
}
