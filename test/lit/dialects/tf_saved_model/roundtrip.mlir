// RUN: quant-opt %s | quant-opt | FileCheck %s

module attributes {tf_saved_model.semantics} {
  // CHECK: "tf_saved_model.session_initializer"() <{initializers = [@load]}>
  "tf_saved_model.session_initializer"() {initializers = [@load]} : () -> ()
  // CHECK: "tf_saved_model.asset"() <{filename = "words.txt", sym_name = "words"}>
  "tf_saved_model.asset"() {filename = "words.txt", sym_name = "words"} : () -> ()
  // CHECK: <{is_mutable, sym_name = "w", type = tensor<?xf32>, value = dense<1.000000e+00> : tensor<3xf32>}> {tf_saved_model.exported_names = ["weights"]}
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "w", type = tensor<?xf32>, value = dense<1.0> : tensor<3xf32>, tf_saved_model.exported_names = ["weights"]} : () -> ()

  // CHECK: func.func @load({{.*}}bound_input = @words{{.*}}bound_input = @w}
  func.func @load(%file: tensor<!tf_type.string> {tf_saved_model.bound_input = @words},
                  %w: tensor<!tf_type.resource<tensor<?xf32>>> {tf_saved_model.bound_input = @w})
      attributes {tf_saved_model.exported_names = ["load"], tf_saved_model.initializer_type = "init_op"} {
    return
  }
}
