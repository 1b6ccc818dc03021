// RUN: quant-opt %s -quant-convert-to-tfl --split-input-file --verify-numerics \
// RUN:   | FileCheck %s --implicit-check-not=stablehlo.

// Indices repeat and lie outside, where the last update counts and none does.
// CHECK-LABEL: @rows_are_set_and_added
// CHECK-DAG:   "tfl.unsorted_segment_max"
// CHECK-DAG:   "tfl.unsorted_segment_sum"
func.func @rows_are_set_and_added(%x: tensor<3x2x4xf32>, %i: tensor<6x2xi32> {numerics.range = [-1, 4]}, %y: tensor<2x6xf32>) -> (tensor<3x2x4xf32>, tensor<3x2x4xf32>) {
  %0 = "stablehlo.scatter"(%x, %i, %y) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [0, 2], scatter_dims_to_operand_dims = [2, 0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) : (tensor<3x2x4xf32>, tensor<6x2xi32>, tensor<2x6xf32>) -> tensor<3x2x4xf32>
  %1 = "stablehlo.scatter"(%x, %i, %y) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [0, 2], scatter_dims_to_operand_dims = [2, 0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    %sum = stablehlo.add %old, %new : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<3x2x4xf32>, tensor<6x2xi32>, tensor<2x6xf32>) -> tensor<3x2x4xf32>
  return %0, %1 : tensor<3x2x4xf32>, tensor<3x2x4xf32>
}

// -----

// CHECK-LABEL: @window_may_stick_out
// CHECK:       %[[WIDE:.+]] = "tfl.pad"(%arg0,
// CHECK:       "tfl.dynamic_update_slice"(%[[WIDE]],
func.func @window_may_stick_out(%x: tensor<2x5xf32>, %i: tensor<1xi32> {numerics.range = [-4, 6]}, %y: tensor<2x3xf32>) -> tensor<2x5xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %y) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1], scatter_dims_to_operand_dims = [1]>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    %larger = stablehlo.maximum %old, %new : tensor<f32>
    stablehlo.return %larger : tensor<f32>
  }) : (tensor<2x5xf32>, tensor<1xi32>, tensor<2x3xf32>) -> tensor<2x5xf32>
  return %0 : tensor<2x5xf32>
}

// -----

// CHECK-LABEL: @window_within_is_one_op
// CHECK:       %[[Y:.+]] = "tfl.dynamic_update_slice"(%arg0, %arg1,
// CHECK-NEXT:  return %[[Y]]
func.func @window_within_is_one_op(%x: tensor<2x5xf32>, %y: tensor<2x3xf32>) -> tensor<2x5xf32> {
  %i = stablehlo.constant dense<2> : tensor<1xi32>
  %0 = "stablehlo.scatter"(%x, %i, %y) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1], scatter_dims_to_operand_dims = [1]>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) : (tensor<2x5xf32>, tensor<1xi32>, tensor<2x3xf32>) -> tensor<2x5xf32>
  return %0 : tensor<2x5xf32>
}

// -----

// CHECK-LABEL: @batch_axes_become_indices
// CHECK:       "tfl.gather_nd"
// CHECK:       "tfl.unsorted_segment_min"
func.func @batch_axes_become_indices(%x: tensor<4x3xi32>, %i: tensor<1x2x3xi32> {numerics.range = [-1, 4]}) -> tensor<4x3xi32> {
  %0 = "stablehlo.gather"(%x, %i) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], operand_batching_dims = [1], start_indices_batching_dims = [2], start_index_map = [0], index_vector_dim = 0>, slice_sizes = array<i64: 1, 1>}> : (tensor<4x3xi32>, tensor<1x2x3xi32>) -> tensor<2x3xi32>
  %y = stablehlo.reverse %0, dims = [0] : tensor<2x3xi32>
  %1 = "stablehlo.scatter"(%x, %i, %y) <{scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], input_batching_dims = [1], scatter_indices_batching_dims = [2], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>}> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    %smaller = stablehlo.minimum %old, %new : tensor<i32>
    stablehlo.return %smaller : tensor<i32>
  }) : (tensor<4x3xi32>, tensor<1x2x3xi32>, tensor<2x3xi32>) -> tensor<4x3xi32>
  return %1 : tensor<4x3xi32>
}

// -----

// CHECK-LABEL: @sort_by_a_computed_key
// CHECK:       "tfl.abs"(%arg0)
// CHECK:       %[[TOP:.+]]:2 = "tfl.topk_v2"
// CHECK-COUNT-2: "tfl.gather"(%{{.+}}, %[[TOP]]#1)
func.func @sort_by_a_computed_key(%x: tensor<6x2xi32> {numerics.range = [-3, 3]}, %y: tensor<6x2xf32>) -> (tensor<6x2xi32>, tensor<6x2xf32>) {
  %0:2 = "stablehlo.sort"(%x, %y) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<f32>, %d: tensor<f32>):
    %p = stablehlo.abs %a : tensor<i32>
    %q = stablehlo.abs %b : tensor<i32>
    %less = stablehlo.compare LT, %p, %q, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<6x2xi32>, tensor<6x2xf32>) -> (tensor<6x2xi32>, tensor<6x2xf32>)
  return %0#0, %0#1 : tensor<6x2xi32>, tensor<6x2xf32>
}

// -----

