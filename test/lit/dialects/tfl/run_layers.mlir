// RUN: bash %S/Inputs/run_each.sh %s %t

// The expected values come from LiteRT 2.19, with its reference kernels where it has them.

func.func @conv() -> tensor<1x2x3x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[33, -103], [79, 61], [10, 38]], [[-112, 27], [-12,
      -120], [-121, -19]], [[56, 47], [-84, -88], [-64, -30]]]]> : tensor<1x3x3x2xi8>} : () ->
      tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[[[-92, -122], [-35, -107]], [[-77, -72], [-30, -22]]],
      [[[-114, -9], [104, 98]], [[-92, -47], [40, -122]]]]> : tensor<2x2x2x2xi8>} : () ->
      tensor<2x2x2x2x!quant.uniform<i8:f32:0, {0.00418,0.00177}>>
  %2 = "tfl.pseudo_qconst"() {value = dense<[-1356, -2443]> : tensor<2xi32>} : () ->
      tensor<2x!quant.uniform<i32:f32:0, {0.000103,4.35e-05}>>
  %y = "tfl.conv_2d"(%0, %1, %2) {stride_h = 2 : i32, dilation_w_factor = 2 : i32,
      fused_activation_function = "RELU"} : (tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>,
      tensor<2x2x2x2x!quant.uniform<i8:f32:0, {0.00418,0.00177}>>,
      tensor<2x!quant.uniform<i32:f32:0, {0.000103,4.35e-05}>>) ->
      tensor<1x2x3x2x!quant.uniform<i8:f32, 0.05:-9>>
  %levels = "tfl.cast"(%y) : (tensor<1x2x3x2x!quant.uniform<i8:f32, 0.05:-9>>) ->
      tensor<1x2x3x2xi32>
  check.expect_eq_const %levels, dense<[[[[-9, 14], [17, -4], [-9, -9]], [[13, -9], [-9, -9], [25, -2]]]]> : tensor<1x2x3x2xi32>
  return %levels : tensor<1x2x3x2xi32>
}

func.func @conv_unsigned() -> tensor<1x2x2x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[128, 246], [204, 192], [192, 86]], [[250, 33], [34,
      99], [118, 86]], [[120, 223], [119, 107], [163, 21]]]]> : tensor<1x3x3x2xui8>} : () ->
      tensor<1x3x3x2x!quant.uniform<u8:f32, 0.0734:123>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[[[228, 237], [6, 159]], [[254, 30], [39, 29]]],
      [[[235, 119], [245, 24]], [[176, 162], [137, 158]]]]> : tensor<2x2x2x2xui8>} : () ->
      tensor<2x2x2x2x!quant.uniform<u8:f32, 0.00168:120>>
  %2 = "tfl.pseudo_qconst"() {value = dense<[706, 1844]> : tensor<2xi32>} : () ->
      tensor<2x!quant.uniform<i32:f32, 0.000123:0>>
  %y = "tfl.conv_2d"(%0, %1, %2) {padding = "VALID"} : (tensor<1x3x3x2x!quant.uniform<u8:f32,
      0.0734:123>>, tensor<2x2x2x2x!quant.uniform<u8:f32, 0.00168:120>>,
      tensor<2x!quant.uniform<i32:f32, 0.000123:0>>) -> tensor<1x2x2x2x!quant.uniform<u8:f32,
      0.05:143>>
  %levels = "tfl.cast"(%y) : (tensor<1x2x2x2x!quant.uniform<u8:f32, 0.05:143>>) ->
      tensor<1x2x2x2xi32>
  check.expect_eq_const %levels, dense<[[[[251, 160], [148, 182]], [[157, 170], [129, 119]]]]> : tensor<1x2x2x2xi32>
  return %levels : tensor<1x2x2x2xi32>
}

func.func @conv_16x8() -> tensor<1x2x2x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[18795, -30594], [11161, 874], [12639, 24201]],
      [[-22038, 18299], [-31203, -2637], [-28472, -16708]], [[30438, -6090], [9549, 29724], [29288,
      -26898]]]]> : tensor<1x3x3x2xi16>} : () -> tensor<1x3x3x2x!quant.uniform<i16:f32, 0.000289:0>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[[[-38, 126], [65, -20]], [[-111, 38], [-85, 104]]],
      [[[-57, -14], [13, -2]], [[15, 78], [0, -41]]]]> : tensor<2x2x2x2xi8>} : () ->
      tensor<2x2x2x2x!quant.uniform<i8:f32:0, {0.00339,0.00462}>>
  %2 = arith.constant dense<[-454, -1477]> : tensor<2xi64>
  %y = "tfl.conv_2d"(%0, %1, %2) {padding = "VALID"} : (tensor<1x3x3x2x!quant.uniform<i16:f32,
      0.000289:0>>, tensor<2x2x2x2x!quant.uniform<i8:f32:0, {0.00339,0.00462}>>, tensor<2xi64>) ->
      tensor<1x2x2x2x!quant.uniform<i16:f32, 0.0003:0>>
  %levels = "tfl.cast"(%y) : (tensor<1x2x2x2x!quant.uniform<i16:f32, 0.0003:0>>) ->
      tensor<1x2x2x2xi32>
  check.expect_eq_const %levels, dense<[[[[5415, 3132], [13288, -2326]], [[-533, -2844], [-19205, 22439]]]]> : tensor<1x2x2x2xi32>
  return %levels : tensor<1x2x2x2xi32>
}

