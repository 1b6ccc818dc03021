// A short run of the mutator, on this file and through every pass. utils/fuzz.sh makes a long one.
// RUN: rm -rf %t && %python %root/test/fuzz/mutate.py %t %s --rounds=1 --passes=1000 | FileCheck %s
// CHECK: {{[1-9][0-9]*}} mutants through passes, {{[1-9][0-9]*}} through quant-run, 0 faults

func.func @tf(%x: tensor<1x4x4x2xf32>) -> tensor<1x4x4x3xf32> {
  %w = "tf.Const"() {value = dense<0.5> : tensor<2x2x2x3xf32>} : () -> tensor<2x2x2x3xf32>
  %b = "tf.Const"() {value = dense<[1.0, -2.0, 3.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %0 = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x4x2xf32>, tensor<2x2x2x3xf32>) -> tensor<1x4x4x3xf32>
  %1 = "tf.BiasAdd"(%0, %b) : (tensor<1x4x4x3xf32>, tensor<3xf32>) -> tensor<1x4x4x3xf32>
  %2 = "tf.Relu"(%1) : (tensor<1x4x4x3xf32>) -> tensor<1x4x4x3xf32>
  return %2 : tensor<1x4x4x3xf32>
}

// -----

func.func @main(%x: tensor<1x2xf32>) -> tensor<1x3xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0, 3.0], [-1.0, 0.5, 0.0]]> : tensor<2x3xf32>
  %b = stablehlo.constant dense<0.25> : tensor<1x3xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x3xf32>) -> tensor<1x3xf32>
  %1 = stablehlo.add %0, %b : tensor<1x3xf32>
  return %1 : tensor<1x3xf32>
}
