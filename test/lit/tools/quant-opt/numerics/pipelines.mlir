// The pass is named wherever it stands, and the output is left alone.
// DEFINE: %{verify} = quant-opt %s %load_planted --verify-numerics
// RUN: echo kept > %t
// RUN: not %{verify} -cse -plant=wrong=drop_bias -canonicalize -o %t 2>&1 | FileCheck %s
// RUN: grep -x kept %t
// RUN: not %{verify} -pass-pipeline='builtin.module(func.func(cse,plant{wrong=drop_bias},canonicalize))' \
// RUN:   2>&1 | FileCheck %s
// RUN: not %{verify} -pass-pipeline='builtin.module(symbol-dce,any(plant,plant{wrong=drop_bias}))' \
// RUN:   -mlir-disable-threading 2>&1 | FileCheck %s

// Checking changes nothing, and says nothing of a pass that holds.
// RUN: quant-opt %s %load_planted -plant -inline -canonicalize -o %t.plain
// RUN: %{verify} -plant -inline -canonicalize -o %t.checked 2>&1 | %all_checked
// RUN: cmp %t.plain %t.checked

// Only the entry, and what it calls, is checked.
// RUN: %{verify} -plant=wrong=drop_bias --numerics-entry=first -o /dev/null 2>&1 | %all_checked
// RUN: not %{verify} -plant=wrong=drop_bias --numerics-entry=@second 2>&1 | FileCheck %s
// RUN: not %{verify} -cse --numerics-entry=third 2>&1 | FileCheck %s --check-prefix=ENTRY
// ENTRY: error: the module has no function @third: choose the entry among @first, @second
// RUN: echo 'func.func private @f()' | not quant-opt -no-implicit-module --verify-numerics \
// RUN:   --numerics-entry=f -pass-pipeline='func.func(cse)' 2>&1 | FileCheck %s --check-prefix=BARE
// BARE: error: 'func.func' op has no body, and so no function to run

// The reproducer is the callee.
// RUN: not %{verify} -plant=wrong=drop_bias --numerics-reproducer=%t.mlir
// RUN: FileCheck %s --check-prefix=SMALL --implicit-check-not='func.func @' < %t.mlir
// SMALL: --numerics-entry='layer'
// SMALL: func.func @layer(%arg0: tensor<1x1xf32> {numerics.input = dense<
// SMALL-NEXT: tf.Const
// SMALL-NEXT: tf.BiasAdd
// SMALL-NEXT: return
// RUN: not %{verify} -plant=wrong=drop_bias --numerics-reproducer=%t.missing/a.mlir 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,UNWRITTEN

func.func @first(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.AddV2"(%0, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

func.func @second(%x: tensor<1x2xf32> {numerics.input = dense<[[1.0, 2.0]]> : tensor<1x2xf32>}) -> tensor<1x2xf32> {
  %0 = call @layer(%x) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %1 = "tf.Tanh"(%0) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  return %1 : tensor<1x2xf32>
}

func.func private @layer(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %bias = "tf.Const"() <{value = dense<[0.0, 0.5]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tf.Neg"(%x) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  // CHECK:      pipelines.mlir:[[@LINE+3]]:8: error: -plant changed the results of @second
  // CHECK-SAME: through the pattern drop_bias: the first value to diverge is that of 'tf.BiasAdd',
  // CHECK-SAME: which was -1.5 and is now -2 at [0, 1] (1 of 2 elements)
  %1 = "tf.BiasAdd"(%0, %bias) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %1 : tensor<1x2xf32>
}
// UNWRITTEN: error: {{.*}}missing/a.mlir
