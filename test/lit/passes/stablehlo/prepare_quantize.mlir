// RUN: quant-opt %s -stablehlo-prepare-quantize -split-input-file | FileCheck %s
// RUN: quant-opt %s -tf-stablehlo-prepare-quantize='bit-width=4 enable-per-channel-quantized-weight=false' \
// RUN:   -split-input-file | FileCheck %s --check-prefix=FOUR
// RUN: not quant-opt %s -stablehlo-prepare-quantize=bit-width=0 -split-input-file 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ZERO

// ZERO: error: bit-width is 0, but must be between 2 and 16

// CHECK-LABEL: @fully_connected
// CHECK-DAG:   qcast{{.*}} -> tensor<2x2x!quant.uniform<i8<-127:127>:f32:1, {1.000000e+00,2.000000e+00}>>
// CHECK-DAG:   qcast{{.*}} -> tensor<2x!quant.uniform<i32:f32:0, {5.000000e-01,1.000000e+00}>>
// CHECK-DAG:   qcast"(%arg0){{.*}} -> tensor<1x2x!quant.uniform<i8:f32, 5.000000e-01:-128>>
// FOUR-LABEL:  @fully_connected
// FOUR-DAG:    qcast{{.*}} -> tensor<2x2x!quant.uniform<i8<-127:127>:f32, 2.000000e+00>>
// FOUR-DAG:    qcast"(%arg0){{.*}} -> tensor<1x2x!quant.uniform<i4:f32, 8.500000e+00:-8>>
func.func @fully_connected(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[127.0, 1.0], [3.0, -254.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %b = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %in = "quantfork.stats"(%x) {layerStats = dense<[0.0, 127.5]> : tensor<2xf32>} : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %y = "tf.XlaCallModule"(%in, %w, %b) {Sout = [#tf_type.shape<1x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_with_bias_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
func.func private @composite_dot_general_with_bias_fn(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> tensor<1x2xf32> {
  %p = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %bias = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<2xf32>) -> tensor<1x2xf32>
  %y = stablehlo.add %p, %bias : tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// -----

// The scales follow the output channels, which here are the rows. With a third axis on the input,
// they have to be asked for.
// CHECK-LABEL: @sequence
// CHECK-DAG:   qcast{{.*}} -> tensor<3x2x!quant.uniform<i8<-127:127>:f32, 1.000000e+00>>
// CHECK-DAG:   qcast{{.*}} -> tensor<3x2x!quant.uniform<i8<-127:127>:f32:0, {2.000000e+00,2.000000e+00,2.000000e+00}>>
func.func @sequence(%x: tensor<1x4x2xf32>) -> (tensor<1x4x3xf32>, tensor<1x4x3xf32>) {
  %v = stablehlo.constant dense<127.0> : tensor<3x2xf32>
  %w = stablehlo.constant dense<254.0> : tensor<3x2xf32>
  %y = "tf.XlaCallModule"(%x, %v) {Sout = [#tf_type.shape<1x4x3>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<1x4x2xf32>, tensor<3x2xf32>) -> tensor<1x4x3xf32>
  %z = "tf.XlaCallModule"(%x, %w) {Sout = [#tf_type.shape<1x4x3>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "static_range_ptq { input_quantized_types { key: 1 value { dimension_specs {} } } }", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<1x4x2xf32>, tensor<3x2xf32>) -> tensor<1x4x3xf32>
  return %y, %z : tensor<1x4x3xf32>, tensor<1x4x3xf32>
}
func.func private @composite_dot_general_fn(%x: tensor<1x4x2xf32>, %w: tensor<3x2xf32>) -> tensor<1x4x3xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [2] x [1] : (tensor<1x4x2xf32>, tensor<3x2xf32>) -> tensor<1x4x3xf32>
  return %y : tensor<1x4x3xf32>
}

// -----

// CHECK-LABEL: @type_crosses_a_maximum_but_no_sum
// CHECK:       %[[MAX:.+]] = "stablehlo.reduce_window"
// CHECK:       qcast"(%[[MAX]]){{.*}} -> tensor<2x!quant.uniform<i8:f32, 1.000000e+00:-128>>
// CHECK:       %[[SUM:.+]] = "stablehlo.reduce_window"
// CHECK-NOT:   qcast
// CHECK:       return %[[SUM]]
func.func @type_crosses_a_maximum_but_no_sum(%x: tensor<3xf32>) -> tensor<1xf32> {
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %in = "quantfork.stats"(%x) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (tensor<3xf32>) -> tensor<3xf32>
  %max = "stablehlo.reduce_window"(%in, %lowest) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {window_dimensions = array<i64: 2>} : (tensor<3xf32>, tensor<f32>) -> tensor<2xf32>
  %sum = "stablehlo.reduce_window"(%max, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {window_dimensions = array<i64: 2>} : (tensor<2xf32>, tensor<f32>) -> tensor<1xf32>
  return %sum : tensor<1xf32>
}

// -----

!fine = tensor<2x!quant.uniform<i8:f32, 0.25>>
!coarse = tensor<2x!quant.uniform<i8:f32, 0.5>>

// CHECK-LABEL: @only_a_volatile_qcast_is_skipped
// CHECK-NEXT:  %[[DIRECT:.+]] = "quantfork.qcast"(%arg0) {{.*}} 5.000000e-01>>
// CHECK-NEXT:  %[[TRAINED:.+]] = "quantfork.qcast"(%arg0) {{.*}} 2.500000e-01>>
// CHECK-NEXT:  %[[AGAIN:.+]] = "quantfork.qcast"(%[[TRAINED]])
// CHECK-NEXT:  return %[[DIRECT]], %[[AGAIN]]
func.func @only_a_volatile_qcast_is_skipped(%x: tensor<2xf32>) -> (!coarse, !coarse) {
  %added = "quantfork.qcast"(%x) {volatile} : (tensor<2xf32>) -> !fine
  %a = "quantfork.qcast"(%added) {volatile} : (!fine) -> !coarse
  %trained = "quantfork.qcast"(%x) : (tensor<2xf32>) -> !fine
  %b = "quantfork.qcast"(%trained) {volatile} : (!fine) -> !coarse
  return %a, %b : !coarse, !coarse
}

// -----

// An operand that takes its range from the result gets its pair where it is defined.
// CHECK-LABEL: @shared_range_starts_at_the_value
// CHECK-NEXT:  "quantfork.qcast"(%arg1)
// CHECK-NEXT:  "quantfork.dcast"
// CHECK-NEXT:  "quantfork.qcast"(%arg0)
func.func @shared_range_starts_at_the_value(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<4xf32> {
  %a = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  %b = "quantfork.stats"(%y) {layerStats = dense<[0.0, 2.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  %joined = stablehlo.concatenate %a, %b, dim = 0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  %c = "quantfork.stats"(%joined) {layerStats = dense<[0.0, 2.0]> : tensor<2xf32>} : (tensor<4xf32>) -> tensor<4xf32>
  return %c : tensor<4xf32>
}

// -----

// CHECK-LABEL: @a_range_for_each_channel
// CHECK-NEXT:  "quantfork.qcast"(%arg0) {{.*}}<i8:f32:1, {1.000000e+00:-128,2.000000e+00:-128}>>
func.func @a_range_for_each_channel(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %y = "quantfork.stats"(%x) {layerStats = dense<[0.0, 510.0]> : tensor<2xf32>, axis = 1,
      axisStats = dense<[[0.0, 255.0], [0.0, 510.0]]> : tensor<2x2xf32>} : (tensor<3x2xf32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// -----

// CHECK-LABEL: @more_ranges_than_channels
// CHECK-NEXT:  "quantfork.qcast"(%arg0) {{.*}}<i8:f32, 2.000000e+00:-128>>
func.func @more_ranges_than_channels(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = "quantfork.stats"(%x) {layerStats = dense<[0.0, 510.0]> : tensor<2xf32>, axis = 0,
      axisStats = dense<1.0> : tensor<4x2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
