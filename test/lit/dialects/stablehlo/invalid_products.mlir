// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @conv_ranks(%a0: tensor<1x4x2xf32>, %a1: tensor<2x2xf32>) {
  // expected-error @+1 {{the operands need one rank of 2 or more, but are [1, 4, 2] and [2, 2] (C1)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_stride_count(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{window_strides [1, 1] must have 1 entry (C2)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_strides = array<i64: 1, 1>}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_padding(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{padding must have the shape [1, 2], not [2, 2] (C4)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, padding = dense<0> : tensor<2x2xi64>}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_input_dilation(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{lhs_dilation [0] must be at least 1 (C6)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, lhs_dilation = array<i64: 0>}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_filter_dilation(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{rhs_dilation [-1] must be at least 1 (C8)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, rhs_dilation = array<i64: -1>}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_reversal(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{window_reversal [1, 0] must have 1 entry (C9)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_reversal = array<i1: true, false>}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_batch_groups(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{the batch size, 1, is no multiple of batch_group_count, 2 (C10)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 2 : i64}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_feature_groups(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{the number of features, 2, is no multiple of feature_group_count, 3 (C11)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 3 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_input_layout(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{the input's layout [0, 1] must have 3 entries (C12)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_features(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{the filter takes 2 features, but each group of the input has 1 (C14)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 2 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_outputs_by_batch(%a0: tensor<2x4x2xf32>, %a1: tensor<1x2x3xf32>) {
  // expected-error @+1 {{the number of outputs, 3, is no multiple of batch_group_count, 2 (C15)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 2 : i64}> : (tensor<2x4x2xf32>, tensor<1x2x3xf32>) -> tensor<1x4x3xf32>
  return
}

// -----

func.func @conv_outputs_by_feature(%a0: tensor<1x4x2xf32>, %a1: tensor<1x1x3xf32>) {
  // expected-error @+1 {{the number of outputs, 3, is no multiple of feature_group_count, 2 (C16)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 2 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<1x1x3xf32>) -> tensor<1x4x3xf32>
  return
}

// -----

func.func @conv_kernel_layout(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{the kernel's layout names the axis 3, but the rank is 3 (C18)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, ?, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_two_groupings(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{one of feature_group_count and batch_group_count must be 1, and the other positive (C23)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 2 : i64, batch_group_count = 2 : i64}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_precisions(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{has 3 precisions for two operands (C24)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGH>, #stablehlo<precision HIGH>]}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_result(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{result 0 must be a tensor<1x2x2xf32>, not a tensor<1x4x2xf32>}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_strides = array<i64: 2>}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_elements(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf16>) {
  // expected-error @+1 {{operands 0 and 1 differ in element type: tensor<1x4x2xf32> and tensor<1x2x2xf16> (C27)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<1x2x2xf16>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @conv_float_filter(%a0: tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<1x2x2xf32>) {
  // expected-error @+1 {{must have a quantized rhs, and with it either both or neither of the lhs and the result (C28)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>, tensor<1x2x2xf32>) -> tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @conv_filter_axis(%a0: tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<1x2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  // expected-error @+1 {{the rhs must be quantized along its output features, axis 2 (C29)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>, tensor<1x2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @conv_storage(%a0: tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<1x2x2x!quant.uniform<i32:f32, 0.5>>) {
  // expected-error-re @+1 {{operands 0 and 1 differ in storage type:{{.*}}(C31)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>, tensor<1x2x2x!quant.uniform<i32:f32, 0.5>>) -> tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @conv_expressed(%a0: tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<1x2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{the lhs and the result must stand for f32, as the rhs does (C32)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2x!quant.uniform<i8:f32, 0.5>>, tensor<1x2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<1x4x2x!quant.uniform<i8:f16, 0.5>>
  return
}

// -----

func.func @conv_hybrid_expressed(%a0: tensor<1x4x2xf16>, %a1: tensor<1x2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{the lhs and the result must stand for f32, as the rhs does (C34)}}
  "stablehlo.convolution"(%a0, %a1) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2xf16>, tensor<1x2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<1x4x2xf16>
  return
}

// -----

func.func @dynamic_conv_padding(%a0: tensor<1x4x2xf32>, %a1: tensor<1x2x2xf32>, %a2: tensor<2x2xi64>) {
  // expected-error @+1 {{padding must have the shape [1, 2], not [2, 2] (C4)}}
  "stablehlo.dynamic_conv"(%a0, %a1, %a2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<1x2x2xf32>, tensor<2x2xi64>) -> tensor<1x?x2xf32>
  return
}

// -----

