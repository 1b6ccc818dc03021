// A model that was trained with FakeQuant ops keeps their ranges, with calibration data too.
// RUN: quant-opt %s --emit=tflite -o %t.tflite
// RUN: quant-opt %t.tflite | FileCheck %s --implicit-check-not='quantize"'
// RUN: quant-opt %s -quant-ptq=method=qat --emit=tflite | quant-opt \
// RUN:   | FileCheck %s --implicit-check-not='quantize"'
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.tflite --random-inputs --expect=%t.npy --tolerance=0.04
// RUN: quant-opt %s -quant-ptq=calibration=%t.npy --emit=tflite | quant-opt \
// RUN:   | FileCheck %s --implicit-check-not='quantize"'

// CHECK:      "tfl.quantize"(%arg0){{.*}}!quant.uniform<i8:f32, 6.250000e-02>
// CHECK:      "tfl.conv_2d"
// CHECK-SAME: !quant.uniform<i8:f32:0, {
// CHECK-SAME: -> tensor<1x3x3x2x!quant.uniform<i8:f32, 3.125000e-02:-128>>
// CHECK:      "tfl.max_pool_2d"
// CHECK-SAME: -> tensor<1x3x3x2x!quant.uniform<i8:f32, 3.125000e-02:-128>>
// CHECK:      "tfl.dequantize"
func.func @main(%x: tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32> {
  %w = "tf.Const"() {value = dense<[[[[1.0, -0.1], [0.3, 0.5]]]]> : tensor<1x1x2x2xf32>} : () -> tensor<1x1x2x2xf32>
  %low = "tf.Const"() {value = dense<[-1.0, -0.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %high = "tf.Const"() {value = dense<[1.0, 0.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -8.0 : f32, max = 7.9375 : f32} : (tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  %1 = "tf.FakeQuantWithMinMaxVarsPerChannel"(%w, %low, %high) {narrow_range = true} : (tensor<1x1x2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<1x1x2x2xf32>
  %2 = "tf.Conv2D"(%0, %1) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x3x3x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x3x3x2xf32>
  %3 = "tf.BiasAdd"(%2, %high) : (tensor<1x3x3x2xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
  %4 = "tf.Relu"(%3) : (tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  %5 = "tf.FakeQuantWithMinMaxArgs"(%4) {min = 0.0 : f32, max = 7.96875 : f32} : (tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  %6 = "tf.MaxPool"(%5) {ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  return %6 : tensor<1x3x3x2xf32>
}
