// RUN: quant-opt %s -quant-convert-tf-custom-aggregator-op-to-quant-stats | FileCheck %s

!t = tensor<4xf32>
!s = tensor<f32>

// CHECK-LABEL: @only_a_whole_range_counts
// CHECK-NEXT:  %[[Y:.+]] = "quantfork.stats"(%arg0) <{layerStats = dense<[-1.000000e+00, 3.000000e+00]> : tensor<2xf32>}>
// CHECK-NEXT:  return %[[Y]]
func.func @only_a_whole_range_counts(%x: !t) -> !t {
  %a:4 = "tf.CustomAggregator"(%x) {id = "a", min = -1.0 : f32, max = 3.0 : f32, calibration_method = 1 : i32, num_bins = 0 : i32, min_percentile = 0.0 : f32, max_percentile = 0.0 : f32} : (!t) -> (!t, !s, !s, tensor<0xi64>)
  %b:4 = "tf.CustomAggregator"(%a#0) {id = "b", min = -1.0 : f32, calibration_method = 1 : i32, num_bins = 0 : i32, min_percentile = 0.0 : f32, max_percentile = 0.0 : f32} : (!t) -> (!t, !s, !s, tensor<0xi64>)
  return %b#0 : !t
}

// CHECK-LABEL: @statistics_in_use
// CHECK-DAG:   %[[Y:.+]] = "quantfork.stats"(%arg0)
// CHECK-DAG:   "tf.CustomAggregator"(%arg0)
// CHECK:       return %[[Y]], %min
func.func @statistics_in_use(%x: !t) -> (!t, !s) {
  %a:4 = "tf.CustomAggregator"(%x) {id = "a", min = -1.0 : f32, max = 3.0 : f32, calibration_method = 1 : i32, num_bins = 0 : i32, min_percentile = 0.0 : f32, max_percentile = 0.0 : f32} : (!t) -> (!t, !s, !s, tensor<0xi64>)
  return %a#0, %a#1 : !t, !s
}
