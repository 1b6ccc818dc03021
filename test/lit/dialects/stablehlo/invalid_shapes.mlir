// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @constant_type() {
  // expected-error @+1 {{result 0 must be a tensor<2xi16>, not a tensor<2x!quant.uniform<i8:f32, 5.000000e-01>>}}
  "stablehlo.constant"() <{value = dense<1> : tensor<2xi16>}> : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @iota_axis() {
  // expected-error @+1 {{iota_dimension names the axis 1, but the rank is 1 (C1)}}
  "stablehlo.iota"() <{iota_dimension = 1 : i64}> : () -> tensor<2xi32>
  return
}

// -----

func.func @iota_dynamic() {
  // expected-error @+1 {{needs a static shape, not tensor<?xi32>: use dynamic_iota}}
  "stablehlo.iota"() <{iota_dimension = 0 : i64}> : () -> tensor<?xi32>
  return
}

// -----

func.func @dynamic_iota_shape() {
  %a0 = stablehlo.constant dense<[3]> : tensor<1xi64>
  // expected-error @+1 {{the result tensor<2xi32> cannot have the shape [3] (C2)}}
  "stablehlo.dynamic_iota"(%a0) <{iota_dimension = 0 : i64}> : (tensor<1xi64>) -> tensor<2xi32>
  return
}

// -----

func.func @dimension_size_axis(%a0: tensor<2xf32>) {
  // expected-error @+1 {{dimension names the axis 1, but the rank is 1 (C1)}}
  "stablehlo.get_dimension_size"(%a0) <{dimension = 1 : i64}> : (tensor<2xf32>) -> tensor<i32>
  return
}

// -----

