// RUN: quant-opt %load_gradients %s -quant-gradient | FileCheck %s
// RUN: env SECOND_RULE=tf.Round not quant-opt %load_gradients %s -quant-gradient 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: env SECOND_RULE=demo.boost not quant-opt %load_gradients %s -quant-gradient 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: env SECOND_RULE=stablehlo.add not quant-opt %load_gradients %s -quant-gradient 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: error: a second gradient rule was registered for

// CHECK-LABEL: @main_gradient
// CHECK:       %[[THREE:.+]] = stablehlo.constant dense<3.0
// CHECK-NEXT:  %[[GRADIENT:.+]] = stablehlo.multiply %[[THREE]], %arg1
// CHECK-NEXT:  return %[[GRADIENT]]
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Round"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "demo.boost"(%0) : (tensor<f32>) -> tensor<f32>
  %2 = "tf.Square"(%x) : (tensor<f32>) -> tensor<f32>
  %3 = "tf.AddV2"(%1, %2) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}
