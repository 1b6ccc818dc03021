// RUN: quant-opt %s --split-input-file --verify-diagnostics

!q = !quant.uniform<i4:f32:{0:2}, {1.0, 2.0}>
func.func @blocks_must_make_up_the_shape(%x: tensor<5xf32>) {
  // expected-error @+1 {{[2] blocks of [2] do not make up its shape}}
  %q = stablehlo.uniform_quantize %x : (tensor<5xf32>) -> tensor<5x!q>
  return
}

// -----

!q = !quant.uniform<i4:f32:{0:2}, {1.0, 2.0}>
func.func @blocks_are_not_moved(%x: tensor<4x!q>) {
  // expected-error @+1 {{quantized per tensor or per axis}}
  %y = stablehlo.reshape %x : (tensor<4x!q>) -> tensor<4x!q>
  return
}
