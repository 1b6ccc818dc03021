// RUN: quant-opt %s -tfl-to-tf --split-input-file --verify-numerics -o %t.mlir 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VERIFIER --implicit-check-not=warning
// RUN: FileCheck %s --implicit-check-not='"tfl.' < %t.mlir
// RUN: quant-opt %s -tfl-to-tf=skip-ops=tfl.gelu --split-input-file | FileCheck %s --check-prefix=SKIP

// CHECK-LABEL: @convolution
// CHECK-SAME:  (%[[X:[^:]+]]: {{[^%]+}}%[[W:[^:]+]]: {{[^%]+}}%[[B:[^:]+]]:
// CHECK:       %[[FILTER:.+]] = "tf.Transpose"(%[[W]],
// CHECK:       %[[SUMS:.+]] = "tf.Conv2D"(%[[X]], %[[FILTER]])
// CHECK-SAME:    dilations = [1, 1, 2, 1], padding = "SAME", strides = [1, 2, 1, 1]
// CHECK:       %[[BIASED:.+]] = "tf.BiasAdd"(%[[SUMS]], %[[B]])
// CHECK:       %[[Y:.+]] = "tf.Relu6"(%[[BIASED]])
// CHECK:       return %[[Y]]
func.func @convolution(%x: tensor<?x6x7x4xf32>, %w: tensor<6x3x2x2xf32>, %b: tensor<6xf32>) -> tensor<?x3x7x6xf32> {
  %y = "tfl.conv_2d"(%x, %w, %b) {stride_h = 2 : i32, dilation_w_factor = 2 : i32, fused_activation_function = "RELU6"}
      : (tensor<?x6x7x4xf32>, tensor<6x3x2x2xf32>, tensor<6xf32>) -> tensor<?x3x7x6xf32>
  return %y : tensor<?x3x7x6xf32>
}

// CHECK-LABEL: @depthwise
// CHECK:       "tf.DepthwiseConv2dNative"{{.*}} tensor<3x2x2x3xf32>)
// CHECK:       "tf.Conv2D"{{.*}} tensor<3x2x1x6xf32>)
func.func @depthwise(%x: tensor<1x6x6x2xf32>, %w: tensor<1x3x2x6xf32>) -> (tensor<1x3x3x6xf32>, tensor<1x2x5x6xf32>) {
  %none = "tfl.no_value"() : () -> none
  %0 = "tfl.depthwise_conv_2d"(%x, %w, %none) {stride_h = 2 : i32, stride_w = 2 : i32, fused_activation_function = "TANH"}
      : (tensor<1x6x6x2xf32>, tensor<1x3x2x6xf32>, none) -> tensor<1x3x3x6xf32>
  %1 = "tfl.depthwise_conv_2d"(%x, %w, %none) {stride_h = 2 : i32, padding = "VALID"}
      : (tensor<1x6x6x2xf32>, tensor<1x3x2x6xf32>, none) -> tensor<1x2x5x6xf32>
  return %0, %1 : tensor<1x3x3x6xf32>, tensor<1x2x5x6xf32>
}

// CHECK-LABEL: @transposed
// CHECK:       "tf.Conv2DBackpropInput"
func.func @transposed(%x: tensor<1x3x2x4xf32>, %w: tensor<5x3x2x4xf32>, %b: tensor<5xf32>) -> tensor<1x6x5x5xf32> {
  %shape = "tfl.pseudo_const"() {value = dense<[1, 6, 5, 5]> : tensor<4xi32>} : () -> tensor<4xi32>
  %y = "tfl.transpose_conv"(%shape, %w, %x, %b) {stride_h = 2 : i32, stride_w = 3 : i32, fused_activation_function = "RELU"}
      : (tensor<4xi32>, tensor<5x3x2x4xf32>, tensor<1x3x2x4xf32>, tensor<5xf32>) -> tensor<1x6x5x5xf32>
  return %y : tensor<1x6x5x5xf32>
}

