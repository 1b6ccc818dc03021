// RUN: quant-opt %s -legalize-tf-to-quant=exact=false | FileCheck %s --check-prefixes=CHECK,SPREAD
// RUN: quant-opt %s -legalize-tf-to-quant -o %t.mlir
// RUN: FileCheck %s --check-prefixes=CHECK,EXACT < %t.mlir
// RUN: quant-opt %t.mlir -legalize-tf-to-quant | diff - %t.mlir
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --random-inputs --expect=%t.npy --tolerance=1e-6
// RUN: quant-opt %s -legalize-tf-to-quant=exact=false --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// Three bits over [-1, 2.5] are seven steps of 0.5; TensorFlow takes the fifteen of four bits.
// CHECK-LABEL: @main
// CHECK:       %[[FAKE:.+]] = "tf.FakeQuantWithMinMaxArgs"
// CHECK-NEXT:  %[[Q:.+]] = "quantfork.qcast"(%[[FAKE]])
// SPREAD-SAME:  !quant.uniform<i4:f32, 0.23333333333333334:-4>
// EXACT-SAME:    !quant.uniform<i4<-4:3>:f32, 5.000000e-01:-2>
// CHECK-NEXT:  %[[DQ:.+]] = "quantfork.dcast"(%[[Q]])
// CHECK-NEXT:  "tf.AddV2"(%[[DQ]], %[[DQ]])
// WHY-DAG: remark: add_casts_after_fake_quant: 3 bits were widened to 4
func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %fake = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.0 : f32, max = 2.5 : f32, num_bits = 3} : (tensor<64xf32>) -> tensor<64xf32>
  %y = "tf.AddV2"(%fake, %fake) : (tensor<64xf32>, tensor<64xf32>) -> tensor<64xf32>
  return %y : tensor<64xf32>
}

// Zero lies 1.5 steps above the minimum. The op rounds that to 2; TensorFlow rounds -6.5 to -7.
// CHECK-LABEL: @zero_point_is_a_tie
// SPREAD:     !quant.uniform<i4:f32, 1.000000e+00:-7>
// EXACT:       !quant.uniform<i4:f32, 1.000000e+00:-6>
// WHY-DAG: remark: add_casts_after_fake_quant: the zero point is a tie
func.func @zero_point_is_a_tie(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.5 : f32, max = 13.5 : f32, num_bits = 4} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// The op folds into the weights, and their type stays behind.
// CHECK-LABEL: @weights_per_channel
// CHECK:       %[[W:.+]] = "tf.Const"() {{.*}}[1.000000e+00, 4.000000e+00]
// CHECK-NEXT:  %[[Q:.+]] = "quantfork.qcast"(%[[W]])
// CHECK-SAME:    !quant.uniform<i8<-127:127>:f32:1, {1.000000e+00,2.000000e+00:-127}>
// CHECK-NEXT:  %[[DQ:.+]] = "quantfork.dcast"(%[[Q]])
// CHECK-NEXT:  return %[[DQ]]
// WHY-DAG: remark: add_casts_after_fake_quant: the range was moved to hold zero
func.func @weights_per_channel() -> tensor<1x2xf32> {
  %w = arith.constant dense<[[1.2, 3.5]]> : tensor<1x2xf32>
  %min = arith.constant dense<[-127.0, 2.0]> : tensor<2xf32>
  %max = arith.constant dense<[127.0, 510.0]> : tensor<2xf32>
  %y = "tf.FakeQuantWithMinMaxVarsPerChannel"(%w, %min, %max) {narrow_range = true} : (tensor<1x2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// CHECK-LABEL: @range_is_an_argument
// CHECK-NEXT:  %[[FAKE:.+]] = "tf.FakeQuantWithMinMaxVars"
// CHECK-NEXT:  return %[[FAKE]]
// WHY-DAG: remark: add_casts_after_fake_quant: the range is no constant
func.func @range_is_an_argument(%x: tensor<4xf32>, %min: tensor<f32>, %max: tensor<f32>) -> tensor<4xf32> {
  %y = "tf.FakeQuantWithMinMaxVars"(%x, %min, %max) : (tensor<4xf32>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @per_channel_without_a_rank
// CHECK:       %[[FAKE:.+]] = "tf.FakeQuantWithMinMaxVarsPerChannel"
// CHECK-NEXT:  return %[[FAKE]]
// WHY-DAG: remark: add_casts_after_fake_quant: the result's rank is unknown
func.func @per_channel_without_a_rank(%x: tensor<*xf32>) -> tensor<*xf32> {
  %min = arith.constant dense<0.0> : tensor<2xf32>
  %max = arith.constant dense<1.0> : tensor<2xf32>
  %y = "tf.FakeQuantWithMinMaxVarsPerChannel"(%x, %min, %max) : (tensor<*xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
