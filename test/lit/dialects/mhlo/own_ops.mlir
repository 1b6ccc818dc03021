// RUN: split-file %s %t
// RUN: quant-opt %t/known.mlir -hlo-legalize-to-stablehlo --verify-numerics | FileCheck %s
// RUN: quant-opt %t/unknown.mlir | FileCheck %s --check-prefix=KEPT
// RUN: quant-opt %t/unknown.mlir -hlo-legalize-to-stablehlo -verify-diagnostics
// RUN: quant-opt %t/array.mlir -verify-diagnostics

//--- known.mlir
// CHECK:      %[[ERF:.+]] = chlo.erf %arg0
// CHECK-NEXT: return %[[ERF]]
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = mhlo.copy %x : tensor<4xf32>
  %1 = mhlo.erf %0 : tensor<4xf32>
  return %1 : tensor<4xf32>
}

//--- unknown.mlir
// KEPT: "mhlo.bitcast"(%arg0)
func.func @main(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  // expected-error @+1 {{has no counterpart in StableHLO}}
  %0 = "mhlo.bitcast"(%x) : (tensor<4xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

//--- array.mlir
func.func @main(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{attribute 'permutation' must be a short dense<...>}}
  %0 = "mhlo.transpose"(%x) {permutation = array<i64: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}