func.func @dot_rank(%a0: tensor<2x2x2xf32>, %a1: tensor<2xf32>) {
  // expected-error @+1 {{takes vectors and matrices, not tensor<2x2x2xf32>: use dot_general}}
  "stablehlo.dot"(%a0, %a1) : (tensor<2x2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_batch_unpaired(%a0: tensor<2x3xf32>, %a1: tensor<3x2xf32>) {
  // expected-error @+1 {{rhs_batching_dimensions [] must have 1 entry (C1)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [0], lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_contraction_unpaired(%a0: tensor<2x3xf32>, %a1: tensor<3x2xf32>) {
  // expected-error @+1 {{rhs_contracting_dimensions [] must have 1 entry (C2)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_axis_used_twice(%a0: tensor<2x3xf32>, %a1: tensor<3x2xf32>) {
  // expected-error @+1 {{the axis 1 is repeated in the lhs's batching and contracting axes (C3)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [1], rhs_batching_dimensions = [1], lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_axis(%a0: tensor<2x3xf32>, %a1: tensor<3x2xf32>) {
  // expected-error @+1 {{rhs_contracting_dimensions names the axis 2, but the rank is 2 (C8)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [2]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_batch_sizes(%a0: tensor<2x3xf32>, %a1: tensor<3x2xf32>) {
  // expected-error @+1 {{the batching axes have the sizes [2] in the lhs, but [3] in the rhs (C9)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [0], rhs_batching_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_contracted_sizes(%a0: tensor<2x3xf32>, %a1: tensor<3x2xf32>) {
  // expected-error @+1 {{the contracting axes have the sizes [3] in the lhs, but [2] in the rhs (C10)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_result(%a0: tensor<2x3xf32>, %a1: tensor<3x2xf32>) {
  // expected-error @+1 {{result 0 must be a tensor<2x2xf32>, not a tensor<2x3xf32>}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dot_float_result(%a0: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{must have a quantized rhs, and with it either both or neither of the lhs and the result (C14)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dot_zero_point(%a0: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<2x2x!quant.uniform<i8:f32, 0.5:3>>) {
  // expected-error @+1 {{the zero points of the rhs must be 0 (C15)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32, 0.5:3>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @dot_sums_over_scales(%a0: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{the rhs must not be quantized along a contracting axis (C16)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @dot_granularity(%a0: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %a1: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{the result can be quantized per axis only if the rhs is (C19)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>}> : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @dot_algorithm_and_precision(%a0: tensor<2x3xf32>, %a1: tensor<3x2xf32>) {
  // expected-error @+1 {{with an algorithm, the precisions must be DEFAULT (C21)}}
  "stablehlo.dot_general"(%a0, %a1) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGH>], algorithm = #stablehlo.dot_algorithm<lhs_precision_type = f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>}> : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @batch_norm_axis(%a0: tensor<2x3xf32>, %a1: tensor<3xf32>, %a2: tensor<3xf32>) {
  // expected-error @+1 {{feature_index names the axis 2, but the rank is 2 (C1)}}
  "stablehlo.batch_norm_training"(%a0, %a1, %a2) <{epsilon = 1.0 : f32, feature_index = 2 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return
}

// -----

func.func @batch_norm_elements(%a0: tensor<2x3xf32>, %a1: tensor<3xf16>, %a2: tensor<3xf32>) {
  // expected-error @+1 {{operands 0 and 1 differ in element type: tensor<2x3xf32> and tensor<3xf16> (C2)}}
  "stablehlo.batch_norm_training"(%a0, %a1, %a2) <{epsilon = 1.0 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf16>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return
}

// -----

func.func @batch_norm_features(%a0: tensor<2x3xf32>, %a1: tensor<3xf32>, %a2: tensor<3xf32>, %a3: tensor<3xf32>, %a4: tensor<3xf32>) {
  // expected-error @+1 {{operand 1 must be a tensor<2xf32>, with one element for each feature (C3)}}
  "stablehlo.batch_norm_inference"(%a0, %a1, %a2, %a3, %a4) <{epsilon = 1.0 : f32, feature_index = 0 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @batch_norm_gradient(%a0: tensor<2x3xf32>, %a1: tensor<3xf32>, %a2: tensor<3xf32>, %a3: tensor<3xf32>, %a4: tensor<1x3xf32>) {
  // expected-error @+1 {{grad_output must be shaped like tensor<2x3xf32> (C3)}}
  "stablehlo.batch_norm_grad"(%a0, %a1, %a2, %a3, %a4) <{epsilon = 1.0 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<1x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return
}
