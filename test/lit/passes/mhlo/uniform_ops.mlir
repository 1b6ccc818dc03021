// RUN: quant-opt %s -convert-tf-quant-types | FileCheck %s --check-prefix=TYPES
// RUN: quant-opt %s -convert-tf-quant-types -quant-convert-tf-quant-ops-to-mhlo -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=qint < %t.mlir
// RUN: not quant-opt %s -verify-quant-legalization 2>&1 | FileCheck %s --check-prefix=OP
// RUN: not quant-opt %t.mlir -verify-quant-legalization 2>&1 | FileCheck %s --check-prefix=TYPE
// RUN: quant-opt %t.mlir -stablehlo-legalize-quant-to-math -verify-quant-legalization -o %t.math.mlir
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.math.mlir --random-inputs --expect=%t.npy --tolerance=0

// TYPES:      %[[Q:.+]] = "tf.UniformQuantize"
// TYPES-NEXT: %[[STORED:.+]] = "tf.Cast"(%[[Q]]) {{.*}} -> tensor<1x2x4x4xi8>
// TYPES-NEXT: %[[SAME:.+]] = "tf.Identity"(%[[STORED]]) : (tensor<1x2x4x4xi8>)
// TYPES-NEXT: %[[BACK:.+]] = "tf.Cast"(%[[SAME]]) {{.*}} -> tensor<1x2x4x4x!tf_type.qint8>
// TYPES:      "tf.UniformQuantizedConvolution"(%[[BACK]],
// CHECK: mhlo.uniform_quantize %arg0
// CHECK: mhlo.convolution({{.*}} [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {stride = [1, 1], pad = {{\[}}[0, 1], [0, 1]]
// CHECK: chlo.broadcast_maximum
// CHECK: chlo.broadcast_minimum
// CHECK: mhlo.uniform_dequantize
// OP:    error: 'tf.Cast' op has the quantized type
// TYPE:  error: {{.*}}uniform_quantize' op has the quantized type
func.func @main(%x: tensor<1x2x4x4xf32>) -> tensor<1x3x4x4xf32> {
  %s = "tf.Const"() {value = dense<0.125> : tensor<f32>} : () -> tensor<f32>
  %ss = "tf.Const"() {value = dense<0.015625> : tensor<f32>} : () -> tensor<f32>
  %z = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %top = "tf.Const"() {value = dense<90> : tensor<i32>} : () -> tensor<i32>
  %ints = "tf.Const"() {value = dense<3> : tensor<3x2x2x2xi8>} : () -> tensor<3x2x2x2xi8>
  %w = "tf.Cast"(%ints) : (tensor<3x2x2x2xi8>) -> tensor<3x2x2x2x!tf_type.qint8>
  %low = "tf.Cast"(%z) : (tensor<i32>) -> tensor<!tf_type.qint32>
  %high = "tf.Cast"(%top) : (tensor<i32>) -> tensor<!tf_type.qint32>
  %q = "tf.UniformQuantize"(%x, %s, %z) {quantization_min_val = -128, quantization_max_val = 127} : (tensor<1x2x4x4xf32>, tensor<f32>, tensor<i32>) -> tensor<1x2x4x4x!tf_type.qint8>
  %same = "tf.Identity"(%q) : (tensor<1x2x4x4x!tf_type.qint8>) -> tensor<1x2x4x4x!tf_type.qint8>
  %sums = "tf.UniformQuantizedConvolution"(%same, %w, %s, %z, %s, %z, %ss, %z) {padding = "SAME", lhs_quantization_min_val = -128, lhs_quantization_max_val = 127, rhs_quantization_min_val = -128, rhs_quantization_max_val = 127, output_quantization_min_val = -2147483648, output_quantization_max_val = 2147483647} : (tensor<1x2x4x4x!tf_type.qint8>, tensor<3x2x2x2x!tf_type.qint8>, tensor<f32>, tensor<i32>, tensor<f32>, tensor<i32>, tensor<f32>, tensor<i32>) -> tensor<1x3x4x4x!tf_type.qint32>
  %clipped = "tf.UniformQuantizedClipByValue"(%sums, %low, %high, %ss, %z) {quantization_min_val = -2147483648, quantization_max_val = 2147483647} : (tensor<1x3x4x4x!tf_type.qint32>, tensor<!tf_type.qint32>, tensor<!tf_type.qint32>, tensor<f32>, tensor<i32>) -> tensor<1x3x4x4x!tf_type.qint32>
  %y = "tf.UniformDequantize"(%clipped, %ss, %z) {quantization_min_val = -2147483648, quantization_max_val = 2147483647} : (tensor<1x3x4x4x!tf_type.qint32>, tensor<f32>, tensor<i32>) -> tensor<1x3x4x4xf32>
  return %y : tensor<1x3x4x4xf32>
}
