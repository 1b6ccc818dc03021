// RUN: bash %S/Inputs/run_each.sh %s %t

// The expected values come from LiteRT 2.19, with its reference kernels where it has them.

func.func @relu6() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[82, 114, -65, -49, 94, -20, -59, 83, -63, -24, 36, 12]>
      : tensor<12xi8>} : () -> tensor<12x!quant.uniform<i8:f32, 0.0458:10>>
  %y = "tfl.relu6"(%0) : (tensor<12x!quant.uniform<i8:f32, 0.0458:10>>) ->
      tensor<12x!quant.uniform<i8:f32, 0.0201:18>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i8:f32, 0.0201:18>>) -> tensor<12xi32>
  check.expect_eq_const %levels, dense<[127, 127, 18, 18, 127, 18, 18, 127, 18, 18, 77, 23]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @leaky_relu() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[81, -44, -13, 73, -97, -51, -97, -12, 122, -94, -30,
      -25]> : tensor<12xi8>} : () -> tensor<12x!quant.uniform<i8:f32, 0.0119:14>>
  %y = "tfl.leaky_relu"(%0) : (tensor<12x!quant.uniform<i8:f32, 0.0119:14>>) ->
      tensor<12x!quant.uniform<i8:f32, 0.0477:10>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i8:f32, 0.0477:10>>) -> tensor<12xi32>
  check.expect_eq_const %levels, dense<[27, 7, 9, 25, 4, 7, 4, 9, 37, 5, 8, 8]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @hard_swish() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[-113, -57, -1, -4, -99, 123, 63, 118, -105, 57, -53,
      10]> : tensor<12xi8>} : () -> tensor<12x!quant.uniform<i8:f32, 0.0242:0>>
  %y = "tfl.hard_swish"(%0) : (tensor<12x!quant.uniform<i8:f32, 0.0242:0>>) ->
      tensor<12x!quant.uniform<i8:f32, 0.0625:-10>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i8:f32, 0.0625:-10>>) -> tensor<12xi32>
  check.expect_eq_const %levels, dense<[-12, -16, -10, -11, -14, 37, 8, 35, -13, 6, -16, -8]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @gelu() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[-21, 4, -54, -99, -20, 31, -12, 70, -36, 28, 69, 106]>
      : tensor<12xi8>} : () -> tensor<12x!quant.uniform<i8:f32, 0.0294:9>>
  %y = "tfl.gelu"(%0) : (tensor<12x!quant.uniform<i8:f32, 0.0294:9>>) ->
      tensor<12x!quant.uniform<i8:f32, 0.0779:-14>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i8:f32, 0.0779:-14>>) -> tensor<12xi32>
  check.expect_eq_const %levels, dense<[-16, -15, -15, -14, -16, -8, -16, 8, -16, -9, 8, 23]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @abs() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[-34, -113, -11, 36, 69, 90, -73, 23, 77, -62, -40, 87]>
      : tensor<12xi8>} : () -> tensor<12x!quant.uniform<i8:f32, 0.0128:8>>
  %y = "tfl.abs"(%0) : (tensor<12x!quant.uniform<i8:f32, 0.0128:8>>) ->
      tensor<12x!quant.uniform<i8:f32, 0.0422:1>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i8:f32, 0.0422:1>>) -> tensor<12xi32>
  check.expect_eq_const %levels, dense<[14, 38, 7, 10, 20, 26, 26, 6, 22, 22, 16, 25]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @rsqrt() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[20, 2, 44, 2, 123, 64, -115, -91, 11, 81, -111, 46]> :
      tensor<12xi8>} : () -> tensor<12x!quant.uniform<i8:f32, 0.02:-128>>
  %y = "tfl.rsqrt"(%0) : (tensor<12x!quant.uniform<i8:f32, 0.02:-128>>) ->
      tensor<12x!quant.uniform<i8:f32, 0.01:-128>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i8:f32, 0.01:-128>>) -> tensor<12xi32>
  check.expect_eq_const %levels, dense<[-70, -66, -74, -66, -83, -77, 68, -12, -68, -79, 43, -74]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @logistic() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[-79, 14, 77, -37, -80, -6, -108, -72, 90, 42, 92, 87]>
      : tensor<12xi8>} : () -> tensor<12x!quant.uniform<i8:f32, 0.0651:14>>
  %y = "tfl.logistic"(%0) : (tensor<12x!quant.uniform<i8:f32, 0.0651:14>>) ->
      tensor<12x!quant.uniform<i8:f32, 0.00390625:-128>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i8:f32, 0.00390625:-128>>) -> tensor<12xi32>
  check.expect_eq_const %levels, dense<[-127, 0, 124, -119, -127, -73, -128, -127, 126, 92, 126, 126]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @logistic_16() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[24676, -12417, -1841, 7695, -14808, 27488, -32304,
      22166, 9549, -16164, 14411, -5701]> : tensor<12xi16>} : () ->
      tensor<12x!quant.uniform<i16:f32, 0.0002:0>>
  %y = "tfl.logistic"(%0) : (tensor<12x!quant.uniform<i16:f32, 0.0002:0>>) ->
      tensor<12x!quant.uniform<i16:f32, 3.0517578125e-05:0>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i16:f32, 3.0517578125e-05:0>>) ->
      tensor<12xi32>
  check.expect_eq_const %levels, dense<[32534, 2525, 13402, 26979, 1612, 32634, 51, 32383, 28541, 1244, 31030, 7940]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @tanh_16() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[21991, 32652, -14295, -1964, -18664, 12618, 9131,
      22580, 19992, 31255, 30387, 25880]> : tensor<12xi16>} : () ->
      tensor<12x!quant.uniform<i16:f32, 0.0001:0>>
  %y = "tfl.tanh"(%0) : (tensor<12x!quant.uniform<i16:f32, 0.0001:0>>) ->
      tensor<12x!quant.uniform<i16:f32, 3.0517578125e-05:0>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i16:f32, 3.0517578125e-05:0>>) ->
      tensor<12xi32>
  check.expect_eq_const %levels, dense<[31971, 32673, -29214, -6353, -31236, 27903, 23678, 32059, 31587, 32642, 32618, 32399]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @exp_16() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[-22904, -30002, -1166, -10158, 25868, 19459, -5065,
      4951, 5865, 25616, -31163, -674]> : tensor<12xi16>} : () -> tensor<12x!quant.uniform<i16:f32,
      5.0e-05:0>>
  %y = "tfl.exp"(%0) : (tensor<12x!quant.uniform<i16:f32, 5.0e-05:0>>) ->
      tensor<12x!quant.uniform<i16:f32, 0.0002:0>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i16:f32, 0.0002:0>>) -> tensor<12xi32>
  check.expect_eq_const %levels, dense<[1591, 1115, 4717, 3008, 18225, 13228, 3882, 6404, 6704, 17997, 1053, 4834]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

