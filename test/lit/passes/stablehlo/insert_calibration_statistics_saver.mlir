// DEFINE: %{save} = quant-opt %s -stablehlo-insert-calibration-statistics-saver
// RUN: %{save}=calibration-data-dir=stats | FileCheck %s --implicit-check-not=Saver
// RUN: %{save}=calibration-data-dir=stats -stablehlo-insert-calibration-statistics-saver | FileCheck %s --implicit-check-not=Saver
// RUN: %{save}=aggregator-ops-to-ignore=first,deep | FileCheck %s --check-prefix=IGNORE --implicit-check-not=Saver

// IGNORE:         "tf.CalibrationStatisticsSaver"{{.*}} ids = ["second"], output_file_path = "two_0.pb"
// IGNORE-COUNT-2: is_stateless = true

!t = tensor<4xf32>
!s = tensor<f32>

// CHECK-LABEL: @two
// CHECK:       "tf.CalibrationStatisticsSaver"(%min, %max, %histogram, %min_1, %max_2, %histogram_3)
// CHECK-SAME:    calibration_methods = [1 : i32, 2 : i32], ids = ["first", "second"], output_file_path = "stats/two_0.pb"
// CHECK-NEXT:  return
func.func @two(%x: !t) -> !t {
  %a:4 = "tf.CustomAggregator"(%x) {id = "first", calibration_method = 1 : i32, num_bins = 0 : i32, min_percentile = 0.0 : f32, max_percentile = 0.0 : f32} : (!t) -> (!t, !s, !s, tensor<0xi64>)
  %b:4 = "tf.CustomAggregator"(%a#0) {id = "second", calibration_method = 2 : i32, num_bins = 0 : i32, min_percentile = 0.0 : f32, max_percentile = 0.0 : f32} : (!t) -> (!t, !s, !s, tensor<0xi64>)
  return %b#0 : !t
}

// CHECK-LABEL: @control_flow
// CHECK-NEXT:  is_stateless = false, then_branch = @caller
// CHECK-NEXT:  is_stateless = true, then_branch = @plain
func.func @control_flow(%c: tensor<i1>, %x: !t) -> !t {
  %a = "tf.If"(%c, %x) {then_branch = @caller, else_branch = @plain, is_stateless = true} : (tensor<i1>, !t) -> !t
  %b = "tf.If"(%c, %a) {then_branch = @plain, else_branch = @plain, is_stateless = true} : (tensor<i1>, !t) -> !t
  return %b : !t
}
func.func private @plain(%x: !t) -> !t { return %x : !t }
func.func private @caller(%x: !t) -> !t {
  %y = call @callee(%x) : (!t) -> !t
  return %y : !t
}
// CHECK: "tf.CalibrationStatisticsSaver"{{.*}} "stats/callee_0.pb"
func.func private @callee(%x: !t) -> !t {
  %a:4 = "tf.CustomAggregator"(%x) {id = "deep", calibration_method = 1 : i32, num_bins = 0 : i32, min_percentile = 0.0 : f32, max_percentile = 0.0 : f32} : (!t) -> (!t, !s, !s, tensor<0xi64>)
  return %a#0 : !t
}
