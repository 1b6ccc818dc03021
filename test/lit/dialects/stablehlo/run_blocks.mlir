// Types with a scale for each block.
// RUN: quant-run %s --entry=casts
// RUN: quant-run %s --entry=unsigned_blocks_on_both_axes
// RUN: quant-run %s --entry=hybrid_dot
// RUN: quant-run %s --entry=hybrid_convolution
// RUN: quant-run %s --entry=quantized_dot
// RUN: not quant-opt %s -stablehlo-legalize-quant-to-math 2>&1 | FileCheck %s

// CHECK: run_blocks.mlir:{{.*}} has a type with a scale for each block, which only the weights of a float product can have
!w4 = !quant.uniform<i4<-7:7>:f32:{0:2, 1:1}, {{0.5, 1.0}, {2.0, 4.0}}>
!w16 = !quant.uniform<i16:f32:{0:2}, {{0.25:-1000}, {0.5:1000}}>

func.func @casts() {
  %x = stablehlo.constant dense<[[1.1, 2.0], [-9.0, 3.4], [4.0, 8.0], [6.0, 100.0]]> : tensor<4x2xf32>
  %q = stablehlo.uniform_quantize %x : (tensor<4x2xf32>) -> tensor<4x2x!w4>
  %r = stablehlo.uniform_quantize %q : (tensor<4x2x!w4>) -> tensor<4x2x!w16>
  %y = stablehlo.uniform_dequantize %r : (tensor<4x2x!w16>) -> tensor<4x2xf32>
  check.expect_eq_const %y, dense<[[1.0, 2.0], [-3.5, 3.0], [4.0, 8.0], [6.0, 28.0]]> : tensor<4x2xf32>
  %s = quant.scast %r : tensor<4x2x!w16> to tensor<4x2xi16>
  check.expect_eq_const %s, dense<[[-996, -992], [-1014, -988], [1008, 1016], [1012, 1056]]> : tensor<4x2xi16>
  return
}

!u4 = !quant.uniform<u4:f32:{0:2, 1:2}, {{1.0:15, 2.0:8}, {3.0:0, 4.0:1}}>
func.func @unsigned_blocks_on_both_axes() {
  %q = stablehlo.constant() {value = dense<9> : tensor<4x4xi4>} : () -> tensor<4x4x!u4>
  %y = stablehlo.uniform_dequantize %q : (tensor<4x4x!u4>) -> tensor<4x4xf32>
  check.expect_eq_const %y, dense<[[-6.0, -6.0, 2.0, 2.0], [-6.0, -6.0, 2.0, 2.0],
                                   [27.0, 27.0, 32.0, 32.0], [27.0, 27.0, 32.0, 32.0]]> : tensor<4x4xf32>
  return
}

func.func @hybrid_dot() {
  %x = stablehlo.constant dense<[[1.0, 10.0, 100.0, 1000.0]]> : tensor<1x4xf32>
  %w = stablehlo.constant() {value = dense<[[2, 1], [4, -1], [1, 1], [-1, 2]]> : tensor<4x2xi4>} : () -> tensor<4x2x!w4>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x4xf32>, tensor<4x2x!w4>) -> tensor<1x2xf32>
  check.expect_eq_const %y, dense<[[-1779.0, 8391.0]]> : tensor<1x2xf32>
  return
}

!filter = !quant.uniform<i8:f32:{1:2}, {{{0.5}, {2.0}}}>
func.func @hybrid_convolution() {
  %x = stablehlo.constant dense<[[[1.0, 10.0, 100.0, 1000.0]]]> : tensor<1x1x4xf32>
  %w = stablehlo.constant() {value = dense<2> : tensor<1x4x1xi8>} : () -> tensor<1x4x1x!filter>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x1x4xf32>, tensor<1x4x1x!filter>) -> tensor<1x1x1xf32>
  check.expect_eq_const %y, dense<4411.0> : tensor<1x1x1xf32>
  return
}

!x4 = !quant.uniform<i4:f32, 1.0>
!sums = !quant.uniform<i32:f32, 0.5>
func.func @quantized_dot() {
  %x = stablehlo.constant() {value = dense<1> : tensor<1x4xi4>} : () -> tensor<1x4x!x4>
  %w = stablehlo.constant() {value = dense<1> : tensor<4x2xi4>} : () -> tensor<4x2x!w4>
  %q = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x4x!x4>, tensor<4x2x!w4>) -> tensor<1x2x!sums>
  %y = stablehlo.uniform_dequantize %q : (tensor<1x2x!sums>) -> tensor<1x2xf32>
  check.expect_eq_const %y, dense<[[5.0, 10.0]]> : tensor<1x2xf32>
  return
}