// CHECK-LABEL: @top_k
// CHECK:       %[[TOP:.+]]:2 = "tfl.topk_v2"
// CHECK:       "tfl.gather"(%arg0, %[[TOP]]#1)
func.func @top_k(%x: tensor<?x5xf32>) -> (tensor<?x3xf32>, tensor<?x3xi32>) {
  %values, %positions = chlo.top_k(%x, k = 3) : tensor<?x5xf32> -> (tensor<?x3xf32>, tensor<?x3xi32>)
  return %values, %positions : tensor<?x3xf32>, tensor<?x3xi32>
}

// -----

// The last of equal maxima has no builtin.
// RUN: sed 's/compare LT, %%i/compare GT, %%i/' %s | quant-opt -quant-convert-to-tfl --split-input-file \
// RUN:   | FileCheck %s --check-prefix=LAST --implicit-check-not=tfl.arg_max
// LAST: stablehlo.reduce(

// CHECK-LABEL: @first_maximum
// CHECK:       %[[Y:.+]] = "tfl.arg_max"(%arg0,
// CHECK-NEXT:  return %[[Y]]
func.func @first_maximum(%x: tensor<3x4xf32>) -> tensor<3xi32> {
  %positions = stablehlo.iota dim = 1 : tensor<3x4xi32>
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0:2 = stablehlo.reduce(%x init: %lowest), (%positions init: %zero) across dimensions = [1] : (tensor<3x4xf32>, tensor<3x4xi32>, tensor<f32>, tensor<i32>) -> (tensor<3xf32>, tensor<3xi32>)
    reducer(%a: tensor<f32>, %b: tensor<f32>) (%i: tensor<i32>, %j: tensor<i32>) {
    %wins = stablehlo.compare GT, %a, %b, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %equals = stablehlo.compare EQ, %a, %b, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %leads = stablehlo.compare LT, %i, %j, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %tie = stablehlo.and %equals, %leads : tensor<i1>
    %keeps = stablehlo.or %wins, %tie : tensor<i1>
    %value = stablehlo.select %wins, %a, %b : tensor<i1>, tensor<f32>
    %position = stablehlo.select %keeps, %i, %j : tensor<i1>, tensor<i32>
    stablehlo.return %value, %position : tensor<f32>, tensor<i32>
  }
  return %0#1 : tensor<3xi32>
}

// -----

// CHECK-LABEL: @three_branches
// CHECK:       "tfl.if"
// CHECK:       "tfl.sin"
// CHECK:       "tfl.if"
// CHECK:       "tfl.cos"
// CHECK:       "tfl.tanh"
func.func @three_branches(%i: tensor<i32> {numerics.range = [-1, 3]}, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "stablehlo.case"(%i) ({
    %y = stablehlo.sine %x : tensor<2xf32>
    stablehlo.return %y : tensor<2xf32>
  }, {
    %y = stablehlo.cosine %x : tensor<2xf32>
    stablehlo.return %y : tensor<2xf32>
  }, {
    %y = stablehlo.tanh %x : tensor<2xf32>
    stablehlo.return %y : tensor<2xf32>
  }) : (tensor<i32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// CHECK-LABEL: @positions_along_a_dynamic_axis
// CHECK:       "tfl.range"
func.func @positions_along_a_dynamic_axis(%sizes: tensor<2xi32> {numerics.input = dense<[2, 3]> : tensor<2xi32>}) -> tensor<2x?xf32> {
  %0 = stablehlo.dynamic_iota %sizes, dim = 1 : (tensor<2xi32>) -> tensor<2x?xf32>
  return %0 : tensor<2x?xf32>
}

// -----

// CHECK-LABEL: @top_k_in_an_artifact
// CHECK:       "tfl.topk_v2"
func.func @top_k_in_an_artifact(%x: tensor<?x5xi32>) -> tensor<?x2xi32> {
  %0:2 = stablehlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 2 : i64}} : (tensor<?x5xi32>) -> (tensor<?x2xi32>, tensor<?x2xi32>)
  return %0#1 : tensor<?x2xi32>
}

// -----

// CHECK-LABEL: @slices_of_a_dynamic_batch
// CHECK-DAG:   "tfl.slice"(%arg0,
// CHECK-DAG:   "tfl.strided_slice"(%arg0,
func.func @slices_of_a_dynamic_batch(%x: tensor<?x5xf32>, %i: tensor<1xi32> {numerics.range = [-2, 6]}) -> (tensor<?xf32>, tensor<?x2xf32>) {
  %batch = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x5xf32>) -> tensor<i32>
  %rows = stablehlo.reshape %batch : (tensor<i32>) -> tensor<1xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %five = stablehlo.constant dense<5> : tensor<1xi32>
  %sizes = stablehlo.concatenate %rows, %one, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %0 = "stablehlo.dynamic_gather"(%x, %i, %sizes) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1]>}> : (tensor<?x5xf32>, tensor<1xi32>, tensor<2xi32>) -> tensor<?xf32>
  %starts = stablehlo.constant dense<[0, 1]> : tensor<2xi32>
  %strides = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %limits = stablehlo.concatenate %rows, %five, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %1 = stablehlo.real_dynamic_slice %x, %starts, %limits, %strides : (tensor<?x5xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x2xf32>
  return %0, %1 : tensor<?xf32>, tensor<?x2xf32>
}
