// RUN: quant-opt %s -stablehlo-legalize-quant-to-math -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir --implicit-check-not=quant.uniform

// Each function gives the same results before and after.
// DEFINE: %{entry} =
// DEFINE: %{tolerance} = 0
// DEFINE: %{compare} = quant-run %t.mlir --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %s --entry=%{entry} --random-inputs --expect=%t.npy --tolerance=%{tolerance}

!q = !quant.uniform<i8:f32, 0.0078125:-3>
!coarse = !quant.uniform<i8<-100:100>:f32, 0.03125:6>
!columns = !quant.uniform<i8:f32:1, {0.00390625:2, 0.125:-8}>
!sums = !quant.uniform<i32:f32, 1.3e-5>
!tenths = !quant.uniform<i8:f32, 0.1:7>
!coarser = !quant.uniform<i8:f32, 0.12>
!unsigned = !quant.uniform<u8:f32, 0.0078125:130>

// REDEFINE: %{entry} = quantize
// RUN: %{compare}
// CHECK-LABEL: @quantize(
// CHECK:       %[[SCALED:.+]] = chlo.broadcast_divide %arg0
// CHECK:       %[[SHIFTED:.+]] = chlo.broadcast_add %[[SCALED]]
// CHECK:       %[[CLAMPED:.+]] = stablehlo.clamp %{{.+}}, %[[SHIFTED]],
// CHECK:       %[[ROUNDED:.+]] = stablehlo.round_nearest_even %[[CLAMPED]]
// CHECK:       %[[STORED:.+]] = stablehlo.convert %[[ROUNDED]]
// CHECK:       return %[[STORED]] : tensor<64xi8>
func.func @quantize(%x: tensor<64xf32>) -> tensor<64x!q> {
  %y = stablehlo.uniform_quantize %x : (tensor<64xf32>) -> tensor<64x!q>
  return %y : tensor<64x!q>
}

// REDEFINE: %{entry} = round_trip_per_axis
// RUN: %{compare}
// CHECK-LABEL: @round_trip_per_axis(
// CHECK:       chlo.broadcast_divide {{.*}} {broadcast_dimensions = array<i64: 1>}
// CHECK:       chlo.broadcast_multiply {{.*}} {broadcast_dimensions = array<i64: 1>}
func.func @round_trip_per_axis(%x: tensor<32x2xf32>) -> tensor<32x2xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<32x2xf32>) -> tensor<32x2x!columns>
  %y = stablehlo.uniform_dequantize %q : (tensor<32x2x!columns>) -> tensor<32x2xf32>
  return %y : tensor<32x2xf32>
}

// REDEFINE: %{entry} = requantize_merges_both_steps
// RUN: %{compare}
// CHECK-LABEL: @requantize_merges_both_steps(
// CHECK:       stablehlo.constant dense<[1.250000e-01, 4.000000e+00]>
// CHECK:       stablehlo.constant dense<[5.750000e+00, 3.800000e+01]>
// CHECK:       stablehlo.constant dense<-1.000000e+02>
func.func @requantize_merges_both_steps(%x: tensor<32x2x!columns>) -> tensor<32x2x!coarse> {
  %y = stablehlo.uniform_quantize %x : (tensor<32x2x!columns>) -> tensor<32x2x!coarse>
  return %y : tensor<32x2x!coarse>
}

// REDEFINE: %{entry} = accumulators_requantize_in_two_steps
// RUN: %{compare}
// CHECK-LABEL: @accumulators_requantize_in_two_steps(
// CHECK:       %[[REAL:.+]] = chlo.broadcast_multiply
// CHECK:       chlo.broadcast_divide %[[REAL]]
func.func @accumulators_requantize_in_two_steps(%real: tensor<64xf32>) -> tensor<64x!q> {
  %x = stablehlo.uniform_quantize %real : (tensor<64xf32>) -> tensor<64x!sums>
  %y = stablehlo.uniform_quantize %x : (tensor<64x!sums>) -> tensor<64x!q>
  return %y : tensor<64x!q>
}

// REDEFINE: %{entry} = merging_would_round_ties_otherwise
// RUN: %{compare}
// CHECK-LABEL: @merging_would_round_ties_otherwise(
// CHECK:       chlo.broadcast_divide
func.func @merging_would_round_ties_otherwise(%x: tensor<1024x!tenths>) -> tensor<1024x!coarser> {
  %y = stablehlo.uniform_quantize %x : (tensor<1024x!tenths>) -> tensor<1024x!coarser>
  return %y : tensor<1024x!coarser>
}

// REDEFINE: %{entry} = unsigned_stays_unsigned
// RUN: %{compare}
// CHECK-LABEL: @unsigned_stays_unsigned(
// CHECK:       stablehlo.constant dense<[200, 1]> : tensor<2xui8>
// CHECK:       stablehlo.maximum {{.*}} : tensor<2xui8>
func.func @unsigned_stays_unsigned(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = stablehlo.constant() <{value = dense<[-56, 1]> : tensor<2xi8>}> : () -> tensor<2x!unsigned>
  %q = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> tensor<2x!unsigned>
  %larger = stablehlo.maximum %q, %c : tensor<2x!unsigned>
  %y = stablehlo.uniform_dequantize %larger : (tensor<2x!unsigned>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// REDEFINE: %{entry} = four_bits_of_bf16
// RUN: %{compare}
// CHECK-LABEL: @four_bits_of_bf16(
// CHECK:       stablehlo.convert {{.*}} -> tensor<64xi4>
// CHECK:       stablehlo.convert {{.*}} : (tensor<64xf32>) -> tensor<64xbf16>
func.func @four_bits_of_bf16(%x: tensor<64xbf16>) -> tensor<64xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<64xbf16>) -> tensor<64x!quant.uniform<i4:bf16, 0.0625>>
  %y = stablehlo.uniform_dequantize %q : (tensor<64x!quant.uniform<i4:bf16, 0.0625>>) -> tensor<64xbf16>
  %wide = stablehlo.convert %y : (tensor<64xbf16>) -> tensor<64xf32>
  return %wide : tensor<64xf32>
}
