// RUN: quant-opt %s --split-input-file -quant-lift-quantizable-spots-as-functions \
// RUN:   -quant-quantize-composite-functions='target-opset=UNIFORM_QUANTIZED enable-per-channel-quantization' \
// RUN:   | FileCheck %s

// A layer that stays in float keeps its filter as it was.
// CHECK-LABEL: @without_ranges
// CHECK:       "tf.PartitionedCall"{{.*}}@composite_depthwise_conv2d_fn_1}> : (tensor<1x3x3x2xf32>, tensor<1x1x2x2xf32>)
func.func @without_ranges(%x: tensor<1x3x3x2xf32>) -> tensor<1x3x3x4xf32> {
  %w = "tf.Const"() {value = dense<1.0> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %y = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x3x3x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x3x3x4xf32> loc("spatial")
  return %y : tensor<1x3x3x4xf32>
}
// CHECK:       DepthwiseConv2D  0/1
// CHECK:       spatial (DepthwiseConv2D) stays in float: its input has no calibrated range

// -----

// CHECK:       MatMul       0/2
// CHECK-NEXT:  BatchMatMul  0/1
// CHECK:       masked (MatMul) stays in float: its weights hold an infinity
// CHECK-NEXT:  batched (BatchMatMul) stays in float: the op set has no quantized function for it
// CHECK-NEXT:  last (MatMul) stays in float: its result has no calibrated range
!T = tensor<2x2xf32>
func.func @three_reasons(%x: !T) -> !T {
  %w = "tf.Const"() {value = dense<1.0> : !T} : () -> !T
  %infinite = "tf.Const"() {value = dense<[[1.0, 0x7F800000], [0.0, 1.0]]> : !T} : () -> !T
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (!T) -> !T
  %1 = "tf.MatMul"(%0, %infinite) : (!T, !T) -> !T loc("masked")
  %2 = "quantfork.stats"(%1) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (!T) -> !T
  %3 = "tf.BatchMatMulV2"(%2, %w) : (!T, !T) -> !T loc("batched")
  %4 = "quantfork.stats"(%3) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (!T) -> !T
  %5 = "tf.MatMul"(%4, %w) : (!T, !T) -> !T loc("last")
  return %5 : !T
}

// -----

// Like lines are one, and namesakes have numbers. Ops in loops and ops without a quantized form
// count, but not a product of integers, nor a lookup in an activation.
// CHECK:       MatMul        0/9
// CHECK-NEXT:  Gather        0/1
// CHECK-NEXT:  GatherNd      0/1
// CHECK-NEXT:  SparseMatMul  0/1
// CHECK:       Multiply-adds in integers: 0.0% of 80
// CHECK:       each of a, twin #1, twin #2, b, c, d and 3 more (MatMul) stays in float: its input has no calibrated range
// CHECK-NEXT:  twin #3 (SparseMatMul) stays in float: this op has no quantized form
// CHECK-NEXT:  table (Gather) stays in float: the op set has no quantized function for it
// CHECK-NEXT:  cells (GatherNd) stays in float: this op has no quantized form
// CHECK-NOT:   stays
!T = tensor<2x2xf32>
!I = tensor<2x2xi32>
func.func @like_layers(%x: !T, %i: !I, %go: tensor<i1>) -> (!T, !I, tensor<2x2x2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : !T} : () -> !T
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.MatMul"(%x, %w) : (!T, !T) -> !T loc("a")
  %1 = "tf.MatMul"(%0, %w) : (!T, !T) -> !T loc("twin")
  %2 = "tf.MatMul"(%1, %w) : (!T, !T) -> !T loc("twin")
  %3 = "tf.MatMul"(%2, %w) : (!T, !T) -> !T loc("b")
  %4 = "tf.MatMul"(%3, %w) : (!T, !T) -> !T loc("c")
  %5 = "tf.MatMul"(%4, %w) : (!T, !T) -> !T loc("d")
  %6 = "tf.MatMul"(%5, %w) : (!T, !T) -> !T loc("e")
  %7 = "tf.MatMul"(%6, %w) : (!T, !T) -> !T loc("f")
  %8 = "tf.WhileRegion"(%7) ({
  ^bb0(%y: !T):
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%y: !T):
    %z = "tf.MatMul"(%y, %w) : (!T, !T) -> !T loc("looped")
    "tf.Yield"(%z) : (!T) -> ()
  }) {is_stateless = true} : (!T) -> !T
  %9 = "tf.SparseMatMul"(%8, %w) : (!T, !T) -> !T loc("twin")
  %counts = "tf.MatMul"(%i, %i) : (!I, !I) -> !I loc("integers")
  %rows = "tf.GatherV2"(%w, %i, %axis) : (!T, !I, tensor<i32>) -> tensor<2x2x2xf32> loc("table")
  %cells = "tf.GatherNd"(%w, %i) : (!T, !I) -> tensor<2xf32> loc("cells")
  %picked = "tf.GatherNd"(%x, %i) : (!T, !I) -> tensor<2xf32> loc("activation")
  return %9, %counts, %rows, %cells, %picked : !T, !I, tensor<2x2x2xf32>, tensor<2xf32>, tensor<2xf32>
}
