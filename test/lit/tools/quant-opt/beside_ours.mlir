// RUN: %python %S/Inputs/beside_ours.py %s
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.abs %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
