// RUN: quant-run %s
// RUN: quant-run %s --entry=rotate --random-inputs --output=%t.npy
// RUN: quant-run %s --entry=rotate --random-inputs --expect=%t.npy
// RUN: not quant-run %s --entry=rotate --input=%t.npy --expect=%t.npy 2>&1 | FileCheck %s
// CHECK: got ({{.+}},{{.+}}), but expected ({{.+}},{{.+}})

!z = tensor<3xcomplex<f64>>

func.func @rotate(%z: !z) -> !z {
  %i = stablehlo.constant dense<(0.0, 1.0)> : !z
  %y = stablehlo.multiply %z, %i : !z
  return %y : !z
}

func.func @main() {
  %re = stablehlo.constant dense<[3.0, 1.0, 1.0]> : tensor<3xf64>
  %im = stablehlo.constant dense<[4.0, 0.0, -2.0]> : tensor<3xf64>
  %z = stablehlo.complex %re, %im : !z
  %conj = chlo.conj %z : !z -> !z
  %real = stablehlo.real %z : (!z) -> tensor<3xf64>
  check.expect_eq %real, %re : tensor<3xf64>
  %imag = stablehlo.imag %z : (!z) -> tensor<3xf64>
  check.expect_eq %imag, %im : tensor<3xf64>

  // Where the real parts are equal, the imaginary ones decide.
  %max = stablehlo.maximum %z, %conj : !z
  check.expect_eq_const %max, dense<[(3.0, 4.0), (1.0, 0.0), (1.0, 2.0)]> : !z
  %norm = stablehlo.dot %z, %conj : (!z, !z) -> tensor<complex<f64>>
  check.expect_eq_const %norm, dense<(31.0, 0.0)> : tensor<complex<f64>>

  %spectrum = stablehlo.fft %z, type = FFT, length = [3] : (!z) -> !z
  check.expect_almost_eq_const %spectrum, dense<[(5.0, 2.0), (3.73205, 5.0), (0.26795, 5.0)]> : !z
  %back = stablehlo.fft %spectrum, type = IFFT, length = [3] : (!z) -> !z
  check.expect_almost_eq %back, %z : !z
  %half = stablehlo.fft %re, type = RFFT, length = [3] : (tensor<3xf64>) -> tensor<2xcomplex<f64>>
  check.expect_almost_eq_const %half, dense<[(5.0, 0.0), (2.0, 0.0)]> : tensor<2xcomplex<f64>>
  %signal = stablehlo.fft %half, type = IRFFT, length = [3] : (tensor<2xcomplex<f64>>) -> tensor<3xf64>
  check.expect_almost_eq %signal, %re : tensor<3xf64>
  return
}
