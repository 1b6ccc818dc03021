// RUN: quant-opt %s -quant-add-quantization-unit-loc -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s
// RUN: quant-opt %s -quant-add-quantization-unit-loc -quant-add-quantization-unit-loc -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s

!t = tensor<2x2xf32>

// CHECK-LABEL: @units
func.func @units(%x: !t) -> !t {
  // CHECK: loc(callsite("a@units"("MatMul") at "QuantizationUnit(\0A\06MatMul\12\01a\1A\05units)"))
  %a = "tf.MatMul"(%x, %x) : (!t, !t) -> !t loc(fused["MatMul:", "a"])
  // CHECK: loc(callsite("b@traced"("MatMul") at "QuantizationUnit(\0A\06MatMul\12\01b\1A\06traced)"))
  %b = "tf.MatMul"(%a, %x) : (!t, !t) -> !t loc(fused["MatMul:", callsite("b@traced" at "model.py":3:1)])
  // Of two merged nodes, the one of the op's type counts.
  // CHECK: loc(callsite("c@units"("MatMul") at
  %c = "tf.MatMul"(%b, %x) : (!t, !t) -> !t loc(fused["Mul:", "scale", "MatMul:", "c"])
  // CHECK: loc("no op type")
  %d = "tf.MatMul"(%c, %x) : (!t, !t) -> !t loc("no op type")
  // CHECK: loc(fused["Relu:", "no layer"])
  %e = "tf.Relu"(%d) : (!t) -> !t loc(fused["Relu:", "no layer"])
  return %e : !t
}
