// Which lifted layers each op set leaves in float, and why.
// DEFINE: %{lift} = quant-opt %s --explain=layer_ -o %t -quant-lift-quantizable-spots-as-functions
// DEFINE: %{check} = FileCheck %s --implicit-check-not="stays in float"

// RUN: %{lift} 2>&1 | %{check} --check-prefix=HALF
// RUN: grep -c fully_quantizable %t | FileCheck %s --check-prefix=SIX
// SIX: 6

// RUN: %{lift}=target-opset=UNIFORM_QUANTIZED 2>&1 | %{check} --check-prefixes=UNIFORM,HALF
// UNIFORM: layer_table{{.*}}stays in float: op set UNIFORM_QUANTIZED has no gather

// RUN: %{lift}=target-opset=XLA 2>&1 | %{check} --check-prefixes=XLA,TWO,HALF
// RUN: not grep 'DepthwiseConv2dNative.*attr_map' %t
// RUN: %{lift}='options-text={op_set: XLA enable_two_input_tensors: true min_num_elements_for_weights: 5}' 2>&1 | %{check} --check-prefixes=XLA,FEW,HALF
// XLA:  layer_depthwise{{.*}}stays in float: op set XLA gains nothing
// XLA:  layer_any_channels{{.*}}stays in float: op set XLA needs a static number of input channels
// XLA:  layer_free_filter{{.*}}stays in float: op set XLA needs a constant filter
// TWO:  layer_attention{{.*}}stays in float: its weights are not constant, and enable_two_input_tensors is off
// FEW:  layer_table{{.*}}stays in float: it has 4 weights, and the minimum is 5
// HALF: layer_half{{.*}}stays in float: its result is f16, not f32

!image = tensor<1x2x2x2xf32>
!filter = tensor<1x1x2x2xf32>
!t = tensor<2x2xf32>
!half = tensor<2x2xf16>

func.func @main(%image: !image, %any: tensor<1x2x2x?xf32>, %free: !filter, %x: !t, %h: !half, %ids: tensor<2xi32>)
    -> (!image, !image, !image, !image, !t, !t, !half) {
  %w = "tf.Const"() {value = dense<1.0> : !filter} : () -> !filter
  %dw = "tf.Const"() {value = dense<1.0> : tensor<1x1x2x1xf32>} : () -> tensor<1x1x2x1xf32>
  %table = "tf.Const"() {value = dense<1.0> : !t} : () -> !t
  %hw = "tf.Const"() {value = dense<1.0> : !half} : () -> !half
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Conv2D"(%image, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image loc("layer_plain")
  %1 = "tf.DepthwiseConv2dNative"(%image, %dw) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<1x1x2x1xf32>) -> !image loc("layer_depthwise")
  %2 = "tf.Conv2D"(%any, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x2x2x?xf32>, !filter) -> !image loc("layer_any_channels")
  %3 = "tf.Conv2D"(%image, %free) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image loc("layer_free_filter")
  %4 = "tf.MatMul"(%x, %x) : (!t, !t) -> !t loc("layer_attention")
  %5 = "tf.GatherV2"(%table, %ids, %axis) : (!t, tensor<2xi32>, tensor<i32>) -> !t loc("layer_table")
  %6 = "tf.MatMul"(%h, %hw) : (!half, !half) -> !half loc("layer_half")
  return %0, %1, %2, %3, %4, %5, %6 : !image, !image, !image, !image, !t, !t, !half
}
