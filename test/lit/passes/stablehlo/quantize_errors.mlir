// RUN: quant-opt %s -stablehlo-quantize-composite-functions -split-input-file -verify-diagnostics

func.func @no_method(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %in = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "tf.XlaCallModule"(%in, %in) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn, _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  // expected-error @below {{@composite_dot_general_fn, whose call has no _quantization_method}}
  %out = "quantfork.stats"(%y) {layerStats = dense<[-2.0, 2.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %out : tensor<2x2xf32>
}
func.func private @composite_dot_general_fn(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// -----

func.func @no_function(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %in = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  // expected-error @below {{the module does not define its function @composite_dot_general_fn}}
  %y = "tf.XlaCallModule"(%in, %in) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %out = "quantfork.stats"(%y) {layerStats = dense<[-2.0, 2.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %out : tensor<2x2xf32>
}

// -----

func.func @malformed_method(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<1.0> : tensor<2x2xf32>
  %in = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  // expected-error @below {{cannot read _quantization_method}}
  %y = "tf.XlaCallModule"(%in, %w) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "static_range {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
func.func private @composite_dot_general_fn(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
