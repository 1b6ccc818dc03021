// RUN: quant-reduce %s -cse -quant-ptq=method=weight_only | FileCheck %s --implicit-check-not=tf.Relu

// CHECK: --pass-pipeline='builtin.module(quant-expand-composite-ops)'
// CHECK: quant-opt fails: 'tf.Scale' op cannot be expanded
// CHECK: "tf.Scale"(%arg0) : (tensor<1xf32>) -> tensor<1xf32> loc("scale")
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = "tf.Const"() <{value = dense_resource<weights> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tf.AddV2"(%x, %c) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Relu"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.Scale"(%1) : (tensor<2xf32>) -> tensor<2xf32> loc("scale")
  return %2 : tensor<2xf32>
}

tfr.func @tf__scale(%x: !tfr.tensor, %by: f32 {tfr.name = "by"}) -> !tfr.tensor {
  tfr.return %x : !tfr.tensor
}

{-#
  dialect_resources: {builtin: {weights: "0x040000000000803F00000040"}}
#-}
