// RUN: quant-opt %s -tf-stablehlo -o %t.mlir
// RUN: FileCheck %s --implicit-check-not='"tf.' < %t.mlir
// RUN: for entry in floats integers truths; do \
// RUN:   quant-run %s --entry=$entry --random-inputs --output=%t.npy && \
// RUN:   quant-run %t.mlir --entry=$entry --random-inputs --expect=%t.npy --tolerance=1e-5 || exit 1; \
// RUN: done

// CHECK: @floats
// CHECK-NOT: chlo.
// CHECK: @integers

!f = tensor<64xf32>
!i = tensor<64xi32>
!b = tensor<64xi1>

func.func @floats(%x: !f, %y: !f) -> tensor<44x64xf32> {
  %c2 = "tf.Const"() {value = dense<2.0> : !f} : () -> !f
  %wide = "tf.Mul"(%x, %c2) : (!f, !f) -> !f
  %high = "tf.AddV2"(%y, %c2) : (!f, !f) -> !f
  %acos = "tf.Acos"(%x) : (!f) -> !f
  %asin = "tf.Asin"(%x) : (!f) -> !f
  %atanh = "tf.Atanh"(%x) : (!f) -> !f
  %tan = "tf.Tan"(%x) : (!f) -> !f
  %erfinv = "tf.Erfinv"(%x) : (!f) -> !f
  %abs = "tf.Abs"(%wide) : (!f) -> !f
  %asinh = "tf.Asinh"(%wide) : (!f) -> !f
  %atan = "tf.Atan"(%wide) : (!f) -> !f
  %ceil = "tf.Ceil"(%wide) : (!f) -> !f
  %cos = "tf.Cos"(%wide) : (!f) -> !f
  %cosh = "tf.Cosh"(%wide) : (!f) -> !f
  %erf = "tf.Erf"(%wide) : (!f) -> !f
  %erfc = "tf.Erfc"(%wide) : (!f) -> !f
  %exp = "tf.Exp"(%wide) : (!f) -> !f
  %expm1 = "tf.Expm1"(%wide) : (!f) -> !f
  %floor = "tf.Floor"(%wide) : (!f) -> !f
  %oneslike = "tf.OnesLike"(%wide) : (!f) -> !f
  %relu = "tf.Relu"(%wide) : (!f) -> !f
  %rint = "tf.Rint"(%wide) : (!f) -> !f
  %sign = "tf.Sign"(%wide) : (!f) -> !f
  %sin = "tf.Sin"(%wide) : (!f) -> !f
  %sinh = "tf.Sinh"(%wide) : (!f) -> !f
  %square = "tf.Square"(%wide) : (!f) -> !f
  %tanh = "tf.Tanh"(%wide) : (!f) -> !f
  %zeroslike = "tf.ZerosLike"(%wide) : (!f) -> !f
  %acosh = "tf.Acosh"(%high) : (!f) -> !f
  %digamma = "tf.Digamma"(%high) : (!f) -> !f
  %inv = "tf.Inv"(%high) : (!f) -> !f
  %lgamma = "tf.Lgamma"(%high) : (!f) -> !f
  %log = "tf.Log"(%high) : (!f) -> !f
  %log1p = "tf.Log1p"(%high) : (!f) -> !f
  %rsqrt = "tf.Rsqrt"(%high) : (!f) -> !f
  %sqrt = "tf.Sqrt"(%high) : (!f) -> !f
  %atan2 = "tf.Atan2"(%high, %x) : (!f, !f) -> !f
  %maximum = "tf.Maximum"(%high, %x) : (!f, !f) -> !f
  %minimum = "tf.Minimum"(%high, %x) : (!f, !f) -> !f
  %mulnonan = "tf.MulNoNan"(%high, %x) : (!f, !f) -> !f
  %pow = "tf.Pow"(%high, %x) : (!f, !f) -> !f
  %sub = "tf.Sub"(%high, %x) : (!f, !f) -> !f
  %floordiv = "tf.FloorDiv"(%wide, %high) : (!f, !f) -> !f
  %floormod = "tf.FloorMod"(%wide, %high) : (!f, !f) -> !f
  %realdiv = "tf.RealDiv"(%wide, %high) : (!f, !f) -> !f
  %truncatediv = "tf.TruncateDiv"(%wide, %high) : (!f, !f) -> !f
  %truncatemod = "tf.TruncateMod"(%wide, %high) : (!f, !f) -> !f
  %all = "tf.Pack"(%acos, %asin, %atanh, %tan, %erfinv, %abs, %asinh, %atan, %ceil, %cos, %cosh,
      %erf, %erfc, %exp, %expm1, %floor, %oneslike, %relu, %rint, %sign, %sin, %sinh, %square,
      %tanh, %zeroslike, %acosh, %digamma, %inv, %lgamma, %log, %log1p, %rsqrt, %sqrt, %atan2,
      %maximum, %minimum, %mulnonan, %pow, %sub, %floordiv, %floormod, %realdiv, %truncatediv,
      %truncatemod) : (!f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f,
      !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f, !f,
      !f, !f) -> tensor<44x64xf32>
  return %all : tensor<44x64xf32>
}

