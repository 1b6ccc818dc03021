// RUN: quant-opt %s -stablehlo-select-platform | FileCheck %s
// RUN: quant-opt %s -stablehlo-select-platform=index=2 | FileCheck %s --check-prefix=THIRD

// Nobody has to pass the index, whether or not all platforms can be executed.
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %s --input=%t.npy --output=%t.negated.npy
// RUN: sed 's/stablehlo.custom_call @tpu_only(%x) :.*/stablehlo.negate %x : tensor<4xf32>/' %s > %t.mlir
// RUN: quant-run %t.mlir --input=%t.npy --expect=%t.negated.npy
// RUN: quant-run %t.mlir --input=%t.negated.npy --expect=%t.npy
// RUN: quant-opt %t.mlir -stablehlo-select-platform --verify-numerics --numerics-input=%t.npy -verify-diagnostics

// CHECK:      @main(%{{.+}}: tensor<i64> {jax.global_constant = "_platform_index"}, %[[X:.+]]: tensor<4xf32>)
// CHECK-NOT:  stablehlo.case
// CHECK:      %[[Y:.+]] = stablehlo.negate %[[X]]
// CHECK-NEXT: return %[[Y]]
// THIRD:      %[[Y:.+]] = stablehlo.abs
// THIRD-NEXT: return %[[Y]]
func.func @main(%platform: tensor<i64> {jax.global_constant = "_platform_index"}, %x: tensor<4xf32>) -> tensor<4xf32> {
  %index = stablehlo.convert %platform : (tensor<i64>) -> tensor<i32>
  %0 = stablehlo.constant dense<0> : tensor<i32>
  %1 = stablehlo.constant dense<1> : tensor<i32>
  %2 = stablehlo.constant dense<2> : tensor<i32>
  %rule = "stablehlo.case"(%index) ({
    stablehlo.return %2 : tensor<i32>
  }, {
    stablehlo.return %0 : tensor<i32>
  }, {
    stablehlo.return %1 : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  %y = "stablehlo.case"(%rule) ({
    %negated = stablehlo.negate %x : tensor<4xf32>
    stablehlo.return %negated : tensor<4xf32>
  }, {
    %magnitude = stablehlo.abs %x : tensor<4xf32>
    stablehlo.return %magnitude : tensor<4xf32>
  }, {
    %foreign = stablehlo.custom_call @tpu_only(%x) : (tensor<4xf32>) -> tensor<4xf32>
    stablehlo.return %foreign : tensor<4xf32>
  }) : (tensor<i32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
