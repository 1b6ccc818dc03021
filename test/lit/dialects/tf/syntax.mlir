// RUN: quant-opt %s | quant-opt | FileCheck %s
// RUN: quant-opt %s -emit-bytecode | quant-opt | FileCheck %s

// CHECK-LABEL: @inherent_attributes_become_properties
// CHECK: "tf.Conv2D"(%arg0, %arg1) <{padding = "SAME", strides = [1, 1, 1, 1]}> {T = f32, device = ""} :
func.func @inherent_attributes_become_properties(%x: tensor<*xf32>, %w: tensor<*xf32>) {
  %0 = "tf.Conv2D"(%x, %w) {T = f32, device = "", padding = "SAME", strides = [1, 1, 1, 1]}
      : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// CHECK-LABEL: @a_few_defaults_are_printed
// CHECK: "tf.VarHandleOp"() <{container = "", shared_name = "v"}>
func.func @a_few_defaults_are_printed() {
  %0 = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  return
}

// CHECK-LABEL: @results_have_names
// CHECK: %cst = "tf.Const"
// CHECK: %values, %indices = "tf.TopKV2"(%arg0, %cst)
// CHECK: %0:2 = "tf.Unpack"(%values)
func.func @results_have_names(%x: tensor<4xf32>) {
  %k = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %0:2 = "tf.TopKV2"(%x, %k) : (tensor<4xf32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
  %1:2 = "tf.Unpack"(%0#0) : (tensor<2xf32>) -> (tensor<f32>, tensor<f32>)
  return
}

// CHECK-LABEL: @what_no_row_knows_is_kept
// CHECK: "tf.Relu"(%arg0) <{novel = 1 : i64}>
// CHECK: "tf.Novel"(%0) <{a = 1 : i64}> {b = 2 : i64}
func.func @what_no_row_knows_is_kept(%x: tensor<f32>) {
  %0 = "tf.Relu"(%x) <{novel = 1}> : (tensor<f32>) -> tensor<f32>
  "tf.Novel"(%0) <{a = 1}> {b = 2} : (tensor<f32>) -> ()
  return
}

// CHECK-LABEL: @aggregator_takes_either_width
// CHECK: calibration_method = 1 : i32, {{.*}} num_bins = 0 : i64
func.func @aggregator_takes_either_width(%x: tensor<f32>) {
  %0:4 = "tf.CustomAggregator"(%x) {id = "a", calibration_method = 1 : i32, num_bins = 0 : i64,
      min_percentile = 0.0 : f32, max_percentile = 0.0 : f32}
      : (tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<*xi64>)
  return
}
