// A filter whose channels cannot be counted in 64 bits keeps its shape.
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-preprocess-op | FileCheck %s

!image = tensor<1x3x3x1099511627776xf32>
!filter = tensor<1x1x1099511627776x1099511627776xf32>

// CHECK: "tf.PartitionedCall"{{.*}}tensor<1x1x1099511627776x1099511627776xf32>) ->
func.func @main(%x: !image) -> tensor<1x3x3x?xf32> {
  %w = "tf.Const"() {value = dense<1.0> : !filter} : () -> !filter
  %y = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> tensor<1x3x3x?xf32>
  return %y : tensor<1x3x3x?xf32>
}
