// RUN: quant-opt %s -quant-normalize-layers -quant-prepare-lifting=extended --verify-numerics \
// RUN:   | FileCheck %s --implicit-check-not=Backprop --implicit-check-not=tf.Einsum --implicit-check-not=NCHW
// RUN: quant-opt %s -quant-normalize-layers=target-opset=UNIFORM_QUANTIZED --verify-numerics \
// RUN:   | FileCheck %s --check-prefix=UNIFORM --implicit-check-not=BatchMatMul
// UNIFORM: tf.MatMul

// CHECK-LABEL: @transposed_convolution
// CHECK:       "tf.Conv2D"({{.*}} tensor<2x2x1x8xf32>)
// CHECK-NEXT:  tf.BiasAdd
// CHECK-NEXT:  tf.Relu
// CHECK:       tf.Slice
func.func @transposed_convolution(%x: tensor<1x3x3x1xf32>) -> tensor<1x5x6x2xf32> {
  %w = "tf.Const"() {value = dense<[[[[-0.9], [-0.6]], [[0.2], [-0.8]], [[0.9], [-0.4]]], [[[0.9], [0.7]], [[-0.4], [-0.9]], [[0.1], [-0.3]]], [[[-0.5], [-0.5]], [[0.7], [0.7]], [[0.3], [0.2]]]]> : tensor<3x3x2x1xf32>} : () -> tensor<3x3x2x1xf32>
  %bias = "tf.Const"() {value = dense<[-0.3, 0.4]> : tensor<2xf32>} : () -> tensor<2xf32>
  %sizes = "tf.Const"() {value = dense<[1, 5, 6, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %0 = "tf.Conv2DBackpropInput"(%sizes, %w, %x) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<4xi32>, tensor<3x3x2x1xf32>, tensor<1x3x3x1xf32>) -> tensor<1x5x6x2xf32>
  %1 = "tf.BiasAdd"(%0, %bias) : (tensor<1x5x6x2xf32>, tensor<2xf32>) -> tensor<1x5x6x2xf32>
  %2 = "tf.Relu"(%1) : (tensor<1x5x6x2xf32>) -> tensor<1x5x6x2xf32>
  return %2 : tensor<1x5x6x2xf32>
}

// CHECK-LABEL: @transposed_with_dynamic_sizes
// CHECK:       tf.Conv2D
func.func @transposed_with_dynamic_sizes(%x: tensor<?x?x?x1xf32>) -> tensor<?x?x?x1xf32> {
  %w = "tf.Const"() {value = dense<[[[[0.7]], [[0.7]]], [[[0.6]], [[0.4]]], [[[0.1]], [[0.3]]], [[[0.9]], [[-0.4]]], [[[0.5]], [[-0.2]]]]> : tensor<5x2x1x1xf32>} : () -> tensor<5x2x1x1xf32>
  %strides = "tf.Const"() {value = dense<[1, 2, 3, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %shape = "tf.Shape"(%x) : (tensor<?x?x?x1xf32>) -> tensor<4xi32>
  %sizes = "tf.Mul"(%shape, %strides) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %0 = "tf.Conv2DBackpropInput"(%sizes, %w, %x) {strides = [1, 2, 3, 1], padding = "SAME"} : (tensor<4xi32>, tensor<5x2x1x1xf32>, tensor<?x?x?x1xf32>) -> tensor<?x?x?x1xf32>
  return %0 : tensor<?x?x?x1xf32>
}

// CHECK-LABEL: @transposed_dilated_and_channels_first
// CHECK:       tf.Conv2D
func.func @transposed_dilated_and_channels_first(%x: tensor<1x2x3x3xf32>) -> tensor<1x1x4x4xf32> {
  %w = "tf.Const"() {value = dense<[[[[0.8, -0.6]], [[-0.7, -0.1]]], [[[0.7, 0.2]], [[-0.1, 0.6]]]]> : tensor<2x2x1x2xf32>} : () -> tensor<2x2x1x2xf32>
  %sizes = "tf.Const"() {value = dense<[1, 1, 4, 4]> : tensor<4xi32>} : () -> tensor<4xi32>
  %0 = "tf.Conv2DBackpropInput"(%sizes, %w, %x) {strides = [1, 1, 1, 1], dilations = [1, 1, 2, 1], padding = "EXPLICIT", explicit_paddings = [0, 0, 0, 0, 1, 0, 0, 0], data_format = "NCHW"} : (tensor<4xi32>, tensor<2x2x1x2xf32>, tensor<1x2x3x3xf32>) -> tensor<1x1x4x4xf32>
  return %0 : tensor<1x1x4x4xf32>
}

// CHECK-LABEL: @transposed_in_3d
// CHECK:       tf.Conv3D
func.func @transposed_in_3d(%x: tensor<1x2x2x2x1xf32>) -> tensor<1x6x2x4x1xf32> {
  %w = "tf.Const"() {value = dense<[[[[[0.9]], [[-0.1]]]], [[[[0.1]], [[-0.2]]]], [[[[-0.4]], [[0.5]]]]]> : tensor<3x1x2x1x1xf32>} : () -> tensor<3x1x2x1x1xf32>
  %sizes = "tf.Const"() {value = dense<[1, 6, 2, 4, 1]> : tensor<5xi32>} : () -> tensor<5xi32>
  %0 = "tf.Conv3DBackpropInputV2"(%sizes, %w, %x) {strides = [1, 2, 1, 2, 1], padding = "VALID"} : (tensor<5xi32>, tensor<3x1x2x1x1xf32>, tensor<1x2x2x2x1xf32>) -> tensor<1x6x2x4x1xf32>
  return %0 : tensor<1x6x2x4x1xf32>
}

// CHECK-LABEL: @channels_first
// CHECK:       tf.Conv2D
// CHECK-NEXT:  tf.BiasAdd
// CHECK-NEXT:  tf.DepthwiseConv2dNative
func.func @channels_first(%x: tensor<1x1x4x4xf32>) -> tensor<1x2x2x3xf32> {
  %w = "tf.Const"() {value = dense<[[[[0.3, -0.6]], [[0.6, -0.7]]], [[[0.8, 0.9]], [[-0.9, 0.7]]]]> : tensor<2x2x1x2xf32>} : () -> tensor<2x2x1x2xf32>
  %d = "tf.Const"() {value = dense<[[[[-0.5], [0.5]]]]> : tensor<1x1x2x1xf32>} : () -> tensor<1x1x2x1xf32>
  %bias = "tf.Const"() {value = dense<[0.9, 0.1]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.Conv2D"(%x, %w) {strides = [1, 1, 2, 1], padding = "VALID", data_format = "NCHW"} : (tensor<1x1x4x4xf32>, tensor<2x2x1x2xf32>) -> tensor<1x2x2x3xf32>
  %1 = "tf.BiasAdd"(%0, %bias) {data_format = "NCHW"} : (tensor<1x2x2x3xf32>, tensor<2xf32>) -> tensor<1x2x2x3xf32>
  %2 = "tf.DepthwiseConv2dNative"(%1, %d) {strides = [1, 1, 1, 1], padding = "VALID", data_format = "NCHW"} : (tensor<1x2x2x3xf32>, tensor<1x1x2x1xf32>) -> tensor<1x2x2x3xf32>
  return %2 : tensor<1x2x2x3xf32>
}

// CHECK-LABEL: @weights_first
// CHECK:       "tf.BatchMatMulV2"(%arg0,
// CHECK-NEXT:  tf.BiasAdd
func.func @weights_first(%x: tensor<2x3x4xf32>) -> tensor<2x2x4xf32> {
  %w = "tf.Const"() {value = dense<[[0.6, -0.7, -0.1], [0.8, 0.6, 0.8]]> : tensor<2x3xf32>} : () -> tensor<2x3xf32>
  %bias = "tf.Const"() {value = dense<[[-0.1], [-0.6]]> : tensor<2x1xf32>} : () -> tensor<2x1xf32>
  %0 = "tf.BatchMatMulV3"(%w, %x) : (tensor<2x3xf32>, tensor<2x3x4xf32>) -> tensor<2x2x4xf32>
  %1 = "tf.AddV2"(%0, %bias) : (tensor<2x2x4xf32>, tensor<2x1xf32>) -> tensor<2x2x4xf32>
  return %1 : tensor<2x2x4xf32>
}

// CHECK-LABEL: @einsum_with_heads
// CHECK:       "tf.BatchMatMulV2"({{.*}} tensor<2x6xf32>)
// CHECK-NEXT:  tf.BiasAdd
func.func @einsum_with_heads(%x: tensor<?x4x2xf32>) -> tensor<?x4x2x3xf32> {
  %w = "tf.Const"() {value = dense<[[[0.8, 0.6, -0.6], [-0.6, 0.5, 0.7]], [[-0.1, -0.5, -0.5], [-0.6, -0.7, -0.2]]]> : tensor<2x2x3xf32>} : () -> tensor<2x2x3xf32>
  %bias = "tf.Const"() {value = dense<[[0.6, -0.8, -0.2], [0.4, 0.5, -0.2]]> : tensor<2x3xf32>} : () -> tensor<2x3xf32>
  %0 = "tf.Einsum"(%w, %x) {equation = "chd,...c->...hd"} : (tensor<2x2x3xf32>, tensor<?x4x2xf32>) -> tensor<?x4x2x3xf32>
  %1 = "tf.AddV2"(%0, %bias) : (tensor<?x4x2x3xf32>, tensor<2x3xf32>) -> tensor<?x4x2x3xf32>
  return %1 : tensor<?x4x2x3xf32>
}

// CHECK-LABEL: @constant_along_the_rows_stays
// CHECK:       tf.Transpose
// CHECK-NEXT:  tf.AddV2
func.func @constant_along_the_rows_stays(%x: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[-0.9, -0.6, -0.5], [0.2, 0.3, 0.5]]> : tensor<2x3xf32>} : () -> tensor<2x3xf32>
  %c = "tf.Const"() {value = dense<[0.8, 0.7]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.MatMul"(%w, %x) : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.AddV2"(%0, %c) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: @dilated
// CHECK:       tf.Conv2D
// CHECK-NEXT:  tf.BiasAdd
// CHECK-NEXT:  tf.BatchToSpaceND
// CHECK-NEXT:  return
func.func @dilated(%x: tensor<4x2x2x1xf32>) -> tensor<1x4x4x2xf32> {
  %w = "tf.Const"() {value = dense<[[[[0.7, 0.1]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %gain = "tf.Const"() {value = dense<[0.3, -0.1]> : tensor<2xf32>} : () -> tensor<2xf32>
  %shift = "tf.Const"() {value = dense<[0.9, 0.9]> : tensor<2xf32>} : () -> tensor<2xf32>
  %blocks = "tf.Const"() {value = dense<[2, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %crops = "tf.Const"() {value = dense<0> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %0 = "tf.Conv2D"(%x, %w) {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<4x2x2x1xf32>, tensor<1x1x1x2xf32>) -> tensor<4x2x2x2xf32>
  %1 = "tf.BatchToSpaceND"(%0, %blocks, %crops) : (tensor<4x2x2x2xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<1x4x4x2xf32>
  %2 = "tf.Mul"(%1, %gain) : (tensor<1x4x4x2xf32>, tensor<2xf32>) -> tensor<1x4x4x2xf32>
  %3 = "tf.AddV2"(%2, %shift) : (tensor<1x4x4x2xf32>, tensor<2xf32>) -> tensor<1x4x4x2xf32>
  return %3 : tensor<1x4x4x2xf32>
}
