// RUN: quant-opt %s -o %t
// RUN: quant-opt %s -stablehlo-serialize=target=current -emit-bytecode | quant-opt -stablehlo-deserialize | diff - %t
// RUN: not quant-opt %s -stablehlo-serialize 2>&1 | FileCheck %s --check-prefix=V17
// RUN: not quant-opt %s -stablehlo-serialize=target=1.18.0 2>&1 | FileCheck %s --check-prefix=V18
// RUN: not quant-opt %s -stablehlo-serialize=target=1.19.0 2>&1 | FileCheck %s --check-prefix=V19

func.func @main(%x: tensor<4xf32>, %roots: tensor<1xi32>) -> tensor<4xf32> {
  // V17: 'result_tilings' needs StableHLO 1.18.0 or later, but the target is 1.17.0
  %0 = stablehlo.custom_call @f(%x) {result_tilings = [[dense<2> : tensor<1xindex>]]} : (tensor<4xf32>) -> tensor<4xf32>
  // V18: 'stablehlo.collective_reduce' op cannot be serialized: the op needs StableHLO 1.19.0
  %1 = "stablehlo.collective_reduce"(%0, %roots) <{has_dynamic_root, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32>
  // V19: 'stablehlo.collective_broadcast' op cannot be serialized: more than one operand needs StableHLO 1.20.0
  %2 = "stablehlo.collective_broadcast"(%1, %roots) <{has_dynamic_root, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
