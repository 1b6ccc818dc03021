// RUN: quant-opt %s -stablehlo-wrap-in-composite='op-names=stablehlo.add,stablehlo.reduce version=2' --verify-numerics -verify-diagnostics -o %t
// RUN: FileCheck %s < %t
// RUN: quant-opt %t -stablehlo-legalize-composite-to-call=except=stablehlo.add --verify-numerics -verify-diagnostics | FileCheck %s --check-prefix=CALL

// The region's value from outside becomes an operand, and its own add stays as it is.
// CHECK:      %[[TWICE:.+]] = stablehlo.composite "stablehlo.add" %arg0, %arg0 {decomposition = @stablehlo.add.impl, version = 2 : i32}
// CHECK:      stablehlo.composite "stablehlo.reduce" %[[TWICE]], %{{.+}}, %arg1 {composite_attributes = {dimensions = array<i64: 0>}
// CHECK:      private @stablehlo.reduce.impl
// CHECK-NOT:  composite
// CHECK:      stablehlo.minimum %{{.+}}, %arg2
// CHECK:      private @stablehlo.add.impl
// CHECK-NEXT: stablehlo.add %arg0, %arg1
// CALL:       stablehlo.composite "stablehlo.add"
// CALL:       call @stablehlo.reduce.impl(
func.func @main(%x: tensor<4xi32>, %most: tensor<i32>) -> tensor<i32> {
  %twice = stablehlo.add %x, %x : tensor<4xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%twice init: %zero) across dimensions = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<i32>
  reducer(%a: tensor<i32>, %b: tensor<i32>) {
    %sum = stablehlo.add %a, %b : tensor<i32>
    %capped = stablehlo.minimum %sum, %most : tensor<i32>
    stablehlo.return %capped : tensor<i32>
  }
  return %0 : tensor<i32>
}
