// RUN: split-file %s %t
// RUN: quant-opt %t/write.mlir -tf-xla-call-module-serialization -split-input-file -verify-diagnostics
// RUN: quant-opt %t/read.mlir -tf-xla-call-module-deserialization -split-input-file -verify-diagnostics

//--- write.mlir
func.func @no_entry() {
  // expected-error @+1 {{needs an _entry_function that names a function with a body}}
  "tf.XlaCallModule"() {Sout = [], module = "", version = 9, _entry_function = @gone} : () -> ()
  return
}

// -----

func.func @no_version() {
  // expected-error @+1 {{needs the version to write}}
  "tf.XlaCallModule"() {Sout = [], module = "", version = 9, _entry_function = @entry} : () -> ()
  return
}
func.func private @entry() { return }

// -----

func.func @version_too_old(%x: tensor<f32>) {
  "tf.XlaCallModule"(%x) {Sout = [], module = "", version = 9, _entry_function = @entry,
      _stablehlo_version = "1.0.0"} : (tensor<f32>) -> ()
  return
}
func.func private @entry(%x: tensor<f32>) {
  // expected-error @+1 {{the op needs StableHLO 1.4.0 or later, but the target is 1.0.0}}
  %y = stablehlo.tan %x : tensor<f32>
  return
}

//--- read.mlir
func.func @too_new() {
  // expected-error @+1 {{the artifact is of StableHLO 3.0.0, but the newest StableHLO that quant-opt knows is}}
  "tf.XlaCallModule"() {Sout = [], module = "ML\EFR\0DStableHLO_v3.0.0\00", version = 9} : () -> ()
  return
}

// -----

func.func @cut_short() {
  // expected-error @+1 {{cannot read its payload: it is no valid StableHLO}}
  "tf.XlaCallModule"() {Sout = [], module = "ML\EFR\0DStableHLO_v1.0.0\00\01", version = 9} : () -> ()
  return
}

// -----

func.func @no_main() {
  // expected-error @+1 {{cannot read its payload: it does not define @main}}
  "tf.XlaCallModule"() {Sout = [], module = "module {}", version = 2} : () -> ()
  return
}

// -----

func.func @unlisted_callback() {
  // expected-error @+1 {{called_index is not among the 0 of function_list}}
  "tf.XlaCallModule"() {Sout = [], version = 2, module = "func.func @main() { stablehlo.custom_call @tf.call_tf_function() {tf.backend_config = {called_index = 0}} : () -> ()\n return }"} : () -> ()
  return
}
