// RUN: bash %S/Inputs/run_each.sh %s %t

// The expected values come from LiteRT 2.19, with its reference kernels where it has them.

func.func @lstm() -> tensor<1x3x3xf32> {
  %0 = arith.constant dense<[[[-2.4, -0.8], [1.5, 0.3], [-0.9, -1.6]]]> : tensor<1x3x2xf32>
  %1 = arith.constant dense<[[-1.0, -0.9], [-0.6, -0.1], [0.2, 0.3]]> : tensor<3x2xf32>
  %2 = arith.constant dense<[[-0.2, 0.5], [-0.1, -0.4], [0.4, -0.5]]> : tensor<3x2xf32>
  %3 = arith.constant dense<[[-1.4, -0.5], [0.0, -1.5], [-0.2, -0.2]]> : tensor<3x2xf32>
  %4 = arith.constant dense<[[-0.7, -0.7], [-0.2, -0.3], [0.6, 0.2]]> : tensor<3x2xf32>
  %5 = arith.constant dense<[[-0.8, -0.4, 0.4], [0.9, 0.2, 0.2], [0.9, 0.0, -0.2]]> :
      tensor<3x3xf32>
  %6 = arith.constant dense<[[-0.7, -0.3, 1.1], [-0.7, 0.0, -0.7], [0.1, 0.4, -0.1]]> :
      tensor<3x3xf32>
  %7 = arith.constant dense<[[0.4, 0.4, 0.2], [0.9, 0.4, -0.2], [-0.3, -0.4, 0.2]]> :
      tensor<3x3xf32>
  %8 = arith.constant dense<[[-0.2, 1.4, 0.9], [-0.1, -0.2, 0.8], [-0.9, -0.2, 0.5]]> :
      tensor<3x3xf32>
  %none = "tfl.no_value"() : () -> none
  %12 = arith.constant dense<[-0.5, -0.2, -0.2]> : tensor<3xf32>
  %13 = arith.constant dense<[0.3, 0.1, 0.2]> : tensor<3xf32>
  %14 = arith.constant dense<[0.3, 0.0, 0.6]> : tensor<3xf32>
  %15 = arith.constant dense<[-0.4, -0.7, -0.9]> : tensor<3xf32>
  %18 = arith.constant dense<0.0> : tensor<1x3xf32>
  %19 = arith.constant dense<0.0> : tensor<1x3xf32>
  %y = "tfl.unidirectional_sequence_lstm"(%0, %1, %2, %3, %4, %5, %6, %7, %8, %none, %none, %none,
      %12, %13, %14, %15, %none, %none, %18, %19, %none, %none, %none, %none)
      {fused_activation_function = "TANH", cell_clip = 3.0 : f32} : (tensor<1x3x2xf32>,
      tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x3xf32>,
      tensor<3x3xf32>, tensor<3x3xf32>, tensor<3x3xf32>, none, none, none, tensor<3xf32>,
      tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, none, none, tensor<1x3xf32>, tensor<1x3xf32>,
      none, none, none, none) -> tensor<1x3x3xf32>
  check.expect_almost_eq_const %y, dense<[[[0.6311, 0.29137, 0.01793], [0.06574, 0.07079, 0.04541], [0.61352, 0.3405, 0.04413]]]> : tensor<1x3x3xf32>
  return %y : tensor<1x3x3xf32>
}

