// RUN: quant-opt %s -quant-duplicate-shape-determining-constants -verify-diagnostics | FileCheck %s
// RUN: quant-opt %s -quant-duplicate-shape-determining-constants -o %t.mlir
// RUN: quant-run %s --entry=axis_gets_its_own_constant --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=axis_gets_its_own_constant --random-inputs --expect=%t.npy

// CHECK-LABEL: @axis_gets_its_own_constant
// CHECK-NEXT:  %[[SHARED:.+]] = "tf.Const"
// CHECK-NEXT:  %[[OWN:.+]] = "tf.Const"
// CHECK-NEXT:  %[[AXIS:.+]] = "tf.Neg"(%[[OWN]])
// CHECK-NEXT:  %[[SUM:.+]] = "tf.AddV2"(%arg0, %[[SHARED]])
// CHECK-NEXT:  "tf.ConcatV2"(%[[SUM]], %arg0, %[[AXIS]])
func.func @axis_gets_its_own_constant(%x: tensor<2xi32>) -> tensor<4xi32> {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %axis = "tf.Neg"(%one) : (tensor<i32>) -> tensor<i32>
  %sum = "tf.AddV2"(%x, %one) : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  %y = "tf.ConcatV2"(%sum, %x, %axis) : (tensor<2xi32>, tensor<2xi32>, tensor<i32>) -> tensor<4xi32>
  return %y : tensor<4xi32>
}

// CHECK-LABEL: @shape_of_a_constant_needs_no_copy
// CHECK-NEXT:  "tf.Const"
// CHECK-NEXT:  "tf.Shape"
func.func @shape_of_a_constant_needs_no_copy() -> tensor<2xi32> {
  %ones = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %shape = "tf.Shape"(%ones) : (tensor<2xi32>) -> tensor<1xi32>
  %y = "tf.Reshape"(%ones, %shape) : (tensor<2xi32>, tensor<1xi32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// CHECK-LABEL: @shape_is_an_argument
// CHECK-NEXT:  "tf.Reshape"(%arg0, %arg1)
func.func @shape_is_an_argument(%x: tensor<4xf32>, %shape: tensor<2xi32>) -> tensor<?x?xf32> {
  // expected-warning@+1 {{XLA needs operand 1 of this tf.Reshape at compile time}}
  %y = "tf.Reshape"(%x, %shape) : (tensor<4xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
