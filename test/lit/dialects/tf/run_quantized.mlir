// RUN: quant-run %s

// The op sets UNIFORM_QUANTIZED and XLA.
// The expected values come from TensorFlow 2.19.
func.func @main() {

  // Ties round up, and values saturate.
  %c0 = arith.constant dense<[-100.0, -1.25, -0.75, -0.25, 0.25, 0.75, 1.25, 100.0]> : tensor<8xf32>
  %c1 = arith.constant dense<0.5> : tensor<f32>
  %c2 = arith.constant dense<3> : tensor<i32>
  %0 = "tf.UniformQuantize"(%c0, %c1, %c2) <{quantization_min_val = -128,
      quantization_max_val = 127}> : (tensor<8xf32>, tensor<f32>,
      tensor<i32>) -> tensor<8x!tf_type.qint8>
  %1 = "tf.Cast"(%0) : (tensor<8x!tf_type.qint8>) -> tensor<8xi8>
  check.expect_eq_const %1, dense<[-128, 1, 2, 3, 4, 5, 6, 127]> : tensor<8xi8>
  %q_bits = arith.constant dense<[[-52, 106, 80], [87, 23, -100]]> : tensor<2x3xi8>
  %q = "tf.Cast"(%q_bits) : (tensor<2x3xi8>) -> tensor<2x3x!tf_type.qint8>

  // Per axis.
  %c3 = arith.constant dense<[0.5, 0.25]> : tensor<2xf32>
  %c4 = arith.constant dense<[1, -2]> : tensor<2xi32>
  %2 = "tf.UniformDequantize"(%q, %c3, %c4) <{quantization_min_val = -128,
      quantization_max_val = 127, quantization_axis = 0}>
      : (tensor<2x3x!tf_type.qint8>, tensor<2xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  check.expect_eq_const %2, dense<[[-26.5, 52.5, 39.5], [22.25, 6.25, -24.5]]> : tensor<2x3xf32>
  %sums_bits = arith.constant dense<[-1000, -6, -2, 2, 6, 10, 1000]> : tensor<7xi32>
  %sums = "tf.Cast"(%sums_bits) : (tensor<7xi32>) -> tensor<7x!tf_type.qint32>

  // So do ties in requantizing.
  %c5 = arith.constant dense<0.25> : tensor<f32>
  %c6 = arith.constant dense<0> : tensor<i32>
  %c7 = arith.constant dense<1.0> : tensor<f32>
  %3 = "tf.UniformRequantize"(%sums, %c5, %c6, %c7,
      %c2) <{input_quantization_min_val = -2147483648, input_quantization_max_val = 2147483647,
      output_quantization_min_val = -128, output_quantization_max_val = 127}>
      : (tensor<7x!tf_type.qint32>, tensor<f32>, tensor<i32>, tensor<f32>,
      tensor<i32>) -> tensor<7x!tf_type.qint8>
  %4 = "tf.Cast"(%3) : (tensor<7x!tf_type.qint8>) -> tensor<7xi8>
  check.expect_eq_const %4, dense<[-128, 2, 3, 4, 5, 6, 127]> : tensor<7xi8>
  %bias_bits = arith.constant dense<[5]> : tensor<1xi32>
  %bias = "tf.Cast"(%bias_bits) : (tensor<1xi32>) -> tensor<1x!tf_type.qint32>
  %c8 = arith.constant dense<1> : tensor<i32>
  %c9 = arith.constant dense<0.3> : tensor<f32>
  %c10 = arith.constant dense<-2> : tensor<i32>
  %5 = "tf.UniformQuantizedAdd"(%sums, %bias, %c5, %c8, %c1, %c2, %c9,
      %c10) <{lhs_quantization_min_val = -2147483648, lhs_quantization_max_val = 2147483647,
      rhs_quantization_min_val = -2147483648, rhs_quantization_max_val = 2147483647,
      output_quantization_min_val = -2147483648, output_quantization_max_val = 2147483647}>
      : (tensor<7x!tf_type.qint32>, tensor<1x!tf_type.qint32>, tensor<f32>, tensor<i32>,
      tensor<f32>, tensor<i32>, tensor<f32>, tensor<i32>) -> tensor<7x!tf_type.qint32>
  %6 = "tf.Cast"(%5) : (tensor<7x!tf_type.qint32>) -> tensor<7xi32>
  check.expect_eq_const %6, dense<[-833, -5, -1, 2, 5, 8, 833]> : tensor<7xi32>
  %low_bits = arith.constant dense<-3> : tensor<i32>
  %low = "tf.Cast"(%low_bits) : (tensor<i32>) -> tensor<!tf_type.qint32>
  %high_bits = arith.constant dense<7> : tensor<i32>
  %high = "tf.Cast"(%high_bits) : (tensor<i32>) -> tensor<!tf_type.qint32>
  %7 = "tf.UniformQuantizedClipByValue"(%sums, %low, %high, %c1,
      %c6) <{quantization_min_val = -2147483648, quantization_max_val = 2147483647}>
      : (tensor<7x!tf_type.qint32>, tensor<!tf_type.qint32>, tensor<!tf_type.qint32>, tensor<f32>,
      tensor<i32>) -> tensor<7x!tf_type.qint32>
  %8 = "tf.Cast"(%7) : (tensor<7x!tf_type.qint32>) -> tensor<7xi32>
  check.expect_eq_const %8, dense<[-3, -3, -2, 2, 6, 7, 7]> : tensor<7xi32>

  // Each column saturates where its own zero point puts the ends.
  %columns_bits = arith.constant dense<[[-2000000, -2000000], [-900, -700], [300, 900],
      [2000000, 2000000]]> : tensor<4x2xi32>
  %columns = "tf.Cast"(%columns_bits) : (tensor<4x2xi32>) -> tensor<4x2x!tf_type.qint32>
  %eighth = arith.constant dense<0.125> : tensor<f32>
  %scales = arith.constant dense<[1.0, 0.75]> : tensor<2xf32>
  %offsets = arith.constant dense<[100, -100]> : tensor<2xi32>
  %stored = "tf.UniformRequantize"(%columns, %eighth, %c6, %scales, %offsets)
      <{input_quantization_min_val = -2147483648, input_quantization_max_val = 2147483647,
      output_quantization_min_val = -128, output_quantization_max_val = 127,
      output_quantization_axis = 1}> : (tensor<4x2x!tf_type.qint32>, tensor<f32>, tensor<i32>,
      tensor<2xf32>, tensor<2xi32>) -> tensor<4x2x!tf_type.qint8>
  %stored_bits = "tf.Cast"(%stored) : (tensor<4x2x!tf_type.qint8>) -> tensor<4x2xi8>
  check.expect_eq_const %stored_bits, dense<[[-128, -128], [-12, -128], [127, 50], [127, 127]]>
      : tensor<4x2xi8>
  %weights_bits = arith.constant dense<[[63, 26], [104, -5], [-83, 24]]> : tensor<3x2xi8>
  %weights = "tf.Cast"(%weights_bits) : (tensor<3x2xi8>) -> tensor<3x2x!tf_type.qint8>

  // Products.
  %c11 = arith.constant dense<[0, 0]> : tensor<2xi32>
  %c12 = arith.constant dense<[0.3, 0.7]> : tensor<2xf32>
  %9 = "tf.UniformQuantizedDot"(%q, %weights, %c1, %c2, %c3, %c11, %c12,
      %c4) <{lhs_quantization_min_val = -128, lhs_quantization_max_val = 127,
      rhs_quantization_min_val = -128, rhs_quantization_max_val = 127, rhs_quantization_axis = 1,
      output_quantization_min_val = -2147483648, output_quantization_max_val = 2147483647,
      output_quantization_axis = 1}> : (tensor<2x3x!tf_type.qint8>, tensor<3x2x!tf_type.qint8>,
      tensor<f32>, tensor<i32>, tensor<2xf32>, tensor<2xi32>, tensor<2xf32>,
      tensor<2xi32>) -> tensor<2x2x!tf_type.qint32>
  %10 = "tf.Cast"(%9) : (tensor<2x2x!tf_type.qint32>) -> tensor<2x2xi32>
  check.expect_eq_const %10, dense<[[714, -19], [13268, -71]]> : tensor<2x2xi32>

  // A hybrid op quantizes each sample by its own range.
  %c13 = arith.constant dense<[[0.1, -0.7, 2.0], [3.0, 5.0, 4.5]]> : tensor<2x3xf32>
  %c14 = arith.constant dense<0.03125> : tensor<f32>
  %11 = "tf.UniformQuantizedDotHybrid"(%c13, %weights, %c14,
      %c6) <{rhs_quantization_min_val = -128, rhs_quantization_max_val = 127}>
      : (tensor<2x3xf32>, tensor<3x2x!tf_type.qint8>, tensor<f32>, tensor<i32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %11, dense<[[-7.2741175, 1.6875],
      [10.458946, 5.0386033]]> : tensor<2x2xf32>
  %image_bits = arith.constant dense<[[[[-12, 40], [-32, -50], [-96, 118]], [[65, -9], [-68, 32],
      [-23, 34]], [[-105, -81], [60, -113], [45, -23]]]]> : tensor<1x3x3x2xi8>
  %image = "tf.Cast"(%image_bits) : (tensor<1x3x3x2xi8>) -> tensor<1x3x3x2x!tf_type.qint8>
  %filter_bits = arith.constant dense<[[[[-127, 67], [51, 80]], [[101, 59], [87, -99]]],
      [[[107, 105], [49, 77]], [[62, 96], [99, 6]]]]> : tensor<2x2x2x2xi8>
  %filter = "tf.Cast"(%filter_bits) : (tensor<2x2x2x2xi8>) -> tensor<2x2x2x2x!tf_type.qint8>

  // Padding holds the zero point.
  %12 = "tf.UniformQuantizedConvolution"(%image, %filter, %c1, %c2, %c3, %c11, %c12,
      %c4) <{padding = "SAME", window_strides = [2, 2],
      dimension_numbers = "\10\03\1A\02\01\02\20\02\28\03\32\02\00\01\40\03\4A\02\01\02",
      lhs_quantization_min_val = -128, lhs_quantization_max_val = 127,
      rhs_quantization_min_val = -128, rhs_quantization_max_val = 127, rhs_quantization_axis = 3,
      output_quantization_min_val = -2147483648, output_quantization_max_val = 2147483647,
      output_quantization_axis = 3}> : (tensor<1x3x3x2x!tf_type.qint8>,
      tensor<2x2x2x2x!tf_type.qint8>, tensor<f32>, tensor<i32>, tensor<2xf32>, tensor<2xi32>,
      tensor<2xf32>, tensor<2xi32>) -> tensor<1x2x2x2x!tf_type.qint32>
  %13 = "tf.Cast"(%12) : (tensor<1x2x2x2x!tf_type.qint32>) -> tensor<1x2x2x2xi32>
  check.expect_eq_const %13, dense<[[[[135, 727], [14313, 395]], [[4248, 157],
      [-5549, 129]]]]> : tensor<1x2x2x2xi32>
  %planes = arith.constant dense<[[[[3.0, 4.0, -2.0], [-4.0, -3.0, -4.0]], [[-1.0, -4.0, -2.0],
      [-2.0, 2.0, -2.0]]], [[[4.0, -3.0, 4.0], [1.0, -2.0, -4.0]], [[-2.0, 1.0, -4.0],
      [-3.0, -3.0, 2.0]]]]> : tensor<2x2x2x3xf32>

  // Without dimension numbers, the channels come first.
  %14 = "tf.UniformQuantizedConvolutionHybrid"(%planes, %filter, %c14,
      %c6) <{padding = "EXPLICIT", explicit_padding = [0, 0, 1, 0], rhs_dilation = [1, 2],
      rhs_quantization_min_val = -128, rhs_quantization_max_val = 127}>
      : (tensor<2x2x2x3xf32>, tensor<2x2x2x2x!tf_type.qint8>, tensor<f32>,
      tensor<i32>) -> tensor<2x2x1x2xf32>
  check.expect_almost_eq_const %14, dense<[[[[-12.745099, -38.585297]],
      [[-5.7500005, -26.762747]]], [[[-0.15686275, -43.914707]],
      [[-12.266667, -6.4382358]]]]> : tensor<2x2x1x2xf32>

  // XLA's ops widen i8 to i32.
  %c15 = arith.constant dense<[2, 1]> : tensor<2xi32>
  %c16 = arith.constant dense<[[1, 0], [0, 0]]> : tensor<2x2xi32>
  %c17 = arith.constant dense<[1, 1]> : tensor<2xi32>
  %c18 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %15 = "tf.XlaConvV2"(%image_bits, %filter_bits, %c15, %c16, %c17, %c18,
      %c8) <{dimension_numbers = "\18\02\20\03\32\02\00\01\40\03\50\03\5A\02\01\02\62\02\01\02",
      precision_config = ""}> : (tensor<1x3x3x2xi8>, tensor<2x2x2x2xi8>, tensor<2xi32>,
      tensor<2x2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<i32>) -> tensor<1x2x1x2xi32>
  check.expect_eq_const %15, dense<[[[[6406, -6688]], [[-22770, -14168]]]]> : tensor<1x2x1x2xi32>
  %16 = "tf.XlaDotV2"(%q_bits, %weights_bits) <{dimension_numbers = "\0A\01\01\12\01\00",
      precision_config = ""}> : (tensor<2x3xi8>, tensor<3x2xi8>) -> tensor<2x2xi32>
  check.expect_eq_const %16, dense<[[1108, 38], [16173, -253]]> : tensor<2x2xi32>
  %c19 = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %17 = "tf.XlaGather"(%weights_bits, %c19,
      %c18) <{dimension_numbers = "\0A\01\01\12\01\00\1A\01\00\20\01",
      indices_are_sorted = false}> : (tensor<3x2xi8>, tensor<2x1xi32>,
      tensor<2xi32>) -> tensor<2x2xi8>
  check.expect_eq_const %17, dense<[[-83, 24], [63, 26]]> : tensor<2x2xi8>
  return
}
