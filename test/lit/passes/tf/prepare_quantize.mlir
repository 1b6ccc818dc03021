// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions --split-input-file \
// RUN:   -quant-prepare-quantize='post-training-quantize enable-per-channel-quantization' \
// RUN:   --explain 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=EXPLAIN < %t

// CHECK-LABEL: @weights_and_bias_per_channel
// CHECK-DAG:   %[[WQ:.+]] = "quantfork.qcast"({{.*}}) {volatile} {{.*}}<i8<-127:127>:f32:3, {1.000000e+00,2.000000e+00}>>
// CHECK-DAG:   %[[W:.+]] = "quantfork.dcast"(%[[WQ]])
// CHECK-DAG:   %[[BQ:.+]] = "quantfork.qcast"({{.*}}) {volatile} {{.*}}<i32:f32:0, {5.000000e-01,1.000000e+00}>>
// CHECK-DAG:   %[[B:.+]] = "quantfork.dcast"(%[[BQ]])
// CHECK-DAG:   %[[XQ:.+]] = "quantfork.qcast"(%arg0) {volatile} {{.*}}<i8:f32, 5.000000e-01:-128>>
// CHECK-DAG:   %[[X:.+]] = "quantfork.dcast"(%[[XQ]])
// CHECK:       "tf.PartitionedCall"(%[[X]], %[[W]], %[[B]])
func.func @weights_and_bias_per_channel(%x: tensor<1x1x1x1xf32>) -> tensor<1x1x1x2xf32> {
  %w = "tf.Const"() {value = dense<[[[[127.0, -254.0]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %b = "tf.Const"() {value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[3.0, 127.5]> : tensor<2xf32>} : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x1x1x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32>
  %2 = "tf.BiasAdd"(%1, %b) : (tensor<1x1x1x2xf32>, tensor<2xf32>) -> tensor<1x1x1x2xf32>
  return %2 : tensor<1x1x1x2xf32>
}

// -----

// The second filter is all zero. At its made-up scale, a bias of 2^30 - 1 steps would not reach 8.
// EXPLAIN:     1 of 2 channels are all zero
// EXPLAIN:     the bias would overflow 32 bits, so the scale of the weights is enlarged
// CHECK-LABEL: @bias_enlarges_the_scale_of_its_channel
// CHECK-DAG:   "quantfork.qcast"{{.*}}<i8<-127:127>:f32:3, {1.000000e+00,1.4901161207725444E-8}>>
// CHECK-DAG:   "quantfork.qcast"{{.*}}<i32:f32:0, {5.000000e-01,7.450580603862722E-9}>>
func.func @bias_enlarges_the_scale_of_its_channel(%x: tensor<1x1x1x1xf32>) -> tensor<1x1x1x2xf32> {
  %w = "tf.Const"() {value = dense<[[[[127.0, 0.0]]]]> : tensor<1x1x1x2xf32>} : () -> tensor<1x1x1x2xf32>
  %b = "tf.Const"() {value = dense<[1.0, 8.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[3.0, 127.5]> : tensor<2xf32>} : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x1x1x1xf32>, tensor<1x1x1x2xf32>) -> tensor<1x1x1x2xf32>
  %2 = "tf.BiasAdd"(%1, %b) : (tensor<1x1x1x2xf32>, tensor<2xf32>) -> tensor<1x1x1x2xf32>
  return %2 : tensor<1x1x1x2xf32>
}

// -----

// EXPLAIN:     the calibrated range is empty or not finite
// CHECK-LABEL: @empty_range_gets_a_finite_scale
// CHECK:       "quantfork.qcast"(%arg0) {{.*}}<i8:f32, 7.843137254901961E-9>>
func.func @empty_range_gets_a_finite_scale(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "quantfork.stats"(%x) {layerStats = dense<0.0> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// CHECK-LABEL: @infinite_constant_gets_no_type
// CHECK-NOT:   quantfork
func.func @infinite_constant_gets_no_type(%x: tensor<2xf32>) -> tensor<2xf32> {
  %mask = "tf.Const"() {value = dense<[0.0, 0xFF800000]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.AddV2"(%x, %mask) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

// CHECK-LABEL: @unsigned_pair_becomes_signed
// CHECK:       %[[Q:.+]] = "quantfork.qcast"(%arg0) : {{.*}}<i8:f32, 5.000000e-01:-118>>
// CHECK:       %[[Y:.+]] = "quantfork.dcast"(%[[Q]])
// CHECK:       return %[[Y]]
func.func @unsigned_pair_becomes_signed(%x: tensor<2xf32>) -> tensor<2xf32> {
  %q = "quantfork.qcast"(%x) : (tensor<2xf32>) -> tensor<2x!quant.uniform<u8:f32, 0.5:10>>
  %y = "quantfork.dcast"(%q) : (tensor<2x!quant.uniform<u8:f32, 0.5:10>>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

// CHECK-LABEL: @scale_fits_the_expressed_type
// CHECK:       "quantfork.qcast"(%arg0) {{.*}}<i8:f16, 5.9604644775390625E-8>>
func.func @scale_fits_the_expressed_type(%x: tensor<2xf16>) -> tensor<2xf16> {
  %0 = "quantfork.stats"(%x) {layerStats = dense<0.0> : tensor<2xf32>} : (tensor<2xf16>) -> tensor<2xf16>
  return %0 : tensor<2xf16>
}
