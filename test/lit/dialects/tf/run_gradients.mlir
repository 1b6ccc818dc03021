// The expected values come from TensorFlow 2.19.
// RUN: quant-run %s

func.func @main() {
  call @activations() : () -> ()
  call @functions() : () -> ()
  call @functions_of_complex_numbers() : () -> ()
  call @along_the_channels() : () -> ()
  call @pools() : () -> ()
  call @pools_in_3d() : () -> ()
  call @filters() : () -> ()
  call @slices() : () -> ()
  call @losses() : () -> ()
  return
}

func.func private @activations() {
  %gradients = arith.constant dense<[1.5, 1.0, 2.0, 0.0, -0.75]> : tensor<5xf32>
  %features = arith.constant dense<[-1.5, -0.25, 0.0, 2.0, 6.0]> : tensor<5xf32>
  %0 = "tf.ReluGrad"(%gradients, %features) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %0, dense<[0.0, 0.0, 0.0, 0.0, -0.75]> : tensor<5xf32>
  %1 = "tf.Relu6Grad"(%gradients, %features) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %1, dense<[0.0, 0.0, 0.0, 0.0, -0.0]> : tensor<5xf32>
  %2 = "tf.EluGrad"(%gradients, %features) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %2, dense<[-0.75, 0.75, 2.0, 0.0, -0.75]> : tensor<5xf32>
  %3 = "tf.SeluGrad"(%gradients, %features) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %3, dense<[0.387149, 1.508099, 2.101402, 0.0, -0.7880257]> :
      tensor<5xf32>
  %4 = "tf.SoftplusGrad"(%gradients, %features) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %4, dense<[0.2736383, 0.4378235, 1.0, 0.0, -0.7481456]> :
      tensor<5xf32>
  %5 = "tf.SoftsignGrad"(%gradients, %features) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %5, dense<[0.24, 0.64, 2.0, 0.0, -0.01530612]> : tensor<5xf32>
  %6 = "tf.LeakyReluGrad"(%gradients, %features) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %6, dense<[0.3, 0.2, 0.4, 0.0, -0.75]> : tensor<5xf32>
  %7 = "tf.LeakyReluGrad"(%gradients, %features) <{alpha = 0.5 : f32}> : (tensor<5xf32>,
      tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %7, dense<[0.75, 0.5, 1.0, 0.0, -0.75]> : tensor<5xf32>
  return
}

func.func private @functions() {
  %y = arith.constant dense<[-1.5, 0.25, 2.0]> : tensor<3xf32>
  %dy = arith.constant dense<[-1.0, 0.5, -1.25]> : tensor<3xf32>
  %0 = "tf.InvGrad"(%y, %dy) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %0, dense<[2.25, -0.03125, 5.0]> : tensor<3xf32>
  %1 = "tf.ReciprocalGrad"(%y, %dy) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %1, dense<[2.25, -0.03125, 5.0]> : tensor<3xf32>
  %2 = "tf.RsqrtGrad"(%y, %dy) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %2, dense<[-1.6875, -0.00390625, 5.0]> : tensor<3xf32>
  %3 = "tf.SigmoidGrad"(%y, %dy) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %3, dense<[3.75, 0.09375, 2.5]> : tensor<3xf32>
  %4 = "tf.SqrtGrad"(%y, %dy) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %4, dense<[0.3333333, 1.0, -0.3125]> : tensor<3xf32>
  %5 = "tf.TanhGrad"(%y, %dy) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %5, dense<[1.25, 0.46875, 3.75]> : tensor<3xf32>
  return
}

func.func private @functions_of_complex_numbers() {
  %y = stablehlo.constant dense<[(0.5, -1.0), (-2.0, 0.25)]> : tensor<2xcomplex<f32>>
  %dy = stablehlo.constant dense<[(1.0, 2.0), (-0.0, -0.5)]> : tensor<2xcomplex<f32>>
  %0 = "tf.ReciprocalGrad"(%y, %dy) : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) ->
      tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %0, dense<[(2.75, 0.5), (-0.5, 1.96875)]> : tensor<2xcomplex<f32>>
  %1 = "tf.RsqrtGrad"(%y, %dy) : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) ->
      tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %1, dense<[(0.4375, 1.5), (0.7460938, -1.90625)]> :
      tensor<2xcomplex<f32>>
  %2 = "tf.SigmoidGrad"(%y, %dy) : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) ->
      tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %2, dense<[(1.25, 2.5), (0.625, 2.96875)]> : tensor<2xcomplex<f32>>
  %3 = "tf.SqrtGrad"(%y, %dy) : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) ->
      tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %3, dense<[(1.0, 0.0), (0.01538462, 0.1230769)]> :
      tensor<2xcomplex<f32>>
  %4 = "tf.TanhGrad"(%y, %dy) : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) ->
      tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %4, dense<[(-0.25, 4.5), (0.5, 1.46875)]> : tensor<2xcomplex<f32>>
  return
}

