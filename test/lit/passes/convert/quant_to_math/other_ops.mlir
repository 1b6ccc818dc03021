// RUN: quant-opt %s -stablehlo-legalize-quant-to-math -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir --implicit-check-not=quant.uniform

// Each function gives the same results before and after.
// DEFINE: %{entry} =
// DEFINE: %{tolerance} = 0
// DEFINE: %{compare} = quant-run %t.mlir --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %s --entry=%{entry} --random-inputs --expect=%t.npy --tolerance=%{tolerance}

!q = !quant.uniform<i8:f32, 0.03125:-3>
!other = !quant.uniform<i8:f32, 0.0625:8>

// CHECK-LABEL: @declared(tensor<4xi8>) -> tuple<tensor<4xi8>>
func.func private @declared(tensor<4x!q>) -> tuple<tensor<4x!q>>

// CHECK-LABEL: @pool(%arg0: tensor<8xi8>) -> tensor<4xi8>
// CHECK:       stablehlo.maximum {{.*}} : tensor<i8>
func.func private @pool(%x: tensor<8x!q>) -> tensor<4x!q> {
  %lowest = stablehlo.constant() <{value = dense<-128> : tensor<i8>}> : () -> tensor<!q>
  %y = "stablehlo.reduce_window"(%x, %lowest)
      <{window_dimensions = array<i64: 2>, window_strides = array<i64: 2>}> ({
  ^bb0(%a: tensor<!q>, %b: tensor<!q>):
    %larger = stablehlo.maximum %a, %b : tensor<!q>
    stablehlo.return %larger : tensor<!q>
  }) : (tensor<8x!q>, tensor<!q>) -> tensor<4x!q>
  return %y : tensor<4x!q>
}

// REDEFINE: %{entry} = moves_and_calls_keep_the_integers
// RUN: %{compare}
// CHECK-LABEL: @moves_and_calls_keep_the_integers(
// CHECK-NEXT:  %[[FLAT:.+]] = stablehlo.reshape %arg0 : (tensor<2x4xi8>) -> tensor<8xi8>
// CHECK-NEXT:  %[[POOLED:.+]] = call @pool(%[[FLAT]])
// CHECK-NEXT:  return %[[POOLED]]
func.func @moves_and_calls_keep_the_integers(%x: tensor<2x4x!q>) -> tensor<4x!q> {
  %flat = stablehlo.reshape %x : (tensor<2x4x!q>) -> tensor<8x!q>
  %y = call @pool(%flat) : (tensor<8x!q>) -> tensor<4x!q>
  return %y : tensor<4x!q>
}

// REDEFINE: %{entry} = maximum_of_two_scales
// RUN: %{compare}
// CHECK-LABEL: @maximum_of_two_scales(
// CHECK:       stablehlo.maximum {{.*}} : tensor<64xf32>
func.func @maximum_of_two_scales(%x: tensor<64x!q>, %w: tensor<64x!other>) -> tensor<64x!q> {
  %y = stablehlo.maximum %x, %w
      : (tensor<64x!q>, tensor<64x!other>) -> tensor<64x!q>
  return %y : tensor<64x!q>
}

// REDEFINE: %{entry} = arithmetic_in_floats
// RUN: %{compare}
// CHECK-LABEL: @arithmetic_in_floats(
// CHECK:       stablehlo.multiply {{.*}} : tensor<64xf32>
func.func @arithmetic_in_floats(%x: tensor<64x!q>, %w: tensor<64x!other>) -> tensor<64x!other> {
  %y = stablehlo.multiply %x, %w
      : (tensor<64x!q>, tensor<64x!other>) -> tensor<64x!other>
  return %y : tensor<64x!other>
}

// REDEFINE: %{entry} = comparison_in_floats
// RUN: %{compare}
// CHECK-LABEL: @comparison_in_floats(
// CHECK:       %[[LESS:.+]] = stablehlo.compare {{.*}} : (tensor<64xf32>, tensor<64xf32>)
// CHECK:       return %[[LESS]]
func.func @comparison_in_floats(%x: tensor<64x!q>, %w: tensor<64x!other>) -> tensor<64xi1> {
  %y = stablehlo.compare LT, %x, %w
      : (tensor<64x!q>, tensor<64x!other>) -> tensor<64xi1>
  return %y : tensor<64xi1>
}