func.func @lstm_with_all_options() -> tensor<1x3x2xf32> {
  %0 = arith.constant dense<[[[-1.6, 1.4], [0.8, 1.8], [0.2, -1.9]]]> : tensor<1x3x2xf32>
  %none = "tfl.no_value"() : () -> none
  %2 = arith.constant dense<[[-0.1, -1.1], [0.1, -0.4], [-1.0, 0.1]]> : tensor<3x2xf32>
  %3 = arith.constant dense<[[0.9, 0.1], [0.6, 0.0], [-1.1, 0.2]]> : tensor<3x2xf32>
  %4 = arith.constant dense<[[-0.2, -0.7], [0.4, 0.1], [-0.3, 0.4]]> : tensor<3x2xf32>
  %6 = arith.constant dense<[[0.1, 0.7], [-0.4, -0.2], [0.4, -1.4]]> : tensor<3x2xf32>
  %7 = arith.constant dense<[[-0.5, 0.5], [0.2, 0.5], [-0.2, 0.3]]> : tensor<3x2xf32>
  %8 = arith.constant dense<[[-0.4, -0.7], [-0.8, -0.3], [-0.3, -0.3]]> : tensor<3x2xf32>
  %10 = arith.constant dense<[0.1, -0.3, -0.4]> : tensor<3xf32>
  %11 = arith.constant dense<[-1.2, 1.0, -0.6]> : tensor<3xf32>
  %13 = arith.constant dense<[-0.3, -0.5, 0.5]> : tensor<3xf32>
  %14 = arith.constant dense<[0.5, 0.6, 0.0]> : tensor<3xf32>
  %15 = arith.constant dense<[0.1, -0.3, -0.6]> : tensor<3xf32>
  %16 = arith.constant dense<[[0.2, 0.1, -0.6], [0.3, -0.9, -0.1]]> : tensor<2x3xf32>
  %17 = arith.constant dense<-0.3> : tensor<2xf32>
  %18 = arith.constant dense<0.0> : tensor<1x2xf32>
  %19 = arith.constant dense<0.0> : tensor<1x3xf32>
  %21 = arith.constant dense<[-0.3, 0.1, -0.6]> : tensor<3xf32>
  %22 = arith.constant dense<[0.1, 0.0, 0.3]> : tensor<3xf32>
  %23 = arith.constant dense<[0.5, 0.9, -0.2]> : tensor<3xf32>
  %y = "tfl.unidirectional_sequence_lstm"(%0, %none, %2, %3, %4, %none, %6, %7, %8, %none, %10, %11,
      %none, %13, %14, %15, %16, %17, %18, %19, %none, %21, %22, %23) {fused_activation_function =
      "TANH", cell_clip = 3.0 : f32} : (tensor<1x3x2xf32>, none, tensor<3x2xf32>, tensor<3x2xf32>,
      tensor<3x2xf32>, none, tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xf32>, none, tensor<3xf32>,
      tensor<3xf32>, none, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>,
      tensor<2xf32>, tensor<1x2xf32>, tensor<1x3xf32>, none, tensor<3xf32>, tensor<3xf32>,
      tensor<3xf32>) -> tensor<1x3x2xf32>
  check.expect_almost_eq_const %y, dense<[[[-0.31273, -0.4002], [-0.23468, -0.50578], [-0.18366, -0.42461]]]> : tensor<1x3x2xf32>
  return %y : tensor<1x3x2xf32>
}

