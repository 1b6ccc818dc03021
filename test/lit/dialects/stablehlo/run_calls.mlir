// RUN: split-file %s %t
// RUN: quant-run %t/known.mlir
// RUN: not quant-run %t/refused.mlir 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: not quant-run %t/assertion.mlir 2>&1 | FileCheck %s --check-prefix=ASSERTION
// RUN: not quant-run %t/shapes.mlir 2>&1 | FileCheck %s --check-prefix=SHAPES
// RUN: not quant-run %t/smallest.mlir 2>&1 | FileCheck %s --check-prefix=SMALLEST

//--- known.mlir
func.func private @add(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %sum = stablehlo.add %a, %b : tensor<f32>
  return %sum : tensor<f32>
}

func.func @main() {
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  %two = stablehlo.composite "my.add" %one, %one {decomposition = @add} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %same = stablehlo.custom_call @Sharding(%two) {mhlo.sharding = "{replicated}"} : (tensor<f32>) -> tensor<f32>
  check.expect_eq_const %same, dense<2.0> : tensor<f32>
  %erf = stablehlo.custom_call @mhlo.erf(%one) : (tensor<f32>) -> tensor<f32>
  check.expect_almost_eq_const %erf, dense<0.8427> : tensor<f32>

  %x = stablehlo.constant dense<[2.0, 7.0, 4.0]> : tensor<3xf32>
  %top:2 = stablehlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 2 : i64}} : (tensor<3xf32>) -> (tensor<2xf32>, tensor<2xi32>)
  check.expect_eq_const %top#1, dense<[1, 2]> : tensor<2xi32>
  %k = stablehlo.constant dense<1> : tensor<i32>
  %best:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%x, %k) : (tensor<3xf32>, tensor<i32>) -> (tensor<1xf32>, tensor<1xi32>)
  check.expect_eq_const %best#0, dense<7.0> : tensor<1xf32>

  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %size = stablehlo.constant dense<2> : tensor<1xi32>
  %step = stablehlo.constant dense<1> : tensor<1xi32>
  %padding = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
  %sums = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %size, %step, %step, %step, %padding) {called_computations = [@add]} : (tensor<3xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<3xf32>
  check.expect_eq_const %sums, dense<[2.0, 9.0, 11.0]> : tensor<3xf32>
  return
}

//--- refused.mlir
func.func @main() -> (tensor<1x1xf32>, tensor<1x1xf32>) {
  %x = stablehlo.constant dense<4.0> : tensor<1x1xf32>
  // REFUSED: refused.mlir:4:{{.*}}'stablehlo.custom_call' op {{.*}}its target @my_kernel is not known
  %y = stablehlo.custom_call @my_kernel(%x) : (tensor<1x1xf32>) -> tensor<1x1xf32>
  // REFUSED: refused.mlir:6:{{.*}}'stablehlo.cholesky' op cannot be executed
  %z = stablehlo.cholesky %x : tensor<1x1xf32>
  return %y, %z : tensor<1x1xf32>, tensor<1x1xf32>
}

//--- assertion.mlir
func.func @main() {
  %holds = stablehlo.constant dense<false> : tensor<i1>
  %size = stablehlo.constant dense<7> : tensor<i32>
  // ASSERTION: error: {{.*}}the batch is 7, not {1}
  stablehlo.custom_call @shape_assertion(%holds, %size) {error_message = "the batch is {0}, not {1}", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
  return
}

//--- shapes.mlir
func.func @main() -> tensor<?xf32> {
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %three = stablehlo.constant dense<3> : tensor<1xi32>
  %x = stablehlo.dynamic_iota %one, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  %y = stablehlo.dynamic_iota %three, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  // SHAPES: 'stablehlo.add' op failed: its operands must have one shape, but come out as [1] and [3]
  %z = stablehlo.add %x, %y : tensor<?xf32>
  return %z : tensor<?xf32>
}

//--- smallest.mlir
func.func @main() -> tensor<1xf32> {
  %x = stablehlo.constant dense<[2.0, 7.0]> : tensor<2xf32>
  // SMALLEST: @mhlo.topk can be executed only with largest = true
  %top:2 = stablehlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 1 : i64, largest = false}} : (tensor<2xf32>) -> (tensor<1xf32>, tensor<1xi32>)
  return %top#0 : tensor<1xf32>
}