func.func @depthwise_without_bias() -> tensor<1x2x2x4xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[-11, 117], [86, 19], [-114, 14]], [[-30, 119], [15,
      19], [30, -24]], [[-64, 2], [-26, 84], [114, -9]]]]> : tensor<1x3x3x2xi8>} : () ->
      tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[[[38, -78, 22, -88], [-111, -75, -114, 93]], [[-74,
      106, -92, 44], [123, -99, -127, -55]]]]> : tensor<1x2x2x4xi8>} : () ->
      tensor<1x2x2x4x!quant.uniform<i8:f32:3, {0.00176,0.00359,0.00172,0.00179}>>
  %none = "tfl.no_value"() : () -> none
  %y = "tfl.depthwise_conv_2d"(%0, %1, %none) {padding = "VALID"} :
      (tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>, tensor<1x2x2x4x!quant.uniform<i8:f32:3,
      {0.00176,0.00359,0.00172,0.00179}>>, none) -> tensor<1x2x2x4x!quant.uniform<i8:f32, 0.05:-9>>
  %levels = "tfl.cast"(%y) : (tensor<1x2x2x4x!quant.uniform<i8:f32, 0.05:-9>>) ->
      tensor<1x2x2x4xi32>
  check.expect_eq_const %levels, dense<[[[[-14, -28, -21, -13], [7, -9, -10, -7]], [[-10, -15, -19, -21], [2, -41, -13, -9]]]]> : tensor<1x2x2x4xi32>
  return %levels : tensor<1x2x2x4xi32>
}

// LiteRT's kernel has no 4 bits, so the file gets 8.
func.func @transposed_4_bits() -> tensor<1x4x4x1xi32> {
  %0 = arith.constant dense<[1, 4, 4, 1]> : tensor<4xi32>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[[[-2, -5], [-6, 0]], [[-3, 5], [1, -3]]]]> :
      tensor<1x2x2x2xi4>} : () -> tensor<1x2x2x2x!quant.uniform<i4:f32, 0.0438:0>>
  %2 = "tfl.pseudo_qconst"() {value = dense<[[[[-93, -56], [-24, 83]], [[-36, 62], [88, -96]]]]> :
      tensor<1x2x2x2xi8>} : () -> tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %3 = "tfl.pseudo_qconst"() {value = dense<1832> : tensor<1xi32>} : () ->
      tensor<1x!quant.uniform<i32:f32, 0.00108:0>>
  %y = "tfl.transpose_conv"(%0, %1, %2, %3) {stride_h = 2 : i32, stride_w = 2 : i32} :
      (tensor<4xi32>, tensor<1x2x2x2x!quant.uniform<i4:f32, 0.0438:0>>,
      tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0246:-3>>, tensor<1x!quant.uniform<i32:f32,
      0.00108:0>>) -> tensor<1x4x4x1x!quant.uniform<i8:f32, 0.05:-9>>
  %levels = "tfl.cast"(%y) : (tensor<1x4x4x1x!quant.uniform<i8:f32, 0.05:-9>>) ->
      tensor<1x4x4x1xi32>
  check.expect_eq_const %levels, dense<[[[[40], [42], [22], [33]], [[31], [32], [41], [24]], [[25], [35], [37], [19]], [[40], [26], [15], [38]]]]> : tensor<1x4x4x1xi32>
  return %levels : tensor<1x4x4x1xi32>
}

