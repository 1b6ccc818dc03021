// RUN: quant-opt %s -quant-replace-cast-hacks-with-tf-xla-ops -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: for entry in pads_with_the_zero_point no_zero_point dynamic_depthwise dilated_volume \
// RUN:     filter_with_zero_point_stays transposed_matrices broadcast_batches \
// RUN:     einsum_of_activations einsum_with_weights one_sided_sum_stays \
// RUN:     wide_zero_point_stays; do \
// RUN:   quant-run %s --entry=$entry --random-inputs --output=%t.npy && \
// RUN:   quant-run %t.mlir --entry=$entry --random-inputs --expect=%t.npy --tolerance=0 || exit 1; \
// RUN: done

// CHECK-LABEL: @pads_with_the_zero_point(
// CHECK-DAG:   %[[SHARE:.+]] = "tf.Const"{{.*}}[-80, -60]
// CHECK-DAG:   %[[ZERO:.+]] = "tf.Const"{{.*}}dense<-5> : tensor<i8>
// CHECK:       %[[PADDED:.+]] = "tf.PadV2"(%arg0, %{{.+}}, %[[ZERO]])
// CHECK:       %[[SUMS:.+]] = "tf.XlaConvV2"(%[[PADDED]],
// CHECK:       %[[Y:.+]] = "tf.Sub"(%[[SUMS]], %[[SHARE]])
// CHECK:       return %[[Y]]
func.func @pads_with_the_zero_point(%x: tensor<1x5x4x1xi8>) -> tensor<1x3x4x2xi32> {
  %stored = "tf.Const"() {value = dense<[[[[1, 2]], [[3, -4]]], [[[5, 6]], [[7, 8]]]]> : tensor<2x2x1x2xi8>} : () -> tensor<2x2x1x2xi8>
  %w = "tf.Identity"(%stored) : (tensor<2x2x1x2xi8>) -> tensor<2x2x1x2xi8>
  %x32 = "tf.Cast"(%x) : (tensor<1x5x4x1xi8>) -> tensor<1x5x4x1xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero) : (tensor<1x5x4x1xi32>, tensor<i32>) -> tensor<1x5x4x1xi32>
  %w32 = "tf.Cast"(%w) : (tensor<2x2x1x2xi8>) -> tensor<2x2x1x2xi32>
  %y = "tf.Conv2D"(%x_steps, %w32) {padding = "SAME", strides = [1, 2, 1, 1]}
      : (tensor<1x5x4x1xi32>, tensor<2x2x1x2xi32>) -> tensor<1x3x4x2xi32>
  return %y : tensor<1x3x4x2xi32>
}

// CHECK-LABEL: @no_zero_point(
// CHECK:       %[[SUMS:.+]] = "tf.XlaConvV2"(%arg0,
// CHECK:       return %[[SUMS]]
func.func @no_zero_point(%x: tensor<1x5x4x1xi8>) -> tensor<1x3x4x2xi32> {
  %stored = "tf.Const"() {value = dense<[[[[1, 2]], [[3, -4]]], [[[5, 6]], [[7, 8]]]]> : tensor<2x2x1x2xi8>} : () -> tensor<2x2x1x2xi8>
  %w = "tf.Identity"(%stored) : (tensor<2x2x1x2xi8>) -> tensor<2x2x1x2xi8>
  %x32 = "tf.Cast"(%x) : (tensor<1x5x4x1xi8>) -> tensor<1x5x4x1xi32>
  %w32 = "tf.Cast"(%w) : (tensor<2x2x1x2xi8>) -> tensor<2x2x1x2xi32>
  %y = "tf.Conv2D"(%x32, %w32) {padding = "SAME", strides = [1, 2, 1, 1]}
      : (tensor<1x5x4x1xi32>, tensor<2x2x1x2xi32>) -> tensor<1x3x4x2xi32>
  return %y : tensor<1x3x4x2xi32>
}