func.func @set_size_scalar(%a0: tensor<2xf32>, %a1: tensor<1xi32>) {
  // expected-error @+1 {{the size must be a scalar}}
  "stablehlo.set_dimension_size"(%a0, %a1) <{dimension = 0 : i64}> : (tensor<2xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @broadcast_negative(%a0: tensor<f32>) {
  // expected-error @+1 {{broadcast_sizes [-2] must be at least 0}}
  "stablehlo.broadcast"(%a0) <{broadcast_sizes = array<i64: -2>}> : (tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @broadcast_count(%a0: tensor<2xf32>) {
  // expected-error @+1 {{broadcast_dimensions [0, 1] must have 1 entry (C2)}}
  "stablehlo.broadcast_in_dim"(%a0) <{broadcast_dimensions = array<i64: 0, 1>}> : (tensor<2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @broadcast_axis(%a0: tensor<2xf32>) {
  // expected-error @+1 {{broadcast_dimensions names the axis 1, but the rank is 1 (C3)}}
  "stablehlo.broadcast_in_dim"(%a0) <{broadcast_dimensions = array<i64: 1>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @broadcast_repeated(%a0: tensor<2x2xf32>) {
  // expected-error @+1 {{the axis 1 is repeated in broadcast_dimensions (C4)}}
  "stablehlo.broadcast_in_dim"(%a0) <{broadcast_dimensions = array<i64: 1, 1>}> : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @broadcast_size(%a0: tensor<2xf32>) {
  // expected-error @+1 {{cannot broadcast [2] to [4] along [0] (C5)}}
  "stablehlo.broadcast_in_dim"(%a0) <{broadcast_dimensions = array<i64: 0>}> : (tensor<2xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @broadcast_quantized_axis(%a0: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{the result must be quantized along axis 1, not 0 (C6)}}
  "stablehlo.broadcast_in_dim"(%a0) <{broadcast_dimensions = array<i64: 1>}> : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @broadcast_repeats_its_scale(%a0: tensor<1x!quant.uniform<i8:f32:0, {0.5}>>) {
  // expected-error @+1 {{must keep the operand's scales and zero points (C6)}}
  "stablehlo.broadcast_in_dim"(%a0) <{broadcast_dimensions = array<i64: 0>}> : (tensor<1x!quant.uniform<i8:f32:0, {0.5}>>) -> tensor<2x!quant.uniform<i8:f32:0, {0.5, 1.0}>>
  return
}

// -----

func.func @transpose_scales(%a0: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{must keep the operand's scales and zero points (C1)}}
  "stablehlo.transpose"(%a0) <{permutation = array<i64: 0>}> : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x!quant.uniform<i8:f32:0, {0.5, 1.0}>>
  return
}

// -----

func.func @broadcast_unbounded(%a0: tensor<f32>) {
  // expected-error @+1 {{the result must be static but for one bounded axis, not tensor<?xf32>}}
  "stablehlo.broadcast_in_dim"(%a0) <{broadcast_dimensions = array<i64>}> : (tensor<f32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_broadcast_rank(%a0: tensor<f32>, %a1: tensor<2xi32>) {
  // expected-error @+1 {{is given 2 sizes for the result tensor<?xf32> (C7)}}
  "stablehlo.dynamic_broadcast_in_dim"(%a0, %a1) <{broadcast_dimensions = array<i64>}> : (tensor<f32>, tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_broadcast_hints_clash(%a0: tensor<?xf32>, %a1: tensor<1xi32>) {
  // expected-error @+1 {{the axis 0 is repeated in known_expanding_dimensions or known_nonexpanding_dimensions (C8)}}
  "stablehlo.dynamic_broadcast_in_dim"(%a0, %a1) <{broadcast_dimensions = array<i64: 0>, known_expanding_dimensions = array<i64: 0>, known_nonexpanding_dimensions = array<i64: 0>}> : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_broadcast_hint_axis(%a0: tensor<?xf32>, %a1: tensor<1xi32>) {
  // expected-error-re @+1 {{known_expanding_dimensions or known_nonexpanding_dimensions{{.*}}(C9)}}
  "stablehlo.dynamic_broadcast_in_dim"(%a0, %a1) <{broadcast_dimensions = array<i64: 0>, known_expanding_dimensions = array<i64: 1>}> : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @reshape_scale(%a0: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{must keep the element type of}}
  "stablehlo.reshape"(%a0) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<1x2x!quant.uniform<i8:f32, 0.25>>
  return
}

// -----

func.func @reshape_count(%a0: tensor<6xf32>) {
  // expected-error @+1 {{[6] and [2, 2] differ in their number of elements (C2)}}
  "stablehlo.reshape"(%a0) : (tensor<6xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @reshape_mixes_channels(%a0: tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{the quantized axis 0 of [2, 3] does not become axis 1 of [3, 2] (C3)}}
  "stablehlo.reshape"(%a0) : (tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<3x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @dynamic_reshape_count(%a0: tensor<6xf32>) {
  %a1 = stablehlo.constant dense<[2, 2]> : tensor<2xi32>
  // expected-error @+1 {{[6] and [2, 2] differ in their number of elements (C2)}}
  "stablehlo.dynamic_reshape"(%a0, %a1) : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @transpose_permutation(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{[0, 0] does not permute the axes of tensor<2x3xf32> (C2)}}
  "stablehlo.transpose"(%a0) <{permutation = array<i64: 0, 0>}> : (tensor<2x3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @transpose_shape(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{result 0 must be a tensor<3x2xf32>, not a tensor<2x3xf32>}}
  "stablehlo.transpose"(%a0) <{permutation = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @transpose_quantized_axis(%a0: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{the result must be quantized along axis 1, not 0 (C4)}}
  "stablehlo.transpose"(%a0) <{permutation = array<i64: 1, 0>}> : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @reverse_repeated(%a0: tensor<2xf32>) {
  // expected-error @+1 {{the axis 0 is repeated in dimensions (C2)}}
  "stablehlo.reverse"(%a0) <{dimensions = array<i64: 0, 0>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @reverse_axis(%a0: tensor<2xf32>) {
  // expected-error @+1 {{dimensions names the axis -1, but the rank is 1 (C3)}}
  "stablehlo.reverse"(%a0) <{dimensions = array<i64: -1>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @concatenate_elements(%a0: tensor<1x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<1x!quant.uniform<i8:f32, 0.25>>) {
  // expected-error-re @+1 {{operands 0 and 1 differ in element type:{{.*}}(C1)}}
  "stablehlo.concatenate"(%a0, %a1) <{dimension = 0 : i64}> : (tensor<1x!quant.uniform<i8:f32, 0.5>>, tensor<1x!quant.uniform<i8:f32, 0.25>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @concatenate_shapes(%a0: tensor<1x2xf32>, %a1: tensor<1x3xf32>) {
  // expected-error @+1 {{cannot join [1, 3] to [1, 2] along axis 0 (C2)}}
  "stablehlo.concatenate"(%a0, %a1) <{dimension = 0 : i64}> : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @concatenate_nothing() {
  // expected-error @+1 {{needs at least one input (C3)}}
  "stablehlo.concatenate"() <{dimension = 0 : i64}> : () -> tensor<0xf32>
  return
}

// -----

func.func @concatenate_axis(%a0: tensor<f32>, %a1: tensor<f32>) {
  // expected-error @+1 {{dimension names the axis 0, but the rank is 0 (C4)}}
  "stablehlo.concatenate"(%a0, %a1) <{dimension = 0 : i64}> : (tensor<f32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @concatenate_above_bounds(%a0: tensor<?xf32, #stablehlo.bounds<2>>, %a1: tensor<1xf32>) {
  // expected-error @+1 {{result 0 must be a tensor<?xf32, #stablehlo.bounds<3>>, not a tensor<4xf32>}}
  "stablehlo.concatenate"(%a0, %a1) <{dimension = 0 : i64}> : (tensor<?xf32, #stablehlo.bounds<2>>, tensor<1xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @slice_count(%a0: tensor<4xf32>) {
  // expected-error @+1 {{start_indices [0, 0] must have 1 entry (C2)}}
  "stablehlo.slice"(%a0) <{start_indices = array<i64: 0, 0>, limit_indices = array<i64: 1>, strides = array<i64: 1>}> : (tensor<4xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @slice_negative(%a0: tensor<4xf32>) {
  // expected-error @+1 {{start_indices [-1] must be at least 0 (C3)}}
  "stablehlo.slice"(%a0) <{start_indices = array<i64: -1>, limit_indices = array<i64: 1>, strides = array<i64: 1>}> : (tensor<4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @slice_beyond_bound(%a0: tensor<?xf32, #stablehlo.bounds<4>>) {
  // expected-error @+1 {{limit_indices [5] reaches beyond tensor<?xf32, #stablehlo.bounds<4>> (C3)}}
  "stablehlo.slice"(%a0) <{start_indices = array<i64: 0>, limit_indices = array<i64: 5>, strides = array<i64: 1>}> : (tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<5xf32>
  return
}

// -----

func.func @slice_backwards(%a0: tensor<4xf32>) {
  // expected-error @+1 {{start_indices [2] lie behind limit_indices [1] (C3)}}
  "stablehlo.slice"(%a0) <{start_indices = array<i64: 2>, limit_indices = array<i64: 1>, strides = array<i64: 1>}> : (tensor<4xf32>) -> tensor<0xf32>
  return
}

// -----

func.func @slice_stride(%a0: tensor<4xf32>) {
  // expected-error @+1 {{strides [0] must be at least 1 (C4)}}
  "stablehlo.slice"(%a0) <{start_indices = array<i64: 0>, limit_indices = array<i64: 1>, strides = array<i64: 0>}> : (tensor<4xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @dynamic_slice_indices(%a0: tensor<4x4xf32>, %a1: tensor<i32>) {
  // expected-error @+1 {{has 1 start indices for 2 axes (C2)}}
  "stablehlo.dynamic_slice"(%a0, %a1) <{slice_sizes = array<i64: 1, 1>}> : (tensor<4x4xf32>, tensor<i32>) -> tensor<1x1xf32>
  return
}

// -----

func.func @dynamic_slice_index_types(%a0: tensor<4x4xf32>, %a1: tensor<i32>, %a2: tensor<i64>) {
  // expected-error @+1 {{operands 1 and 2 differ in element type: tensor<i32> and tensor<i64> (C3)}}
  "stablehlo.dynamic_slice"(%a0, %a1, %a2) <{slice_sizes = array<i64: 1, 1>}> : (tensor<4x4xf32>, tensor<i32>, tensor<i64>) -> tensor<1x1xf32>
  return
}

// -----

func.func @dynamic_slice_size(%a0: tensor<4xf32>, %a1: tensor<i32>) {
  // expected-error @+1 {{slice_sizes [5] reaches beyond tensor<4xf32> (C4)}}
  "stablehlo.dynamic_slice"(%a0, %a1) <{slice_sizes = array<i64: 5>}> : (tensor<4xf32>, tensor<i32>) -> tensor<5xf32>
  return
}

// -----

func.func @update_elements(%a0: tensor<4xf32>, %a1: tensor<1xf16>, %a2: tensor<i32>) {
  // expected-error @+1 {{operands 0 and 1 differ in element type: tensor<4xf32> and tensor<1xf16> (C2)}}
  "stablehlo.dynamic_update_slice"(%a0, %a1, %a2) : (tensor<4xf32>, tensor<1xf16>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @update_rank(%a0: tensor<4xf32>, %a1: tensor<f32>, %a2: tensor<i32>) {
  // expected-error @+1 {{the update's shape [] must have 1 entry (C3)}}
  "stablehlo.dynamic_update_slice"(%a0, %a1, %a2) : (tensor<4xf32>, tensor<f32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @update_size(%a0: tensor<4xf32>, %a1: tensor<5xf32>, %a2: tensor<i32>) {
  // expected-error @+1 {{the update's shape [5] reaches beyond tensor<4xf32> (C6)}}
  "stablehlo.dynamic_update_slice"(%a0, %a1, %a2) : (tensor<4xf32>, tensor<5xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @real_dynamic_slice_lists(%a0: tensor<4xf32>, %a1: tensor<2xi32>, %a2: tensor<2xi32>, %a3: tensor<2xi32>) {
  // expected-error @+1 {{operand 1 must have the shape [1], not [2] (C2)}}
  "stablehlo.real_dynamic_slice"(%a0, %a1, %a2, %a3) : (tensor<4xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @pad_value(%a0: tensor<2xf32>, %a1: tensor<f16>) {
  // expected-error @+1 {{operands 0 and 1 differ in element type: tensor<2xf32> and tensor<f16> (C1)}}
  "stablehlo.pad"(%a0, %a1) <{edge_padding_low = array<i64: 0>, edge_padding_high = array<i64: 0>, interior_padding = array<i64: 0>}> : (tensor<2xf32>, tensor<f16>) -> tensor<2xf32>
  return
}

// -----

func.func @pad_interior(%a0: tensor<2xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{interior_padding [-1] must be at least 0 (C3)}}
  "stablehlo.pad"(%a0, %a1) <{edge_padding_low = array<i64: 0>, edge_padding_high = array<i64: 0>, interior_padding = array<i64: -1>}> : (tensor<2xf32>, tensor<f32>) -> tensor<1xf32>
  return
}

// -----

func.func @pad_cuts_too_much(%a0: tensor<2xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{the padding cuts more from axis 0 than there is (C4)}}
  "stablehlo.pad"(%a0, %a1) <{edge_padding_low = array<i64: -2>, edge_padding_high = array<i64: -1>, interior_padding = array<i64: 0>}> : (tensor<2xf32>, tensor<f32>) -> tensor<0xf32>
  return
}

// -----

func.func @pad_overflows(%a0: tensor<3xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{padding or dilating an axis of size 3 overflows}}
  "stablehlo.pad"(%a0, %a1) <{edge_padding_low = array<i64: 0>, edge_padding_high = array<i64: 0>, interior_padding = array<i64: 9223372036854775807>}> : (tensor<3xf32>, tensor<f32>) -> tensor<?xf32>
  return
}

// -----

func.func @dynamic_pad_shape(%a0: tensor<2xf32>, %a1: tensor<f32>) {
  %a2 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %a3 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %a4 = stablehlo.constant dense<[0]> : tensor<1xi32>
  // expected-error @+1 {{result 0 must be a tensor<4xf32>, not a tensor<5xf32>}}
  "stablehlo.dynamic_pad"(%a0, %a1, %a2, %a3, %a4) : (tensor<2xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xf32>
  return
}
