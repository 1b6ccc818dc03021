// RUN: quant-opt %s -split-input-file -verify-diagnostics -mlir-print-op-generic \
// RUN:   | quant-opt -split-input-file | FileCheck %s

// Packed inputs move behind the replicated ones.
// CHECK-LABEL: @inputs_of_both_kinds
// CHECK-NEXT:  %[[R:.+]]:2 = tf_device.replicate([%arg0, %arg1] as %[[X:.+]]: tensor<f32>, %arg2 as %[[K:.+]]: tensor<i32>) {devices = {CORE = ["a", "b"]}, n = 2 : i32} {
// CHECK-NEXT:    %[[Y:.+]] = "tf.Opaque"(%[[X]], %[[K]])
// CHECK-NEXT:    tf_device.return %[[Y]]
// CHECK:       return %[[R]]#1
func.func @inputs_of_both_kinds(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<i32>) -> tensor<f32> {
  %r:2 = tf_device.replicate(%c as %k: tensor<i32>, [%a, %b] as %x: tensor<f32>) {n = 2 : i32, devices = {CORE = ["a", "b"]}} {
    %y = "tf.Opaque"(%x, %k) : (tensor<f32>, tensor<i32>) -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }
  return %r#1 : tensor<f32>
}

// CHECK-LABEL: @nothing_written
// CHECK-NEXT:  tf_device.replicate {n = 4 : i32} {
// CHECK-NEXT:    tf_device.return
func.func @nothing_written() {
  tf_device.replicate() {n = 4 : i32} {}
  return
}

// -----

func.func @too_few_operands(%a: tensor<f32>) {
  // expected-error@+1 {{needs 3 operands, or one packed operand, for each argument}}
  tf_device.replicate([%a, %a] as %x: tensor<f32>) {n = 3 : i32} {}
  return
}

// -----

func.func @one_replica() {
  // expected-error@+1 {{needs two replicas at least, not 1}}
  tf_device.replicate {n = 1 : i32} {}
  return
}
