// RUN: split-file %s %t
// RUN: quant-run %t/three.mlir --output=%t/three.npy
// RUN: quant-run %t/loop.mlir --input=%t/three.npy --trace=%t/trace.mlir --output=%t/y.npy
// RUN: FileCheck %s --implicit-check-not=while --implicit-check-not='call @' < %t/trace.mlir
// RUN: quant-run %t/trace.mlir --input=%t/three.npy --expect=%t/y.npy --tolerance=0
// The loop squares 3 twice, so the gradient is 4 * 3^3, times a seed of 3.
// RUN: quant-opt %t/trace.mlir -quant-gradient \
// RUN:   | quant-run - --entry=main_gradient --input=%t/three.npy --input=%t/three.npy | FileCheck %s --check-prefix=GRADIENT
// GRADIENT: 324

// RUN: quant-run %t/blocks.mlir --input=%t/three.npy --trace=%t/blocks_trace.mlir
// RUN: FileCheck %s --check-prefix=BLOCKS < %t/blocks_trace.mlir
// RUN: not quant-run %examples/digits/tf.mlir --input=%examples/digits/test_inputs.npy --trace=%t/no.mlir 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MANY
// MANY: --trace records one sample, but the inputs hold

//--- three.mlir
func.func @main() -> tensor<f32> {
  %0 = stablehlo.constant dense<3.0> : tensor<f32>
  return %0 : tensor<f32>
}

//--- loop.mlir
// CHECK-LABEL: func @main
// CHECK-NEXT:    stablehlo.constant
// CHECK-NEXT:    stablehlo.compare  LT, %arg0
// CHECK-NEXT:    %[[ONCE:.+]] = stablehlo.multiply %arg0, %arg0
// CHECK-NEXT:    stablehlo.compare  LT, %[[ONCE]]
// CHECK-NEXT:    %[[TWICE:.+]] = stablehlo.multiply %[[ONCE]], %[[ONCE]]
// CHECK-NEXT:    stablehlo.compare  LT, %[[TWICE]]
// CHECK-NEXT:    return %[[TWICE]]
func.func private @square(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.multiply %x, %x : tensor<f32>
  return %0 : tensor<f32>
}
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.while(%y = %x) : tensor<f32> cond {
    %limit = stablehlo.constant dense<50.0> : tensor<f32>
    %more = stablehlo.compare LT, %y, %limit : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = func.call @square(%y) : (tensor<f32>) -> tensor<f32>
    stablehlo.return %next : tensor<f32>
  }
  return %0 : tensor<f32>
}

//--- blocks.mlir
// The identity gives the very tensor that it gets, and is still told from it.
// BLOCKS:      %[[SAME:.+]] = "tf.StopGradient"(%arg0)
// BLOCKS-NEXT: %[[Y:.+]] = "tf.Sub"(%arg0, %[[SAME]])
// BLOCKS-NEXT: return %[[Y]]
func.func private @difference(%a: tensor<*xf32>, %b: tensor<f32>) -> tensor<f32> {
  cf.br ^next(%b, %a : tensor<f32>, tensor<*xf32>)
^next(%c: tensor<f32>, %d: tensor<*xf32>):
  %0 = "tf.Sub"(%c, %d) : (tensor<f32>, tensor<*xf32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %same = "tf.StopGradient"(%x) : (tensor<f32>) -> tensor<f32>
  %0 = "tf.If"(%x, %same, %x) {then_branch = @difference, else_branch = @difference, is_stateless = true} : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