func.func @dense_4_bits() -> tensor<2x3xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[58, 78, -38], [84, 78, -83]]> : tensor<2x3xi8>} : ()
      -> tensor<2x3x!quant.uniform<i8:f32, 0.0246:-3>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[-5, 2, -1], [-5, 7, -4], [-5, 0, -2]]> :
      tensor<3x3xi4>} : () -> tensor<3x3x!quant.uniform<i4:f32:0, {0.0559,0.0595,0.0408}>>
  %2 = "tfl.pseudo_qconst"() {value = dense<[133, -498, 1671]> : tensor<3xi32>} : () ->
      tensor<3x!quant.uniform<i32:f32:0, {0.00138,0.00146,0.001}>>
  %y = "tfl.fully_connected"(%0, %1, %2) : (tensor<2x3x!quant.uniform<i8:f32, 0.0246:-3>>,
      tensor<3x3x!quant.uniform<i4:f32:0, {0.0559,0.0595,0.0408}>>,
      tensor<3x!quant.uniform<i32:f32:0, {0.00138,0.00146,0.001}>>) ->
      tensor<2x3x!quant.uniform<i8:f32, 0.05:-9>>
  %levels = "tfl.cast"(%y) : (tensor<2x3x!quant.uniform<i8:f32, 0.05:-9>>) -> tensor<2x3xi32>
  check.expect_eq_const %levels, dense<[[-8, -12, 20], [-11, -10, 19]]> : tensor<2x3xi32>
  return %levels : tensor<2x3xi32>
}

func.func @batch_matmul() -> tensor<2x2x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[104, -57], [115, 105], [-57, 3]], [[54, -51], [-72,
      -84], [-9, -4]]]> : tensor<2x3x2xi8>} : () -> tensor<2x3x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[-32, -3, 31], [62, -1, -82]]> : tensor<2x3xi8>} : ()
      -> tensor<2x3x!quant.uniform<i8:f32, 0.01:8>>
  %y = "tfl.batch_matmul"(%0, %1) {adj_x = true, adj_y = true} :
      (tensor<2x3x2x!quant.uniform<i8:f32, 0.0246:-3>>, tensor<2x3x!quant.uniform<i8:f32, 0.01:8>>)
      -> tensor<2x2x2x!quant.uniform<i8:f32, 0.05:-9>>
  %levels = "tfl.cast"(%y) : (tensor<2x2x2x!quant.uniform<i8:f32, 0.05:-9>>) -> tensor<2x2x2xi32>
  check.expect_eq_const %levels, dense<[[[-43, 38], [-4, -31]], [[-17, 12], [5, -18]]]> : tensor<2x2x2xi32>
  return %levels : tensor<2x2x2xi32>
}

// The input is quantized too, row by row.
func.func @dynamic_range_dense() -> tensor<2x3xf32> {
  %0 = arith.constant dense<[[1.7, -0.7, 1.7, -2.1], [1.1, -1.0, 1.3, 2.0]]> : tensor<2x4xf32>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[-118, -70, -15, -96], [34, 116, -30, -12], [45, 110,
      -76, -88]]> : tensor<3x4xi8>} : () -> tensor<3x4x!quant.uniform<i8:f32, 0.00329:0>>
  %2 = arith.constant dense<[0.4, 1.1, -0.8]> : tensor<3xf32>
  %y = "tfl.fully_connected"(%0, %1, %2) : (tensor<2x4xf32>, tensor<3x4x!quant.uniform<i8:f32,
      0.00329:0>>, tensor<3xf32>) -> tensor<2x3xf32>
  check.expect_almost_eq_const %y, dense<[[0.47796, 0.94028, -0.61705], [-0.49203, 0.6307, -1.90741]]> : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

func.func @dynamic_range_conv() -> tensor<1x2x2x2xf32> {
  %0 = arith.constant dense<[[[[-0.8, 2.0], [-2.0, -1.8], [0.8, 1.5]], [[-1.0, 0.8], [0.2, 2.3],
      [0.0, 1.5]], [[-1.4, -0.3], [-0.1, 1.7], [0.9, -1.1]]]]> : tensor<1x3x3x2xf32>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[[[-37, -105], [80, -25]], [[-8, -23], [-58, 52]]],
      [[[-54, -122], [114, 53]], [[118, 85], [37, 125]]]]> : tensor<2x2x2x2xi8>} : () ->
      tensor<2x2x2x2x!quant.uniform<i8:f32:0, {0.00382,0.00226}>>
  %2 = arith.constant dense<[-0.7, -0.3]> : tensor<2xf32>
  %y = "tfl.conv_2d"(%0, %1, %2) {padding = "VALID"} : (tensor<1x3x3x2xf32>,
      tensor<2x2x2x2x!quant.uniform<i8:f32:0, {0.00382,0.00226}>>, tensor<2xf32>) ->
      tensor<1x2x2x2xf32>
  check.expect_almost_eq_const %y, dense<[[[[-1.4623, -0.93796], [0.49665, 1.74482]], [[-0.60428, -0.02915], [-2.35407, -0.71197]]]]> : tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}

