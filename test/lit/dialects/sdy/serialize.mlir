// RUN: quant-opt %s -stablehlo-serialize -stablehlo-deserialize -verify-diagnostics | FileCheck %s --implicit-check-not=sdy

sdy.mesh @empty_mesh = <[]>
// expected-warning @+1 {{the shardings over @mesh = <["x"=2]> are left out}}
sdy.mesh @mesh = <["x"=2]>

// CHECK: @main(%[[X:.+]]: tensor<4xf32>) -> tensor<4xf32>
// CHECK: stablehlo.negate %[[X]] : tensor<4xf32>
func.func @main(%x: tensor<4xf32> {sdy.sharding = #sdy.sharding<@empty_mesh, [{}]>})
    -> (tensor<4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>}) {
  %0 = sdy.sharding_constraint %x <@mesh, [{"x"}]> : tensor<4xf32>
  sdy.sharding_group %0 group_id=0 : tensor<4xf32>
  %1 = stablehlo.negate %0 {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>} : tensor<4xf32>
  return %1 : tensor<4xf32>
}
