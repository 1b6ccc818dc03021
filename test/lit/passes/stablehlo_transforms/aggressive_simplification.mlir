// RUN: quant-opt %s -stablehlo-aggressive-simplification --verify-numerics -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @neutral_constant_on_the_left
// CHECK-NEXT: %[[Y:.+]] = stablehlo.abs %arg0 {mhlo.sharding
// CHECK-NEXT: return %[[Y]]
func.func @neutral_constant_on_the_left(%x: tensor<2xf32>) -> tensor<2xf32> {
  %one = stablehlo.constant dense<1.0> : tensor<2xf32>
  %0 = stablehlo.abs %x : tensor<2xf32>
  %1 = stablehlo.multiply %one, %0 {mhlo.sharding = "{replicated}"} : tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @integers_cancel
// CHECK-NEXT: stablehlo.constant dense<0>
func.func @integers_cancel(%x: tensor<2xi32>) -> tensor<2xi32> {
  %0 = stablehlo.subtract %x, %x : tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: @floats_may_be_nan
// CHECK: stablehlo.subtract
// CHECK: stablehlo.multiply
func.func @floats_may_be_nan(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<2xf32>
  %0 = stablehlo.subtract %x, %x : tensor<2xf32>
  %1 = stablehlo.multiply %0, %zero : tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @all_bits_of_an_unsigned
// CHECK-NEXT: return %arg0
func.func @all_bits_of_an_unsigned(%x: tensor<2xui8>) -> tensor<2xui8> {
  %c = stablehlo.constant dense<255> : tensor<2xui8>
  %0 = stablehlo.and %x, %c : tensor<2xui8>
  return %0 : tensor<2xui8>
}

// CHECK-LABEL: @mirrored_comparison
// CHECK: stablehlo.compare GT, %arg0, %
func.func @mirrored_comparison(%x: tensor<2xi32>) -> tensor<2xi1> {
  %c = stablehlo.constant dense<3> : tensor<2xi32>
  %0 = stablehlo.compare LT, %c, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  return %0 : tensor<2xi1>
}

// CHECK-LABEL: @select_of_the_smaller
// CHECK-NEXT: stablehlo.minimum %arg0, %arg1
func.func @select_of_the_smaller(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %0 = stablehlo.compare LT, %x, %y : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  %1 = stablehlo.not %0 : tensor<2xi1>
  %2 = stablehlo.select %1, %y, %x : tensor<2xi1>, tensor<2xi32>
  return %2 : tensor<2xi32>
}

// CHECK-LABEL: @broadcast_that_permutes
// CHECK-NEXT: stablehlo.transpose %arg0, dims = [2, 0, 1]
func.func @broadcast_that_permutes(%x: tensor<2x3x4xf32>) -> tensor<4x2x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1, 2, 0] : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  return %0 : tensor<4x2x3xf32>
}

// CHECK-LABEL: @two_transposes
// CHECK-NEXT: stablehlo.transpose %arg0, dims = [1, 2, 0]
func.func @two_transposes(%x: tensor<2x3x4xf32>) -> tensor<3x4x2xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<2x3x4xf32>) -> tensor<3x2x4xf32>
  %1 = stablehlo.transpose %0, dims = [0, 2, 1] : (tensor<3x2x4xf32>) -> tensor<3x4x2xf32>
  return %1 : tensor<3x4x2xf32>
}

// CHECK-LABEL: @dynamic_iota_of_a_matrix
// CHECK: %[[ROW:.+]] = stablehlo.dynamic_iota {{.*}} -> tensor<?xi32>
// CHECK: stablehlo.dynamic_broadcast_in_dim %[[ROW]], %{{.+}}, dims = [1]
func.func @dynamic_iota_of_a_matrix(%x: tensor<?x?xf32>) -> tensor<?x?xi32> {
  %shape = shape.shape_of %x : tensor<?x?xf32> -> tensor<2xindex>
  %0 = stablehlo.dynamic_iota %shape, dim = 1 : (tensor<2xindex>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// CHECK-LABEL: @slice_of_two_parts
// CHECK-NEXT: %[[JOINED:.+]] = stablehlo.concatenate %arg1, %arg2,
// CHECK-NEXT: stablehlo.slice %[[JOINED]] [1:3]
func.func @slice_of_two_parts(%x: tensor<2xf32>, %y: tensor<2xf32>, %z: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.concatenate %x, %y, %z, dim = 0 : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<6xf32>
  %1 = stablehlo.slice %0 [3:5] : (tensor<6xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @gather_that_sticks_out
// CHECK-NEXT: stablehlo.slice %arg0 [3:4, 0:2]
func.func @gather_that_sticks_out(%x: tensor<4x2xf32>) -> tensor<2xf32> {
  %at = stablehlo.constant dense<9> : tensor<1xi32>
  %0 = "stablehlo.gather"(%x, %at) {dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [0]>, slice_sizes = array<i64: 1, 2>} : (tensor<4x2xf32>, tensor<1xi32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @padding_of_nothing
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg1
func.func @padding_of_nothing(%x: tensor<0xf32>, %v: tensor<f32>) -> tensor<2xf32> {
  %0 = stablehlo.pad %x, %v, low = [2], high = [0], interior = [0] : (tensor<0xf32>, tensor<f32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @reduction_across_nothing
// CHECK: %[[Y:.+]] = stablehlo.reduce
// CHECK-NEXT: return %arg0, %[[Y]]
func.func @reduction_across_nothing(%x: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [] : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  %1 = stablehlo.reduce(%x init: %one) applies stablehlo.add across dimensions = [] : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  return %0, %1 : tensor<2xi32>, tensor<2xi32>
}

// CHECK-LABEL: @unused_reduction
// CHECK: stablehlo.reduce(%arg1 init: %{{.+}}) applies stablehlo.maximum
func.func @unused_reduction(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<i32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0:2 = stablehlo.reduce(%x init: %zero), (%y init: %zero) across dimensions = [0] : (tensor<2xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>)
  reducer(%a: tensor<i32>, %b: tensor<i32>) (%c: tensor<i32>, %d: tensor<i32>) {
    %sum = stablehlo.add %a, %b : tensor<i32>
    %most = stablehlo.maximum %c, %d : tensor<i32>
    stablehlo.return %sum, %most : tensor<i32>, tensor<i32>
  }
  return %0#1 : tensor<i32>
}

// CHECK-LABEL: @unused_sort_input
// CHECK: "stablehlo.sort"(%arg1) <{dimension = 0
func.func @unused_sort_input(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %0:2 = "stablehlo.sort"(%x, %y) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %less = stablehlo.compare LT, %c, %d : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<2xi32>, tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>)
  return %0#1 : tensor<2xi32>
}

// CHECK-LABEL: @loop_invariant
// CHECK: %[[I:.+]] = stablehlo.while(%{{[^,]+}}) : tensor<i32>
// CHECK: stablehlo.compare LT, %{{.+}}, %arg0
// CHECK: return %arg0, %[[I]]
func.func @loop_invariant(%x: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%limit = %x, %i = %one) : tensor<i32>, tensor<i32>
  cond {
    %more = stablehlo.compare LT, %i, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %i : tensor<i32>
    stablehlo.return %limit, %next : tensor<i32>, tensor<i32>
  }
  return %0#0, %0#1 : tensor<i32>, tensor<i32>
}
