// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @erf_of_integers(%a0: tensor<2xi32>) {
  // expected-error @+1 {{operand 'operand' must be a tensor of floats, but is tensor<2xi32>}}
  "chlo.erf"(%a0) : (tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @zeta_shapes(%a0: tensor<2xf32>, %a1: tensor<3xf32>) {
  // expected-error @+1 {{operands 0 and 1 differ in shape: tensor<2xf32> and tensor<3xf32> (C1)}}
  "chlo.zeta"(%a0, %a1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @shapes_do_not_broadcast(%a0: tensor<2x3xf32>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{cannot broadcast [2, 3] with [2]}}
  "chlo.broadcast_add"(%a0, %a1) : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @broadcast_axis(%a0: tensor<2x3xf32>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{broadcast_dimensions names the axis 2, but the rank is 2}}
  "chlo.broadcast_add"(%a0, %a1) <{broadcast_dimensions = array<i64: 2>}> : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @broadcast_elements(%a0: tensor<2xf32>, %a1: tensor<f16>) {
  // expected-error @+1 {{operands 0 and 1 differ in element type: tensor<2xf32> and tensor<f16>}}
  "chlo.broadcast_maximum"(%a0, %a1) : (tensor<2xf32>, tensor<f16>) -> tensor<2xf32>
  return
}

// -----

func.func @constant_like_elements(%a0: tensor<2xf32>) {
  // expected-error @+1 {{result 0 must be a tensor<2xi32>, not a tensor<2xf32>}}
  "chlo.constant_like"(%a0) <{value = 1 : i32}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @top_k_too_many(%a0: tensor<2xf32>) {
  // expected-error @+1 {{the last axis of tensor<2xf32> has fewer than 3 elements}}
  "chlo.top_k"(%a0) <{k = 3 : i64}> : (tensor<2xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  return
}

// -----

func.func @top_k_scalar(%a0: tensor<f32>) {
  // expected-error @+1 {{needs an operand with at least one axis}}
  "chlo.top_k"(%a0) <{k = 0 : i64}> : (tensor<f32>) -> (tensor<0xf32>, tensor<0xi32>)
  return
}

// -----

func.func @ragged_rows_need_groups(%a0: tensor<3x2xf32>, %a1: tensor<4x2xf32>, %a2: tensor<2xi32>) {
  // expected-error @+1 {{rhs_group_dimensions [] must have 1 entry}}
  "chlo.ragged_dot"(%a0, %a1, %a2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = []>}> : (tensor<3x2xf32>, tensor<4x2xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @ragged_group_count(%a0: tensor<3x2xf32>, %a1: tensor<2x2x4xf32>, %a2: tensor<3xi32>) {
  // expected-error @+1 {{group_sizes must have the shape [2], not [3]}}
  "chlo.ragged_dot"(%a0, %a1, %a2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}> : (tensor<3x2xf32>, tensor<2x2x4xf32>, tensor<3xi32>) -> tensor<3x4xf32>
  return
}
