// The module below is as TensorFlow prints it, and must come back unchanged from each form.
// RUN: sed -n "/^module/,\$p" %s > %t
// RUN: quant-opt %s | diff -B %t -
// RUN: quant-opt %s -mlir-print-op-generic | quant-opt | diff -B %t -
// RUN: quant-opt %s -emit-bytecode | quant-opt | diff -B %t -

module {
  func.func @elementwise(%arg0: tensor<2xf32>, %arg1: tensor<?xf32, #stablehlo.bounds<4>>, %arg2: tensor<i1>) {
    %0 = stablehlo.abs %arg0 : tensor<2xf32>
    %1 = stablehlo.add %arg0, %arg1 {note = "kept"} : (tensor<2xf32>, tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<2xf32>
    %2 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<atol = 5.000000e-01, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
    %3 = stablehlo.compare  LT, %arg0, %arg0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
    %4 = stablehlo.compare  GE, %arg0, %arg0,  TOTALORDER : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
    %5 = stablehlo.select %arg2, %arg0, %arg0 : tensor<i1>, tensor<2xf32>
    %6 = stablehlo.select %arg2, %arg0, %arg1 : (tensor<i1>, tensor<2xf32>, tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<2xf32>
    %7 = stablehlo.clamp %arg0, %arg0, %arg0 : tensor<2xf32>
    %8 = stablehlo.complex %arg0, %arg0 : tensor<2xcomplex<f32>>
    %9 = stablehlo.real %8 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
    %10 = stablehlo.is_finite %arg0 : (tensor<2xf32>) -> tensor<2xi1>
    %11 = stablehlo.reduce_precision %arg0, format = e5m10 : tensor<2xf32>
    %12 = stablehlo.convert %arg0 : tensor<2xf32>
    %13 = stablehlo.bitcast_convert %arg0 : (tensor<2xf32>) -> tensor<2x4xi8>
    %14 = stablehlo.uniform_quantize %arg0 : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32:0, {5.000000e-01:1,2.500000e-01}>>
    return
  }
  func.func @sources(%arg0: tensor<1xi32>) {
    %cst = stablehlo.constant dense<1.500000e+00> : tensor<2xf32>
    %c = stablehlo.constant {note} dense<[true, false]> : tensor<2xi1>
    %cst_0 = stablehlo.constant() <{value = dense<3> : tensor<i8>}> {note} : () -> tensor<!quant.uniform<i8:f32, 5.000000e-01>>
    %0 = stablehlo.iota dim = 1 : tensor<2x3xi32>
    %1 = stablehlo.dynamic_iota %arg0, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
    %2 = stablehlo.get_dimension_size %arg0, dim = 0 : (tensor<1xi32>) -> tensor<i32>
    %3 = stablehlo.replica_id : tensor<ui32>
    return
  }
  func.func @movement(%arg0: tensor<4x6xf32>, %arg1: tensor<f32>, %arg2: tensor<i32>, %arg3: tensor<2xi32>) {
    %0 = stablehlo.broadcast %arg1, sizes = [2] : (tensor<f32>) -> tensor<2xf32>
    %1 = stablehlo.broadcast_in_dim %arg1, dims = [] : (tensor<f32>) -> tensor<2xf32>
    %2 = stablehlo.dynamic_broadcast_in_dim %arg0, %arg3, dims = [0, 1] {known_nonexpanding_dimensions = array<i64: 0>} : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
    %3 = stablehlo.reshape %arg0 : (tensor<4x6xf32>) -> tensor<24xf32>
    %4 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<4x6xf32>) -> tensor<6x4xf32>
    %5 = stablehlo.reverse %arg0, dims = [1] : tensor<4x6xf32>
    %6 = stablehlo.concatenate %arg0, %arg0, dim = 0 : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<8x6xf32>
    %7 = stablehlo.slice %arg0 [1:3, 0:6:4] : (tensor<4x6xf32>) -> tensor<2x2xf32>
    %8 = stablehlo.slice %arg1 [] : (tensor<f32>) -> tensor<f32>
    %9 = stablehlo.dynamic_slice %arg0, %arg2, %arg2, sizes = [1, 2] : (tensor<4x6xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
    %10 = stablehlo.pad %arg0, %arg1, low = [-1, 0], high = [0, 2], interior = [1, 0] : (tensor<4x6xf32>, tensor<f32>) -> tensor<6x8xf32>
    %11 = stablehlo.set_dimension_size %arg0, %arg2, dim = 1 : (tensor<4x6xf32>, tensor<i32>) -> tensor<4x?xf32, #stablehlo.bounds<?, 6>>
    %12 = "stablehlo.gather"(%arg0, %arg3) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], start_index_map = [0, 1]>, slice_sizes = array<i64: 2, 2>}> : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<2x2xf32>
    return
  }
  func.func @products(%arg0: tensor<2x2xf32>, %arg1: tensor<1x4x2xf32>, %arg2: tensor<2xf32>) {
    %0 = stablehlo.dot %arg0, %arg0, precision = [HIGH, DEFAULT] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %1 = stablehlo.dot_general %arg0, %arg0, batching_dims = [0] x [1], contracting_dims = [] x [] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2x2xf32>
    %2 = stablehlo.dot_general %arg2, %arg2, contracting_dims = [0] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
    %3 = stablehlo.einsum %arg0, %arg2, config = "ij,j->i" : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2xf32>
    %4 = stablehlo.convolution(%arg0, %arg0) dim_numbers = [b, f]x[o, i]->[f, b], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %5 = stablehlo.convolution(%arg1, %arg1) dim_numbers = [b, 0, f]x[o, 0, i]->[b, 0, f], window = {stride = [2], pad = [[1, -1]], lhs_dilate = [2], rhs_dilate = [1], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x2xf32>, tensor<1x4x2xf32>) -> tensor<1x2x1xf32>
    %output, %batch_mean, %batch_var = "stablehlo.batch_norm_training"(%arg0, %arg2, %arg2) <{epsilon = 5.000000e-01 : f32, feature_index = 1 : i64}> : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>)
    %6 = stablehlo.cholesky %arg0, lower = true : tensor<2x2xf32>
    %7 = stablehlo.fft %arg2, type =  RFFT, length = [2] : (tensor<2xf32>) -> tensor<2xcomplex<f32>>
    return
  }
  func.func @regions(%arg0: tensor<4xf32>, %arg1: tensor<f32>, %arg2: tensor<i1>) {
    %0 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.maximum across dimensions = [0] {note} : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
    %1:2 = stablehlo.reduce(%arg0 init: %arg1), (%arg0 init: %arg1) across dimensions = [0] : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
     reducer(%arg3: tensor<f32>, %arg5: tensor<f32>) (%arg4: tensor<f32>, %arg6: tensor<f32>)  {
      stablehlo.return %arg5, %arg4 : tensor<f32>, tensor<f32>
    }
    %2:2 = stablehlo.while(%iterArg = %arg2, %iterArg_0 = %arg1) : tensor<i1>, tensor<f32> attributes {note}
     cond {
      stablehlo.return %iterArg : tensor<i1>
    } do {
      stablehlo.return %iterArg, %iterArg_0 : tensor<i1>, tensor<f32>
    }
    return
  }
  func.func @tuples_and_tokens(%arg0: tensor<f32>, %arg1: tensor<2xui64>) {
    %0 = stablehlo.create_token : !stablehlo.token
    %1 = stablehlo.after_all %0, %0 : !stablehlo.token
    %2 = stablehlo.tuple %arg0, %0 : tuple<tensor<f32>, !stablehlo.token>
    %3 = stablehlo.get_tuple_element %2[1] : (tuple<tensor<f32>, !stablehlo.token>) -> !stablehlo.token
    stablehlo.optimization_barrier()
    %4:2 = stablehlo.optimization_barrier {note} %arg0, %0 : tensor<f32>, !stablehlo.token
    %5 = "stablehlo.outfeed"(%arg0, %0) <{outfeed_config = ""}> : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
    %6 = "stablehlo.send"(%0) <{channel_handle = #stablehlo.channel_handle<handle = 0, type = 1>}> : (!stablehlo.token) -> !stablehlo.token
    %output_state, %output = stablehlo.rng_bit_generator %arg1, algorithm =  THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui32>)
    return
  }
  func.func @calls(%arg0: tensor<f32>) {
    stablehlo.composite "my.op" %arg0 {decomposition = @calls} : (tensor<f32>) -> ()
    stablehlo.custom_call @"a target"() {mhlo.sharding = "{replicated}"} : () -> ()
    %0 = stablehlo.custom_call @f(%arg0) {api_version = 4 : i32, backend_config = {n = 1 : i64}, output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (tensor<f32>) -> tensor<f32>
    return
  }
}
