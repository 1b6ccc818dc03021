// RUN: quant-opt %s -tf-stablehlo -o %t.mlir
// RUN: FileCheck %s --implicit-check-not='"tf.' < %t.mlir
// RUN: for entry in layers statistics matrices; do \
// RUN:   quant-run %s --entry=$entry --random-inputs --output=%t.npy && \
// RUN:   quant-run %t.mlir --entry=$entry --random-inputs --expect=%t.npy --tolerance=1e-4 || exit 1; \
// RUN: done

// The converts hide sizes from shape inference.
!batch = tensor<3x4x4x2xf32>
!image = tensor<?x4x4x2xf32>
!pooled = tensor<?x2x2x2xf32>
!v = tensor<2xf32>
!m = tensor<?x?xf32>

// CHECK: @layers
func.func @layers(%a: !batch, %b: tensor<3x2x2x2xf32>) -> tensor<3x3x2x2xf32> {
  %x = stablehlo.convert %a : (!batch) -> !image
  %dy = stablehlo.convert %b : (tensor<3x2x2x2xf32>) -> !pooled
  %sizes = "tf.Const"() {value = dense<[3, 3, 2, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %0 = "tf.MaxPoolGrad"(%x, %dy, %dy) {ksize = [1, 3, 3, 1], padding = "SAME", strides = [1, 2, 2, 1]}
      : (!image, !pooled, !pooled) -> !image
  %1 = "tf.EluGrad"(%0, %x) : (!image, !image) -> !image
  %2 = "tf.Conv2DBackpropFilter"(%x, %sizes, %1) {padding = "SAME", strides = [1, 1, 1, 1]}
      : (!image, tensor<4xi32>, !image) -> tensor<3x3x2x2xf32>
  return %2 : tensor<3x3x2x2xf32>
}

// CHECK: @statistics
// CHECK: stablehlo.batch_norm_grad
func.func @statistics(%a: !batch, %scale: !v, %offset: !v) -> !image {
  %x = stablehlo.convert %a : (!batch) -> !image
  %y:6 = "tf.FusedBatchNormV3"(%x, %scale, %offset, %offset, %offset)
      : (!image, !v, !v, !v, !v) -> (!image, !v, !v, !v, !v, tensor<*xf32>)
  %dy = "tf.Sin"(%y#0) : (!image) -> !image
  %d:5 = "tf.FusedBatchNormGradV3"(%dy, %x, %scale, %y#3, %y#4, %y#5)
      : (!image, !image, !v, !v, !v, tensor<*xf32>) -> (!image, !v, !v, tensor<0xf32>, tensor<0xf32>)
  %0 = "tf.BiasAdd"(%d#0, %y#2) : (!image, !v) -> !image
  return %0 : !image
}

// CHECK: @matrices
func.func @matrices(%a: tensor<2x6xf32>) -> !m {
  %x = stablehlo.convert %a : (tensor<2x6xf32>) -> !m
  %one = "tf.Const"() {value = dense<1> : tensor<i64>} : () -> tensor<i64>
  %multiples = "tf.Const"() {value = dense<[3, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Tile"(%x, %multiples) : (!m, tensor<2xi32>) -> !m
  %1 = "tf.MatrixBandPart"(%0, %one, %one) : (!m, tensor<i64>, tensor<i64>) -> !m
  %2 = "tf.Einsum"(%1, %0) {equation = "ab,bb->aa"} : (!m, !m) -> !m
  return %2 : !m
}
