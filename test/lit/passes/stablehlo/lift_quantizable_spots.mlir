// RUN: quant-opt %s -split-input-file -stablehlo-lift-quantizable-spots-as-functions | FileCheck %s
// RUN: quant-opt %s -split-input-file -tf-stablehlo-lift-quantizable-spots-as-functions | FileCheck %s

!image = tensor<1x4x4x2xf32>

// CHECK-LABEL: @whole_fusion
// CHECK:       %[[BIAS:.+]] = stablehlo.constant dense<[1.0
// CHECK-NEXT:  %[[Y:.+]] = "tf.XlaCallModule"(%arg0, %arg1, %[[BIAS]]) <{Sout = [#tf_type.shape<1x4x4x2>]
// CHECK-SAME:    _entry_function = @composite_conv_with_bias_and_relu6_fn_1
// CHECK-SAME:    _tfl_quant_trait = "fully_quantizable"
// CHECK-NEXT:  return %[[Y]]
// CHECK:       private @composite_conv_with_bias_and_relu6_fn_1{{.*}} {_from_xla_call_module, tf_quant.composite_function}
// CHECK-DAG:   %[[WIDE:.+]] = stablehlo.broadcast_in_dim %arg2
// CHECK-DAG:   %[[CONV:.+]] = stablehlo.convolution(%arg0, %arg1)
// CHECK-DAG:   %[[SUM:.+]] = stablehlo.add %[[CONV]], %[[WIDE]]
// CHECK-DAG:   %[[ZERO:.+]] = stablehlo.constant dense<0.0
// CHECK-DAG:   %[[SIX:.+]] = stablehlo.constant dense<6.0
// CHECK:       stablehlo.clamp %[[ZERO]], %[[SUM]], %[[SIX]]
func.func @whole_fusion(%x: !image, %w: tensor<1x1x2x2xf32>) -> !image {
  %bias = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %six = stablehlo.constant dense<6.0> : tensor<f32>
  %conv = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (!image, tensor<1x1x2x2xf32>) -> !image
  %wide = stablehlo.broadcast_in_dim %bias, dims = [3] : (tensor<2xf32>) -> !image
  %sum = stablehlo.add %conv, %wide : !image
  %y = stablehlo.clamp %zero, %sum, %six : (tensor<f32>, !image, tensor<f32>) -> !image
  return %y : !image
}

// -----

!t = tensor<2x2xf32>

// The bound of the activation does not become the bias argument, though they are one constant.
// CHECK-LABEL: @zero_as_bias_and_bound
// CHECK:       private @composite_dot_general_with_bias_same_shape_and_relu_fn_1
// CHECK-DAG:   %[[ZERO:.+]] = stablehlo.constant dense<0.0
// CHECK-DAG:   %[[SUM:.+]] = stablehlo.add %{{.+}}, %arg2
// CHECK:       stablehlo.maximum %[[SUM]], %[[ZERO]]
func.func @zero_as_bias_and_bound(%x: !t) -> !t {
  %zero = stablehlo.constant dense<0.0> : !t
  %dot = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (!t, !t) -> !t
  %sum = stablehlo.add %dot, %zero : !t
  %y = stablehlo.maximum %sum, %zero : !t
  return %y : !t
}

// -----

!t = tensor<2x2xf32>

// CHECK-LABEL: @neither_bias_nor_activation
// CHECK:       @composite_dot_general_fn_2
// CHECK-NEXT:  @composite_add_fn_1
// CHECK-NEXT:  @composite_dot_general_fn_1
// CHECK-NEXT:  stablehlo.maximum
func.func @neither_bias_nor_activation(%x: !t) -> !t {
  %one = stablehlo.constant dense<1.0> : !t
  %a = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (!t, !t) -> !t
  %sum = stablehlo.add %a, %x : !t
  %b = stablehlo.dot_general %sum, %x, contracting_dims = [1] x [0] : (!t, !t) -> !t
  %y = stablehlo.maximum %b, %one : !t
  return %y : !t
}

// -----

!t = tensor<?x2xf32>

// CHECK-LABEL: @dynamic
// CHECK:       @composite_dot_general_with_bias_dynamic_fn_1
// This bias takes its shape from another value.
// CHECK:       @composite_dot_general_fn_1
// CHECK:       @composite_add_fn_1
func.func @dynamic(%x: !t, %w: tensor<2x2xf32>) -> !t {
  %bias = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %a = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!t, tensor<2x2xf32>) -> !t
  %a_shape = shape.shape_of %a : !t -> tensor<2xindex>
  %a_bias = stablehlo.dynamic_broadcast_in_dim %bias, %a_shape, dims = [1] : (tensor<2xf32>, tensor<2xindex>) -> !t
  %sum = stablehlo.add %a, %a_bias : !t
  %b = stablehlo.dot_general %sum, %w, contracting_dims = [1] x [0] : (!t, tensor<2x2xf32>) -> !t
  %x_shape = shape.shape_of %x : !t -> tensor<2xindex>
  %b_bias = stablehlo.dynamic_broadcast_in_dim %bias, %x_shape, dims = [1] : (tensor<2xf32>, tensor<2xindex>) -> !t
  %y = stablehlo.add %b, %b_bias : !t
  return %y : !t
}

// -----

// CHECK-LABEL: @add_in_a_body
// CHECK:       applies stablehlo.add
// CHECK-NOT:   composite
func.func @add_in_a_body(%x: tensor<4xf32>, %zero: tensor<f32>) -> tensor<f32> {
  %y = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

!image = tensor<1x2x2x2xf32>

// CHECK-LABEL: @relu6_after_a_bias_of_the_same_shape
// CHECK:       %[[SUM:.+]] = "tf.XlaCallModule"{{.*}} @composite_conv_with_bias_same_shape_fn_1
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.clamp %{{.+}}, %[[SUM]],
// CHECK-NEXT:  return %[[Y]]
func.func @relu6_after_a_bias_of_the_same_shape(%x: !image, %w: tensor<1x1x2x2xf32>) -> !image {
  %bias = stablehlo.constant dense<1.0> : !image
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %six = stablehlo.constant dense<6.0> : tensor<f32>
  %conv = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (!image, tensor<1x1x2x2xf32>) -> !image
  %sum = stablehlo.add %conv, %bias : !image
  %y = stablehlo.clamp %zero, %sum, %six : (tensor<f32>, !image, tensor<f32>) -> !image
  return %y : !image
}

// -----

// CHECK-LABEL: @stray_attr_map_goes
// CHECK-NEXT:  "tf.MatMul"(%arg0, %arg0) :
func.func @stray_attr_map_goes(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = "tf.MatMul"(%x, %x) {attr_map = "0:transpose_a"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @composite_matmul_fn_1
// CHECK-NEXT:  "tf.MatMul"(%arg0, %arg0) {attr_map = "0:transpose_a"}
func.func @composite_matmul_fn_1(%x: tensor<2x2xf32>) -> tensor<2x2xf32> attributes {tf_quant.composite_function} {
  %y = "tf.MatMul"(%x, %x) {attr_map = "0:transpose_a"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
