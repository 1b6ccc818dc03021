// RUN: quant-opt %s -stablehlo-legalize-quant-to-math -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir --implicit-check-not=quant.uniform

// Each function gives the same results before and after.
// DEFINE: %{entry} =
// DEFINE: %{tolerance} = 0
// DEFINE: %{compare} = quant-run %t.mlir --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %s --entry=%{entry} --random-inputs --expect=%t.npy --tolerance=%{tolerance}

!x = !quant.uniform<i8:f32, 0.5:-7>
!w = !quant.uniform<i8:f32, 0.25>
!shifted_w = !quant.uniform<i8:f32, 0.25:11>
!columns = !quant.uniform<i8:f32:1, {0.25, 2.0}>
!sums = !quant.uniform<i32:f32, 0.125:5>
!column_sums = !quant.uniform<i32:f32:1, {0.125, 1.0}>
!narrow = !quant.uniform<i8:f32, 7.3:-20>
!i16 = !quant.uniform<i16:f32, 0.00390625>

// REDEFINE: %{entry} = both_zero_points
// RUN: %{compare}
// CHECK-LABEL: @both_zero_points(
// CHECK:       stablehlo.dot_general %arg0, %arg1, {{.*}} -> tensor<3x4xi32>
// CHECK:       stablehlo.constant dense<-385>
func.func @both_zero_points(%x: tensor<3x5x!x>, %w: tensor<5x4x!shifted_w>) -> tensor<3x4x!sums> {
  %y = stablehlo.dot %x, %w
      : (tensor<3x5x!x>, tensor<5x4x!shifted_w>) -> tensor<3x4x!sums>
  return %y : tensor<3x4x!sums>
}

// REDEFINE: %{entry} = vectors
// RUN: %{compare}
// CHECK-LABEL: @vectors(
// CHECK:       contracting_dims = [0] x [0] {{.*}} -> tensor<i32>
func.func @vectors(%x: tensor<5x!x>, %w: tensor<5x!shifted_w>) -> tensor<!sums> {
  %y = stablehlo.dot %x, %w
      : (tensor<5x!x>, tensor<5x!shifted_w>) -> tensor<!sums>
  return %y : tensor<!sums>
}

// REDEFINE: %{entry} = batches_in_any_order
// RUN: %{compare}
// CHECK-LABEL: @batches_in_any_order(
// CHECK:       stablehlo.broadcast_in_dim %{{.+}}, dims = [1, 3, 0]
func.func @batches_in_any_order(%x: tensor<3x2x5x4x!x>, %w: tensor<4x6x5x2x!w>) -> tensor<2x4x3x6x!sums> {
  %y = stablehlo.dot_general %x, %w, batching_dims = [1, 3] x [3, 0], contracting_dims = [2] x [2]
      : (tensor<3x2x5x4x!x>, tensor<4x6x5x2x!w>) -> tensor<2x4x3x6x!sums>
  return %y : tensor<2x4x3x6x!sums>
}

// REDEFINE: %{entry} = per_channel
// RUN: %{compare}
// CHECK-LABEL: @per_channel(
// CHECK-NOT:   f32
// CHECK:       return
func.func @per_channel(%x: tensor<3x5x!x>, %w: tensor<5x2x!columns>) -> tensor<3x2x!column_sums> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<3x5x!x>, tensor<5x2x!columns>) -> tensor<3x2x!column_sums>
  return %y : tensor<3x2x!column_sums>
}

// REDEFINE: %{entry} = channels_with_own_ratios
// RUN: %{compare}
// CHECK-LABEL: @channels_with_own_ratios(
// CHECK:       stablehlo.dot_general {{.*}} -> tensor<3x2xf32>
func.func @channels_with_own_ratios(%x: tensor<3x5x!x>, %w: tensor<5x2x!columns>) -> tensor<3x2x!sums> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<3x5x!x>, tensor<5x2x!columns>) -> tensor<3x2x!sums>
  return %y : tensor<3x2x!sums>
}

// REDEFINE: %{entry} = narrow_result_rounds_and_saturates
// RUN: %{compare}
// CHECK-LABEL: @narrow_result_rounds_and_saturates(
// CHECK:       stablehlo.dot_general {{.*}} -> tensor<8x8xi32>
// CHECK:       stablehlo.round_nearest_even
// CHECK:       stablehlo.clamp
func.func @narrow_result_rounds_and_saturates(%x: tensor<8x5x!x>, %w: tensor<5x8x!w>) -> tensor<8x8x!narrow> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<8x5x!x>, tensor<5x8x!w>) -> tensor<8x8x!narrow>
  return %y : tensor<8x8x!narrow>
}

// REDEFINE: %{entry} = hybrid
// RUN: %{compare}
// CHECK-LABEL: @hybrid(
// CHECK:       stablehlo.optimization_barrier %arg1 : tensor<5x2xi8>
// CHECK:       %[[REAL:.+]] = chlo.broadcast_multiply
// CHECK:       stablehlo.dot_general %arg0, %[[REAL]]
func.func @hybrid(%x: tensor<3x5xf32>, %w: tensor<5x2x!columns>) -> tensor<3x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<3x5xf32>, tensor<5x2x!columns>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// REDEFINE: %{entry} = wide_factors_would_overflow
// RUN: %{compare}
// CHECK-LABEL: @wide_factors_would_overflow(
// CHECK:       stablehlo.dot {{.*}} -> tensor<f32>
func.func @wide_factors_would_overflow() -> tensor<!sums> {
  %x = stablehlo.constant() <{value = dense<16384> : tensor<16xi16>}> : () -> tensor<16x!i16>
  %y = stablehlo.dot %x, %x : (tensor<16x!i16>, tensor<16x!i16>) -> tensor<!sums>
  return %y : tensor<!sums>
}

// REDEFINE: %{entry} = dynamic_sizes
// RUN: %{compare}
// CHECK-LABEL: @dynamic_sizes(
func.func @dynamic_sizes(%x: tensor<3x5x!x>, %w: tensor<5x4x!shifted_w>) -> tensor<?x?x!sums> {
  %any_x = stablehlo.bitcast_convert %x : (tensor<3x5x!x>) -> tensor<?x?x!x>
  %any_w = stablehlo.bitcast_convert %w : (tensor<5x4x!shifted_w>) -> tensor<?x?x!shifted_w>
  // CHECK:     %[[SHAPE:.+]] = stablehlo.concatenate
  // CHECK:     stablehlo.dynamic_broadcast_in_dim %{{.+}}, %[[SHAPE]], dims = [0]
  // CHECK:     stablehlo.dynamic_broadcast_in_dim %{{.+}}, %[[SHAPE]], dims = [1]
  %y = stablehlo.dot %any_x, %any_w : (tensor<?x?x!x>, tensor<?x?x!shifted_w>) -> tensor<?x?x!sums>
  return %y : tensor<?x?x!sums>
}

// REDEFINE: %{entry} = rescaled_sums_are_truncated
// REDEFINE: %{tolerance} = 2
// RUN: %{compare}
// CHECK-LABEL: @rescaled_sums_are_truncated(
// CHECK:       stablehlo.constant dense<0.416666657>
func.func @rescaled_sums_are_truncated(%x: tensor<3x5x!x>, %w: tensor<5x4x!w>) -> tensor<3x4x!quant.uniform<i32:f32, 0.3>> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<3x5x!x>, tensor<5x4x!w>) -> tensor<3x4x!quant.uniform<i32:f32, 0.3>>
  return %y : tensor<3x4x!quant.uniform<i32:f32, 0.3>>
}
