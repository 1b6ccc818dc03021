// RUN: quant-opt %s -canonicalize -split-input-file | FileCheck %s --implicit-check-not=@idle

// CHECK: initializers = [@busy]
// CHECK: func.func @busy
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@idle, @busy]} : () -> ()
  func.func @idle() attributes {tf_saved_model.exported_names = ["a"]} {
    return
  }
  func.func @busy() attributes {tf_saved_model.exported_names = ["b"]} {
    "tf.Opaque"() : () -> ()
    return
  }
}

// -----

// CHECK:      module
// CHECK-NEXT: {{^}}}
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@idle]} : () -> ()
  func.func @idle() attributes {tf_saved_model.exported_names = ["a"]} {
    return
  }
}
