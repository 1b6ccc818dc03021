// Constants whose elements cannot be counted in 64 bits are left as they are.
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-preprocess-op \
// RUN:   | FileCheck %s --check-prefix=FILTER
// RUN: quant-opt %s -stablehlo-prepare-lifting | FileCheck %s --check-prefix=SUM

!image = tensor<1x3x3x1099511627776xf32>
!filter = tensor<1x1x1099511627776x1099511627776xf32>
!huge = tensor<4611686018427387904xf32>

// FILTER: "tf.PartitionedCall"{{.*}}tensor<1x1x1099511627776x1099511627776xf32>) ->
func.func @depthwise(%x: !image) -> tensor<1x3x3x?xf32> {
  %w = "tf.Const"() {value = dense<1.0> : !filter} : () -> !filter
  %y = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> tensor<1x3x3x?xf32>
  return %y : tensor<1x3x3x?xf32>
}

// SUM: stablehlo.add
func.func @sum() -> !huge {
  %one = stablehlo.constant dense<1.0> : !huge
  %two = stablehlo.add %one, %one : !huge
  return %two : !huge
}
