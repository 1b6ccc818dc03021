// RUN: quant-opt %s -tf-xla-call-module-serialization | FileCheck %s --check-prefix=PACKED
// RUN: quant-opt %s -tf-xla-call-module-serialization -tf-xla-call-module-serialization \
// RUN:   -tf-xla-call-module-deserialization -tf-xla-call-module-deserialization | FileCheck %s

// PACKED-LABEL: func.func @main
// PACKED:       function_list = [@log], module = "ML\EFR\0DStableHLO_v1.2.3\00
// PACKED-NOT:   _entry_function
// PACKED-NOT:   @entry
// PACKED:       func.func private @shared
// PACKED:       func.func private @log

// CHECK-LABEL: func.func @main
// CHECK:       "tf.XlaCallModule"
// CHECK-NOT:   function_list
// CHECK-SAME:  module = ""
// CHECK-SAME:  _entry_function = @main_0, _stablehlo_module_attrs = {mhlo.num_replicas = 1 : i32, sym_name = "jit_f"}
// CHECK-SAME:  _stablehlo_version = "1.2.3"
// CHECK:       call @shared(
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<2>], module = "", version = 9,
      _entry_function = @entry, _stablehlo_version = "1.2.3",
      _stablehlo_module_attrs = {mhlo.num_replicas = 1 : i32, sym_name = "jit_f"}} : (tensor<2xf32>) -> tensor<2xf32>
  %z = call @shared(%y) : (tensor<2xf32>) -> tensor<2xf32>
  return %z : tensor<2xf32>
}

// CHECK-LABEL: func.func private @main_0({{.*}} attributes {_from_xla_call_module}
// CHECK:       call @shared_0(
// CHECK:       tf.backend_config = {called_func = @log}
// CHECK:       func.func private @shared_0
func.func private @entry(%x: tensor<2xf32>) -> tensor<2xf32> attributes {_from_xla_call_module} {
  %y = call @shared(%x) : (tensor<2xf32>) -> tensor<2xf32>
  stablehlo.custom_call @tf.call_tf_function(%y) {has_side_effect = true,
      tf.backend_config = {called_func = @log}} : (tensor<2xf32>) -> ()
  return %y : tensor<2xf32>
}

// @main calls it too, so it stays, and its copy needs another name when it comes back.
func.func private @shared(%x: tensor<2xf32>) -> tensor<2xf32> attributes {_from_xla_call_module} {
  %y = stablehlo.abs %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

func.func private @log(%x: tensor<2xf32>) {
  return
}
