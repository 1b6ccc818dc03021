// RUN: quant-reduce %s %load_failing -fail='how=hang at=arith.negf' --timeout=2 | FileCheck %s
// CHECK: quant-opt does not end within 2 s.
// CHECK: arith.negf
func.func @main(%x: f32) -> f32 {
  %0 = arith.negf %x : f32
  return %0 : f32
}
