// Two types for one value may know different parts of its shape. A return needs the one that it had.
// RUN: quant-opt %s -stablehlo-prepare-lifting | FileCheck %s --check-prefix=BIAS
// RUN: quant-opt %s -quant-prepare-lifting | FileCheck %s --check-prefix=WEIGHTS
// RUN: quant-opt %s -quant-convert-tf-custom-aggregator-op-to-quant-stats | FileCheck %s --check-prefix=STATS

// BIAS-LABEL: @bias_knows_the_batch
// BIAS:       %[[Y:.+]] = stablehlo.add {{.*}} -> tensor<3x2xf32>
// BIAS-NEXT:  return %[[Y]]
func.func @bias_knows_the_batch(%x: tensor<?x2xf32>) -> tensor<3x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %c = stablehlo.constant dense<2.0> : tensor<3x2xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
  %1 = stablehlo.add %0, %c : (tensor<?x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  %2 = stablehlo.multiply %1, %c : tensor<3x2xf32>
  return %2 : tensor<3x2xf32>
}

// The weights are too large for ordinary folding.
// WEIGHTS-LABEL: @computed_weights_are_returned
// WEIGHTS-NEXT:  %[[W:.+]] = "tf.Const"{{.*}} : tensor<262144x2xf32>}> : () -> tensor<*xf32>
// WEIGHTS-NEXT:  %[[Y:.+]] = "tf.MatMul"(%arg0, %[[W]])
// WEIGHTS-NEXT:  return %[[Y]], %[[W]]
func.func @computed_weights_are_returned(%x: tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
  %row = "tf.Const"() {value = dense<1.0> : tensor<2xf32>} : () -> tensor<2xf32>
  %shape = "tf.Const"() {value = dense<[262144, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %w = "tf.BroadcastTo"(%row, %shape) : (tensor<2xf32>, tensor<2xi32>) -> tensor<*xf32>
  %y = "tf.MatMul"(%x, %w) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %y, %w : tensor<*xf32>, tensor<*xf32>
}

// STATS-LABEL: @aggregator_forgets_the_shape
// STATS-NEXT:  %[[RANGED:.+]] = "quantfork.stats"(%arg0)
// STATS-NEXT:  %[[Y:.+]] = "tf.Cast"(%[[RANGED]]) {{.*}} -> tensor<*xf32>
// STATS-NEXT:  return %[[Y]]
func.func @aggregator_forgets_the_shape(%x: tensor<2xf32>) -> tensor<*xf32> {
  %y:4 = "tf.CustomAggregator"(%x) {id = "x", min = 0.0 : f32, max = 1.0 : f32, calibration_method = 1 : i32,
      num_bins = 0 : i32, min_percentile = 0.0 : f32, max_percentile = 0.0 : f32}
      : (tensor<2xf32>) -> (tensor<*xf32>, tensor<f32>, tensor<f32>, tensor<0xi64>)
  return %y#0 : tensor<*xf32>
}
