// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @gather_rank(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{offset_dims, collapsed_slice_dims and operand_batching_dims must have 2 entries together (C1)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_vector_axis(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{index_vector_dim must be from 0 to 2, not 3 (C2)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 3>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_vector_size(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{start_index_map [0, 1] must have 1 entry (C3)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_offsets_unsorted(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{offset_dims [2, 1] must be ascending (C4)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [2, 1], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_offset_axis(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{offset_dims names the axis 2, but the rank is 2 (C5)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_collapses_a_batch_axis(%a0: tensor<2x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{the axis 0 is repeated in the collapsed and batching axes (C6)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @gather_collapsed_unsorted(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{collapsed_slice_dims [1, 0] must be ascending (C7)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1, 0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_collapsed_axis(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{collapsed_slice_dims names the axis 2, but the rank is 2 (C8)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [2], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_collapsed_size(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{slice_sizes [2, 3] must be at most 1 at axis 0, which is dropped (C9)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 2, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_batch_axis(%a0: tensor<2x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{operand_batching_dims names the axis 2, but the rank is 2 (C11)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [2], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @gather_batch_slice(%a0: tensor<2x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{slice_sizes [2, 1] must be at most 1 at axis 0, which is dropped (C12)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 2, 1>}> : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @gather_indices_batch_repeated(%a0: tensor<2x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{the axis 0 is repeated in start_indices_batching_dims (C13)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0, 0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @gather_indices_batch_axis(%a0: tensor<2x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{start_indices_batching_dims names the axis 2, but the rank is 2 (C14)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [2], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @gather_batches_the_vector(%a0: tensor<2x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{start_indices_batching_dims must not hold index_vector_dim (C15)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @gather_batch_unpaired(%a0: tensor<2x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{start_indices_batching_dims [] must have 1 entry (C16)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @gather_batch_sizes(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{the batch sizes are [4] in the operand, but [2] in the indices (C17)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_indexes_a_batch_axis(%a0: tensor<2x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{the axis 0 is repeated in the indexed and batching axes (C18)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @gather_indexed_axis(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{start_index_map names the axis 2, but the rank is 2 (C19)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [2], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_size_count(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{slice_sizes [1] must have 2 entries (C20)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_size(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{slice_sizes [1, 4] do not fit into [4, 3] (C21)}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 4>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_result(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>) {
  // expected-error @+1 {{result 0 must be a tensor<2x2xf32>, not a tensor<2x3xf32>}}
  "stablehlo.gather"(%a0, %a1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dynamic_gather_size_count(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>, %a2: tensor<3xi32>) {
  // expected-error @+1 {{slice_sizes [?, ?, ?] must have 2 entries (C20)}}
  "stablehlo.dynamic_gather"(%a0, %a1, %a2) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}> : (tensor<4x3xf32>, tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x?xf32>
  return
}

// -----

func.func @scatter_inputs_differ(%a0: tensor<4x3xf32>, %a1: tensor<5x3xf32>, %a2: tensor<2x1xi32>, %a3: tensor<2x3xf32>, %a4: tensor<2x3xf32>) {
  // expected-error @+1 {{operands 0 and 1 differ in shape: tensor<4x3xf32> and tensor<5x3xf32> (C1)}}
  "stablehlo.scatter"(%a0, %a1, %a2, %a3, %a4) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>, %p2: tensor<f32>, %p3: tensor<f32>):
    stablehlo.return %p0, %p0 : tensor<f32>, tensor<f32>
  }) : (tensor<4x3xf32>, tensor<5x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>, tensor<2x3xf32>) -> (tensor<4x3xf32>, tensor<5x3xf32>)
  return
}

// -----

func.func @scatter_rank(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>, %a2: tensor<2x3xf32>) {
  // expected-error-re @+1 {{update_window_dims, inserted_window_dims and{{.*}}(C2)}}
  "stablehlo.scatter"(%a0, %a1, %a2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @scatter_window_too_large(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>, %a2: tensor<2x4xf32>) {
  // expected-error @+1 {{the updates must have the shape [2, 3], or smaller windows, not [2, 4] (C4)}}
  "stablehlo.scatter"(%a0, %a1, %a2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4x3xf32>, tensor<2x1xi32>, tensor<2x4xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @scatter_too_few_updates(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>, %a2: tensor<1x3xf32>) {
  // expected-error @+1 {{the updates must have the shape [2, 3], or smaller windows, not [1, 3] (C4)}}
  "stablehlo.scatter"(%a0, %a1, %a2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4x3xf32>, tensor<2x1xi32>, tensor<1x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @scatter_result_count(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>, %a2: tensor<2x3xf32>) {
  // expected-error @+1 {{needs one or more inputs, and as many updates and results (C5)}}
  "stablehlo.scatter"(%a0, %a1, %a2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> ()
  return
}

// -----

func.func @scatter_update_elements(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>, %a2: tensor<2x3xi32>) {
  // expected-error @+1 {{the region's tensor<f32> cannot start from tensor<i32> (C6)}}
  "stablehlo.scatter"(%a0, %a1, %a2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4x3xf32>, tensor<2x1xi32>, tensor<2x3xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @scatter_region(%a0: tensor<4x3xf32>, %a1: tensor<2x1xi32>, %a2: tensor<2x3xf32>) {
  // expected-error @+1 {{the region must take 2 values and return 1, but takes 1 and returns 1 (C23)}}
  "stablehlo.scatter"(%a0, %a1, %a2) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p0: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}
