// RUN: quant-opt %s -stablehlo-quantize-composite-functions -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: quant-opt %s -stablehlo-quantize-composite-functions=merge-fusion-with-dequantize -o %t.merged.mlir
// RUN: quant-opt %s -stablehlo-quantize-composite-functions=print-summary | FileCheck %s --check-prefix=SUMMARY

// DEFINE: %{entry} =
// DEFINE: %{compare} = quant-run %s --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %t.mlir --entry=%{entry} --random-inputs --expect=%t.npy --tolerance=0.1 && \
// DEFINE:   quant-run %t.merged.mlir --entry=%{entry} --random-inputs --expect=%t.npy --tolerance=0.1

// SUMMARY:     Convolution 1/1
// SUMMARY:     DotGeneral  5/7
// SUMMARY:     Add         1/1
// SUMMARY-DAG: stays in float: its function is more than one op with a bias and an activation
// SUMMARY-DAG: stays in float: its input has no calibrated range

// A depthwise NCHW convolution, whose method names the wrong axis, then a residual and a max pool.
// REDEFINE: %{entry} = block
// RUN: %{compare}
// CHECK-LABEL: @block
// CHECK-DAG:   stablehlo.constant() {{.*}} -> tensor<2x1x1x1x!quant.uniform<i8<-127:127>:f32:0,
// CHECK-DAG:   stablehlo.constant() {{.*}} -> tensor<2x!quant.uniform<i32:f32:0,
// CHECK:       %[[X:.+]] = stablehlo.uniform_quantize
// CHECK-NEXT:  %[[Y:.+]] = call @quantized_conv_with_bias_and_relu6_fn(%[[X]],
// CHECK-NEXT:  %[[SUM:.+]] = call @quantized_add_fn(%[[X]], %[[Y]])
// CHECK-NEXT:  %[[POOL:.+]] = "stablehlo.reduce_window"(%[[SUM]],
// CHECK:       stablehlo.maximum {{.*}} : tensor<!quant.uniform<i8
// CHECK:       stablehlo.uniform_dequantize %[[POOL]]
// CHECK:       func.func private @quantized_conv_with_bias_and_relu6_fn
// CHECK:       stablehlo.add {{.*}} : tensor<1x2x2x2x!quant.uniform<i32:f32:1,
// CHECK-NOT:   clamp
// CHECK:       return
func.func @block(%arg: tensor<1x2x2x2xf32>) -> tensor<1x2x1x1xf32> {
  %w = stablehlo.constant dense<[[[[0.5]]], [[[-1.5]]]]> : tensor<2x1x1x1xf32>
  %b = stablehlo.constant dense<[0.25, -0.25]> : tensor<2xf32>
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %bounded = stablehlo.sine %arg : tensor<1x2x2x2xf32>
  %x = "quantfork.stats"(%bounded) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %c = "tf.XlaCallModule"(%x, %w, %b) {Sout = [#tf_type.shape<1x2x2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_conv_with_bias_and_relu6_fn,
      _quantization_method = "static_range_ptq { input_quantized_types { key: 1 value { dimension_specs { dimension: 3 } } } }", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<1x2x2x2xf32>, tensor<2x1x1x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %y = "quantfork.stats"(%c) {layerStats = dense<[0.0, 1.25]> : tensor<2xf32>} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %a = "tf.XlaCallModule"(%x, %y) {Sout = [#tf_type.shape<1x2x2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_add_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<1x2x2x2xf32>, tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %sum = "quantfork.stats"(%a) {layerStats = dense<[-1.0, 1.75]> : tensor<2xf32>} : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %pool = "stablehlo.reduce_window"(%sum, %lowest) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %m = stablehlo.maximum %p, %q : tensor<f32>
    stablehlo.return %m : tensor<f32>
  }) {window_dimensions = array<i64: 1, 1, 2, 2>} : (tensor<1x2x2x2xf32>, tensor<f32>) -> tensor<1x2x1x1xf32>
  return %pool : tensor<1x2x1x1xf32>
}
func.func private @composite_conv_with_bias_and_relu6_fn(%x: tensor<1x2x2x2xf32>, %w: tensor<2x1x1x1xf32>, %b: tensor<2xf32>) -> tensor<1x2x2x2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %six = stablehlo.constant dense<6.0> : tensor<f32>
  %c = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x2x2x2xf32>, tensor<2x1x1x1xf32>) -> tensor<1x2x2x2xf32>
  %bias = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %sum = stablehlo.add %c, %bias : tensor<1x2x2x2xf32>
  %y = stablehlo.clamp %zero, %sum, %six : (tensor<f32>, tensor<1x2x2x2xf32>, tensor<f32>) -> tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}
func.func private @composite_add_fn(%x: tensor<1x2x2x2xf32>, %y: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %sum = stablehlo.add %x, %y : tensor<1x2x2x2xf32>
  return %sum : tensor<1x2x2x2xf32>
}