func.func @integers(%x: !f, %y: !f) -> tensor<15x64xi32> {
  %c9 = "tf.Const"() {value = dense<9.0> : !f} : () -> !f
  %c1 = "tf.Const"() {value = dense<1> : !i} : () -> !i
  %x9 = "tf.Mul"(%x, %c9) : (!f, !f) -> !f
  %i = "tf.Cast"(%x9) : (!f) -> !i
  %y9 = "tf.Mul"(%y, %c9) : (!f, !f) -> !f
  %k = "tf.Cast"(%y9) : (!f) -> !i
  %odd = "tf.BitwiseOr"(%k, %c1) : (!i, !i) -> !i
  %abs = "tf.Abs"(%i) : (!i) -> !i
  %invert = "tf.Invert"(%i) : (!i) -> !i
  %neg = "tf.Neg"(%i) : (!i) -> !i
  %relu6 = "tf.Relu6"(%i) : (!i) -> !i
  %round = "tf.Round"(%i) : (!i) -> !i
  %sign = "tf.Sign"(%i) : (!i) -> !i
  %bitwiseand = "tf.BitwiseAnd"(%i, %odd) : (!i, !i) -> !i
  %bitwisexor = "tf.BitwiseXor"(%i, %odd) : (!i, !i) -> !i
  %div = "tf.Div"(%i, %odd) : (!i, !i) -> !i
  %floordiv = "tf.FloorDiv"(%i, %odd) : (!i, !i) -> !i
  %floormod = "tf.FloorMod"(%i, %odd) : (!i, !i) -> !i
  %leftshift = "tf.LeftShift"(%i, %odd) : (!i, !i) -> !i
  %mod = "tf.Mod"(%i, %odd) : (!i, !i) -> !i
  %rightshift = "tf.RightShift"(%i, %odd) : (!i, !i) -> !i
  %bitcast = "tf.Bitcast"(%x) : (!f) -> !i
  %all = "tf.Pack"(%abs, %invert, %neg, %relu6, %round, %sign, %bitwiseand, %bitwisexor, %div,
      %floordiv, %floormod, %leftshift, %mod, %rightshift, %bitcast) : (!i, !i, !i, !i, !i, !i,
      !i, !i, !i, !i, !i, !i, !i, !i, !i) -> tensor<15x64xi32>
  return %all : tensor<15x64xi32>
}

func.func @truths(%x: !f, %y: !f) -> tensor<10x64xi1> {
  %log = "tf.Log"(%x) : (!f) -> !f
  %isfinite = "tf.IsFinite"(%log) : (!f) -> !b
  %isinf = "tf.IsInf"(%log) : (!f) -> !b
  %isnan = "tf.IsNan"(%log) : (!f) -> !b
  %greater = "tf.Greater"(%x, %y) : (!f, !f) -> !b
  %greaterequal = "tf.GreaterEqual"(%x, %y) : (!f, !f) -> !b
  %lessequal = "tf.LessEqual"(%x, %y) : (!f, !f) -> !b
  %notequal = "tf.NotEqual"(%x, %y) : (!f, !f) -> !b
  %logicaland = "tf.LogicalAnd"(%isnan, %greater) : (!b, !b) -> !b
  %logicalor = "tf.LogicalOr"(%isnan, %greater) : (!b, !b) -> !b
  %logicalnot = "tf.LogicalNot"(%greater) : (!b) -> !b
  %all = "tf.Pack"(%isfinite, %isinf, %isnan, %greater, %greaterequal, %lessequal, %notequal,
      %logicaland, %logicalor, %logicalnot) : (!b, !b, !b, !b, !b, !b, !b, !b, !b, !b) ->
      tensor<10x64xi1>
  return %all : tensor<10x64xi1>
}
