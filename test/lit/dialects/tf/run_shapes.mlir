// RUN: quant-run %s

// Ops that move elements.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  %t = arith.constant dense<[[[0, 1], [2, 3], [4, 5]], [[6, 7], [8, 9],
      [10, 11]]]> : tensor<2x3x2xi32>
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %c0 = arith.constant dense<[-1, 4]> : tensor<2xi32>
  %0 = "tf.Reshape"(%t, %c0) : (tensor<2x3x2xi32>, tensor<2xi32>) -> tensor<3x4xi32>
  check.expect_eq_const %0, dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : tensor<3x4xi32>
  %c1 = arith.constant dense<-2> : tensor<i32>
  %1 = "tf.ExpandDims"(%m, %c1) : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x1x3xi32>
  check.expect_eq_const %1, dense<[[[1, 2, 3]], [[4, 5, 6]]]> : tensor<2x1x3xi32>
  %c2 = arith.constant dense<[[[1], [2]]]> : tensor<1x2x1xi32>
  %2 = "tf.Squeeze"(%c2) <{squeeze_dims = [-1]}> : (tensor<1x2x1xi32>) -> tensor<1x2xi32>
  check.expect_eq_const %2, dense<[[1, 2]]> : tensor<1x2xi32>
  %c3 = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
  %3 = "tf.Transpose"(%t, %c3) : (tensor<2x3x2xi32>, tensor<3xi32>) -> tensor<2x2x3xi32>
  check.expect_eq_const %3, dense<[[[0, 2, 4], [6, 8, 10]], [[1, 3, 5],
      [7, 9, 11]]]> : tensor<2x2x3xi32>
  %c4 = arith.constant dense<[-1]> : tensor<1xi32>
  %4 = "tf.ReverseV2"(%m, %c4) : (tensor<2x3xi32>, tensor<1xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %4, dense<[[3, 2, 1], [6, 5, 4]]> : tensor<2x3xi32>
  %c5 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %5 = "tf.Tile"(%m, %c5) : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<2x6xi32>
  check.expect_eq_const %5, dense<[[1, 2, 3, 1, 2, 3], [4, 5, 6, 4, 5, 6]]> : tensor<2x6xi32>
  %c6 = arith.constant dense<[2, 2]> : tensor<2xi32>
  %6 = "tf.BroadcastTo"(%c5, %c6) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %6, dense<[[1, 2], [1, 2]]> : tensor<2x2xi32>

  // Padding.
  %c7 = arith.constant dense<[[1, 0], [0, 2]]> : tensor<2x2xi32>
  %7 = "tf.Pad"(%m, %c7) : (tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<3x5xi32>
  check.expect_eq_const %7, dense<[[0, 0, 0, 0, 0], [1, 2, 3, 0, 0],
      [4, 5, 6, 0, 0]]> : tensor<3x5xi32>
  %c8 = arith.constant dense<-1> : tensor<i32>
  %8 = "tf.PadV2"(%m, %c7, %c8) : (tensor<2x3xi32>, tensor<2x2xi32>, tensor<i32>) -> tensor<3x5xi32>
  check.expect_eq_const %8, dense<[[-1, -1, -1, -1, -1], [1, 2, 3, -1, -1],
      [4, 5, 6, -1, -1]]> : tensor<3x5xi32>
  %9 = "tf.MirrorPad"(%m, %c7) <{mode = "REFLECT"}>
      : (tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<3x5xi32>
  check.expect_eq_const %9, dense<[[4, 5, 6, 5, 4], [1, 2, 3, 2, 1],
      [4, 5, 6, 5, 4]]> : tensor<3x5xi32>
  %10 = "tf.MirrorPad"(%m, %c7) <{mode = "SYMMETRIC"}>
      : (tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<3x5xi32>
  check.expect_eq_const %10, dense<[[1, 2, 3, 3, 2], [1, 2, 3, 3, 2],
      [4, 5, 6, 6, 5]]> : tensor<3x5xi32>

  // Joining and splitting.
  %11 = "tf.ConcatV2"(%m, %m, %c8) : (tensor<2x3xi32>, tensor<2x3xi32>,
      tensor<i32>) -> tensor<2x6xi32>
  check.expect_eq_const %11, dense<[[1, 2, 3, 1, 2, 3], [4, 5, 6, 4, 5, 6]]> : tensor<2x6xi32>
  %12 = "tf.Pack"(%m, %m) <{axis = 1}> : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x2x3xi32>
  check.expect_eq_const %12, dense<[[[1, 2, 3], [1, 2, 3]], [[4, 5, 6],
      [4, 5, 6]]]> : tensor<2x2x3xi32>
  %13:2 = "tf.Unpack"(%m) : (tensor<2x3xi32>) -> (tensor<3xi32>, tensor<3xi32>)
  check.expect_eq_const %13#0, dense<[1, 2, 3]> : tensor<3xi32>
  check.expect_eq_const %13#1, dense<[4, 5, 6]> : tensor<3xi32>
  %14:2 = "tf.Split"(%c8, %t) : (tensor<i32>, tensor<2x3x2xi32>) -> (tensor<2x3x1xi32>,
      tensor<2x3x1xi32>)
  check.expect_eq_const %14#0, dense<[[[0], [2], [4]], [[6], [8], [10]]]> : tensor<2x3x1xi32>
  check.expect_eq_const %14#1, dense<[[[1], [3], [5]], [[7], [9], [11]]]> : tensor<2x3x1xi32>
  %c9 = arith.constant dense<[1, -1]> : tensor<2xi32>
  %c10 = arith.constant dense<1> : tensor<i32>
  %15:2 = "tf.SplitV"(%m, %c9, %c10) : (tensor<2x3xi32>, tensor<2xi32>,
      tensor<i32>) -> (tensor<2x1xi32>, tensor<2x2xi32>)
  check.expect_eq_const %15#0, dense<[[1], [4]]> : tensor<2x1xi32>
  check.expect_eq_const %15#1, dense<[[2, 3], [5, 6]]> : tensor<2x2xi32>

  // A size of -1 takes the rest.
  %c11 = arith.constant dense<[1, 1, 0]> : tensor<3xi32>
  %c12 = arith.constant dense<[1, -1, 1]> : tensor<3xi32>
  %16 = "tf.Slice"(%t, %c11, %c12) : (tensor<2x3x2xi32>, tensor<3xi32>,
      tensor<3xi32>) -> tensor<1x2x1xi32>
  check.expect_eq_const %16, dense<[[[8], [10]]]> : tensor<1x2x1xi32>

  // t[::-1, -2:9]
  %c13 = arith.constant dense<[0, -2]> : tensor<2xi32>
  %c14 = arith.constant dense<[0, 9]> : tensor<2xi32>
  %c15 = arith.constant dense<[-1, 1]> : tensor<2xi32>
  %17 = "tf.StridedSlice"(%t, %c13, %c14, %c15) <{begin_mask = 1, end_mask = 1}>
      : (tensor<2x3x2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2x2xi32>
  check.expect_eq_const %17, dense<[[[8, 9], [10, 11]], [[2, 3], [4, 5]]]> : tensor<2x2x2xi32>

  // t[None, ..., -1]
  %c16 = arith.constant dense<[0, 0, -1]> : tensor<3xi32>
  %c17 = arith.constant dense<[0, 0, 0]> : tensor<3xi32>
  %c18 = arith.constant dense<[1, 1, 1]> : tensor<3xi32>
  %18 = "tf.StridedSlice"(%t, %c16, %c17, %c18) <{new_axis_mask = 1, ellipsis_mask = 2,
      shrink_axis_mask = 4}> : (tensor<2x3x2xi32>, tensor<3xi32>, tensor<3xi32>,
      tensor<3xi32>) -> tensor<1x2x3xi32>
  check.expect_eq_const %18, dense<[[[1, 3, 5], [7, 9, 11]]]> : tensor<1x2x3xi32>

  // t[1, 2:0:-2], and t[1:1]
  %c19 = arith.constant dense<[2, 0]> : tensor<2xi32>
  %c20 = arith.constant dense<[1, -2]> : tensor<2xi32>
  %19 = "tf.StridedSlice"(%t, %c5, %c19, %c20) <{shrink_axis_mask = 1}>
      : (tensor<2x3x2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x2xi32>
  check.expect_eq_const %19, dense<[[10, 11]]> : tensor<1x2xi32>
  %c21 = arith.constant dense<[1]> : tensor<1xi32>
  %20 = "tf.StridedSlice"(%t, %c21, %c21, %c21)
      : (tensor<2x3x2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<0x3x2xi32>
  check.expect_eq_const %20, dense<> : tensor<0x3x2xi32>

  // By index.
  %c22 = arith.constant dense<[[2, 0]]> : tensor<1x2xi32>
  %21 = "tf.GatherV2"(%m, %c22, %c8) : (tensor<2x3xi32>, tensor<1x2xi32>,
      tensor<i32>) -> tensor<2x1x2xi32>
  check.expect_eq_const %21, dense<[[[3, 1]], [[6, 4]]]> : tensor<2x1x2xi32>
  %c23 = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %22 = "tf.GatherV2"(%m, %c23, %c10) <{batch_dims = 1}>
      : (tensor<2x3xi32>, tensor<2x1xi32>, tensor<i32>) -> tensor<2x1xi32>
  check.expect_eq_const %22, dense<[[3], [4]]> : tensor<2x1xi32>
  %c24 = arith.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xi32>
  %23 = "tf.GatherNd"(%t, %c24) : (tensor<2x3x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %23, dense<[[10, 11], [0, 1]]> : tensor<2x2xi32>
  %c25 = arith.constant dense<[[2], [2]]> : tensor<2x1xi32>
  %c26 = arith.constant dense<[3, 3]> : tensor<2xi32>
  %24 = "tf.ScatterNd"(%c25, %m, %c26) : (tensor<2x1xi32>, tensor<2x3xi32>,
      tensor<2xi32>) -> tensor<3x3xi32>
  check.expect_eq_const %24, dense<[[0, 0, 0], [0, 0, 0], [5, 7, 9]]> : tensor<3x3xi32>
  %c27 = arith.constant dense<[8, 9]> : tensor<2xi32>
  %25 = "tf.TensorScatterUpdate"(%m, %c24, %c27)
      : (tensor<2x3xi32>, tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %25, dense<[[9, 2, 3], [4, 5, 8]]> : tensor<2x3xi32>
  %c28 = arith.constant dense<[2, -1]> : tensor<2xi32>
  %c29 = arith.constant dense<3> : tensor<i32>
  %c30 = arith.constant dense<0> : tensor<i32>
  %26 = "tf.OneHot"(%c28, %c29, %c10, %c30) <{axis = 0}>
      : (tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3x2xi32>
  check.expect_eq_const %26, dense<[[0, 0], [0, 0], [1, 0]]> : tensor<3x2xi32>
  %27 = "tf.MatrixBandPart"(%m, %c30, %c10)
      : (tensor<2x3xi32>, tensor<i32>, tensor<i32>) -> tensor<2x3xi32>
  check.expect_eq_const %27, dense<[[1, 2, 0], [0, 5, 6]]> : tensor<2x3xi32>
  %c31 = arith.constant dense<[[true, false], [true, true]]> : tensor<2x2xi1>
  %28 = "tf.Where"(%c31) : (tensor<2x2xi1>) -> tensor<3x2xi64>
  check.expect_eq_const %28, dense<[[0, 0], [1, 0], [1, 1]]> : tensor<3x2xi64>

  // Shapes and ranges.
  %29 = "tf.Shape"(%t) : (tensor<2x3x2xi32>) -> tensor<3xi64>
  check.expect_eq_const %29, dense<[2, 3, 2]> : tensor<3xi64>
  %30 = "tf.Size"(%t) : (tensor<2x3x2xi32>) -> tensor<i32>
  check.expect_eq_const %30, dense<12> : tensor<i32>
  %c32 = arith.constant dense<[3, 1]> : tensor<2xi32>
  %c33 = arith.constant dense<[2, 1, 4]> : tensor<3xi32>
  %31 = "tf.BroadcastArgs"(%c32, %c33) : (tensor<2xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %31, dense<[2, 3, 4]> : tensor<3xi32>
  %32 = "tf.InvertPermutation"(%c3) : (tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %32, dense<[1, 2, 0]> : tensor<3xi32>
  %c34 = arith.constant dense<[2, 1]> : tensor<2xi32>
  %33 = "tf.Fill"(%c34, %c8) : (tensor<2xi32>, tensor<i32>) -> tensor<2x1xi32>
  check.expect_eq_const %33, dense<[[-1], [-1]]> : tensor<2x1xi32>
  %c35 = arith.constant dense<5> : tensor<i32>
  %34 = "tf.Range"(%c35, %c8, %c1) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %34, dense<[5, 3, 1]> : tensor<3xi32>
  %c36 = arith.constant dense<0.0> : tensor<f32>
  %c37 = arith.constant dense<1.0> : tensor<f32>
  %c38 = arith.constant dense<0.25> : tensor<f32>
  %35 = "tf.Range"(%c36, %c37, %c38) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  check.expect_eq_const %35, dense<[0.0, 0.25, 0.5, 0.75]> : tensor<4xf32>
  return
}
