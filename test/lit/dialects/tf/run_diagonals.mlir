// The expected values come from TensorFlow 2.19.
// RUN: quant-run %s

func.func @main() {
  call @of_any_rank() : () -> ()
  call @packing() : () -> ()
  call @unpacking() : () -> ()
  call @in_an_einsum() : () -> ()
  call @einsum_takes_a_diagonal() : () -> ()
  return
}

func.func private @of_any_rank() {
  %input = arith.constant dense<[[[[1], [2]]], [[[3], [4]]]]> : tensor<2x1x2x1xi32>
  %0 = "tf.DiagPart"(%input) : (tensor<2x1x2x1xi32>) -> tensor<2x1xi32>
  check.expect_eq_const %0, dense<[[1], [4]]> : tensor<2x1xi32>
  %diagonal = arith.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %1 = "tf.Diag"(%diagonal) : (tensor<1x2xi32>) -> tensor<1x2x1x2xi32>
  check.expect_eq_const %1, dense<[[[[1, 0]], [[0, 2]]]]> : tensor<1x2x1x2xi32>
  return
}

func.func private @packing() {
  %input = arith.constant dense<[[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]]> : tensor<1x3x4xi32>
  %0 = "tf.MatrixDiagPart"(%input) : (tensor<1x3x4xi32>) -> tensor<1x3xi32>
  check.expect_eq_const %0, dense<[[1, 6, 11]]> : tensor<1x3xi32>
  %k = arith.constant dense<[-2, 2]> : tensor<2xi32>
  %padding_value = arith.constant dense<-1> : tensor<i32>
  %1 = "tf.MatrixDiagPartV2"(%input, %k, %padding_value) : (tensor<1x3x4xi32>, tensor<2xi32>,
      tensor<i32>) -> tensor<1x5x3xi32>
  check.expect_eq_const %1, dense<[[[3, 8, -1], [2, 7, 12], [1, 6, 11], [5, 10, -1], [9, -1, -1]]]>
      : tensor<1x5x3xi32>
  %2 = "tf.MatrixDiagPartV3"(%input, %k, %padding_value) : (tensor<1x3x4xi32>, tensor<2xi32>,
      tensor<i32>) -> tensor<1x5x3xi32>
  check.expect_eq_const %2, dense<[[[-1, 3, 8], [2, 7, 12], [1, 6, 11], [5, 10, -1], [9, -1, -1]]]>
      : tensor<1x5x3xi32>
  %3 = "tf.MatrixDiagPartV3"(%input, %k, %padding_value) <{align = "LEFT_RIGHT"}> :
      (tensor<1x3x4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<1x5x3xi32>
  check.expect_eq_const %3, dense<[[[3, 8, -1], [2, 7, 12], [1, 6, 11], [-1, 5, 10], [-1, -1, 9]]]>
      : tensor<1x5x3xi32>
  %4 = "tf.MatrixDiagPartV3"(%input, %k, %padding_value) <{align = "RIGHT_RIGHT"}> :
      (tensor<1x3x4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<1x5x3xi32>
  check.expect_eq_const %4, dense<[[[-1, 3, 8], [2, 7, 12], [1, 6, 11], [-1, 5, 10], [-1, -1, 9]]]>
      : tensor<1x5x3xi32>
  %k_2 = arith.constant dense<2> : tensor<i32>
  %5 = "tf.MatrixDiagPartV3"(%input, %k_2, %padding_value) : (tensor<1x3x4xi32>, tensor<i32>,
      tensor<i32>) -> tensor<1x2xi32>
  check.expect_eq_const %5, dense<[[3, 8]]> : tensor<1x2xi32>
  %k_3 = arith.constant dense<[-2, -1]> : tensor<2xi32>
  %6 = "tf.MatrixDiagPartV3"(%input, %k_3, %padding_value) <{align = "LEFT_RIGHT"}> :
      (tensor<1x3x4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<1x2x2xi32>
  check.expect_eq_const %6, dense<[[[5, 10], [-1, 9]]]> : tensor<1x2x2xi32>
  return
}

func.func private @unpacking() {
  %diagonal = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %0 = "tf.MatrixDiag"(%diagonal) : (tensor<2x3xi32>) -> tensor<2x3x3xi32>
  check.expect_eq_const %0, dense<[[[1, 0, 0], [0, 2, 0], [0, 0, 3]], [[4, 0, 0], [0, 5, 0], [0, 0,
      6]]]> : tensor<2x3x3xi32>
  %k = arith.constant dense<[-1, 0]> : tensor<2xi32>
  %num_rows = arith.constant dense<-1> : tensor<i32>
  %padding_value = arith.constant dense<9> : tensor<i32>
  %1 = "tf.MatrixDiagV2"(%diagonal, %k, %num_rows, %num_rows, %padding_value) : (tensor<2x3xi32>,
      tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3x3xi32>
  check.expect_eq_const %1, dense<[[1, 9, 9], [4, 2, 9], [9, 5, 3]]> : tensor<3x3xi32>
  %k_2 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %num_rows_2 = arith.constant dense<3> : tensor<i32>
  %2 = "tf.MatrixDiagV3"(%diagonal, %k_2, %num_rows_2, %num_rows, %padding_value) :
      (tensor<2x3xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3x4xi32>
  check.expect_eq_const %2, dense<[[9, 4, 2, 9], [9, 9, 5, 3], [9, 9, 9, 6]]> : tensor<3x4xi32>
  %k_3 = arith.constant dense<-1> : tensor<i32>
  %num_cols = arith.constant dense<5> : tensor<i32>
  %3 = "tf.MatrixDiagV3"(%diagonal, %k_3, %num_rows, %num_cols, %padding_value) : (tensor<2x3xi32>,
      tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x4x5xi32>
  check.expect_eq_const %3, dense<[[[9, 9, 9, 9, 9], [1, 9, 9, 9, 9], [9, 2, 9, 9, 9], [9, 9, 3, 9,
      9]], [[9, 9, 9, 9, 9], [4, 9, 9, 9, 9], [9, 5, 9, 9, 9], [9, 9, 6, 9, 9]]]> :
      tensor<2x4x5xi32>
  %input = arith.constant dense<[[-1, -2, -3], [-4, -5, -6], [-7, -8, -9]]> : tensor<3x3xi32>
  %diagonal_2 = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %4 = "tf.MatrixSetDiag"(%input, %diagonal_2) : (tensor<3x3xi32>, tensor<3xi32>) -> tensor<3x3xi32>
  check.expect_eq_const %4, dense<[[1, -2, -3], [-4, 2, -6], [-7, -8, 3]]> : tensor<3x3xi32>
  %k_4 = arith.constant dense<[0, 1]> : tensor<2xi32>
  %5 = "tf.MatrixSetDiagV2"(%input, %diagonal, %k_4) : (tensor<3x3xi32>, tensor<2x3xi32>,
      tensor<2xi32>) -> tensor<3x3xi32>
  check.expect_eq_const %5, dense<[[4, 1, -3], [-4, 5, 2], [-7, -8, 6]]> : tensor<3x3xi32>
  %6 = "tf.MatrixSetDiagV3"(%input, %diagonal, %k_4) : (tensor<3x3xi32>, tensor<2x3xi32>,
      tensor<2xi32>) -> tensor<3x3xi32>
  check.expect_eq_const %6, dense<[[4, 2, -3], [-4, 5, 3], [-7, -8, 6]]> : tensor<3x3xi32>
  return
}

func.func private @in_an_einsum() {
  %inputs = arith.constant dense<[[-0.25, -2.0, -0.5], [-0.75, 2.25, 2.0]]> : tensor<2x3xf32>
  %0 = "tf.Einsum"(%inputs) <{equation = "ab->aa"}> : (tensor<2x3xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %0, dense<[[-2.75, 0.0], [0.0, 3.5]]> : tensor<2x2xf32>
  %inputs_2 = arith.constant dense<[[[-1.5, -0.75, -2.5], [3.5, -0.5, -0.25]], [[-2.25, -2.0, -3.0],
      [4.0, -1.0, 1.5]]]> : tensor<2x2x3xf32>
  %1 = "tf.Einsum"(%inputs_2) <{equation = "aab->ba"}> : (tensor<2x2x3xf32>) -> tensor<3x2xf32>
  check.expect_almost_eq_const %1, dense<[[-1.5, 4.0], [-0.75, -1.0], [-2.5, 1.5]]> :
      tensor<3x2xf32>
  return
}

func.func private @einsum_takes_a_diagonal() {
  %x = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %diagonal = "tf.Einsum"(%x) <{equation = "aa->a"}> : (tensor<2x2xf32>) -> tensor<2xf32>
  check.expect_eq_const %diagonal, dense<[1.0, 4.0]> : tensor<2xf32>
  %trace = "tf.Einsum"(%x) <{equation = "aa->"}> : (tensor<2x2xf32>) -> tensor<f32>
  check.expect_eq_const %trace, dense<5.0> : tensor<f32>
  return
}
