// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-preprocess-op | FileCheck %s
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-preprocess-op=target-opset=TF \
// RUN:   | FileCheck %s --check-prefix=KEPT

// CHECK:          %[[W:.+]] = arith.constant
// CHECK-SAME{LITERAL}: dense<[[[[1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00]]]]> : tensor<1x1x1x4xf32>
// CHECK:          "tf.PartitionedCall"(%arg0, %[[W]]) {{.*}}f = @composite_depthwise_conv2d_fn_1_0
// CHECK:          func private @composite_depthwise_conv2d_fn_1({{.*}}, %arg1: tensor<1x1x2x2xf32>)
// The copy goes to the end of the module.
// CHECK:          func private @last
// CHECK:          func private @composite_depthwise_conv2d_fn_1_0({{.*}}, %arg1: tensor<1x1x1x4xf32>)
// KEPT:           "tf.PartitionedCall"{{.*}}f = @composite_depthwise_conv2d_fn_1}{{.*}}tensor<1x1x2x2xf32>
func.func @main(%x: tensor<1x3x3x2xf32>) -> tensor<1x3x3x4xf32> {
  %w = "tf.Const"() {value = dense<[[[[1.0, 2.0], [3.0, 4.0]]]]> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %y = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x3x3x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x3x3x4xf32>
  return %y : tensor<1x3x3x4xf32>
}

func.func private @last()
