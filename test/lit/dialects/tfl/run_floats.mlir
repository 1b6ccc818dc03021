// RUN: bash %S/Inputs/run_each.sh %s %t

// The expected values come from LiteRT 2.19, with its reference kernels where it has them.

func.func @gelu() -> tensor<5xf32> {
  %0 = arith.constant dense<[0.2, 1.7, 0.4, 0.3, -0.6]> : tensor<5xf32>
  %y = "tfl.gelu"(%0) : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %y, dense<[0.11585, 1.62424, 0.26217, 0.18537, -0.16455]> : tensor<5xf32>
  return %y : tensor<5xf32>
}

func.func @approximate_gelu() -> tensor<5xf32> {
  %0 = arith.constant dense<[0.8, -3.2, 0.3, 0.0, -2.1]> : tensor<5xf32>
  %y = "tfl.gelu"(%0) {approximate = true} : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %y, dense<[0.63043, -0.00187, 0.18537, 0.0, -0.03733]> : tensor<5xf32>
  return %y : tensor<5xf32>
}

func.func @hard_swish() -> tensor<5xf32> {
  %0 = arith.constant dense<[3.3, -2.1, -1.6, -1.8, 1.7]> : tensor<5xf32>
  %y = "tfl.hard_swish"(%0) : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %y, dense<[3.3, -0.315, -0.37333, -0.36, 1.33167]> : tensor<5xf32>
  return %y : tensor<5xf32>
}

func.func @l2_pool() -> tensor<1x2x2x2xf32> {
  %0 = arith.constant dense<[[[[-1.3, 1.0], [0.9, 0.4], [-2.0, -0.9]], [[2.5, -1.9], [-1.2, -0.2],
      [1.2, 0.4]], [[1.1, -1.6], [1.4, 0.9], [-2.4, 2.3]]]]> : tensor<1x3x3x2xf32>
  %y = "tfl.l2_pool_2d"(%0) {filter_height = 2 : i32, filter_width = 2 : i32, padding = "VALID"} :
      (tensor<1x3x3x2xf32>) -> tensor<1x2x2x2xf32>
  check.expect_almost_eq_const %y, dense<[[[[1.59609, 1.09659], [1.38654, 0.54083]], [[1.64773, 1.32476], [1.62788, 1.25499]]]]> : tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}

func.func @local_response() -> tensor<1x1x1x5xf32> {
  %0 = arith.constant dense<[[[[3.4, -1.2, 0.1, 2.1, -2.2]]]]> : tensor<1x1x1x5xf32>
  %y = "tfl.local_response_normalization"(%0) {radius = 1 : i32, bias = 1.5 : f32, alpha = 0.3 :
      f32, beta = 0.7 : f32} : (tensor<1x1x1x5xf32>) -> tensor<1x1x1x5xf32>
  check.expect_almost_eq_const %y, dense<[[[[1.04425, -0.36841, 0.04375, 0.75919, -0.79573]]]]> : tensor<1x1x1x5xf32>
  return %y : tensor<1x1x1x5xf32>
}

func.func @mirror_pad() -> tensor<6xf32> {
  %0 = arith.constant dense<[-1.0, -0.6, -0.3]> : tensor<3xf32>
  %1 = arith.constant dense<[[2, 1]]> : tensor<1x2xi32>
  %y = "tfl.mirror_pad"(%0, %1) {mode = #tfl<mirror_pad_attr SYMMETRIC>} : (tensor<3xf32>,
      tensor<1x2xi32>) -> tensor<6xf32>
  check.expect_almost_eq_const %y, dense<[-0.6, -1.0, -1.0, -0.6, -0.3, -0.3]> : tensor<6xf32>
  return %y : tensor<6xf32>
}

