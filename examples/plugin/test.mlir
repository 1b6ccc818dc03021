// RUN: quant-opt --load-pass-plugin=plugin.so %s -example-fuse-relu --verify-numerics | FileCheck %s

// CHECK-LABEL: @main
// CHECK:       %[[Y:.+]] = "example.scaled_relu"(%arg0) <{scale = 2.000000e+00 : f32}>
// CHECK:       return %[[Y]]
func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %two = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %relu = "tf.Relu"(%x) : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %y = "tf.Mul"(%relu, %two) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}
