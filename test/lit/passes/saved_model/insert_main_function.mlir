// RUN: quant-opt %s -quant-insert-main-function -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: module @two_signatures
// CHECK:       func.func @load()
// CHECK:       func.func private @main_0(%arg0: tensor<f32>) -> tensor<f32>
// CHECK:       func.func private @other(
// CHECK:       func.func @main(
// CHECK-SAME:  tf.entry_function = {inputs = "main_0_x:0,other_x:0", outputs = "y:0,z:2"}
// CHECK-NEXT:  %[[A:.+]] = "tf.PartitionedCall"(%arg0) {{.*}}f = @main_0
// CHECK-NEXT:  %[[B:.+]] = "tf.PartitionedCall"(%arg1) {{.*}}f = @other
// CHECK-NEXT:  %[[FILLER:.+]] = "tf.Const"
// CHECK-NEXT:  %[[Y:.+]] = "tf.Identity"(%[[A]])
// CHECK-NEXT:  %[[Z:.+]]:3 = "tf.IdentityN"(%[[FILLER]], %[[FILLER]], %[[B]])
// CHECK-NEXT:  return %[[Y]], %[[Z]]#2
module @two_signatures attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@load]} : () -> ()
  func.func @load() attributes {tf.entry_function = {inputs = "", outputs = ""}, tf_saved_model.exported_names = ["load"]} {
    return
  }
  func.func @main(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
      attributes {tf.entry_function = {inputs = "x:0", outputs = "y:0"}, tf_saved_model.exported_names = ["serve"]} {
    return %x : tensor<f32>
  }
  func.func @other(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["z"]})
      attributes {tf.entry_function = {inputs = "x:0", outputs = "z:2"}, tf_saved_model.exported_names = ["other"]} {
    return %x : tensor<f32>
  }
}

// -----

module @names_do_not_match attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{has 0 arguments and 0 results, but its tf.entry_function names 1 inputs}}
  func.func @serve() attributes {tf.entry_function = {inputs = "x:0", outputs = ""}, tf_saved_model.exported_names = ["serve"]} {
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @below {{is exported as "main", but is no signature: it lacks tf.entry_function}}
  func.func @f() attributes {tf_saved_model.exported_names = ["main"]} {
    return
  }
}
