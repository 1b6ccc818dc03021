// RUN: quant-opt %s -quant-convert-to-tfl --split-input-file --verify-numerics | FileCheck %s

// CHECK-LABEL: @layer_is_one_op
// CHECK:       %[[Y:.+]] = "tfl.depthwise_conv_2d"(%arg0,
// CHECK-SAME:  fused_activation_function = "RELU6", padding = "SAME"
// CHECK-NEXT:  return %[[Y]]
func.func @layer_is_one_op(%x: tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32> {
  %edges = "tf.Const"() {value = dense<[[0, 0], [1, 1], [0, 0], [0, 0]]> : tensor<4x2xi64>} : () -> tensor<4x2xi64>
  %w = "tf.Const"() {value = dense<[[[[1.0], [2.0]]], [[[-1.0], [0.5]]], [[[3.0], [1.0]]]]> : tensor<3x1x2x1xf32>} : () -> tensor<3x1x2x1xf32>
  %c = "tf.Const"() {value = dense<[0.5, -2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.Pad"(%x, %edges) : (tensor<1x4x4x2xf32>, tensor<4x2xi64>) -> tensor<1x6x4x2xf32>
  %1 = "tf.DepthwiseConv2dNative"(%0, %w) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<1x6x4x2xf32>, tensor<3x1x2x1xf32>) -> tensor<1x4x4x2xf32>
  %2 = "tf.BiasAdd"(%1, %c) : (tensor<1x4x4x2xf32>, tensor<2xf32>) -> tensor<1x4x4x2xf32>
  %3 = "tf.Mul"(%2, %c) : (tensor<1x4x4x2xf32>, tensor<2xf32>) -> tensor<1x4x4x2xf32>
  %4 = "tf.Relu6"(%3) : (tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return %4 : tensor<1x4x4x2xf32>
}

// -----

// CHECK-LABEL: @dilated_input_is_a_transposed_convolution
// CHECK:       "tfl.transpose_conv"
// CHECK-SAME:  stride_h = 2 : i32, stride_w = 2 : i32
func.func @dilated_input_is_a_transposed_convolution(%x: tensor<1x3x3x1xf32>) -> tensor<1x6x7x1xf32> {
  %w = stablehlo.constant dense<[[[[1.0]], [[2.0]]], [[[3.0]], [[-4.0]]], [[[0.5]], [[7.0]]]]> : tensor<3x2x1x1xf32>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {pad = [[1, 2], [3, 0]], lhs_dilate = [2, 2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x3x1xf32>, tensor<3x2x1x1xf32>) -> tensor<1x6x7x1xf32>
  return %y : tensor<1x6x7x1xf32>
}

// -----

// CHECK-LABEL: @softmax
// CHECK-NEXT:  %[[Y:.+]] = "tfl.softmax"(%arg0)
// CHECK-NEXT:  return %[[Y]]
func.func @softmax(%x: tensor<2x5xf32>) -> tensor<2x5xf32> {
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.reduce(%x init: %lowest) applies stablehlo.maximum across dimensions = [1] : (tensor<2x5xf32>, tensor<f32>) -> tensor<2xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [0] : (tensor<2xf32>) -> tensor<2x5xf32>
  %2 = stablehlo.subtract %x, %1 : tensor<2x5xf32>
  %3 = stablehlo.exponential %2 : tensor<2x5xf32>
  %4 = stablehlo.reduce(%3 init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2x5xf32>, tensor<f32>) -> tensor<2xf32>
  %5 = stablehlo.broadcast_in_dim %4, dims = [0] : (tensor<2xf32>) -> tensor<2x5xf32>
  %6 = stablehlo.divide %3, %5 : tensor<2x5xf32>
  return %6 : tensor<2x5xf32>
}

// -----

// CHECK-LABEL: @activations
// CHECK-DAG:   %[[SWISH:.+]] = "tfl.hard_swish"(%arg0)
// CHECK-DAG:   %[[OTHER:.+]] = "tfl.mul"(%arg0,
// CHECK-DAG:   %[[PRELU:.+]] = "tfl.prelu"(%arg0,
// CHECK:       return %[[SWISH]], %[[OTHER]], %[[PRELU]]
func.func @activations(%x: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>) {
  %three = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32>
  %nearly = "tf.Const"() {value = dense<3.01> : tensor<f32>} : () -> tensor<f32>
  %six = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> tensor<f32>
  %alpha = "tf.Const"() {value = dense<[0.1, -0.3]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.AddV2"(%x, %three) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  %1 = "tf.Relu6"(%0) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %2 = "tf.Mul"(%x, %1) : (tensor<4x2xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
  %swish = "tf.RealDiv"(%2, %six) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  %3 = "tf.AddV2"(%x, %nearly) : (tensor<4x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  %4 = "tf.Relu6"(%3) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %other = "tf.Mul"(%x, %4) : (tensor<4x2xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
  %5 = "tf.Neg"(%x) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %6 = "tf.Relu"(%5) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %7 = "tf.Mul"(%6, %alpha) : (tensor<4x2xf32>, tensor<2xf32>) -> tensor<4x2xf32>
  %8 = "tf.Relu"(%x) : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %prelu = "tf.Sub"(%8, %7) : (tensor<4x2xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
  return %swish, %other, %prelu : tensor<4x2xf32>, tensor<4x2xf32>, tensor<4x2xf32>
}

// -----

// CHECK-LABEL: @moves
// CHECK-NOT:   stablehlo
func.func @moves(%x: tensor<3x4x2xf32>, %i: tensor<5x2xi32>, %j: tensor<i32>) -> (tensor<2x5xf32>, tensor<3x5x4xf32>, tensor<2x2x2xf32>, tensor<4x4xf32>) {
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0, 1], start_index_map = [1, 0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1, 2>} : (tensor<3x4x2xf32>, tensor<5x2xi32>) -> tensor<2x5xf32>
  %1 = stablehlo.pad %x, %one, low = [0, -1, 1], high = [0, -1, 1], interior = [0, 1, 0] : (tensor<3x4x2xf32>, tensor<f32>) -> tensor<3x5x4xf32>
  %2 = stablehlo.dynamic_slice %x, %j, %j, %j, sizes = [2, 2, 2] : (tensor<3x4x2xf32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x2x2xf32>
  %3 = stablehlo.dot_general %x, %x, contracting_dims = [2, 0] x [2, 0] : (tensor<3x4x2xf32>, tensor<3x4x2xf32>) -> tensor<4x4xf32>
  return %0, %1, %2, %3 : tensor<2x5xf32>, tensor<3x5x4xf32>, tensor<2x2x2xf32>, tensor<4x4xf32>
}

// -----

// The builtin pads its selection.
// CHECK-LABEL: @suppression_is_cut_to_its_length
// CHECK:       %[[ALL:.+]]:2 = "tfl.non_max_suppression_v4"(%arg0, %arg1,
// CHECK:       %[[KEPT:.+]] = "tfl.slice"(%[[ALL]]#0,
// CHECK:       return %[[KEPT]]
func.func @suppression_is_cut_to_its_length(%boxes: tensor<6x4xf32>, %scores: tensor<6xf32>) -> tensor<?xi32> {
  %most = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %bound = "tf.Const"() {value = dense<0.25> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.NonMaxSuppressionV3"(%boxes, %scores, %most, %bound, %bound) : (tensor<6x4xf32>, tensor<6xf32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

// CHECK-LABEL: @transposed_in_three_axes
// CHECK:       "tfl.conv_3d_transpose"
// CHECK-SAME:  stride_d = 1 : i32, stride_h = 2 : i32, stride_w = 3 : i32
func.func @transposed_in_three_axes(%x: tensor<1x2x2x2x3xf32>, %w: tensor<2x3x2x1x3xf32>) -> tensor<1x2x4x6x1xf32> {
  %shape = "tf.Const"() {value = dense<[1, 2, 4, 6, 1]> : tensor<5xi32>} : () -> tensor<5xi32>
  %0 = "tf.Conv3DBackpropInputV2"(%shape, %w, %x) {padding = "SAME", strides = [1, 1, 2, 3, 1]} : (tensor<5xi32>, tensor<2x3x2x1x3xf32>, tensor<1x2x2x2x3xf32>) -> tensor<1x2x4x6x1xf32>
  return %0 : tensor<1x2x4x6x1xf32>
}

// -----

// CHECK-LABEL: @function_in_an_artifact
// CHECK-NOT:   stablehlo
func.func @function_in_an_artifact(%x: tensor<8xf32> {numerics.range = [-4.0, 4.0]}) -> tensor<8xf32> {
  %0 = stablehlo.custom_call @mhlo.erf(%x) : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
