// RUN: quant-opt %s -stablehlo-prepare-lifting -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s --implicit-check-not=func.func

!t = tensor<2xf32>

// CHECK:      func.func @main
// CHECK-NEXT:   %[[A:.+]] = stablehlo.abs %arg0 {{.*}} loc("jit(f)/head/jit(outer)/jit(inner)/abs"(
// CHECK-NEXT:   %[[B:.+]] = stablehlo.negate %[[A]] {{.*}} loc(callsite("jit(f)/complete/neg" at
// CHECK-NEXT:   %[[C:.+]] = call @recursive(%[[B]])
// CHECK-NEXT:   call @kept(%[[C]])
func.func @main(%x: !t) -> !t {
  %0 = call @outer(%x) : (!t) -> !t loc("jit(f)/head/jit(outer)")
  %1 = call @recursive(%0) : (!t) -> !t
  %2 = call @kept(%1) : (!t) -> !t
  return %2 : !t
}
func.func private @outer(%x: !t) -> !t {
  %0 = call @inner(%x) : (!t) -> !t loc("jit(inner)")
  %1 = stablehlo.negate %0 : !t loc("jit(f)/complete/neg")
  return %1 : !t
}
func.func private @inner(%x: !t) -> !t {
  %y = stablehlo.abs %x : !t loc("abs")
  return %y : !t
}
// CHECK: func.func private @recursive
func.func private @recursive(%x: !t) -> !t {
  %y = call @recursive(%x) : (!t) -> !t
  return %y : !t
}
// CHECK: func.func private @kept
func.func private @kept(%x: !t) -> !t attributes {no_inline} { return %x : !t }
