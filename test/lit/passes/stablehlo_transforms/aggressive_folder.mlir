// RUN: quant-opt %s -stablehlo-aggressive-folder=fold-op-element-limit=3 --verify-numerics -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @chain
// CHECK-NEXT: %[[C:.+]] = stablehlo.constant dense<[1, 2]>
// CHECK-NEXT: return %[[C]]
func.func @chain() -> tensor<2xi32> {
  %c = stablehlo.constant dense<[1.0, 4.0]> : tensor<2xf32>
  %0 = stablehlo.sqrt %c : tensor<2xf32>
  %1 = stablehlo.convert %0 : (tensor<2xf32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

// CHECK-LABEL: @over_the_limit
// CHECK: stablehlo.negate
func.func @over_the_limit() -> tensor<4xi32> {
  %c = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %0 = stablehlo.negate %c : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @splat_has_no_limit
// CHECK-NEXT: stablehlo.constant dense<-2> : tensor<4xi32>
func.func @splat_has_no_limit() -> tensor<4xi32> {
  %c = stablehlo.constant dense<2> : tensor<4xi32>
  %0 = stablehlo.negate %c : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @larger_than_its_operands
// CHECK: stablehlo.iota
func.func @larger_than_its_operands() -> tensor<3xi32> {
  %0 = stablehlo.iota dim = 0 : tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK-LABEL: @integer_division_by_zero
// CHECK: stablehlo.divide
func.func @integer_division_by_zero() -> tensor<2xi32> {
  %c = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
  %0 = stablehlo.divide %c, %c : tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: @conversion_out_of_range
// CHECK: stablehlo.convert
func.func @conversion_out_of_range() -> tensor<i8> {
  %c = stablehlo.constant dense<300.0> : tensor<f32>
  %0 = stablehlo.convert %c : (tensor<f32>) -> tensor<i8>
  return %0 : tensor<i8>
}

// CHECK-LABEL: @process_id
// CHECK: stablehlo.replica_id
func.func @process_id() -> tensor<ui32> {
  %0 = stablehlo.replica_id : tensor<ui32>
  return %0 : tensor<ui32>
}

// CHECK-LABEL: @known_branch
// CHECK-NEXT: return %arg1
func.func @known_branch(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %c = stablehlo.constant dense<7> : tensor<i32>
  %0 = "stablehlo.case"(%c) ({
    stablehlo.return %x : tensor<f32>
  }, {
    stablehlo.return %y : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @loop_that_never_runs
// CHECK-NEXT: return %arg0
func.func @loop_that_never_runs(%x: tensor<f32>) -> tensor<f32> {
  %no = stablehlo.constant dense<false> : tensor<i1>
  %0 = stablehlo.while(%i = %x) : tensor<f32>
  cond {
    stablehlo.return %no : tensor<i1>
  } do {
    %next = stablehlo.negate %i : tensor<f32>
    stablehlo.return %next : tensor<f32>
  }
  return %0 : tensor<f32>
}

// CHECK-LABEL: @adjacent_splats
// CHECK: %[[C:.+]] = stablehlo.constant dense<5> : tensor<2xi32>
// CHECK: stablehlo.concatenate %[[C]], %arg0
func.func @adjacent_splats(%x: tensor<1xi32>) -> tensor<3xi32> {
  %c = stablehlo.constant dense<5> : tensor<1xi32>
  %0 = stablehlo.concatenate %c, %c, %x, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
