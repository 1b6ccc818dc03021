// RUN: quant-opt %s -tf-optimize --verify-numerics -o /dev/null 2>&1 | %all_checked

// The real parts of these frequencies are rounding errors of the imaginary ones.
func.func @main(%x: tensor<3xf32> {numerics.input = dense<[0.000000e+00, -1.000000e+00, 1.000000e+00]> : tensor<3xf32>}) -> tensor<3xcomplex<f32>> {
  %0 = "tf.Cast"(%x) : (tensor<3xf32>) -> tensor<3xcomplex<f32>>
  %1 = "tf.FFT"(%0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  return %1 : tensor<3xcomplex<f32>>
}
