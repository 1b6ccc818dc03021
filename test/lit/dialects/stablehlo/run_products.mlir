// RUN: quant-run %s

// The expected values are those that XLA computes, except for the einsums.

func.func private @dots() {
  %x = stablehlo.constant dense<[[1.0, -2.0, 3.0], [0.5, 4.0, -1.0]]> : tensor<2x3xf32>
  %v = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %dot = stablehlo.dot %x, %v : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %dot, dense<[6.0, 5.5]> : tensor<2xf32>
  %batched = stablehlo.dot_general %x, %x, batching_dims = [1] x [1], contracting_dims = [0] x [0] : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %batched, dense<[1.25, 20.0, 10.0]> : tensor<3xf32>
  %bytes = stablehlo.constant dense<[127, -128]> : tensor<2xi8>
  %wide = stablehlo.dot_general %bytes, %bytes, contracting_dims = [0] x [0] : (tensor<2xi8>, tensor<2xi8>) -> tensor<i32>
  check.expect_eq_const %wide, dense<32513> : tensor<i32>
  return
}

func.func private @einsums() {
  %x = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %product = stablehlo.einsum %x, %x, config = "ij,jk->ki" : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %product, dense<[[7, 15], [10, 22]]> : tensor<2x2xi32>
  %rows = stablehlo.einsum %x, %x, config = "...j,...j->..." : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2xi32>
  check.expect_eq_const %rows, dense<[5, 25]> : tensor<2xi32>
  %trace = stablehlo.unary_einsum %x, config = "ii->" : (tensor<2x2xi32>) -> tensor<i32>
  check.expect_eq_const %trace, dense<5> : tensor<i32>
  return
}

func.func private @depthwise_convolution() {
  %x = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0], [7.0, 8.0]]]> : tensor<1x4x2xf32>
  %w = stablehlo.constant dense<[[[1.0, -1.0]], [[2.0, 0.5]]]> : tensor<2x1x2xf32>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, f, 0], window = {stride = [2], pad = [[1, 1]], rhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x4x2xf32>, tensor<2x1x2xf32>) -> tensor<1x2x2xf32>
  check.expect_almost_eq_const %y, dense<[[[6.0, 17.0], [2.0, 0.0]]]> : tensor<1x2x2xf32>
  return
}

func.func private @transposed_convolution() {
  %x = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0], [7.0, 8.0]]]> : tensor<1x4x2xf32>
  %w = stablehlo.constant dense<[[[1.0, -1.0]], [[2.0, 0.5]]]> : tensor<2x1x2xf32>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, o, i]->[b, 0, f], window = {lhs_dilate = [2], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x2xf32>, tensor<2x1x2xf32>) -> tensor<1x6x1xf32>
  check.expect_almost_eq_const %y, dense<[[[3.0], [-1.0], [8.0], [-1.0], [13.0], [-1.0]]]> : tensor<1x6x1xf32>
  return
}

func.func private @padding_from_an_operand() {
  %x = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0], [7.0, 8.0]]]> : tensor<1x4x2xf32>
  %w = stablehlo.constant dense<[[[1.0, -1.0]], [[2.0, 0.5]]]> : tensor<2x1x2xf32>
  %padding = stablehlo.constant dense<[[1, -2]]> : tensor<1x2xi64>
  %y = "stablehlo.dynamic_conv"(%x, %w, %padding) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, o, i]->[b, 0, f]>, batch_group_count = 1 : i64, feature_group_count = 1 : i64}> : (tensor<1x4x2xf32>, tensor<2x1x2xf32>, tensor<1x2xi64>) -> tensor<1x2x1xf32>
  check.expect_almost_eq_const %y, dense<[[[3.0], [7.0]]]> : tensor<1x2x1xf32>
  return
}

func.func private @batch_norms() {
  %x = stablehlo.constant dense<[[1.0, -2.0, 3.0], [0.5, 4.0, -1.0]]> : tensor<2x3xf32>
  %scale = stablehlo.constant dense<[2.0, 1.0, 0.5]> : tensor<3xf32>
  %shift = stablehlo.constant dense<[0.0, 1.0, -1.0]> : tensor<3xf32>
  %y, %mean, %variance = "stablehlo.batch_norm_training"(%x, %scale, %shift) <{epsilon = 1.0e-3 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  check.expect_almost_eq_const %y, dense<[[1.98419, 5.55515e-05, -0.500062], [-1.98419, 1.99994, -1.49994]]> : tensor<2x3xf32>
  check.expect_almost_eq_const %mean, dense<[0.75, 1.0, 1.0]> : tensor<3xf32>
  check.expect_almost_eq_const %variance, dense<[0.0625, 9.0, 4.0]> : tensor<3xf32>
  %z = "stablehlo.batch_norm_inference"(%x, %scale, %shift, %shift, %scale) <{epsilon = 1.0e-3 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  check.expect_almost_eq_const %z, dense<[[1.41386, -1.9985, 1.8256], [0.70693, 3.9985, -1.0]]> : tensor<2x3xf32>
  %dx, %dscale, %dshift = "stablehlo.batch_norm_grad"(%x, %scale, %shift, %scale, %y) <{epsilon = 1.0e-3 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  check.expect_almost_eq_const %dx, dense<[[2.45487, 7.98657, 5.99379], [-2.98061, -7.98657, -0.353156]]> : tensor<2x3xf32>
  check.expect_almost_eq_const %dscale, dense<[0.701342, 5.99667, -2.82596]> : tensor<3xf32>
  check.expect_almost_eq_const %dshift, dense<[0.0, 2.0, -2.0]> : tensor<3xf32>
  return
}

func.func @main() {
  call @dots() : () -> ()
  call @einsums() : () -> ()
  call @depthwise_convolution() : () -> ()
  call @transposed_convolution() : () -> ()
  call @padding_from_an_operand() : () -> ()
  call @batch_norms() : () -> ()
  return
}
