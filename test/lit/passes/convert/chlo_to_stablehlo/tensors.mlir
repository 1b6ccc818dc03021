// RUN: quant-opt %s -chlo-legalize-to-stablehlo -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir --implicit-check-not=chlo.

// Each function gives the same results before and after.
// DEFINE: %{entry} =
// DEFINE: %{tolerance} = 0
// DEFINE: %{compare} = quant-run %t.mlir --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %s --entry=%{entry} --random-inputs --expect=%t.npy --tolerance=%{tolerance}

// REDEFINE: %{entry} = same_shapes
// RUN: %{compare}
// CHECK-LABEL: @same_shapes(
// CHECK:       stablehlo.subtract %arg0, %arg1
func.func @same_shapes(%x: tensor<2x3xf32>, %w: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = chlo.broadcast_subtract %x, %w
      : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// REDEFINE: %{entry} = both_grow
// RUN: %{compare}
// CHECK-LABEL: @both_grow(
// CHECK:       %[[X:.+]] = stablehlo.broadcast_in_dim %arg0, dims = [0, 1]
// CHECK:       %[[Y:.+]] = stablehlo.broadcast_in_dim %arg1, dims = [1]
// CHECK:       stablehlo.divide %[[X]], %[[Y]]
func.func @both_grow(%x: tensor<2x1xf32>, %w: tensor<3xf32>) -> tensor<2x3xf32> {
  %y = chlo.broadcast_divide %x, %w
      : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// REDEFINE: %{entry} = named_axes
// RUN: %{compare}
// CHECK-LABEL: @named_axes(
// CHECK:       %[[Y:.+]] = stablehlo.broadcast_in_dim %arg1, dims = [0]
// CHECK:       stablehlo.compare {{ *}}GE, %arg0, %[[Y]]
func.func @named_axes(%x: tensor<3x3xf32>, %w: tensor<3xf32>) -> tensor<3x3xi1> {
  %y = chlo.broadcast_compare %x, %w
      {broadcast_dimensions = array<i64: 0>, comparison_direction = #chlo<comparison_direction GE>}
      : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xi1>
  return %y : tensor<3x3xi1>
}

// REDEFINE: %{entry} = select
// RUN: %{compare}
// CHECK-LABEL: @select(
// CHECK:       stablehlo.select
func.func @select(%p: tensor<4x1xi1>, %x: tensor<f32>, %w: tensor<3xf32>) -> tensor<4x3xf32> {
  %y = chlo.broadcast_select %p, %x, %w
      : (tensor<4x1xi1>, tensor<f32>, tensor<3xf32>) -> tensor<4x3xf32>
  return %y : tensor<4x3xf32>
}

// REDEFINE: %{entry} = dynamic_with_scalar
// RUN: %{compare}
// CHECK-LABEL: @dynamic_with_scalar(
// CHECK:       %[[ANY:.+]] = stablehlo.convert %arg0
// CHECK:       %[[Y:.+]] = stablehlo.dynamic_broadcast_in_dim %arg1
// CHECK:       stablehlo.multiply %[[ANY]], %[[Y]]
func.func @dynamic_with_scalar(%x: tensor<2x3xf32>, %s: tensor<f32>) -> tensor<?x3xf32> {
  %any = stablehlo.convert %x : (tensor<2x3xf32>) -> tensor<?x3xf32>
  %y = chlo.broadcast_multiply %any, %s : (tensor<?x3xf32>, tensor<f32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// REDEFINE: %{entry} = dynamic_sizes_may_be_one
// RUN: %{compare}
// CHECK-LABEL: @dynamic_sizes_may_be_one(
// CHECK-COUNT-2: stablehlo.dynamic_broadcast_in_dim
func.func @dynamic_sizes_may_be_one(%a: tensor<1x3x1xf32>, %b: tensor<2x1x4xf32>) -> tensor<?x?x4xf32> {
  %x = stablehlo.convert %a : (tensor<1x3x1xf32>) -> tensor<?x?x?xf32>
  %w = stablehlo.convert %b : (tensor<2x1x4xf32>) -> tensor<?x?x4xf32>
  %y = chlo.broadcast_add %x, %w : (tensor<?x?x?xf32>, tensor<?x?x4xf32>) -> tensor<?x?x4xf32>
  return %y : tensor<?x?x4xf32>
}

// REDEFINE: %{entry} = shape_of_for_a_bias
// RUN: %{compare}
// CHECK-LABEL: @shape_of_for_a_bias(
// CHECK-NOT:   shape.shape_of
// CHECK:       stablehlo.dynamic_broadcast_in_dim {{.*}} tensor<2xi64>)
func.func @shape_of_for_a_bias(%x: tensor<?x3xf32>, %bias: tensor<3xf32>) -> tensor<?x3xf32> {
  %shape = shape.shape_of %x : tensor<?x3xf32> -> tensor<2xindex>
  %y = stablehlo.dynamic_broadcast_in_dim %bias, %shape, dims = [1]
      : (tensor<3xf32>, tensor<2xindex>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// REDEFINE: %{entry} = constants
// RUN: %{compare}
// CHECK-LABEL: @constants(
// CHECK:       stablehlo.dynamic_broadcast_in_dim
func.func @constants() -> tensor<?xf32> {
  %c = chlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %any = stablehlo.convert %c : (tensor<2xf32>) -> tensor<?xf32>
  %three = "chlo.constant_like"(%any) <{value = 3.0 : f32}> : (tensor<?xf32>) -> tensor<?xf32>
  %y = stablehlo.add %any, %three : tensor<?xf32>
  return %y : tensor<?xf32>
}

// REDEFINE: %{entry} = top_k_keeps_the_order_of_ties
// RUN: %{compare}
// CHECK-LABEL: @top_k_keeps_the_order_of_ties(
// CHECK:       stablehlo.sort
// CHECK:       stablehlo.slice
func.func @top_k_keeps_the_order_of_ties(%x: tensor<4x16xf32>) -> tensor<4x9xi32> {
  %ties = stablehlo.sign %x : tensor<4x16xf32>
  %values, %indices = chlo.top_k(%ties, k = 9) : tensor<4x16xf32> -> (tensor<4x9xf32>, tensor<4x9xi32>)
  return %indices : tensor<4x9xi32>
}

// REDEFINE: %{entry} = dynamic_top_k
// RUN: %{compare}
// CHECK-LABEL: @dynamic_top_k(
// CHECK:       stablehlo.dynamic_iota
// CHECK:       stablehlo.real_dynamic_slice
func.func @dynamic_top_k(%x: tensor<4x16xf32>) -> tensor<?x3xf32> {
  %any = stablehlo.convert %x : (tensor<4x16xf32>) -> tensor<?x?xf32>
  %values, %indices = chlo.top_k(%any, k = 3) : tensor<?x?xf32> -> (tensor<?x3xf32>, tensor<?x3xi32>)
  return %values : tensor<?x3xf32>
}

// CHECK-LABEL: @conjugate
// CHECK:       %[[IMAG:.+]] = stablehlo.negate
// CHECK:       stablehlo.complex %{{.+}}, %[[IMAG]]
func.func @conjugate(%x: tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  %y = chlo.conj %x : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  return %y : tensor<2xcomplex<f32>>
}