func.func @slice_by_offset() -> tensor<2xf32> {
  %0 = arith.constant dense<[-0.3, 0.3, 0.1, -0.6, 0.3, 0.9, 0.6]> : tensor<7xf32>
  %1 = arith.constant dense<1> : tensor<1xi32>
  %2 = arith.constant dense<4> : tensor<1xi32>
  %3 = arith.constant dense<2> : tensor<1xi32>
  %y = "tfl.strided_slice"(%0, %1, %2, %3) {offset = true} : (tensor<7xf32>, tensor<1xi32>,
      tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
  check.expect_almost_eq_const %y, dense<[0.3, -0.6]> : tensor<2xf32>
  return %y : tensor<2xf32>
}

func.func @gather() -> tensor<2x2xf32> {
  %0 = arith.constant dense<[[0.5, 0.0, 0.5], [-0.5, 0.4, 0.0]]> : tensor<2x3xf32>
  %1 = arith.constant dense<[2, 0]> : tensor<2xi32>
  %y = "tfl.gather"(%0, %1) {axis = -1 : i32} : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %y, dense<[[0.5, 0.5], [0.0, -0.5]]> : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

func.func @embedding_lookup() -> tensor<2x2xf32> {
  %0 = arith.constant dense<[2, 0]> : tensor<2xi32>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[-5, 1], [-5, -1], [5, -3]]> : tensor<3x2xi4>} : () ->
      tensor<3x2x!quant.uniform<i4:f32:0, {0.0649,0.0489,0.0408}>>
  %y = "tfl.embedding_lookup"(%0, %1) : (tensor<2xi32>, tensor<3x2x!quant.uniform<i4:f32:0,
      {0.0649,0.0489,0.0408}>>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %y, dense<[[0.204, -0.1224], [-0.3245, 0.0649]]> : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

func.func @arg_min() -> tensor<2xi64> {
  %0 = arith.constant dense<[[-0.3, -0.4, -0.7, 0.5], [0.7, 0.4, 0.1, 0.0]]> : tensor<2x4xf32>
  %1 = arith.constant dense<1> : tensor<i32>
  %y = "tfl.arg_min"(%0, %1) : (tensor<2x4xf32>, tensor<i32>) -> tensor<2xi64>
  check.expect_eq_const %y, dense<[2, 3]> : tensor<2xi64>
  return %y : tensor<2xi64>
}

func.func @bucketize() -> tensor<4xi32> {
  %0 = arith.constant dense<[-1.0, -0.5, 0.0, 0.7]> : tensor<4xf32>
  %y = "tfl.bucketize"(%0) {boundaries = [-0.5 : f32, 0.5 : f32]} : (tensor<4xf32>) -> tensor<4xi32>
  check.expect_eq_const %y, dense<[0, 1, 1, 2]> : tensor<4xi32>
  return %y : tensor<4xi32>
}

func.func @reverse_sequence() -> tensor<2x4xf32> {
  %0 = arith.constant dense<[[0.1, -0.4, 0.4, 0.5], [0.5, -0.3, 0.0, -0.1]]> : tensor<2x4xf32>
  %1 = arith.constant dense<[2, 3]> : tensor<2xi32>
  %y = "tfl.reverse_sequence"(%0, %1) {seq_dim = 1 : i32} : (tensor<2x4xf32>, tensor<2xi32>) ->
      tensor<2x4xf32>
  check.expect_almost_eq_const %y, dense<[[-0.4, 0.1, 0.4, 0.5], [0.0, -0.3, 0.5, -0.1]]> : tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}

func.func @segment_sum() -> tensor<2x2xf32> {
  %0 = arith.constant dense<[[0.9, 0.1], [-0.9, 0.2], [0.9, 0.3]]> : tensor<3x2xf32>
  %1 = arith.constant dense<[0, 0, 1]> : tensor<3xi32>
  %y = "tfl.segment_sum"(%0, %1) : (tensor<3x2xf32>, tensor<3xi32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %y, dense<[[0.0, 0.3], [0.9, 0.3]]> : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

func.func @sparse_to_dense() -> tensor<2x2xf32> {
  %0 = arith.constant dense<[[0, 1], [1, 0]]> : tensor<2x2xi32>
  %1 = arith.constant dense<2> : tensor<2xi32>
  %2 = arith.constant dense<[0.4, 0.0]> : tensor<2xf32>
  %3 = arith.constant dense<9.0> : tensor<f32>
  %y = "tfl.sparse_to_dense"(%0, %1, %2, %3) : (tensor<2x2xi32>, tensor<2xi32>, tensor<2xf32>,
      tensor<f32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %y, dense<[[9.0, 0.4], [0.0, 9.0]]> : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
