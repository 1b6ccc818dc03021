// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @no_rank(%a0: tensor<*xf32>) {
  // expected-error @+1 {{operand 'operand' must be a ranked tensor of floats or}}
  "stablehlo.tanh"(%a0) : (tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @odd_integer_width(%a0: tensor<2xi7>) {
  // expected-error @+1 {{operand 'operand' must be a ranked tensor of i1 or integers, but is tensor<2xi7>}}
  "stablehlo.not"(%a0) : (tensor<2xi7>) -> tensor<2xi7>
  return
}

// -----

func.func @integers_have_no_sine(%a0: tensor<2xi32>) {
  // expected-error @+1 {{operand 'operand' must be a ranked tensor of floats or}}
  "stablehlo.sine"(%a0) : (tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @unsigned_has_no_sign(%a0: tensor<2xui8>) {
  // expected-error @+1 {{operand 'operand' must be a ranked tensor of signed}}
  "stablehlo.sign"(%a0) : (tensor<2xui8>) -> tensor<2xui8>
  return
}

// -----

func.func @zero_point_beyond_storage(%a0: tensor<2x!quant.uniform<i8:f32, 0.5:200>>) {
  // expected-error @+1 {{operand 0 is not validly quantized: the zero point 200 is not from -128 to 127}}
  "stablehlo.negate"(%a0) : (tensor<2x!quant.uniform<i8:f32, 0.5:200>>) -> tensor<2x!quant.uniform<i8:f32, 0.5:200>>
  return
}

// -----

func.func @odd_storage_width(%a0: tensor<2x!quant.uniform<i3:f32, 0.5>>) {
  // expected-error @+1 {{operand 0 is not validly quantized: its storage must be i or u with 2, 4, 8, 16 or 32 bits}}
  "stablehlo.negate"(%a0) : (tensor<2x!quant.uniform<i3:f32, 0.5>>) -> tensor<2x!quant.uniform<i3:f32, 0.5>>
  return
}

// -----

func.func @scales_for_another_axis(%a0: tensor<2xf32>) {
  // expected-error @+1 {{result 0 is not validly quantized: it has no axis 1}}
  "stablehlo.uniform_quantize"(%a0) : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @scales_for_another_size(%a0: tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %a1: tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{operand 0 is not validly quantized: axis 0 has size 3, but the scales are for size 2}}
  "stablehlo.add"(%a0, %a1) : (tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @per_axis_only_in_add(%a0: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %a1: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{operand 'lhs' must be a ranked tensor of StableHLO's}}
  "stablehlo.multiply"(%a0, %a1) : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @shapes_differ(%a0: tensor<2xf32>, %a1: tensor<3xf32>) {
  // expected-error @+1 {{operands 0 and 1 differ in shape: tensor<2xf32> and tensor<3xf32> (C1)}}
  "stablehlo.subtract"(%a0, %a1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @size_above_bound(%a0: tensor<?xf32, #stablehlo.bounds<2>>, %a1: tensor<3xf32>) {
  // expected-error @+1 {{operands 0 and 1 differ in shape: tensor<?xf32, #stablehlo.bounds<2>> and tensor<3xf32> (C1)}}
  "stablehlo.maximum"(%a0, %a1) : (tensor<?xf32, #stablehlo.bounds<2>>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @storage_differs(%a0: tensor<2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<2x!quant.uniform<u8:f32, 0.5>>) {
  // expected-error-re @+1 {{operands 0 and 1 differ in element type:{{.*}}(C1)}}
  "stablehlo.multiply"(%a0, %a1) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<u8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @result_contradicts_an_operand(%a0: tensor<?xf32>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{result 0 must be a tensor<2xf32>, not a tensor<3xf32>}}
  "stablehlo.add"(%a0, %a1) : (tensor<?xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @abs_of_complex_is_real(%a0: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{result 0 must be a tensor<2xf32>, not a tensor<2xcomplex<f32>>}}
  "stablehlo.abs"(%a0) : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @add_storage(%a0: tensor<2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{operand 0 and the result differ in storage type (C3)}}
  "stablehlo.add"(%a0, %a1) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i32:f32, 0.5>>
  return
}

// -----

func.func @add_expressed(%a0: tensor<2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<2x!quant.uniform<i8:f16, 0.5>>) {
  // expected-error @+1 {{operand 1 and the result differ in expressed type (C4)}}
  "stablehlo.add"(%a0, %a1) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f16, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @add_granularity(%a0: tensor<2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{the result can be quantized per axis only if an operand is (C5)}}
  "stablehlo.add"(%a0, %a1) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @add_lhs_axis(%a0: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %a1: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{the result must be quantized along axis 0, as operand 0 is (C6)}}
  "stablehlo.add"(%a0, %a1) : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @add_rhs_axis(%a0: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{the result must be quantized along axis 0, as operand 1 is (C7)}}
  "stablehlo.add"(%a0, %a1) : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @clamp_min(%a0: tensor<1xf32>, %a1: tensor<2xf32>, %a2: tensor<f32>) {
  // expected-error @+1 {{operand 0 must be a scalar or shaped like tensor<2xf32>, not tensor<1xf32> (C1)}}
  "stablehlo.clamp"(%a0, %a1, %a2) : (tensor<1xf32>, tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @clamp_max(%a0: tensor<f32>, %a1: tensor<2xf32>, %a2: tensor<1xf32>) {
  // expected-error @+1 {{operand 2 must be a scalar or shaped like tensor<2xf32>, not tensor<1xf32> (C2)}}
  "stablehlo.clamp"(%a0, %a1, %a2) : (tensor<f32>, tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @clamp_elements(%a0: tensor<f16>, %a1: tensor<2xf32>, %a2: tensor<f32>) {
  // expected-error @+1 {{operands 0 and 1 differ in element type: tensor<f16> and tensor<2xf32> (C3)}}
  "stablehlo.clamp"(%a0, %a1, %a2) : (tensor<f16>, tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @select_predicate(%a0: tensor<3xi1>, %a1: tensor<2xf32>, %a2: tensor<2xf32>) {
  // expected-error @+1 {{operand 0 must be a scalar or shaped like tensor<2xf32>, not tensor<3xi1> (C1)}}
  "stablehlo.select"(%a0, %a1, %a2) : (tensor<3xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @select_choices(%a0: tensor<i1>, %a1: tensor<2xf32>, %a2: tensor<2xi32>) {
  // expected-error @+1 {{operands 1 and 2 differ in element type: tensor<2xf32> and tensor<2xi32> (C2)}}
  "stablehlo.select"(%a0, %a1, %a2) : (tensor<i1>, tensor<2xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @compare_shape(%a0: tensor<2xf32>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{result 0 must be a tensor<2xi1>, not a tensor<i1>}}
  "stablehlo.compare"(%a0, %a1) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<i1>
  return
}

// -----

func.func @complex_parts(%a0: tensor<2xf64>, %a1: tensor<2xf64>) {
  // expected-error @+1 {{result 0 must be a tensor<2xcomplex<f64>>, not a tensor<2xcomplex<f32>>}}
  "stablehlo.complex"(%a0, %a1) : (tensor<2xf64>, tensor<2xf64>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @no_exponent(%a0: tensor<f32>) {
  // expected-error @+1 {{exponent_bits must be at least 1 (C2)}}
  "stablehlo.reduce_precision"(%a0) <{exponent_bits = 0 : i32, mantissa_bits = 2 : i32}> : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @negative_mantissa(%a0: tensor<f32>) {
  // expected-error @+1 {{mantissa_bits must not be negative (C3)}}
  "stablehlo.reduce_precision"(%a0) <{exponent_bits = 5 : i32, mantissa_bits = -1 : i32}> : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @convert_shape(%a0: tensor<2xf32>) {
  // expected-error @+1 {{result 0 must be a tensor<2xi32>, not a tensor<3xi32>}}
  "stablehlo.convert"(%a0) : (tensor<2xf32>) -> tensor<3xi32>
  return
}

// -----

func.func @convert_quantized(%a0: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{operand 'operand' must be a ranked tensor that is not}}
  "stablehlo.convert"(%a0) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xi8>
  return
}

// -----

func.func @bitcast_pieces(%a0: tensor<2xf32>) {
  // expected-error @+1 {{the bits of tensor<2xf32> do not make up a tensor<2x2xi8> (C1)}}
  "stablehlo.bitcast_convert"(%a0) : (tensor<2xf32>) -> tensor<2x2xi8>
  return
}

// -----

func.func @bitcast_complex(%a0: tensor<complex<f32>>) {
  // expected-error @+1 {{cannot turn complex numbers into real ones, or back (C2)}}
  "stablehlo.bitcast_convert"(%a0) : (tensor<complex<f32>>) -> tensor<f64>
  return
}

// -----

func.func @quantize_expressed(%a0: tensor<2xf16>) {
  // expected-error @+1 {{the operand stands for f16, but the result for f32 (C2)}}
  "stablehlo.uniform_quantize"(%a0) : (tensor<2xf16>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @dequantize_expressed(%a0: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{result 0 must be a tensor<2xf32>, not a tensor<2xf16>}}
  "stablehlo.uniform_dequantize"(%a0) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf16>
  return
}
