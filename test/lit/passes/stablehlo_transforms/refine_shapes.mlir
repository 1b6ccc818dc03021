// RUN: quant-opt %s -stablehlo-refine-shapes --verify-numerics -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: module @calls_that_differ_get_a_copy_each
// CHECK:       call @negate(%{{.+}}) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK:       call @[[OTHER:negate_[0-9]+]](%{{.+}}) : (tensor<3xf32>) -> tensor<3xf32>
// CHECK-DAG:   private @negate(%arg0: tensor<2xf32>)
// CHECK-DAG:   private @[[OTHER]](%arg0: tensor<3xf32>)
module @calls_that_differ_get_a_copy_each {
func.func @main(%x: tensor<2xf32>, %y: tensor<3xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = stablehlo.convert %x : (tensor<2xf32>) -> tensor<?xf32>
  %1 = stablehlo.convert %y : (tensor<3xf32>) -> tensor<?xf32>
  %2 = call @negate(%0) : (tensor<?xf32>) -> tensor<?xf32>
  %3 = call @negate(%1) : (tensor<?xf32>) -> tensor<?xf32>
  return %2, %3 : tensor<?xf32>, tensor<?xf32>
}
func.func private @negate(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.negate %x : tensor<?xf32>
  return %0 : tensor<?xf32>
}
}

// -----

func.func @main(%x: tensor<2xf32>, %y: tensor<3xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = stablehlo.convert %x : (tensor<2xf32>) -> tensor<?xf32>
  %1 = stablehlo.convert %y : (tensor<3xf32>) -> tensor<?xf32>
  %2 = call @negate(%0) : (tensor<?xf32>) -> tensor<?xf32>
  // expected-error @+1 {{than an earlier call of the public @negate}}
  %3 = call @negate(%1) : (tensor<?xf32>) -> tensor<?xf32>
  return %2, %3 : tensor<?xf32>, tensor<?xf32>
}
func.func @negate(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.negate %x : tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

// CHECK-LABEL: @branches_give_what_they_agree_on
// CHECK-SAME:  -> tensor<2x?xf32>
func.func @branches_give_what_they_agree_on(%p: tensor<i1>, %x: tensor<2x3xf32>, %y: tensor<2x4xf32>) -> tensor<?x?xf32> {
  %0 = "stablehlo.if"(%p) ({
    stablehlo.return %x : tensor<2x3xf32>
  }, {
    stablehlo.return %y : tensor<2x4xf32>
  }) : (tensor<i1>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: @another_dialect_keeps_its_operand_type
// CHECK:       stablehlo.abs %arg0 : (tensor<2xf32>) -> tensor<?xf32>
func.func @another_dialect_keeps_its_operand_type(%x: tensor<2xf32>) -> tensor<?xf32> {
  %0 = stablehlo.abs %x : (tensor<2xf32>) -> tensor<?xf32>
  %1 = arith.negf %0 : tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

// CHECK-LABEL: @floats_are_not_folded
// CHECK:       stablehlo.add
func.func @floats_are_not_folded() -> tensor<f32> {
  %0 = stablehlo.constant dense<0.5> : tensor<f32>
  %1 = stablehlo.add %0, %0 : tensor<f32>
  return %1 : tensor<f32>
}

// -----

// CHECK-LABEL: @composite_and_its_decomposition
// CHECK:       stablehlo.composite {{.*}} : (tensor<2xf32>) -> tensor<2xf32>
// CHECK:       @same(%arg0: tensor<2xf32>) -> tensor<2xf32>
module @composite_and_its_decomposition {
func.func @main(%x: tensor<2xf32>) -> tensor<?xf32> {
  %0 = stablehlo.abs %x : (tensor<2xf32>) -> tensor<?xf32>
  %1 = stablehlo.composite "my.same" %0 {decomposition = @same} : (tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}
func.func private @same(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}
}

// -----

// expected-error @+1 {{calls itself, and so cannot be refined}}
func.func @main() {
  call @main() : () -> ()
  return
}

// -----

// expected-error @+1 {{several functions, but no @main}}
module {
  func.func private @first()
  func.func private @second()
}

// -----

func.func @shape_operand_out_of_range() -> tensor<?xf32> {
  // expected-error @+1 {{has no operand 0 to take a shape from}}
  %0 = stablehlo.custom_call @f() {indices_of_shape_operands = dense<0> : tensor<1xi64>} : () -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
