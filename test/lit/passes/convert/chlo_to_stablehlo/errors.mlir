// RUN: quant-opt %s -chlo-legalize-to-stablehlo -split-input-file -verify-diagnostics

func.func @no_rank(%x: tensor<*xf32>) {
  // expected-error@+1 {{has a tensor<*xf32>, but tensors in StableHLO need a rank}}
  %y = chlo.broadcast_add %x, %x : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @no_formula(%x: tensor<2xf32>) {
  // expected-error@+1 {{has no form in StableHLO for elements of type f32}}
  %y = chlo.broadcast_zeta %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @complex(%x: tensor<2xcomplex<f32>>) {
  // expected-error@+1 {{has no form in StableHLO for elements of type complex<f32>}}
  %y = chlo.asin %x : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  return
}
