// RUN: bash %S/Inputs/run_each.sh %s %t

// The loop uses a value from outside, which a file has to pass in.
func.func @while() -> tensor<i32> {
  %one = arith.constant dense<1> : tensor<i32>
  %limit = arith.constant dense<20> : tensor<i32>
  %two = "tfl.add"(%one, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %power = "tfl.while"(%one) ({
  ^bb0(%x: tensor<i32>):
    %goes_on = "tfl.less"(%x, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%goes_on) : (tensor<i1>) -> ()
  }, {
  ^bb0(%x: tensor<i32>):
    %next = "tfl.mul"(%x, %two) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "tfl.yield"(%next) : (tensor<i32>) -> ()
  }) : (tensor<i32>) -> tensor<i32>
  check.expect_eq_const %power, dense<32> : tensor<i32>
  return %power : tensor<i32>
}

func.func @while_on_vectors() -> tensor<1xi32> {
  %two = arith.constant dense<2> : tensor<1xi32>
  %power = "tfl.while"(%two) ({
  ^bb0(%x: tensor<1xi32>):
    %limit = arith.constant dense<20> : tensor<1xi32>
    %goes_on = "tfl.less"(%x, %limit) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi1>
    "tfl.yield"(%goes_on) : (tensor<1xi1>) -> ()
  }, {
  ^bb0(%x: tensor<1xi32>):
    %next = "tfl.mul"(%x, %x) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
    "tfl.yield"(%next) : (tensor<1xi32>) -> ()
  }) : (tensor<1xi32>) -> tensor<1xi32>
  check.expect_eq_const %power, dense<256> : tensor<1xi32>
  return %power : tensor<1xi32>
}

func.func @if() -> tensor<f32> {
  %no = arith.constant dense<false> : tensor<i1>
  %three = arith.constant dense<3.0> : tensor<f32>
  %y = "tfl.if"(%no, %three) ({
  ^bb0(%x: tensor<f32>):
    "tfl.yield"(%x) : (tensor<f32>) -> ()
  }, {
  ^bb0(%x: tensor<f32>):
    %once = func.call @square(%x) : (tensor<f32>) -> tensor<f32>
    %twice = func.call @square(%once) : (tensor<f32>) -> tensor<f32>
    "tfl.yield"(%twice) : (tensor<f32>) -> ()
  }) : (tensor<i1>, tensor<f32>) -> tensor<f32>
  check.expect_eq_const %y, dense<81.0> : tensor<f32>
  return %y : tensor<f32>
}

func.func private @square(%x: tensor<f32>) -> tensor<f32> {
  %y = "tfl.square"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func @unique() -> (tensor<?xi32>, tensor<5xi32>) {
  %x = arith.constant dense<[7, 3, 7, 5, 3]> : tensor<5xi32>
  %values, %places = "tfl.unique"(%x) : (tensor<5xi32>) -> (tensor<?xi32>, tensor<5xi32>)
  check.expect_eq_const %places, dense<[0, 1, 0, 2, 1]> : tensor<5xi32>
  return %values, %places : tensor<?xi32>, tensor<5xi32>
}
