// RUN: quant-opt %s -quant-convert-fake-quant-to-qdq | FileCheck %s
// RUN: quant-opt %s -quant-convert-fake-quant-to-qdq --explain 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=EXPLAIN

// CHECK-LABEL: @activation
// CHECK:       %[[Q:.+]] = "quantfork.qcast"(%arg0) : {{.*}}<i8:f32, 5.000000e-01:-126>>
// CHECK:       %[[Y:.+]] = "quantfork.dcast"(%[[Q]]) : {{.*}} -> tensor<*xf32>
// CHECK:       return %[[Y]]
func.func @activation(%x: tensor<4xf32>) -> tensor<*xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.0 : f32, max = 126.5 : f32} : (tensor<4xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// The weights keep their float values, instead of being folded with the op.
// CHECK-LABEL: @weights_per_channel
// CHECK:       %[[W:.+]] = "tf.Const"() <{value = dense<3.000000e-01>
// CHECK:       %[[Q:.+]] = "quantfork.qcast"(%[[W]]) : {{.*}}<i8<-127:127>:f32:1, {1.000000e+00,2.000000e+00}>>
// CHECK:       %[[Y:.+]] = "quantfork.dcast"(%[[Q]])
// CHECK:       return %[[Y]]
func.func @weights_per_channel() -> tensor<3x2xf32> {
  %w = "tf.Const"() {value = dense<0.3> : tensor<3x2xf32>} : () -> tensor<3x2xf32>
  %min = "tf.Const"() {value = dense<[-127.0, -254.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %max = "tf.Const"() {value = dense<[127.0, 254.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.FakeQuantWithMinMaxVarsPerChannel"(%w, %min, %max) {narrow_range = true} : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// EXPLAIN:     fake_quant_to_pair: layers are quantized only to 8 bits
// CHECK-LABEL: @four_bits_are_kept
// CHECK:       %[[Y:.+]] = "tf.FakeQuantWithMinMaxArgs"(%arg0)
// CHECK-NEXT:  return %[[Y]]
func.func @four_bits_are_kept(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.0 : f32, max = 126.5 : f32, num_bits = 4} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @variable_range_is_kept
// CHECK:       %[[Y:.+]] = "tf.FakeQuantWithMinMaxVars"
// CHECK-NEXT:  return %[[Y]]
func.func @variable_range_is_kept(%x: tensor<4xf32>, %min: tensor<f32>, %max: tensor<f32>) -> tensor<4xf32> {
  %y = "tf.FakeQuantWithMinMaxVars"(%x, %min, %max) : (tensor<4xf32>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// Zero lies at level 127.5, which the op rounds to 128.
// CHECK-LABEL: @zero_point_is_a_tie
// CHECK:       "quantfork.qcast"{{.*}}!quant.uniform<i8:f32, {{[0-9.e+-]+}}>>
func.func @zero_point_is_a_tie(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -127.5 : f32, max = 127.5 : f32} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
