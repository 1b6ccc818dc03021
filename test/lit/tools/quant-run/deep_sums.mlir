// 140,000 products of 127 and 127 add up to 2,258,060,000, which is beyond 32 bits.

// RUN: quant-run %s --entry=dot
// RUN: quant-run %s --entry=convolution
// RUN: quant-run %s --entry=accumulator_saturates
// RUN: quant-run %s --entry=tfl_sums_that_fit
// RUN: not quant-run %s --entry=tfl 2>&1 | FileCheck %s
// RUN: not quant-run %s --entry=tfl_dynamic_range 2>&1 | FileCheck %s
// RUN: not quant-run %s --entry=tf 2>&1 | FileCheck %s

// CHECK: op failed: a sum of products is {{[0-9]+}}, which overflows its 32 bits

!unit = !quant.uniform<i8:f32, 1.0>
!coarse = !quant.uniform<i8:f32, 1.0e8>
!sums = !quant.uniform<i32:f32, 1.0>

func.func @dot() {
  %x = stablehlo.constant() <{value = dense<127> : tensor<1x140000xi8>}> : () -> tensor<1x140000x!unit>
  %y = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1] : (tensor<1x140000x!unit>, tensor<1x140000x!unit>) -> tensor<1x1x!coarse>
  %real = stablehlo.uniform_dequantize %y : (tensor<1x1x!coarse>) -> tensor<1x1xf32>
  check.expect_eq_const %real, dense<2.3e9> : tensor<1x1xf32>
  return
}

func.func @convolution() {
  %x = stablehlo.constant() <{value = dense<127> : tensor<1x2x70000xi8>}> : () -> tensor<1x2x70000x!unit>
  %y = stablehlo.convolution(%x, %x) dim_numbers = [b, 0, f]x[o, 0, i]->[b, 0, f], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x2x70000x!unit>, tensor<1x2x70000x!unit>) -> tensor<1x1x1x!coarse>
  %real = stablehlo.uniform_dequantize %y : (tensor<1x1x1x!coarse>) -> tensor<1x1x1xf32>
  check.expect_eq_const %real, dense<2.3e9> : tensor<1x1x1xf32>
  return
}

func.func @accumulator_saturates() {
  %x = stablehlo.constant() <{value = dense<127> : tensor<1x140000xi8>}> : () -> tensor<1x140000x!unit>
  %y = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1] : (tensor<1x140000x!unit>, tensor<1x140000x!unit>) -> tensor<1x1x!sums>
  %stored = stablehlo.bitcast_convert %y : (tensor<1x1x!sums>) -> tensor<1x1xi32>
  check.expect_eq_const %stored, dense<2147483647> : tensor<1x1xi32>
  return
}

func.func @tfl_sums_that_fit() {
  %x = "tfl.pseudo_qconst"() {qtype = tensor<1x140000x!unit>, value = dense<100> : tensor<1x140000xi8>} : () -> tensor<1x140000x!unit>
  %y = "tfl.batch_matmul"(%x, %x) {adj_y = true} : (tensor<1x140000x!unit>, tensor<1x140000x!unit>) -> tensor<1x1x!coarse>
  %real = "tfl.dequantize"(%y) : (tensor<1x1x!coarse>) -> tensor<1x1xf32>
  check.expect_eq_const %real, dense<1.4e9> : tensor<1x1xf32>
  return
}

func.func @tfl() -> tensor<1x1x!coarse> {
  %x = "tfl.pseudo_qconst"() {qtype = tensor<1x140000x!unit>, value = dense<127> : tensor<1x140000xi8>} : () -> tensor<1x140000x!unit>
  %y = "tfl.batch_matmul"(%x, %x) {adj_y = true} : (tensor<1x140000x!unit>, tensor<1x140000x!unit>) -> tensor<1x1x!coarse>
  return %y : tensor<1x1x!coarse>
}

func.func @tfl_dynamic_range() -> tensor<1x1xf32> {
  %x = arith.constant dense<1.0> : tensor<1x140000xf32>
  %w = "tfl.pseudo_qconst"() {qtype = tensor<1x140000x!unit>, value = dense<127> : tensor<1x140000xi8>} : () -> tensor<1x140000x!unit>
  %y = "tfl.batch_matmul"(%x, %w) {adj_y = true} : (tensor<1x140000xf32>, tensor<1x140000x!unit>) -> tensor<1x1xf32>
  return %y : tensor<1x1xf32>
}

func.func @tf() -> tensor<1x1x!tf_type.qint32> {
  %row = "tf.Const"() {value = dense<127> : tensor<1x140000xi8>} : () -> tensor<1x140000xi8>
  %column = "tf.Const"() {value = dense<127> : tensor<140000x1xi8>} : () -> tensor<140000x1xi8>
  %x = "tf.Cast"(%row) : (tensor<1x140000xi8>) -> tensor<1x140000x!tf_type.qint8>
  %w = "tf.Cast"(%column) : (tensor<140000x1xi8>) -> tensor<140000x1x!tf_type.qint8>
  %s = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %z = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.UniformQuantizedDot"(%x, %w, %s, %z, %s, %z, %s, %z) {
      lhs_quantization_min_val = -128, lhs_quantization_max_val = 127,
      rhs_quantization_min_val = -128, rhs_quantization_max_val = 127,
      output_quantization_min_val = -2147483648, output_quantization_max_val = 2147483647}
      : (tensor<1x140000x!tf_type.qint8>, tensor<140000x1x!tf_type.qint8>, tensor<f32>, tensor<i32>,
         tensor<f32>, tensor<i32>, tensor<f32>, tensor<i32>) -> tensor<1x1x!tf_type.qint32>
  return %y : tensor<1x1x!tf_type.qint32>
}
