// RUN: quant-opt %s -tf-shape-inference=require-versions=false | FileCheck %s

// Without tf.versions nothing changes, as in TensorFlow.
// RUN: quant-opt %s -o %t.mlir && quant-opt %s -tf-shape-inference | diff - %t.mlir

// RUN: quant-opt %s -tf-shape-inference=input-arg-shapes=5,9,9,? | FileCheck %s --check-prefix=GIVEN
// RUN: not quant-opt %s -tf-shape-inference=input-arg-shapes=5,9 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: not quant-opt %s -tf-shape-inference=input-arg-shapes=5x9 2>&1 | FileCheck %s --check-prefix=MALFORMED
// GIVEN: @main(%arg0: tensor<5x9x9x3xf32>) -> tensor<5x200xf32>
// WRONG: cannot have the shape [5, 9]
// MALFORMED: input-arg-shapes must look like

// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-opt %s -tf-shape-inference=require-versions=false | quant-run - --random-inputs --expect=%t.npy

!any = tensor<*xf32>
!ints = tensor<*xi32>
!pair = tensor<2xf32>

// The batch stays dynamic, and the size that is computed from the shape is known.
// CHECK-LABEL: @main
// CHECK-SAME: -> tensor<?x200xf32>
// CHECK: "tf.Conv2D"{{.*}} -> tensor<?x5x5x8xf32>
func.func @main(%x: tensor<?x9x9x3xf32>) -> !any {
  %w = "tf.Const"() {value = dense<1.0> : tensor<3x3x3x8xf32>} : () -> !any
  %y = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 2, 2, 1]}
      : (tensor<?x9x9x3xf32>, !any) -> !any
  %zero = arith.constant dense<0> : tensor<i32>
  %inner = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %shape = "tf.Shape"(%y) : (!any) -> !ints
  %batch = "tf.GatherV2"(%shape, %zero, %zero) : (!ints, tensor<i32>, tensor<i32>) -> !ints
  %sizes = "tf.GatherV2"(%shape, %inner, %zero) : (!ints, tensor<3xi32>, tensor<i32>) -> !ints
  %count = "tf.Prod"(%sizes, %zero) : (!ints, tensor<i32>) -> !ints
  %flat = "tf.Pack"(%batch, %count) : (!ints, !ints) -> !ints
  %z = "tf.Reshape"(%y, %flat) : (!any, !ints) -> !any
  return %z : !any
}

// CHECK-LABEL: @calls
// CHECK-SAME: -> (tensor<1x2xf32>, tensor<*xf32>)
func.func @calls(%x: !pair) -> (!any, !any) {
  %shape = arith.constant dense<[1, 2]> : tensor<2xi32>
  %0 = "tf.PartitionedCall"(%x, %shape) {f = @called_once} : (!pair, tensor<2xi32>) -> !any
  %1 = "tf.PartitionedCall"(%x) {f = @called_twice} : (!pair) -> !any
  %2 = "tf.PartitionedCall"(%0) {f = @called_twice} : (!any) -> !any
  return %0, %1 : !any, !any
}

// CHECK-LABEL: @called_once(%arg0: tensor<2xf32>, %arg1: tensor<2xi32>) -> tensor<1x2xf32>
// CHECK-NEXT: "tf.Reshape"(%arg0, %arg1)
func.func private @called_once(%x: !any, %shape: !ints) -> !any {
  %0 = "tf.Reshape"(%x, %shape) : (!any, !ints) -> !any
  return %0 : !any
}

// CHECK-LABEL: @called_twice(%arg0: tensor<*xf32>) -> tensor<*xf32>
func.func private @called_twice(%x: !any) -> !any {
  return %x : !any
}

// CHECK-LABEL: @other_dialects_keep_their_operand_types
// CHECK: %[[Y:.+]] = "tf.Exp"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK: %[[CAST:.+]] = "tf.Cast"(%[[Y]]) <{Truncate = false}> : (tensor<2xf32>) -> tensor<*xf32>
// CHECK: call @called_twice(%[[CAST]])
// CHECK: return %[[Y]]
func.func @other_dialects_keep_their_operand_types(%x: !pair) -> !any {
  %0 = "tf.Exp"(%x) : (!pair) -> !any
  %1 = call @called_twice(%0) : (!any) -> !any
  return %0 : !any
}

// The second result differs between the branches.
// CHECK-LABEL: @branches
// CHECK-SAME: -> (tensor<2xf32>, tensor<*xf32>)
func.func @branches(%c: tensor<i1>, %x: !pair, %y: tensor<3xf32>) -> (!any, !any) {
  %0:2 = "tf.IfRegion"(%c) ({
    "tf.Yield"(%x, %x) : (!pair, !pair) -> ()
  }, {
    "tf.Yield"(%x, %y) : (!pair, tensor<3xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> (!any, !any)
  return %0#0, %0#1 : !any, !any
}

// CHECK-LABEL: @loop(
// CHECK-SAME: -> tensor<2xf32>
// CHECK: @condition(%arg0: tensor<2xf32>) -> tensor<i1>
// CHECK: @body(%arg0: tensor<2xf32>) -> tensor<2xf32>
func.func @loop(%x: !pair) -> !any {
  %0 = "tf.While"(%x) {cond = @condition, body = @body, is_stateless = true} : (!pair) -> !any
  return %0 : !any
}
func.func private @condition(%x: !any) -> tensor<*xi1> {
  %0 = "tf.ToBool"(%x) : (!any) -> tensor<*xi1>
  return %0 : tensor<*xi1>
}
func.func private @body(%x: !any) -> !any {
  %0 = "tf.Exp"(%x) : (!any) -> !any
  return %0 : !any
}

// CHECK-LABEL: @islands
// CHECK-SAME: -> tensor<2xf32>
func.func @islands(%x: !pair) -> !any {
  %0 = tf_executor.graph {
    %a, %c = tf_executor.island wraps "tf.Exp"(%x) : (!pair) -> !any
    %b, %d = tf_executor.island wraps "tf.Relu"(%a) : (!any) -> !any
    tf_executor.fetch %b : !any
  }
  return %0 : !any
}

// A tf.Reshape runs with a scalar for its shape, but verifies only while that is not known.
// CHECK-LABEL: @user_that_would_be_invalid
// CHECK-NEXT:  "tf.Size"(%arg0) : (tensor<2xf32>) -> tensor<*xi32>
func.func @user_that_would_be_invalid(%x: !pair) -> !any {
  %size = "tf.Size"(%x) : (!pair) -> tensor<*xi32>
  %0 = "tf.Reshape"(%x, %size) : (!pair, tensor<*xi32>) -> !any
  return %0 : !any
}
