// RUN: quant-opt %s -stablehlo-quantize -split-input-file | FileCheck %s

!a = !quant.uniform<i8:f32, 0.5:3>
!w = !quant.uniform<i8<-127:127>:f32, 0.25>
!y = !quant.uniform<i8:f32, 2.0>

// CHECK-LABEL: @layer_and_its_neighbours
// CHECK:       %[[X:.+]] = stablehlo.reshape {{.*}} -> tensor<2x2x!quant.uniform<i8:f32, 5.000000e-01:3>>
// CHECK:       %[[Y:.+]] = call @quantized_dot_general_fn(%[[X]],
// CHECK:       %[[T:.+]] = stablehlo.transpose %[[Y]]
// CHECK:       %[[REAL:.+]] = "quantfork.dcast"(%[[T]])
// CHECK:       return %[[REAL]]
// CHECK-NOT:   @composite
// CHECK:       func.func private @quantized_dot_general_fn
// CHECK:       %[[SUM:.+]] = stablehlo.dot_general {{.*}} -> tensor<2x2x!quant.uniform<i32:f32, 1.250000e-01>>
// CHECK:       %[[OUT:.+]] = stablehlo.uniform_quantize %[[SUM]]
// CHECK:       return %[[OUT]]
func.func @layer_and_its_neighbours(%arg: tensor<4xf32>, %weights: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %flat_q = "quantfork.qcast"(%arg) {volatile} : (tensor<4xf32>) -> tensor<4x!a>
  %flat = "quantfork.dcast"(%flat_q) : (tensor<4x!a>) -> tensor<4xf32>
  %square = stablehlo.reshape %flat : (tensor<4xf32>) -> tensor<2x2xf32>
  %x_q = "quantfork.qcast"(%square) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!a>
  %x = "quantfork.dcast"(%x_q) : (tensor<2x2x!a>) -> tensor<2x2xf32>
  %w_q = "quantfork.qcast"(%weights) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!w>
  %w = "quantfork.dcast"(%w_q) : (tensor<2x2x!w>) -> tensor<2x2xf32>
  %p = "tf.XlaCallModule"(%x, %w) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y_q = "quantfork.qcast"(%p) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!y>
  %y = "quantfork.dcast"(%y_q) : (tensor<2x2x!y>) -> tensor<2x2xf32>
  %t = stablehlo.transpose %y, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %out_q = "quantfork.qcast"(%t) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!y>
  %out = "quantfork.dcast"(%out_q) : (tensor<2x2x!y>) -> tensor<2x2xf32>
  return %out : tensor<2x2xf32>
}
func.func private @composite_dot_general_fn(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// -----

!a = !quant.uniform<i8:f32, 0.5:3>

// CHECK-LABEL: @lone_same_scale_op_stays
// CHECK:       stablehlo.reshape {{.*}} -> tensor<2x2xf32>
func.func @lone_same_scale_op_stays(%arg: tensor<4xf32>) -> tensor<2x2xf32> {
  %flat_q = "quantfork.qcast"(%arg) {volatile} : (tensor<4xf32>) -> tensor<4x!a>
  %flat = "quantfork.dcast"(%flat_q) : (tensor<4x!a>) -> tensor<4xf32>
  %square = stablehlo.reshape %flat : (tensor<4xf32>) -> tensor<2x2xf32>
  %x_q = "quantfork.qcast"(%square) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!a>
  %x = "quantfork.dcast"(%x_q) : (tensor<2x2x!a>) -> tensor<2x2xf32>
  return %x : tensor<2x2xf32>
}

// -----

!a = !quant.uniform<i4:f32, 0.5:3>
!w = !quant.uniform<i8<-127:127>:f32, 0.25>

// CHECK-LABEL: func.func private @quantized_dot_general_fn
// CHECK:       %[[WIDE:.+]] = stablehlo.uniform_quantize %arg0 {{.*}} -> tensor<2x2x!quant.uniform<i8<-128:-113>:f32, 5.000000e-01:-117>>
// CHECK:       stablehlo.dot_general %[[WIDE]], %arg1
func.func @four_bits_are_widened(%arg: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %x_q = "quantfork.qcast"(%arg) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!a>
  %x = "quantfork.dcast"(%x_q) : (tensor<2x2x!a>) -> tensor<2x2xf32>
  %w_q = "quantfork.qcast"(%arg) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!w>
  %w = "quantfork.dcast"(%w_q) : (tensor<2x2x!w>) -> tensor<2x2xf32>
  %p = "tf.XlaCallModule"(%x, %w) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y_q = "quantfork.qcast"(%p) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!a>
  %y = "quantfork.dcast"(%y_q) : (tensor<2x2x!a>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
func.func private @composite_dot_general_fn(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// -----

!a = !quant.uniform<i8:f32, 0.5:3>
!w = !quant.uniform<i8<-127:127>:f32:0, {0.25, 0.5}>

// CHECK-LABEL: @scales_along_the_summed_axis
// CHECK:       "tf.XlaCallModule"
// CHECK-NOT:   @quantized
func.func @scales_along_the_summed_axis(%arg: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %x_q = "quantfork.qcast"(%arg) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!a>
  %x = "quantfork.dcast"(%x_q) : (tensor<2x2x!a>) -> tensor<2x2xf32>
  %w_q = "quantfork.qcast"(%arg) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!w>
  %w = "quantfork.dcast"(%w_q) : (tensor<2x2x!w>) -> tensor<2x2xf32>
  %p = "tf.XlaCallModule"(%x, %w) {Sout = [#tf_type.shape<2x2>], module = "", version = 9 : i64,
      _entry_function = @composite_dot_general_fn,
      _quantization_method = "static_range_ptq {}", _tfl_quant_trait = "fully_quantizable"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y_q = "quantfork.qcast"(%p) {volatile} : (tensor<2x2xf32>) -> tensor<2x2x!a>
  %y = "quantfork.dcast"(%y_q) : (tensor<2x2x!a>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
func.func private @composite_dot_general_fn(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
