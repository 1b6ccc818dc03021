// What is folded in one run must not go stale in the next: here the weights that reach @layer are
// constants, but which of them depends on the sample.
// RUN: %npy %t.npy '<i4' 4 0 0 1 0
// RUN: quant-run %s --input=%t.npy | grep -v result | FileCheck %s --match-full-lines
// CHECK:      {{\[}}[-3]]
// CHECK-NEXT: {{\[}}[-3]]
// CHECK-NEXT: {{\[}}[-30]]
// CHECK-NEXT: {{\[}}[-3]]

func.func @main(%choice: tensor<i32>) -> tensor<1x1xf32> {
  %w = "stablehlo.case"(%choice) ({
    %small = stablehlo.constant dense<[[1.0], [2.0]]> : tensor<2x1xf32>
    stablehlo.return %small : tensor<2x1xf32>
  }, {
    %large = stablehlo.constant dense<[[10.0], [20.0]]> : tensor<2x1xf32>
    stablehlo.return %large : tensor<2x1xf32>
  }) : (tensor<i32>) -> tensor<2x1xf32>
  %y = call @layer(%w) : (tensor<2x1xf32>) -> tensor<1x1xf32>
  return %y : tensor<1x1xf32>
}

func.func private @layer(%w: tensor<2x1xf32>) -> tensor<1x1xf32> {
  %x = stablehlo.constant dense<1.0> : tensor<1x2xf32>
  %negated = stablehlo.negate %w : tensor<2x1xf32>
  %y = stablehlo.dot_general %x, %negated, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x1xf32>) -> tensor<1x1xf32>
  return %y : tensor<1x1xf32>
}
