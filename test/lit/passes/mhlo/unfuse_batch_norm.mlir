// RUN: quant-opt %s -stablehlo-unfuse-mhlo-batch-norm --verify-numerics | FileCheck %s --implicit-check-not=batch_norm_inference

// CHECK: mhlo.sqrt
// CHECK: "mhlo.dynamic_broadcast_in_dim"
// CHECK: mhlo.divide
func.func @main(%x: tensor<?x2x3xf32>, %scale: tensor<2xf32>, %offset: tensor<2xf32>, %mean: tensor<2xf32>) -> tensor<?x2x3xf32> {
  %variance = mhlo.constant dense<[0.5, 2.0]> : tensor<2xf32>
  %0 = "mhlo.batch_norm_inference"(%x, %scale, %offset, %mean, %variance) {epsilon = 0.25 : f32, feature_index = 1} : (tensor<?x2x3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<?x2x3xf32>
  return %0 : tensor<?x2x3xf32>
}
