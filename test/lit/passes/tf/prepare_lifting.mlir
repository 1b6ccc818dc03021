// RUN: quant-opt %s -quant-prepare-lifting=extended | FileCheck %s

// RUN: quant-opt %s -quant-prepare-lifting=extended -o %t.mlir
// DEFINE: %{entry} =
// DEFINE: %{same} = quant-run %s --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %t.mlir --entry=%{entry} --random-inputs --expect=%t.npy > /dev/null
// REDEFINE: %{entry} = batch_norm
// RUN: %{same}
// REDEFINE: %{entry} = constants_of_full_rank
// RUN: %{same}
// REDEFINE: %{entry} = subtract_then_scale
// RUN: %{same}
// REDEFINE: %{entry} = weights_from_outside
// RUN: %{same}
// REDEFINE: %{entry} = weights_between_casts
// RUN: %{same}

!image = tensor<1x2x2x2xf32>
!filter = tensor<1x1x2x2xf32>
!vector = tensor<2xf32>
!matrix = tensor<2x2xf32>
!any = tensor<*xf32>

// m = [6, 12] / sqrt([3, 15] + 1) = 3, and the bias is [1, 2] - [1, 1] * m.
// CHECK-LABEL: @batch_norm
// CHECK-DAG:   %[[W:.+]] = "tf.Const"{{.*}}dense<3.000000e+00> : tensor<1x1x2x2xf32>
// CHECK-DAG:   %[[BIAS:.+]] = "tf.Const"{{.*}}dense<[-2.000000e+00, -1.000000e+00]>
// CHECK:       %[[CONV:.+]] = "tf.Conv2D"(%arg0, %[[W]])
// CHECK-NEXT:  %[[Y:.+]] = "tf.BiasAdd"(%[[CONV]], %[[BIAS]])
// CHECK-NEXT:  return %[[Y]]
func.func @batch_norm(%x: !image) -> !image {
  %w = arith.constant dense<1.0> : !filter
  %scale = arith.constant dense<[6.0, 12.0]> : !vector
  %offset = arith.constant dense<[1.0, 2.0]> : !vector
  %mean = arith.constant dense<1.0> : !vector
  %variance = arith.constant dense<[3.0, 15.0]> : !vector
  %conv = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %y:6 = "tf.FusedBatchNormV3"(%conv, %scale, %offset, %mean, %variance) {epsilon = 1.0 : f32, is_training = false} : (!image, !vector, !vector, !vector, !vector) -> (!image, !any, !any, !any, !any, !any)
  return %y#0 : !image
}

// CHECK-LABEL: @batch_norm_channels_first
// CHECK:       "tf.Mul"(%arg0, %{{.+}}) : (tensor<1x2x2x2xf32>, tensor<2x1x1xf32>)
// CHECK:       "tf.AddV2"{{.*}} : (tensor<1x2x2x2xf32>, tensor<2x1x1xf32>)
func.func @batch_norm_channels_first(%x: !image, %p: !vector) -> !image {
  %y:6 = "tf.FusedBatchNormV3"(%x, %p, %p, %p, %p) {data_format = "NCHW", is_training = false} : (!image, !vector, !vector, !vector, !vector) -> (!image, !any, !any, !any, !any, !any)
  return %y#0 : !image
}

// CHECK-LABEL:   @batch_norm_in_training_or_with_statistics
// CHECK-COUNT-2: "tf.FusedBatchNormV3"
func.func @batch_norm_in_training_or_with_statistics(%x: !image, %p: !vector) -> (!image, !any) {
  %y:6 = "tf.FusedBatchNormV3"(%x, %p, %p, %p, %p) {is_training = true} : (!image, !vector, !vector, !vector, !vector) -> (!image, !any, !any, !any, !any, !any)
  %z:6 = "tf.FusedBatchNormV3"(%y#0, %p, %p, %p, %p) {is_training = false} : (!image, !vector, !vector, !vector, !vector) -> (!image, !any, !any, !any, !any, !any)
  return %z#0, %z#1 : !image, !any
}

// Keras 3 gives the parameters of a batch norm the rank of its input.
// CHECK-LABEL: @constants_of_full_rank
// CHECK-DAG:   %[[W:.+]] = "tf.Const"{{.*}}[2.000000e+00, 3.000000e+00], [2.000000e+00, 3.000000e+00]
// CHECK-DAG:   %[[BIAS:.+]] = "tf.Const"{{.*}}dense<[1.200000e+01, 1.800000e+01]> : tensor<2xf32>
// CHECK:       %[[CONV:.+]] = "tf.Conv2D"(%arg0, %[[W]])
// CHECK-NEXT:  %[[Y:.+]] = "tf.BiasAdd"(%[[CONV]], %[[BIAS]])
// CHECK-NEXT:  return %[[Y]]
func.func @constants_of_full_rank(%x: !image) -> !image {
  %w = arith.constant dense<1.0> : !filter
  %bias = arith.constant dense<5.0> : !vector
  %c = arith.constant dense<[[[[2.0, 3.0]]]]> : tensor<1x1x1x2xf32>
  %conv = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !filter) -> !image
  %sum = "tf.BiasAdd"(%conv, %bias) : (!image, !vector) -> !image
  %scaled = "tf.Mul"(%sum, %c) : (!image, tensor<1x1x1x2xf32>) -> !image
  %y = "tf.AddV2"(%scaled, %c) : (!image, tensor<1x1x1x2xf32>) -> !image
  return %y : !image
}

