// The passes that move a model's variables into a checkpoint.
// RUN: quant-opt %s -quant-insert-save-op | FileCheck %s --check-prefix=SAVE
// RUN: quant-opt %s -quant-insert-restore-op | FileCheck %s --check-prefix=RESTORE
// RUN: quant-opt %s -quant-remove-var-init-by-const | FileCheck %s --check-prefix=REMOVE
// RUN: not quant-opt %s -quant-insert-save-op -quant-insert-save-op 2>&1 | FileCheck %s --check-prefix=TWICE

// SAVE:      func.func private @tf_quant__save(%[[PREFIX:.+]]: tensor<!tf_type.string>)
// SAVE-NEXT: %[[HANDLE:.+]] = "tf.VarHandleOp"() {{.*}}"weights"
// SAVE-NEXT: %[[VALUE:.+]] = "tf.ReadVariableOp"(%[[HANDLE]])
// SAVE-NEXT: %[[NAMES:.+]] = "tf.Const"() <{value = dense<"weights"> : tensor<1x
// SAVE-NEXT: %[[SLICES:.+]] = "tf.Const"() <{value = dense<""> : tensor<1x
// SAVE-NEXT: "tf.SaveV2"(%[[PREFIX]], %[[NAMES]], %[[SLICES]], %[[VALUE]])

// RESTORE:      func.func @load(%[[PREFIX:[^:]+]]: {{[^,]*}}index_path = ["__tf_file_prefix"]}, %[[FILE:[^:]+]]: {{.*}}bound_input = @words
// RESTORE:      %[[HANDLE:.+]] = "tf.VarHandleOp"() {{.*}}"weights"
// RESTORE:      "tf.Count"(%[[FILE]])
// RESTORE:      %[[NAMES:.+]] = "tf.Const"() <{value = dense<"weights"> : tensor<1x
// RESTORE:      %[[VALUE:.+]] = "tf.RestoreV2"(%[[PREFIX]], %[[NAMES]],
// RESTORE-NEXT: "tf.AssignVariableOp"(%[[HANDLE]], %[[VALUE]])
// RESTORE-NEXT: return

// REMOVE:      func.func @load
// REMOVE-NEXT: %[[HANDLE:.+]] = "tf.VarHandleOp"() {{.*}}"count"
// REMOVE-NEXT: %[[VALUE:.+]] = "tf.Count"
// REMOVE-NEXT: "tf.AssignVariableOp"(%[[HANDLE]], %[[VALUE]])
// REMOVE-NEXT: return

// TWICE: has the name that the new save function needs

!handle = tensor<!tf_type.resource<tensor<2xf32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@load]} : () -> ()
  "tf_saved_model.asset"() {filename = "words.txt", sym_name = "words"} : () -> ()
  func.func @load(%file: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
      attributes {tf_saved_model.exported_names = ["load"], tf_saved_model.initializer_type = "restore_op"} {
    %weights = "tf.VarHandleOp"() {shared_name = "weights"} : () -> !handle
    %ones = "tf.Const"() {value = dense<1.0> : tensor<2xf32>} : () -> tensor<2xf32>
    "tf.AssignVariableOp"(%weights, %ones) : (!handle, tensor<2xf32>) -> ()
    "tf.AssignVariableOp"(%weights, %ones) : (!handle, tensor<2xf32>) -> ()
    %count = "tf.VarHandleOp"() {shared_name = "count"} : () -> !handle
    %counted = "tf.Count"(%file) : (tensor<!tf_type.string>) -> tensor<2xf32>
    "tf.AssignVariableOp"(%count, %counted) : (!handle, tensor<2xf32>) -> ()
    return
  }
}
