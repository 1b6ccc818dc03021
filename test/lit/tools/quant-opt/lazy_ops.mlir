// A small input runs on one thread, where an op is registered when it is first named. Nothing tells
// that from a run with threads.
// DEFINE: %{run} = quant-opt %s -tf-functional-to-executor-conversion
// RUN: %{run} | FileCheck %s --check-prefix=MADE
// RUN: %{run} -canonicalize > %t
// RUN: FileCheck %s --implicit-check-not=tf_executor < %t
// RUN: %{run} -canonicalize -mlir-disable-threading=false | diff %t -

// MADE: tf_executor.graph {

// The canonicalizer collects its patterns before the first pass has named the ops that they match.
// CHECK-LABEL: @first
// CHECK-NEXT: "tf.Relu"
func.func @first(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @second
// CHECK-NEXT: "tf.Tanh"
func.func @second(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.Tanh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