func.func @requantize() -> tensor<12xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[226, 18, 169, 68, 62, 173, 196, 227, 54, 223, 212, 80]>
      : tensor<12xui8>} : () -> tensor<12x!quant.uniform<u8:f32, 0.0743:134>>
  %y = "tfl.quantize"(%0) : (tensor<12x!quant.uniform<u8:f32, 0.0743:134>>) ->
      tensor<12x!quant.uniform<i8:f32, 0.0679:-2>>
  %levels = "tfl.cast"(%y) : (tensor<12x!quant.uniform<i8:f32, 0.0679:-2>>) -> tensor<12xi32>
  check.expect_eq_const %levels, dense<[99, -128, 36, -74, -81, 41, 66, 100, -90, 95, 83, -61]> : tensor<12xi32>
  return %levels : tensor<12xi32>
}

// Ties go away from zero.
func.func @quantize_ties() -> tensor<7xi32> {
  %0 = arith.constant dense<[-1.25, -0.75, -0.25, 0.25, 0.75, 1.25, 100.0]> : tensor<7xf32>
  %y = "tfl.quantize"(%0) : (tensor<7xf32>) -> tensor<7x!quant.uniform<i8:f32, 0.5:1>>
  %levels = "tfl.cast"(%y) : (tensor<7x!quant.uniform<i8:f32, 0.5:1>>) -> tensor<7xi32>
  check.expect_eq_const %levels, dense<[-2, -1, 0, 2, 3, 4, 127]> : tensor<7xi32>
  return %levels : tensor<7xi32>
}