func.func private @along_the_channels() {
  %out_backprop = arith.constant dense<[[[[2.75, 1.25]], [[0.0, 1.0]]], [[[1.75, -1.5]], [[2.0,
      0.25]]]]> : tensor<2x2x1x2xf32>
  %0 = "tf.BiasAddGrad"(%out_backprop) : (tensor<2x2x1x2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %0, dense<[6.5, 1.0]> : tensor<2xf32>
  %1 = "tf.BiasAddGrad"(%out_backprop) <{data_format = "NCHW"}> : (tensor<2x2x1x2xf32>) ->
      tensor<2xf32>
  check.expect_almost_eq_const %1, dense<[4.25, 3.25]> : tensor<2xf32>
  %x = arith.constant dense<[[[[1.5, -2.25]], [[-1.5, -0.75]]], [[[-1.25, 1.75]], [[2.75, 2.5]]]]> :
      tensor<2x2x1x2xf32>
  %scale = arith.constant dense<[1.5, -0.25]> : tensor<2xf32>
  %reserve_space_1 = arith.constant dense<[0.375, 0.3125]> : tensor<2xf32>
  %reserve_space_2 = arith.constant dense<[3.265625, 3.636719]> : tensor<2xf32>
  %2:5 = "tf.FusedBatchNormGrad"(%out_backprop, %x, %scale, %reserve_space_1, %reserve_space_2) :
      (tensor<2x2x1x2xf32>, tensor<2x2x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) ->
      (tensor<2x2x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<0xf32>, tensor<0xf32>)
  check.expect_almost_eq_const %2#0, dense<[[[[0.5763757, 0.004572565]], [[-0.753115,
      -0.04206814]]], [[[0.6200356, 0.1533076]], [[-0.4432963, -0.115812]]]]> : tensor<2x2x1x2xf32>
  check.expect_almost_eq_const %2#1, dense<[2.766816, -3.080683]> : tensor<2xf32>
  check.expect_almost_eq_const %2#2, dense<[6.5, 1.0]> : tensor<2xf32>
  %3:5 = "tf.FusedBatchNormGradV2"(%out_backprop, %x, %scale, %reserve_space_1, %reserve_space_2)
      <{epsilon = 0.5 : f32, is_training = false}> : (tensor<2x2x1x2xf32>, tensor<2x2x1x2xf32>,
      tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2x2x1x2xf32>, tensor<2xf32>,
      tensor<2xf32>, tensor<0xf32>, tensor<0xf32>)
  check.expect_almost_eq_const %3#0, dense<[[[[2.125717, -0.1536463]], [[0.0, -0.122917]]],
      [[[1.352729, 0.1843755]], [[1.545976, -0.03072926]]]]> : tensor<2x2x1x2xf32>
  check.expect_almost_eq_const %3#1, dense<[2.576627, -2.88855]> : tensor<2xf32>
  check.expect_almost_eq_const %3#2, dense<[6.5, 1.0]> : tensor<2xf32>
  %reserve_space_1_2 = arith.constant dense<[-0.0625, 0.75]> : tensor<2xf32>
  %reserve_space_2_2 = arith.constant dense<[2.980469, 3.59375]> : tensor<2xf32>
  %reserve_space_3 = arith.constant dense<> : tensor<0xf32>
  %4:5 = "tf.FusedBatchNormGradV3"(%out_backprop, %x, %scale, %reserve_space_1_2,
      %reserve_space_2_2, %reserve_space_3) <{data_format = "NCHW"}> : (tensor<2x2x1x2xf32>,
      tensor<2x2x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<0xf32>) ->
      (tensor<2x2x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<0xf32>, tensor<0xf32>)
  check.expect_almost_eq_const %4#0, dense<[[[[1.834467, -0.3527014]], [[0.04651603, -0.06514763]]],
      [[[0.3174278, -1.799193]], [[-0.1027058, 0.1213373]]]]> : tensor<2x2x1x2xf32>
  check.expect_almost_eq_const %4#1, dense<[-1.873444, 1.549523]> : tensor<2xf32>
  check.expect_almost_eq_const %4#2, dense<[4.25, 3.25]> : tensor<2xf32>
  return
}

