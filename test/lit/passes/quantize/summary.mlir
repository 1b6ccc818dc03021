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
// CHECK:       masked (MatMul) stays in float: its weights are too few, elided or not finite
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
