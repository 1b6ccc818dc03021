// A name that nothing defines fails the run, instead of matching nothing or reading as 0.
// RUN: split-file %s %t
// DEFINE: %{opt} = quant-opt %load_misspelt %t/product.mlir -o /dev/null

// RUN: %{opt} -read | FileCheck %s --check-prefix=RIGHT
// RIGHT: count 1, attribute 1, option 0, flag 0

// Another op's attribute, a discardable one, and an op of a dialect that is not loaded.
// RUN: %{opt} -read='attribute=adj_x' -read='attribute=_mine' -read='root=scf.for'

// RUN: not %{opt} -read='root=tf.Matmul' 2>&1 | FileCheck %s --check-prefix=ROOT
// RUN: not %{opt} -read='root=ft.MatMul' 2>&1 | FileCheck %s --check-prefix=ROOT
// RUN: not %{opt} -read='root=arith.addff' 2>&1 | FileCheck %s --check-prefix=ROOT
// ROOT: error: the pattern count has the root '{{.+}}', which no dialect defines

// RUN: not %{opt} -read='attribute=transposea' 2>&1 | FileCheck %s --check-prefix=ATTRIBUTE
// ATTRIBUTE: product.mlir:2:8: error: the attribute 'transposea' is read from 'tf.MatMul', but no op defines it

// RUN: not %{opt} -read='option=other_state' 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: error: -read reads the option 'other_state', which it does not declare

// RUN: not %{opt} -read='flag=verify' 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: error: the flag 'verify' is read, but was never registered

// RUN: not %{opt} -read='other-state' 2>&1 | FileCheck %s --check-prefix=STATE
// STATE: error: count asks for a state of the type counter, which its pass has not set

// RUN: not quant-opt %load_misspelt %t/hook.mlir -symbol-dce --verify-numerics -canonicalize 2>&1 | FileCheck %s --check-prefix=HOOK
// HOOK: error: the attribute 'numbre' is read from 'misspelt.number'

//--- product.mlir
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = "tf.MatMul"(%x, %x) {transpose_a = true} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

//--- hook.mlir
func.func @main() -> tensor<f32> {
  %unused = arith.constant 1 : i32
  %y = "misspelt.number"() {number = 2.0 : f32} : () -> tensor<f32>
  return %y : tensor<f32>
}
