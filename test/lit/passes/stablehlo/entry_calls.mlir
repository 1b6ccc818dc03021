// RUN: quant-opt %s -stablehlo-unwrap-xla-call-module-op | FileCheck %s --check-prefixes=CHECK,UNWRAP
// RUN: quant-opt %s -stablehlo-xla-call-module-to-call | FileCheck %s --check-prefixes=CHECK,CALL

func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> attributes {_from_xla_call_module} {
  %y = stablehlo.negate %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @plain
// UNWRAP-NEXT: %[[Y:.+]] = stablehlo.negate %arg0
// CALL-NEXT:   %[[Y:.+]] = call @negate(%arg0)
// CHECK-NEXT:  return %[[Y]]
func.func @plain(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<2>], module = "", version = 9,
      _entry_function = @negate} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @lifted_layer
// UNWRAP-NEXT: tf.XlaCallModule
// CALL-NEXT:   call @negate
func.func @lifted_layer(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<2>], module = "", version = 9,
      _entry_function = @negate, _tfl_quant_trait = "fully_quantizable"} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @types_differ
// CHECK-NEXT:  %[[X:.+]] = "tf.Cast"(%arg0) {{.*}} -> tensor<2xf32>
// CHECK-NEXT:  %[[Y:.+]] = {{.*}}negate{{.}}%[[X]]
// CHECK-NEXT:  "tf.Cast"(%[[Y]]) {{.*}} -> tensor<?xf32>
func.func @types_differ(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<?>], module = "", version = 9,
      _entry_function = @negate} : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @arguments_differ
// CHECK-NEXT:  tf.XlaCallModule
func.func @arguments_differ() -> tensor<2xf32> {
  %y = "tf.XlaCallModule"() {Sout = [#tf_type.shape<2>], module = "", version = 9,
      _entry_function = @negate} : () -> tensor<2xf32>
  return %y : tensor<2xf32>
}

func.func private @which(%platform: tensor<i32>) -> tensor<i32> attributes {_from_xla_call_module} {
  return %platform : tensor<i32>
}

// CHECK-LABEL: @platform_index
// CHECK-NEXT:  %[[CPU:.+]] = stablehlo.constant dense<1>
// UNWRAP-NEXT: return %[[CPU]]
// CALL-NEXT:   call @which(%[[CPU]])
func.func @platform_index() -> tensor<i32> {
  %y = "tf.XlaCallModule"() {Sout = [#tf_type.shape<>], module = "", version = 9,
      platforms = ["TPU", "CPU"], _entry_function = @which} : () -> tensor<i32>
  return %y : tensor<i32>
}

// CHECK-LABEL: @shapes_contradict
// CHECK:       tf.XlaCallModule
func.func @shapes_contradict(%x: tensor<1x?xf32>) -> tensor<1x?xf32> {
  %0 = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<1x?>], module = "", version = 9, _entry_function = @negate} : (tensor<1x?xf32>) -> tensor<1x?xf32>
  return %0 : tensor<1x?xf32>
}
