// RUN: quant-run %s

// Each format rounds ties to even, has subnormals, and overflows in its own way.
func.func @main() {
  %x = stablehlo.constant dense<[0.3, -1.0625, 2.5, 0.003, -0.0, 1.0e5]> : tensor<6xf32>
  %n0 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf4E2M1FN>
  %w0 = stablehlo.convert %n0 : (tensor<6xf4E2M1FN>) -> tensor<6xf32>
  check.expect_eq_const %w0, dense<[0.5, -1.0, 2.0, 0.0, 0.0, 6.0]> : tensor<6xf32>
  %n1 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E3M4>
  %w1 = stablehlo.convert %n1 : (tensor<6xf8E3M4>) -> tensor<6xf32>
  check.expect_eq_const %w1, dense<[0.296875, -1.0625, 2.5, 0.0, 0.0, 0x7F800000]> : tensor<6xf32>
  %n2 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E4M3>
  %w2 = stablehlo.convert %n2 : (tensor<6xf8E4M3>) -> tensor<6xf32>
  check.expect_eq_const %w2, dense<[0.3125, -1.0, 2.5, 0.00390625, 0.0, 0x7F800000]> : tensor<6xf32>
  %n3 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E4M3B11FNUZ>
  %w3 = stablehlo.convert %n3 : (tensor<6xf8E4M3B11FNUZ>) -> tensor<6xf32>
  check.expect_eq_const %w3, dense<[0.3125, -1.0, 2.5, 0.0029296875, 0.0, 0x7FC00000]> : tensor<6xf32>
  %n4 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E4M3FN>
  %w4 = stablehlo.convert %n4 : (tensor<6xf8E4M3FN>) -> tensor<6xf32>
  check.expect_eq_const %w4, dense<[0.3125, -1.0, 2.5, 0.00390625, 0.0, 0x7FC00000]> : tensor<6xf32>
  %n5 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E4M3FNUZ>
  %w5 = stablehlo.convert %n5 : (tensor<6xf8E4M3FNUZ>) -> tensor<6xf32>
  check.expect_eq_const %w5, dense<[0.3125, -1.0, 2.5, 0.0029296875, 0.0, 0x7FC00000]> : tensor<6xf32>
  %n6 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E5M2>
  %w6 = stablehlo.convert %n6 : (tensor<6xf8E5M2>) -> tensor<6xf32>
  check.expect_eq_const %w6, dense<[0.3125, -1.0, 2.5, 0.0029296875, 0.0, 0x7F800000]> : tensor<6xf32>
  %n7 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E5M2FNUZ>
  %w7 = stablehlo.convert %n7 : (tensor<6xf8E5M2FNUZ>) -> tensor<6xf32>
  check.expect_eq_const %w7, dense<[0.3125, -1.0, 2.5, 0.0029296875, 0.0, 0x7FC00000]> : tensor<6xf32>
  %n8 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E8M0FNU>
  %w8 = stablehlo.convert %n8 : (tensor<6xf8E8M0FNU>) -> tensor<6xf32>
  check.expect_eq_const %w8, dense<[0.25, 0x7FC00000, 2.0, 0.00390625, 0x7FC00000, 131072.0]> : tensor<6xf32>

  // A product sums in f32, and rounds once.
  %a = stablehlo.constant dense<[16.0, 1.0, 1.0]> : tensor<3xf8E4M3FN>
  %ones = stablehlo.constant dense<1.0> : tensor<3xf8E4M3FN>
  %dot = stablehlo.dot %a, %ones : (tensor<3xf8E4M3FN>, tensor<3xf8E4M3FN>) -> tensor<f8E4M3FN>
  check.expect_eq_const %dot, dense<18.0> : tensor<f8E4M3FN>
  %sum = stablehlo.add %a, %ones : tensor<3xf8E4M3FN>
  check.expect_eq_const %sum, dense<[16.0, 2.0, 2.0]> : tensor<3xf8E4M3FN>

  %pair = stablehlo.constant dense<[1.5, -6.0]> : tensor<2xf4E2M1FN>
  %byte = stablehlo.bitcast_convert %pair : (tensor<2xf4E2M1FN>) -> tensor<ui8>
  check.expect_eq_const %byte, dense<0xF3> : tensor<ui8>
  return
}
