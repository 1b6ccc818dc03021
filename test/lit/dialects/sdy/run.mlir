// RUN: quant-run %s

sdy.mesh @mesh = <["x"=4], device_ids=[3, 2, 1, 0]>

func.func @main() {
  %x = stablehlo.constant {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x":(1)2, ?}p1]>]>} dense<[1, 2]> : tensor<2xi32>
  %y = sdy.sharding_constraint %x <@mesh, [{}], replicated={"x"}> : tensor<2xi32>
  check.expect_eq_const %y, dense<[1, 2]> : tensor<2xi32>
  return
}
