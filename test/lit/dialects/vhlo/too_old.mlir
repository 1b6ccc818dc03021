// RUN: quant-opt %s -stablehlo-serialize=target=0.16.0 -split-input-file -verify-diagnostics

func.func @op(%x: tensor<2xf32>) {
  // expected-error @+1 {{'stablehlo.tan' op cannot be serialized: the op needs StableHLO 1.4.0 or later, but the target is 0.16.0}}
  %y = stablehlo.tan %x : tensor<2xf32>
  return
}

// -----

func.func @type(%x: tensor<2xf32>) {
  // expected-error @+1 {{type f8E3M4 needs StableHLO 1.7.0}}
  %y = stablehlo.convert %x : (tensor<2xf32>) -> tensor<2xf8E3M4>
  return
}

// -----

func.func @attribute(%x: tensor<2xf32>) {
  // expected-error @+1 {{'result_accuracy' needs StableHLO 1.10.0}}
  %y = stablehlo.log %x {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2xf32>
  return
}

// -----

func.func @member(%x: tensor<2x4xf32>, %i: tensor<2x1xi32>) {
  // expected-error @+1 {{'operand_batching_dims' needs StableHLO 1.1.0}}
  %y = "stablehlo.gather"(%x, %i) {slice_sizes = array<i64: 1, 1>, dimension_numbers = #stablehlo.gather<
      collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0],
      start_index_map = [1], index_vector_dim = 1>} : (tensor<2x4xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @operands(%x: tensor<2xf32>) {
  // expected-error @+1 {{more than one operand needs StableHLO 1.5.0}}
  %y:2 = "stablehlo.all_gather"(%x, %x) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}
      : (tensor<2xf32>, tensor<2xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return
}

// -----

func.func @promotion(%x: tensor<2xf32>, %zero: tensor<f32>) {
  // expected-error @+1 {{reducing in a wider type needs StableHLO 0.17.0}}
  %y = "stablehlo.reduce"(%x, %zero) ({
  ^bb0(%a: tensor<f64>, %b: tensor<f64>):
    stablehlo.return %a : tensor<f64>
  }) {dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<f32>) -> tensor<f64>
  return
}

// -----

func.func @typed_custom_call() {
  // expected-error @+1 {{a dictionary as 'backend_config' needs StableHLO 1.3.0}}
  stablehlo.custom_call @ffi() {api_version = 4 : i32} : () -> ()
  return
}

// -----

func.func @other_dialect(%x: tensor<2xf32>) {
  // expected-error @+1 {{an artifact holds only functions and the ops of StableHLO}}
  %y = "tf.Relu"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

// expected-error @+1 {{in 'marked', attribute unit is not part of StableHLO}}
func.func @unit_attribute() attributes {marked} {
  return
}

// -----

func.func @elided_constant() {
  // expected-error @+1 {{dense_resource<__elided__> : tensor<2xf32> is not part of StableHLO}}
  %c = stablehlo.constant dense_resource<__elided__> : tensor<2xf32>
  return
}
