// RUN: quant-run %s

// Complex numbers and Fourier transforms.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  %c0 = arith.constant dense<[1.0, -2.0]> : tensor<2xf32>
  %c1 = arith.constant dense<[[3.0], [4.0]]> : tensor<2x1xf32>
  %0 = "tf.Complex"(%c0, %c1) : (tensor<2xf32>, tensor<2x1xf32>) -> tensor<2x2xcomplex<f32>>
  check.expect_eq_const %0, dense<[[(1.0,3.0), (-2.0,3.0)], [(1.0,4.0), (-2.0,4.0)]]> :
      tensor<2x2xcomplex<f32>>
  %c2 = arith.constant dense<[(1.0,2.0), (-0.5,0.25), (-3.0,-1.0)]> : tensor<3xcomplex<f32>>
  %1 = "tf.Real"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  check.expect_almost_eq_const %1, dense<[1.0, -0.5, -3.0]> : tensor<3xf32>
  %2 = "tf.Imag"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  check.expect_almost_eq_const %2, dense<[2.0, 0.25, -1.0]> : tensor<3xf32>
  %3 = "tf.ComplexAbs"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  check.expect_almost_eq_const %3, dense<[2.23607, 0.55902, 3.16228]> : tensor<3xf32>
  %4 = "tf.Angle"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  check.expect_almost_eq_const %4, dense<[1.10715, 2.67795, -2.81984]> : tensor<3xf32>
  %5 = "tf.Conj"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %5, dense<[(1.0,-2.0), (-0.5,-0.25), (-3.0,1.0)]> :
      tensor<3xcomplex<f32>>
  %6 = "tf.Neg"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %6, dense<[(-1.0,-2.0), (0.5,-0.25), (3.0,1.0)]> :
      tensor<3xcomplex<f32>>
  %7 = "tf.Sign"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %7, dense<[(0.44721,0.89443), (-0.89443,0.44721),
      (-0.94868,-0.31623)]> : tensor<3xcomplex<f32>>
  %8 = "tf.Sqrt"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %8, dense<[(1.27202,0.78615), (0.17178,0.72767), (0.28485,-1.75532)]>
      : tensor<3xcomplex<f32>>
  %9 = "tf.Rsqrt"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %9, dense<[(0.56886,-0.35158), (0.30729,-1.3017), (0.09008,0.55508)]>
      : tensor<3xcomplex<f32>>
  %10 = "tf.Exp"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %10, dense<[(-1.1312,2.47173), (0.58768,0.15006), (0.0269,-0.04189)]>
      : tensor<3xcomplex<f32>>
  %11 = "tf.Expm1"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %11, dense<[(-2.1312,2.47173), (-0.41232,0.15006),
      (-0.9731,-0.04189)]> : tensor<3xcomplex<f32>>
  %12 = "tf.Log"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %12, dense<[(0.80472,1.10715), (-0.58158,2.67795),
      (1.15129,-2.81984)]> : tensor<3xcomplex<f32>>
  %13 = "tf.Log1p"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %13, dense<[(1.03972,0.7854), (-0.58158,0.46365),
      (0.80472,-2.67795)]> : tensor<3xcomplex<f32>>
  %14 = "tf.Sin"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %14, dense<[(3.16578,1.9596), (-0.49449,0.22169),
      (-0.21776,1.16344)]> : tensor<3xcomplex<f32>>
  %15 = "tf.Cos"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %15, dense<[(2.03272,-3.0519), (0.90515,0.12111),
      (-1.52764,-0.16584)]> : tensor<3xcomplex<f32>>
  %16 = "tf.Tan"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %16, dense<[(0.03381,1.01479), (-0.5045,0.31242),
      (0.05917,-0.76802)]> : tensor<3xcomplex<f32>>
  %17 = "tf.Tanh"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %17, dense<[(1.16674,-0.24346), (-0.48549,0.19806),
      (-1.00206,-0.00452)]> : tensor<3xcomplex<f32>>
  %18 = "tf.Sigmoid"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %18, dense<[(1.02142,0.40344), (0.37572,0.059), (0.02781,-0.03966)]>
      : tensor<3xcomplex<f32>>
  %19 = "tf.Reciprocal"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %19, dense<[(0.2,-0.4), (-1.6,-0.8), (-0.3,0.1)]> :
      tensor<3xcomplex<f32>>
  %20 = "tf.Square"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %20, dense<[(-3.0,4.0), (0.1875,-0.25), (8.0,6.0)]> :
      tensor<3xcomplex<f32>>
  %c3 = arith.constant dense<[(2.0,-1.0), (0.0,1.0), (0.5,0.5)]> : tensor<3xcomplex<f32>>
  %21 = "tf.AddV2"(%c2, %c3) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) ->
      tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %21, dense<[(3.0,1.0), (-0.5,1.25), (-2.5,-0.5)]> :
      tensor<3xcomplex<f32>>
  %22 = "tf.Sub"(%c2, %c3) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) ->
      tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %22, dense<[(-1.0,3.0), (-0.5,-0.75), (-3.5,-1.5)]> :
      tensor<3xcomplex<f32>>
  %23 = "tf.Mul"(%c2, %c3) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) ->
      tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %23, dense<[(4.0,3.0), (-0.25,-0.5), (-1.0,-2.0)]> :
      tensor<3xcomplex<f32>>
  %24 = "tf.RealDiv"(%c2, %c3) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) ->
      tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %24, dense<[(0.0,1.0), (0.25,0.5), (-4.0,2.0)]> :
      tensor<3xcomplex<f32>>
  %25 = "tf.Pow"(%c2, %c3) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) ->
      tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %25, dense<[(2.42845,14.93241), (0.05741,-0.03774),
      (4.89222,-5.39545)]> : tensor<3xcomplex<f32>>
  %26 = "tf.Equal"(%c2, %c3) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) -> tensor<3xi1>
  check.expect_eq_const %26, dense<[false, false, false]> : tensor<3xi1>

  // The second factor is conjugated.
  %27 = "tf.SquaredDifference"(%c2, %c3) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) ->
      tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %27, dense<[(10.0,0.0), (0.8125,0.0), (14.5,0.0)]> :
      tensor<3xcomplex<f32>>
  %c4 = arith.constant dense<0> : tensor<i32>
  %28 = "tf.Sum"(%c2, %c4) : (tensor<3xcomplex<f32>>, tensor<i32>) -> tensor<complex<f32>>
  check.expect_almost_eq_const %28, dense<(-2.5,1.25)> : tensor<complex<f32>>
  %29 = "tf.Mean"(%c2, %c4) : (tensor<3xcomplex<f32>>, tensor<i32>) -> tensor<complex<f32>>
  check.expect_almost_eq_const %29, dense<(-0.83333,0.41667)> : tensor<complex<f32>>
  %30 = "tf.Cumprod"(%c2, %c4) : (tensor<3xcomplex<f32>>, tensor<i32>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %30, dense<[(1.0,2.0), (-1.0,-0.75), (2.25,3.25)]> :
      tensor<3xcomplex<f32>>
  %31 = "tf.Cast"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  check.expect_almost_eq_const %31, dense<[1.0, -0.5, -3.0]> : tensor<3xf32>
  %c5 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %32 = "tf.Cast"(%c5) : (tensor<2xf32>) -> tensor<2xcomplex<f64>>
  check.expect_eq_const %32, dense<[(1.0,0.0), (2.0,0.0)]> : tensor<2xcomplex<f64>>
  %33 = "tf.Bitcast"(%c2) : (tensor<3xcomplex<f32>>) -> tensor<3x2xf32>
  check.expect_almost_eq_const %33, dense<[[1.0, 2.0], [-0.5, 0.25], [-3.0, -1.0]]> :
      tensor<3x2xf32>

  // An adjoint is conjugated, and a transpose is not.
  %c6 = arith.constant dense<[[(0.0,-4.0), (0.0,-3.0)], [(2.0,3.0), (4.0,4.0)]]> :
      tensor<2x2xcomplex<f32>>
  %c7 = arith.constant dense<[[(-2.0,-2.0), (-2.0,3.0)], [(3.0,-2.0), (-1.0,-1.0)]]> :
      tensor<2x2xcomplex<f32>>
  %34 = "tf.MatMul"(%c6, %c7) {transpose_a = true} : (tensor<2x2xcomplex<f32>>,
      tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  check.expect_eq_const %34, dense<[[(4.0,13.0), (13.0,3.0)], [(14.0,10.0), (9.0,-2.0)]]> :
      tensor<2x2xcomplex<f32>>
  %35 = "tf.BatchMatMulV2"(%c6, %c7) {adj_x = true} : (tensor<2x2xcomplex<f32>>,
      tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  check.expect_eq_const %35, dense<[[(8.0,-21.0), (-17.0,-7.0)], [(10.0,-26.0), (-17.0,-6.0)]]> :
      tensor<2x2xcomplex<f32>>
  %36 = "tf.BatchMatMulV2"(%c6, %c7) {adj_y = true} : (tensor<2x2xcomplex<f32>>,
      tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  check.expect_eq_const %36, dense<[[(-1.0,14.0), (11.0,-9.0)], [(-6.0,-22.0), (-8.0,13.0)]]> :
      tensor<2x2xcomplex<f32>>
  %c8 = arith.constant dense<[1, 0]> : tensor<2xi32>
  %37 = "tf.ConjugateTranspose"(%c6, %c8) : (tensor<2x2xcomplex<f32>>, tensor<2xi32>) ->
      tensor<2x2xcomplex<f32>>
  check.expect_eq_const %37, dense<[[(0.0,4.0), (2.0,-3.0)], [(0.0,3.0), (4.0,-4.0)]]> :
      tensor<2x2xcomplex<f32>>
  %c9 = arith.constant dense<[[(0.0,-4.0), (0.0,-3.0)], [(2.0,3.0), (4.0,4.0)]]> :
      tensor<2x2xcomplex<f64>>
  %38 = "tf.Transpose"(%c9, %c8) : (tensor<2x2xcomplex<f64>>, tensor<2xi32>) ->
      tensor<2x2xcomplex<f64>>
  check.expect_eq_const %38, dense<[[(0.0,-4.0), (2.0,3.0)], [(0.0,-3.0), (4.0,4.0)]]> :
      tensor<2x2xcomplex<f64>>

  // Lengths that are powers of two, and others.
  %c10 = arith.constant dense<[(1.0,3.0), (0.0,-2.0), (-4.0,0.0), (-4.0,3.0), (3.0,-3.0),
      (2.0,-2.0), (3.0,-3.0), (0.0,0.0)]> : tensor<8xcomplex<f32>>
  %39 = "tf.FFT"(%c10) : (tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>>
  check.expect_almost_eq_const %39, dense<[(1.0,-4.0), (4.53553,15.12132), (-2.0,-3.0),
      (-4.29289,5.36396), (5.0,-2.0), (-2.53553,10.87868), (12.0,9.0), (-5.70711,-7.36396)]> :
      tensor<8xcomplex<f32>>
  %c11 = arith.constant dense<[[(4.0,0.0), (-3.0,-2.0), (-1.0,-4.0)], [(-1.0,2.0), (4.0,-4.0),
      (-3.0,-2.0)]]> : tensor<2x3xcomplex<f32>>
  %40 = "tf.FFT"(%c11) : (tensor<2x3xcomplex<f32>>) -> tensor<2x3xcomplex<f32>>
  check.expect_almost_eq_const %40, dense<[[(0.0,-6.0), (7.73205,4.73205), (4.26795,1.26795)],
      [(0.0,-4.0), (-3.23205,-1.06218), (0.23205,11.06218)]]> : tensor<2x3xcomplex<f32>>
  %c12 = arith.constant dense<[(0.0,4.0), (0.0,-4.0), (-3.0,2.0), (4.0,-2.0), (2.0,0.0)]> :
      tensor<5xcomplex<f32>>
  %41 = "tf.IFFT"(%c12) : (tensor<5xcomplex<f32>>) -> tensor<5xcomplex<f32>>
  check.expect_almost_eq_const %41, dense<[(0.6,0.0), (0.25242,-0.65054), (0.96927,2.54358),
      (-1.49288,0.35085), (-0.32881,1.75611)]> : tensor<5xcomplex<f32>>
  %c13 = arith.constant dense<[[(4.0,-1.0), (-2.0,0.0), (2.0,-2.0)], [(-3.0,-3.0), (-2.0,-1.0),
      (4.0,1.0)]]> : tensor<2x3xcomplex<f32>>
  %42 = "tf.FFT2D"(%c13) : (tensor<2x3xcomplex<f32>>) -> tensor<2x3xcomplex<f32>>
  check.expect_almost_eq_const %42, dense<[[(3.0,-6.0), (0.0,5.66025), (0.0,-11.66025)], [(5.0,0.0),
      (11.4641,1.26795), (4.5359,4.73205)]]> : tensor<2x3xcomplex<f32>>
  %43 = "tf.IFFT2D"(%c13) : (tensor<2x3xcomplex<f32>>) -> tensor<2x3xcomplex<f32>>
  check.expect_almost_eq_const %43, dense<[[(0.5,-1.0), (0.0,-1.94338), (0.0,0.94338)],
      [(0.83333,0.0), (0.75598,0.78868), (1.91068,0.21132)]]> : tensor<2x3xcomplex<f32>>
  %c14 = arith.constant dense<[[[(0.0,-1.0), (2.0,-4.0), (-1.0,2.0)]], [[(1.0,0.0), (2.0,3.0),
      (4.0,0.0)]]]> : tensor<2x1x3xcomplex<f32>>
  %44 = "tf.FFT3D"(%c14) : (tensor<2x1x3xcomplex<f32>>) -> tensor<2x1x3xcomplex<f32>>
  check.expect_almost_eq_const %44, dense<[[[(8.0,0.0), (-5.09808,-2.36603), (0.09808,-0.63397)]],
      [[(-6.0,-6.0), (-6.29423,-2.83013), (9.29423,5.83013)]]]> : tensor<2x1x3xcomplex<f32>>
  %45 = "tf.IFFT3D"(%c14) : (tensor<2x1x3xcomplex<f32>>) -> tensor<2x1x3xcomplex<f32>>
  check.expect_almost_eq_const %45, dense<[[[(1.33333,0.0), (0.01635,-0.10566),
      (-0.84968,-0.39434)]], [[(-1.0,-1.0), (1.54904,0.97169), (-1.04904,-0.47169)]]]> :
      tensor<2x1x3xcomplex<f32>>

  // Real transforms cut their input to the lengths.
  %c15 = arith.constant dense<[[-1.0, -4.0, 0.0, 1.0, 2.0, 3.0, -3.0], [1.0, 3.0, -2.0, -1.0, 3.0,
      1.0, 0.0]]> : tensor<2x7xf32>
  %c16 = arith.constant dense<[7]> : tensor<1xi32>
  %46 = "tf.RFFT"(%c15, %c16) : (tensor<2x7xf32>, tensor<1xi32>) -> tensor<2x4xcomplex<f32>>
  check.expect_almost_eq_const %46, dense<[[(-2.0,0.0), (-8.7349,4.1405), (-0.27479,-1.10855),
      (6.50969,-0.93668)], [(5.0,0.0), (1.29105,2.31482), (2.48039,-7.35376), (-2.77144,0.25257)]]>
      : tensor<2x4xcomplex<f32>>
  %c17 = arith.constant dense<[4]> : tensor<1xi32>
  %47 = "tf.RFFT"(%c15, %c17) : (tensor<2x7xf32>, tensor<1xi32>) -> tensor<2x3xcomplex<f32>>
  check.expect_eq_const %47, dense<[[(-4.0,0.0), (-1.0,5.0), (2.0,0.0)], [(1.0,0.0), (3.0,-4.0),
      (-3.0,0.0)]]> : tensor<2x3xcomplex<f32>>
  %c18 = arith.constant dense<[2, 3]> : tensor<2xi32>
  %48 = "tf.RFFT2D"(%c15, %c18) : (tensor<2x7xf32>, tensor<2xi32>) -> tensor<2x2xcomplex<f32>>
  check.expect_almost_eq_const %48, dense<[[(-3.0,0.0), (1.5,-0.86603)], [(-7.0,0.0),
      (0.5,7.79423)]]> : tensor<2x2xcomplex<f32>>
  %c19 = arith.constant dense<[[[2.0, 0.0], [4.0, 2.0]], [[-4.0, -3.0], [0.0, 3.0]]]> :
      tensor<2x2x2xf32>
  %c20 = arith.constant dense<[2, 2, 2]> : tensor<3xi32>
  %49 = "tf.RFFT3D"(%c19, %c20) : (tensor<2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xcomplex<f32>>
  check.expect_eq_const %49, dense<[[[(4.0,0.0), (0.0,0.0)], [(-14.0,0.0), (2.0,0.0)]],
      [[(12.0,0.0), (8.0,0.0)], [(6.0,0.0), (-2.0,0.0)]]]> : tensor<2x2x2xcomplex<f32>>
  %c21 = arith.constant dense<[[(-4.0,0.0), (2.0,3.0), (2.0,-1.0)], [(3.0,-3.0), (3.0,0.0),
      (-3.0,-4.0)]]> : tensor<2x3xcomplex<f32>>
  %50 = "tf.IRFFT"(%c21, %c17) : (tensor<2x3xcomplex<f32>>, tensor<1xi32>) -> tensor<2x4xf32>
  check.expect_almost_eq_const %50, dense<[[0.5, -3.0, -1.5, 0.0], [1.5, 1.5, -1.5, 1.5]]> :
      tensor<2x4xf32>
  %c22 = arith.constant dense<[5]> : tensor<1xi32>
  %51 = "tf.IRFFT"(%c21, %c22) : (tensor<2x3xcomplex<f32>>, tensor<1xi32>) -> tensor<2x5xf32>
  check.expect_almost_eq_const %51, dense<[[0.8, -2.10615, -2.28576, -0.11424, -0.29385], [0.6,
      2.8821, -2.26333, 0.78005, 1.00118]]> : tensor<2x5xf32>
  %c23 = arith.constant dense<[2]> : tensor<1xi32>
  %52 = "tf.IRFFT"(%c21, %c23) : (tensor<2x3xcomplex<f32>>, tensor<1xi32>) -> tensor<2x2xf32>
  check.expect_eq_const %52, dense<[[-1.0, -3.0], [3.0, 0.0]]> : tensor<2x2xf32>
  %c24 = arith.constant dense<[2, 4]> : tensor<2xi32>
  %53 = "tf.IRFFT2D"(%c21, %c24) : (tensor<2x3xcomplex<f32>>, tensor<2xi32>) -> tensor<2x4xf32>
  check.expect_almost_eq_const %53, dense<[[1.0, -0.75, -1.5, 0.75], [-0.5, -2.25, 0.0, -0.75]]> :
      tensor<2x4xf32>
  %c25 = arith.constant dense<[[[(-3.0,1.0), (3.0,-2.0)], [(2.0,4.0), (3.0,-4.0)]], [[(3.0,3.0),
      (3.0,1.0)], [(-2.0,-2.0), (0.0,2.0)]]]> : tensor<2x2x2xcomplex<f32>>
  %c26 = arith.constant dense<[2, 2, 3]> : tensor<3xi32>
  %54 = "tf.IRFFT3D"(%c25, %c26) : (tensor<2x2x2xcomplex<f32>>, tensor<3xi32>) -> tensor<2x2x3xf32>
  check.expect_almost_eq_const %54, dense<[[[1.5, -0.31699, -1.18301], [0.5, -0.39434, -0.10566]],
      [[0.33333, 0.88237, -1.7157], [-1.33333, -1.01635, -0.15032]]]> : tensor<2x2x3xf32>
  return
}
