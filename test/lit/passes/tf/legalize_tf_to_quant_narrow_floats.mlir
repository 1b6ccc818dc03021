// RUN: quant-opt %s -legalize-tf-to-quant | quant-opt | FileCheck %s

// CHECK-LABEL: @scale_is_at_least_the_smallest_f16
// CHECK:       !quant.uniform<i16:f16, 5.9604644775390625E-8:-32768>
func.func @scale_is_at_least_the_smallest_f16(%x: tensor<2xf16>) -> tensor<2xf16> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) {min = 0.0 : f32, max = 0.001 : f32, num_bits = 16} : (tensor<2xf16>) -> tensor<2xf16>
  return %y : tensor<2xf16>
}

// CHECK-LABEL: @other_elements_stay
// CHECK-NOT:   qcast
func.func @other_elements_stay(%x: tensor<2xf8E4M3FN>, %z: tensor<2xcomplex<f32>>) -> (tensor<2xf8E4M3FN>, tensor<2xcomplex<f32>>) {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) : (tensor<2xf8E4M3FN>) -> tensor<2xf8E4M3FN>
  %1 = "tf.FakeQuantWithMinMaxArgs"(%z) : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  return %0, %1 : tensor<2xf8E4M3FN>, tensor<2xcomplex<f32>>
}

// CHECK-LABEL: @scale_of_f64_has_all_its_digits
// CHECK: !quant.uniform<i8:f64, 0.0039215686274509803:-128>
func.func @scale_of_f64_has_all_its_digits(%x: tensor<2xf64>) -> tensor<2xf64> {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = 0.0 : f32, max = 1.0 : f32} : (tensor<2xf64>) -> tensor<2xf64>
  return %0 : tensor<2xf64>
}