func.func @softmax() -> tensor<2x6xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[69, 83, -11, -86, -91, -32], [65, -47, -120, 48, 62,
      -83]]> : tensor<2x6xi8>} : () -> tensor<2x6x!quant.uniform<i8:f32, 0.02:-18>>
  %y = "tfl.softmax"(%0) {beta = 0.8 : f32} : (tensor<2x6x!quant.uniform<i8:f32, 0.02:-18>>) ->
      tensor<2x6x!quant.uniform<i8:f32, 0.00390625:-128>>
  %levels = "tfl.cast"(%y) : (tensor<2x6x!quant.uniform<i8:f32, 0.00390625:-128>>) ->
      tensor<2x6xi32>
  check.expect_eq_const %levels, dense<[[-39, -17, -103, -121, -121, -110], [-43, -114, -124, -64, -47, -120]]> : tensor<2x6xi32>
  return %levels : tensor<2x6xi32>
}

func.func @softmax_16() -> tensor<2x6xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[3960, -6799, 79, -32387, 8821, -15566], [3564, -5165,
      7198, -25827, -8904, 8726]]> : tensor<2x6xi16>} : () -> tensor<2x6x!quant.uniform<i16:f32,
      0.0001:0>>
  %y = "tfl.softmax"(%0) : (tensor<2x6x!quant.uniform<i16:f32, 0.0001:0>>) ->
      tensor<2x6x!quant.uniform<i16:f32, 3.0517578125e-05:0>>
  %levels = "tfl.cast"(%y) : (tensor<2x6x!quant.uniform<i16:f32, 3.0517578125e-05:0>>) ->
      tensor<2x6xi32>
  check.expect_eq_const %levels, dense<[[8592, 2930, 5829, 227, 13971, 1219], [6726, 2810, 9674, 356, 1933, 11270]]> : tensor<2x6xi32>
  return %levels : tensor<2x6xi32>
}

func.func @l2_normalization() -> tensor<2x6xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[57, 1, 39, -88, -18, 98], [94, -48, 33, -107, 79,
      -60]]> : tensor<2x6xi8>} : () -> tensor<2x6x!quant.uniform<i8:f32, 0.0366:-20>>
  %y = "tfl.l2_normalization"(%0) : (tensor<2x6x!quant.uniform<i8:f32, 0.0366:-20>>) ->
      tensor<2x6x!quant.uniform<i8:f32, 0.0078125:0>>
  %levels = "tfl.cast"(%y) : (tensor<2x6x!quant.uniform<i8:f32, 0.0078125:0>>) -> tensor<2x6xi32>
  check.expect_eq_const %levels, dense<[[58, 16, 45, -52, 2, 90], [77, -19, 36, -59, 67, -27]]> : tensor<2x6xi32>
  return %levels : tensor<2x6xi32>
}

func.func @add() -> tensor<2x6xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[95, -78, 66, 127, -109, -66], [-91, -63, -49, -110,
      101, -63]]> : tensor<2x6xi8>} : () -> tensor<2x6x!quant.uniform<i8:f32, 0.0481:-7>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[50, 70, -96, -95, -32, -111]> : tensor<6xi8>} : () ->
      tensor<6x!quant.uniform<i8:f32, 0.0634:-14>>
  %y = "tfl.add"(%0, %1) {fused_activation_function = "RELU6"} : (tensor<2x6x!quant.uniform<i8:f32,
      0.0481:-7>>, tensor<6x!quant.uniform<i8:f32, 0.0634:-14>>) ->
      tensor<2x6x!quant.uniform<i8:f32, 0.1:-4>>
  %levels = "tfl.cast"(%y) : (tensor<2x6x!quant.uniform<i8:f32, 0.1:-4>>) -> tensor<2x6xi32>
  check.expect_eq_const %levels, dense<[[56, 15, -4, 9, -4, -4], [-4, 22, -4, -4, 37, -4]]> : tensor<2x6xi32>
  return %levels : tensor<2x6xi32>
}

