// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @done_gives_the_values_of_its_future(%future: !stablehlo.future<tensor<2xf32>>) {
  // expected-error @+1 {{has the values of !stablehlo.future<tensor<2xi32>>, but the future is}}
  %y = "stablehlo.async_done"(%future) : (!stablehlo.future<tensor<2xf32>>) -> tensor<2xi32>
  return
}

// -----

func.func @start_passes_its_operands(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs a region whose arguments are like its operands}}
  %future = "stablehlo.async_start"(%x) ({
  ^bb0(%other: tensor<3xf32>):
    stablehlo.return %other : tensor<3xf32>
  }) : (tensor<2xf32>) -> !stablehlo.future<tensor<3xf32>>
  return
}

// -----

// expected-error @+1 {{invalid #stablehlo.mesh_axis}}
module attributes {test.mesh = #stablehlo.mesh<axes=[<name = "x", size = 0>]>} {}
