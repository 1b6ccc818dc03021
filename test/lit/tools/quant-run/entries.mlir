// RUN: not quant-run %s 2>&1 | FileCheck %s --check-prefix=CHOOSE
// CHOOSE: error: the module has no public function @main: choose the entry among @large, @mixed{{$}}

// RUN: quant-run %s --entry=large | FileCheck %s --check-prefix=LARGE --match-full-lines
// LARGE:      result 0: tensor<100x100xi32>
// LARGE-NEXT: {{\[}}[0, 1, 2, ..., 97, 98, 99],
// LARGE-COUNT-2: [0, 1, 2, ..., 97, 98, 99],
// LARGE-NEXT: ...,
func.func @large() -> tensor<100x100xi32> {
  %x = stablehlo.iota dim = 1 : tensor<100x100xi32>
  return %x : tensor<100x100xi32>
}

// Tuples count as their elements, tokens not at all, and quantized results are real values.
// RUN: quant-run %s --entry=mixed | FileCheck %s --check-prefix=MIXED --match-full-lines
// MIXED:      result 0: tensor<i1>
// MIXED-NEXT: true
// MIXED-NEXT: result 1: tensor<2xf32>
// MIXED-NEXT: [0.5, 63]
// MIXED-EMPTY:
!q = tensor<2x!quant.uniform<i8:f32, 0.5:1>>
func.func @mixed() -> (!stablehlo.token, tuple<tensor<i1>, !q>) {
  %token = stablehlo.create_token : !stablehlo.token
  %flag = stablehlo.constant dense<true> : tensor<i1>
  %x = stablehlo.constant dense<[0.6, 100.0]> : tensor<2xf32>
  %q = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> !q
  %both = stablehlo.tuple %flag, %q : tuple<tensor<i1>, !q>
  return %token, %both : !stablehlo.token, tuple<tensor<i1>, !q>
}

// RUN: quant-run %s --entry=@resource | FileCheck %s --check-prefix=RESOURCE
// RESOURCE: [1, 2]
func.func private @resource() -> tensor<2xf32> {
  %x = stablehlo.constant dense_resource<weights> : tensor<2xf32>
  return %x : tensor<2xf32>
}

{-# dialect_resources: { builtin: { weights: "0x040000000000803F00000040" } } #-}
