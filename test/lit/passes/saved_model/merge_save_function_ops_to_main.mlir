// RUN: quant-opt %s -quant-merge-save-function-ops-to-main -split-input-file -verify-diagnostics | FileCheck %s --implicit-check-not=@tf_quant__save

// CHECK-LABEL: func.func @main(
// CHECK-SAME:  %[[PREFIX:[^:]+]]: tensor<!tf_type.string> {tf_saved_model.index_path = ["__tf_file_prefix"]})
// CHECK-SAME:  inputs = "__tf_file_prefix:0"
// CHECK:       %[[WRITTEN:.+]] = tf_executor.island wraps "tf.Write"(%[[PREFIX]])
// CHECK-NEXT:  %{{.+}}, %[[DONE:.+]] = tf_executor.island(%[[WRITTEN]]) wraps "tf.Identity"(%[[PREFIX]])
// CHECK-NEXT:  tf_executor.fetch %[[DONE]]
module attributes {tf_saved_model.semantics} {
  func.func private @tf_quant__save(%prefix: tensor<!tf_type.string>) {
    tf_executor.graph {
      %done = tf_executor.island wraps "tf.Write"(%prefix) : (tensor<!tf_type.string>) -> ()
      tf_executor.fetch %done : !tf_executor.control
    }
    return
  }
  func.func @main() attributes {tf.entry_function = {inputs = "", outputs = ""}, tf_saved_model.exported_names = ["main"]} {
    tf_executor.graph {}
    return
  }
}

// -----

// expected-error @+1 {{must take only the file prefix}}
func.func private @tf_quant__save() {
  tf_executor.graph {}
  return
}
func.func @main() {
  tf_executor.graph {}
  return
}
