// A limit of 0 is 0 in every tool, and one below that is refused.
// RUN: not quant-opt %s --max-nesting=0 2>&1 | grep 'nest more than 0 deep'
// RUN: not quant-run %s --max-nesting=0 2>&1 | grep 'nest more than 0 deep'
// RUN: not quant-run %s --max-alias-bytes=0 2>&1 | grep 'more than 0 bytes'
// RUN: not quant-run %s --max-call-depth=0 2>&1 | grep -e --max-call-depth
// RUN: not quant-run %s --max-loop-iterations=0 2>&1 | grep -e --max-loop-iterations
// RUN: not quant-run %s --max-tensor-bytes=0 2>&1 | grep -e --max-tensor-bytes
// RUN: not quant-opt %s --max-call-depth=-1 2>&1 | grep 'must be an integer from 0 up'
// RUN: not quant-run %s --max-call-depth=-1 2>&1 | grep 'must be an integer from 0 up'
// RUN: quant-run %s --max-loop-iterations=1 --max-call-depth=2
#one = 1
#list = [#one]
func.func private @once() -> tensor<i1> {
  %true = stablehlo.constant dense<true> : tensor<i1>
  %end = stablehlo.while(%more = %true) : tensor<i1> cond {
    stablehlo.return %more : tensor<i1>
  } do {
    %false = stablehlo.not %more : tensor<i1>
    stablehlo.return %false : tensor<i1>
  }
  return %end : tensor<i1>
}
func.func @main() -> tensor<i1> {
  %end = call @once() : () -> tensor<i1>
  return %end : tensor<i1>
}