func.func private @pools() {
  %orig_input = arith.constant dense<[[[[3.25], [-3.5], [1.0], [2.25]], [[-3.75], [-0.5], [0.75],
      [-2.5]], [[2.0], [3.0], [-3.25], [-2.0]]]]> : tensor<1x3x4x1xf32>
  %orig_output = arith.constant dense<[[[[3.25], [2.25]], [[3.0], [-2.0]]]]> : tensor<1x2x2x1xf32>
  %grad = arith.constant dense<[[[[0.5], [1.5]], [[-1.0], [-1.75]]]]> : tensor<1x2x2x1xf32>
  %0 = "tf.MaxPoolGrad"(%orig_input, %orig_output, %grad) <{ksize = [1, 2, 3, 1], padding = "SAME",
      strides = [1, 2, 2, 1]}> : (tensor<1x3x4x1xf32>, tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>) ->
      tensor<1x3x4x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[0.5], [0.0], [0.0], [1.5]], [[0.0], [0.0], [0.0],
      [0.0]], [[0.0], [-1.0], [0.0], [-1.75]]]]> : tensor<1x3x4x1xf32>
  %ksize = arith.constant dense<[1, 2, 3, 1]> : tensor<4xi32>
  %strides = arith.constant dense<[1, 2, 2, 1]> : tensor<4xi32>
  %1 = "tf.MaxPoolGradV2"(%orig_input, %orig_output, %grad, %ksize, %strides) <{padding = "SAME"}> :
      (tensor<1x3x4x1xf32>, tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<4xi32>, tensor<4xi32>)
      -> tensor<1x3x4x1xf32>
  check.expect_almost_eq_const %1, dense<[[[[0.5], [0.0], [0.0], [1.5]], [[0.0], [0.0], [0.0],
      [0.0]], [[0.0], [-1.0], [0.0], [-1.75]]]]> : tensor<1x3x4x1xf32>
  %orig_input_shape = arith.constant dense<[1, 3, 4, 1]> : tensor<4xi32>
  %2 = "tf.AvgPoolGrad"(%orig_input_shape, %grad) <{ksize = [1, 2, 3, 1], padding = "SAME", strides
      = [1, 2, 2, 1]}> : (tensor<4xi32>, tensor<1x2x2x1xf32>) -> tensor<1x3x4x1xf32>
  check.expect_almost_eq_const %2, dense<[[[[0.08333334], [0.08333334], [0.4583333], [0.375]],
      [[0.08333334], [0.08333334], [0.4583333], [0.375]], [[-0.3333333], [-0.3333333], [-1.208333],
      [-0.875]]]]> : tensor<1x3x4x1xf32>
  %grad_2 = arith.constant dense<[[[[0.0], [-1.25]]]]> : tensor<1x1x2x1xf32>
  %3 = "tf.AvgPoolGrad"(%orig_input_shape, %grad_2) <{ksize = [1, 2, 1, 1], padding = "VALID",
      strides = [1, 2, 2, 1]}> : (tensor<4xi32>, tensor<1x1x2x1xf32>) -> tensor<1x3x4x1xf32>
  check.expect_almost_eq_const %3, dense<[[[[0.0], [0.0], [-0.625], [0.0]], [[0.0], [0.0], [-0.625],
      [0.0]], [[0.0], [0.0], [0.0], [0.0]]]]> : tensor<1x3x4x1xf32>
  %orig_output_2 = arith.constant dense<[[[[3.25], [2.25]], [[3.0], [-2.0]]]]> : tensor<1x2x2x1xf32>
  %4 = "tf.MaxPoolGrad"(%orig_input, %orig_output_2, %grad) <{explicit_paddings = [0, 0, 1, 0, 0, 1,
      0, 0], ksize = [1, 2, 2, 1], padding = "EXPLICIT", strides = [1, 2, 3, 1]}> :
      (tensor<1x3x4x1xf32>, tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>) -> tensor<1x3x4x1xf32>
  check.expect_almost_eq_const %4, dense<[[[[0.5], [0.0], [0.0], [1.5]], [[0.0], [0.0], [0.0],
      [0.0]], [[0.0], [-1.0], [0.0], [-1.75]]]]> : tensor<1x3x4x1xf32>
  return
}

