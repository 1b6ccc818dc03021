// RUN: quant-opt %s -optimize-int-graph --verify-numerics | FileCheck %s
// RUN: sed 's/xi32/xf32/g' %s | quant-opt -optimize-int-graph | FileCheck %s --check-prefix=FLOAT

// CHECK:      %[[SUMS:.+]] = mhlo.convolution
// CHECK-NEXT: %[[MERGED:.+]] = chlo.broadcast_subtract %arg2, %arg3
// CHECK-NEXT: %[[Y:.+]] = chlo.broadcast_subtract %[[SUMS]], %[[MERGED]]
// CHECK-NEXT: return %[[Y]]
// FLOAT:      chlo.broadcast_add %{{.+}}, %arg3
func.func @main(%x: tensor<4x2xi32>, %w: tensor<2x3xi32>, %offset: tensor<4x1xi32>, %bias: tensor<3xi32>) -> tensor<4x3xi32> {
  %0 = mhlo.convolution(%x, %w) dim_numbers = [b, f]x[i, o]->[b, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<4x2xi32>, tensor<2x3xi32>) -> tensor<4x3xi32>
  %1 = chlo.broadcast_subtract %0, %offset : (tensor<4x3xi32>, tensor<4x1xi32>) -> tensor<4x3xi32>
  %2 = chlo.broadcast_add %1, %bias : (tensor<4x3xi32>, tensor<3xi32>) -> tensor<4x3xi32>
  return %2 : tensor<4x3xi32>
}
