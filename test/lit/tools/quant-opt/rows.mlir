// What every op is checked for, from the fields of its row.
// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @too_few_operands(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs 2 operands, but has 1}}
  %0 = "tf.Mul"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @too_many_results(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs 1 result, but has 2}}
  %0:2 = "tf.Relu"(%x) : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return
}

// -----

func.func @wrong_kind_of_type(%x: f32) {
  // expected-error @+1 {{operand 'x' must be a tensor}}
  %0 = "tf.Relu"(%x) : (f32) -> tensor<f32>
  return
}

// -----

func.func @rank_too_high(%x: tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) {
  // expected-error @+1 {{has rank 17, but at most 16 is supported}}
  %0 = "tf.Relu"(%x) : (tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @missing_attribute() {
  // expected-error @+1 {{needs the attribute 'value'}}
  %0 = "tf.Const"() : () -> tensor<f32>
  return
}

// -----

func.func @wrong_kind_of_attribute(%x: tensor<2x2xf32>) {
  // expected-error @+1 {{attribute 'transpose_a' must be true or false, but is "yes"}}
  %0 = "tf.MatMul"(%x, %x) {transpose_a = "yes"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @unknown_choice(%x: tensor<2x2xf32>, %bias: tensor<2xf32>) {
  // expected-error @+1 {{attribute 'data_format' must be one of NHWC, NCHW, but is "HWCN"}}
  %0 = "tf.BiasAdd"(%x, %bias) {data_format = "HWCN"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @unwanted_region(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs 0 regions, but has 1}}
  %0 = "tf.Relu"(%x) ({}) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @no_custom_syntax(%x: tensor<4xf32>) {
  // expected-error @+1 {{has only the generic form, "tf.Relu"(...)}}
  %0 = tf.Relu %x : tensor<4xf32>
  return
}

// -----

// expected-error @+1 {{this dialect has no type 'strung'}}
func.func private @unknown_type(tensor<!tf_type.strung>)

// -----

// expected-error @+1 {{unexpected text in this type or attribute}}
func.func private @unread_parameters(tensor<!tf_type.string<8>>)
