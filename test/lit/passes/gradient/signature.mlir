// RUN: quant-opt %s -quant-gradient=function=f --verify-numerics | FileCheck %s
// RUN: quant-opt %s -quant-gradient='function=f wrt=2' 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: not quant-opt %s -quant-gradient='function=f wrt=1' 2>&1 | FileCheck %s --check-prefix=INTEGER
// RUN: not quant-opt %s -quant-gradient='function=f wrt=3' 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not quant-opt %s -quant-gradient=function=f -quant-gradient=function=f 2>&1 | FileCheck %s --check-prefix=AGAIN
// RUN: not quant-opt %s -quant-gradient=function=stuck 2>&1 | FileCheck %s --check-prefix=STUCK

// CHECK-LABEL: func @f(
// CHECK-NEXT:    call @twice
// CHECK:       func @f_gradient(%arg0: tensor<2xf32>, %arg1: tensor<i32>, %arg2: tensor<3xf32>, %arg3: tensor<2xf32>)
// CHECK-SAME:    -> (tensor<2xf32>, tensor<3xf32>)
// CHECK-DAG:     %[[SUM:.+]] = stablehlo.add %arg3, %arg3
// CHECK-DAG:     %[[ZEROS:.+]] = stablehlo.constant dense<0.0{{.*}} : tensor<3xf32>
// CHECK:         return %[[SUM]], %[[ZEROS]]
// ONE:         warning: all gradients are zero
// ONE:         func @f_gradient({{.*}}) -> tensor<3xf32>
// INTEGER:     error: there is no gradient at this tensor<i32>, which is no tensor of floats
// ABSENT:      error: wrt=3 is not the position of an argument of @f, which has 3
// AGAIN:       error: 'func.func' op has a gradient already, in @f_gradient
func.func @f(%x: tensor<2xf32>, %n: tensor<i32>, %aside: tensor<3xf32>) -> (tensor<i32>, tensor<2xf32>) {
  %y = call @twice(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %off_the_path = stablehlo.custom_call @unknown(%aside) : (tensor<3xf32>) -> tensor<3xf32>
  return %n, %y : tensor<i32>, tensor<2xf32>
}

func.func private @twice(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.add %x, %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// STUCK: signature.mlir:[[@LINE+4]]:{{.*}} 'tf.Unheard' op cannot be differentiated: it has no rule
// STUCK: 'stablehlo.custom_call' op cannot be differentiated, nor can 1 more like it: there is no rule for @unknown
// STUCK: 'stablehlo.while' op cannot be differentiated: its length depends on the data
func.func @stuck(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Unheard"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = stablehlo.custom_call @unknown(%0) : (tensor<f32>) -> tensor<f32>
  %2 = stablehlo.custom_call @unknown(%1) : (tensor<f32>) -> tensor<f32>
  %3 = stablehlo.while(%y = %2) : tensor<f32> cond {
    %more = stablehlo.compare LT, %y, %x : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %y, %y : tensor<f32>
    stablehlo.return %next : tensor<f32>
  }
  return %3 : tensor<f32>
}