// CHECK-LABEL: @subtract_then_scale
// CHECK-DAG:   %[[W:.+]] = "tf.Const"{{.*}}[2.000000e+00, 3.000000e+00], [2.000000e+00, 3.000000e+00]
// CHECK-DAG:   %[[BIAS:.+]] = "tf.Const"{{.*}}dense<[-4.000000e+00, -9.000000e+00]>
// CHECK:       %[[PRODUCT:.+]] = "tf.BatchMatMulV2"(%arg0, %[[W]])
// CHECK-NEXT:  "tf.BiasAdd"(%[[PRODUCT]], %[[BIAS]])
func.func @subtract_then_scale(%x: !matrix) -> !matrix {
  %w = arith.constant dense<1.0> : !matrix
  %c = arith.constant dense<[2.0, 3.0]> : !vector
  %product = "tf.BatchMatMulV2"(%x, %w) : (!matrix, !matrix) -> !matrix
  %centred = "tf.Sub"(%product, %c) : (!matrix, !vector) -> !matrix
  %y = "tf.Mul"(%centred, %c) : (!matrix, !vector) -> !matrix
  return %y : !matrix
}

// CHECK-LABEL: @weights_from_outside
// CHECK:       %[[W:.+]] = "tf.Mul"(%arg1, %{{.+}}) : (tensor<1x1x2x1xf32>, tensor<2x1xf32>)
// CHECK-NEXT:  %[[Y:.+]] = "tf.DepthwiseConv2dNative"(%arg0, %[[W]])
// CHECK-NEXT:  return %[[Y]]
func.func @weights_from_outside(%x: !image, %w: tensor<1x1x2x1xf32>) -> !image {
  %c = arith.constant dense<[2.0, 3.0]> : !vector
  %conv = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<1x1x2x1xf32>) -> !image
  %y = "tf.Mul"(%conv, %c) : (!image, !vector) -> !image
  return %y : !image
}

// CHECK-LABEL: @near_misses
// CHECK:       %[[A:.+]] = "tf.MatMul"
// CHECK-NEXT:  "tf.Mul"(%[[A]]
// CHECK-NEXT:  %[[B:.+]] = "tf.MatMul"
// CHECK-NEXT:  "tf.Mul"(%[[B]]
// CHECK-NEXT:  %[[C:.+]] = "tf.MatMul"
// CHECK-NEXT:  "tf.AddV2"(%[[C]]
func.func @near_misses(%x: !matrix) -> (!matrix, !matrix) {
  %w = arith.constant dense<1.0> : !matrix
  %channels = arith.constant dense<[2.0, 3.0]> : !vector
  %rows = arith.constant dense<[[2.0], [3.0]]> : tensor<2x1xf32>
  %shared = "tf.MatMul"(%x, %w) : (!matrix, !matrix) -> !matrix
  %0 = "tf.Mul"(%shared, %channels) : (!matrix, !vector) -> !matrix
  %1 = "tf.MatMul"(%0, %w) : (!matrix, !matrix) -> !matrix
  %2 = "tf.Mul"(%1, %rows) : (!matrix, tensor<2x1xf32>) -> !matrix
  %3 = "tf.MatMul"(%2, %w) : (!matrix, !matrix) -> !matrix
  %4 = "tf.AddV2"(%3, %rows) : (!matrix, tensor<2x1xf32>) -> !matrix
  return %4, %shared : !matrix, !matrix
}

// CHECK-LABEL: @bias_after_reshape
// CHECK:       %[[SHAPED:.+]] = "tf.Reshape"
// CHECK-NEXT:  "tf.BiasAdd"(%[[SHAPED]]
func.func @bias_after_reshape(%x: !matrix) -> tensor<1x4xf32> {
  %shape = arith.constant dense<[1, 4]> : tensor<2xi32>
  %c = arith.constant dense<1.0> : tensor<4xf32>
  %product = "tf.MatMul"(%x, %x) : (!matrix, !matrix) -> !matrix
  %shaped = "tf.Reshape"(%product, %shape) : (!matrix, tensor<2xi32>) -> tensor<1x4xf32>
  %y = "tf.AddV2"(%shaped, %c) : (tensor<1x4xf32>, tensor<4xf32>) -> tensor<1x4xf32>
  return %y : tensor<1x4xf32>
}

!symmetric = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.5>>
!shifted = tensor<2x2x!quant.uniform<i8:f32, 0.5:3>>

