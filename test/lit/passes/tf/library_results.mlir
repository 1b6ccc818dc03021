// Every kind of quantized function computes what its layer did, up to a few steps of its types.
// Inputs lie in [-1, 1], and results reach about 1.
// RUN: for entry in images products volumes rows degenerate; do \
// RUN:   quant-run %s --entry=$entry --random-inputs --output=%t.$entry.npy || exit 1; \
// RUN: done

// DEFINE: %{options} =
// DEFINE: %{check} = quant-opt %s -quant-lift-quantizable-spots-as-functions \
// DEFINE:   -quant-quantize-composite-functions='%{options}' -o %t.mlir > %t.summary && \
// DEFINE:   for entry in images products volumes rows degenerate; do \
// DEFINE:     quant-run %t.mlir --entry=$entry --random-inputs --expect=%t.$entry.npy --tolerance=0.04 || exit 1; \
// DEFINE:   done

// RUN: %{check}
// RUN: FileCheck %s --check-prefix=ALL < %t.summary
// REDEFINE: %{options} = target-opset=XLA
// RUN: %{check}
// REDEFINE: %{options} = enable-per-channel-quantization
// RUN: %{check}
// RUN: FileCheck %s --check-prefix=ALL < %t.summary
// REDEFINE: %{options} = quantization-method=drq enable-per-channel-quantization
// RUN: %{check}
// RUN: FileCheck %s --check-prefix=ALL < %t.summary
// REDEFINE: %{options} = quantization-method=weight_only target-opset=XLA enable-per-channel-quantization
// RUN: %{check}
// RUN: FileCheck %s --check-prefix=ALL < %t.summary
// REDEFINE: %{options} = target-opset=UNIFORM_QUANTIZED
// RUN: %{check}
// RUN: FileCheck %s --check-prefix=UNIFORM < %t.summary
// REDEFINE: %{options} = target-opset=UNIFORM_QUANTIZED enable-per-channel-quantization
// RUN: %{check}
// REDEFINE: %{options} = target-opset=UNIFORM_QUANTIZED quantization-method=drq enable-per-channel-quantization
// RUN: %{check}
// RUN: FileCheck %s --check-prefix=UNIFORM < %t.summary

// ALL:          DepthwiseConv2D 1/1
// ALL-NEXT:     MatMul 4/4
// ALL-NEXT:     Conv3D 1/1
// ALL-NEXT:     Einsum 1/1
// ALL-NEXT:     BatchMatMul 1/1
// ALL-NEXT:     Gather 1/1
// ALL-NEXT:     Conv2D 2/2
// UNIFORM:      DepthwiseConv2D 1/1
// UNIFORM-NEXT: MatMul 3/4
// UNIFORM:      Conv2D 2/2

!Image = tensor<1x9x9x2xf32>
!Strided = tensor<1x5x5x2xf32>
!Wide = tensor<1x5x5x4xf32>
!Flat = tensor<25x4xf32>

