// RUN: quant-run %s

// The expected values of the static ops are those that XLA computes.

func.func private @reshaping() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %reshaped = stablehlo.reshape %x : (tensor<2x3xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %reshaped, dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %transposed = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %transposed, dense<[[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi32>
  %reversed = stablehlo.reverse %x, dims = [1] : tensor<2x3xi32>
  check.expect_eq_const %reversed, dense<[[3, 2, 1], [6, 5, 4]]> : tensor<2x3xi32>
  %stacked = stablehlo.broadcast %x, sizes = [2] : (tensor<2x3xi32>) -> tensor<2x2x3xi32>
  check.expect_eq_const %stacked, dense<[[[1, 2, 3], [4, 5, 6]], [[1, 2, 3], [4, 5, 6]]]> : tensor<2x2x3xi32>
  %spread = stablehlo.broadcast_in_dim %x, dims = [2, 0] : (tensor<2x3xi32>) -> tensor<3x2x2xi32>
  check.expect_eq_const %spread, dense<[[[1, 4], [1, 4]], [[2, 5], [2, 5]], [[3, 6], [3, 6]]]> : tensor<3x2x2xi32>
  %iota = stablehlo.iota dim = 1 : tensor<2x3xf16>
  check.expect_almost_eq_const %iota, dense<[[0.0, 1.0, 2.0], [0.0, 1.0, 2.0]]> : tensor<2x3xf16>
  return
}

func.func private @slicing() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %nine = stablehlo.constant dense<9> : tensor<i32>
  %slice = stablehlo.slice %x [0:2, 0:3:2] : (tensor<2x3xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %slice, dense<[[1, 3], [4, 6]]> : tensor<2x2xi32>
  %joined = stablehlo.concatenate %x, %slice, dim = 1 : (tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<2x5xi32>
  check.expect_eq_const %joined, dense<[[1, 2, 3, 1, 3], [4, 5, 6, 4, 6]]> : tensor<2x5xi32>
  %padded = stablehlo.pad %x, %nine, low = [1, -1], high = [0, 0], interior = [0, 1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<3x4xi32>
  check.expect_eq_const %padded, dense<[[9, 9, 9, 9], [9, 2, 9, 3], [9, 5, 9, 6]]> : tensor<3x4xi32>
  return
}

func.func private @start_indices_move_until_the_slice_fits() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %patch = stablehlo.constant dense<[[0, 0]]> : tensor<1x2xi32>
  %before = stablehlo.constant dense<-4> : tensor<i64>
  %behind = stablehlo.constant dense<7> : tensor<i64>
  %slice = stablehlo.dynamic_slice %x, %before, %behind, sizes = [1, 2] : (tensor<2x3xi32>, tensor<i64>, tensor<i64>) -> tensor<1x2xi32>
  check.expect_eq_const %slice, dense<[[2, 3]]> : tensor<1x2xi32>
  %updated = stablehlo.dynamic_update_slice %x, %patch, %behind, %before : (tensor<2x3xi32>, tensor<1x2xi32>, tensor<i64>, tensor<i64>) -> tensor<2x3xi32>
  check.expect_eq_const %updated, dense<[[1, 2, 3], [0, 0, 6]]> : tensor<2x3xi32>
  return
}

func.func private @gather_clamps_its_indices() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %rows = stablehlo.constant dense<[5, 0, -1]> : tensor<3xi32>
  %y = "stablehlo.gather"(%x, %rows) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>}> : (tensor<2x3xi32>, tensor<3xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %y, dense<[[4, 5], [1, 2], [1, 2]]> : tensor<3x2xi32>
  %picks = stablehlo.constant dense<[1, 1, 0]> : tensor<3xi32>
  %picked = "stablehlo.torch_index_select"(%x, %picks) <{dim = 1 : i64, batch_dims = 0 : i64}> : (tensor<2x3xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %picked, dense<[[2, 2, 1], [5, 5, 4]]> : tensor<2x3xi32>
  return
}

func.func private @scatter_skips_indices_out_of_range() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %rows = stablehlo.constant dense<[1, 2, 1]> : tensor<3xi32>
  %updates = stablehlo.constant dense<[[10, 20], [30, 40], [50, 60]]> : tensor<3x2xi32>
  %add = "stablehlo.scatter"(%x, %rows, %updates) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<2x3xi32>, tensor<3xi32>, tensor<3x2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %add, dense<[[1, 2, 3], [64, 85, 6]]> : tensor<2x3xi32>
  %subtract = "stablehlo.scatter"(%x, %rows, %updates) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.subtract %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<2x3xi32>, tensor<3xi32>, tensor<3x2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %subtract, dense<[[1, 2, 3], [-56, -75, 6]]> : tensor<2x3xi32>
  return
}

func.func private @dynamic_ops_take_shapes_from_operands() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %shape = stablehlo.constant dense<[3, 2]> : tensor<2xi64>
  %ones = stablehlo.constant dense<[1, 1]> : tensor<2xi64>
  %zeros = stablehlo.constant dense<[0, 0]> : tensor<2xi64>
  %nine = stablehlo.constant dense<9> : tensor<i32>
  %reshaped = stablehlo.dynamic_reshape %x, %shape : (tensor<2x3xi32>, tensor<2xi64>) -> tensor<?x?xi32>
  %rows = stablehlo.get_dimension_size %reshaped, dim = 0 : (tensor<?x?xi32>) -> tensor<i32>
  check.expect_eq_const %rows, dense<3> : tensor<i32>
  %slice = stablehlo.real_dynamic_slice %reshaped, %ones, %shape, %ones : (tensor<?x?xi32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<2x1xi32>
  check.expect_eq_const %slice, dense<[[4], [6]]> : tensor<2x1xi32>
  %padded = stablehlo.dynamic_pad %slice, %nine, %zeros, %ones, %zeros : (tensor<2x1xi32>, tensor<i32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<3x2xi32>
  check.expect_eq_const %padded, dense<[[4, 9], [6, 9], [9, 9]]> : tensor<3x2xi32>
  %iota = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<2xi64>) -> tensor<3x2xi32>
  check.expect_eq_const %iota, dense<[[0, 0], [1, 1], [2, 2]]> : tensor<3x2xi32>
  %nines = stablehlo.dynamic_broadcast_in_dim %nine, %shape, dims = [] : (tensor<i32>, tensor<2xi64>) -> tensor<3x2xi32>
  check.expect_eq_const %nines, dense<9> : tensor<3x2xi32>
  %corner = "stablehlo.dynamic_gather"(%x, %ones, %ones) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}> : (tensor<2x3xi32>, tensor<2xi64>, tensor<2xi64>) -> tensor<2x1xi32>
  check.expect_eq_const %corner, dense<4> : tensor<2x1xi32>
  return
}

func.func private @a_bounded_axis_has_its_size_at_run_time() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %cut = stablehlo.set_dimension_size %x, %two, dim = 1 : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x?xi32, #stablehlo.bounds<?, 3>>
  %sums = stablehlo.reduce(%cut init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2x?xi32, #stablehlo.bounds<?, 3>>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %sums, dense<[3, 9]> : tensor<2xi32>
  return
}

func.func @main() {
  call @reshaping() : () -> ()
  call @slicing() : () -> ()
  call @start_indices_move_until_the_slice_fits() : () -> ()
  call @gather_clamps_its_indices() : () -> ()
  call @scatter_skips_indices_out_of_range() : () -> ()
  call @dynamic_ops_take_shapes_from_operands() : () -> ()
  call @a_bounded_axis_has_its_size_at_run_time() : () -> ()
  return
}