// CHECK-LABEL: @weights_between_casts
// CHECK:       "quantfork.qcast"{{.*}}!quant.uniform<i8<-127:127>:f32:1, {1.000000e+00,1.500000e+00}>
// CHECK-NOT:   "tf.Mul"
// CHECK:       "quantfork.qcast"{{.*}}:3>
// CHECK:       "tf.Mul"
func.func @weights_between_casts(%x: !matrix) -> !matrix {
  %w = arith.constant dense<1.0> : !matrix
  %c = arith.constant dense<[2.0, -3.0]> : !vector
  %q0 = "quantfork.qcast"(%w) : (!matrix) -> !symmetric
  %w0 = "quantfork.dcast"(%q0) : (!symmetric) -> !matrix
  %0 = "tf.MatMul"(%x, %w0) : (!matrix, !matrix) -> !matrix
  %1 = "tf.Mul"(%0, %c) : (!matrix, !vector) -> !matrix
  %q1 = "quantfork.qcast"(%w) : (!matrix) -> !shifted
  %w1 = "quantfork.dcast"(%q1) : (!shifted) -> !matrix
  %2 = "tf.MatMul"(%1, %w1) : (!matrix, !matrix) -> !matrix
  %3 = "tf.Mul"(%2, %c) : (!matrix, !vector) -> !matrix
  return %3 : !matrix
}

// Ordinary folding would not enlarge a constant this much.
// CHECK-LABEL: @computed_weights
// CHECK-NEXT:  %[[W:.+]] = "tf.Const"{{.*}}dense<-3.000000e+00> : tensor<512x512xf32>
// CHECK-NEXT:  "tf.MatMul"(%arg0, %[[W]])
func.func @computed_weights(%x: tensor<1x512xf32>) -> tensor<1x512xf32> {
  %column = arith.constant dense<1.0> : tensor<512x1xf32>
  %row = arith.constant dense<2.0> : tensor<512xf32>
  %sum = "tf.AddV2"(%column, %row) : (tensor<512x1xf32>, tensor<512xf32>) -> tensor<512x512xf32>
  %w = "tf.Neg"(%sum) : (tensor<512x512xf32>) -> tensor<512x512xf32>
  %y = "tf.MatMul"(%x, %w) : (tensor<1x512xf32>, tensor<512x512xf32>) -> tensor<1x512xf32>
  return %y : tensor<1x512xf32>
}

// CHECK-LABEL: @identities
// CHECK-NEXT:  %[[RELU:.+]] = "tf.Relu"(%arg0)
// CHECK-NEXT:  %[[NAMED:.+]] = "tf.Identity"(%[[RELU]])
// CHECK-NEXT:  return %[[NAMED]], %[[RELU]]
func.func @identities(%x: !vector) -> (!vector, !vector) {
  %0 = "tf.Identity"(%x) : (!vector) -> !vector
  %1 = "tf.CheckNumerics"(%0) {message = "x"} : (!vector) -> !vector
  %2 = "tf.Relu"(%1) : (!vector) -> !vector
  %3 = "tf.Identity"(%2) : (!vector) -> !vector
  %4 = "tf.StopGradient"(%2) : (!vector) -> !vector
  return %3, %4 : !vector, !vector
}

// CHECK-LABEL: @equal_factors_keep_one_scale
// CHECK:       %[[W:.+]] = "quantfork.dcast"{{.*}}!quant.uniform<i8<-127:127>:f32, 2.500000e-01>
// CHECK-NEXT:  %[[Y:.+]] = "tf.MatMul"(%arg0, %[[W]])
// CHECK-NEXT:  return %[[Y]]
func.func @equal_factors_keep_one_scale(%x: tensor<1x3xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<2.0> : tensor<3x2xf32>} : () -> tensor<3x2xf32>
  %m = "tf.Const"() {value = dense<0.5> : tensor<2xf32>} : () -> tensor<2xf32>
  %q = "quantfork.qcast"(%w) : (tensor<3x2xf32>) -> tensor<3x2x!quant.uniform<i8<-127:127>:f32, 0.5>>
  %d = "quantfork.dcast"(%q) : (tensor<3x2x!quant.uniform<i8<-127:127>:f32, 0.5>>) -> tensor<3x2xf32>
  %0 = "tf.MatMul"(%x, %d) : (tensor<1x3xf32>, tensor<3x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.Mul"(%0, %m) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %1 : tensor<1x2xf32>
}

// -----

// The channels of transposed weights are their rows.
// CHECK-LABEL: @multiplier_folds_into_transposed_weights
// CHECK:       %[[W:[^ ]+]] = {{.*}}dense<{{\[}}[2.000000e+00, 4.000000e+00], [9.000000e+00, 1.200000e+01]]>
// CHECK:       %[[Y:.+]] = "tf.MatMul"(%arg0, %[[W]]) {{.*}}transpose_b = true
// CHECK-NEXT:  return %[[Y]]
func.func @multiplier_folds_into_transposed_weights(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %m = "tf.Const"() {value = dense<[2.0, 3.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.MatMul"(%x, %w) {transpose_b = true} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.Mul"(%0, %m) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %1 : tensor<1x2xf32>
}