func.func @dynamic_range_depthwise() -> tensor<1x2x2x2xf32> {
  %0 = arith.constant dense<[[[[-0.7, 3.0], [-2.4, 0.8], [1.4, 0.6]], [[1.8, -1.5], [-3.4, 1.2],
      [-1.8, -0.5]], [[-1.8, 1.6], [1.3, -1.1], [1.4, 0.2]]]]> : tensor<1x3x3x2xf32>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[[[-56, -2], [-61, 55]], [[-28, 27], [8, 76]]]]> :
      tensor<1x2x2x2xi8>} : () -> tensor<1x2x2x2x!quant.uniform<i8:f32, 0.00244:0>>
  %2 = arith.constant dense<[-0.2, 0.5]> : tensor<2xf32>
  %y = "tfl.depthwise_conv_2d"(%0, %1, %2) {padding = "VALID"} : (tensor<1x3x3x2xf32>,
      tensor<1x2x2x2x!quant.uniform<i8:f32, 0.00244:0>>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  check.expect_almost_eq_const %y, dense<[[[[0.06504, 0.71728], [0.11624, 0.5632]], [[0.20632, 0.57006], [0.4702, 0.39124]]]]> : tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}

func.func @grouped_conv() -> tensor<1x2x2x2xf32> {
  %0 = arith.constant dense<[[[[-0.9, 0.4], [0.6, 2.2], [-0.8, 2.6]], [[0.3, -0.3], [-1.0, 0.9],
      [0.1, -1.7]], [[-1.7, -0.8], [-1.0, 1.6], [2.1, 1.3]]]]> : tensor<1x3x3x2xf32>
  %1 = arith.constant dense<[[[[0.2], [-0.2]], [[0.0], [0.4]]], [[[1.1], [0.5]], [[-0.1], [0.0]]]]>
      : tensor<2x2x2x1xf32>
  %2 = arith.constant dense<[-0.2, -0.4]> : tensor<2xf32>
  %y = "tfl.conv_2d"(%0, %1, %2) {stride_h = 2 : i32, stride_w = 2 : i32, fused_activation_function
      = "RELU_N1_TO_1"} : (tensor<1x3x3x2xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) ->
      tensor<1x2x2x2xf32>
  check.expect_almost_eq_const %y, dense<[[[[-0.9, 1.0], [-0.36, 1.0]], [[-0.34, -0.48], [0.22, 1.0]]]]> : tensor<1x2x2x2xf32>
  return %y : tensor<1x2x2x2xf32>
}

func.func @conv_3d() -> tensor<1x2x1x2x1xf32> {
  %0 = arith.constant dense<[[[[[-0.1, 0.1], [0.9, 0.0]]], [[[0.7, 0.9], [0.0, 0.8]]], [[[0.4,
      -0.2], [0.1, 0.0]]]]]> : tensor<1x3x1x2x2xf32>
  %1 = arith.constant dense<[[[[[-0.1], [-0.1]], [[0.1], [0.2]]]], [[[[-0.4], [0.0]], [[-0.8],
      [0.1]]]]]> : tensor<2x1x2x2x1xf32>
  %none = "tfl.no_value"() : () -> none
  %y = "tfl.conv_3d"(%0, %1, %none) {stride_d = 2 : i32} : (tensor<1x3x1x2x2xf32>,
      tensor<2x1x2x2x1xf32>, none) -> tensor<1x2x1x2x1xf32>
  check.expect_almost_eq_const %y, dense<[[[[[-0.11], [-0.09]]], [[[-0.01], [-0.01]]]]]> : tensor<1x2x1x2x1xf32>
  return %y : tensor<1x2x1x2x1xf32>
}

func.func @conv_3d_transpose() -> tensor<1x4x1x2x1xf32> {
  %0 = arith.constant dense<[1, 4, 1, 2, 1]> : tensor<5xi32>
  %1 = arith.constant dense<[[[[[0.3, 0.1]], [[0.1, 0.3]]]], [[[[-0.3, -0.1]], [[0.3, 0.5]]]]]> :
      tensor<2x1x2x1x2xf32>
  %2 = arith.constant dense<[[[[[0.2, 1.3], [0.0, 0.5]]], [[[0.6, -0.1], [-0.4, -0.6]]]]]> :
      tensor<1x2x1x2x2xf32>
  %none = "tfl.no_value"() : () -> none
  %y = "tfl.conv_3d_transpose"(%0, %1, %2, %none) {stride_d = 2 : i32} : (tensor<5xi32>,
      tensor<2x1x2x1x2xf32>, tensor<1x2x1x2x2xf32>, none) -> tensor<1x4x1x2x1xf32>
  check.expect_almost_eq_const %y, dense<[[[[[0.19], [0.46]]], [[[-0.19], [0.66]]], [[[0.17], [-0.15]]], [[[-0.17], [0.31]]]]]> : tensor<1x4x1x2x1xf32>
  return %y : tensor<1x4x1x2x1xf32>
}