// CHECK-LABEL: @dynamic_depthwise(
// CHECK:       "tf.Shape"
// CHECK:       "tf.XlaConvV2"{{.*}}tensor<3x2x1x4xi8>
func.func @dynamic_depthwise(%fixed: tensor<2x7x4x2xi8>, %w: tensor<3x2x2x2xi8>) -> tensor<?x?x?x4xi32> {
  %x = stablehlo.convert %fixed : (tensor<2x7x4x2xi8>) -> tensor<?x?x?x2xi8>
  %x32 = "tf.Cast"(%x) : (tensor<?x?x?x2xi8>) -> tensor<?x?x?x2xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero) : (tensor<?x?x?x2xi32>, tensor<i32>) -> tensor<?x?x?x2xi32>
  %x_real = "tf.Cast"(%x_steps) : (tensor<?x?x?x2xi32>) -> tensor<?x?x?x2xf32>
  %w32 = "tf.Cast"(%w) : (tensor<3x2x2x2xi8>) -> tensor<3x2x2x2xi32>
  %w_real = "tf.Cast"(%w32) : (tensor<3x2x2x2xi32>) -> tensor<3x2x2x2xf32>
  %sums = "tf.DepthwiseConv2dNative"(%x_real, %w_real) {padding = "SAME", strides = [1, 2, 1, 1]}
      : (tensor<?x?x?x2xf32>, tensor<3x2x2x2xf32>) -> tensor<?x?x?x4xf32>
  %y = "tf.Cast"(%sums) : (tensor<?x?x?x4xf32>) -> tensor<?x?x?x4xi32>
  return %y : tensor<?x?x?x4xi32>
}

// CHECK-LABEL: @dilated_volume(
// CHECK:       "tf.XlaConvV2"
func.func @dilated_volume(%x: tensor<1x4x4x4x2xi8>, %w: tensor<2x2x2x2x3xi8>) -> tensor<1x4x4x4x3xi32> {
  %x32 = "tf.Cast"(%x) : (tensor<1x4x4x4x2xi8>) -> tensor<1x4x4x4x2xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero)
      : (tensor<1x4x4x4x2xi32>, tensor<i32>) -> tensor<1x4x4x4x2xi32>
  %x_real = "tf.Cast"(%x_steps) : (tensor<1x4x4x4x2xi32>) -> tensor<1x4x4x4x2xf32>
  %w32 = "tf.Cast"(%w) : (tensor<2x2x2x2x3xi8>) -> tensor<2x2x2x2x3xi32>
  %w_real = "tf.Cast"(%w32) : (tensor<2x2x2x2x3xi32>) -> tensor<2x2x2x2x3xf32>
  %sums = "tf.Conv3D"(%x_real, %w_real) {padding = "SAME", strides = [1, 1, 1, 1, 1], dilations = [1, 2, 1, 3, 1]}
      : (tensor<1x4x4x4x2xf32>, tensor<2x2x2x2x3xf32>) -> tensor<1x4x4x4x3xf32>
  %y = "tf.Cast"(%sums) : (tensor<1x4x4x4x3xf32>) -> tensor<1x4x4x4x3xi32>
  return %y : tensor<1x4x4x4x3xi32>
}

// CHECK-LABEL: @filter_with_zero_point_stays(
// CHECK:       "tf.Conv2D"
func.func @filter_with_zero_point_stays(%x: tensor<1x5x4x1xi8>, %w: tensor<2x2x1x2xi8>) -> tensor<1x3x4x2xi32> {
  %x32 = "tf.Cast"(%x) : (tensor<1x5x4x1xi8>) -> tensor<1x5x4x1xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero) : (tensor<1x5x4x1xi32>, tensor<i32>) -> tensor<1x5x4x1xi32>
  %w32 = "tf.Cast"(%w) : (tensor<2x2x1x2xi8>) -> tensor<2x2x1x2xi32>
  %w_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %w_steps = "tf.Sub"(%w32, %w_zero) : (tensor<2x2x1x2xi32>, tensor<i32>) -> tensor<2x2x1x2xi32>
  %y = "tf.Conv2D"(%x_steps, %w_steps) {padding = "SAME", strides = [1, 2, 1, 1]}
      : (tensor<1x5x4x1xi32>, tensor<2x2x1x2xi32>) -> tensor<1x3x4x2xi32>
  return %y : tensor<1x3x4x2xi32>
}