func.func @sub_16() -> tensor<2x6xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[4724, -2889, -18331, 5670, -2941, 22261], [13020,
      14842, 4699, -8847, -14310, -3382]]> : tensor<2x6xi16>} : () ->
      tensor<2x6x!quant.uniform<i16:f32, 0.000221:0>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[-23180, -25577, -29891, -19449, -6054, -14169]> :
      tensor<6xi16>} : () -> tensor<6x!quant.uniform<i16:f32, 0.00014:0>>
  %y = "tfl.sub"(%0, %1) : (tensor<2x6x!quant.uniform<i16:f32, 0.000221:0>>,
      tensor<6x!quant.uniform<i16:f32, 0.00014:0>>) -> tensor<2x6x!quant.uniform<i16:f32,
      0.000391:0>>
  %levels = "tfl.cast"(%y) : (tensor<2x6x!quant.uniform<i16:f32, 0.000391:0>>) -> tensor<2x6xi32>
  check.expect_eq_const %levels, dense<[[10970, 7525, 342, 10169, 505, 17656], [15659, 17547, 13359, 1963, -5921, 3162]]> : tensor<2x6xi32>
  return %levels : tensor<2x6xi32>
}

func.func @mul_unsigned() -> tensor<2x6xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[80, 235, 147, 35, 248, 225], [198, 40, 202, 179, 194,
      182]]> : tensor<2x6xui8>} : () -> tensor<2x6x!quant.uniform<u8:f32, 0.032:136>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[251, 176, 91, 128, 143, 19]> : tensor<6xui8>} : () ->
      tensor<6x!quant.uniform<u8:f32, 0.0742:131>>
  %y = "tfl.mul"(%0, %1) : (tensor<2x6x!quant.uniform<u8:f32, 0.032:136>>,
      tensor<6x!quant.uniform<u8:f32, 0.0742:131>>) -> tensor<2x6x!quant.uniform<u8:f32, 0.1:111>>
  %levels = "tfl.cast"(%y) : (tensor<2x6x!quant.uniform<u8:f32, 0.1:111>>) -> tensor<2x6xi32>
  check.expect_eq_const %levels, dense<[[0, 217, 101, 118, 143, 0], [255, 8, 48, 108, 128, 0]]> : tensor<2x6xi32>
  return %levels : tensor<2x6xi32>
}

func.func @squared_difference() -> tensor<2x6xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[-61, -95, 106, 1, -58, 72], [117, -53, 101, 68, 75,
      6]]> : tensor<2x6xi8>} : () -> tensor<2x6x!quant.uniform<i8:f32, 0.0249:-1>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[119, -3, -26, 58, -53, 35]> : tensor<6xi8>} : () ->
      tensor<6x!quant.uniform<i8:f32, 0.0204:-17>>
  %y = "tfl.squared_difference"(%0, %1) : (tensor<2x6x!quant.uniform<i8:f32, 0.0249:-1>>,
      tensor<6x!quant.uniform<i8:f32, 0.0204:-17>>) -> tensor<2x6x!quant.uniform<i8:f32, 0.1:13>>
  %levels = "tfl.cast"(%y) : (tensor<2x6x!quant.uniform<i8:f32, 0.1:13>>) -> tensor<2x6xi32>
  check.expect_eq_const %levels, dense<[[127, 82, 94, 35, 18, 19], [13, 38, 87, 13, 82, 21]]> : tensor<2x6xi32>
  return %levels : tensor<2x6xi32>
}

func.func @prelu() -> tensor<2x6xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[59, 50, -80, 108, -28, 112], [-69, -105, 87, 21, -29,
      121]]> : tensor<2x6xi8>} : () -> tensor<2x6x!quant.uniform<i8:f32, 0.0187:18>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[78, 49, 25, 5, 8, -49]> : tensor<6xi8>} : () ->
      tensor<6x!quant.uniform<i8:f32, 0.0538:18>>
  %y = "tfl.prelu"(%0, %1) : (tensor<2x6x!quant.uniform<i8:f32, 0.0187:18>>,
      tensor<6x!quant.uniform<i8:f32, 0.0538:18>>) -> tensor<2x6x!quant.uniform<i8:f32, 0.1:-15>>
  %levels = "tfl.cast"(%y) : (tensor<2x6x!quant.uniform<i8:f32, 0.1:-15>>) -> tensor<2x6xi32>
  check.expect_eq_const %levels, dense<[[-7, -9, -22, 2, -10, 3], [-68, -53, -2, -14, -10, 4]]> : tensor<2x6xi32>
  return %levels : tensor<2x6xi32>
}

