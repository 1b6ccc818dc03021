// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @types_differ(%x: tensor<2xf32>, %y: tensor<3xf32>) {
  // expected-error@+1 {{cannot compare tensor<2xf32> with tensor<3xf32>}}
  check.expect_close %x, %y : tensor<2xf32>, tensor<3xf32>
  return
}

// -----

func.func @no_such_bound(%x: tensor<2xf32>) {
  // expected-error@+1 {{expected the name of one of the op's bounds}}
  check.expect_eq %x, %x, tolerance = 0.1 : tensor<2xf32>
  return
}

// -----

func.func @no_tensor(%x: tensor<f32>) {
  // expected-error@+1 {{expects a tensor constant}}
  check.expect_eq_const %x, "one"
  return
}