// The average has a narrower range than its input, and no range lies between the pools.
func.func @images(%x: !Image) -> tensor<25x2xf32> {
  %filter = "tf.Const"() {value = dense<[[[[0.5, -0.1], [0.2, 0.05]], [[-0.3, 0.1], [0.4, 0.02]]]]> : tensor<1x2x2x2xf32>} : () -> tensor<1x2x2x2xf32>
  %bias = "tf.Const"() {value = dense<[0.2, -0.1]> : tensor<2xf32>} : () -> tensor<2xf32>
  %depthwise = "tf.Const"() {value = dense<[[[[0.6, -0.2], [0.9, -0.5]]], [[[0.3, 0.1], [-0.4, -0.7]]]]> : tensor<2x1x2x2xf32>} : () -> tensor<2x1x2x2xf32>
  %shape = "tf.Const"() {value = dense<[25, 4]> : tensor<2xi32>} : () -> tensor<2xi32>
  %w = "tf.Const"() {value = dense<[[0.8, -0.3, 0.5, 0.1], [-0.6, 0.7, 0.2, 0.9]]> : tensor<2x4xf32>} : () -> tensor<2x4xf32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!Image) -> !Image
  %1 = "tf.Conv2D"(%0, %filter) {padding = "EXPLICIT", explicit_paddings = [0, 0, 0, 0, 1, 0, 0, 0], strides = [1, 2, 2, 1]} : (!Image, tensor<1x2x2x2xf32>) -> !Strided
  %2 = "tf.BiasAdd"(%1, %bias) : (!Strided, tensor<2xf32>) -> !Strided
  %3 = "quantfork.stats"(%2) {layerStats = dense<[-1.2, 1.6]> : tensor<2xf32>} : (!Strided) -> !Strided
  %4 = "tf.DepthwiseConv2dNative"(%3, %depthwise) {padding = "SAME", strides = [1, 1, 1, 1], dilations = [1, 2, 2, 1]} : (!Strided, tensor<2x1x2x2xf32>) -> !Wide
  %5 = "tf.Relu"(%4) : (!Wide) -> !Wide
  %6 = "quantfork.stats"(%5) {layerStats = dense<[0.0, 1.5]> : tensor<2xf32>} : (!Wide) -> !Wide
  %7 = "tf.MaxPool"(%6) {ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (!Wide) -> !Wide
  %8 = "tf.AvgPool"(%7) {ksize = [1, 3, 3, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (!Wide) -> !Wide
  %9 = "tf.Reshape"(%8, %shape) : (!Wide, tensor<2xi32>) -> !Flat
  %10 = "quantfork.stats"(%9) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (!Flat) -> !Flat
  %11 = "tf.MatMul"(%10, %w) {transpose_b = true} : (!Flat, tensor<2x4xf32>) -> tensor<25x2xf32>
  %12 = "quantfork.stats"(%11) {layerStats = dense<[-0.8, 1.2]> : tensor<2xf32>} : (tensor<25x2xf32>) -> tensor<25x2xf32>
  return %12 : tensor<25x2xf32>
}

!Rows = tensor<6x2xf32>
!Batches = tensor<2x3x2xf32>

// The first bias drives one column beyond 6.
func.func @products(%x: tensor<2x6xf32>) -> !Batches {
  %w = "tf.Const"() {value = dense<[[0.7, -0.4], [0.2, 0.5]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %small = "tf.Const"() {value = dense<[[0.2, -0.1], [0.5, 0.6]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %large = "tf.Const"() {value = dense<[5.9, 0.1]> : tensor<2xf32>} : () -> tensor<2xf32>
  %bias = "tf.Const"() {value = dense<[-1.0, 0.3]> : tensor<2xf32>} : () -> tensor<2xf32>
  %shape = "tf.Const"() {value = dense<[2, 3, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  %1 = "tf.MatMul"(%0, %w) {transpose_a = true} : (tensor<2x6xf32>, tensor<2x2xf32>) -> !Rows
  %2 = "tf.BiasAdd"(%1, %large) : (!Rows, tensor<2xf32>) -> !Rows
  %3 = "tf.Relu6"(%2) : (!Rows) -> !Rows
  %4 = "quantfork.stats"(%3) {layerStats = dense<[0.0, 7.0]> : tensor<2xf32>} : (!Rows) -> !Rows
  %5 = "tf.MatMul"(%4, %small) : (!Rows, tensor<2x2xf32>) -> !Rows
  %6 = "tf.Reshape"(%5, %shape) : (!Rows, tensor<3xi32>) -> !Batches
  %7 = "tf.BiasAdd"(%6, %bias) : (!Batches, tensor<2xf32>) -> !Batches
  %8 = "quantfork.stats"(%7) {layerStats = dense<[-0.5, 0.8]> : tensor<2xf32>} : (!Batches) -> !Batches
  %9 = "tf.BatchMatMulV2"(%8, %w) {adj_y = true} : (!Batches, tensor<2x2xf32>) -> !Batches
  %10 = "quantfork.stats"(%9) {layerStats = dense<[-0.8, 0.8]> : tensor<2xf32>} : (!Batches) -> !Batches
  %11 = "tf.Einsum"(%10, %w) {equation = "abc,cd->abd"} : (!Batches, tensor<2x2xf32>) -> !Batches
  %12 = "quantfork.stats"(%11) {layerStats = dense<[-0.8, 0.8]> : tensor<2xf32>} : (!Batches) -> !Batches
  return %12 : !Batches
}

!Volume = tensor<1x3x2x2x1xf32>
!Features = tensor<1x2x2x2x2xf32>
func.func @volumes(%x: !Volume) -> !Features {
  %w = "tf.Const"() {value = dense<[[[[[0.5, -0.1]]]], [[[[0.4, 0.3]]]]]> : tensor<2x1x1x1x2xf32>} : () -> tensor<2x1x1x1x2xf32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!Volume) -> !Volume
  %1 = "tf.Conv3D"(%0, %w) {padding = "VALID", strides = [1, 1, 1, 1, 1]} : (!Volume, tensor<2x1x1x1x2xf32>) -> !Features
  %2 = "quantfork.stats"(%1) {layerStats = dense<[-0.9, 0.9]> : tensor<2xf32>} : (!Features) -> !Features
  return %2 : !Features
}

func.func @rows() -> tensor<2x2xf32> {
  %table = "tf.Const"() {value = dense<[[0.1, -0.9], [0.7, 0.3], [-0.5, 1.0]]> : tensor<3x2xf32>} : () -> tensor<3x2xf32>
  %indices = "tf.Const"() {value = dense<[2, 0]> : tensor<2xi64>} : () -> tensor<2xi64>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.PartitionedCall"(%table, %indices, %axis) {f = @composite_gather_fn_9, _tfl_quant_trait = "fully_quantizable"} : (tensor<3x2xf32>, tensor<2xi64>, tensor<i32>) -> tensor<2x2xf32>
  %1 = "quantfork.stats"(%0) {layerStats = dense<[-0.9, 1.5]> : tensor<2xf32>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}
func.func private @composite_gather_fn_9(%table: tensor<3x2xf32>, %indices: tensor<2xi64>, %axis: tensor<i32>) -> tensor<2x2xf32> attributes {tf_quant.composite_function} {
  %0 = "tf.GatherV2"(%table, %indices, %axis) : (tensor<3x2xf32>, tensor<2xi64>, tensor<i32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// All-zero weights give an all-zero input to a layer of tiny weights, where only the bias is left.
!Pixel = tensor<1x1x1x2xf32>
func.func @degenerate(%x: tensor<1x2xf32>) -> !Pixel {
  %zeros = "tf.Const"() {value = dense<0.0> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %shape = "tf.Const"() {value = dense<[1, 1, 1, 2]> : tensor<4xi32>} : () -> tensor<4xi32>
  %tiny = "tf.Const"() {value = dense<[[[[1.0e-5, 0.0], [-2.0e-5, 0.0]]]]> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %bias = "tf.Const"() {value = dense<[0.9, -0.6]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.MatMul"(%0, %zeros) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %nothing = "quantfork.stats"(%1) {layerStats = dense<0.0> : tensor<2xf32>} : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %2 = "tf.Reshape"(%nothing, %shape) : (tensor<1x2xf32>, tensor<4xi32>) -> !Pixel
  %3 = "quantfork.stats"(%2) {layerStats = dense<0.0> : tensor<2xf32>} : (!Pixel) -> !Pixel
  %4 = "tf.Conv2D"(%3, %tiny) {padding = "VALID", strides = [1, 1, 1, 1]} : (!Pixel, tensor<1x1x2x2xf32>) -> !Pixel
  %5 = "tf.BiasAdd"(%4, %bias) : (!Pixel, tensor<2xf32>) -> !Pixel
  %6 = "quantfork.stats"(%5) {layerStats = dense<[-0.6, 0.9]> : tensor<2xf32>} : (!Pixel) -> !Pixel
  return %6 : !Pixel
}