func.func @less() -> tensor<12xi1> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[118, -77, -121, 124, 43, 66, 80, -36, 93, 36, 36, -31]>
      : tensor<12xi8>} : () -> tensor<12x!quant.uniform<i8:f32, 0.0759:-5>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[0, -123, -124, -79, -2, 25, 120, 71, -55, 3, 63, 98]> :
      tensor<12xi8>} : () -> tensor<12x!quant.uniform<i8:f32, 0.0367:8>>
  %y = "tfl.less"(%0, %1) : (tensor<12x!quant.uniform<i8:f32, 0.0759:-5>>,
      tensor<12x!quant.uniform<i8:f32, 0.0367:8>>) -> tensor<12xi1>
  check.expect_eq_const %y, dense<[false, true, true, false, false, false, false, true, false, false, false, true]> : tensor<12xi1>
  return %y : tensor<12xi1>
}

func.func @mean() -> tensor<1x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[-124, 73], [-51, -16], [127, -29]], [[-61, -69],
      [89, -74], [27, -68]], [[78, 55], [33, -20], [-36, 115]]]]> : tensor<1x3x3x2xi8>} : () ->
      tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %1 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %y = "tfl.mean"(%0, %1) : (tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>, tensor<2xi32>) ->
      tensor<1x2x!quant.uniform<i8:f32, 0.0119:10>>
  %levels = "tfl.cast"(%y) : (tensor<1x2x!quant.uniform<i8:f32, 0.0119:10>>) -> tensor<1x2xi32>
  check.expect_eq_const %levels, dense<[[35, 8]]> : tensor<1x2xi32>
  return %levels : tensor<1x2xi32>
}

// An axis may be listed twice. The values are those of LiteRT's usual kernel.
func.func @sum() -> tensor<1x3x3xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[-96, -14], [-11, -33], [123, -6]], [[75, -96], [-33,
      -72], [-92, 15]], [[-92, -29], [47, 74], [15, 26]]]]> : tensor<1x3x3x2xi8>} : () ->
      tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %1 = arith.constant dense<[-1, 3]> : tensor<2xi32>
  %y = "tfl.sum"(%0, %1) : (tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>, tensor<2xi32>) ->
      tensor<1x3x3x!quant.uniform<i8:f32, 0.1:-9>>
  %levels = "tfl.cast"(%y) : (tensor<1x3x3x!quant.uniform<i8:f32, 0.1:-9>>) -> tensor<1x3x3xi32>
  check.expect_eq_const %levels, dense<[[[-35, -18, 21], [-13, -33, -26], [-37, 22, 3]]]> : tensor<1x3x3xi32>
  return %levels : tensor<1x3x3xi32>
}

func.func @reduce_prod() -> tensor<1x3x3xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[92, -81], [59, -106], [26, -64]], [[-55, -40], [72,
      74], [-64, 9]], [[-109, 99], [118, -36], [10, 9]]]]> : tensor<1x3x3x2xi8>} : () ->
      tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %1 = arith.constant dense<3> : tensor<1xi32>
  %y = "tfl.reduce_prod"(%0, %1) : (tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>,
      tensor<1xi32>) -> tensor<1x3x3x!quant.uniform<i8:f32, 0.3:10>>
  %levels = "tfl.cast"(%y) : (tensor<1x3x3x!quant.uniform<i8:f32, 0.3:10>>) -> tensor<1x3x3xi32>
  check.expect_eq_const %levels, dense<[[[-5, -3, 6], [14, 22, 9], [-12, 2, 10]]]> : tensor<1x3x3xi32>
  return %levels : tensor<1x3x3xi32>
}

func.func @average_pool() -> tensor<1x2x2x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[-111, 7], [87, 28], [14, -120]], [[108, -81], [-39,
      44], [-10, 18]], [[22, -88], [-125, 115], [79, -89]]]]> : tensor<1x3x3x2xi8>} : () ->
      tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %y = "tfl.average_pool_2d"(%0) {filter_height = 2 : i32, filter_width = 2 : i32, stride_h = 2 :
      i32, stride_w = 2 : i32} : (tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>) ->
      tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %levels = "tfl.cast"(%y) : (tensor<1x2x2x2x!quant.uniform<i8:f32, 0.0246:-3>>) ->
      tensor<1x2x2x2xi32>
  check.expect_eq_const %levels, dense<[[[[11, -1], [2, -51]], [[-52, 14], [79, -89]]]]> : tensor<1x2x2x2xi32>
  return %levels : tensor<1x2x2x2xi32>
}