func.func private @pools_in_3d() {
  %orig_input = arith.constant dense<[[[[[-3.25], [0.25]], [[-3.75], [-0.25]], [[4.0], [0.75]]],
      [[[3.0], [-2.0]], [[-3.0], [-0.5]], [[1.5], [1.25]]]]]> : tensor<1x2x3x2x1xf32>
  %orig_output = arith.constant dense<[[[[[3.0]], [[4.0]]], [[[3.0]], [[1.5]]]]]> :
      tensor<1x2x2x1x1xf32>
  %grad = arith.constant dense<[[[[[0.0]], [[1.75]]], [[[1.25]], [[-0.75]]]]]> :
      tensor<1x2x2x1x1xf32>
  %0 = "tf.MaxPool3DGrad"(%orig_input, %orig_output, %grad) <{ksize = [1, 2, 2, 2, 1], padding =
      "SAME", strides = [1, 1, 2, 2, 1]}> : (tensor<1x2x3x2x1xf32>, tensor<1x2x2x1x1xf32>,
      tensor<1x2x2x1x1xf32>) -> tensor<1x2x3x2x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[[0.0], [0.0]], [[0.0], [0.0]], [[1.75], [0.0]]],
      [[[1.25], [0.0]], [[0.0], [0.0]], [[-0.75], [0.0]]]]]> : tensor<1x2x3x2x1xf32>
  %orig_input_shape = arith.constant dense<[1, 2, 3, 2, 1]> : tensor<5xi32>
  %1 = "tf.AvgPool3DGrad"(%orig_input_shape, %grad) <{ksize = [1, 2, 2, 2, 1], padding = "SAME",
      strides = [1, 1, 2, 2, 1]}> : (tensor<5xi32>, tensor<1x2x2x1x1xf32>) -> tensor<1x2x3x2x1xf32>
  check.expect_almost_eq_const %1, dense<[[[[[0.0], [0.0]], [[0.0], [0.0]], [[0.4375], [0.4375]]],
      [[[0.3125], [0.3125]], [[0.3125], [0.3125]], [[0.0625], [0.0625]]]]]> : tensor<1x2x3x2x1xf32>
  return
}

