// DEFINE: %{static} = -stablehlo-refine-shapes -stablehlo-canonicalize-dynamism -stablehlo-check-shape-assertions
// RUN: quant-opt %s -stablehlo-refine-arguments='types=tensor<3x4xf32>' -o %t
// RUN: FileCheck %s --check-prefix=WRAPPED < %t
// RUN: quant-opt %t %{static} --verify-numerics -verify-diagnostics | FileCheck %s --implicit-check-not='?' --implicit-check-not=dynamic_ --implicit-check-not=custom_call
// RUN: not quant-opt %s -stablehlo-refine-arguments='types=tensor<1x4xf32>' %{static} 2>&1 | FileCheck %s --check-prefix=SMALL
// RUN: quant-opt %s -stablehlo-refine-arguments='types=tensor<1x4xf32>' -stablehlo-refine-shapes -stablehlo-check-shape-assertions=enable-shape-assertions=false | not grep shape_assertion
// RUN: not quant-opt %s %{static} 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not quant-opt %s -stablehlo-refine-arguments='types=tensor<3x5xf32>' 2>&1 | FileCheck %s --check-prefix=SIZE
// RUN: not quant-opt %s -stablehlo-refine-arguments='types=tensor<3x4xf32>,tensor<f32>' 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: not quant-opt %s -stablehlo-refine-arguments='types=3x4' 2>&1 | FileCheck %s --check-prefix=TEXT

// WRAPPED: custom_call @stablehlo.shape_refinement_operand_wrapper(%arg0, {{.*}} : (tensor<3x4xf32>, tensor<2xi64>) -> tensor<?x4xf32>
// SMALL:   error: {{.*}}b must be at least 2, but is 1
// UNKNOWN: op asserts what is not known yet
// SIZE:    cannot refine argument 0 from tensor<?x4xf32> to tensor<3x5xf32>: a static size would change
// COUNT:   has 1 arguments, but `types` lists 2
// TEXT:    '3x4' is no list of types

// CHECK: @main(%[[X:.+]]: tensor<3x4xf32>) -> tensor<12xf32>
// CHECK: call @body(%[[X]]) : (tensor<3x4xf32>) -> tensor<12xf32>
func.func @main(%x: tensor<?x4xf32>) -> tensor<?xf32> {
  %two = stablehlo.constant dense<2> : tensor<i32>
  %b = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x4xf32>) -> tensor<i32>
  %fits = stablehlo.compare GE, %b, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%fits, %b) {error_message = "b must be at least 2, but is {0}", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
  %y = call @body(%b, %x) : (tensor<i32>, tensor<?x4xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK: private @body(%{{.+}}: tensor<3x4xf32>) -> tensor<12xf32>
// CHECK: stablehlo.reshape
// CHECK: stablehlo.iota dim = 0 : tensor<12xf32>
// CHECK: stablehlo.while
func.func private @body(%b: tensor<i32> {jax.global_constant = "b"}, %x: tensor<?x4xf32>) -> tensor<?xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %count = stablehlo.multiply %b, %four : tensor<i32>
  %shape = stablehlo.reshape %count : (tensor<i32>) -> tensor<1xi32>
  %flat = stablehlo.dynamic_reshape %x, %shape : (tensor<?x4xf32>, tensor<1xi32>) -> tensor<?xf32>
  %ramp = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  %loop:2 = stablehlo.while(%i = %one, %sum = %flat) : tensor<i32>, tensor<?xf32>
  cond {
    %more = stablehlo.compare LT, %i, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %more = stablehlo.add %sum, %ramp : tensor<?xf32>
    stablehlo.return %next, %more : tensor<i32>, tensor<?xf32>
  }
  return %loop#1 : tensor<?xf32>
}
