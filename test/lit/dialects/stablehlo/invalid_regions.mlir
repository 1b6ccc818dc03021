// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @reduce_inputs_differ(%a0: tensor<2xf32>, %a1: tensor<3xf32>, %a2: tensor<f32>, %a3: tensor<f32>) {
  // expected-error @+1 {{operands 0 and 1 differ in shape: tensor<2xf32> and tensor<3xf32> (C1)}}
  "stablehlo.reduce"(%a0, %a1, %a2, %a3) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>, %p2: tensor<f32>, %p3: tensor<f32>):
    stablehlo.return %p0, %p0 : tensor<f32>, tensor<f32>
  }) : (tensor<2xf32>, tensor<3xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return
}

// -----

func.func @reduce_result_count(%a0: tensor<2xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{needs one or more inputs, and as many initial values and results (C3)}}
  "stablehlo.reduce"(%a0, %a1) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<2xf32>, tensor<f32>) -> ()
  return
}

// -----

func.func @reduce_axis(%a0: tensor<2xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{dimensions names the axis 1, but the rank is 1 (C4)}}
  "stablehlo.reduce"(%a0, %a1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @reduce_repeated(%a0: tensor<2xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{the axis 0 is repeated in dimensions (C5)}}
  "stablehlo.reduce"(%a0, %a1) <{dimensions = array<i64: 0, 0>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @reduce_arity(%a0: tensor<2xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{the region must take 2 values and return 1, but takes 1 and returns 1 (C6)}}
  "stablehlo.reduce"(%a0, %a1) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @reduce_mixed_arguments(%a0: tensor<2xf32>, %a1: tensor<f32>) {
  // expected-error-re @+1 {{the region must combine two tensors into one of the same{{.*}}(C6)}}
  "stablehlo.reduce"(%a0, %a1) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<i32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @reduce_narrows_the_start(%a0: tensor<2xi8>, %a1: tensor<i32>) {
  // expected-error @+1 {{the region's tensor<i8> cannot start from tensor<i32> (C6)}}
  "stablehlo.reduce"(%a0, %a1) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<i8>, %p1: tensor<i8>):
    stablehlo.return %p0 : tensor<i8>
  }) : (tensor<2xi8>, tensor<i32>) -> tensor<i8>
  return
}

// -----

func.func @reduce_narrows_the_input(%a0: tensor<2xi32>, %a1: tensor<i8>) {
  // expected-error @+1 {{the region's tensor<i8> cannot take the elements of tensor<2xi32> (C6)}}
  "stablehlo.reduce"(%a0, %a1) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<i8>, %p1: tensor<i8>):
    stablehlo.return %p0 : tensor<i8>
  }) : (tensor<2xi32>, tensor<i8>) -> tensor<i8>
  return
}

// -----

func.func @reduce_result_elements(%a0: tensor<2xi8>, %a1: tensor<i8>) {
  // expected-error @+1 {{result 0 must be a tensor<i32>, not a tensor<i8>}}
  "stablehlo.reduce"(%a0, %a1) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<i32>, %p1: tensor<i32>):
    stablehlo.return %p0 : tensor<i32>
  }) : (tensor<2xi8>, tensor<i8>) -> tensor<i8>
  return
}

// -----

