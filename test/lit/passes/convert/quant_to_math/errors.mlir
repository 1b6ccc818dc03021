// RUN: quant-opt %s -stablehlo-legalize-quant-to-math -split-input-file -verify-diagnostics

!q = !quant.uniform<i8:f32, 0.5>
func.func @needs_the_option(%x: tensor<4x!q>) {
  // expected-error@+1 {{is lowered only with the option all-ops=true}}
  %y = stablehlo.reverse %x, dims = [0] : tensor<4x!q>
  return
}

// -----

!q = !quant.uniform<i8:f32, 0.5>
func.func @unknown_meaning(%x: tensor<4x!q>) {
  // expected-error@+1 {{has quantized types, but no form in integer arithmetic}}
  stablehlo.custom_call @kernel(%x) : (tensor<4x!q>) -> ()
  return
}

// -----

!rows = !quant.uniform<i8:f32:0, {0.5, 1.0}>
!columns = !quant.uniform<i8:f32:1, {0.5, 1.0}>
func.func @other_axis(%x: tensor<2x2x!rows>) {
  // expected-error@+1 {{has 2 scales along axis 0 before, and 2 along axis 1 after}}
  %y = stablehlo.uniform_quantize %x : (tensor<2x2x!rows>) -> tensor<2x2x!columns>
  return
}

// -----

!q = !quant.uniform<i8:f32, 0.5>
!wide = !quant.uniform<i32:f32, 0.5>
func.func @wider_accumulator(%x: tensor<4x!q>, %init: tensor<!q>) {
  // expected-error@+1 {{accumulates in another type than that of operand #0}}
  %y = "stablehlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<!wide>, %b: tensor<!wide>):
    %sum = stablehlo.add %a, %b : tensor<!wide>
    stablehlo.return %sum : tensor<!wide>
  }) : (tensor<4x!q>, tensor<!q>) -> tensor<3x!wide>
  return
}
