// DEFINE: %{wrap} = -stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops
// RUN: split-file %s %t
// RUN: quant-opt %t/groups.mlir %{wrap} | FileCheck %s
// RUN: quant-opt %t/edges.mlir %{wrap} -split-input-file -verify-diagnostics | FileCheck %s --check-prefix=EDGE

// All the way into a saved model's form, and back.
// RUN: quant-run %t/groups.mlir --random-inputs --output=%t/y.npy
// RUN: quant-opt %t/groups.mlir %{wrap} -tf-xla-call-module-serialization -o %t/saved.mlir
// RUN: quant-run %t/saved.mlir --random-inputs --expect=%t/y.npy
// RUN: quant-opt %t/saved.mlir -tf-xla-call-module-deserialization -stablehlo-unwrap-xla-call-module-op \
// RUN:   | quant-run - --random-inputs --expect=%t/y.npy
// RUN: quant-opt %t/saved.mlir -tf-xla-call-module-deserialization -stablehlo-xla-call-module-to-call \
// RUN:   | quant-run - --random-inputs --expect=%t/y.npy

//--- groups.mlir
// CHECK:      func.func private @_stablehlo_main_2({{.*}} attributes {_from_xla_call_module}
// CHECK-NEXT: stablehlo.sine
// Both groups of @main have the small constant, and the later one has taken the negation.
// CHECK:      func.func private @_stablehlo_main_1(%arg0: tensor<i32>, %arg1: tensor<2xf32>)
// CHECK-NEXT: %[[TWO:.+]] = stablehlo.constant
// CHECK-NEXT: stablehlo.add %arg1, %[[TWO]]
// CHECK:      func.func private @_stablehlo_main_0
// CHECK-DAG:  stablehlo.constant
// CHECK-DAG:  stablehlo.negate
// CHECK:      stablehlo.multiply

// CHECK-LABEL: func.func @main
// CHECK-NEXT:  %[[SUM:.+]] = "tf.XlaCallModule"(%arg0) {{.*}}platforms = ["CPU", "TPU"]{{.*}}@_stablehlo_main_1
// CHECK-NEXT:  %[[CALL:.+]] = "tf.PartitionedCall"(%[[SUM]])
// CHECK-NEXT:  %[[Y:.+]] = "tf.XlaCallModule"(%[[CALL]], %arg0) {{.*}}@_stablehlo_main_0
// CHECK-NEXT:  return %[[Y]]
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %two = stablehlo.constant dense<2.0> : tensor<2xf32>
  %minus = stablehlo.negate %x : tensor<2xf32>
  %sum = stablehlo.add %x, %two : tensor<2xf32>
  %call = "tf.PartitionedCall"(%sum) {f = @callee} : (tensor<2xf32>) -> tensor<2xf32>
  %product = stablehlo.multiply %call, %two : tensor<2xf32>
  %y = stablehlo.subtract %product, %minus : tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: func.func private @callee
// CHECK-NOT:   tf_quant.composite_function
// CHECK-NEXT:  "tf.XlaCallModule"{{.*}}@_stablehlo_main_2
func.func private @callee(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf_quant.composite_function} {
  %y = stablehlo.sine %x : tensor<2xf32>
  return %y : tensor<2xf32>
}

//--- edges.mlir
// What a region uses from outside is an argument too.
// EDGE-LABEL: func.func private @_stablehlo_main_0(%arg0: tensor<i32>, %arg1: tensor<i1>, %arg2: tensor<f32>)
// EDGE:       stablehlo.return %arg2
func.func @serving_default(%condition: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %y = "stablehlo.if"(%condition) ({ stablehlo.return %x : tensor<f32> }, { stablehlo.return %x : tensor<f32> })
      : (tensor<i1>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// EDGE-LABEL: func.func @not_the_main_function
// EDGE-NEXT:  stablehlo.abs
func.func @not_the_main_function(%x: tensor<f32>) -> tensor<f32> {
  %y = stablehlo.abs %x : tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @main() -> !stablehlo.token {
  // expected-error @+1 {{only tensors pass in and out of one, but here a !stablehlo.token must}}
  %token = stablehlo.create_token : !stablehlo.token
  return %token : !stablehlo.token
}
