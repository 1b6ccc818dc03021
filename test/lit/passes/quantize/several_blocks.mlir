// Passes that read a function as one block leave one with several as it is, or work on its first.
// RUN: quant-opt %s -stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops \
// RUN:   | FileCheck %s --check-prefix=WRAP
// RUN: quant-opt %s -stablehlo-unwrap-xla-call-module-op | FileCheck %s --check-prefix=UNWRAP
// RUN: quant-opt %s -quant-preprocess-op | FileCheck %s --check-prefix=PREPROCESS

// WRAP-LABEL: func.func @main
// WRAP-NEXT:  %[[Y:.+]] = "tf.XlaCallModule"(%arg0)
// WRAP:       return %[[Y]]
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> attributes {_from_xla_call_module} {
  %y = stablehlo.negate %x : tensor<2xf32>
  cf.br ^end
^end:
  return %y : tensor<2xf32>
}

// UNWRAP-LABEL: @wrapped
// UNWRAP-NEXT:  %[[Y:.+]] = "tf.XlaCallModule"(%arg0)
// UNWRAP-NEXT:  return %[[Y]]
func.func @wrapped(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<2>], module = "", version = 9,
      _entry_function = @main} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

!image = tensor<1x3x3x2xf32>
!filter = tensor<1x1x2x1xf32>

// PREPROCESS-LABEL: @depthwise
// PREPROCESS:       "tf.PartitionedCall"{{.*}}@composite_depthwise_conv2d_fn_1}{{.*}}tensor<1x1x2x1xf32>
func.func @depthwise(%x: !image) -> !image {
  %w = "tf.Const"() {value = dense<1.0> : !filter} : () -> !filter
  %y = "tf.PartitionedCall"(%x, %w) {f = @composite_depthwise_conv2d_fn_1,
      _tfl_quant_trait = "fully_quantizable"} : (!image, !filter) -> !image
  return %y : !image
}

func.func private @composite_depthwise_conv2d_fn_1(%x: !image, %w: !filter) -> !image {
  %y = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  cf.br ^end
^end:
  return %y : !image
}
