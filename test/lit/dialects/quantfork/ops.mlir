// RUN: quant-run %s
// RUN: sed 's/"quantfork\./"quantization./' %s | quant-run -
// RUN: quant-opt %s -canonicalize | FileCheck %s

!real = tensor<3xf32>
!quantized = tensor<3x!quant.uniform<i8:f32, 0.5:3>>

func.func @main() {
  %x = arith.constant dense<[-100.0, 0.4, 1.1]> : !real
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (!real) -> !real
  %1 = "quantfork.qcast"(%0) : (!real) -> !quantized
  %2 = "quantfork.scast"(%1) : (!quantized) -> tensor<3xi8>
  check.expect_eq_const %2, dense<[-128, 4, 5]> : tensor<3xi8>
  %3 = "quantfork.scast"(%2) : (tensor<3xi8>) -> !quantized
  %4 = "quantfork.dcast"(%3) : (!quantized) -> !real
  check.expect_eq_const %4, dense<[-65.5, 0.5, 1.0]> : !real

  %5 = "quantfork.const_fake_quant"(%x) {min = -1.0 : f32, max = 2.0 : f32, num_bits = 2}
      : (!real) -> !real
  check.expect_eq_const %5, dense<[-1.0, 0.0, 1.0]> : !real
  %6 = "quantfork.const_fake_quant_per_axis"(%x) {axis = 0, num_bits = 2,
      min = [-3.0 : f32, 0.0 : f32, 0.0 : f32], max = [0.0 : f32, 1.5 : f32, 6.0 : f32]}
      : (!real) -> !real
  check.expect_eq_const %6, dense<[-3.0, 0.5, 2.0]> : !real
  return
}

// Storage casts that undo each other go, and so do unused casts, but unused statistics stay.
// CHECK-LABEL: @folds
// CHECK-NEXT: "quantfork.stats_ref"
// CHECK-NEXT: return %arg0
func.func @folds(%q: !quantized, %x: !real) -> !quantized {
  %0 = "quantfork.scast"(%q) : (!quantized) -> tensor<3xi8>
  %1 = "quantfork.scast"(%0) : (tensor<3xi8>) -> !quantized
  %2 = "quantfork.qcast"(%x) : (!real) -> !quantized
  %3 = "quantfork.stats_ref"(%x) {statsKey = "x"} : (!real) -> !real
  return %1 : !quantized
}
