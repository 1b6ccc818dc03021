// Ops whose operands share one quantized type work on the stored values, but only where that gives
// what dequantizing would.
// RUN: quant-run %s

!sum = tensor<2x!quant.uniform<i32:f32, 0.5>>
!byte = tensor<2x!quant.uniform<i8:f32, 0.5:10>>
!other = tensor<2x!quant.uniform<i8:f32, 2.0>>

func.func @main() {
  %a = stablehlo.constant() {value = dense<[3, -5]> : tensor<2xi32>} : () -> !sum
  %big = stablehlo.constant() {value = dense<2147483647> : tensor<2xi32>} : () -> !sum
  %twice = stablehlo.add %a, %a : !sum
  %twice_stored = stablehlo.bitcast_convert %twice : (!sum) -> tensor<2xi32>
  check.expect_eq_const %twice_stored, dense<[6, -10]> : tensor<2xi32>
  %saturated = stablehlo.add %big, %big : !sum
  check.expect_eq %saturated, %big : !sum

  %x = stablehlo.constant() {value = dense<[0, 30]> : tensor<2xi8>} : () -> !byte
  %zero = stablehlo.constant() {value = dense<10> : tensor<2xi8>} : () -> !byte
  %relu = stablehlo.maximum %x, %zero : !byte
  %relu_real = stablehlo.uniform_dequantize %relu : (!byte) -> tensor<2xf32>
  check.expect_eq_const %relu_real, dense<[0.0, 10.0]> : tensor<2xf32>

  %four = stablehlo.constant() {value = dense<2> : tensor<2xi8>} : () -> !other
  %floor = stablehlo.maximum %x, %four : (!byte, !other) -> !byte
  %floor_real = stablehlo.uniform_dequantize %floor : (!byte) -> tensor<2xf32>
  check.expect_eq_const %floor_real, dense<[4.0, 10.0]> : tensor<2xf32>
  return
}
