// RUN: not quant-run %s --entry=eq 2>&1 | FileCheck %s --check-prefix=EQ
func.func @eq() {
  %x = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>
  // EQ: failures.mlir:[[@LINE+2]]:{{.*}} error:
  // EQ-SAME: at index [1, 0] got 3, but expected 5 (2 of 4 elements differ)
  check.expect_eq_const %x, dense<[[1, 2], [5, 6]]> : tensor<2x2xi64>
  return
}

// RUN: not quant-run %s --entry=almost 2>&1 | FileCheck %s --check-prefix=ALMOST
func.func @almost() {
  %x = arith.constant dense<[1.0, 0x7FC00000]> : tensor<2xf32>
  // ALMOST: at index [0] got 1, but expected 1.0002 (2 of 2 elements differ by more than 0.0001)
  check.expect_almost_eq_const %x, dense<1.0002> : tensor<2xf32>
  return
}

// The largest number is not one step from infinity.
// RUN: not quant-run %s --entry=close 2>&1 | FileCheck %s --check-prefix=CLOSE
func.func @close() {
  %x = arith.constant dense<0x7BFF> : tensor<f16>
  %y = arith.constant dense<0x7C00> : tensor<f16>
  // CLOSE: got 65504, but expected inf
  check.expect_close %x, %y : tensor<f16>, tensor<f16>
  return
}

// RUN: not quant-run %s --entry=call 2>&1 | FileCheck %s --check-prefix=CALL
func.func @call() {
  %x = arith.constant dense<1.0> : tensor<f32>
  %y = arith.constant dense<1.00000048> : tensor<f32>
  // CALL: differ by other than 0 to 3 ULPs
  stablehlo.custom_call @check.expect_close(%x, %y) : (tensor<f32>, tensor<f32>) -> ()
  return
}
