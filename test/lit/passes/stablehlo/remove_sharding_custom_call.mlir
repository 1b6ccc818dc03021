// RUN: quant-opt %s -stablehlo-remove-sharding-custom-call | FileCheck %s

// CHECK-LABEL: @sharding_is_removed
// CHECK-NEXT:  return %arg0
func.func @sharding_is_removed(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.custom_call @Sharding(%x) {mhlo.sharding = "{replicated}"} : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @other_target_is_kept
// CHECK-NEXT:  custom_call @SPMDFullToShardShape
func.func @other_target_is_kept(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.custom_call @SPMDFullToShardShape(%x) : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @other_type_is_kept
// CHECK-NEXT:  custom_call @Sharding
func.func @other_type_is_kept(%x: tensor<8xf32>) -> tensor<?xf32> {
  %y = stablehlo.custom_call @Sharding(%x) : (tensor<8xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