func.func @dynamic_range_lstm() -> tensor<1x3x3xf32> {
  %0 = arith.constant dense<[[[-0.2, -1.0], [-0.2, -3.9], [-2.7, 1.3]]]> : tensor<1x3x2xf32>
  %none = "tfl.no_value"() : () -> none
  %2 = "tfl.pseudo_qconst"() {value = dense<[[-69, -88], [34, 121], [-74, 105]]> : tensor<3x2xi8>} :
      () -> tensor<3x2x!quant.uniform<i8:f32, 0.00204:0>>
  %3 = "tfl.pseudo_qconst"() {value = dense<[[-113, 121], [107, -60], [-86, 100]]> : tensor<3x2xi8>}
      : () -> tensor<3x2x!quant.uniform<i8:f32, 0.00442:0>>
  %4 = "tfl.pseudo_qconst"() {value = dense<[[-97, -121], [20, -125], [-62, -44]]> : tensor<3x2xi8>}
      : () -> tensor<3x2x!quant.uniform<i8:f32, 0.00451:0>>
  %6 = "tfl.pseudo_qconst"() {value = dense<[[-39, -37, 117], [44, 77, -102], [-10, 70, -60]]> :
      tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.00462:0>>
  %7 = "tfl.pseudo_qconst"() {value = dense<[[-5, -26, -8], [-74, -107, -19], [-33, 56, -88]]> :
      tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.00192:0>>
  %8 = "tfl.pseudo_qconst"() {value = dense<[[69, 108, 114], [-44, 45, -74], [-112, -70, 86]]> :
      tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.00464:0>>
  %13 = arith.constant dense<[-0.6, -0.1, 0.0]> : tensor<3xf32>
  %14 = arith.constant dense<[0.7, 0.9, -0.3]> : tensor<3xf32>
  %15 = arith.constant dense<[-0.6, -0.9, 0.6]> : tensor<3xf32>
  %18 = arith.constant dense<0.0> : tensor<1x3xf32>
  %19 = arith.constant dense<0.0> : tensor<1x3xf32>
  %y = "tfl.unidirectional_sequence_lstm"(%0, %none, %2, %3, %4, %none, %6, %7, %8, %none, %none,
      %none, %none, %13, %14, %15, %none, %none, %18, %19, %none, %none, %none, %none)
      {fused_activation_function = "TANH", cell_clip = 3.0 : f32} : (tensor<1x3x2xf32>, none,
      tensor<3x2x!quant.uniform<i8:f32, 0.00204:0>>, tensor<3x2x!quant.uniform<i8:f32, 0.00442:0>>,
      tensor<3x2x!quant.uniform<i8:f32, 0.00451:0>>, none, tensor<3x3x!quant.uniform<i8:f32,
      0.00462:0>>, tensor<3x3x!quant.uniform<i8:f32, 0.00192:0>>, tensor<3x3x!quant.uniform<i8:f32,
      0.00464:0>>, none, none, none, none, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, none, none,
      tensor<1x3xf32>, tensor<1x3xf32>, none, none, none, none) -> tensor<1x3x3xf32>
  check.expect_almost_eq_const %y, dense<[[[0.07749, 0.17924, -0.21603], [-0.28819, 0.53302, -0.49012], [0.22719, 0.03859, -0.20833]]]> : tensor<1x3x3xf32>
  return %y : tensor<1x3x3xf32>
}

func.func @integer_lstm() -> tensor<1x3x3xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[-96, 9], [-8, -22], [48, -98]]]> : tensor<1x3x2xi8>}
      : () -> tensor<1x3x2x!quant.uniform<i8:f32, 0.02:-17>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[-118, -9], [-93, -87], [78, 91]]> : tensor<3x2xi8>} :
      () -> tensor<3x2x!quant.uniform<i8:f32, 0.00225:0>>
  %2 = "tfl.pseudo_qconst"() {value = dense<[[27, 103], [50, -67], [-94, 10]]> : tensor<3x2xi8>} :
      () -> tensor<3x2x!quant.uniform<i8:f32, 0.00364:0>>
  %3 = "tfl.pseudo_qconst"() {value = dense<[[44, -72], [-126, -90], [3, 59]]> : tensor<3x2xi8>} :
      () -> tensor<3x2x!quant.uniform<i8:f32, 0.00396:0>>
  %4 = "tfl.pseudo_qconst"() {value = dense<[[58, -1], [52, -116], [98, 78]]> : tensor<3x2xi8>} : ()
      -> tensor<3x2x!quant.uniform<i8:f32, 0.00448:0>>
  %5 = "tfl.pseudo_qconst"() {value = dense<[[65, 9, -22], [7, -119, 107], [-81, 107, -54]]> :
      tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.00171:0>>
  %6 = "tfl.pseudo_qconst"() {value = dense<[[-122, -100, -99], [5, -92, -63], [-67, -55, 89]]> :
      tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.00427:0>>
  %7 = "tfl.pseudo_qconst"() {value = dense<[[62, -73, 92], [-119, -33, -99], [53, 23, 90]]> :
      tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.00205:0>>
  %8 = "tfl.pseudo_qconst"() {value = dense<[[98, -76, 115], [38, -51, -60], [-56, -78, 120]]> :
      tensor<3x3xi8>} : () -> tensor<3x3x!quant.uniform<i8:f32, 0.00163:0>>
  %none = "tfl.no_value"() : () -> none
  %12 = "tfl.pseudo_qconst"() {value = dense<[-795, 632, -371]> : tensor<3xi32>} : () ->
      tensor<3x!quant.uniform<i32:f32, 4.5e-05:0>>
  %13 = "tfl.pseudo_qconst"() {value = dense<[2263, -2717, 2231]> : tensor<3xi32>} : () ->
      tensor<3x!quant.uniform<i32:f32, 7.28e-05:0>>
  %14 = "tfl.pseudo_qconst"() {value = dense<[-1532, -1805, -1695]> : tensor<3xi32>} : () ->
      tensor<3x!quant.uniform<i32:f32, 7.92e-05:0>>
  %15 = "tfl.pseudo_qconst"() {value = dense<[-1014, -1024, -959]> : tensor<3xi32>} : () ->
      tensor<3x!quant.uniform<i32:f32, 8.96e-05:0>>
  %18 = "tfl.pseudo_qconst"() {value = dense<3> : tensor<1x3xi8>} : () ->
      tensor<1x3x!quant.uniform<i8:f32, 0.007:3>>
  %19 = "tfl.pseudo_qconst"() {value = dense<0> : tensor<1x3xi16>} : () ->
      tensor<1x3x!quant.uniform<i16:f32, 0.000244140625:0>>
  %y = "tfl.unidirectional_sequence_lstm"(%0, %1, %2, %3, %4, %5, %6, %7, %8, %none, %none, %none,
      %12, %13, %14, %15, %none, %none, %18, %19, %none, %none, %none, %none)
      {fused_activation_function = "TANH", cell_clip = 3.0 : f32, input_to_input_intermediate =
      tensor<*x!quant.uniform<i16:f32, 0.0002:0>>, input_to_forget_intermediate =
      tensor<*x!quant.uniform<i16:f32, 0.0002:0>>, input_to_cell_intermediate =
      tensor<*x!quant.uniform<i16:f32, 0.0002:0>>, input_to_output_intermediate =
      tensor<*x!quant.uniform<i16:f32, 0.0002:0>>, effective_hidden_scale_intermediate =
      tensor<*x!quant.uniform<i8:f32, 0.007:3>>} : (tensor<1x3x2x!quant.uniform<i8:f32, 0.02:-17>>,
      tensor<3x2x!quant.uniform<i8:f32, 0.00225:0>>, tensor<3x2x!quant.uniform<i8:f32, 0.00364:0>>,
      tensor<3x2x!quant.uniform<i8:f32, 0.00396:0>>, tensor<3x2x!quant.uniform<i8:f32, 0.00448:0>>,
      tensor<3x3x!quant.uniform<i8:f32, 0.00171:0>>, tensor<3x3x!quant.uniform<i8:f32, 0.00427:0>>,
      tensor<3x3x!quant.uniform<i8:f32, 0.00205:0>>, tensor<3x3x!quant.uniform<i8:f32, 0.00163:0>>,
      none, none, none, tensor<3x!quant.uniform<i32:f32, 4.5e-05:0>>,
      tensor<3x!quant.uniform<i32:f32, 7.28e-05:0>>, tensor<3x!quant.uniform<i32:f32, 7.92e-05:0>>,
      tensor<3x!quant.uniform<i32:f32, 8.96e-05:0>>, none, none, tensor<1x3x!quant.uniform<i8:f32,
      0.007:3>>, tensor<1x3x!quant.uniform<i16:f32, 0.000244140625:0>>, none, none, none, none) ->
      tensor<1x3x3x!quant.uniform<i8:f32, 0.007:3>>
  %levels = "tfl.cast"(%y) : (tensor<1x3x3x!quant.uniform<i8:f32, 0.007:3>>) -> tensor<1x3x3xi32>
  check.expect_eq_const %levels, dense<[[[-12, 14, 2], [-11, 5, -3], [12, -5, -15]]]> : tensor<1x3x3xi32>
  return %levels : tensor<1x3x3xi32>
}

func.func @integer_lstm_with_all_options() -> tensor<1x3x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[124, -44], [24, 123], [19, 12]]]> : tensor<1x3x2xi8>}
      : () -> tensor<1x3x2x!quant.uniform<i8:f32, 0.02:-7>>
  %none = "tfl.no_value"() : () -> none
  %2 = "tfl.pseudo_qconst"() {value = dense<[[92, 68], [16, -66], [-53, -43]]> : tensor<3x2xi8>} :
      () -> tensor<3x2x!quant.uniform<i8:f32, 0.0034:0>>
  %3 = "tfl.pseudo_qconst"() {value = dense<[[94, 127], [113, -51], [123, -8]]> : tensor<3x2xi8>} :
      () -> tensor<3x2x!quant.uniform<i8:f32, 0.00355:0>>
  %4 = "tfl.pseudo_qconst"() {value = dense<[[-8, 47], [-68, -73], [-97, 24]]> : tensor<3x2xi8>} :
      () -> tensor<3x2x!quant.uniform<i8:f32, 0.00329:0>>
  %6 = "tfl.pseudo_qconst"() {value = dense<[[96, 82], [102, 84], [87, 111]]> : tensor<3x2xi8>} : ()
      -> tensor<3x2x!quant.uniform<i8:f32, 0.0046:0>>
  %7 = "tfl.pseudo_qconst"() {value = dense<[[65, -27], [108, 65], [123, 36]]> : tensor<3x2xi8>} :
      () -> tensor<3x2x!quant.uniform<i8:f32, 0.00334:0>>
  %8 = "tfl.pseudo_qconst"() {value = dense<[[116, 46], [84, -46], [87, 92]]> : tensor<3x2xi8>} : ()
      -> tensor<3x2x!quant.uniform<i8:f32, 0.00286:0>>
  %10 = "tfl.pseudo_qconst"() {value = dense<[-32048, 21076, -17588]> : tensor<3xi16>} : () ->
      tensor<3x!quant.uniform<i16:f32, 1.78e-05:0>>
  %11 = "tfl.pseudo_qconst"() {value = dense<[-22332, -19988, -16350]> : tensor<3xi16>} : () ->
      tensor<3x!quant.uniform<i16:f32, 1.81e-05:0>>
  %13 = "tfl.pseudo_qconst"() {value = dense<[843, 1718, 2060]> : tensor<3xi32>} : () ->
      tensor<3x!quant.uniform<i32:f32, 8.54e-09:0>>
  %14 = "tfl.pseudo_qconst"() {value = dense<[-2672, -658, -1645]> : tensor<3xi32>} : () ->
      tensor<3x!quant.uniform<i32:f32, 1.65e-08:0>>
  %15 = "tfl.pseudo_qconst"() {value = dense<[2256, 1950, -1309]> : tensor<3xi32>} : () ->
      tensor<3x!quant.uniform<i32:f32, 1.17e-08:0>>
  %16 = "tfl.pseudo_qconst"() {value = dense<[[30, -76, 3], [121, -33, -66]]> : tensor<2x3xi8>} : ()
      -> tensor<2x3x!quant.uniform<i8:f32, 0.00301:0>>
  %17 = "tfl.pseudo_qconst"() {value = dense<[-2220, 1058]> : tensor<2xi32>} : () ->
      tensor<2x!quant.uniform<i32:f32, 2.11e-05:0>>
  %18 = "tfl.pseudo_qconst"() {value = dense<-5> : tensor<1x2xi8>} : () ->
      tensor<1x2x!quant.uniform<i8:f32, 0.009:-5>>
  %19 = "tfl.pseudo_qconst"() {value = dense<0> : tensor<1x3xi16>} : () ->
      tensor<1x3x!quant.uniform<i16:f32, 0.000244140625:0>>
  %21 = "tfl.pseudo_qconst"() {value = dense<[29913, 18444, 19484]> : tensor<3xi16>} : () ->
      tensor<3x!quant.uniform<i16:f32, 8.74e-06:0>>
  %22 = "tfl.pseudo_qconst"() {value = dense<[-24971, 20256, -7394]> : tensor<3xi16>} : () ->
      tensor<3x!quant.uniform<i16:f32, 1.69e-05:0>>
  %23 = "tfl.pseudo_qconst"() {value = dense<[27524, -10880, 29873]> : tensor<3xi16>} : () ->
      tensor<3x!quant.uniform<i16:f32, 1.2e-05:0>>
  %y = "tfl.unidirectional_sequence_lstm"(%0, %none, %2, %3, %4, %none, %6, %7, %8, %none, %10, %11,
      %none, %13, %14, %15, %16, %17, %18, %19, %none, %21, %22, %23) {fused_activation_function =
      "TANH", cell_clip = 3.0 : f32, input_to_input_intermediate = tensor<*x!quant.uniform<i16:f32,
      0.0002:0>>, input_to_forget_intermediate = tensor<*x!quant.uniform<i16:f32, 0.0002:0>>,
      input_to_cell_intermediate = tensor<*x!quant.uniform<i16:f32, 0.0002:0>>,
      input_to_output_intermediate = tensor<*x!quant.uniform<i16:f32, 0.0002:0>>,
      effective_hidden_scale_intermediate = tensor<*x!quant.uniform<i8:f32, 0.007:-100>>} :
      (tensor<1x3x2x!quant.uniform<i8:f32, 0.02:-7>>, none, tensor<3x2x!quant.uniform<i8:f32,
      0.0034:0>>, tensor<3x2x!quant.uniform<i8:f32, 0.00355:0>>, tensor<3x2x!quant.uniform<i8:f32,
      0.00329:0>>, none, tensor<3x2x!quant.uniform<i8:f32, 0.0046:0>>,
      tensor<3x2x!quant.uniform<i8:f32, 0.00334:0>>, tensor<3x2x!quant.uniform<i8:f32, 0.00286:0>>,
      none, tensor<3x!quant.uniform<i16:f32, 1.78e-05:0>>, tensor<3x!quant.uniform<i16:f32,
      1.81e-05:0>>, none, tensor<3x!quant.uniform<i32:f32, 8.54e-09:0>>,
      tensor<3x!quant.uniform<i32:f32, 1.65e-08:0>>, tensor<3x!quant.uniform<i32:f32, 1.17e-08:0>>,
      tensor<2x3x!quant.uniform<i8:f32, 0.00301:0>>, tensor<2x!quant.uniform<i32:f32, 2.11e-05:0>>,
      tensor<1x2x!quant.uniform<i8:f32, 0.009:-5>>, tensor<1x3x!quant.uniform<i16:f32,
      0.000244140625:0>>, none, tensor<3x!quant.uniform<i16:f32, 8.74e-06:0>>,
      tensor<3x!quant.uniform<i16:f32, 1.69e-05:0>>, tensor<3x!quant.uniform<i16:f32, 1.2e-05:0>>)
      -> tensor<1x3x2x!quant.uniform<i8:f32, 0.009:-5>>
  %levels = "tfl.cast"(%y) : (tensor<1x3x2x!quant.uniform<i8:f32, 0.009:-5>>) -> tensor<1x3x2xi32>
  check.expect_eq_const %levels, dense<[[[-10, 3], [-9, -4], [-9, -8]]]> : tensor<1x3x2xi32>
  return %levels : tensor<1x3x2xi32>
}

