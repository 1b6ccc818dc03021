// RUN: quant-opt %s -fuse-mul-conv2d | FileCheck %s
// RUN: quant-opt %s -fuse-mul-conv2d --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

!image = tensor<1x2x2x2xf32>
!filter = tensor<1x1x2x2xf32>

// CHECK-LABEL: @multiplier_first
// CHECK:       %[[W:.+]] = "tf.Const"() {{.*}}[1.000000e+01, -2.000000e+00], [3.000000e+01, -4.000000e+00]
// CHECK:       %[[CONV:.+]] = "tf.Conv2D"(%arg0, %[[W]])
// CHECK-NEXT:  return %[[CONV]]
func.func @multiplier_first(%x: !image) -> !image {
  %w = arith.constant dense<[[[[1.0, 2.0], [3.0, 4.0]]]]> : !filter
  %m = "tf.Const"() {value = dense<[10.0, -1.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %conv = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %y = "tf.Mul"(%m, %conv) : (tensor<2xf32>, !image) -> !image
  return %y : !image
}

// Channel c * 2 + k of the result comes from filter[.., c, k].
// CHECK-LABEL: @depthwise
// CHECK:       %[[W:.+]] = "tf.Const"() {{.*}}[2.000000e+00, 3.000000e+00], [4.000000e+00, 5.000000e+00]
// CHECK:       %[[CONV:.+]] = "tf.DepthwiseConv2dNative"(%arg0, %[[W]])
// CHECK-NEXT:  return %[[CONV]]
func.func @depthwise(%x: !image) -> tensor<1x2x2x4xf32> {
  %w = arith.constant dense<1.0> : !filter
  %m = arith.constant dense<[2.0, 3.0, 4.0, 5.0]> : tensor<4xf32>
  %conv = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> tensor<1x2x2x4xf32>
  %y = "tf.Mul"(%conv, %m) : (tensor<1x2x2x4xf32>, tensor<4xf32>) -> tensor<1x2x2x4xf32>
  return %y : tensor<1x2x2x4xf32>
}

// CHECK-LABEL: @channels_first_with_bias
// CHECK-DAG:   %[[W:.+]] = "tf.Const"() {{.*}}[2.000000e+00, 3.000000e+00], [2.000000e+00, 3.000000e+00]
// CHECK-DAG:   %[[BIAS:.+]] = "tf.Const"() {{.*}}dense<[1.000000e+01, 2.100000e+01]> : tensor<2xf32>
// CHECK:       %[[CONV:.+]] = "tf.Conv2D"(%arg0, %[[W]])
// CHECK-NEXT:  %[[SUM:.+]] = "tf.BiasAdd"(%[[CONV]], %[[BIAS]]) <{data_format = "NCHW"}>
// CHECK-NEXT:  return %[[SUM]]
func.func @channels_first_with_bias(%x: !image) -> !image {
  %w = arith.constant dense<1.0> : !filter
  %bias = arith.constant dense<[5.0, 7.0]> : tensor<2xf32>
  %m = arith.constant dense<[[[2.0]], [[3.0]]]> : tensor<2x1x1xf32>
  %conv = "tf.Conv2D"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %sum = "tf.BiasAdd"(%conv, %bias) {data_format = "NCHW"} : (!image, tensor<2xf32>) -> !image
  %y = "tf.Mul"(%sum, %m) : (!image, tensor<2x1x1xf32>) -> !image
  return %y : !image
}

// CHECK-LABEL: @shared_filter_and_sum
// CHECK-DAG:   %[[OLD:.+]] = arith.constant dense<1.000000e+00>
// CHECK-DAG:   %[[NEW:.+]] = "tf.Const"() {{.*}}dense<3.000000e+00> : tensor<1x1x2x2xf32>
// CHECK-DAG:   %[[BIAS:.+]] = "tf.Const"() {{.*}}dense<[1.500000e+01, 2.100000e+01]>
// CHECK:       %[[FIRST:.+]] = "tf.Conv2D"(%arg0, %[[OLD]])
// CHECK-NEXT:  %[[SECOND:.+]] = "tf.Conv2D"(%[[FIRST]], %[[NEW]])
// CHECK-NEXT:  %[[SUM:.+]] = "tf.AddV2"(%[[SECOND]], %[[BIAS]])
// CHECK-NEXT:  return %[[SUM]]
func.func @shared_filter_and_sum(%x: !image) -> !image {
  %w = arith.constant dense<1.0> : !filter
  %bias = arith.constant dense<[5.0, 7.0]> : tensor<2xf32>
  %m = arith.constant dense<3.0> : tensor<f32>
  %first = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %second = "tf.Conv2D"(%first, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %sum = "tf.AddV2"(%bias, %second) : (tensor<2xf32>, !image) -> !image
  %y = "tf.Mul"(%sum, %m) : (!image, tensor<f32>) -> !image
  return %y : !image
}

// CHECK-LABEL: @stablehlo_with_bias
// CHECK-DAG:   %[[W:.+]] = stablehlo.constant {{.*}}[2.000000e+00, 3.000000e+00], [2.000000e+00, 3.000000e+00]
// CHECK-DAG:   %[[BIAS:.+]] = stablehlo.constant dense<[1.000000e+01, 1.500000e+01]>
// CHECK:       %[[CONV:.+]] = stablehlo.convolution(%arg0, %[[W]])
// CHECK-NEXT:  %[[SPREAD:.+]] = stablehlo.broadcast_in_dim %[[BIAS]], dims = [3]
// CHECK-NEXT:  %[[SUM:.+]] = stablehlo.add %[[CONV]], %[[SPREAD]]
// CHECK-NEXT:  return %[[SUM]]
func.func @stablehlo_with_bias(%x: !image) -> !image {
  %w = stablehlo.constant dense<1.0> : !filter
  %bias = stablehlo.constant dense<5.0> : !image
  %m = stablehlo.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %row = stablehlo.broadcast_in_dim %m, dims = [1] : (tensor<2xf32>) -> tensor<1x2xf32>
  %spread = stablehlo.broadcast_in_dim %row, dims = [0, 3] : (tensor<1x2xf32>) -> !image
  %conv = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {}
      {batch_group_count = 1, feature_group_count = 1} : (!image, !filter) -> !image
  %sum = stablehlo.add %conv, %bias : !image
  %y = stablehlo.multiply %spread, %sum : !image
  return %y : !image
}

// In NCHW a plain vector runs along the width.
// CHECK-LABEL: @varies_over_width
// CHECK:       %[[PRODUCT:.+]] = "tf.Mul"
// CHECK-NEXT:  return %[[PRODUCT]]
// WHY-DAG: remark: fuse_mul_into_conv: the constant extends along axis 3, but the channels are axis 1
func.func @varies_over_width(%x: !image) -> !image {
  %w = arith.constant dense<1.0> : !filter
  %m = arith.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %conv = "tf.Conv2D"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %y = "tf.Mul"(%conv, %m) : (!image, tensor<2xf32>) -> !image
  return %y : !image
}

// CHECK-LABEL: @adds_channels
// CHECK:       %[[PRODUCT:.+]] = "tf.Mul"
// CHECK-NEXT:  return %[[PRODUCT]]
// WHY-DAG: remark: fuse_mul_into_conv: the constant has more channels than the layer
func.func @adds_channels(%x: !image) -> !image {
  %w = arith.constant dense<1.0> : tensor<1x1x2x1xf32>
  %m = arith.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %conv = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<1x1x2x1xf32>) -> tensor<1x2x2x1xf32>
  %y = "tf.Mul"(%conv, %m) : (tensor<1x2x2x1xf32>, tensor<2xf32>) -> !image
  return %y : !image
}

// CHECK-LABEL: @unscaled_result_is_used
// CHECK:       %[[PRODUCT:.+]] = "tf.Mul"(%[[CONV:[^,]+]],
// CHECK-NEXT:  return %[[PRODUCT]], %[[CONV]]
// WHY-DAG: remark: fuse_mul_into_conv: the unscaled result has other users
func.func @unscaled_result_is_used(%x: !image) -> (!image, !image) {
  %w = arith.constant dense<1.0> : !filter
  %m = arith.constant dense<3.0> : tensor<f32>
  %conv = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %y = "tf.Mul"(%conv, %m) : (!image, tensor<f32>) -> !image
  return %y, %conv : !image, !image
}

// 1e-3 * 1e-3 has four significant bits in f16.
// CHECK-LABEL: @would_underflow
// CHECK:       %[[PRODUCT:.+]] = "tf.Mul"
// CHECK-NEXT:  return %[[PRODUCT]]
// WHY-DAG: remark: fuse_mul_into_conv: the scaled weights would overflow or underflow
func.func @would_underflow(%x: tensor<1x1x1x1xf16>) -> tensor<1x1x1x1xf16> {
  %w = arith.constant dense<1.0e-3> : tensor<1x1x1x1xf16>
  %conv = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x1x1x1xf16>, tensor<1x1x1x1xf16>) -> tensor<1x1x1x1xf16>
  %y = "tf.Mul"(%conv, %w) : (tensor<1x1x1x1xf16>, tensor<1x1x1x1xf16>) -> tensor<1x1x1x1xf16>
  return %y : tensor<1x1x1x1xf16>
}

// CHECK-LABEL: @elided_filter
// CHECK:       %[[PRODUCT:.+]] = "tf.Mul"
// CHECK-NEXT:  return %[[PRODUCT]]
// WHY-DAG: remark: fuse_mul_into_conv: the weights are no readable constant
func.func @elided_filter(%x: !image) -> !image {
  %w = "tf.Const"() {value = dense_resource<__elided__> : !filter} : () -> !filter
  %m = arith.constant dense<3.0> : tensor<f32>
  %conv = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %y = "tf.Mul"(%conv, %m) : (!image, tensor<f32>) -> !image
  return %y : !image
}
