// RUN: quant-run %s

// Without padding at the sides, a row of the window is read in one piece. A row that lies in the
// padding must be zeros for all of that length, whatever the memory held before.
func.func @main() {
  %ones = stablehlo.constant dense<1.0> : tensor<1x1x8x8xf32>
  %iota = stablehlo.iota dim = 3 : tensor<1x1x8x8xf32>
  %x = stablehlo.add %ones, %iota : tensor<1x1x8x8xf32>
  %w = stablehlo.constant dense<1.0> : tensor<1x8x8x1xf32>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {pad = [[1, 1], [0, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x1x8x8xf32>, tensor<1x8x8x1xf32>) -> tensor<1x3x1x1xf32>
  check.expect_eq_const %y, dense<[[[[0.0]], [[288.0]], [[0.0]]]]> : tensor<1x3x1x1xf32>
  return
}
