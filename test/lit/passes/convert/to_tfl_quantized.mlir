// RUN: quant-opt %s -quant-convert-to-tfl | FileCheck %s

// LiteRT rounds ties otherwise, which is a loss and no fault.
// RUN: quant-opt %s -quant-convert-to-tfl --verify-numerics -o /dev/null 2>&1 | FileCheck %s --check-prefix=LOSS
// LOSS: remark: -quant-convert-to-tfl is lossy

// CHECK-LABEL: @quantized_layer_keeps_its_integers
// CHECK:       value = dense<{{\[\[}}127, 3], [-5, -127]]>
// CHECK:       "tfl.fully_connected"
// CHECK-SAME:  -> tensor<1x2x!quant.uniform<i8:f32, 1.250000e-01:3>>
func.func @quantized_layer_keeps_its_integers(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = stablehlo.constant() {value = dense<[[127, -5], [3, -127]]> : tensor<2x2xi8>} : () -> tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.0078125>>
  %0 = stablehlo.uniform_quantize %x : (tensor<1x2xf32>) -> tensor<1x2x!quant.uniform<i8:f32, 0.0625>>
  %1 = stablehlo.dot_general %0, %w, contracting_dims = [1] x [0] : (tensor<1x2x!quant.uniform<i8:f32, 0.0625>>, tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.0078125>>) -> tensor<1x2x!quant.uniform<i32:f32, 0.00048828125>>
  %2 = stablehlo.uniform_quantize %1 : (tensor<1x2x!quant.uniform<i32:f32, 0.00048828125>>) -> tensor<1x2x!quant.uniform<i8:f32, 0.125:3>>
  %3 = stablehlo.uniform_dequantize %2 : (tensor<1x2x!quant.uniform<i8:f32, 0.125:3>>) -> tensor<1x2xf32>
  return %3 : tensor<1x2xf32>
}
