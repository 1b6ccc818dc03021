// Each formula against quant-run's own function, at the edges of its branches and of its domain.
// DEFINE: %{type} =
// DEFINE: %{tolerance} =
// DEFINE: %{compare} = sed 's/FLOAT/%{type}/' %s > %t.before.mlir && \
// DEFINE:   quant-opt %t.before.mlir -chlo-legalize-to-stablehlo -o %t.after.mlir && \
// DEFINE:   not grep chlo %t.after.mlir && \
// DEFINE:   quant-run %t.before.mlir --output=%t.values.npy --output=%t.exact.npy && \
// DEFINE:   quant-run %t.after.mlir --expect=%t.values.npy --expect=%t.exact.npy --tolerance=%{tolerance}

// REDEFINE: %{type} = f32
// REDEFINE: %{tolerance} = 1e-5
// RUN: %{compare}
// REDEFINE: %{type} = f64
// REDEFINE: %{tolerance} = 1e-13
// RUN: %{compare}
// REDEFINE: %{type} = bf16
// REDEFINE: %{tolerance} = 1e-2
// RUN: %{compare}

!t = tensor<24xFLOAT>
!bools = tensor<24xi1>

func.func @main() -> (tensor<360xf64>, tensor<120xi1>) {
  // The last three are infinity, its negative and NaN.
  %wide = stablehlo.constant dense<[
      0.0, 1.0e-20, -1.0e-4, 0.3, -0.49, 0.5, 0.75, -0.999, 0.99999, 1.0, -1.0, 1.001, 2.0, -2.5,
      3.7, 7.99, 8.0, -19.3, 21.0, 89.0, 1.0e18,
      0x7FF0000000000000, 0xFFF0000000000000, 0x7FF8000000000000]> : tensor<24xf64>
  %x = stablehlo.convert %wide : (tensor<24xf64>) -> !t
  %acos = chlo.acos %x : !t -> !t
  %acosh = chlo.acosh %x : !t -> !t
  %asin = chlo.asin %x : !t -> !t
  %asinh = chlo.asinh %x : !t -> !t
  %atan = chlo.atan %x : !t -> !t
  %atanh = chlo.atanh %x : !t -> !t
  %cosh = chlo.cosh %x : !t -> !t
  %digamma = chlo.digamma %x : !t -> !t
  %erf = chlo.erf %x : !t -> !t
  %erf_inv = chlo.erf_inv %x : !t -> !t
  %erfc = chlo.erfc %x : !t -> !t
  %lgamma = chlo.lgamma %x : !t -> !t
  %sinh = chlo.sinh %x : !t -> !t
  %square = chlo.square %x : !t -> !t
  %tan = chlo.tan %x : !t -> !t
  %all = stablehlo.concatenate %acos, %acosh, %asin, %asinh, %atan, %atanh, %cosh, %digamma, %erf,
      %erf_inv, %erfc, %lgamma, %sinh, %square, %tan, dim = 0
      : (!t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t) -> tensor<360xFLOAT>

  // sign(y) * log(1 + |y|) makes the tolerance a relative one for large results.
  %y = stablehlo.convert %all : (tensor<360xFLOAT>) -> tensor<360xf64>
  %sign = stablehlo.sign %y : tensor<360xf64>
  %size = stablehlo.abs %y : tensor<360xf64>
  %log = stablehlo.log_plus_one %size : tensor<360xf64>
  %values = stablehlo.multiply %sign, %log : tensor<360xf64>

  %is_inf = chlo.is_inf %x : !t -> !bools
  %is_pos_inf = chlo.is_pos_inf %x : !t -> !bools
  %is_neg_inf = chlo.is_neg_inf %x : !t -> !bools
  %target = stablehlo.constant dense<-0.5> : tensor<FLOAT>
  %next = chlo.broadcast_next_after %x, %target : (!t, tensor<FLOAT>) -> !t
  %back = chlo.next_after %next, %x : !t, !t -> !t
  %fell = stablehlo.compare LT, %next, %x : (!t, !t) -> !bools
  %is_back = stablehlo.compare EQ, %back, %x : (!t, !t) -> !bools
  %exact = stablehlo.concatenate %is_inf, %is_pos_inf, %is_neg_inf, %fell, %is_back, dim = 0
      : (!bools, !bools, !bools, !bools, !bools) -> tensor<120xi1>
  return %values, %exact : tensor<360xf64>, tensor<120xi1>
}
