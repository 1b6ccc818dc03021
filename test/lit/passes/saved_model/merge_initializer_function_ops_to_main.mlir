// RUN: quant-opt %s -quant-merge-initializer-function-ops-to-main -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: module @both_kinds
// CHECK-NEXT:  initializers = []
// CHECK-NEXT:  tf_saved_model.asset
// CHECK-NEXT:  func.func @main(%[[FILE:[^:]+]]: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
// CHECK-SAME:  inputs = "restore_op_0:0"
// CHECK:       %[[A:.+]] = tf_executor.island wraps "tf.Restore"(%[[FILE]])
// CHECK-NEXT:  %[[RESTORED:.+]] = tf_executor.island(%[[A]]) wraps "tf.NoOp"
// CHECK-NEXT:  %[[B:.+]] = tf_executor.island wraps "tf.FillTable"(%[[FILE]])
// CHECK-NEXT:  %[[FILLED:.+]] = tf_executor.island(%[[B]]) wraps "tf.NoOp"
// CHECK-NEXT:  tf_executor.fetch %[[RESTORED]], %[[FILLED]]
module @both_kinds attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@tables, @variables]} : () -> ()
  "tf_saved_model.asset"() {filename = "words.txt", sym_name = "words"} : () -> ()
  func.func @tables(%unused: tensor<f32> {tf_saved_model.index_path = [0]},
                    %file: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
      attributes {tf_saved_model.exported_names = ["tables"], tf_saved_model.initializer_type = "init_op"} {
    tf_executor.graph {
      %done = tf_executor.island wraps "tf.FillTable"(%file) : (tensor<!tf_type.string>) -> ()
      tf_executor.fetch %done : !tf_executor.control
    }
    return
  }
  func.func @variables(%file: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
      attributes {tf_saved_model.exported_names = ["variables"], tf_saved_model.initializer_type = "restore_op"} {
    tf_executor.graph {
      %done = tf_executor.island wraps "tf.Restore"(%file) : (tensor<!tf_type.string>) -> ()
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

// CHECK-LABEL: module @initializer_without_graph
// CHECK-NEXT:  initializers = [@tables]
module @initializer_without_graph attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@tables]} : () -> ()
  func.func @tables() attributes {tf_saved_model.exported_names = ["tables"], tf_saved_model.initializer_type = "init_op"} {
    "tf.FillTable"() : () -> ()
    return
  }
  func.func @main() attributes {tf_saved_model.exported_names = ["main"]} {
    tf_executor.graph {}
    return
  }
}

// -----

// expected-error @+1 {{cannot merge the initializers into @main}}
module @initializer_without_type attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@tables]} : () -> ()
  // expected-error @+1 {{needs a tf_saved_model.initializer_type}}
  func.func @tables() attributes {tf_saved_model.exported_names = ["tables"]} {
    return
  }
  func.func @main() attributes {tf_saved_model.exported_names = ["main"]} {
    tf_executor.graph {}
    return
  }
}

// -----

// expected-error @+1 {{the module has no @main}}
module @without_main {}

// -----

// CHECK-LABEL: func.func @serving_default
// CHECK:       "tf.Setup"
// CHECK-NEXT:  "tf.NoOp"
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@tables]} : () -> ()
  func.func @tables() attributes {tf_saved_model.exported_names = ["tables"], tf_saved_model.initializer_type = "init_op"} {
    tf_executor.graph {
      %done = tf_executor.island wraps "tf.Setup"() : () -> ()
      tf_executor.fetch %done : !tf_executor.control
    }
    return
  }
  func.func @serving_default() attributes {tf_saved_model.exported_names = ["serving_default"]} {
    tf_executor.graph {}
    return
  }
}
