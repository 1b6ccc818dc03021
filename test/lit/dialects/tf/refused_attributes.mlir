// Attributes that TensorFlow refuses when the op runs are neither executed, folded nor lowered.
// RUN: not quant-run %s 2>&1 | FileCheck %s
// RUN: quant-opt %s -canonicalize -tf-stablehlo -o /dev/null 2>&1 | FileCheck %s

!x = tensor<2x2x2x2xf32>
!i = tensor<2xi32>
!y = tensor<*xf32>

func.func @main() -> (!y, !y, !y, !y, !y, !y, !y, !y, !y) {
  %x = "tf.Const"() {value = dense<1.0> : !x} : () -> !x
  %i = "tf.Const"() {value = dense<1> : !i} : () -> !i
  // CHECK: :[[@LINE+1]]:{{.*}} strides must be 1 along the batch
  %0 = "tf.Conv2D"(%x, %x) {padding = "SAME", strides = [2, 1, 1, 1]} : (!x, !x) -> !y
  // CHECK: :[[@LINE+1]]:{{.*}} strides must be 1 along the batch
  %1 = "tf.DepthwiseConv2dNative"(%x, %x) {padding = "SAME", strides = [1, 2, 1, 1],
      data_format = "NCHW"} : (!x, !x) -> !y
  // CHECK: :[[@LINE+1]]:{{.*}} dilations must be 1 along the batch
  %2 = "tf.Conv2D"(%x, %x) {padding = "SAME", strides = [1, 1, 1, 1], dilations = [1, 1, 1, 2]}
      : (!x, !x) -> !y
  // CHECK: :[[@LINE+1]]:{{.*}} explicit_paddings must be 0 along the batch
  %3 = "tf.Conv2D"(%x, %x) {padding = "EXPLICIT", strides = [1, 1, 1, 1],
      explicit_paddings = [1, 0, 0, 0, 0, 0, 0, 0]} : (!x, !x) -> !y
  // CHECK: :[[@LINE+1]]:{{.*}} the padding is not EXPLICIT
  %4 = "tf.Conv2D"(%x, %x) {padding = "VALID", strides = [1, 1, 1, 1],
      explicit_paddings = [0, 0, 1, 0, 0, 0, 0, 0]} : (!x, !x) -> !y
  // CHECK: :[[@LINE+1]]:{{.*}} must be less than ksize
  %5 = "tf.MaxPool"(%x) {padding = "EXPLICIT", ksize = [1, 1, 1, 1], strides = [1, 1, 1, 1],
      explicit_paddings = [0, 0, 1, 0, 0, 0, 0, 0]} : (!x) -> !y
  // CHECK: :[[@LINE+1]]:{{.*}} the data_format 'NCHW_VECT_C' is not supported
  %6 = "tf.SpaceToDepth"(%x) {block_size = 2, data_format = "NCHW_VECT_C"} : (!x) -> !y
  // CHECK: :[[@LINE+1]]:{{.*}} half_pixel_centers and align_corners exclude
  %7 = "tf.ResizeBilinear"(%x, %i) {align_corners = true, half_pixel_centers = true} : (!x, !i) -> !y
  // CHECK: :[[@LINE+1]]:{{.*}} the bad_indices_policy 'ignore' is not supported
  %8 = "tf.GatherNd"(%x, %i) {bad_indices_policy = "ignore"} : (!x, !i) -> !y
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : !y, !y, !y, !y, !y, !y, !y, !y, !y
}
