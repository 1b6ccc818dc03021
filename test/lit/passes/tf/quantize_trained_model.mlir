// After quantization-aware training the ranges are in the model, so integers give nearly the
// results of its FakeQuant ops: one step of the last is 0.02.
// DEFINE: %{op_set} = TF
// DEFINE: %{check} = quant-opt %s -quant-convert-fake-quant-to-qdq -quant-lift-quantizable-spots-as-functions \
// DEFINE:   -quant-quantize-composite-functions=target-opset=%{op_set} -o %t.mlir | FileCheck %s && \
// DEFINE:   quant-run %t.mlir --random-inputs --expect=%t.npy --tolerance=0.021

// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: %{check}
// REDEFINE: %{op_set} = XLA
// RUN: %{check}
// REDEFINE: %{op_set} = UNIFORM_QUANTIZED
// RUN: %{check}

// CHECK: DepthwiseConv2D 1/1
// CHECK: Conv2D 1/1
!T = tensor<1x4x4x2xf32>
!Wide = tensor<1x4x4x4xf32>
!Filter = tensor<1x1x2x2xf32>
func.func @main(%x: !T) -> !Wide {
  %w = "tf.Const"() {value = dense<[[[[0.9, -0.1], [-0.7, 0.2]]]]> : !Filter} : () -> !Filter
  %min = "tf.Const"() {value = dense<[-0.9, -0.2]> : tensor<2xf32>} : () -> tensor<2xf32>
  %max = "tf.Const"() {value = dense<[0.9, 0.2]> : tensor<2xf32>} : () -> tensor<2xf32>
  %bias = "tf.Const"() {value = dense<[0.3, -0.2]> : tensor<2xf32>} : () -> tensor<2xf32>
  %per_channel = "tf.FakeQuantWithMinMaxVarsPerChannel"(%w, %min, %max) {narrow_range = true} : (!Filter, tensor<2xf32>, tensor<2xf32>) -> !Filter
  %lopsided = "tf.FakeQuantWithMinMaxArgs"(%w) {min = -0.75 : f32, max = 1.8 : f32} : (!Filter) -> !Filter
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.0 : f32, max = 1.55 : f32} : (!T) -> !T
  %1 = "tf.Conv2D"(%0, %per_channel) {padding = "SAME", strides = [1, 1, 1, 1]} : (!T, !Filter) -> !T
  %2 = "tf.BiasAdd"(%1, %bias) : (!T, tensor<2xf32>) -> !T
  %3 = "tf.FakeQuantWithMinMaxArgs"(%2) {min = -1.0 : f32, max = 1.55 : f32} : (!T) -> !T
  %4 = "tf.DepthwiseConv2dNative"(%3, %lopsided) {padding = "SAME", strides = [1, 1, 1, 1]} : (!T, !Filter) -> !Wide
  %5 = "tf.FakeQuantWithMinMaxArgs"(%4) {min = -2.0 : f32, max = 3.1 : f32} : (!Wide) -> !Wide
  return %5 : !Wide
}
