// RUN: quant-opt %s -stablehlo-legalize-quant-to-math -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir --implicit-check-not=quant.uniform

// Each function gives the same results before and after.
// DEFINE: %{entry} =
// DEFINE: %{tolerance} = 0
// DEFINE: %{compare} = quant-run %t.mlir --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %s --entry=%{entry} --random-inputs --expect=%t.npy --tolerance=%{tolerance}

!a = !quant.uniform<i8:f32, 0.37:-3>
!twice_a = !quant.uniform<i8:f32, 0.74:10>
!b = !quant.uniform<i8:f32, 0.21:9>
!sum = !quant.uniform<i8:f32, 0.53:4>
!sums = !quant.uniform<i32:f32:1, {0.5:3, 0.25:-2}>
!columns = !quant.uniform<i8:f32:1, {0.5, 0.25}>

// REDEFINE: %{entry} = whole_ratios_add_in_i32
// RUN: %{compare}
// CHECK-LABEL: @whole_ratios_add_in_i32(
// CHECK:       %[[SUM:.+]] = chlo.broadcast_add {{.*}} -> tensor<256xi32>
// CHECK:       %[[SHIFTED:.+]] = chlo.broadcast_subtract %[[SUM]]
// CHECK:       stablehlo.clamp %{{.+}}, %[[SHIFTED]],
func.func @whole_ratios_add_in_i32(%x: tensor<256x!a>, %y: tensor<256x!twice_a>) -> tensor<256x!a> {
  %z = stablehlo.add %x, %y : (tensor<256x!a>, tensor<256x!twice_a>) -> tensor<256x!a>
  return %z : tensor<256x!a>
}

// REDEFINE: %{entry} = other_ratios_round_once
// RUN: %{compare}
// CHECK-LABEL: @other_ratios_round_once(
// CHECK-NOT:   round
// CHECK:       stablehlo.add {{.*}} : tensor<256xf32>
// CHECK:       stablehlo.round_nearest_even
func.func @other_ratios_round_once(%x: tensor<256x!a>, %y: tensor<256x!b>) -> tensor<256x!sum> {
  %z = stablehlo.add %x, %y : (tensor<256x!a>, tensor<256x!b>) -> tensor<256x!sum>
  return %z : tensor<256x!sum>
}

// REDEFINE: %{entry} = accumulators_per_axis
// RUN: %{compare}
// CHECK-LABEL: @accumulators_per_axis(
// CHECK:       %[[SUM:.+]] = stablehlo.add {{.*}} : tensor<8x2xi32>
// CHECK:       chlo.broadcast_subtract %[[SUM]]
func.func @accumulators_per_axis(%x: tensor<8x2x!columns>) -> tensor<8x2x!sums> {
  %wide = stablehlo.uniform_quantize %x : (tensor<8x2x!columns>) -> tensor<8x2x!sums>
  %z = stablehlo.add %wide, %wide : tensor<8x2x!sums>
  return %z : tensor<8x2x!sums>
}

// REDEFINE: %{entry} = narrow_per_axis_adds_in_floats
// RUN: %{compare}
// CHECK-LABEL: @narrow_per_axis_adds_in_floats(
// CHECK:       stablehlo.add {{.*}} : tensor<8x2xf32>
func.func @narrow_per_axis_adds_in_floats(%x: tensor<8x2x!columns>) -> tensor<8x2x!columns> {
  %z = stablehlo.add %x, %x : tensor<8x2x!columns>
  return %z : tensor<8x2x!columns>
}