// CHECK-LABEL: @volumes
// CHECK:       "tf.Conv3D"{{.*}}strides = [1, 2, 1, 1, 1]
// CHECK:       "tf.Conv3DBackpropInputV2"
func.func @volumes(%x: tensor<1x4x3x5x2xf32>, %w: tensor<2x1x3x2x3xf32>, %b: tensor<3xf32>) -> tensor<1x4x3x5x2xf32> {
  %none = "tfl.no_value"() : () -> none
  %shape = "tfl.pseudo_const"() {value = dense<[1, 4, 3, 5, 2]> : tensor<5xi32>} : () -> tensor<5xi32>
  %0 = "tfl.conv_3d"(%x, %w, %b) {stride_d = 2 : i32, dilation_w_factor = 2 : i32}
      : (tensor<1x4x3x5x2xf32>, tensor<2x1x3x2x3xf32>, tensor<3xf32>) -> tensor<1x2x3x5x3xf32>
  %1 = "tfl.conv_3d_transpose"(%shape, %w, %0, %none) {stride_d = 2 : i32}
      : (tensor<5xi32>, tensor<2x1x3x2x3xf32>, tensor<1x2x3x5x3xf32>, none) -> tensor<1x4x3x5x2xf32>
  return %1 : tensor<1x4x3x5x2xf32>
}

// CHECK-LABEL: @dense
// CHECK:       "tf.MatMul"{{.*}}transpose_b = true{{.*}} (tensor<?x4xf32>, tensor<5x4xf32>)
// CHECK:       "tf.BatchMatMulV2"{{.*}}adj_y = true
// CHECK:       "tf.MatMul"{{.*}} (tensor<1x4xf32>, tensor<5x4xf32>)
// CHECK:       "tf.BatchMatMulV3"{{.*}}adj_x = false, adj_y = true
func.func @dense(%x: tensor<?x3x4xf32>, %row: tensor<4xf32>, %w: tensor<5x4xf32>, %b: tensor<1x5xf32>)
    -> (tensor<?x5xf32>, tensor<?x3x5xf32>, tensor<5xf32>, tensor<?x3x5xf32>) {
  %0 = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "RELU_N1_TO_1"}
      : (tensor<?x3x4xf32>, tensor<5x4xf32>, tensor<1x5xf32>) -> tensor<?x5xf32>
  %1 = "tfl.fully_connected"(%x, %w, %b) {keep_num_dims = true}
      : (tensor<?x3x4xf32>, tensor<5x4xf32>, tensor<1x5xf32>) -> tensor<?x3x5xf32>
  %2 = "tfl.fully_connected"(%row, %w, %b) {keep_num_dims = true}
      : (tensor<4xf32>, tensor<5x4xf32>, tensor<1x5xf32>) -> tensor<5xf32>
  %3 = "tfl.batch_matmul"(%x, %w) {adj_y = true} : (tensor<?x3x4xf32>, tensor<5x4xf32>) -> tensor<?x3x5xf32>
  return %0, %1, %2, %3 : tensor<?x5xf32>, tensor<?x3x5xf32>, tensor<5xf32>, tensor<?x3x5xf32>
}

// CHECK-LABEL: @pools
// CHECK:       "tf.MaxPool"{{.*}}ksize = [1, 3, 2, 1]
// CHECK:       "tf.AvgPool"
// CHECK:       "tf.Sqrt"
!image = tensor<1x5x4x2xf32>
!pooled = tensor<1x3x4x2xf32>
func.func @pools(%x: !image) -> (!pooled, !pooled, !pooled) {
  %0 = "tfl.max_pool_2d"(%x) {filter_height = 3 : i32, filter_width = 2 : i32, stride_h = 2 : i32} : (!image) -> !pooled
  %1 = "tfl.average_pool_2d"(%x) {filter_height = 3 : i32, filter_width = 2 : i32, stride_h = 2 : i32,
      fused_activation_function = "RELU"} : (!image) -> !pooled
  %2 = "tfl.l2_pool_2d"(%x) {filter_height = 3 : i32, padding = "VALID"} : (!image) -> !pooled
  return %0, %1, %2 : !pooled, !pooled, !pooled
}