func.func @bidirectional_rnn() -> tensor<1x3x4xf32> {
  %0 = arith.constant dense<[[[-0.1, 0.4], [-0.7, 0.0], [-0.7, 0.6]]]> : tensor<1x3x2xf32>
  %1 = arith.constant dense<[[0.1, -0.2], [0.5, -0.7]]> : tensor<2x2xf32>
  %2 = arith.constant dense<[[-0.2, 0.9], [-0.1, 0.7]]> : tensor<2x2xf32>
  %3 = arith.constant dense<[0.1, -0.4]> : tensor<2xf32>
  %4 = arith.constant dense<0.0> : tensor<1x2xf32>
  %5 = arith.constant dense<[[-0.1, 0.0], [-0.2, -0.4]]> : tensor<2x2xf32>
  %6 = arith.constant dense<[[-0.4, -0.8], [0.0, 0.2]]> : tensor<2x2xf32>
  %7 = arith.constant dense<[0.4, -0.9]> : tensor<2xf32>
  %8 = arith.constant dense<0.0> : tensor<1x2xf32>
  %none = "tfl.no_value"() : () -> none
  %y = "tfl.bidirectional_sequence_rnn"(%0, %1, %2, %3, %4, %5, %6, %7, %8, %none, %none, %none)
      {fused_activation_function = "TANH", merge_outputs = true} : (tensor<1x3x2xf32>,
      tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>, tensor<1x2xf32>, tensor<2x2xf32>,
      tensor<2x2xf32>, tensor<2xf32>, tensor<1x2xf32>, none, none, none) -> tensor<1x3x4xf32>
  check.expect_almost_eq_const %y, dense<[[[0.01, -0.62307, 0.60468, -0.82885], [-0.48749, -0.82969, 0.71824, -0.72224], [-0.62868, -0.93566, 0.4382, -0.76159]]]> : tensor<1x3x4xf32>
  return %y : tensor<1x3x4xf32>
}

