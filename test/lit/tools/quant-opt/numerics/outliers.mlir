// RUN: quant-opt %s -stablehlo-prepare-lifting --verify-numerics -o /dev/null 2>&1 | %all_checked

// Half of the rows hold only the bias, so the others count as outliers. In the third, terms as large
// as the fourth cancel, and leave their error.
func.func @main(%rows: tensor<2x2xf32> {numerics.input = dense<[[1.1e9, 1.1e9], [1.3e9, -1.2e9]]> : tensor<2x2xf32>}) -> tensor<4x1xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %x = stablehlo.pad %rows, %zero, low = [2, 0], high = [0, 0], interior = [0, 0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<4x2xf32>
  %w = stablehlo.constant dense<[[0.37], [-0.3701]]> : tensor<2x1xf32>
  %bias = stablehlo.constant dense<0.1> : tensor<4x1xf32>
  %divisor = stablehlo.constant dense<0.728> : tensor<4x1xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x1xf32>) -> tensor<4x1xf32>
  %1 = stablehlo.add %0, %bias : tensor<4x1xf32>
  %2 = stablehlo.divide %1, %divisor : tensor<4x1xf32>
  return %2 : tensor<4x1xf32>
}
