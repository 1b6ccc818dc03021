// RUN: quant-run %s

!halves = !quant.uniform<i8:f32, 0.5:-2>
!quarters = !quant.uniform<i8:f32, 0.25>
!columns = !quant.uniform<i8:f32:1, {1.0, 0.5}>

func.func private @casts_round_to_even_and_saturate() {
  %x = stablehlo.constant dense<[0.25, 0.75, 100.0]> : tensor<3xf32>
  %q = stablehlo.uniform_quantize %x : (tensor<3xf32>) -> tensor<3x!halves>
  %stored = stablehlo.bitcast_convert %q : (tensor<3x!halves>) -> tensor<3xi8>
  check.expect_eq_const %stored, dense<[-2, 0, 127]> : tensor<3xi8>
  %finer = stablehlo.uniform_quantize %q : (tensor<3x!halves>) -> tensor<3x!quarters>
  %real = stablehlo.uniform_dequantize %finer : (tensor<3x!quarters>) -> tensor<3xf32>
  check.expect_eq_const %real, dense<[0.0, 1.0, 31.75]> : tensor<3xf32>
  return
}

func.func private @arithmetic_is_on_real_values() {
  // 1.0 and -1.0; 0.75 and 0.25
  %x = stablehlo.constant() <{value = dense<[0, -4]> : tensor<2xi8>}> : () -> tensor<2x!halves>
  %y = stablehlo.constant() <{value = dense<[3, 1]> : tensor<2xi8>}> : () -> tensor<2x!quarters>
  %sum = stablehlo.add %x, %y : (tensor<2x!halves>, tensor<2x!quarters>) -> tensor<2x!quarters>
  %stored = stablehlo.bitcast_convert %sum : (tensor<2x!quarters>) -> tensor<2xi8>
  check.expect_eq_const %stored, dense<[7, -3]> : tensor<2xi8>
  %greater = stablehlo.compare GT, %x, %y : (tensor<2x!halves>, tensor<2x!quarters>) -> tensor<2xi1>
  check.expect_eq_const %greater, dense<[true, false]> : tensor<2xi1>
  return
}

func.func private @reductions() {
  // 1.0, 2.0 and 0.5, from 0.0
  %x = stablehlo.constant() <{value = dense<[0, 2, -1]> : tensor<3xi8>}> : () -> tensor<3x!halves>
  %zero = stablehlo.constant() <{value = dense<-2> : tensor<i8>}> : () -> tensor<!halves>
  %sum = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<3x!halves>, tensor<!halves>) -> tensor<!halves>
  %real_sum = stablehlo.uniform_dequantize %sum : (tensor<!halves>) -> tensor<f32>
  check.expect_eq_const %real_sum, dense<3.5> : tensor<f32>
  %most = stablehlo.reduce(%x init: %zero) applies stablehlo.maximum across dimensions = [0] : (tensor<3x!halves>, tensor<!halves>) -> tensor<!halves>
  %real_most = stablehlo.uniform_dequantize %most : (tensor<!halves>) -> tensor<f32>
  check.expect_eq_const %real_most, dense<2.0> : tensor<f32>
  return
}

!sums = !quant.uniform<i32:f32:1, {0.5, 0.25}>
!coarse = !quant.uniform<i8:f32, 2.0:1>

func.func private @products_per_axis() {
  // [1.0, 2.0] times [[3.0, 2.0], [-1.0, 3.0]] is [1.0, 8.0].
  %x = stablehlo.constant() <{value = dense<[[0, 2]]> : tensor<1x2xi8>}> : () -> tensor<1x2x!halves>
  %w = stablehlo.constant() <{value = dense<[[3, 4], [-1, 6]]> : tensor<2x2xi8>}> : () -> tensor<2x2x!columns>
  %exact = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2x!halves>, tensor<2x2x!columns>) -> tensor<1x2x!sums>
  %exact_stored = stablehlo.bitcast_convert %exact : (tensor<1x2x!sums>) -> tensor<1x2xi32>
  check.expect_eq_const %exact_stored, dense<[[2, 32]]> : tensor<1x2xi32>
  %rescaled = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2x!halves>, tensor<2x2x!columns>) -> tensor<1x2x!coarse>
  %rescaled_stored = stablehlo.bitcast_convert %rescaled : (tensor<1x2x!coarse>) -> tensor<1x2xi8>
  check.expect_eq_const %rescaled_stored, dense<[[2, 5]]> : tensor<1x2xi8>

  %real = stablehlo.constant dense<[[1.0, 2.0]]> : tensor<1x2xf32>
  %hybrid = stablehlo.dot_general %real, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2x!columns>) -> tensor<1x2xf32>
  check.expect_eq_const %hybrid, dense<[[1.0, 8.0]]> : tensor<1x2xf32>
  return
}

!unit = !quant.uniform<i8:f32, 1.0>
!wide = !quant.uniform<i32:f32, 1.0>

// 2001 * 127 * 127 is odd and above 2^24, so f32 cannot hold it.
func.func private @long_sums_are_exact() {
  %x = stablehlo.constant() <{value = dense<127> : tensor<2001xi8>}> : () -> tensor<2001x!unit>
  %y = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0] : (tensor<2001x!unit>, tensor<2001x!unit>) -> tensor<!wide>
  %stored = stablehlo.bitcast_convert %y : (tensor<!wide>) -> tensor<i32>
  check.expect_eq_const %stored, dense<32274129> : tensor<i32>
  return
}

func.func private @padding_is_a_real_zero() {
  // [1.0, 2.0] with the filter [1.0, 0.5]
  %x = stablehlo.constant() <{value = dense<[[[0], [2]]]> : tensor<1x2x1xi8>}> : () -> tensor<1x2x1x!halves>
  %w = stablehlo.constant() <{value = dense<[[[0]], [[-1]]]> : tensor<2x1x1xi8>}> : () -> tensor<2x1x1x!halves>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x1x!halves>, tensor<2x1x1x!halves>) -> tensor<1x3x1x!quarters>
  %real = stablehlo.uniform_dequantize %y : (tensor<1x3x1x!quarters>) -> tensor<1x3x1xf32>
  check.expect_eq_const %real, dense<[[[0.5], [2.0], [2.0]]]> : tensor<1x3x1xf32>
  return
}

func.func @main() {
  call @casts_round_to_even_and_saturate() : () -> ()
  call @arithmetic_is_on_real_values() : () -> ()
  call @reductions() : () -> ()
  call @products_per_axis() : () -> ()
  call @long_sums_are_exact() : () -> ()
  call @padding_is_a_real_zero() : () -> ()
  return
}