func.func private @filters() {
  %input = arith.constant dense<[[[[-1.0, -4.25], [5.0, -6.75], [4.25, -2.25]], [[-9.25, 3.0],
      [-3.75, 5.25], [-8.25, -8.75]], [[-4.75, -0.5], [7.75, 8.0], [5.5, -5.5]]], [[[3.5, -9.0],
      [-4.0, 2.75], [-5.0, 6.0]], [[3.75, 7.25], [-0.25, 9.75], [-3.25, 2.0]], [[0.5, 7.0], [7.5,
      -2.5], [2.5, 0.25]]]]> : tensor<2x3x3x2xf32>
  %filter_sizes = arith.constant dense<[2, 2, 2, 1]> : tensor<4xi32>
  %out_backprop = arith.constant dense<[[[[2.5], [1.75]], [[-2.0], [0.5]]], [[[-2.75], [-0.25]],
      [[-1.0], [1.5]]]]> : tensor<2x2x2x1xf32>
  %0 = "tf.Conv2DBackpropFilter"(%input, %filter_sizes, %out_backprop) <{padding = "SAME", strides =
      [1, 2, 2, 1]}> : (tensor<2x3x3x2xf32>, tensor<4xi32>, tensor<2x2x2x1xf32>) ->
      tensor<2x2x2x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[12.0625], [0.3125]], [[0.5], [-37.9375]]],
      [[[-47.0625], [-28.25]], [[-8.6875], [-13.6875]]]]> : tensor<2x2x2x1xf32>
  %filter_sizes_2 = arith.constant dense<[2, 2, 2, 2]> : tensor<4xi32>
  %out_backprop_2 = arith.constant dense<[[[[3.0, 2.25, -2.75, -2.0]]], [[[-0.25, -2.5, 1.0,
      1.5]]]]> : tensor<2x1x1x4xf32>
  %1 = "tf.DepthwiseConv2dNativeBackpropFilter"(%input, %filter_sizes_2, %out_backprop_2) <{padding
      = "VALID", strides = [1, 2, 2, 1]}> : (tensor<2x3x3x2xf32>, tensor<4xi32>,
      tensor<2x1x1x4xf32>) -> tensor<2x2x2x2xf32>
  check.expect_almost_eq_const %1, dense<[[[[-3.875, -11.0], [2.6875, -5.0]], [[16.0, 21.25],
      [21.3125, 17.625]]], [[[-28.6875, -30.1875], [-1.0, 4.875]], [[-11.1875, -7.8125], [-4.6875,
      4.125]]]]> : tensor<2x2x2x2xf32>
  %filter_sizes_3 = arith.constant dense<[2, 1, 1, 2]> : tensor<4xi32>
  %out_backprop_3 = arith.constant dense<[[[[-1.5, 0.75], [3.0, 1.0], [2.5, -1.25]]], [[[2.0, 0.25],
      [3.5, -0.75], [4.0, 2.25]]]]> : tensor<2x1x3x2xf32>
  %2 = "tf.Conv2DBackpropFilter"(%input, %filter_sizes_3, %out_backprop_3) <{dilations = [1, 2, 1,
      1], padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<2x3x3x2xf32>, tensor<4xi32>,
      tensor<2x1x3x2xf32>) -> tensor<2x1x1x2xf32>
  check.expect_almost_eq_const %2, dense<[[[[0.125, 2.0625]]], [[[81.375, 18.6875]]]]> :
      tensor<2x1x1x2xf32>
  %input_2 = arith.constant dense<[[[[[3.75], [4.0]], [[1.75], [2.5]], [[1.5], [0.25]]], [[[2.0],
      [-2.75]], [[1.0], [3.5]], [[-1.5], [1.25]]]]]> : tensor<1x2x3x2x1xf32>
  %filter_sizes_4 = arith.constant dense<[2, 2, 1, 1, 2]> : tensor<5xi32>
  %out_backprop_4 = arith.constant dense<[[[[[1.25, 0.25], [1.0, 0.0]]]]]> : tensor<1x1x1x2x2xf32>
  %3 = "tf.Conv3DBackpropFilterV2"(%input_2, %filter_sizes_4, %out_backprop_4) <{padding = "VALID",
      strides = [1, 1, 2, 1, 1]}> : (tensor<1x2x3x2x1xf32>, tensor<5xi32>, tensor<1x1x1x2x2xf32>) ->
      tensor<2x2x1x1x2xf32>
  check.expect_almost_eq_const %3, dense<[[[[[8.6875, 0.9375]]], [[[4.6875, 0.4375]]]], [[[[-0.25,
      0.5]]], [[[4.75, 0.25]]]]]> : tensor<2x2x1x1x2xf32>
  return
}