func.func @bidirectional_lstm() -> tensor<3x1x2xf32> {
  %0 = arith.constant dense<[[[0.4, 0.0]], [[-0.7, 0.0]], [[0.4, 0.3]]]> : tensor<3x1x2xf32>
  %none = "tfl.no_value"() : () -> none
  %2 = arith.constant dense<[[0.4, 0.0]]> : tensor<1x2xf32>
  %3 = arith.constant dense<[[-1.1, -0.4]]> : tensor<1x2xf32>
  %4 = arith.constant dense<[[0.2, -0.2]]> : tensor<1x2xf32>
  %6 = arith.constant dense<0.4> : tensor<1x1xf32>
  %7 = arith.constant dense<0.0> : tensor<1x1xf32>
  %8 = arith.constant dense<0.9> : tensor<1x1xf32>
  %13 = arith.constant dense<0.5> : tensor<1xf32>
  %14 = arith.constant dense<-0.2> : tensor<1xf32>
  %15 = arith.constant dense<-0.4> : tensor<1xf32>
  %19 = arith.constant dense<[[0.4, -0.6]]> : tensor<1x2xf32>
  %20 = arith.constant dense<[[0.0, -0.4]]> : tensor<1x2xf32>
  %21 = arith.constant dense<[[-0.1, -0.2]]> : tensor<1x2xf32>
  %23 = arith.constant dense<0.3> : tensor<1x1xf32>
  %24 = arith.constant dense<-0.6> : tensor<1x1xf32>
  %25 = arith.constant dense<-0.5> : tensor<1x1xf32>
  %30 = arith.constant dense<0.5> : tensor<1xf32>
  %31 = arith.constant dense<0.3> : tensor<1xf32>
  %32 = arith.constant dense<0.2> : tensor<1xf32>
  %35 = arith.constant dense<0.0> : tensor<1x1xf32>
  %36 = arith.constant dense<0.0> : tensor<1x1xf32>
  %37 = arith.constant dense<0.0> : tensor<1x1xf32>
  %38 = arith.constant dense<0.0> : tensor<1x1xf32>
  %y = "tfl.bidirectional_sequence_lstm"(%0, %none, %2, %3, %4, %none, %6, %7, %8, %none, %none,
      %none, %none, %13, %14, %15, %none, %none, %none, %19, %20, %21, %none, %23, %24, %25, %none,
      %none, %none, %none, %30, %31, %32, %none, %none, %35, %36, %37, %38, %none, %none, %none,
      %none, %none, %none, %none, %none, %none) {fused_activation_function = "TANH", time_major =
      true, merge_outputs = true} : (tensor<3x1x2xf32>, none, tensor<1x2xf32>, tensor<1x2xf32>,
      tensor<1x2xf32>, none, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, none, none, none,
      none, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, none, none, none, tensor<1x2xf32>,
      tensor<1x2xf32>, tensor<1x2xf32>, none, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>,
      none, none, none, none, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, none, none,
      tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, none, none, none, none,
      none, none, none, none, none) -> tensor<3x1x2xf32>
  check.expect_almost_eq_const %y, dense<[[[-0.07999, 0.0974]], [[0.04485, 0.08826]], [[-0.05409, 0.03568]]]> : tensor<3x1x2xf32>
  return %y : tensor<3x1x2xf32>
}

