// RUN: quant-opt %s | quant-opt | FileCheck %s
// RUN: quant-run %s

!t = tensor<3xf32>
func.func @main() {
  %a = arith.constant dense<[1.0, 0x7FC00000, -0.0]> : !t
  %b = arith.constant dense<[1.00000024, 0xFFC00000, 0.0]> : !t
  // CHECK: check.expect_eq %[[A:.+]], %[[A]] : tensor<3xf32>
  check.expect_eq %a, %a : !t
  // CHECK: check.expect_eq_const %[[A]], dense<[1.000000e+00, 0x7FC00000, 0.000000e+00]>
  check.expect_eq_const %a, dense<[1.0, 0x7FC00000, 0.0]> : !t
  // CHECK: check.expect_almost_eq %[[A]], %[[B:[a-z_0-9]+]] : tensor<3xf32>
  check.expect_almost_eq %a, %b : !t
  // CHECK: check.expect_almost_eq_const {{.*}} : tensor<3xf32>, tolerance = 5.000000e-01
  check.expect_almost_eq_const %a, dense<[1.5, 0x7FC00000, 0.0]> : !t {tolerance = 0.5}
  // CHECK: check.expect_close %[[A]], %[[B]], max_ulp_difference = 2 : tensor<3xf32>, tensor<3xf32>
  check.expect_close %a, %b, max_ulp_difference = 2 : !t, !t
  stablehlo.custom_call @check.expect_close(%a, %b) {has_side_effect = true} : (!t, !t) -> ()
  %same = stablehlo.custom_call @check.eq(%a, %b) : (!t, !t) -> tensor<i1>
  check.expect_eq_const %same, dense<true> : tensor<i1>
  return
}
