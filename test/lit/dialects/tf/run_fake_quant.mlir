// RUN: quant-run %s

// Rounding to a grid, at and around its ties.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  %x = arith.constant dense<[-7.0, -2.0, -0.75, -0.25, 0.0, 0.25, 0.75, 1.25, 2.0,
      7.0]> : tensor<10xf32>

  // Ties, with a scale of exactly 0.5.
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) <{min = -2.0 : f32, max = 1.5 : f32, num_bits = 3}>
      : (tensor<10xf32>) -> tensor<10xf32>
  check.expect_eq_const %0, dense<[-2.0, -2.0, -0.5, 0.0, 0.0, 0.5, 1.0, 1.5, 1.5,
      1.5]> : tensor<10xf32>

  // This range has its zero point at a tie, and 2 at another.
  %c0 = arith.constant dense<-6.0> : tensor<f32>
  %c1 = arith.constant dense<6.0> : tensor<f32>
  %1 = "tf.FakeQuantWithMinMaxVars"(%x, %c0, %c1)
      : (tensor<10xf32>, tensor<f32>, tensor<f32>) -> tensor<10xf32>
  check.expect_eq_const %1, dense<[-6.0235295, -1.9764706, -0.7529412, -0.23529412, 0.0,
      0.23529412, 0.7529412, 1.2705883, 1.9764706, 5.9764705]> : tensor<10xf32>

  // A tie that dividing by the scale decides otherwise than multiplying by its inverse.
  %c2 = arith.constant dense<[-0.9, -0.7, -0.5, -0.3, -0.1, 0.1, 0.3, 0.5, 0.7, 0.9, 1.1, 1.3,
      1.5, 1.7]> : tensor<14xf32>
  %c3 = arith.constant dense<-1.0> : tensor<f32>
  %c4 = arith.constant dense<2.0> : tensor<f32>
  %2 = "tf.FakeQuantWithMinMaxVars"(%c2, %c3, %c4) <{num_bits = 4}>
      : (tensor<14xf32>, tensor<f32>, tensor<f32>) -> tensor<14xf32>
  check.expect_eq_const %2, dense<[-0.8, -0.6, -0.4, -0.2, 0.0, 0.2, 0.2, 0.6, 0.8, 1.0, 1.0, 1.4,
      1.6, 1.8000001]> : tensor<14xf32>

  // A range without zero slides.
  %c5 = arith.constant dense<1.0> : tensor<f32>
  %c6 = arith.constant dense<4.0> : tensor<f32>
  %3 = "tf.FakeQuantWithMinMaxVars"(%x, %c5, %c6) <{num_bits = 4, narrow_range = true}>
      : (tensor<10xf32>, tensor<f32>, tensor<f32>) -> tensor<10xf32>
  check.expect_eq_const %3, dense<[0.0, 0.0, 0.0, 0.0, 0.0, 0.21428572, 0.85714287, 1.2857143,
      1.9285715, 3.0]> : tensor<10xf32>

  // One range for each channel.
  %c7 = arith.constant dense<[[-0.3, 0.4], [0.8, -2.0]]> : tensor<2x2xf32>
  %c8 = arith.constant dense<[-1.0, -3.0]> : tensor<2xf32>
  %c9 = arith.constant dense<[1.0, 0.0]> : tensor<2xf32>
  %4 = "tf.FakeQuantWithMinMaxVarsPerChannel"(%c7, %c8, %c9) <{num_bits = 2}>
      : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  check.expect_eq_const %4, dense<[[0.0, 0.0], [0.6666667, -2.0]]> : tensor<2x2xf32>

  // Without a zero point.
  %c10 = arith.constant dense<-2.0> : tensor<f32>
  %c11 = arith.constant dense<1.5> : tensor<f32>
  %5 = "tf.QuantizeAndDequantizeV4"(%x, %c10, %c11) <{num_bits = 3, range_given = true}>
      : (tensor<10xf32>, tensor<f32>, tensor<f32>) -> tensor<10xf32>
  check.expect_eq_const %5, dense<[-2.0, -2.0, -1.0, -0.0, 0.0, 0.0, 1.0, 1.0, 1.5,
      1.5]> : tensor<10xf32>
  %6 = "tf.QuantizeAndDequantizeV4"(%x, %c10, %c11) <{num_bits = 3, range_given = true,
      round_mode = "HALF_UP"}> : (tensor<10xf32>, tensor<f32>, tensor<f32>) -> tensor<10xf32>
  check.expect_eq_const %6, dense<[-2.0, -2.0, -0.5, 0.0, 0.0, 0.5, 1.0, 1.5, 1.5,
      1.5]> : tensor<10xf32>
  %c12 = arith.constant dense<0.0> : tensor<f32>
  %c13 = arith.constant dense<4> : tensor<i32>
  %7 = "tf.QuantizeAndDequantizeV3"(%x, %c12, %c12, %c13) <{range_given = false,
      narrow_range = true}> : (tensor<10xf32>, tensor<f32>, tensor<f32>,
      tensor<i32>) -> tensor<10xf32>
  check.expect_almost_eq_const %7, dense<[-7.0, -2.0, -1.0, -0.0, 0.0, 0.0, 1.0, 1.0, 2.0,
      7.0]> : tensor<10xf32>
  // A range that is not given clamps nothing.
  %both_signs = arith.constant dense<[-2.2, 0.9, 3.0]> : tensor<3xf32>
  %8 = "tf.QuantizeAndDequantizeV2"(%both_signs, %c12, %c12) <{num_bits = 2, signed_input = false}>
      : (tensor<3xf32>, tensor<f32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %8, dense<[-2.0, 1.0, 3.0]> : tensor<3xf32>
  return
}
