// RUN: quant-opt %s -stablehlo-legalize-deprecated-ops --verify-numerics -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @broadcast
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0, dims = [1]
func.func @broadcast(%x: tensor<2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.broadcast %x, sizes = [3] : (tensor<2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// CHECK-LABEL: @dot
// CHECK-NEXT: stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0]
func.func @dot(%x: tensor<3x2xf32>, %y: tensor<2xf32>) -> tensor<3xf32> {
  %0 = stablehlo.dot %x, %y : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @unary_einsum
// CHECK: stablehlo.einsum %{{.+}}, %arg0, config = ",ij->j"
func.func @unary_einsum(%x: tensor<3x2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.unary_einsum %x, config = "ij->j" : (tensor<3x2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @other_processes
// CHECK: "stablehlo.all_reduce"(%arg0)
// CHECK: stablehlo.add
// CHECK: stablehlo.after_all
func.func private @other_processes(%x: tensor<f32>) -> (tensor<f32>, !stablehlo.token) {
  %0 = "stablehlo.cross-replica-sum"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<f32>) -> tensor<f32>
  %1 = stablehlo.create_token : !stablehlo.token
  return %0, %1 : tensor<f32>, !stablehlo.token
}
