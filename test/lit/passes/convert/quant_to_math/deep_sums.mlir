// RUN: quant-opt %s -stablehlo-legalize-quant-to-math --verify-numerics --numerics-strict | FileCheck %s

// 131,072 products of -128 and -128 are the first to overflow 32 bits.
!unit = !quant.uniform<i8:f32, 1.0>
!coarse = !quant.uniform<i8:f32, 1.0e8>

// CHECK-LABEL: @sums_fit
// CHECK: stablehlo.dot_general {{.*}} -> tensor<i32>
func.func @sums_fit(%x: tensor<131071x!unit> {numerics.input = dense<-128> : tensor<131071xi8>}) -> tensor<!coarse> {
  %y = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0] : (tensor<131071x!unit>, tensor<131071x!unit>) -> tensor<!coarse>
  return %y : tensor<!coarse>
}

// CHECK-LABEL: @sums_may_overflow
// CHECK: stablehlo.dot_general {{.*}} -> tensor<f32>
func.func @sums_may_overflow(%x: tensor<131072x!unit> {numerics.input = dense<-128> : tensor<131072xi8>}) -> tensor<!coarse> {
  %y = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0] : (tensor<131072x!unit>, tensor<131072x!unit>) -> tensor<!coarse>
  return %y : tensor<!coarse>
}
