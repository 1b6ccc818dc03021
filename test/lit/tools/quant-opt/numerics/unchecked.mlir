// RUN: quant-opt %s -split-input-file -verify-diagnostics --verify-numerics -cse -o /dev/null

// expected-warning @below {{-cse is unchecked on @unknown_op: before the pass, 'tf.Mystery' op cannot be executed}}
func.func @unknown_op(%x: tensor<2xf32>) -> tensor<2xf32> {
  %dead = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %0 = "tf.Mystery"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// What the pass has not touched needs no check.
func.func @untouched(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Mystery"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// expected-warning @below {{-cse is unchecked on @unranked: argument 0: cannot make up values of type tensor<*xf32>}}
func.func @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  %dead = "tf.Neg"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %x : tensor<*xf32>
}

// expected-warning @below {{-cse is unchecked on @only_nan: its results hold no numbers to compare}}
func.func @only_nan(%x: tensor<2xf32>) -> tensor<2xf32> {
  %dead = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %nan = "tf.Const"() <{value = dense<0x7FC00000> : tensor<2xf32>}> : () -> tensor<2xf32>
  return %nan : tensor<2xf32>
}

// expected-warning @below {{-cse is unchecked on @fails: before the pass, 'check.expect_eq_const' op failed}}
func.func @fails(%x: tensor<2xf32>) -> tensor<2xf32> {
  %dead = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_eq_const %x, dense<100.0> : tensor<2xf32>
  return %x : tensor<2xf32>
}

// -----

// expected-warning @below {{-cse is unchecked: there is no public function to execute}}
module {
  func.func private @hidden(%x: tensor<2xf32>) -> tensor<2xf32> {
    %dead = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    return %x : tensor<2xf32>
  }
}

// -----

// expected-warning @below {{-cse is unchecked on @endless: before the pass, 'stablehlo.while' op failed: loops run longer}}
func.func @endless(%x: tensor<f32>) -> tensor<f32> {
  %dead = stablehlo.negate %x : tensor<f32>
  %true = stablehlo.constant dense<true> : tensor<i1>
  %0 = stablehlo.while(%same = %x) : tensor<f32> cond {
    stablehlo.return %true : tensor<i1>
  } do {
    stablehlo.return %same : tensor<f32>
  }
  return %0 : tensor<f32>
}
