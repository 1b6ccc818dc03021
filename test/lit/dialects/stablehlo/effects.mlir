// RUN: quant-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @only_ops_with_effects_outlive_their_uses
// CHECK-NEXT:  stablehlo.custom_call @kept
// CHECK-NEXT:  stablehlo.outfeed
// CHECK-NEXT:  return
func.func @only_ops_with_effects_outlive_their_uses(%x: tensor<2xf32>, %init: tensor<f32>, %token: !stablehlo.token) {
  %0 = stablehlo.tanh %x : tensor<2xf32>
  %1 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  %2 = stablehlo.custom_call @dropped(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %3 = stablehlo.custom_call @kept(%x) {has_side_effect = true} : (tensor<2xf32>) -> tensor<2xf32>
  %4 = "stablehlo.outfeed"(%x, %token) : (tensor<2xf32>, !stablehlo.token) -> !stablehlo.token
  return
}

// CHECK-LABEL: @constants_merge_but_nothing_folds
// CHECK-NEXT:  %[[TWO:.+]] = stablehlo.constant dense<2>
// CHECK-NEXT:  %[[SUM:.+]] = stablehlo.add %[[TWO]], %[[TWO]]
// CHECK-NEXT:  stablehlo.multiply %[[TWO]], %[[SUM]]
func.func @constants_merge_but_nothing_folds() -> tensor<i32> {
  %a = stablehlo.constant dense<2> : tensor<i32>
  %b = stablehlo.constant dense<2> : tensor<i32>
  %sum = stablehlo.add %a, %b : tensor<i32>
  %product = stablehlo.multiply %b, %sum : tensor<i32>
  return %product : tensor<i32>
}
