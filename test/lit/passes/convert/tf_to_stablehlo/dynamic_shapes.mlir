// RUN: quant-opt %s -tf-stablehlo -o %t.mlir
// RUN: FileCheck %s --implicit-check-not='"tf.' < %t.mlir
// RUN: for entry in images rows any_size; do \
// RUN:   quant-run %s --entry=$entry --random-inputs --output=%t.npy && \
// RUN:   quant-run %t.mlir --entry=$entry --random-inputs --expect=%t.npy --tolerance=1e-5 || exit 1; \
// RUN: done

// The batch size of these models is hidden from shape inference.
func.func private @forget_batch(%x: tensor<3x4x4x2xf32>) -> tensor<?x4x4x2xf32> {
  %0 = stablehlo.convert %x : (tensor<3x4x4x2xf32>) -> tensor<?x4x4x2xf32>
  return %0 : tensor<?x4x4x2xf32>
}
!image = tensor<?x4x4x2xf32>
!rows = tensor<?x8xf32>

// CHECK-LABEL: @images
// CHECK:       %[[CONV:.+]] = stablehlo.convolution
// CHECK:       %[[SHAPE:.+]] = shape.shape_of %[[CONV]]
// CHECK:       %[[BIAS:.+]] = stablehlo.dynamic_broadcast_in_dim %{{.+}}, %[[SHAPE]], dims = [3]
// CHECK:       stablehlo.add %[[CONV]], %[[BIAS]]
func.func @images(%batch: tensor<3x4x4x2xf32>, %w: tensor<3x3x2x2xf32>, %bias: tensor<2xf32>) -> !rows {
  %x = func.call @forget_batch(%batch) : (tensor<3x4x4x2xf32>) -> !image
  %0 = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]}
      : (!image, tensor<3x3x2x2xf32>) -> !image
  %1 = "tf.BiasAdd"(%0, %bias) : (!image, tensor<2xf32>) -> !image
  %2 = "tf.Relu"(%1) : (!image) -> !image
  %3 = "tf.AddV2"(%2, %x) : (!image, !image) -> !image
  %4 = "tf.AvgPool"(%3) {ksize = [1, 3, 3, 1], padding = "SAME", strides = [1, 2, 2, 1]}
      : (!image) -> tensor<?x2x2x2xf32>
  %zero = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %rest = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Shape"(%4) : (tensor<?x2x2x2xf32>) -> tensor<4xi32>
  %n = "tf.StridedSlice"(%shape, %zero, %one, %one) {shrink_axis_mask = 1 : i64}
      : (tensor<4xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  %flat = "tf.Pack"(%n, %rest) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %5 = "tf.Reshape"(%4, %flat) : (tensor<?x2x2x2xf32>, tensor<2xi32>) -> !rows
  %6 = "tf.Softmax"(%5) : (!rows) -> !rows
  %mean = "tf.Mean"(%6, %zero) {keep_dims = true} : (!rows, tensor<1xi32>) -> tensor<1x8xf32>
  %7 = "tf.Sub"(%6, %mean) : (!rows, tensor<1x8xf32>) -> !rows
  return %7 : !rows
}

// CHECK-LABEL: @rows
func.func @rows(%batch: tensor<3x4x4x2xf32>, %w: tensor<1x2x8xf32>) -> !rows {
  %x = func.call @forget_batch(%batch) : (tensor<3x4x4x2xf32>) -> !image
  %begin = "tf.Const"() {value = dense<[0, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %ones = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.StridedSlice"(%x, %begin, %ones, %ones) {begin_mask = 1 : i64, end_mask = 1 : i64, shrink_axis_mask = 2 : i64}
      : (!image, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x4x2xf32>
  %1 = "tf.BatchMatMulV2"(%0, %w) : (tensor<?x4x2xf32>, tensor<1x2x8xf32>) -> tensor<?x4x8xf32>
  %2 = "tf.Min"(%1, %axis) : (tensor<?x4x8xf32>, tensor<i32>) -> !rows
  %best = "tf.ArgMin"(%2, %axis) : (!rows, tensor<i32>) -> tensor<?xi32>
  %depth = "tf.Const"() {value = dense<8> : tensor<i32>} : () -> tensor<i32>
  %on = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %off = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %hot = "tf.OneHot"(%best, %depth, %on, %off)
      : (tensor<?xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> !rows
  %3 = "tf.Cumprod"(%hot, %axis) {exclusive = true, reverse = true} : (!rows, tensor<i32>) -> !rows
  %one = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %tail = "tf.StridedSlice"(%2, %one, %one, %one) {end_mask = 1 : i64}
      : (!rows, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> !rows
  %size = "tf.Size"(%best) : (tensor<?xi32>) -> tensor<i32>
  %order = "tf.Range"(%zero, %size, %axis)
      : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  %4 = "tf.Gather"(%3, %order) : (!rows, tensor<?xi32>) -> !rows
  %5 = "tf.Concat"(%zero, %4, %tail) : (tensor<i32>, !rows, !rows) -> !rows
  return %5 : !rows
}

// CHECK-LABEL: @any_size
// CHECK:       %[[PADDED:.+]] = stablehlo.dynamic_pad
// CHECK:       stablehlo.convolution(%[[PADDED]],
!any = tensor<1x?x?x2xf32>
func.func @any_size(%fixed: tensor<1x13x10x2xf32>, %w: tensor<3x3x2x1xf32>) -> !any {
  %x = stablehlo.convert %fixed : (tensor<1x13x10x2xf32>) -> !any
  %0 = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 2, 2, 1]}
      : (!any, tensor<3x3x2x1xf32>) -> !any
  %1 = "tf.MaxPool"(%0) {ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 2, 1, 1]}
      : (!any) -> !any
  %2 = "tf.AvgPool"(%1) {ksize = [1, 3, 3, 1], padding = "SAME", strides = [1, 2, 2, 1]}
      : (!any) -> !any
  return %2 : !any
}
