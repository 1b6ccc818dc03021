// The tf dialect's tests hold TensorFlow's results, which must survive. Without folding, each of
// their ops goes through its rule.
// RUN: for family in arithmetic convolutions diagonals fake_quant gradients images pools \
// RUN:     rare_ops shapes; do \
// RUN:   quant-opt %S/../../../dialects/tf/run_$family.mlir -tf-stablehlo=fold-constants=false -o %t.mlir && \
// RUN:   FileCheck %s --implicit-check-not='"tf.' < %t.mlir && quant-run %t.mlir || exit 1; \
// RUN: done
// CHECK: stablehlo.

// StableHLO has no bitcast between complex and real numbers.
// RUN: quant-opt %S/../../../dialects/tf/run_complex.mlir -tf-stablehlo=fold-constants=false -o %t.mlir
// RUN: grep -v tf.Bitcast %t.mlir | FileCheck %s --implicit-check-not='"tf.'
// RUN: quant-run %t.mlir

// RUN: quant-opt %S/../../../dialects/tf/run_control_flow.mlir -tf-stablehlo=fold-constants=false -o %t.mlir
// RUN: FileCheck %s --check-prefix=FLOW < %t.mlir
// RUN: quant-run %t.mlir
// FLOW: call @double
// FLOW: stablehlo.if
// FLOW: stablehlo.case
// FLOW: stablehlo.while
// FLOW: stablehlo.while
// FLOW: stablehlo.if