// CHECK-LABEL: @activations
// SKIP-LABEL:  @activations
// SKIP:        "tfl.gelu"
!rows = tensor<8x6xf32>
func.func @activations(%x: !rows, %alpha: tensor<6xf32>) -> (!rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows) {
  %0 = "tfl.gelu"(%x) : (!rows) -> !rows
  %1 = "tfl.gelu"(%x) {approximate = true} : (!rows) -> !rows
  %2 = "tfl.hard_swish"(%x) : (!rows) -> !rows
  %3 = "tfl.prelu"(%x, %alpha) : (!rows, tensor<6xf32>) -> !rows
  %4 = "tfl.relu_0_to_1"(%x) : (!rows) -> !rows
  %5 = "tfl.relu_n1_to_1"(%x) : (!rows) -> !rows
  %6 = "tfl.softmax"(%x) {beta = 0.5 : f32} : (!rows) -> !rows
  %7 = "tfl.l2_normalization"(%x) {fused_activation_function = "RELU"} : (!rows) -> !rows
  %8 = "tfl.sub"(%x, %alpha) {fused_activation_function = "RELU6"} : (!rows, tensor<6xf32>) -> !rows
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : !rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows
}

// CHECK-LABEL: @twins
// CHECK:       %[[AXIS:.+]] = "tf.Const"() <{value = dense<1> : tensor<i32>}>
// CHECK:       "tf.ConcatV2"(%arg0, %arg0, %[[AXIS]])
// CHECK:       "tf.MirrorPad"{{.*}}mode = "REFLECT"
// CHECK:       :2 = "tf.Unpack"
func.func @twins(%x: tensor<2x3xf32>) -> (tensor<7xf32>, tensor<7xf32>) {
  %edges = "tfl.pseudo_const"() {value = dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %0 = "tfl.concatenation"(%x, %x) {axis = 1 : i32} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>
  %1 = "tfl.mirror_pad"(%0, %edges) {mode = #tfl<mirror_pad_attr REFLECT>} : (tensor<2x6xf32>, tensor<2x2xi32>) -> tensor<2x7xf32>
  %2:2 = "tfl.unpack"(%1) : (tensor<2x7xf32>) -> (tensor<7xf32>, tensor<7xf32>)
  return %2#0, %2#1 : tensor<7xf32>, tensor<7xf32>
}

// CHECK-LABEL: @indices
// CHECK:       %[[ONCE:.+]] = "tf.Const"() <{value = dense<1> : tensor<1xi32>}>
// CHECK:       "tf.Mean"(%arg0, %[[ONCE]])
func.func @indices(%x: tensor<4x3xf32>) -> (tensor<4xf32>, tensor<2x1xf32>, tensor<4x3xf32>, tensor<3x3xf32>) {
  %twice = arith.constant dense<[1, -1]> : tensor<2xi32>
  %ones = arith.constant dense<1> : tensor<2xi32>
  %sizes = arith.constant dense<[2, 1]> : tensor<2xi32>
  %rows = arith.constant dense<[0, 0, 2, 2]> : tensor<4xi32>
  %0 = "tfl.mean"(%x, %twice) : (tensor<4x3xf32>, tensor<2xi32>) -> tensor<4xf32>
  %1 = "tfl.strided_slice"(%x, %ones, %sizes, %ones) {offset = true}
      : (tensor<4x3xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x1xf32>
  %2 = "tfl.embedding_lookup"(%rows, %x) : (tensor<4xi32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  %3 = "tfl.segment_sum"(%x, %rows) : (tensor<4x3xf32>, tensor<4xi32>) -> tensor<3x3xf32>
  return %0, %1, %2, %3 : tensor<4xf32>, tensor<2x1xf32>, tensor<4x3xf32>, tensor<3x3xf32>
}

// CHECK-LABEL: @half_weights
// CHECK:       "tf.Cast"{{.*}} (tensor<2xf16>) -> tensor<2xf32>
func.func @half_weights(%w: tensor<2xf16>) -> tensor<2xf32> {
  %0 = "tfl.dequantize"(%w) : (tensor<2xf16>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @control_flow
// CHECK:       "tf.WhileRegion"
// CHECK:       "tf.IfRegion"
!v = tensor<3xf32>
!n = tensor<1xi32>
func.func @control_flow(%x: !v) -> !v {
  %one = arith.constant dense<1> : !n
  %four = arith.constant dense<4> : !n
  %0:2 = "tfl.while"(%one, %x) ({
  ^bb0(%i: !n, %y: !v):
    %goes_on = "tfl.less"(%i, %four) : (!n, !n) -> tensor<1xi1>
    "tfl.yield"(%goes_on) : (tensor<1xi1>) -> ()
  }, {
  ^bb0(%i: !n, %y: !v):
    %is_first = "tfl.equal"(%i, %one) : (!n, !n) -> tensor<1xi1>
    %z = "tfl.if"(%is_first, %y) ({
    ^bb0(%a: !v):
      %sine = "tfl.sin"(%a) : (!v) -> !v
      "tfl.yield"(%sine) : (!v) -> ()
    }, {
    ^bb0(%a: !v):
      %product = "tfl.mul"(%a, %x) : (!v, !v) -> !v
      "tfl.yield"(%product) : (!v) -> ()
    }) : (tensor<1xi1>, !v) -> !v
    %next = "tfl.add"(%i, %one) : (!n, !n) -> !n
    "tfl.yield"(%next, %z) : (!n, !v) -> ()
  }) : (!n, !v) -> (!n, !v)
  return %0#1 : !v
}

// -----

// The sums of this layer are exact, so rounding cannot differ.
// VERIFIER:    -tfl-to-tf is lossy: the results of @quantized are the same
// VERIFIER:    checked, 0 unchecked
// CHECK-LABEL: @quantized
// CHECK:       %[[STEPS:.+]] = "tf.Const"() <{value = dense<[1.250000e-01, 2.500000e-01]>
// CHECK:       %[[BIAS:.+]] = "tf.Mul"(%{{.+}}, %[[STEPS]])
// CHECK:       %[[SUMS:.+]] = "tf.BiasAdd"(%{{.+}}, %[[BIAS]])
// CHECK:       %[[LEVELS:.+]] = "quantfork.qcast"(%[[SUMS]])
// CHECK:       %[[STORED:.+]] = "quantfork.scast"(%[[LEVELS]])
// CHECK:       "tf.Cast"(%[[STORED]])
!x = tensor<1x2x!quant.uniform<i16:f32, 0.5>>
!w = tensor<2x2x!quant.uniform<i8:f32:0, {0.25, 0.5}>>
!y = tensor<1x2x!quant.uniform<i16:f32, 0.125>>
func.func @quantized() -> tensor<1x2xi32> {
  %real = arith.constant dense<[[1.5, -7.0]]> : tensor<1x2xf32>
  %x = "tfl.quantize"(%real) : (tensor<1x2xf32>) -> !x
  %w = "tfl.pseudo_qconst"() {value = dense<[[1, -2], [3, 4]]> : tensor<2x2xi8>} : () -> !w
  %b = "tfl.pseudo_const"() {value = dense<[100, -50]> : tensor<2xi64>} : () -> tensor<2xi64>
  %y = "tfl.fully_connected"(%x, %w, %b) : (!x, !w, tensor<2xi64>) -> !y
  %levels = "tfl.cast"(%y) : (!y) -> tensor<1x2xi32>
  return %levels : tensor<1x2xi32>
}

// -----

// CHECK-LABEL: @no_counterpart
// CHECK:       "tfl.bucketize"
func.func @no_counterpart(%x: tensor<4xf32>) -> tensor<4xi32> {
  %0 = "tfl.bucketize"(%x) {boundaries = [0.0 : f32]} : (tensor<4xf32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @cropped
// CHECK:       "tfl.transpose_conv"
func.func @cropped(%x: tensor<1x3x2x4xf32>, %w: tensor<5x3x2x4xf32>, %b: tensor<5xf32>) -> tensor<1x4x5x5xf32> {
  %shape = "tfl.pseudo_const"() {value = dense<[1, 4, 5, 5]> : tensor<4xi32>} : () -> tensor<4xi32>
  %y = "tfl.transpose_conv"(%shape, %w, %x, %b) {stride_h = 2 : i32, stride_w = 3 : i32}
      : (tensor<4xi32>, tensor<5x3x2x4xf32>, tensor<1x3x2x4xf32>, tensor<5xf32>) -> tensor<1x4x5x5xf32>
  return %y : tensor<1x4x5x5xf32>
}
