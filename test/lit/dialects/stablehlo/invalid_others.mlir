// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @groups_are_rows(%a0: tensor<f32>) {
  // expected-error @+1 {{replica_groups must have a row for each group, not the shape [2]}}
  "stablehlo.all_reduce"(%a0) <{replica_groups = dense<[0, 1]> : tensor<2xi64>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @groups_overlap(%a0: tensor<f32>) {
  // expected-error @+1 {{replica_groups holds 0 twice (C1)}}
  "stablehlo.all_reduce"(%a0) <{replica_groups = dense<[[0, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @groups_have_a_gap(%a0: tensor<f32>) {
  // expected-error @+1 {{replica_groups has 2 members, so 2 is no id of one (C3)}}
  "stablehlo.all_reduce"(%a0) <{replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @global_ids_need_a_channel(%a0: tensor<f32>) {
  // expected-error @+1 {{use_global_device_ids needs a positive channel handle (C4)}}
  "stablehlo.all_reduce"(%a0) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @all_gather_ragged(%a0: tensor<2xf32>) {
  // expected-error @+1 {{replica_groups holds the id -1 (C4)}}
  "stablehlo.all_gather"(%a0) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, -1]]> : tensor<1x2xi64>}> : (tensor<2xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @all_gather_size(%a0: tensor<2xf32>) {
  // expected-error @+1 {{tensor<5xf32> does not split into tensor<2xf32> along axis 0 (C6)}}
  "stablehlo.all_gather"(%a0) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @all_to_all_split(%a0: tensor<3xf32>) {
  // expected-error @+1 {{axis 0 of [3] does not split into 2 parts (C2)}}
  "stablehlo.all_to_all"(%a0) <{split_dimension = 0 : i64, concat_dimension = 0 : i64, split_count = 2 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @all_to_all_group_size(%a0: tensor<3xf32>) {
  // expected-error @+1 {{each of replica_groups must have split_count members (C8)}}
  "stablehlo.all_to_all"(%a0) <{split_dimension = 0 : i64, concat_dimension = 0 : i64, split_count = 3 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @reduce_scatter_size(%a0: tensor<4xf32>) {
  // expected-error @+1 {{tensor<4xf32> does not split into tensor<3xf32> along axis 0 (C8)}}
  "stablehlo.reduce_scatter"(%a0) <{scatter_dimension = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @reduce_scatter_elements(%a0: tensor<4xf32>) {
  // expected-error @+1 {{the result must hold the region's f32 (C9)}}
  "stablehlo.reduce_scatter"(%a0) <{scatter_dimension = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @broadcast_negative_id(%a0: tensor<f32>) {
  // expected-error @+1 {{replica_groups holds the id -1 (C2)}}
  "stablehlo.collective_broadcast"(%a0) <{replica_groups = dense<[[0, -1]]> : tensor<1x2xi64>}> : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @permute_to_one_target(%a0: tensor<f32>) {
  // expected-error @+1 {{2 is the target of two pairs (C3)}}
  "stablehlo.collective_permute"(%a0) <{source_target_pairs = dense<[[0, 2], [1, 2]]> : tensor<2x2xi64>}> : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @send_channel(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{with is_host_transfer = true, the channel's type must be 2 (C1)}}
  "stablehlo.send"(%a0, %a1) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, is_host_transfer = true}> : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @recv_token(%a0: !stablehlo.token) {
  // expected-error @+1 {{the last result must be a token (C4)}}
  "stablehlo.recv"(%a0) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>}> : (!stablehlo.token) -> tensor<f32>
  return
}

// -----

func.func @infeed_payload(%a0: !stablehlo.token) {
  // expected-error @+1 {{result 0 must be a tensor of static shape (C2)}}
  "stablehlo.infeed"(%a0) : (!stablehlo.token) -> (!stablehlo.token, !stablehlo.token)
  return
}

// -----

func.func @infeed_layout(%a0: !stablehlo.token) {
  // expected-error @+1 {{layout must hold a list of integers for each result but the token}}
  "stablehlo.infeed"(%a0) <{layout = []}> : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @cholesky_rank(%a0: tensor<2xf32>) {
  // expected-error @+1 {{takes matrices, not a tensor<2xf32> (C2)}}
  "stablehlo.cholesky"(%a0) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @cholesky_square(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{the matrices of tensor<2x3xf32> must be square (C3)}}
  "stablehlo.cholesky"(%a0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @solve_shapes(%a0: tensor<2x2xf32>, %a1: tensor<3x2xf32>) {
  // expected-error @+1 {{b must have the shape [2, ?], not [3, 2] (C3)}}
  "stablehlo.triangular_solve"(%a0, %a1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}> : (tensor<2x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @solve_transpose(%a0: tensor<2x2xf32>, %a1: tensor<2x2xf32>) {
  // expected-error @+1 {{transpose_a must be NO_TRANSPOSE, TRANSPOSE or ADJOINT}}
  "stablehlo.triangular_solve"(%a0, %a1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose TRANSPOSE_INVALID>}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @fft_rank(%a0: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{fft_length [4, 4] has more entries than tensor<4xcomplex<f32>> has axes (C1)}}
  "stablehlo.fft"(%a0) <{fft_type = #stablehlo<fft_type FFT>, fft_length = array<i64: 4, 4>}> : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @fft_of_reals(%a0: tensor<4xf32>) {
  // expected-error @+1 {{FFT takes complex numbers, not tensor<4xf32> (C2)}}
  "stablehlo.fft"(%a0) <{fft_type = #stablehlo<fft_type FFT>, fft_length = array<i64: 4>}> : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @fft_lengths(%a0: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{fft_length [] must have 1 to 3 entries (C3)}}
  "stablehlo.fft"(%a0) <{fft_type = #stablehlo<fft_type FFT>, fft_length = array<i64>}> : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @rfft_length(%a0: tensor<4xf32>) {
  // expected-error @+1 {{for fft_length [6] the operand must be [6], not [4] (C4)}}
  "stablehlo.fft"(%a0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 6>}> : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @irfft_half(%a0: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{for fft_length [4] the operand must be [3], not [4] (C5)}}
  "stablehlo.fft"(%a0) <{fft_type = #stablehlo<fft_type IRFFT>, fft_length = array<i64: 4>}> : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  return
}

// -----

func.func @normal_integers(%a0: tensor<i32>, %a1: tensor<i32>, %a2: tensor<1xi64>) {
  // expected-error @+1 {{the NORMAL distribution gives only floats (C2)}}
  "stablehlo.rng"(%a0, %a1, %a2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}> : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<2xi32>
  return
}

// -----

func.func @rng_shape(%a0: tensor<f32>, %a1: tensor<f32>) {
  %a2 = stablehlo.constant dense<[3]> : tensor<1xi64>
  // expected-error @+1 {{the result tensor<2xf32> cannot have the shape [3] (C3)}}
  "stablehlo.rng"(%a0, %a1, %a2) <{rng_distribution = #stablehlo<rng_distribution UNIFORM>}> : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @generator_state(%a0: tensor<2xui64>) {
  // expected-error @+1 {{the new state must be shaped like tensor<2xui64> (C1)}}
  "stablehlo.rng_bit_generator"(%a0) <{rng_algorithm = #stablehlo<rng_algorithm PHILOX>}> : (tensor<2xui64>) -> (tensor<3xui64>, tensor<4xui32>)
  return
}

// -----

func.func @composite_name() {
  // expected-error @+1 {{the name must be like "namespace.op", not "gelu" (C1)}}
  "stablehlo.composite"() <{name = "gelu", decomposition = @composite_name}> : () -> ()
  return
}

// -----

func.func @composite_function() {
  // expected-error @+1 {{there is no function @missing (C2)}}
  "stablehlo.composite"() <{name = "my.gelu", decomposition = @missing}> : () -> ()
  return
}

// -----

func.func @composite_type(%a0: tensor<f32>) {
  // expected-error @+1 {{has the type (tensor<f32>) -> tensor<f32>, but @composite_type has (tensor<f32>) -> () (C3, C4)}}
  "stablehlo.composite"(%a0) <{name = "my.gelu", decomposition = @composite_type}> : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @one_list_of_layouts() {
  // expected-error @+1 {{needs both operand_layouts and result_layouts, or neither}}
  "stablehlo.custom_call"() <{call_target_name = "f", operand_layouts = []}> : () -> ()
  return
}

// -----

func.func @layout_rank(%a0: tensor<2x2xf32>) {
  // expected-error @+1 {{[0] in operand_layouts does not permute the axes of tensor<2x2xf32>}}
  "stablehlo.custom_call"(%a0) <{call_target_name = "f", operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = []}> : (tensor<2x2xf32>) -> ()
  return
}

// -----

func.func @alias_operand(%a0: tensor<f32>) {
  // expected-error @+1 {{alias 0 names an operand that the op does not have}}
  "stablehlo.custom_call"(%a0) <{call_target_name = "f", output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 1, operand_tuple_indices = []>]}> : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @alias_types(%a0: tensor<f32>) {
  // expected-error @+1 {{alias 0 joins a tensor<f32> to a tensor<i32>}}
  "stablehlo.custom_call"(%a0) <{call_target_name = "f", output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]}> : (tensor<f32>) -> tensor<i32>
  return
}

// -----

func.func @config_for_version() {
  // expected-error @+1 {{with api_version 1, backend_config must be a string}}
  "stablehlo.custom_call"() <{call_target_name = "f", backend_config = {size = 1}}> : () -> ()
  return
}
