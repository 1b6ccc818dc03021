// RUN: quant-opt %s -stablehlo-legalize-deprecated-ops -verify-diagnostics
// RUN: quant-opt %s -stablehlo-legalize-deprecated-ops=fail-on-unused=false | FileCheck %s

// CHECK: stablehlo.rng
func.func @main(%x: tensor<f32>, %shape: tensor<1xi64>) -> tensor<?xf32> {
  // expected-error @+1 {{is deprecated, and no other op replaces it}}
  %0 = stablehlo.rng %x, %x, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