func.func @svdf() -> tensor<1x2xf32> {
  %0 = arith.constant dense<[[1.1, -0.6, -0.4]]> : tensor<1x3xf32>
  %1 = arith.constant dense<[[-0.5, 0.4, 0.1], [0.5, 0.5, -0.1], [-0.4, -0.5, 1.1], [0.5, 0.3,
      -0.2]]> : tensor<4x3xf32>
  %2 = arith.constant dense<[[-0.1, -0.2], [-0.2, -1.2], [0.0, -0.2], [0.1, 0.1]]> : tensor<4x2xf32>
  %3 = arith.constant dense<[0.4, 0.0]> : tensor<2xf32>
  %4 = arith.constant dense<0.0> : tensor<1x8xf32>
  %y = "tfl.svdf"(%0, %1, %2, %3, %4) {rank = 2 : i32} : (tensor<1x3xf32>, tensor<4x3xf32>,
      tensor<4x2xf32>, tensor<2xf32>, tensor<1x8xf32>) -> tensor<1x2xf32>
  check.expect_almost_eq_const %y, dense<[[0.218, 0.161]]> : tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

func.func @integer_svdf() -> tensor<1x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[77, -109, -123]]> : tensor<1x3xi8>} : () ->
      tensor<1x3x!quant.uniform<i8:f32, 0.0723:-7>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[[91, -30, -47], [73, -75, 65], [-3, -88, -4], [81, 118,
      28]]> : tensor<4x3xi8>} : () -> tensor<4x3x!quant.uniform<i8:f32, 0.00302:0>>
  %2 = "tfl.pseudo_qconst"() {value = dense<[[32120, 19942], [-22184, 2257], [-9094, -17069],
      [22876, 12950]]> : tensor<4x2xi16>} : () -> tensor<4x2x!quant.uniform<i16:f32, 9.07e-06:0>>
  %3 = "tfl.pseudo_qconst"() {value = dense<[1515, -1596]> : tensor<2xi32>} : () ->
      tensor<2x!quant.uniform<i32:f32, 2.72e-09:0>>
  %4 = "tfl.pseudo_qconst"() {value = dense<0> : tensor<1x8xi16>} : () ->
      tensor<1x8x!quant.uniform<i16:f32, 0.0003:0>>
  %y = "tfl.svdf"(%0, %1, %2, %3, %4) {rank = 2 : i32, fused_activation_function = "RELU"} :
      (tensor<1x3x!quant.uniform<i8:f32, 0.0723:-7>>, tensor<4x3x!quant.uniform<i8:f32, 0.00302:0>>,
      tensor<4x2x!quant.uniform<i16:f32, 9.07e-06:0>>, tensor<2x!quant.uniform<i32:f32,
      2.72e-09:0>>, tensor<1x8x!quant.uniform<i16:f32, 0.0003:0>>) ->
      tensor<1x2x!quant.uniform<i8:f32, 0.01:2>>
  %levels = "tfl.cast"(%y) : (tensor<1x2x!quant.uniform<i8:f32, 0.01:2>>) -> tensor<1x2xi32>
  check.expect_eq_const %levels, dense<[[69, -51]]> : tensor<1x2xi32>
  return %levels : tensor<1x2xi32>
}