// CHECK-LABEL: @transposed_matrices(
// CHECK:       "tf.XlaDotV2"
func.func @transposed_matrices(%x: tensor<3x2xi8>, %w: tensor<4x3xi8>) -> tensor<2x4xi32> {
  %x32 = "tf.Cast"(%x) : (tensor<3x2xi8>) -> tensor<3x2xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero) : (tensor<3x2xi32>, tensor<i32>) -> tensor<3x2xi32>
  %w32 = "tf.Cast"(%w) : (tensor<4x3xi8>) -> tensor<4x3xi32>
  %w_zero = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %w_steps = "tf.Sub"(%w32, %w_zero) : (tensor<4x3xi32>, tensor<i32>) -> tensor<4x3xi32>
  %y = "tf.MatMul"(%x_steps, %w_steps) {transpose_a = true, transpose_b = true}
      : (tensor<3x2xi32>, tensor<4x3xi32>) -> tensor<2x4xi32>
  return %y : tensor<2x4xi32>
}

// CHECK-LABEL: @broadcast_batches(
// CHECK:       "tf.BroadcastArgs"
// CHECK:       "tf.XlaDotV2"
func.func @broadcast_batches(%fixed: tensor<3x1x2x4xi8>, %w: tensor<5x4x3xi8>) -> tensor<?x5x?x3xi32> {
  %x = stablehlo.convert %fixed : (tensor<3x1x2x4xi8>) -> tensor<?x1x?x?xi8>
  %x32 = "tf.Cast"(%x) : (tensor<?x1x?x?xi8>) -> tensor<?x1x?x?xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero) : (tensor<?x1x?x?xi32>, tensor<i32>) -> tensor<?x1x?x?xi32>
  %w32 = "tf.Cast"(%w) : (tensor<5x4x3xi8>) -> tensor<5x4x3xi32>
  %w_zero = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %w_steps = "tf.Sub"(%w32, %w_zero) : (tensor<5x4x3xi32>, tensor<i32>) -> tensor<5x4x3xi32>
  %y = "tf.BatchMatMulV2"(%x_steps, %w_steps)
      : (tensor<?x1x?x?xi32>, tensor<5x4x3xi32>) -> tensor<?x5x?x3xi32>
  return %y : tensor<?x5x?x3xi32>
}

// CHECK-LABEL: @einsum_of_activations(
// CHECK:       "tf.XlaDotV2"
// CHECK:       "tf.Transpose"
func.func @einsum_of_activations(%x: tensor<2x3x4x5xi8>, %w: tensor<2x6x4x5xi8>) -> tensor<2x3x6x4xi32> {
  %x32 = "tf.Cast"(%x) : (tensor<2x3x4x5xi8>) -> tensor<2x3x4x5xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero) : (tensor<2x3x4x5xi32>, tensor<i32>) -> tensor<2x3x4x5xi32>
  %w32 = "tf.Cast"(%w) : (tensor<2x6x4x5xi8>) -> tensor<2x6x4x5xi32>
  %w_zero = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %w_steps = "tf.Sub"(%w32, %w_zero) : (tensor<2x6x4x5xi32>, tensor<i32>) -> tensor<2x6x4x5xi32>
  %y = "tf.Einsum"(%x_steps, %w_steps) {equation = "abcd,aecd->abec"}
      : (tensor<2x3x4x5xi32>, tensor<2x6x4x5xi32>) -> tensor<2x3x6x4xi32>
  return %y : tensor<2x3x6x4xi32>
}

