// RUN: quant-opt %s -quant-prepare-lifting | FileCheck %s --implicit-check-not=tf.Einsum
// RUN: quant-opt %s -quant-prepare-lifting=target-opset=XLA | FileCheck %s --check-prefix=XLA
// XLA-NOT: tf.BatchMatMulV2

// RUN: quant-opt %s -quant-prepare-lifting -o %t.mlir
// DEFINE: %{entry} =
// DEFINE: %{same} = quant-run %s --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %t.mlir --entry=%{entry} --random-inputs --expect=%t.npy > /dev/null
// REDEFINE: %{entry} = dense
// RUN: %{same}
// REDEFINE: %{entry} = attention
// RUN: %{same}
// REDEFINE: %{entry} = run_with_dynamic_sizes
// RUN: %{same}
// REDEFINE: %{entry} = one_operand
// RUN: %{same}

// CHECK-LABEL: @dense
// CHECK-NEXT:  %[[Y:.+]] = "tf.BatchMatMulV2"(%arg0, %arg1)
// CHECK-NEXT:  return %[[Y]]
func.func @dense(%x: tensor<2x5x3xf32>, %w: tensor<3x4xf32>) -> tensor<2x5x4xf32> {
  %y = "tf.Einsum"(%x, %w) {equation = "...c,cd->...d"} : (tensor<2x5x3xf32>, tensor<3x4xf32>) -> tensor<2x5x4xf32>
  return %y : tensor<2x5x4xf32>
}

// CHECK-LABEL: @attention
// CHECK:       %[[Q:.+]] = "tf.Transpose"(%arg0, {{.*}} -> tensor<2x3x5x4xf32>
// CHECK-NEXT:  %[[K:.+]] = "tf.Transpose"(%arg1, {{.*}} -> tensor<2x3x4x6xf32>
// CHECK-NEXT:  %[[SCORES:.+]] = "tf.BatchMatMulV2"(%[[Q]], %[[K]])
// CHECK-NEXT:  "tf.Transpose"(%[[SCORES]], {{.*}} -> tensor<2x3x6x5xf32>
func.func @attention(%q: tensor<2x5x3x4xf32>, %k: tensor<2x6x3x4xf32>) -> tensor<2x3x6x5xf32> {
  %y = "tf.Einsum"(%q, %k) {equation = "bqhd,bkhd->bhkq"} : (tensor<2x5x3x4xf32>, tensor<2x6x3x4xf32>) -> tensor<2x3x6x5xf32>
  return %y : tensor<2x3x6x5xf32>
}

// CHECK-LABEL: @heads_with_dynamic_sizes
// CHECK:       %[[W:.+]] = "tf.Reshape"(%arg1, {{.*}} -> tensor<3x8xf32>
// CHECK-NEXT:  %[[FLAT:.+]] = "tf.BatchMatMulV2"(%arg0, %[[W]])
// CHECK:       %[[SHAPE:.+]] = "tf.Concat"
// CHECK-NEXT:  "tf.Reshape"(%[[FLAT]], %[[SHAPE]]) {{.*}} -> tensor<?x?x2x4xf32>
func.func @heads_with_dynamic_sizes(%x: tensor<?x?x3xf32>, %w: tensor<3x2x4xf32>) -> tensor<?x?x2x4xf32> {
  %y = "tf.Einsum"(%x, %w) {equation = "btc,chd->bthd"} : (tensor<?x?x3xf32>, tensor<3x2x4xf32>) -> tensor<?x?x2x4xf32>
  return %y : tensor<?x?x2x4xf32>
}

// CHECK-LABEL: @merged_with_dynamic_sizes
// CHECK:       %[[SIZES:.+]] = "tf.UnsortedSegmentProd"
// CHECK-NEXT:  %[[X:.+]] = "tf.Reshape"(%arg0, %[[SIZES]]) {{.*}} -> tensor<?x?x4xf32>
// CHECK-NEXT:  %[[FLAT:.+]] = "tf.BatchMatMulV2"(%[[X]], %arg1)
// CHECK:       "tf.Reshape"(%[[FLAT]], {{.*}} -> tensor<?x?x?x5xf32>
func.func @merged_with_dynamic_sizes(%x: tensor<?x?x?x4xf32>, %w: tensor<?x4x5xf32>) -> tensor<?x?x?x5xf32> {
  %y = "tf.Einsum"(%x, %w) {equation = "abcd,ade->abce"} : (tensor<?x?x?x4xf32>, tensor<?x4x5xf32>) -> tensor<?x?x?x5xf32>
  return %y : tensor<?x?x?x5xf32>
}

func.func @run_with_dynamic_sizes(%x: tensor<2x3x6x4xf32>, %w: tensor<2x4x5xf32>) -> tensor<?x?x?x5xf32> {
  %y = "tf.PartitionedCall"(%x, %w) {f = @merged_with_dynamic_sizes} : (tensor<2x3x6x4xf32>, tensor<2x4x5xf32>) -> tensor<?x?x?x5xf32>
  return %y : tensor<?x?x?x5xf32>
}

// CHECK-LABEL: @one_operand
// CHECK:       %[[SUM:.+]] = "tf.Sum"(%arg0
// CHECK-NEXT:  "tf.Transpose"(%[[SUM]]
func.func @one_operand(%x: tensor<2x3x4xf32>) -> tensor<4x2xf32> {
  %y = "tf.Einsum"(%x) {equation = "abc->ca"} : (tensor<2x3x4xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

// CHECK-LABEL: @no_matrix_product
// CHECK-NEXT:  "tf.Einsum"
// CHECK-NEXT:  "tf.Einsum"
func.func @no_matrix_product(%x: tensor<2x2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %sum = "tf.Einsum"(%x, %x) {equation = "ab,bc->c"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2xf32>
  %diagonal = "tf.Einsum"(%x) {equation = "aa->a"} : (tensor<2x2xf32>) -> tensor<2xf32>
  return %sum, %diagonal : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @no_numbers_of_one_type
// CHECK-COUNT-3: "tf.Einsum"
!q = tensor<2x2x!quant.uniform<i8:f32, 0.5>>
func.func @no_numbers_of_one_type(%q: !q, %f: tensor<2x2xf32>, %h: tensor<2x2xf16>, %p: tensor<2xi1>) -> (!q, tensor<2x2xf32>, tensor<i1>) {
  %quantized = "tf.Einsum"(%q, %q) {equation = "ab,bc->ac"} : (!q, !q) -> !q
  %mixed = "tf.Einsum"(%f, %h) {equation = "ab,bc->ac"} : (tensor<2x2xf32>, tensor<2x2xf16>) -> tensor<2x2xf32>
  %flag = "tf.Einsum"(%p) {equation = "a->"} : (tensor<2xi1>) -> tensor<i1>
  return %quantized, %mixed, %flag : !q, tensor<2x2xf32>, tensor<i1>
}

// A reference to a variable counts as its elements, and the new ops give plain tensors.
// CHECK-LABEL: @reference_operand
// CHECK:       %[[W:.+]] = "tf.Transpose"(%arg1, {{.*}} -> tensor<3x4xf32>
// CHECK:       "tf.BatchMatMulV2"(%arg0, %[[W]]) {{.*}} -> tensor<2x4xf32>
func.func private @reference_operand(%x: tensor<2x3xf32>, %w: tensor<4x3x!tf_type.f32ref>) -> tensor<2x4xf32> {
  %y = "tf.Einsum"(%x, %w) {equation = "ab,cb->ac"} : (tensor<2x3xf32>, tensor<4x3x!tf_type.f32ref>) -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}
