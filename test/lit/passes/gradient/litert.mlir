// RUN: quant-opt %s -quant-gradient=function=layers | FileCheck %s
// RUN: not quant-opt %s -quant-gradient=function=recurrent 2>&1 | FileCheck %s --check-prefix=STATE

// Weights and their gradient keep LiteRT's layout, and the mask comes from the layer's result.
// CHECK-LABEL: func.func @layers_gradient
// CHECK-SAME:  (%[[X:[^:]+]]: {{[^%]+}}%[[W:[^:]+]]:
// CHECK-NOT:   stablehlo.transpose
// CHECK:       %[[SUMS:.+]] = stablehlo.convolution(%[[X]], %[[W]]) {{.*}}x[o, 0, 1, i]
// CHECK:       %[[Y:.+]] = stablehlo.maximum %[[SUMS]],
// CHECK:       stablehlo.compare GT, %[[Y]],
// CHECK-NOT:   stablehlo.transpose
// CHECK:       stablehlo.convolution(%{{.+}}, %[[W]]) {{.*}}x[i, 0, 1, o]
// CHECK-NOT:   stablehlo.transpose
// CHECK:       return
func.func @layers(%x: tensor<1x4x4x8xf32>, %w: tensor<6x1x1x8xf32>) -> tensor<1x4x4x6xf32> {
  %none = "tfl.no_value"() : () -> none
  %y = "tfl.conv_2d"(%x, %w, %none) {fused_activation_function = "RELU"}
      : (tensor<1x4x4x8xf32>, tensor<6x1x1x8xf32>, none) -> tensor<1x4x4x6xf32>
  return %y : tensor<1x4x4x6xf32>
}

// STATE: error: 'tfl.rnn' op cannot be differentiated: it has no rule, and -tfl-to-tf does not lower it
func.func @recurrent(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> tensor<1x2xf32> {
  %state = arith.constant dense<0.0> : tensor<1x2xf32>
  %y = "tfl.rnn"(%x, %w, %w, %b, %state)
      : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<1x2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
