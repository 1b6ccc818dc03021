// RUN: quant-opt %s -tf-optimize --verify-numerics | FileCheck %s
// RUN: sed 's/x6x/x7x/g' %s | quant-opt -tf-optimize --verify-numerics | FileCheck %s
// RUN: sed 's/x6x/x2x/g' %s | quant-opt -tf-optimize --verify-numerics | FileCheck %s
// RUN: sed 's/x6x/x?x/g' %s | quant-opt -tf-optimize | FileCheck %s --check-prefix=DYNAMIC

// CHECK:   %[[HALF:.+]] = "tf.RFFT"(%arg0,
// CHECK:   %[[ALL:.+]] = "tf.ConcatV2"(%[[HALF]],
// CHECK:   return %[[ALL]]
// DYNAMIC: "tf.FFT"
func.func @main(%x: tensor<?x6xf32>) -> tensor<?x6xcomplex<f32>> {
  %0 = "tf.Cast"(%x) : (tensor<?x6xf32>) -> tensor<?x6xcomplex<f32>>
  %1 = "tf.FFT"(%0) : (tensor<?x6xcomplex<f32>>) -> tensor<?x6xcomplex<f32>>
  return %1 : tensor<?x6xcomplex<f32>>
}
