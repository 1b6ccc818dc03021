// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-opt %s -fuse-mul-conv2d -o %t.mlir && FileCheck %s < %t.mlir
// RUN: quant-run %t.mlir --random-inputs --expect=%t.npy --tolerance=1e-4

// CHECK:     @main
// CHECK-NOT: tf.Mul
!image = tensor<1x2x3x3xf32>
!wide = tensor<1x4x3x3xf32>
func.func @main(%x: !image) -> !wide {
  %w = arith.constant dense<[[[[0.5, -1.0], [2.0, 0.25]], [[1.5, 0.75], [-0.5, 1.0]]]]> : tensor<1x2x2x2xf32>
  %bias = arith.constant dense<[0.5, -2.0]> : tensor<2xf32>
  %m = arith.constant dense<[[[1.5]], [[-0.3]]]> : tensor<2x1x1xf32>
  %n = arith.constant dense<[[[[0.1]], [[0.2]], [[-0.7]], [[2.0]]]]> : tensor<1x4x1x1xf32>
  %0 = "tf.Conv2D"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<1x2x2x2xf32>) -> !image
  %1 = "tf.BiasAdd"(%0, %bias) {data_format = "NCHW"} : (!image, tensor<2xf32>) -> !image
  %2 = "tf.Mul"(%1, %m) : (!image, tensor<2x1x1xf32>) -> !image
  %3 = "tf.DepthwiseConv2dNative"(%2, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<1x2x2x2xf32>) -> !wide
  %4 = "tf.Mul"(%n, %3) : (tensor<1x4x1x1xf32>, !wide) -> !wide
  return %4 : !wide
}