// CHECK-LABEL: @einsum_with_weights(
// CHECK:       %[[SUMS:.+]] = "tf.XlaDotV2"
// CHECK:       "tf.Transpose"(%[[SUMS]]
// CHECK-NOT:   tf.Einsum
func.func @einsum_with_weights(%x: tensor<3x2xi8>) -> tensor<2x3x1x2xi32> {
  %stored = "tf.Const"() {value = dense<[[[[1, 2]], [[3, -4]]], [[[5, 6]], [[7, 8]]]]> : tensor<2x2x1x2xi8>} : () -> tensor<2x2x1x2xi8>
  %w = "tf.Identity"(%stored) : (tensor<2x2x1x2xi8>) -> tensor<2x2x1x2xi8>
  %x32 = "tf.Cast"(%x) : (tensor<3x2xi8>) -> tensor<3x2xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero) : (tensor<3x2xi32>, tensor<i32>) -> tensor<3x2xi32>
  %w32 = "tf.Cast"(%w) : (tensor<2x2x1x2xi8>) -> tensor<2x2x1x2xi32>
  %y = "tf.Einsum"(%x_steps, %w32) {equation = "ak,bkcd->dacb"}
      : (tensor<3x2xi32>, tensor<2x2x1x2xi32>) -> tensor<2x3x1x2xi32>
  return %y : tensor<2x3x1x2xi32>
}

// CHECK-LABEL: @one_sided_sum_stays(
// CHECK:       "tf.Einsum"
// CHECK-NOT:   tf.XlaDotV2
func.func @one_sided_sum_stays(%x: tensor<3x2xi8>, %w: tensor<2x4xi8>) -> tensor<4xi32> {
  %x32 = "tf.Cast"(%x) : (tensor<3x2xi8>) -> tensor<3x2xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero) : (tensor<3x2xi32>, tensor<i32>) -> tensor<3x2xi32>
  %w32 = "tf.Cast"(%w) : (tensor<2x4xi8>) -> tensor<2x4xi32>
  %y = "tf.Einsum"(%x_steps, %w32) {equation = "ab,bc->c"}
      : (tensor<3x2xi32>, tensor<2x4xi32>) -> tensor<4xi32>
  return %y : tensor<4xi32>
}

// CHECK-LABEL: @wide_zero_point_stays(
// CHECK:       "tf.MatMul"
func.func @wide_zero_point_stays(%x: tensor<2x3xi8>, %w: tensor<3x4xi8>) -> tensor<2x4xi32> {
  %x32 = "tf.Cast"(%x) : (tensor<2x3xi8>) -> tensor<2x3xi32>
  %x_zero = "tf.Const"() {value = dense<200> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero) : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  %w32 = "tf.Cast"(%w) : (tensor<3x4xi8>) -> tensor<3x4xi32>
  %y = "tf.MatMul"(%x_steps, %w32) : (tensor<2x3xi32>, tensor<3x4xi32>) -> tensor<2x4xi32>
  return %y : tensor<2x4xi32>
}

// A splat is summed without being expanded.
// CHECK-LABEL: @huge_filter(
// CHECK:       dense<-20480000> : tensor<1x1x1x4096xi32>
func.func @huge_filter(%x: tensor<1x64x64x500xi8>) -> tensor<1x1x1x4096xi32> {
  %stored = "tf.Const"() {value = dense<2> : tensor<64x64x500x4096xi8>} : () -> tensor<64x64x500x4096xi8>
  %w = "tf.Identity"(%stored) : (tensor<64x64x500x4096xi8>) -> tensor<64x64x500x4096xi8>
  %x32 = "tf.Cast"(%x) : (tensor<1x64x64x500xi8>) -> tensor<1x64x64x500xi32>
  %x_zero = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %x_steps = "tf.Sub"(%x32, %x_zero)
      : (tensor<1x64x64x500xi32>, tensor<i32>) -> tensor<1x64x64x500xi32>
  %w32 = "tf.Cast"(%w) : (tensor<64x64x500x4096xi8>) -> tensor<64x64x500x4096xi32>
  %y = "tf.Conv2D"(%x_steps, %w32) {padding = "VALID", strides = [1, 1, 1, 1]}
      : (tensor<1x64x64x500xi32>, tensor<64x64x500x4096xi32>) -> tensor<1x1x1x4096xi32>
  return %y : tensor<1x1x1x4096xi32>
}
