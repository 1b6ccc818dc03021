// RUN: quant-opt %s -quant-convert-tf-xla-op-to-tf-op | FileCheck %s
// RUN: quant-opt %s -quant-convert-tf-xla-op-to-tf-op -o %t.mlir
// RUN: quant-run %s --entry=dot_with_unsorted_batch_axes --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=dot_with_unsorted_batch_axes --random-inputs --expect=%t.npy
// RUN: quant-run %s --entry=gather_of_one_slice --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=gather_of_one_slice --random-inputs --expect=%t.npy

// Contracts [3] with [0]; the batch axes [1, 0] go with [2, 3].
// CHECK-LABEL: @dot_with_unsorted_batch_axes
// CHECK-NEXT:  %[[Y:.+]] = "tf.Einsum"(%arg0, %arg1) <{equation = "abcd,deba->bace"}>
// CHECK-NEXT:  return %[[Y]]
func.func @dot_with_unsorted_batch_axes(%x: tensor<2x3x4x5xf32>, %w: tensor<5x6x3x2xf32>) -> tensor<3x2x4x6xf32> {
  %y = "tf.XlaDotV2"(%x, %w) {dimension_numbers = "\0A\01\03\12\01\00\1A\02\01\00\22\02\02\03", precision_config = ""} : (tensor<2x3x4x5xf32>, tensor<5x6x3x2xf32>) -> tensor<3x2x4x6xf32>
  return %y : tensor<3x2x4x6xf32>
}

// CHECK-LABEL: @widening_dot_is_kept
// CHECK-NEXT:  "tf.XlaDotV2"
func.func @widening_dot_is_kept(%x: tensor<2x3xi8>, %w: tensor<3x2xi8>) -> tensor<2x2xi32> {
  %y = "tf.XlaDotV2"(%x, %w) {dimension_numbers = "\0A\01\01\12\01\00", precision_config = ""} : (tensor<2x3xi8>, tensor<3x2xi8>) -> tensor<2x2xi32>
  return %y : tensor<2x2xi32>
}

// The indices are for the axes [2, 1], and axis 1 collapses.
// CHECK-LABEL: @gather_of_one_slice
// CHECK-DAG:   %[[SHAPE:.+]] = "tf.Const"() <{value = dense<[-1, 4]>
// CHECK:       %[[SLICE:.+]] = "tf.Slice"(%arg0, {{.*}} -> tensor<3x1x4xf32>
// CHECK-NEXT:  %[[Y:.+]] = "tf.Reshape"(%[[SLICE]], %[[SHAPE]])
// CHECK-NEXT:  return %[[Y]]
func.func @gather_of_one_slice(%x: tensor<7x2x9xf32>) -> tensor<3x4xf32> {
  %start = "tf.Const"() {value = dense<[5, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %sizes = "tf.Const"() {value = dense<[3, 1, 4]> : tensor<3xi32>} : () -> tensor<3xi32>
  %y = "tf.XlaGather"(%x, %start, %sizes) {dimension_numbers = "\0A\02\00\01\12\01\01\1A\02\02\01", indices_are_sorted = false} : (tensor<7x2x9xf32>, tensor<2xi32>, tensor<3xi32>) -> tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}

// CHECK-LABEL: @gather_of_unknown_sizes
// CHECK:       %[[Y:.+]] = "tf.Squeeze"({{.*}}) <{squeeze_dims = [1]}>
// CHECK-NEXT:  return %[[Y]]
func.func @gather_of_unknown_sizes(%x: tensor<7x2x9xf32>, %start: tensor<2xi32>, %sizes: tensor<3xi32>) -> tensor<?x?xf32> {
  %y = "tf.XlaGather"(%x, %start, %sizes) {dimension_numbers = "\0A\02\00\01\12\01\01\1A\02\02\01", indices_are_sorted = false} : (tensor<7x2x9xf32>, tensor<2xi32>, tensor<3xi32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CHECK-LABEL: @gather_of_many_slices_is_kept
// CHECK-NEXT:  "tf.XlaGather"
func.func @gather_of_many_slices_is_kept(%x: tensor<7xf32>, %starts: tensor<5x1xi32>, %sizes: tensor<1xi32>) -> tensor<5xf32> {
  %y = "tf.XlaGather"(%x, %starts, %sizes) {dimension_numbers = "\12\01\00\1A\01\00\20\01", indices_are_sorted = false} : (tensor<7xf32>, tensor<5x1xi32>, tensor<1xi32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: @gather_that_xla_clamps
// CHECK:       tf.XlaGather
func.func @gather_that_xla_clamps(%x: tensor<7x1x9xf32>) -> tensor<3x4xf32> {
  %starts = "tf.Const"() {value = dense<[5, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %sizes = "tf.Const"() {value = dense<[3, 1, 4]> : tensor<3xi32>} : () -> tensor<3xi32>
  %y = "tf.XlaGather"(%x, %starts, %sizes) {dimension_numbers = "\0A\02\00\01\12\01\01\1A\02\02\01", indices_are_sorted = false} : (tensor<7x1x9xf32>, tensor<2xi32>, tensor<3xi32>) -> tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}

// CHECK-LABEL: @start_on_a_dynamic_axis_may_be_clamped
// CHECK:       "tf.XlaGather"
func.func @start_on_a_dynamic_axis_may_be_clamped(%x: tensor<7x?x9xf32>) -> tensor<3x4xf32> {
  %start = "tf.Const"() {value = dense<[5, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %sizes = "tf.Const"() {value = dense<[3, 1, 4]> : tensor<3xi32>} : () -> tensor<3xi32>
  %y = "tf.XlaGather"(%x, %start, %sizes) {dimension_numbers = "\0A\02\00\01\12\01\01\1A\02\02\01", indices_are_sorted = false} : (tensor<7x?x9xf32>, tensor<2xi32>, tensor<3xi32>) -> tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}
