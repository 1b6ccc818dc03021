// DEFINE: %{lift} = quant-opt %s -quant-lift-quantizable-spots-as-functions
// DEFINE: %{insert} = %{lift} -quant-insert-custom-aggregation-ops
// RUN: %{insert} | FileCheck %s --implicit-check-not=CustomAggregator
// RUN: %{insert} -quant-insert-custom-aggregation-ops | FileCheck %s --implicit-check-not=CustomAggregator

// RUN: %{insert}='calibration-method=HISTOGRAM_PERCENTILE num-bins=64 min-percentile=1 max-percentile=98' | FileCheck %s --check-prefix=PERCENTILE
// PERCENTILE: <{calibration_method = 3 : i32, id = "{{.*}}_arg_0_calibration_method_3", max_percentile = 9.800000e+01 : f32, min_percentile = 1.000000e+00 : f32, num_bins = 64 : i32}>{{.*}} tensor<64xi64>)
// RUN: %{insert}=test-case=HISTOGRAM_MSE_SYMMETRIC | FileCheck %s --check-prefix=MSE
// MSE: calibration_method = 6 {{.*}} max_percentile = 0.000000e+00 {{.*}} num_bins = 512

// RUN: not %{insert}='calibration-method=HISTOGRAM_MSE_SYMMETRIC num-bins=0' 2>&1 | FileCheck %s --check-prefix=BINS
// BINS: error: num-bins is 0
// RUN: not %{insert}='calibration-method=HISTOGRAM_PERCENTILE min-percentile=60 max-percentile=40' 2>&1 | FileCheck %s --check-prefix=ORDER
// ORDER: error: the percentiles are 60 and 40

!t = tensor<2x2xf32>

// CHECK-LABEL: @chain
// CHECK:      %[[X:[^,]+]], {{.*}} = "tf.CustomAggregator"(%arg0) {{.*}} "composite_matmul_fn_2_arg_0_calibration_method_1"
// CHECK-NEXT: %[[A:.+]] = "tf.PartitionedCall"(%[[X]], %cst)
// CHECK-NEXT: %[[SEEN_A:[^,]+]], {{.*}} = "tf.CustomAggregator"(%[[A]]) {{.*}} "composite_matmul_fn_1_arg_0_calibration_method_1"
// CHECK-NEXT: %[[B:.+]] = "tf.PartitionedCall"(%[[SEEN_A]], %cst)
// CHECK-NEXT: %[[SEEN_B:[^,]+]], {{.*}} = "tf.CustomAggregator"(%[[B]]) {{.*}} "composite_matmul_fn_1_calibration_method_1"
// CHECK-NEXT: return %[[SEEN_B]]
func.func @chain(%x: !t) -> !t {
  %w = "tf.Const"() {value = dense<1.0> : !t} : () -> !t
  %a = "tf.MatMul"(%x, %w) : (!t, !t) -> !t
  %b = "tf.MatMul"(%a, %w) : (!t, !t) -> !t
  return %b : !t
}

// CHECK-LABEL: @gather_and_float_layer
// CHECK:      @composite_gather_fn_1
// CHECK-NEXT: @composite_matmul_fn_3
func.func @gather_and_float_layer(%ids: tensor<2xi32>) -> !t {
  %w = "tf.Const"() {value = dense<1.0> : !t} : () -> !t
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.GatherV2"(%w, %ids, %axis) : (!t, tensor<2xi32>, tensor<i32>) -> !t
  %b = "tf.MatMul"(%a, %w) : (!t, !t) -> !t loc("test_opt_out")
  return %b : !t
}

// The last user of a value decides on its id.
// CHECK-LABEL: @residual
// CHECK: "tf.CustomAggregator"(%arg0)
// CHECK: "tf.CustomAggregator"{{.*}} "composite_matmul_fn_5_calibration_method_1"
// CHECK: "tf.CustomAggregator"{{.*}} "composite_matmul_fn_4_calibration_method_1"
func.func @residual(%x: !t) -> !t {
  %a = "tf.MatMul"(%x, %x) : (!t, !t) -> !t
  %b = "tf.MatMul"(%a, %x) : (!t, !t) -> !t
  %y = "tf.AddV2"(%a, %b) : (!t, !t) -> !t
  return %y : !t
}
