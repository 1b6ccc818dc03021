// How types cross same-scale ops. A range of [0, 255 * s] gives the scale s.
// RUN: quant-opt %s -quant-prepare-quantize=post-training-quantize | FileCheck %s

!T = tensor<1x2x2x1xf32>
!Joined = tensor<2x2x2x1xf32>

// CHECK-LABEL: @result_takes_the_range_of_the_only_input
// CHECK:       %[[Y:.+]] = "tf.AvgPool"
// CHECK:       "quantfork.qcast"(%[[Y]]) {{.*}}<i8:f32, 2.000000e+00:-128>>
func.func @result_takes_the_range_of_the_only_input(%x: !T) -> !T {
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 510.0]> : tensor<2xf32>} : (!T) -> !T
  %1 = "tf.AvgPool"(%0) {ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (!T) -> !T
  %2 = "quantfork.stats"(%1) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!T) -> !T
  return %2 : !T
}

// CHECK-LABEL: @type_passes_back_through_a_maximum
// CHECK:       %[[Q:.+]] = "quantfork.qcast"(%arg0) {{.*}}<i8:f32, 1.000000e+00:-128>>
// CHECK:       %[[X:.+]] = "quantfork.dcast"(%[[Q]])
// CHECK:       "tf.MaxPool"(%[[X]])
func.func @type_passes_back_through_a_maximum(%x: !T) -> !T {
  %1 = "tf.MaxPool"(%x) {ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (!T) -> !T
  %2 = "quantfork.stats"(%1) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!T) -> !T
  return %2 : !T
}

// The range of the averages would clip the values that they are made of.
// CHECK-LABEL: @but_not_through_an_average
// CHECK-NEXT:  "tf.AvgPool"(%arg0)
func.func @but_not_through_an_average(%x: !T) -> !T {
  %1 = "tf.AvgPool"(%x) {ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (!T) -> !T
  %2 = "quantfork.stats"(%1) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!T) -> !T
  return %2 : !T
}

// CHECK-LABEL: @other_users_are_not_clipped
// CHECK:       "tf.Tanh"(%arg0)
func.func @other_users_are_not_clipped(%x: !T) -> (!T, !T) {
  %1 = "tf.MaxPool"(%x) {ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (!T) -> !T
  %2 = "quantfork.stats"(%1) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!T) -> !T
  %3 = "tf.Tanh"(%x) : (!T) -> !T
  return %2, %3 : !T, !T
}

// CHECK-LABEL: @inputs_take_the_range_of_their_join
// CHECK-DAG:   "quantfork.qcast"(%arg0) {{.*}}<i8:f32, 4.000000e+00:-128>>
// CHECK-DAG:   "quantfork.qcast"(%arg1) {{.*}}<i8:f32, 4.000000e+00:-128>>
func.func @inputs_take_the_range_of_their_join(%x: !T, %y: !T) -> !Joined {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!T) -> !T
  %1 = "quantfork.stats"(%y) {layerStats = dense<[0.0, 510.0]> : tensor<2xf32>} : (!T) -> !T
  %2 = "tf.ConcatV2"(%0, %1, %axis) : (!T, !T, tensor<i32>) -> !Joined
  %3 = "quantfork.stats"(%2) {layerStats = dense<[0.0, 1020.0]> : tensor<2xf32>} : (!Joined) -> !Joined
  return %3 : !Joined
}

// CHECK-LABEL: @join_without_a_range_takes_the_widest
// CHECK:       "quantfork.qcast"(%arg0) {{.*}}<i8:f32, 2.000000e+00:-128>>
// CHECK:       %[[Y:.+]] = "tf.ConcatV2"
// CHECK:       "quantfork.qcast"(%[[Y]]) {{.*}}<i8:f32, 2.000000e+00:-128>>
func.func @join_without_a_range_takes_the_widest(%x: !T, %y: !T) -> !Joined {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!T) -> !T
  %1 = "quantfork.stats"(%y) {layerStats = dense<[0.0, 510.0]> : tensor<2xf32>} : (!T) -> !T
  %2 = "tf.ConcatV2"(%0, %1, %axis) : (!T, !T, tensor<i32>) -> !Joined
  return %2 : !Joined
}

// CHECK-LABEL: @constant_within_the_range_shares_it
// CHECK:       %[[Y:.+]] = "tf.SelectV2"
// CHECK:       "quantfork.qcast"(%[[Y]]) {{.*}}<i8:f32, 1.000000e+00:-128>>
func.func @constant_within_the_range_shares_it(%keep: tensor<1x2x2x1xi1>, %x: !T) -> !T {
  %fill = "tf.Const"() {value = dense<7.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!T) -> !T
  %1 = "tf.SelectV2"(%keep, %0, %fill) : (tensor<1x2x2x1xi1>, !T, tensor<f32>) -> !T
  return %1 : !T
}

// CHECK-LABEL: @mask_is_not_clipped
// CHECK:       %[[FILL:.+]] = arith.constant dense<-1.000000e+09>
// CHECK:       %[[Y:.+]] = "tf.SelectV2"(%arg0, %{{.+}}, %[[FILL]])
// CHECK-NEXT:  return %[[Y]]
func.func @mask_is_not_clipped(%keep: tensor<1x2x2x1xi1>, %x: !T) -> !T {
  %fill = "tf.Const"() {value = dense<-1.0e9> : tensor<f32>} : () -> tensor<f32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!T) -> !T
  %1 = "tf.SelectV2"(%keep, %0, %fill) : (tensor<1x2x2x1xi1>, !T, tensor<f32>) -> !T
  return %1 : !T
}

// CHECK-LABEL: @trained_range_outranks_a_calibrated_one
// CHECK-NEXT:  %[[Q:.+]] = "quantfork.qcast"(%arg0) : {{.*}}<i8:f32, 5.000000e-01>>
// CHECK-NEXT:  %[[Y:.+]] = "quantfork.dcast"(%[[Q]])
// CHECK-NEXT:  return %[[Y]]
func.func @trained_range_outranks_a_calibrated_one(%x: !T) -> !T {
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!T) -> !T
  %1 = "quantfork.qcast"(%0) : (!T) -> tensor<1x2x2x1x!quant.uniform<i8:f32, 0.5>>
  %2 = "quantfork.dcast"(%1) : (tensor<1x2x2x1x!quant.uniform<i8:f32, 0.5>>) -> !T
  return %2 : !T
}
