// A large array for a dynamic batch is cut into samples, unless the model mixes its rows.
// RUN: %npy %t.npy '<f4' 70001,4 0.9 0.2 0.55 0.7 0.05 0.35 1 ...
// RUN: quant-opt %s -quant-ptq='calibration=%t.npy entry=apart' -o /dev/null | FileCheck %s --check-prefix=APART
// RUN: quant-opt %s -quant-ptq='calibration=%t.npy entry=apart method=drq recover=none' -o /dev/null | FileCheck %s --check-prefix=APART
// RUN: quant-opt %s -quant-ptq='calibration=%t.npy entry=mixed' -o /dev/null | FileCheck %s --check-prefix=MIXED
// APART:      on 9 calibration samples
// APART-NEXT: result 0: SQNR {{[4-9][0-9]}}.
// MIXED:      on 1 calibration sample
// MIXED-NEXT: result 0: SQNR {{[4-9][0-9]}}.

func.func @apart(%x: tensor<?x4xf32>) -> tensor<?x2xf32> {
  %w = stablehlo.constant dense<[[0.1, 0.7], [0.3, 0.2], [0.9, 0.4], [0.5, 0.6]]> : tensor<4x2xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<?x4xf32>, tensor<4x2xf32>) -> tensor<?x2xf32>
  return %y : tensor<?x2xf32>
}

func.func @mixed(%x: tensor<?x4xf32>) -> tensor<?x2xf32> {
  %y = call @apart(%x) : (tensor<?x4xf32>) -> tensor<?x2xf32>
  %z = stablehlo.reverse %y, dims = [0] : tensor<?x2xf32>
  return %z : tensor<?x2xf32>
}