func.func @window_count(%a0: tensor<4x4xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{window_dimensions [2] must have 2 entries (C4)}}
  "stablehlo.reduce_window"(%a0, %a1) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4x4xf32>, tensor<f32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @window_empty(%a0: tensor<4xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{window_dimensions [0] must be at least 1 (C5)}}
  "stablehlo.reduce_window"(%a0, %a1) <{window_dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @window_stride(%a0: tensor<4xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{window_strides [0] must be at least 1 (C7)}}
  "stablehlo.reduce_window"(%a0, %a1) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 0>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @window_base_dilation(%a0: tensor<4xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{base_dilations [0] must be at least 1 (C9)}}
  "stablehlo.reduce_window"(%a0, %a1) <{window_dimensions = array<i64: 2>, base_dilations = array<i64: 0>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @window_dilation_count(%a0: tensor<4xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{window_dilations [1, 1] must have 1 entry (C10)}}
  "stablehlo.reduce_window"(%a0, %a1) <{window_dimensions = array<i64: 2>, window_dilations = array<i64: 1, 1>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @window_padding(%a0: tensor<4xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{padding must have the shape [1, 2], not [2] (C12)}}
  "stablehlo.reduce_window"(%a0, %a1) <{window_dimensions = array<i64: 2>, padding = dense<0> : tensor<2xi64>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @window_result(%a0: tensor<4xf32>, %a1: tensor<f32>) {
  // expected-error @+1 {{result 0 must be a tensor<2xf32>, not a tensor<3xf32>}}
  "stablehlo.reduce_window"(%a0, %a1) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 2>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @scatter_source(%a0: tensor<4xf32>, %a1: tensor<2xf32>, %a2: tensor<f32>) {
  // expected-error @+1 {{the source must have an element for each window, [3], not [2] (C2)}}
  "stablehlo.select_and_scatter"(%a0, %a1, %a2) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    %r0 = stablehlo.custom_call @any() : () -> tensor<i1>
    stablehlo.return %r0 : tensor<i1>
  }, {
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>, tensor<2xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @select_gives_no_truth(%a0: tensor<4xf32>, %a1: tensor<3xf32>, %a2: tensor<f32>) {
  // expected-error @+1 {{region 0 must return one tensor<i1> (C9)}}
  "stablehlo.select_and_scatter"(%a0, %a1, %a2) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }, {
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>, tensor<3xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @scatter_arity(%a0: tensor<4xf32>, %a1: tensor<3xf32>, %a2: tensor<f32>) {
  // expected-error @+1 {{the region must take 2 values and return 1, but takes 1 and returns 1 (C10)}}
  "stablehlo.select_and_scatter"(%a0, %a1, %a2) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    %r0 = stablehlo.custom_call @any() : () -> tensor<i1>
    stablehlo.return %r0 : tensor<i1>
  }, {
  ^bb0(%p0: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<4xf32>, tensor<3xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @map_shapes(%a0: tensor<2xf32>, %a1: tensor<3xf32>) {
  // expected-error @+1 {{operands 0 and 1 differ in shape: tensor<2xf32> and tensor<3xf32> (C1)}}
  "stablehlo.map"(%a0, %a1) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @map_axes(%a0: tensor<2xf32>) {
  // expected-error @+1 {{dimensions must list all axes in order, not [] (C3)}}
  "stablehlo.map"(%a0) <{dimensions = array<i64>}> ({
  ^bb0(%p0: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @map_argument(%a0: tensor<2xf32>) {
  // expected-error @+1 {{argument 0 of the region must be a tensor<f32>, not tensor<f16> (C4)}}
  "stablehlo.map"(%a0) <{dimensions = array<i64: 0>}> ({
  ^bb0(%p0: tensor<f16>):
    stablehlo.return %p0 : tensor<f16>
  }) : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @sort_shapes(%a0: tensor<2xf32>, %a1: tensor<3xf32>) {
  // expected-error @+1 {{operands 0 and 1 differ in shape: tensor<2xf32> and tensor<3xf32> (C3)}}
  "stablehlo.sort"(%a0, %a1) ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>, %p2: tensor<f32>, %p3: tensor<f32>):
    %r0 = stablehlo.custom_call @any() : () -> tensor<i1>
    stablehlo.return %r0 : tensor<i1>
  }) : (tensor<2xf32>, tensor<3xf32>) -> (tensor<2xf32>, tensor<3xf32>)
  return
}

// -----

func.func @sort_axis(%a0: tensor<2xf32>) {
  // expected-error @+1 {{dimension is -2, but the rank is 1 (C4)}}
  "stablehlo.sort"(%a0) <{dimension = -2 : i64}> ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    %r0 = stablehlo.custom_call @any() : () -> tensor<i1>
    stablehlo.return %r0 : tensor<i1>
  }) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @sort_gives_no_truth(%a0: tensor<2xf32>) {
  // expected-error @+1 {{region 0 must return one tensor<i1> (C5)}}
  "stablehlo.sort"(%a0) ({
  ^bb0(%p0: tensor<f32>, %p1: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @if_vector(%a0: tensor<2xi1>) {
  // expected-error @+1 {{must choose by a scalar, not a tensor<2xi1>}}
  "stablehlo.if"(%a0) ({
    stablehlo.return
  }, {
    stablehlo.return
  }) : (tensor<2xi1>) -> ()
  return
}

// -----

func.func @if_arguments(%a0: tensor<i1>) {
  // expected-error @+1 {{branch 0 must take no arguments (C1)}}
  "stablehlo.if"(%a0) ({
  ^bb0(%p0: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }, {
    %r0 = stablehlo.custom_call @any() : () -> tensor<f32>
    stablehlo.return %r0 : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @if_branches_differ(%a0: tensor<i1>) {
  // expected-error @+1 {{result 0 is a tensor<f32>, but a branch returns a tensor<i32> (C2)}}
  "stablehlo.if"(%a0) ({
    %r0 = stablehlo.custom_call @any() : () -> tensor<f32>
    stablehlo.return %r0 : tensor<f32>
  }, {
    %r0 = stablehlo.custom_call @any() : () -> tensor<i32>
    stablehlo.return %r0 : tensor<i32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @case_result_count(%a0: tensor<i32>) {
  // expected-error @+1 {{has 1 results, but a branch returns 0 values (C4)}}
  "stablehlo.case"(%a0) ({
    stablehlo.return
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @while_condition_takes(%a0: tensor<f32>) {
  // expected-error @+1 {{result 0 is a tensor<f32>, but the condition takes a tensor<i32> (C1)}}
  "stablehlo.while"(%a0) ({
  ^bb0(%p0: tensor<i32>):
    %r0 = stablehlo.custom_call @any() : () -> tensor<i1>
    stablehlo.return %r0 : tensor<i1>
  }, {
  ^bb0(%p0: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @while_condition_gives(%a0: tensor<f32>) {
  // expected-error @+1 {{region 0 must return one tensor<i1> (C1)}}
  "stablehlo.while"(%a0) ({
  ^bb0(%p0: tensor<f32>):
    %r0 = stablehlo.custom_call @any() : () -> tensor<1xi1>
    stablehlo.return %r0 : tensor<1xi1>
  }, {
  ^bb0(%p0: tensor<f32>):
    stablehlo.return %p0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @while_body_gives(%a0: tensor<f32>) {
  // expected-error @+1 {{result 0 is a tensor<f32>, but the body returns a tensor<i32> (C2)}}
  "stablehlo.while"(%a0) ({
  ^bb0(%p0: tensor<f32>):
    %r0 = stablehlo.custom_call @any() : () -> tensor<i1>
    stablehlo.return %r0 : tensor<i1>
  }, {
  ^bb0(%p0: tensor<f32>):
    %r0 = stablehlo.custom_call @any() : () -> tensor<i32>
    stablehlo.return %r0 : tensor<i32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @tuple_type(%a0: tensor<2xf32>) {
  // expected-error @+1 {{result 0 must be a tuple<tensor<2xf32>>, not a tuple<tensor<?xf32>>}}
  "stablehlo.tuple"(%a0) : (tensor<2xf32>) -> tuple<tensor<?xf32>>
  return
}

// -----

func.func @tuple_index(%a0: tuple<tensor<f32>>) {
  // expected-error @+1 {{tuple<tensor<f32>> has no element 1 (C1)}}
  "stablehlo.get_tuple_element"(%a0) <{index = 1 : i32}> : (tuple<tensor<f32>>) -> tensor<f32>
  return
}

// -----

func.func @barrier_type(%a0: tensor<2xf32>) {
  // expected-error @+1 {{result 0 must be a tensor<2xf32>, not a tensor<?xf32>}}
  "stablehlo.optimization_barrier"(%a0) : (tensor<2xf32>) -> tensor<?xf32>
  return
}
