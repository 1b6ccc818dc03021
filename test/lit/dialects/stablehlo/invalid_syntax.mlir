// RUN: quant-opt %s -split-input-file -verify-diagnostics

// expected-error @+1 {{one of DEFAULT, HIGH, HIGHEST}}
func.func private @f() attributes {a = #stablehlo<precision LOW>}

// -----

// expected-error @+1 {{expected one of the fields lhs_batching_dimensions}}
func.func private @f() attributes {a = #stablehlo.dot<batch = [0]>}

// -----

// expected-error @+1 {{offset_dims is given twice}}
func.func private @f() attributes {a = #stablehlo.gather<offset_dims = [], offset_dims = []>}

// -----

// expected-error @+1 {{the field type is missing}}
func.func private @f() attributes {a = #stablehlo.channel_handle<handle = 1>}

// -----

// expected-error @+1 {{no axis is marked f}}
func.func private @f() attributes {a = #stablehlo.conv<[b, 0]x[i, o]->[b, f]>}

// -----

// expected-error @+1 {{no axis is marked 0}}
func.func private @f() attributes {a = #stablehlo.conv<[b, 1, f]x[i, o]->[b, f]>}

// -----

// expected-error @+1 {{axes 0 and 1 have the same role}}
func.func private @f() attributes {a = #stablehlo.conv<[b, b]x[i, o]->[b, f]>}

// -----

// expected-error @+1 {{expected i, o or the number of a spatial axis}}
func.func private @f() attributes {a = #stablehlo.conv<[b, f]x[b, f]->[b, f]>}

// -----

// expected-error @+1 {{the mode HIGHEST takes none of atol, rtol and ulps}}
func.func private @f() attributes {a = #stablehlo.result_accuracy<ulps = 1, mode = #stablehlo.result_accuracy_mode<HIGHEST>>}

// -----

// expected-error @+1 {{the mode TOLERANCE takes at least one}}
func.func private @f() attributes {a = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<TOLERANCE>>}

// -----

// expected-error @+1 {{num_primitive_operations must be positive (C24)}}
func.func private @f() attributes {a = #stablehlo.dot_algorithm<lhs_precision_type = f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 0, allow_imprecise_accumulation = false>}

// -----

// expected-error @+1 {{no known hardware has this algorithm}}
func.func private @f() attributes {a = #stablehlo.dot_algorithm<lhs_precision_type = i8, rhs_precision_type = i8, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>}

// -----

// expected-error @+1 {{need one entry for each axis}}
func.func private @f(tensor<?x?xf32, #stablehlo.bounds<4>>)

// -----

// expected-error @+1 {{axis 0 must be dynamic to have a bound}}
func.func private @f(tensor<2xf32, #stablehlo.bounds<4>>)

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{expected more after the comma}}
  stablehlo.add %x, : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{expected 'dims'}}
  stablehlo.transpose %x, axes = [] : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{has 1 operands, but 0 types for them}}
  stablehlo.reshape %x : () -> tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{expected (operand types) -> result types}}
  stablehlo.reshape %x : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{expected a tuple type}}
  stablehlo.tuple %x : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{expected a format such as e5m10}}
  stablehlo.reduce_precision %x, format = e5 : tensor<f32>
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{expected stride, pad, lhs_dilate, rhs_dilate or reverse}}
  stablehlo.convolution(%x, %x) dim_numbers = [b, f]x[i, o]->[b, f], window = {strides = []} : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{padding is a pair [low, high], not [1]}}
  stablehlo.convolution(%x, %x) dim_numbers = [b, f]x[i, o]->[b, f], window = {pad = [[1]]} : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{can apply a commutative op of two operands, not stablehlo.divide}}
  stablehlo.reduce(%x init: %x) applies stablehlo.divide across dimensions = [] : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f() {
  stablehlo.custom_call @g()
    // expected-error @+1 {{attribute 'has_side_effect' must be}}
    {has_side_effect = "yes"} : () -> ()
  return
}
