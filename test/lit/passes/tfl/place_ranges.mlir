// RUN: quant-opt %s -tfl-mark-layers -tfl-place-ranges | FileCheck %s
// RUN: quant-opt %s -tfl-mark-layers -tfl-place-ranges -tfl-quantize=print-summary | FileCheck %s --check-prefix=INT

// CHECK:     "quantfork.stats"(%arg0) <{layerStats = dense<[-6.300000e+00, 5.000000e+00]>
// INT:       "tfl.logistic"{{.*}} -> tensor<4x!quant.uniform<i8:f32, 3.906250e-03:-128>>
// INT-NEXT:  "tfl.dequantize"
// INT-NEXT:  "tfl.sin"
// INT:       (tfl.sin) stays in float: LiteRT has no integer kernel for it
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "quantfork.stats"(%x) {layerStats = dense<[-50.0, 5.0]> : tensor<2xf32>} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.logistic"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "quantfork.stats"(%1) {layerStats = dense<[0.0, 0.9]> : tensor<2xf32>} : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "tfl.sin"(%2) : (tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}
