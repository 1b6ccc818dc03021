sdy.mesh @mesh = <["x"=4, "y"=2, "z"=2], device_ids=[15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]>
func.func @main(%x: tensor<8x4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x":(1)2, ?}p3, {?}], replicated={"y"}, unreduced={"z"}>}) -> (tensor<8x4xf32> {sdy.sharding = #sdy.sharding<mesh<["a"=16]>, [{}, {}]>}) {
  %0 = sdy.sharding_constraint %x <@mesh, [{"x", "y"}p0, {}], unreduced={"z"}> : tensor<8x4xf32>
  sdy.sharding_group %0 group_id=7 : tensor<8x4xf32>
  %1 = stablehlo.custom_call @f(%0) {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"y"}, {}]>]>, sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([ij, l]) {i=2, j=4, k=4, l=4} reduction={k}, custom>} : (tensor<8x4xf32>) -> tensor<8x4xf32>
  %2 = sdy.manual_computation(%1) in_shardings=[<@mesh, [{"y"}, {}]>] out_shardings=[<@mesh, [{}, {}]>] manual_axes={"y"} (%a: tensor<4x4xf32>) {
    %b = stablehlo.concatenate %a, %a, dim = 0 : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<8x4xf32>
    sdy.return %b : tensor<8x4xf32>
  } : (tensor<8x4xf32>) -> tensor<8x4xf32>
  return %2 : tensor<8x4xf32>
}
