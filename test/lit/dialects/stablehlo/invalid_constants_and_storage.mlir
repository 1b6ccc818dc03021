// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @shape_contradicts_operand(%x: tensor<3xf32>) {
  %shape = stablehlo.constant dense<[2, 4]> : tensor<2xi64>
  // expected-error @+1 {{cannot broadcast [3] to [2, 4] along [1] (C5)}}
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [1] : (tensor<3xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// -----

func.func @shape_exceeds_bound() {
  %shape = stablehlo.constant dense<9> : tensor<1xi64>
  // expected-error @+1 {{cannot have the shape [9]}}
  %0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi64>) -> tensor<?xf32, #stablehlo.bounds<8>>
  return
}

// -----

func.func @shape_contradicts_scales(%x: tensor<?x!quant.uniform<i8:f32:0, {1.0, 2.0}>>) {
  %shape = stablehlo.constant dense<3> : tensor<1xi64>
  // expected-error @+1 {{the result's quantization does not fit the shape [3]}}
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<?x!quant.uniform<i8:f32:0, {1.0, 2.0}>>, tensor<1xi64>) -> tensor<?x!quant.uniform<i8:f32:0, {1.0, 2.0}>>
  return
}

// -----

func.func @limit_beyond_operand(%x: tensor<4xf32>, %any: tensor<1xi64>) {
  %limit = stablehlo.constant dense<5> : tensor<1xi64>
  // expected-error @+1 {{limit_indices [5] reaches beyond}}
  %0 = stablehlo.real_dynamic_slice %x, %any, %limit, %any : (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @slice_contradicts_result(%x: tensor<4xf32>) {
  %one = stablehlo.constant dense<1> : tensor<1xi64>
  %limit = stablehlo.constant dense<4> : tensor<1xi64>
  // expected-error @+1 {{result 0 must be a tensor<3xf32>}}
  %0 = stablehlo.real_dynamic_slice %x, %one, %limit, %one : (tensor<4xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @size_beyond_bound(%x: tensor<4xf32>) {
  %size = stablehlo.constant dense<5> : tensor<i32>
  // expected-error @+1 {{cannot have the size 5}}
  %0 = stablehlo.set_dimension_size %x, %size, dim = 0 : (tensor<4xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<4>>
  return
}

// -----

func.func @add_changes_signedness(%x: tensor<2x2x!quant.uniform<i8:f32, 1.0>>) {
  // expected-error @+1 {{operand 0 and the result differ in storage type (C3)}}
  %0 = stablehlo.add %x, %x : (tensor<2x2x!quant.uniform<i8:f32, 1.0>>, tensor<2x2x!quant.uniform<i8:f32, 1.0>>) -> tensor<2x2x!quant.uniform<u8:f32, 1.0>>
  return
}

// -----

func.func @one_range_in_two_signednesses(%x: tensor<2x2x!quant.uniform<i8<0:127>:f32, 1.0>>) {
  // expected-error @+1 {{result 0 must be a}}
  %0 = stablehlo.abs %x : (tensor<2x2x!quant.uniform<i8<0:127>:f32, 1.0>>) -> tensor<2x2x!quant.uniform<u8<0:127>:f32, 1.0>>
  return
}

// -----

func.func @factors_differ_in_signedness(%x: tensor<2x2x!quant.uniform<u8:f32, 1.0>>, %w: tensor<2x2x!quant.uniform<i8:f32, 1.0>>) {
  // expected-error @+1 {{differ in storage type}}
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2x!quant.uniform<u8:f32, 1.0>>, tensor<2x2x!quant.uniform<i8:f32, 1.0>>) -> tensor<2x2x!quant.uniform<i8:f32, 1.0>>
  return
}
