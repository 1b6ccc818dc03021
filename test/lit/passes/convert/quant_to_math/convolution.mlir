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
!channels = !quant.uniform<i8:f32:3, {0.25, 2.0}>
!sums = !quant.uniform<i32:f32, 0.125>
!channel_sums = !quant.uniform<i32:f32:3, {0.125, 1.0}>

// REDEFINE: %{entry} = padding_is_the_zero_point
// RUN: %{compare}
// CHECK-LABEL: @padding_is_the_zero_point(
// CHECK:       %[[ZERO:.+]] = stablehlo.constant dense<-7> : tensor<i8>
// CHECK:       %[[PADDED:.+]] = stablehlo.pad %arg0, %[[ZERO]], low = [0, 1, -1, 0], high = [0, 2, 1, 0]
// CHECK:       stablehlo.convolution(%[[PADDED]], %arg1) {{.*}} -> tensor<1x3x3x2xi32>
func.func @padding_is_the_zero_point(%x: tensor<1x5x5x3x!x>, %w: tensor<3x3x3x2x!w>) -> tensor<1x3x3x2x!sums> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {stride = [2, 1], pad = [[1, 2], [-1, 1]], reverse = [true, false]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x5x5x3x!x>, tensor<3x3x3x2x!w>) -> tensor<1x3x3x2x!sums>
  return %y : tensor<1x3x3x2x!sums>
}

// REDEFINE: %{entry} = depthwise
// RUN: %{compare}
// CHECK-LABEL: @depthwise(
// CHECK-NOT:   f32
// CHECK:       return
func.func @depthwise(%x: tensor<1x5x5x2x!x>, %w: tensor<3x3x1x2x!channels>) -> tensor<1x3x3x2x!channel_sums> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {pad = [[1, 1], [1, 1]], rhs_dilate = [2, 2]}
      {batch_group_count = 1 : i64, feature_group_count = 2 : i64}
      : (tensor<1x5x5x2x!x>, tensor<3x3x1x2x!channels>) -> tensor<1x3x3x2x!channel_sums>
  return %y : tensor<1x3x3x2x!channel_sums>
}

// REDEFINE: %{entry} = batch_groups
// RUN: %{compare}
// CHECK-LABEL: @batch_groups(
// CHECK-NOT:   f32
// CHECK:       return
func.func @batch_groups(%x: tensor<4x3x3x2x!x>, %w: tensor<2x2x2x2x!w>) -> tensor<2x2x2x2x!sums> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {}
      {batch_group_count = 2 : i64, feature_group_count = 1 : i64}
      : (tensor<4x3x3x2x!x>, tensor<2x2x2x2x!w>) -> tensor<2x2x2x2x!sums>
  return %y : tensor<2x2x2x2x!sums>
}

// REDEFINE: %{entry} = transposed_channels_first
// RUN: %{compare}
// CHECK-LABEL: @transposed_channels_first(
// CHECK:       stablehlo.pad {{.*}} interior = [0, 0, 1]
// CHECK:       stablehlo.convolution{{.*}} -> tensor<1x6x9xi32>
// CHECK:       across dimensions = [1, 2]
func.func @transposed_channels_first(%x: tensor<1x4x5x!x>, %w: tensor<6x2x3x!w>) -> tensor<1x6x9x!sums> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
      window = {pad = [[1, 1]], lhs_dilate = [2]}
      {batch_group_count = 1 : i64, feature_group_count = 2 : i64}
      : (tensor<1x4x5x!x>, tensor<6x2x3x!w>) -> tensor<1x6x9x!sums>
  return %y : tensor<1x6x9x!sums>
}

// REDEFINE: %{entry} = channels_first_with_rescaling
// RUN: %{compare}
// CHECK-LABEL: @channels_first_with_rescaling(
// CHECK:       stablehlo.convolution{{.*}} -> tensor<1x6x3xf32>
func.func @channels_first_with_rescaling(%x: tensor<1x2x5x!x>, %w: tensor<6x2x3x!w>) -> tensor<1x6x3x!quant.uniform<i32:f32, 4.0>> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
      window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x2x5x!x>, tensor<6x2x3x!w>) -> tensor<1x6x3x!quant.uniform<i32:f32, 4.0>>
  return %y : tensor<1x6x3x!quant.uniform<i32:f32, 4.0>>
}

// REDEFINE: %{entry} = filter_with_zero_point
// RUN: %{compare}
// CHECK-LABEL: @filter_with_zero_point(
// CHECK:       stablehlo.convolution{{.*}} -> tensor<1x2x2x2xf32>
func.func @filter_with_zero_point(%x: tensor<1x4x4x2x!x>, %w: tensor<3x3x2x2x!shifted_w>) -> tensor<1x2x2x2x!sums> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x4x4x2x!x>, tensor<3x3x2x2x!shifted_w>) -> tensor<1x2x2x2x!sums>
  return %y : tensor<1x2x2x2x!sums>
}

// REDEFINE: %{entry} = hybrid
// RUN: %{compare}
// CHECK-LABEL: @hybrid(
// CHECK:       stablehlo.optimization_barrier %arg1
// CHECK:       chlo.broadcast_subtract
// CHECK:       %[[REAL:.+]] = chlo.broadcast_multiply
// CHECK:       stablehlo.convolution(%arg0, %[[REAL]])
func.func @hybrid(%x: tensor<1x4x4x2xf32>, %w: tensor<3x3x2x2x!shifted_w>) -> tensor<1x2x2x2xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x4x4x2xf32>, tensor<3x3x2x2x!shifted_w>) -> tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}
