// The module below is as TensorFlow prints it, and must come back unchanged from each form.
// RUN: sed -n "/^module/,\$p" %s > %t
// RUN: quant-opt %s | diff -B %t -
// RUN: quant-opt %s -mlir-print-op-generic | quant-opt | diff -B %t -
// RUN: quant-opt %s -emit-bytecode | quant-opt | diff -B %t -
// It is the module of StableHLO's test, in MHLO's spelling.
// RUN: quant-opt %S/../stablehlo/roundtrip.mlir -stablehlo-legalize-to-hlo | diff -B %t -
// RUN: quant-opt %S/../stablehlo/roundtrip.mlir -o %t.stablehlo
// RUN: quant-opt %s -hlo-legalize-to-stablehlo | diff %t.stablehlo -

module {
  func.func @elementwise(%arg0: tensor<2xf32>, %arg1: tensor<?xf32, #mhlo.type_extensions<bounds = [4]>>, %arg2: tensor<i1>) {
    %0 = mhlo.abs %arg0 : tensor<2xf32>
    %1 = mhlo.add %arg0, %arg1 {note = "kept"} : (tensor<2xf32>, tensor<?xf32, #mhlo.type_extensions<bounds = [4]>>) -> tensor<2xf32>
    %2 = mhlo.exponential %arg0 {result_accuracy = #mhlo.result_accuracy<atol = 5.000000e-01, ulps = 2, mode = #mhlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
    %3 = mhlo.compare  LT, %arg0, %arg0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
    %4 = mhlo.compare  GE, %arg0, %arg0,  TOTALORDER : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
    %5 = mhlo.select %arg2, %arg0, %arg0 : tensor<i1>, tensor<2xf32>
    %6 = mhlo.select %arg2, %arg0, %arg1 : (tensor<i1>, tensor<2xf32>, tensor<?xf32, #mhlo.type_extensions<bounds = [4]>>) -> tensor<2xf32>
    %7 = mhlo.clamp %arg0, %arg0, %arg0 : tensor<2xf32>
    %8 = mhlo.complex %arg0, %arg0 : tensor<2xcomplex<f32>>
    %9 = mhlo.real %8 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
    %10 = mhlo.is_finite %arg0 : (tensor<2xf32>) -> tensor<2xi1>
    %11 = mhlo.reduce_precision %arg0, format = e5m10 : tensor<2xf32>
    %12 = mhlo.convert %arg0 : tensor<2xf32>
    %13 = mhlo.bitcast_convert %arg0 : (tensor<2xf32>) -> tensor<2x4xi8>
    %14 = mhlo.uniform_quantize %arg0 : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32:0, {5.000000e-01:1,2.500000e-01}>>
    return
  }
  func.func @sources(%arg0: tensor<1xi32>) {
    %0 = mhlo.constant dense<1.500000e+00> : tensor<2xf32>
    %1 = mhlo.constant {note} dense<[true, false]> : tensor<2xi1>
    %2 = mhlo.constant() <{value = dense<3> : tensor<i8>}> {note} : () -> tensor<!quant.uniform<i8:f32, 5.000000e-01>>
    %3 = "mhlo.iota"() <{iota_dimension = 1 : i64}> : () -> tensor<2x3xi32>
    %4 = "mhlo.dynamic_iota"(%arg0) <{iota_dimension = 0 : i64}> : (tensor<1xi32>) -> tensor<?xf32>
    %5 = "mhlo.get_dimension_size"(%arg0) <{dimension = 0 : i64}> : (tensor<1xi32>) -> tensor<i32>
    %6 = mhlo.replica_id : tensor<ui32>
    return
  }
  func.func @movement(%arg0: tensor<4x6xf32>, %arg1: tensor<f32>, %arg2: tensor<i32>, %arg3: tensor<2xi32>) {
    %0 = "mhlo.broadcast"(%arg1) <{broadcast_sizes = dense<2> : tensor<1xi64>}> : (tensor<f32>) -> tensor<2xf32>
    %1 = "mhlo.broadcast_in_dim"(%arg1) <{broadcast_dimensions = dense<> : tensor<0xi64>}> : (tensor<f32>) -> tensor<2xf32>
    %2 = "mhlo.dynamic_broadcast_in_dim"(%arg0, %arg3) <{broadcast_dimensions = dense<[0, 1]> : tensor<2xi64>, known_nonexpanding_dimensions = dense<0> : tensor<1xi64>}> : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
    %3 = mhlo.reshape %arg0 : (tensor<4x6xf32>) -> tensor<24xf32>
    %4 = "mhlo.transpose"(%arg0) <{permutation = dense<[1, 0]> : tensor<2xi64>}> : (tensor<4x6xf32>) -> tensor<6x4xf32>
    %5 = "mhlo.reverse"(%arg0) <{dimensions = dense<1> : tensor<1xi64>}> : (tensor<4x6xf32>) -> tensor<4x6xf32>
    %6 = "mhlo.concatenate"(%arg0, %arg0) <{dimension = 0 : i64}> : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<8x6xf32>
    %7 = "mhlo.slice"(%arg0) <{limit_indices = dense<[3, 6]> : tensor<2xi64>, start_indices = dense<[1, 0]> : tensor<2xi64>, strides = dense<[1, 4]> : tensor<2xi64>}> : (tensor<4x6xf32>) -> tensor<2x2xf32>
    %8 = "mhlo.slice"(%arg1) <{limit_indices = dense<> : tensor<0xi64>, start_indices = dense<> : tensor<0xi64>, strides = dense<> : tensor<0xi64>}> : (tensor<f32>) -> tensor<f32>
    %9 = "mhlo.dynamic_slice"(%arg0, %arg2, %arg2) <{slice_sizes = dense<[1, 2]> : tensor<2xi64>}> : (tensor<4x6xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
    %10 = "mhlo.pad"(%arg0, %arg1) <{edge_padding_high = dense<[0, 2]> : tensor<2xi64>, edge_padding_low = dense<[-1, 0]> : tensor<2xi64>, interior_padding = dense<[1, 0]> : tensor<2xi64>}> : (tensor<4x6xf32>, tensor<f32>) -> tensor<6x8xf32>
    %11 = "mhlo.set_dimension_size"(%arg0, %arg2) <{dimension = 1 : i64}> : (tensor<4x6xf32>, tensor<i32>) -> tensor<4x?xf32, #mhlo.type_extensions<bounds = [?, 6]>>
    %12 = "mhlo.gather"(%arg0, %arg3) <{dimension_numbers = #mhlo.gather<offset_dims = [0, 1], start_index_map = [0, 1]>, slice_sizes = dense<2> : tensor<2xi64>}> : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    return
  }
  func.func @products(%arg0: tensor<2x2xf32>, %arg1: tensor<1x4x2xf32>, %arg2: tensor<2xf32>) {
    %0 = "mhlo.dot"(%arg0, %arg0) <{precision_config = [#mhlo<precision HIGH>, #mhlo<precision DEFAULT>]}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %1 = "mhlo.dot_general"(%arg0, %arg0) <{dot_dimension_numbers = #mhlo.dot<lhs_batching_dimensions = [0], rhs_batching_dimensions = [1]>}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2x2xf32>
    %2 = "mhlo.dot_general"(%arg2, %arg2) <{algorithm = #mhlo.dot_algorithm<lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false>, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
    %3 = "mhlo.einsum"(%arg0, %arg2) <{einsum_config = "ij,j->i"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2xf32>
    %4 = mhlo.convolution(%arg0, %arg0) dim_numbers = [b, f]x[o, i]->[f, b], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %5 = mhlo.convolution(%arg1, %arg1) dim_numbers = [b, 0, f]x[o, 0, i]->[b, 0, f], window = {stride = [2], pad = [[1, -1]], lhs_dilate = [2], rhs_dilate = [1], reverse = [1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x2xf32>, tensor<1x4x2xf32>) -> tensor<1x2x1xf32>
    %output, %batch_mean, %batch_var = "mhlo.batch_norm_training"(%arg0, %arg2, %arg2) <{epsilon = 5.000000e-01 : f32, feature_index = 1 : i64}> : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>)
    %6 = "mhlo.cholesky"(%arg0) <{lower = true}> : (tensor<2x2xf32>) -> tensor<2x2xf32>
    %7 = "mhlo.fft"(%arg2) <{fft_length = dense<2> : tensor<1xi64>, fft_type = #mhlo<fft_type RFFT>}> : (tensor<2xf32>) -> tensor<2xcomplex<f32>>
    return
  }
  func.func @regions(%arg0: tensor<4xf32>, %arg1: tensor<f32>, %arg2: tensor<i1>) {
    %0 = mhlo.reduce(%arg0 init: %arg1) applies mhlo.maximum across dimensions = [0] {note} : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
    %1:2 = mhlo.reduce(%arg0 init: %arg1), (%arg0 init: %arg1) across dimensions = [0] : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
     reducer(%arg3: tensor<f32>, %arg5: tensor<f32>) (%arg4: tensor<f32>, %arg6: tensor<f32>)  {
      mhlo.return %arg5, %arg4 : tensor<f32>, tensor<f32>
    }
    %2:2 = mhlo.while(%iterArg = %arg2, %iterArg_0 = %arg1) : tensor<i1>, tensor<f32> attributes {note}
     cond {
      mhlo.return %iterArg : tensor<i1>
    } do {
      mhlo.return %iterArg, %iterArg_0 : tensor<i1>, tensor<f32>
    }
    return
  }
  func.func @tuples_and_tokens(%arg0: tensor<f32>, %arg1: tensor<2xui64>) {
    %0 = mhlo.create_token : !mhlo.token
    %1 = mhlo.after_all %0, %0 : !mhlo.token
    %2 = mhlo.tuple %arg0, %0 : tuple<tensor<f32>, !mhlo.token>
    %3 = mhlo.get_tuple_element %2[1] : (tuple<tensor<f32>, !mhlo.token>) -> !mhlo.token
    mhlo.optimization_barrier()
    %4:2 = mhlo.optimization_barrier {note} %arg0, %0 : tensor<f32>, !mhlo.token
    %5 = "mhlo.outfeed"(%arg0, %0) <{outfeed_config = ""}> : (tensor<f32>, !mhlo.token) -> !mhlo.token
    %6 = "mhlo.send"(%0) <{channel_handle = #mhlo.channel_handle<handle = 0, type = 1>}> : (!mhlo.token) -> !mhlo.token
    %output_state, %output = "mhlo.rng_bit_generator"(%arg1) <{rng_algorithm = #mhlo.rng_algorithm<THREE_FRY>}> : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui32>)
    return
  }
  func.func @calls(%arg0: tensor<f32>) {
    mhlo.composite "my.op" %arg0 {decomposition = @calls} : (tensor<f32>) -> ()
    mhlo.custom_call @"a target"() {mhlo.sharding = "{replicated}"} : () -> ()
    %0 = mhlo.custom_call @f(%arg0) {api_version = 4 : i32, backend_config = {n = 1 : i64}, output_operand_aliases = [#mhlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (tensor<f32>) -> tensor<f32>
    return
  }
}