func.func @resize() -> tensor<1x2x4x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[43, 2], [60, -92], [51, 55]], [[127, -58], [-18,
      -94], [-125, -117]], [[-14, -84], [62, -79], [32, 9]]]]> : tensor<1x3x3x2xi8>} : () ->
      tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %1 = arith.constant dense<[2, 4]> : tensor<2xi32>
  %y = "tfl.resize_bilinear"(%0, %1) {half_pixel_centers = true} :
      (tensor<1x3x3x2x!quant.uniform<i8:f32, 0.0246:-3>>, tensor<2xi32>) ->
      tensor<1x2x4x2x!quant.uniform<i8:f32, 0.0246:-3>>
  %levels = "tfl.cast"(%y) : (tensor<1x2x4x2x!quant.uniform<i8:f32, 0.0246:-3>>) ->
      tensor<1x2x4x2xi32>
  check.expect_eq_const %levels, dense<[[[[64, -13], [49, -63], [28, -53], [7, 12]], [[21, -78], [34, -81], [24, -60], [-7, -23]]]]> : tensor<1x2x4x2xi32>
  return %levels : tensor<1x2x4x2xi32>
}

func.func @resize_unsigned() -> tensor<1x2x4x2xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[[[[84, 115], [255, 245], [70, 244]], [[55, 203], [88,
      171], [166, 216]], [[97, 240], [225, 5], [25, 30]]]]> : tensor<1x3x3x2xui8>} : () ->
      tensor<1x3x3x2x!quant.uniform<u8:f32, 0.0734:123>>
  %1 = arith.constant dense<[2, 4]> : tensor<2xi32>
  %y = "tfl.resize_bilinear"(%0, %1) : (tensor<1x3x3x2x!quant.uniform<u8:f32, 0.0734:123>>,
      tensor<2xi32>) -> tensor<1x2x4x2x!quant.uniform<u8:f32, 0.0734:123>>
  %levels = "tfl.cast"(%y) : (tensor<1x2x4x2x!quant.uniform<u8:f32, 0.0734:123>>) ->
      tensor<1x2x4x2xi32>
  check.expect_eq_const %levels, dense<[[[[84, 115], [212, 213], [163, 245], [70, 244]], [[76, 222], [136, 121], [126, 106], [96, 123]]]]> : tensor<1x2x4x2xi32>
  return %levels : tensor<1x2x4x2xi32>
}

// With the zero point.
func.func @pad() -> tensor<5xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[37, -36]> : tensor<2xi8>} : () ->
      tensor<2x!quant.uniform<i8:f32, 0.0246:-3>>
  %1 = arith.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %y = "tfl.pad"(%0, %1) : (tensor<2x!quant.uniform<i8:f32, 0.0246:-3>>, tensor<1x2xi32>) ->
      tensor<5x!quant.uniform<i8:f32, 0.0246:-3>>
  %levels = "tfl.cast"(%y) : (tensor<5x!quant.uniform<i8:f32, 0.0246:-3>>) -> tensor<5xi32>
  check.expect_eq_const %levels, dense<[-3, 37, -36, -3, -3]> : tensor<5xi32>
  return %levels : tensor<5xi32>
}

func.func @concatenate_two_scales() -> tensor<6xi32> {
  %0 = "tfl.pseudo_qconst"() {value = dense<[153, 8, 66, 168]> : tensor<4xui8>} : () ->
      tensor<4x!quant.uniform<u8:f32, 0.0166:144>>
  %1 = "tfl.pseudo_qconst"() {value = dense<[67, 195]> : tensor<2xui8>} : () ->
      tensor<2x!quant.uniform<u8:f32, 0.0734:123>>
  %y = "tfl.concatenation"(%0, %1) : (tensor<4x!quant.uniform<u8:f32, 0.0166:144>>,
      tensor<2x!quant.uniform<u8:f32, 0.0734:123>>) -> tensor<6x!quant.uniform<u8:f32, 0.0734:123>>
  %levels = "tfl.cast"(%y) : (tensor<6x!quant.uniform<u8:f32, 0.0734:123>>) -> tensor<6xi32>
  check.expect_eq_const %levels, dense<[125, 92, 105, 128, 67, 195]> : tensor<6xi32>
  return %levels : tensor<6xi32>
}
