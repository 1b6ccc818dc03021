// RUN: quant-run %s
// RUN: not quant-run %s --entry=endless --max-loop-iterations=5 2>&1 | FileCheck %s
// RUN: not quant-run %s --entry=asserts 2>&1 | FileCheck %s --check-prefix=ASSERT

!x = tensor<2xf32>

// The two values trade places in each round, and %step outlives the first.
func.func private @swaps(%rounds: i32, %a: !x, %b: !x) -> !x {
  %one = arith.constant 1 : i32
  %step = stablehlo.add %a, %a : !x
  cf.br ^test(%rounds, %a, %b : i32, !x, !x)
^done:
  return %first : !x
^test(%left: i32, %first: !x, %second: !x):
  %is_done = arith.cmpi slt, %left, %one : i32
  %fewer = arith.subi %left, %one : i32
  %sum = stablehlo.add %first, %step : !x
  cf.cond_br %is_done, ^done, ^test(%fewer, %second, %sum : i32, !x, !x)
}

func.func private @picks(%flag: i32, %a: !x, %b: !x) -> !x {
  cf.switch %flag : i32, [default: ^same(%a : !x), -4: ^negated(%b : !x), 7: ^same(%b : !x)]
^same(%x: !x):
  return %x : !x
^negated(%y: !x):
  %z = stablehlo.negate %y : !x
  return %z : !x
}

func.func @main() {
  %a = arith.constant dense<[1.0, 2.0]> : !x
  %b = arith.constant dense<[10.0, 20.0]> : !x
  %three = arith.constant 3 : i32
  %minus_four = arith.constant -4 : i32
  %0 = call @swaps(%three, %a, %b) : (i32, !x, !x) -> !x
  check.expect_eq_const %0, dense<[12.0, 24.0]> : !x
  %1 = call @picks(%three, %a, %b) : (i32, !x, !x) -> !x
  check.expect_eq %1, %a : !x
  %2 = call @picks(%minus_four, %a, %b) : (i32, !x, !x) -> !x
  check.expect_eq_const %2, dense<[-10.0, -20.0]> : !x
  return
}

func.func @endless() {
  cf.br ^again
^again:
  // CHECK: :[[@LINE+1]]:{{.*}} loops run longer than the limit of 5 iterations
  cf.br ^again
}

func.func @asserts() {
  %no = arith.constant false
  // ASSERT: :[[@LINE+1]]:{{.*}} failed: too late
  cf.assert %no, "too late"
  return
}
