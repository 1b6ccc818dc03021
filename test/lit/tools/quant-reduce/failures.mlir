// DEFINE: %{reduce} = quant-reduce %s %load_failing -o %t.mlir -cse -canonicalize
// DEFINE: %{run} = bash %S/../quant-opt/numerics/Inputs/run_lines.sh %t.mlir
// DEFINE: %{is_small} = FileCheck %s --implicit-check-not='"tf.' --input-file=%t.mlir

// CHECK:      : quant-opt {{.}}s -o /dev/null
// CHECK-NEXT:   --load-pass-plugin=
// CHECK-NEXT:   --pass-pipeline='builtin.module(func.func(fail{{[{][^,]*}}))'
// CRASH:      quant-opt crashes with SIGABRT
// ERROR:      quant-opt fails: 'tf.Conv2D' op is not welcome.
// INVALID:    quant-opt fails: {{.*}}'tf.Conv2D'
// CHECK:      func.func @main(%arg0: tensor<1x1x1x1xf32> {{[^,]*}}) -> tensor<1x1x1x1xf32>
// CHECK-NEXT:   "tf.Const"() {{.*}} tensor<1x1x1x1xf32>
// CHECK-NEXT:   "tf.Conv2D"(%arg0, {{.*}}loc("second")
// CHECK-NEXT:   return

// RUN: %{reduce} -fail='how=crash at=tf.Conv2D' -symbol-dce
// RUN: %{is_small} --check-prefixes=CHECK,CRASH
// RUN: not %{run}
// RUN: %{reduce} -fail='how=error at=tf.Conv2D' -symbol-dce
// RUN: %{is_small} --check-prefixes=CHECK,ERROR
// RUN: not %{run} 2>&1 | grep 'is not welcome'
// RUN: %{reduce} -fail='how=invalid-ir at=tf.Conv2D'
// RUN: %{is_small} --check-prefixes=CHECK,INVALID

// The op that fails is made by an earlier pass, so the test starts from that pass's result.
// RUN: quant-reduce %s %load_failing -o %t.mlir -pass-pipeline \
// RUN:   'builtin.module(cse, tf-stablehlo, func.func(cse, fail{how=error at=stablehlo.tanh}))'
// RUN: %{is_small} --check-prefix=LATER
// LATER:      --pass-pipeline='builtin.module(func.func(fail{how=error at=stablehlo.tanh}))'
// LATER:      func.func @main
// LATER-NEXT:   stablehlo.tanh %arg0 : tensor<1x1x1x1xf32>
// LATER-NEXT:   return

// A script gets quant-opt's arguments.
// RUN: %{reduce} -tf-stablehlo --test=%S/Inputs/makes_tanh.sh
// RUN: %{is_small} --check-prefix=SCRIPT
// RUN: not %{run}
// SCRIPT:      : not {{.*}}makes_tanh.sh
// SCRIPT:      --pass-pipeline='builtin.module({{[^,]*}}stablehlo{{[^,]*}})'
// SCRIPT:      func.func @main
// SCRIPT-NEXT:   "tf.Tanh"(%arg0) : (tensor<1x1x1x1xf32>)
// SCRIPT-NEXT:   return

// A refusal leaves the earlier test, and no file of a run.
// RUN: rm -rf %t.tmp && mkdir %t.tmp && cp %t.mlir %t.before
// RUN: not env TMPDIR=%t.tmp %{reduce} 2>&1 | grep 'error: there is nothing to reduce'
// RUN: not env TMPDIR=%t.tmp %{reduce} --test=false 2>&1 | grep "'false' must exit with 0"
// RUN: not env TMPDIR=%t.tmp %{reduce} --test=%t.none 2>&1 | grep 'cannot run .*none'
// RUN: not %{reduce} -fail=hwo=error 2>&1 | grep "did you mean 'how'"
// RUN: not %{reduce} -split-input-file 2>&1 | grep 'give it one module'
// RUN: cmp %t.mlir %t.before && rmdir %t.tmp
// RUN: not quant-reduce %t.mlir -o %t.mlir %load_failing -fail 2>&1 | grep 'the module'
// RUN: quant-reduce --help | grep -e --test

func.func @main(%x: tensor<2x32x32x3xf32>, %y: tensor<7xf32>) -> (tensor<2x15x15x8xf32>, tensor<7xf32>) {
  %w = "tf.Const"() <{value = dense<0.5> : tensor<3x3x3x8xf32>}> : () -> tensor<3x3x3x8xf32>
  %0 = "tf.Relu"(%x) : (tensor<2x32x32x3xf32>) -> tensor<2x32x32x3xf32> loc("first")
  %1 = "tf.Conv2D"(%0, %w) <{padding = "VALID", strides = [1, 2, 2, 1]}> {device = ""} : (tensor<2x32x32x3xf32>, tensor<3x3x3x8xf32>) -> tensor<2x15x15x8xf32> loc("second")
  %2 = "tf.Tanh"(%1) : (tensor<2x15x15x8xf32>) -> tensor<2x15x15x8xf32>
  %3 = func.call @negate(%y) : (tensor<7xf32>) -> tensor<7xf32>
  return %2, %3 : tensor<2x15x15x8xf32>, tensor<7xf32>
}

func.func private @negate(%x: tensor<7xf32>) -> tensor<7xf32> {
  %0 = "tf.Neg"(%x) : (tensor<7xf32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}
