// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @three_numbers(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs a minimum and a maximum}}
  %0 = "quantfork.stats"(%x) {layerStats = dense<0.0> : tensor<3xf32>}
      : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @other_type(%x: tensor<2xf32>) {
  // expected-error @+1 {{must keep the type}}
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>}
      : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @no_axis(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs an axis of its operand}}
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>,
      axisStats = dense<0.0> : tensor<2x2xf32>}
      : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @slice_count(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{needs floats of shape [3, 2]}}
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>,
      axisStats = dense<0.0> : tensor<6x2xf32>, axis = 1}
      : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @float_storage(%x: tensor<2xf32>) {
  // expected-error @+1 {{casts between quantized and integer types}}
  %0 = "quantfork.scast"(%x) : (tensor<2xf32>) -> tensor<2xi8>
  return
}

// -----

func.func @unpaired_bounds(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs as many minima as maxima}}
  %0 = "quantfork.const_fake_quant_per_axis"(%x) {min = [0.0, 0.0], max = [1.0], axis = 0, num_bits = 8}
      : (tensor<2xf32>) -> tensor<2xf32>
  return
}
