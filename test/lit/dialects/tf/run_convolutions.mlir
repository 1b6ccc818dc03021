// RUN: quant-run %s

// Padding modes, strides, dilations, groups and layouts.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  %image = arith.constant dense<[[[[4.0, 1.0], [2.0, 4.0], [1.0, 2.0], [3.0, -2.0],
      [-4.0, -2.0]], [[-2.0, 3.0], [4.0, -4.0], [0.0, 3.0], [-3.0, 3.0], [-3.0, 0.0]],
      [[3.0, -2.0], [-1.0, -2.0], [2.0, -2.0], [4.0, 0.0], [0.0, 0.0]], [[1.0, 0.0], [0.0, 4.0],
      [3.0, 3.0], [2.0, 1.0], [-1.0, 4.0]]]]> : tensor<1x4x5x2xf32>
  %filter = arith.constant dense<[[[[0.0, -3.0], [3.0, -3.0]], [[3.0, 1.0], [-3.0, -4.0]],
      [[0.0, -4.0], [-3.0, 0.0]]], [[[4.0, 0.0], [3.0, 4.0]], [[3.0, 1.0], [-1.0, 0.0]],
      [[-2.0, 0.0], [-1.0, -2.0]]]]> : tensor<2x3x2x2xf32>

  // VALID does not pad.
  %0 = "tf.Conv2D"(%image, %filter) <{strides = [1, 1, 1, 1], padding = "VALID"}>
      : (tensor<1x4x5x2xf32>, tensor<2x3x2x2xf32>) -> tensor<1x3x3x2xf32>
  check.expect_eq_const %0, dense<[[[[5.0, -23.0], [19.0, -59.0], [30.0, 27.0]], [[27.0, 12.0],
      [-40.0, -6.0], [5.0, -16.0]], [[-6.0, -10.0], [19.0, 20.0],
      [30.0, 10.0]]]]> : tensor<1x3x3x2xf32>

  // SAME puts the odd pixel of padding at the end.
  %1 = "tf.Conv2D"(%image, %filter) <{strides = [1, 1, 1, 1], padding = "SAME"}>
      : (tensor<1x4x5x2xf32>, tensor<2x3x2x2xf32>) -> tensor<1x4x5x2xf32>
  check.expect_eq_const %1, dense<[[[[-16.0, -2.0], [5.0, -23.0], [19.0, -59.0], [30.0, 27.0],
      [-24.0, 10.0]], [[12.0, -23.0], [27.0, 12.0], [-40.0, -6.0], [5.0, -16.0], [16.0, -3.0]],
      [[20.0, 8.0], [-6.0, -10.0], [19.0, 20.0], [30.0, 10.0], [4.0, -9.0]], [[-9.0, 1.0],
      [-21.0, -31.0], [9.0, -29.0], [0.0, -16.0], [-12.0, -26.0]]]]> : tensor<1x4x5x2xf32>

  // SAME with a stride that divides one axis and not the other.
  %2 = "tf.Conv2D"(%image, %filter) <{strides = [1, 2, 2, 1], padding = "SAME"}>
      : (tensor<1x4x5x2xf32>, tensor<2x3x2x2xf32>) -> tensor<1x2x3x2xf32>
  check.expect_eq_const %2, dense<[[[[-16.0, -2.0], [19.0, -59.0], [-24.0, 10.0]], [[20.0, 8.0],
      [19.0, 20.0], [4.0, -9.0]]]]> : tensor<1x2x3x2xf32>

  // Explicit padding, and unequal strides.
  %3 = "tf.Conv2D"(%image, %filter) <{strides = [1, 3, 2, 1],
      padding = "EXPLICIT", explicit_paddings = [0, 0, 2, 1, 0, 1, 0, 0]}>
      : (tensor<1x4x5x2xf32>, tensor<2x3x2x2xf32>) -> tensor<1x2x2x2xf32>
  check.expect_eq_const %3, dense<[[[[0.0, 0.0], [0.0, 0.0]], [[27.0, 12.0],
      [5.0, -16.0]]]]> : tensor<1x2x2x2xf32>

  // Dilations.
  %4 = "tf.Conv2D"(%image, %filter) <{strides = [1, 1, 1, 1],
      padding = "VALID", dilations = [1, 3, 2, 1]}>
      : (tensor<1x4x5x2xf32>, tensor<2x3x2x2xf32>) -> tensor<1x1x1x2xf32>
  check.expect_eq_const %4, dense<[[[[14.0, -11.0]]]]> : tensor<1x1x1x2xf32>
  %grouped = arith.constant dense<[[[[4.0, -4.0, -4.0, -3.0]], [[4.0, 2.0, 3.0, -3.0]],
      [[2.0, -1.0, 0.0, -4.0]], [[1.0, 3.0, 1.0, -3.0]]], [[[0.0, -2.0, 4.0, 3.0]],
      [[-3.0, 0.0, 4.0, 3.0]], [[2.0, 1.0, -4.0, 2.0]], [[0.0, -4.0, -2.0, 0.0]]],
      [[[2.0, 0.0, 1.0, 3.0]], [[2.0, -1.0, 1.0, 1.0]], [[-4.0, -4.0, 1.0, -1.0]],
      [[1.0, -2.0, -2.0, -3.0]]]]> : tensor<3x4x1x4xf32>

  // A filter for fewer channels makes groups.
  %5 = "tf.Conv2D"(%image, %grouped) <{strides = [1, 1, 1, 1], padding = "VALID"}>
      : (tensor<1x4x5x2xf32>, tensor<3x4x1x4xf32>) -> tensor<1x2x2x4xf32>
  check.expect_eq_const %5, dense<[[[[17.0, -3.0, -22.0, -20.0], [-6.0, -38.0, -32.0, -9.0]],
      [[4.0, -29.0, -24.0, -36.0], [6.0, -25.0, 9.0, -19.0]]]]> : tensor<1x2x2x4xf32>
  %planes = arith.constant dense<[[[[-1.0, 3.0, -1.0, -1.0, 1.0], [4.0, -1.0, 1.0, -1.0, 1.0],
      [0.0, 1.0, 0.0, 2.0, 4.0], [-3.0, 1.0, -1.0, -1.0, -2.0]], [[-4.0, -1.0, 3.0, -4.0, -1.0],
      [4.0, 4.0, -3.0, -4.0, 2.0], [-4.0, -2.0, 0.0, 3.0, -4.0],
      [1.0, 0.0, -3.0, 3.0, 3.0]]]]> : tensor<1x2x4x5xf32>

  // NCHW, with strides in that order too.
  %6 = "tf.Conv2D"(%planes, %filter) <{strides = [1, 1, 2, 3],
      padding = "SAME", data_format = "NCHW"}>
      : (tensor<1x2x4x5xf32>, tensor<2x3x2x2xf32>) -> tensor<1x2x2x2xf32>
  check.expect_eq_const %6, dense<[[[[13.0, -21.0], [-4.0, 29.0]], [[47.0, 5.0],
      [32.0, 15.0]]]]> : tensor<1x2x2x2xf32>

  // Depthwise, with a multiplier of 2.
  %7 = "tf.DepthwiseConv2dNative"(%image, %filter) <{strides = [1, 2, 2, 1], padding = "SAME"}>
      : (tensor<1x4x5x2xf32>, tensor<2x3x2x2xf32>) -> tensor<1x2x3x4xf32>
  check.expect_eq_const %7, dense<[[[[-2.0, -6.0, -14.0, 4.0], [25.0, -17.0, -6.0, -42.0],
      [-33.0, -16.0, 9.0, 26.0]], [[12.0, 8.0, 8.0, 0.0], [11.0, -8.0, 8.0, 28.0],
      [5.0, -13.0, -1.0, 4.0]]]]> : tensor<1x2x3x4xf32>
  %8 = "tf.DepthwiseConv2dNative"(%planes, %filter) <{strides = [1, 1, 2, 2],
      padding = "VALID", data_format = "NCHW"}>
      : (tensor<1x2x4x5xf32>, tensor<2x3x2x2xf32>) -> tensor<1x4x2x2xf32>
  check.expect_eq_const %8, dense<[[[[20.0, -4.0], [-4.0, 3.0]], [[9.0, -3.0], [2.0, -15.0]],
      [[-7.0, 17.0], [0.0, -12.0]], [[38.0, -9.0], [30.0, -30.0]]]]> : tensor<1x4x2x2xf32>
  %wide = arith.constant dense<[[[[-693, 17797], [4274, 16156], [18423, 2788]], [[-8766, -14182],
      [2513, -12302], [10008, 17116]]]]> : tensor<1x2x3x2xi32>
  %wide_filter = arith.constant dense<[[[[-4582], [941]], [[-8116], [-5751]]], [[[-2211],
      [6913]], [[8451], [2548]]]]> : tensor<2x2x2x1xi32>

  // Integers are exact beyond the 24 bits of a float.
  %9 = "tf.Conv2D"(%wide, %wide_filter) <{strides = [1, 1, 1, 1], padding = "SAME"}>
      : (tensor<1x2x3x2xi32>, tensor<2x2x2x1xi32>) -> tensor<1x2x3x1xi32>
  check.expect_eq_const %9, dense<[[[[-196445310], [-132346321], [14404542]], [[77173844],
      [-202749792], [-29750500]]]]> : tensor<1x2x3x1xi32>
  %volume = arith.constant dense<[[[[[1.0], [1.0], [-4.0]], [[-1.0], [4.0], [-1.0]]], [[[-3.0],
      [-2.0], [2.0]], [[-4.0], [4.0], [3.0]]], [[[1.0], [0.0], [2.0]], [[0.0], [0.0],
      [-2.0]]]]]> : tensor<1x3x2x3x1xf32>
  %cube = arith.constant dense<[[[[[0.0, 2.0]], [[-4.0, -4.0]]], [[[2.0, -1.0]], [[3.0, -4.0]]]],
      [[[[4.0, -3.0]], [[-1.0, 4.0]]], [[[-4.0, 1.0]], [[2.0, -1.0]]]]]> : tensor<2x2x2x1x2xf32>

  // Three spatial axes.
  %10 = "tf.Conv3D"(%volume, %cube) <{strides = [1, 2, 1, 2, 1], padding = "SAME"}>
      : (tensor<1x3x2x3x1xf32>, tensor<2x2x2x1x2xf32>) -> tensor<1x2x2x2x2xf32>
  check.expect_eq_const %10, dense<[[[[[20.0, -24.0], [-6.0, -10.0]], [[-36.0, 10.0],
      [12.0, -11.0]]], [[[0.0, 2.0], [-4.0, 6.0]], [[0.0, 0.0],
      [0.0, -4.0]]]]]> : tensor<1x2x2x2x2xf32>
  %small = arith.constant dense<[[[[-4.0, 0.0], [-1.0, 3.0], [2.0, -1.0]], [[-4.0, 1.0],
      [-2.0, 2.0], [3.0, -1.0]]]]> : tensor<1x2x3x2xf32>

  // Transposed.
  %c0 = arith.constant dense<[1, 4, 5, 2]> : tensor<4xi32>
  %11 = "tf.Conv2DBackpropInput"(%c0, %filter, %small) <{strides = [1, 2, 2, 1],
      padding = "SAME"}> : (tensor<4xi32>, tensor<2x3x2x2xf32>,
      tensor<1x2x3x2xf32>) -> tensor<1x4x5x2xf32>
  check.expect_eq_const %11, dense<[[[[-12.0, 12.0], [-9.0, 0.0], [0.0, -9.0], [-9.0, 12.0],
      [5.0, -2.0]], [[-12.0, 4.0], [4.0, 13.0], [0.0, 1.0], [10.0, -3.0], [5.0, -2.0]],
      [[-11.0, 8.0], [-10.0, 0.0], [-4.0, -2.0], [-5.0, 18.0], [8.0, -5.0]], [[-11.0, 4.0],
      [0.0, 4.0], [-4.0, 2.0], [16.0, 3.0], [8.0, -3.0]]]]> : tensor<1x4x5x2xf32>
  %c1 = arith.constant dense<[1, 5, 7, 2]> : tensor<4xi32>
  %12 = "tf.Conv2DBackpropInput"(%c1, %filter, %small) <{strides = [1, 2, 2, 1],
      padding = "VALID"}> : (tensor<4xi32>, tensor<2x3x2x2xf32>,
      tensor<1x2x3x2xf32>) -> tensor<1x5x7x2xf32>
  check.expect_eq_const %12, dense<[[[[0.0, -12.0], [-12.0, 12.0], [-9.0, 0.0], [0.0, -9.0],
      [-9.0, 12.0], [5.0, -2.0], [4.0, -6.0]], [[-16.0, -12.0], [-12.0, 4.0], [4.0, 13.0],
      [0.0, 1.0], [10.0, -3.0], [5.0, -2.0], [-4.0, 0.0]], [[-3.0, -15.0], [-11.0, 8.0],
      [-10.0, 0.0], [-4.0, -2.0], [-5.0, 18.0], [8.0, -5.0], [4.0, -9.0]], [[-16.0, -8.0],
      [-11.0, 4.0], [0.0, 4.0], [-4.0, 2.0], [16.0, 3.0], [8.0, -3.0], [-6.0, -1.0]],
      [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0],
      [0.0, 0.0]]]]> : tensor<1x5x7x2xf32>
  // With the height and the width alone.
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi32>
  %13 = "tf.Conv2DBackpropInput"(%c2, %filter, %small) <{strides = [1, 2, 2, 1],
      padding = "VALID"}> : (tensor<2xi32>, tensor<2x3x2x2xf32>,
      tensor<1x2x3x2xf32>) -> tensor<1x5x7x2xf32>
  check.expect_eq %13, %12 : tensor<1x5x7x2xf32>
  return
}
