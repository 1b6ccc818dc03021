// RUN: quant-opt %s -quant-add-quantization-unit-loc -inline -quant-lift-quantizable-spots-as-functions -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s

!t = tensor<2x2xf32>

// A layer keeps the function that it was written in.
// CHECK: @composite_matmul_fn_1{{.*}} loc(callsite("dense@inner"("MatMul") at "QuantizationUnit({{[^"]*}})"))
func.func @main(%x: !t) -> !t {
  %y = call @middle(%x) : (!t) -> !t
  return %y : !t
}
func.func private @middle(%x: !t) -> !t {
  %y = call @inner(%x) : (!t) -> !t
  return %y : !t
}
func.func private @inner(%x: !t) -> !t {
  %y = "tf.MatMul"(%x, %x) : (!t, !t) -> !t loc(fused["MatMul:", "dense"])
  return %y : !t
}