// The join gives the layer a type with negative numbers, so its ReLU has to stay.
// REDEFINE: %{entry} = relu_before_join
// RUN: %{compare}
// CHECK-LABEL: @relu_before_join
// CHECK:       stablehlo.concatenate {{.*}} -> tensor<4x2x!quant.uniform<i8
// CHECK:       func.func private @quantized_dot_general_with_relu_fn
// CHECK:       %[[Y:.+]] = stablehlo.clamp
// CHECK:       return %[[Y]]
func.func @relu_before_join(%arg: tensor<2x2xf32>) -> tensor<4x2xf32> {
  %w = stablehlo.constant dense<[[1.0, -1.0], [1.0, -1.0]]> : tensor<2x2xf32>
  %bounded = stablehlo.sine %arg : tensor<2x2xf32>
  %x = "quantfork.stats"(%bounded) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %p = "tf.XlaCallModule"(%x, %w) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_with_relu_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "quantfork.stats"(%p) {layerStats = dense<[0.0, 2.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %both = stablehlo.concatenate %x, %y, dim = 0 : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %out = "quantfork.stats"(%both) {layerStats = dense<[-1.0, 2.0]> : tensor<2xf32>} : (tensor<4x2xf32>) -> tensor<4x2xf32>
  return %out : tensor<4x2xf32>
}
func.func private @composite_dot_general_with_relu_fn(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<2x2xf32>
  %p = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = stablehlo.maximum %p, %zero : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// REDEFINE: %{entry} = one_bias_for_all_channels
// RUN: %{compare}
// CHECK-LABEL: @one_bias_for_all_channels
// CHECK:       stablehlo.constant() {{.*}} -> tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.0078
// CHECK:       call @quantized_dot_general_with_bias_fn
func.func @one_bias_for_all_channels(%arg: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 0.5], [1.0, -0.5]]> : tensor<2x2xf32>
  %b = stablehlo.constant dense<1.0> : tensor<f32>
  %bounded = stablehlo.sine %arg : tensor<2x2xf32>
  %x = "quantfork.stats"(%bounded) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %p = "tf.XlaCallModule"(%x, %w, %b) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_with_bias_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  %y = "quantfork.stats"(%p) {layerStats = dense<[-1.0, 3.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
func.func private @composite_dot_general_with_bias_fn(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>, %b: tensor<f32>) -> tensor<2x2xf32> {
  %p = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %bias = stablehlo.broadcast_in_dim %b, dims = [] : (tensor<f32>) -> tensor<2x2xf32>
  %y = stablehlo.add %p, %bias : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// Each call of one composite gets a function with its own types. The first multiplies two
// activations, and the last has no ranges.
// REDEFINE: %{entry} = shared_composite
// RUN: %{compare}
// CHECK-LABEL: @shared_composite
// CHECK:       call @quantized_dot_general_fn{{.*}}static_range_ptq
// CHECK:       call @quantized_dot_general_fn{{.*}}weight_only_ptq {}{{.*}}i8<-127:127>:f32, 0.0078{{.*}} -> tensor<2x2xf32>
// CHECK:       call @quantized_dot_general_fn{{.*}}weight_only_ptq {{.*}}i8<-127:127>:f32:1, {{.*}} -> tensor<2x2xf32>
// CHECK:       call @composite_dot_general_fn
// CHECK:       %[[CENTERED:.+]] = stablehlo.uniform_quantize %arg1 {{.*}} -> tensor<2x2x!quant.uniform<i8<-127:127>
// CHECK-NEXT:  stablehlo.dot_general %arg0, %[[CENTERED]]
func.func @shared_composite(%arg: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %v = stablehlo.constant dense<[[1.0, 0.0], [0.0, 0.5]]> : tensor<2x2xf32>
  %w = stablehlo.constant dense<[[0.5, 0.0], [0.0, 1.0]]> : tensor<2x2xf32>
  %bounded = stablehlo.logistic %arg : tensor<2x2xf32>
  %x = "quantfork.stats"(%bounded) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %p = "tf.XlaCallModule"(%x, %x) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %square = "quantfork.stats"(%p) {layerStats = dense<[0.0, 2.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %a = "tf.XlaCallModule"(%square, %v) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "weight_only_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %b = "tf.XlaCallModule"(%a, %w) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "weight_only_ptq { input_quantized_types { key: 1 value { dimension_specs {} } } }", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = "tf.XlaCallModule"(%b, %b) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %c : tensor<2x2xf32>
}
func.func private @composite_dot_general_fn(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// REDEFINE: %{entry} = embedding
// RUN: %{compare}
// CHECK-LABEL: @embedding
// CHECK:       stablehlo.constant() <{value = {{.*}} : tensor<3x2xi8>}>
// CHECK:       func.func private @quantized_gather_fn
// CHECK-NEXT:  %[[ROWS:.+]] = "stablehlo.gather"
// CHECK-NEXT:  stablehlo.uniform_dequantize %[[ROWS]]
func.func @embedding(%ids: tensor<4x1xi32>) -> tensor<4x2xf32> {
  %table = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [-5.0, 6.0]]> : tensor<3x2xf32>
  %y = "tf.XlaCallModule"(%table, %ids) {Sout = [#tf_type.shape<4x2>], module = "", version = 9 : i64,
      _entry_function = @composite_gather_fn,
      _quantization_method = "weight_only_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<3x2xf32>, tensor<4x1xi32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
func.func private @composite_gather_fn(%table: tensor<3x2xf32>, %ids: tensor<4x1xi32>) -> tensor<4x2xf32> {
  %y = "stablehlo.gather"(%table, %ids) {slice_sizes = array<i64: 1, 2>, dimension_numbers =
      #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<3x2xf32>, tensor<4x1xi32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

// CHECK-LABEL: @unknown_op_in_the_layer
// CHECK-NOT:   quantize
// CHECK:       %[[Y:.+]] = call @composite_dot_general_with_tanh_fn(%arg0,
// CHECK-NEXT:  return %[[Y]]
func.func @unknown_op_in_the_layer(%arg: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<1.0> : tensor<2x2xf32>
  %x = "quantfork.stats"(%arg) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %p = "tf.XlaCallModule"(%x, %w) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_with_tanh_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "quantfork.stats"(%p) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
func.func private @composite_dot_general_with_tanh_fn(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %p = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = stablehlo.tanh %p : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// A function's name does not keep the pass out of it.
// CHECK-LABEL: @composite_model
// CHECK-NEXT:  return %arg0
func.func @composite_model(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
