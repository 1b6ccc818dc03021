// RUN: quant-opt %s -quant-cast-bf16-ops-to-f32 | FileCheck %s
// RUN: quant-opt %s -quant-cast-bf16-ops-to-f32 -o %t.mlir
// RUN: quant-run %s --entry=casts_between_ops_cancel --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=casts_between_ops_cancel --random-inputs --expect=%t.npy --tolerance=0.05

// CHECK-LABEL: @casts_between_ops_cancel
// CHECK-NEXT:  %[[A:.+]] = "tf.Tanh"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT:  %[[B:.+]] = "tf.Exp"(%[[A]]) : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT:  return %[[B]]
func.func @casts_between_ops_cancel(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.Cast"(%x) : (tensor<4xf32>) -> tensor<4xbf16>
  %1 = "tf.Tanh"(%0) : (tensor<4xbf16>) -> tensor<4xbf16>
  %2 = "tf.Exp"(%1) : (tensor<4xbf16>) -> tensor<4xbf16>
  %3 = "tf.Cast"(%2) : (tensor<4xbf16>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// CHECK-LABEL: @signature_is_kept
// CHECK-NEXT:  %[[WIDE:.+]] = "tf.Cast"(%arg0) {{.*}} -> tensor<4xf32>
// CHECK-NEXT:  %[[A:.+]] = "tf.Tanh"(%[[WIDE]])
// CHECK-NEXT:  %[[NARROW:.+]] = "tf.Cast"(%[[A]]) {{.*}} -> tensor<4xbf16>
// CHECK-NEXT:  return %[[NARROW]]
func.func @signature_is_kept(%x: tensor<4xbf16>) -> tensor<4xbf16> {
  %0 = "tf.Tanh"(%x) : (tensor<4xbf16>) -> tensor<4xbf16>
  return %0 : tensor<4xbf16>
}

// CHECK-LABEL: @variables_calls_and_bitcasts_are_kept
// CHECK-NOT:   f32
// CHECK:       return
func.func @variables_calls_and_bitcasts_are_kept(%v: tensor<!tf_type.resource<tensor<4xbf16>>>) -> tensor<4xi16> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<4xbf16>>>) -> tensor<4xbf16>
  %1 = "tf.PartitionedCall"(%0) {f = @signature_is_kept} : (tensor<4xbf16>) -> tensor<4xbf16>
  %2 = "tf.Bitcast"(%1) : (tensor<4xbf16>) -> tensor<4xi16>
  return %2 : tensor<4xi16>
}

// CHECK-LABEL:   @detour_through_integers_is_kept
// CHECK-COUNT-2: "tf.Cast"
func.func @detour_through_integers_is_kept(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.Cast"(%x) : (tensor<4xf32>) -> tensor<4xi32>
  %1 = "tf.Cast"(%0) : (tensor<4xi32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @ops_that_name_bf16_stay
// CHECK-NOT:   f32
func.func @ops_that_name_bf16_stay(%x: tensor<2xbf16>) -> (tensor<2xi16>, tensor<2x!quant.uniform<i8:bf16, 0.5>>) {
  check.expect_eq_const %x, dense<1.0> : tensor<2xbf16>
  %bits = stablehlo.bitcast_convert %x : (tensor<2xbf16>) -> tensor<2xi16>
  %stored = quant.qcast %x : tensor<2xbf16> to tensor<2x!quant.uniform<i8:bf16, 0.5>>
  return %bits, %stored : tensor<2xi16>, tensor<2x!quant.uniform<i8:bf16, 0.5>>
}
