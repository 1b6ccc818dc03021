// RUN: quant-opt %s -quant-merge-duplicate-resource-ops -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @same_name_and_container
// CHECK:       %[[FIRST:.+]], %[[READY:.+]] = tf_executor.island wraps "tf.VarHandleOp"() <{container = "", shared_name = "v"}>
// CHECK-NEXT:  %[[OTHER:.+]], %{{.+}} = tf_executor.island wraps "tf.VarHandleOp"() <{container = "other"
// CHECK-NEXT:  tf_executor.island(%[[READY]]) wraps "tf.Use"(%[[FIRST]], %[[FIRST]], %[[OTHER]])
!handle = tensor<!tf_type.resource<tensor<f32>>>
func.func @same_name_and_container() {
  tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "v"} : () -> !handle
    %b:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "v"} : () -> !handle
    %c:2 = tf_executor.island wraps "tf.VarHandleOp"() {container = "other", shared_name = "v"} : () -> !handle
    %done = tf_executor.island(%b#1) wraps "tf.Use"(%a#0, %b#0, %c#0) : (!handle, !handle, !handle) -> ()
  }
  return
}

// -----

func.func @same_name_but_other_type() {
  tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    // expected-error @+1 {{but an earlier tf.VarHandleOp gives it}}
    %b:2 = tf_executor.island wraps "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<i32>>>
  }
  return
}
