// RUN: quant-opt %s -tf-stablehlo -verify-diagnostics | FileCheck %s

!c = tensor<2x4xcomplex<f32>>
!r = tensor<2x4xf32>

// CHECK-LABEL: @parts
// CHECK:       %[[Z:.+]] = stablehlo.complex %arg0, %arg1
// CHECK:       %[[ABS:.+]] = stablehlo.abs %[[Z]]
// CHECK:       %[[IMAG:.+]] = stablehlo.imag %[[Z]]
// CHECK:       %[[REAL:.+]] = stablehlo.real %[[Z]]
// CHECK:       %[[ANGLE:.+]] = stablehlo.atan2 %[[IMAG]], %[[REAL]]
// CHECK:       return %[[ABS]], %[[ANGLE]]
func.func @parts(%x: !r, %y: !r) -> (!r, !r) {
  %z = "tf.Complex"(%x, %y) : (!r, !r) -> !c
  %abs = "tf.ComplexAbs"(%z) : (!c) -> !r
  %angle = "tf.Angle"(%z) : (!c) -> !r
  return %abs, %angle : !r, !r
}

// CHECK-LABEL: @an_adjoint_is_conjugated
// CHECK:       %[[NEGATED:.+]] = stablehlo.negate
// CHECK:       %[[CONJUGATE:.+]] = stablehlo.complex %{{.+}}, %[[NEGATED]]
// CHECK:       stablehlo.dot_general %[[CONJUGATE]], %arg1, contracting_dims = [0] x [0]
func.func @an_adjoint_is_conjugated(%x: !c, %y: !c) -> tensor<4x4xcomplex<f32>> {
  %0 = "tf.BatchMatMulV2"(%x, %y) {adj_x = true} : (!c, !c) -> tensor<4x4xcomplex<f32>>
  return %0 : tensor<4x4xcomplex<f32>>
}

// CHECK-LABEL: @signals_are_fitted_to_their_length
// CHECK:       %[[PADDED:.+]] = stablehlo.pad %arg0, %{{.+}}, low = [0, 0], high = [0, 4]
// CHECK:       %[[SPECTRUM:.+]] = stablehlo.fft %[[PADDED]], type = RFFT, length = [8]
// CHECK:       %[[CUT:.+]] = stablehlo.pad %[[SPECTRUM]], %{{.+}}, low = [0, 0], high = [0, -2]
// CHECK:       stablehlo.fft %[[CUT]], type = IRFFT, length = [4]
func.func @signals_are_fitted_to_their_length(%x: !r) -> !r {
  %eight = "tf.Const"() {value = dense<8> : tensor<1xi32>} : () -> tensor<1xi32>
  %four = "tf.Const"() {value = dense<4> : tensor<1xi32>} : () -> tensor<1xi32>
  %0 = "tf.RFFT"(%x, %eight) : (!r, tensor<1xi32>) -> tensor<2x5xcomplex<f32>>
  %1 = "tf.IRFFT"(%0, %four) : (tensor<2x5xcomplex<f32>>, tensor<1xi32>) -> !r
  return %1 : !r
}

// CHECK-LABEL: @a_function_of_reals_stays
// CHECK:       "tf.Erf"
func.func @a_function_of_reals_stays(%x: !c) -> !c {
  // expected-warning @+1 {{'tf.Erf' op stays: it works on complex<f32>}}
  %0 = "tf.Erf"(%x) : (!c) -> !c
  return %0 : !c
}
