// RUN: quant-opt %s -split-input-file -verify-diagnostics

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{is not exported, so it must be private}}
  func.func @f() { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{is exported, so it must be public}}
  func.func private @f() attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  func.func @f() attributes {tf_saved_model.exported_names = ["f"]} { return }
  // expected-error @+1 {{is exported as "f", but that name is taken}}
  func.func @g() attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{so argument 0 needs tf_saved_model.index_path}}
  func.func @f(%x: tensor<f32>) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{so result 0 needs tf_saved_model.index_path}}
  func.func @f(%x: tensor<f32> {tf_saved_model.index_path = [0]}) -> tensor<f32> attributes {tf_saved_model.exported_names = ["f"]} { return %x : tensor<f32> }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{which is no list of strings and i64}}
  func.func @f(%x: tensor<f32> {tf_saved_model.index_path = [1.5]}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{argument 0 has no place in a signature}}
  func.func private @f(%x: tensor<f32> {tf_saved_model.index_path = [0]}) { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{which is no global tensor or asset}}
  func.func @f(%v: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  // expected-error @+1 {{so its type must be tensor<!tf_type.resource<tensor<f32>>>}}
  func.func @f(%v: tensor<f32> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  // expected-error @+1 {{binds two arguments to @v}}
  func.func @f(%v: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}, %w: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  // expected-error @+1 {{must take argument 1 before its bound inputs}}
  func.func @f(%v: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @v}, %x: tensor<f32> {tf_saved_model.index_path = [0]}) attributes {tf_saved_model.exported_names = ["f"]} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  func.func @f() attributes {tf_saved_model.exported_names = ["f"]} { return }
  func.func private @g() {
  // expected-error @+1 {{refers to @f, which is exported}}
    call @f() : () -> ()
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{has the unknown attribute tf_saved_model.exported}}
  func.func private @f() attributes {tf_saved_model.exported} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{must have "restore_op" or "init_op"}}
  func.func private @f() attributes {tf_saved_model.initializer_type = "setup"} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@f, @g]} : () -> ()
  func.func @f() attributes {tf_saved_model.exported_names = ["f"], tf_saved_model.initializer_type = "init_op"} { return }
  // expected-error @+1 {{is the second initializer of its type}}
  func.func @g() attributes {tf_saved_model.exported_names = ["g"], tf_saved_model.initializer_type = "init_op"} { return }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = []} : () -> ()
  // expected-error @+1 {{is the second of its kind}}
  "tf_saved_model.session_initializer"() {initializers = []} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{lists @f, which is no function}}
  "tf_saved_model.session_initializer"() {initializers = [@f]} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  func.func private @f() { return }
  // expected-error @+1 {{must be exported under one name}}
  "tf_saved_model.session_initializer"() {initializers = [@f]} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{but a value of tensor<f32>}}
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<2xf32>, value = dense<1.0> : tensor<f32>} : () -> ()
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{is not mutable, so its shape must be static}}
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<*xf32>, value = dense<1.0> : tensor<f32>} : () -> ()
}

// -----

// expected-error @+1 {{so its module needs tf_saved_model.semantics}}
func.func @f() attributes {tf_saved_model.exported_names = ["f"]} { return }