func.func private @slices() {
  %shape = arith.constant dense<[3, 5]> : tensor<2xi32>
  %begin = arith.constant dense<[1, -1]> : tensor<2xi32>
  %end = arith.constant dense<[3, 0]> : tensor<2xi32>
  %strides = arith.constant dense<[1, -2]> : tensor<2xi32>
  %dy = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %0 = "tf.StridedSliceGrad"(%shape, %begin, %end, %strides, %dy) : (tensor<2xi32>, tensor<2xi32>,
      tensor<2xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<3x5xi32>
  check.expect_eq_const %0, dense<[[0, 0, 0, 0, 0], [0, 0, 2, 0, 1], [0, 0, 4, 0, 3]]> :
      tensor<3x5xi32>
  %begin_2 = arith.constant dense<[-1, 0, 1]> : tensor<3xi32>
  %end_2 = arith.constant dense<[0, 0, 0]> : tensor<3xi32>
  %strides_2 = arith.constant dense<[1, 1, 3]> : tensor<3xi32>
  %dy_2 = arith.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %1 = "tf.StridedSliceGrad"(%shape, %begin_2, %end_2, %strides_2, %dy_2) <{end_mask = 4,
      new_axis_mask = 2, shrink_axis_mask = 1}> : (tensor<2xi32>, tensor<3xi32>, tensor<3xi32>,
      tensor<3xi32>, tensor<1x2xi32>) -> tensor<3x5xi32>
  check.expect_eq_const %1, dense<[[0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 1, 0, 0, 2]]> :
      tensor<3x5xi32>
  return
}

func.func private @losses() {
  %t = arith.constant dense<[[2.25, -2.0, -2.25], [1.75, 0.25, 1.0]]> : tensor<2x3xf32>
  %0 = "tf.L2Loss"(%t) : (tensor<2x3xf32>) -> tensor<f32>
  check.expect_almost_eq_const %0, dense<9.125> : tensor<f32>
  %labels = arith.constant dense<[[0.25, 0.75, 0.0], [0.0, 0.0, 1.0]]> : tensor<2x3xf32>
  %1:2 = "tf.SoftmaxCrossEntropyWithLogits"(%t, %labels) : (tensor<2x3xf32>, tensor<2x3xf32>) ->
      (tensor<2xf32>, tensor<2x3xf32>)
  check.expect_almost_eq_const %1#0, dense<[3.212557, 1.277976]> : tensor<2xf32>
  check.expect_almost_eq_const %1#1, dense<[[0.7252547, -0.7360888, 0.0108341], [0.5897976,
      0.1316016, -0.7213993]]> : tensor<2x3xf32>
  %labels_2 = arith.constant dense<[2, 0]> : tensor<2xi32>
  %2:2 = "tf.SparseSoftmaxCrossEntropyWithLogits"(%t, %labels_2) : (tensor<2x3xf32>, tensor<2xi32>)
      -> (tensor<2xf32>, tensor<2x3xf32>)
  check.expect_almost_eq_const %2#0, dense<[4.525057, 0.5279758]> : tensor<2xf32>
  check.expect_almost_eq_const %2#1, dense<[[0.9752547, 0.01391126, -0.9891659], [-0.4102024,
      0.1316016, 0.2786007]]> : tensor<2x3xf32>
  return
}
