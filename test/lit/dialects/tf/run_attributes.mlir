// RUN: quant-run %s
// RUN: quant-opt %s -tf-stablehlo=fold-constants=false | quant-run -

// Attributes and values that are rarely met.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  // With IGNORE, a slice from outside is zeros, and an update to there is dropped.
  %c0 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %c1 = arith.constant dense<[[-1], [1], [2], [0]]> : tensor<4x1xi32>
  %0 = "tf.GatherNd"(%c0, %c1) {bad_indices_policy = "IGNORE"} : (tensor<2x2xf32>, tensor<4x1xi32>)
      -> tensor<4x2xf32>
  check.expect_eq_const %0, dense<[[0.0, 0.0], [3.0, 4.0], [0.0, 0.0], [1.0, 2.0]]> :
      tensor<4x2xf32>
  %c2 = arith.constant dense<[[1, 2], [1, 0]]> : tensor<2x2xi32>
  %1 = "tf.GatherNd"(%c0, %c2) {bad_indices_policy = "IGNORE"} : (tensor<2x2xf32>, tensor<2x2xi32>)
      -> tensor<2xf32>
  check.expect_eq_const %1, dense<[0.0, 3.0]> : tensor<2xf32>
  %c3 = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %c4 = arith.constant dense<[2]> : tensor<1xi32>
  %2 = "tf.ScatterNd"(%c1, %c3, %c4) {bad_indices_policy = "IGNORE"} : (tensor<4x1xi32>,
      tensor<4xf32>, tensor<1xi32>) -> tensor<2xf32>
  check.expect_eq_const %2, dense<[4.0, 2.0]> : tensor<2xf32>
  %c5 = arith.constant dense<[8.0, 9.0]> : tensor<2xf32>
  %3 = "tf.TensorScatterUpdate"(%c5, %c1, %c3) {bad_indices_policy = "IGNORE"} : (tensor<2xf32>,
      tensor<4x1xi32>, tensor<4xf32>) -> tensor<2xf32>
  check.expect_eq_const %3, dense<[4.0, 2.0]> : tensor<2xf32>

  // -0 ties with 0.
  %c6 = arith.constant dense<[-0.0, 0.0, -0.0, 1.0]> : tensor<4xf32>
  %c7 = arith.constant dense<3> : tensor<i32>
  %4:2 = "tf.TopKV2"(%c6, %c7) : (tensor<4xf32>, tensor<i32>) -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq_const %4#0, dense<[1.0, -0.0, 0.0]> : tensor<3xf32>
  check.expect_eq_const %4#1, dense<[3, 0, 1]> : tensor<3xi32>

  // An empty batch has no statistics.
  %c8 = arith.constant dense<> : tensor<0x1x1x1xf32>
  %c9 = arith.constant dense<[2.0]> : tensor<1xf32>
  %c10 = arith.constant dense<[1.0]> : tensor<1xf32>
  %c11 = arith.constant dense<[3.0]> : tensor<1xf32>
  %5:6 = "tf.FusedBatchNormV3"(%c8, %c9, %c10, %c11, %c11) {is_training = true} :
      (tensor<0x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) ->
      (tensor<0x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<f32>)
  check.expect_eq_const %5#1, dense<[0x7FC00000]> : tensor<1xf32>
  check.expect_eq_const %5#2, dense<[0x7FC00000]> : tensor<1xf32>

  // Channels first.
  %c12 = arith.constant dense<[[[[0.0, 0.0, 2.0], [4.0, -4.0, -3.0]], [[3.0, 4.0, -2.0], [-2.0, 3.0,
      -1.0]]]]> : tensor<1x2x2x3xf32>
  %6 = "tf.MaxPool"(%c12) {ksize = [1, 1, 2, 2], strides = [1, 1, 1, 1], padding = "VALID",
      data_format = "NCHW"} : (tensor<1x2x2x3xf32>) -> tensor<1x2x1x2xf32>
  check.expect_eq_const %6, dense<[[[[4.0, 2.0]], [[4.0, 4.0]]]]> : tensor<1x2x1x2xf32>
  %c13 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %c14 = arith.constant dense<[0.0, 1.0]> : tensor<2xf32>
  %c15 = arith.constant dense<[1.0, -1.0]> : tensor<2xf32>
  %c16 = arith.constant dense<[4.0, 1.0]> : tensor<2xf32>
  %7:6 = "tf.FusedBatchNormV3"(%c12, %c13, %c14, %c15, %c16) {data_format = "NCHW", is_training =
      false} : (tensor<1x2x2x3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) ->
      (tensor<1x2x2x3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>,
      tensor<0xf32>)
  check.expect_almost_eq_const %7#0, dense<[[[[-0.49999, -0.49999, 0.49999], [1.49998, -2.49997,
      -1.99997]], [[8.9996, 10.9995, -0.9999], [-0.9999, 8.9996, 1.0]]]]> : tensor<1x2x2x3xf32>
  %c17 = arith.constant dense<[1, 1, 3, 4]> : tensor<4xi32>
  %c18 = arith.constant dense<[[[[-2.0, 3.0]], [[-2.0, -1.0]]], [[[1.0, 0.0]], [[-4.0, -4.0]]]]> :
      tensor<2x2x1x2xf32>
  %c19 = arith.constant dense<[[[[3.0, 2.0, 3.0], [0.0, 3.0, -2.0]], [[0.0, 3.0, -3.0], [-2.0, -3.0,
      0.0]]]]> : tensor<1x2x2x3xf32>
  %8 = "tf.Conv2DBackpropInput"(%c17, %c18, %c19) {strides = [1, 1, 1, 1], dilations = [1, 1, 2, 1],
      padding = "EXPLICIT", explicit_paddings = [0, 0, 0, 0, 1, 0, 0, 0], data_format = "NCHW"} :
      (tensor<4xi32>, tensor<2x2x1x2xf32>, tensor<1x2x2x3xf32>) -> tensor<1x1x3x4xf32>
  check.expect_eq_const %8, dense<[[[[-6.0, -13.0, 1.0, 4.0], [3.0, -10.0, -17.0, 0.0], [0.0, 11.0,
      -2.0, 8.0]]]]> : tensor<1x1x3x4xf32>

  // Axes and flags.
  %c20 = arith.constant dense<[[4.0, -3.0, -1.0], [-1.0, 4.0, -3.0]]> : tensor<2x3xf32>
  %9:3 = "tf.Unpack"(%c20) {axis = -1} : (tensor<2x3xf32>) -> (tensor<2xf32>, tensor<2xf32>,
      tensor<2xf32>)
  check.expect_eq_const %9#0, dense<[4.0, -1.0]> : tensor<2xf32>
  check.expect_eq_const %9#1, dense<[-3.0, 4.0]> : tensor<2xf32>
  check.expect_eq_const %9#2, dense<[-1.0, -3.0]> : tensor<2xf32>
  %c21 = arith.constant dense<0> : tensor<i32>
  %10 = "tf.Max"(%c20, %c21) {keep_dims = true} : (tensor<2x3xf32>, tensor<i32>) -> tensor<1x3xf32>
  check.expect_eq_const %10, dense<[[4.0, 4.0, -1.0]]> : tensor<1x3xf32>
  %11 = "tf.MatMul"(%c20, %c20) {transpose_b = true} : (tensor<2x3xf32>, tensor<2x3xf32>) ->
      tensor<2x2xf32>
  check.expect_eq_const %11, dense<[[26.0, -13.0], [-13.0, 26.0]]> : tensor<2x2xf32>
  %12 = "tf.EnsureShape"(%c20) {shape = #tf_type.shape<?x3>} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  check.expect_eq_const %12, dense<[[4.0, -3.0, -1.0], [-1.0, 4.0, -3.0]]> : tensor<2x3xf32>
  %c22 = arith.constant dense<[[[[0.0, -2.0, -4.0, 2.0]]]]> : tensor<1x1x1x4xf32>
  %13 = "tf.LRN"(%c22) {bias = 2.5 : f32, depth_radius = 1} : (tensor<1x1x1x4xf32>) ->
      tensor<1x1x1x4xf32>
  check.expect_almost_eq_const %13, dense<[[[[0.0, -0.42164, -0.77703, 0.42164]]]]> :
      tensor<1x1x1x4xf32>
  %c23 = arith.constant dense<[[0.3, -1.7], [0.9, 4.2]]> : tensor<2x2xf32>
  %c24 = arith.constant dense<0.0> : tensor<f32>
  %14 = "tf.QuantizeAndDequantizeV4"(%c23, %c24, %c24) {range_given = false, axis = 1, num_bits = 4}
      : (tensor<2x2xf32>, tensor<f32>, tensor<f32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %14, dense<[[0.25714, -1.8], [0.9, 4.2]]> : tensor<2x2xf32>

  // A scale for each index of an axis.
  %c25 = arith.constant dense<[0.5, 0.25]> : tensor<2xf32>
  %c26 = arith.constant dense<[1, -2]> : tensor<2xi32>
  %15 = "tf.UniformQuantize"(%c20, %c25, %c26) {quantization_axis = 0, quantization_min_val = -128,
      quantization_max_val = 127} : (tensor<2x3xf32>, tensor<2xf32>, tensor<2xi32>) ->
      tensor<2x3x!tf_type.qint8>
  %16 = "tf.Cast"(%15) : (tensor<2x3x!tf_type.qint8>) -> tensor<2x3xi8>
  check.expect_eq_const %16, dense<[[9, -5, -1], [-6, 14, -14]]> : tensor<2x3xi8>
  %c27 = arith.constant dense<[[16, -12, -4], [-4, 16, -12]]> : tensor<2x3xi8>
  %17 = "tf.Cast"(%c27) : (tensor<2x3xi8>) -> tensor<2x3x!tf_type.qint8>
  %c28 = arith.constant dense<0.25> : tensor<f32>
  %18 = "tf.UniformRequantize"(%17, %c25, %c26, %c28, %c21) {input_quantization_axis = 0,
      input_quantization_min_val = -128, input_quantization_max_val = 127,
      output_quantization_min_val = -128, output_quantization_max_val = 127} :
      (tensor<2x3x!tf_type.qint8>, tensor<2xf32>, tensor<2xi32>, tensor<f32>, tensor<i32>) ->
      tensor<2x3x!tf_type.qint8>
  %19 = "tf.Cast"(%18) : (tensor<2x3x!tf_type.qint8>) -> tensor<2x3xi8>
  check.expect_eq_const %19, dense<[[30, -26, -10], [-2, 18, -10]]> : tensor<2x3xi8>
  %c29 = arith.constant dense<[[16, -12, -4], [-4, 16, -12]]> : tensor<2x3xi32>
  %20 = "tf.Cast"(%c29) : (tensor<2x3xi32>) -> tensor<2x3x!tf_type.qint32>
  %c30 = arith.constant dense<[[4, -3, -1], [-1, 4, -3]]> : tensor<2x3xi32>
  %21 = "tf.Cast"(%c30) : (tensor<2x3xi32>) -> tensor<2x3x!tf_type.qint32>
  %c31 = arith.constant dense<[0.25, 0.125]> : tensor<2xf32>
  %22 = "tf.UniformQuantizedAdd"(%20, %21, %c25, %c26, %c13, %c26, %c31, %c26)
      {lhs_quantization_axis = 0, rhs_quantization_axis = 0, output_quantization_axis = 0,
      lhs_quantization_min_val = -2147483648, lhs_quantization_max_val = 2147483647,
      rhs_quantization_min_val = -2147483648, rhs_quantization_max_val = 2147483647,
      output_quantization_min_val = -2147483648, output_quantization_max_val = 2147483647} :
      (tensor<2x3x!tf_type.qint32>, tensor<2x3x!tf_type.qint32>, tensor<2xf32>, tensor<2xi32>,
      tensor<2xf32>, tensor<2xi32>, tensor<2xf32>, tensor<2xi32>) -> tensor<2x3x!tf_type.qint32>
  %23 = "tf.Cast"(%22) : (tensor<2x3x!tf_type.qint32>) -> tensor<2x3xi32>
  check.expect_eq_const %23, dense<[[43, -41, -17], [10, 130, -38]]> : tensor<2x3xi32>
  %24 = "tf.Cast"(%c30) : (tensor<2x3xi32>) -> tensor<2x3x!tf_type.qint32>
  %c32 = arith.constant dense<[-1, 0]> : tensor<2xi32>
  %25 = "tf.Cast"(%c32) : (tensor<2xi32>) -> tensor<2x!tf_type.qint32>
  %c33 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %26 = "tf.Cast"(%c33) : (tensor<2xi32>) -> tensor<2x!tf_type.qint32>
  %27 = "tf.UniformQuantizedClipByValue"(%24, %25, %26, %c25, %c26) {quantization_axis = 0,
      quantization_min_val = -2147483648, quantization_max_val = 2147483647} :
      (tensor<2x3x!tf_type.qint32>, tensor<2x!tf_type.qint32>, tensor<2x!tf_type.qint32>,
      tensor<2xf32>, tensor<2xi32>) -> tensor<2x3x!tf_type.qint32>
  %28 = "tf.Cast"(%27) : (tensor<2x3x!tf_type.qint32>) -> tensor<2x3xi32>
  check.expect_eq_const %28, dense<[[1, -1, -1], [0, 2, 0]]> : tensor<2x3xi32>

  // Groups and dilated inputs.
  %c34 = arith.constant dense<[[[-4, -2, 0], [0, -3, 4]]]> : tensor<1x2x3xi8>
  %29 = "tf.Cast"(%c34) : (tensor<1x2x3xi8>) -> tensor<1x2x3x!tf_type.qint8>
  %c35 = arith.constant dense<[[[2, 4]], [[-4, 2]]]> : tensor<2x1x2xi8>
  %30 = "tf.Cast"(%c35) : (tensor<2x1x2xi8>) -> tensor<2x1x2x!tf_type.qint8>
  %c36 = arith.constant dense<1.0> : tensor<f32>
  %31 = "tf.UniformQuantizedConvolution"(%29, %30, %c36, %c21, %c36, %c21, %c36, %c21)
      {feature_group_count = 2, lhs_dilation = [2], padding = "VALID", lhs_quantization_min_val =
      -128, lhs_quantization_max_val = 127, rhs_quantization_min_val = -128,
      rhs_quantization_max_val = 127, output_quantization_min_val = -2147483648,
      output_quantization_max_val = 2147483647} : (tensor<1x2x3x!tf_type.qint8>,
      tensor<2x1x2x!tf_type.qint8>, tensor<f32>, tensor<i32>, tensor<f32>, tensor<i32>, tensor<f32>,
      tensor<i32>) -> tensor<1x2x4x!tf_type.qint32>
  %32 = "tf.Cast"(%31) : (tensor<1x2x4x!tf_type.qint32>) -> tensor<1x2x4xi32>
  check.expect_eq_const %32, dense<[[[-8, -8, -4, 0], [0, -6, 12, 8]]]> : tensor<1x2x4xi32>
  %c37 = arith.constant dense<[[[-2, 0, 4]], [[-2, 2, -3]]]> : tensor<2x1x3xi8>
  %33 = "tf.Cast"(%c37) : (tensor<2x1x3xi8>) -> tensor<2x1x3x!tf_type.qint8>
  %c38 = arith.constant dense<[[[-2, 4]], [[-1, 0]]]> : tensor<2x1x2xi8>
  %34 = "tf.Cast"(%c38) : (tensor<2x1x2xi8>) -> tensor<2x1x2x!tf_type.qint8>
  %35 = "tf.UniformQuantizedConvolution"(%33, %34, %c36, %c21, %c36, %c21, %c36, %c21)
      {batch_group_count = 2, padding = "VALID", lhs_quantization_min_val = -128,
      lhs_quantization_max_val = 127, rhs_quantization_min_val = -128, rhs_quantization_max_val =
      127, output_quantization_min_val = -2147483648, output_quantization_max_val = 2147483647} :
      (tensor<2x1x3x!tf_type.qint8>, tensor<2x1x2x!tf_type.qint8>, tensor<f32>, tensor<i32>,
      tensor<f32>, tensor<i32>, tensor<f32>, tensor<i32>) -> tensor<1x2x2x!tf_type.qint32>
  %36 = "tf.Cast"(%35) : (tensor<1x2x2x!tf_type.qint32>) -> tensor<1x2x2xi32>
  check.expect_eq_const %36, dense<[[[4, 16], [2, -2]]]> : tensor<1x2x2xi32>
  %c39 = arith.constant dense<[[[-2.0, -3.0, -1.0]], [[1.0, 0.0, 2.0]]]> : tensor<2x1x3xf32>
  %c40 = arith.constant dense<[[[-1.0, 1.0]], [[2.0, 4.0]]]> : tensor<2x1x2xf32>
  %c41 = arith.constant dense<[1]> : tensor<1xi32>
  %c42 = arith.constant dense<[[0, 0]]> : tensor<1x2xi32>
  %c43 = arith.constant dense<1> : tensor<i32>
  %37 = "tf.XlaConvV2"(%c39, %c40, %c41, %c42, %c41, %c41, %c43) {dimension_numbers =
      "\18\01\32\01\02\40\01\50\01\5A\01\02\62\01\02", precision_config = "", batch_group_count = 2}
      : (tensor<2x1x3xf32>, tensor<2x1x2xf32>, tensor<1xi32>, tensor<1x2xi32>, tensor<1xi32>,
      tensor<1xi32>, tensor<i32>) -> tensor<1x2x2xf32>
  check.expect_eq_const %37, dense<[[[-1.0, 2.0], [2.0, 8.0]]]> : tensor<1x2x2xf32>

  // Each row has indices of its own.
  %c44 = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %v = "tf.VarHandleOp"() : () -> tensor<!tf_type.resource<tensor<2x3xf32>>>
  "tf.AssignVariableOp"(%v, %c20) : (tensor<!tf_type.resource<tensor<2x3xf32>>>, tensor<2x3xf32>) ->
      ()
  %rows = "tf.ResourceGather"(%v, %c44) {batch_dims = 1} :
      (tensor<!tf_type.resource<tensor<2x3xf32>>>, tensor<2x1xi32>) -> tensor<2x1xf32>
  check.expect_eq_const %rows, dense<[[-1.0], [-1.0]]> : tensor<2x1xf32>

  // Gradients.
  %c45 = arith.constant dense<[2, 2, 3]> : tensor<3xi32>
  %c46 = arith.constant dense<[0, 2]> : tensor<2xi32>
  %c47 = arith.constant dense<[1, 1]> : tensor<2xi32>
  %c48 = arith.constant dense<[[[-1.0, -4.0], [2.0, 0.0]], [[3.0, 0.0], [-1.0, -4.0]]]> :
      tensor<2x2x2xf32>
  %38 = "tf.StridedSliceGrad"(%c45, %c46, %c46, %c47, %c48) {begin_mask = 2, ellipsis_mask = 1} :
      (tensor<3xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2x2x2xf32>) ->
      tensor<2x2x3xf32>
  check.expect_eq_const %38, dense<[[[-1.0, -4.0, 0.0], [2.0, 0.0, 0.0]], [[3.0, 0.0, 0.0], [-1.0,
      -4.0, 0.0]]]> : tensor<2x2x3xf32>
  %c49 = arith.constant dense<[[[[6.0, 3.0, 2.0], [0.0, 5.0, 4.0]], [[11.0, 10.0, 7.0], [9.0, 8.0,
      1.0]]]]> : tensor<1x2x2x3xf32>
  %c50 = arith.constant dense<[[[[6.0, 5.0]], [[11.0, 10.0]]]]> : tensor<1x2x1x2xf32>
  %c51 = arith.constant dense<[[[[2.0, -4.0]], [[-3.0, 0.0]]]]> : tensor<1x2x1x2xf32>
  %39 = "tf.MaxPoolGrad"(%c49, %c50, %c51) {ksize = [1, 1, 2, 2], strides = [1, 1, 1, 1], padding =
      "VALID", data_format = "NCHW"} : (tensor<1x2x2x3xf32>, tensor<1x2x1x2xf32>,
      tensor<1x2x1x2xf32>) -> tensor<1x2x2x3xf32>
  check.expect_eq_const %39, dense<[[[[2.0, 0.0, 0.0], [0.0, -4.0, 0.0]], [[-3.0, 0.0, 0.0], [0.0,
      0.0, 0.0]]]]> : tensor<1x2x2x3xf32>
  %c52 = arith.constant dense<[1, 2, 2, 3]> : tensor<4xi32>
  %40 = "tf.AvgPoolGrad"(%c52, %c51) {ksize = [1, 1, 2, 2], strides = [1, 1, 1, 1], padding =
      "VALID", data_format = "NCHW"} : (tensor<4xi32>, tensor<1x2x1x2xf32>) -> tensor<1x2x2x3xf32>
  check.expect_almost_eq_const %40, dense<[[[[0.5, -0.5, -1.0], [0.5, -0.5, -1.0]], [[-0.75, -0.75,
      0.0], [-0.75, -0.75, 0.0]]]]> : tensor<1x2x2x3xf32>
  %c53 = arith.constant dense<[2, 2, 2, 1]> : tensor<4xi32>
  %c54 = arith.constant dense<[[[[3.0, -4.0], [2.0, 2.0]]]]> : tensor<1x1x2x2xf32>
  %41 = "tf.Conv2DBackpropFilter"(%c49, %c53, %c54) {strides = [1, 1, 1, 1], padding = "EXPLICIT",
      explicit_paddings = [0, 0, 0, 0, 1, 0, 0, 0], data_format = "NCHW"} : (tensor<1x2x2x3xf32>,
      tensor<4xi32>, tensor<1x1x2x2xf32>) -> tensor<2x2x2x1xf32>
  check.expect_eq_const %41, dense<[[[[18.0], [42.0]], [[10.0], [34.0]]], [[[16.0], [27.0]],
      [[19.0], [20.0]]]]> : tensor<2x2x2x1xf32>
  return
}
