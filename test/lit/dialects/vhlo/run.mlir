// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-opt %s -stablehlo-serialize=target=1.0.0 -emit-bytecode | quant-run - --random-inputs --expect=%t.npy

func.func @main(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[1.0, -2.0], [0.5, 3.0], [4.0, 0.25]]> : tensor<3x2xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
