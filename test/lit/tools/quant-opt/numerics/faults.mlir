// Invalid IR, endless rewriting and a crash name the pass and the pattern, with or without the verifier.
// RUN: split-file %s %t
// DEFINE: %{opt} = quant-opt %load_planted %t/abs.mlir

// RUN: not %{opt} -cse -plant-fault=wrong=give_integers 2>&1 | FileCheck %s --check-prefix=TYPE
// RUN: not %{opt} -plant-fault=wrong=give_integers --verify-numerics 2>&1 | FileCheck %s --check-prefix=TYPE
// TYPE: abs.mlir:2:8: error: -plant-fault made invalid IR through the pattern give_integers, applied to this 'tf.Abs'
// RUN: not %{opt} -plant-fault=wrong=build_too_late 2>&1 | FileCheck %s --check-prefix=ORDER
// ORDER: error: -plant-fault made invalid IR through the pattern build_too_late

// RUN: not %{opt} -plant-fault=wrong=abs_to_sign 2>&1 | FileCheck %s --check-prefix=CYCLE
// CYCLE: without end: in -plant-fault, the pattern abs_to_sign and the pattern sign_to_abs undo each other
// RUN: not quant-opt %load_planted %t/restless.mlir -canonicalize 2>&1 | FileCheck %s --check-prefix=AGAIN
// AGAIN: without end: in -canonicalize, the pattern rebuild applies again and again

// RUN: not --crash env LLVM_DISABLE_SYMBOLIZATION=1 %{opt} -plant-fault=wrong=give_up 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CRASH
// CRASH: error: -plant-fault crashed in the pattern give_up, tried on a 'tf.Abs'

//--- abs.mlir
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Abs"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.AddV2"(%0, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

//--- restless.mlir
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "planted.restless"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
