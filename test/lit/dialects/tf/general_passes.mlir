// MLIR's own passes understand the calls and the side effects of tf ops.
// RUN: quant-opt %s -inline -cse -symbol-dce | FileCheck %s

!variable = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: @calls_are_inlined_with_casts
// CHECK-NEXT: "tf.Cast"(%arg0) <{Truncate = false}> : (tensor<2xf32>) -> tensor<*xf32>
// CHECK-NEXT: "tf.Exp"
// CHECK-NEXT: "tf.Cast"
// CHECK-NEXT: "tf.PartitionedCall"({{.*}}) <{f = @kept}>
// CHECK-NOT: @unranked
func.func @calls_are_inlined_with_casts(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.PartitionedCall"(%x) {f = @unranked} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.PartitionedCall"(%0) {f = @kept} : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
func.func private @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Exp"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
func.func private @kept(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf._noinline = true} {
  return %x : tensor<2xf32>
}

// CHECK-LABEL: @reads_merge_but_not_across_a_write
// CHECK-NEXT: %[[OLD:.+]] = "tf.ReadVariableOp"
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: %[[NEW:.+]] = "tf.ReadVariableOp"
// CHECK-NEXT: return %[[OLD]], %[[OLD]], %[[NEW]]
func.func @reads_merge_but_not_across_a_write(%v: !variable, %x: tensor<f32>)
    -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<f32>
  %1 = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %x) : (!variable, tensor<f32>) -> ()
  %2 = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<f32>
  return %0, %1, %2 : tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @unused_ops_stay_only_for_their_effects
// CHECK-NEXT: "tf.CheckNumerics"
// CHECK-NEXT: "tf.Novel"
// CHECK-NEXT: return
func.func @unused_ops_stay_only_for_their_effects(%x: tensor<f32>) {
  %0 = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.VarHandleOp"() : () -> !variable
  %2 = "tf.CheckNumerics"(%x) {message = ""} : (tensor<f32>) -> tensor<f32>
  %3 = "tf.Novel"(%x) : (tensor<f32>) -> tensor<f32>
  return
}
