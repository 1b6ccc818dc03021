// RUN: not quant-run %s --entry=huge 2>&1 | FileCheck %s --check-prefix=HUGE
// HUGE: is larger than the limit of 4294967296 bytes, which --max-tensor-bytes raises
func.func @huge() -> tensor<1000000x1000000xf32> {
  %x = stablehlo.constant dense<1.0> : tensor<1000000x1000000xf32>
  return %x : tensor<1000000x1000000xf32>
}

// RUN: not quant-run %s --entry=endless 2>&1 | FileCheck %s --check-prefix=DEEP
// DEEP: error: 'func.call' op failed: calls nest deeper than the limit of 256
// RUN: not quant-run %s --entry=endless --max-call-depth=100000000 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STACK
// STACK: nest deeper than the stack allows
func.func @endless() {
  call @endless() : () -> ()
  return
}

// RUN: quant-run %s --entry=count --max-loop-iterations=500 | FileCheck %s --check-prefix=DONE
// DONE: {{^}}500
// RUN: not quant-run %s --entry=count --max-loop-iterations=499 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LONG
// LONG: loops run longer than the limit of 499 iterations, which --max-loop-iterations raises
func.func @count() -> tensor<i32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %end = stablehlo.constant dense<500> : tensor<i32>
  %n = stablehlo.while(%i = %zero) : tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next : tensor<i32>
  }
  return %n : tensor<i32>
}
