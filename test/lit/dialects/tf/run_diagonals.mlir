// RUN: quant-run %s

func.func @einsum_takes_a_diagonal() {
  %x = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %diagonal = "tf.Einsum"(%x) <{equation = "aa->a"}> : (tensor<2x2xf32>) -> tensor<2xf32>
  check.expect_eq_const %diagonal, dense<[1.0, 4.0]> : tensor<2xf32>
  %trace = "tf.Einsum"(%x) <{equation = "aa->"}> : (tensor<2x2xf32>) -> tensor<f32>
  check.expect_eq_const %trace, dense<5.0> : tensor<f32>
  return
}
