// Each rewrite of test/numerics/planted_edges.c is blamed, with no input given, on the function of its
// name. Its reproducer fails in the same way.
// RUN: bash %S/Inputs/each_function.sh %s %t.mlir %load_planted -plant-edge --verify-numerics

func.func @admit_equality(%x: tensor<8xf32>) -> tensor<8xi1> {
  %r = "tf.Relu"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %z = "tf.Const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %y = "tf.Greater"(%r, %z) : (tensor<8xf32>, tensor<f32>) -> tensor<8xi1>
  return %y : tensor<8xi1>
}

func.func @forbid_equality(%x: tensor<8xf32>, %w: tensor<8xf32>) -> tensor<8xi1> {
  %y = "tf.LessEqual"(%x, %w) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
  return %y : tensor<8xi1>
}

func.func @round_ties_away(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.round_nearest_even %x : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @round_ties_to_even(%x: tensor<8xf32>) -> tensor<8xf32> {
  %c = stablehlo.constant dense<3.7> : tensor<8xf32>
  %t = stablehlo.tanh %x : tensor<8xf32>
  %s = stablehlo.multiply %t, %c : tensor<8xf32>
  %y = stablehlo.round_nearest_afz %s : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @round_by_floor(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.round_nearest_even %x : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @ceil_by_floor(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.ceil %x : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @drop_clamp(%x: tensor<8xf32>) -> tensor<8xf32> {
  %lo = stablehlo.constant dense<-3.276800e+04> : tensor<8xf32>
  %hi = stablehlo.constant dense<3.276700e+04> : tensor<8xf32>
  %y = stablehlo.clamp %lo, %x, %hi : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @clamp_symmetrically(%x: tensor<8xf32>) -> tensor<8xf32> {
  %lo = stablehlo.constant dense<-128.0> : tensor<8xf32>
  %hi = stablehlo.constant dense<127.0> : tensor<8xf32>
  %y = stablehlo.clamp %lo, %x, %hi : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @drop_distant_bound(%x: tensor<8xf32>) -> tensor<8xf32> {
  %c = stablehlo.constant dense<1000.0> : tensor<8xf32>
  %y = stablehlo.minimum %x, %c : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @widen_scaled_relu6(%x: tensor<8xf32>) -> tensor<8xf32> {
  %c = "tf.Const"() <{value = dense<0.001> : tensor<f32>}> : () -> tensor<f32>
  %s = "tf.Mul"(%x, %c) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  %y = "tf.Relu6"(%s) : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @ignore_special_value(%x: tensor<8xi32>) -> tensor<8xi32> {
  %c = stablehlo.constant dense<4242> : tensor<8xi32>
  %z = stablehlo.constant dense<0> : tensor<8xi32>
  %p = stablehlo.compare EQ, %x, %c : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi1>
  %y = stablehlo.select %p, %z, %x : tensor<8xi1>, tensor<8xi32>
  return %y : tensor<8xi32>
}

func.func @shift_wide_zero_point(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = "tf.FakeQuantWithMinMaxArgs"(%x) <{min = -38.4 : f32, max = 38.1 : f32}> : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @halve_by_shift(%x: tensor<8xi32>) -> tensor<8xi32> {
  %c = stablehlo.constant dense<2> : tensor<8xi32>
  %y = stablehlo.divide %x, %c : tensor<8xi32>
  return %y : tensor<8xi32>
}

func.func @remainder_by_mask(%x: tensor<8xi32>) -> tensor<8xi32> {
  %c = stablehlo.constant dense<8> : tensor<8xi32>
  %y = stablehlo.remainder %x, %c : tensor<8xi32>
  return %y : tensor<8xi32>
}

func.func @truncate_quotient(%x: tensor<8xi32>) -> tensor<8xi32> {
  %c = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %y = "tf.FloorDiv"(%x, %c) : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  return %y : tensor<8xi32>
}

func.func @shift_in_zeros(%x: tensor<8xi32>) -> tensor<8xi32> {
  %c = stablehlo.constant dense<3> : tensor<8xi32>
  %y = stablehlo.shift_right_arithmetic %x, %c : tensor<8xi32>
  return %y : tensor<8xi32>
}

func.func @drop_narrowing(%x: tensor<8xi32>) -> tensor<8xi32> {
  %n = stablehlo.convert %x : (tensor<8xi32>) -> tensor<8xi16>
  %y = stablehlo.convert %n : (tensor<8xi16>) -> tensor<8xi32>
  return %y : tensor<8xi32>
}

func.func @cancel_doubling(%x: tensor<8xi32>) -> tensor<8xi32> {
  %c = stablehlo.constant dense<2> : tensor<8xi32>
  %d = stablehlo.multiply %x, %c : tensor<8xi32>
  %y = stablehlo.divide %d, %c : tensor<8xi32>
  return %y : tensor<8xi32>
}

func.func @trust_magnitude(%x: tensor<8xi32>) -> tensor<8xi32> {
  %z = stablehlo.constant dense<0> : tensor<8xi32>
  %a = stablehlo.abs %x : tensor<8xi32>
  %y = stablehlo.maximum %a, %z : tensor<8xi32>
  return %y : tensor<8xi32>
}

func.func @sign_by_division(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.sign %x : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @drop_epsilon(%x: tensor<8xf32>) -> tensor<8xf32> {
  %e = stablehlo.constant dense<1.0e-12> : tensor<8xf32>
  %a = stablehlo.abs %x : tensor<8xf32>
  %m = stablehlo.maximum %a, %e : tensor<8xf32>
  %y = stablehlo.divide %x, %m : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @drop_added_zero(%x: tensor<8xf32>) -> tensor<8xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<8xf32>
  %c = stablehlo.constant dense<-1.0> : tensor<8xf32>
  %s = stablehlo.add %x, %z : tensor<8xf32>
  %y = stablehlo.atan2 %s, %c : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @expand_softplus(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = "tf.Softplus"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @start_maximum_at_zero(%x: tensor<64xf32>) -> tensor<f32> {
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %y = stablehlo.reduce(%x init: %low) applies stablehlo.maximum across dimensions = [0]
    : (tensor<64xf32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func @pad_as_same(%x: tensor<1x?x?x1xf32>) -> tensor<1x?x?x1xf32> {
  %p = "tf.Const"() <{value = dense<[[0, 0], [0, 1], [0, 1], [0, 0]]> : tensor<4x2xi32>}> : () -> tensor<4x2xi32>
  %w = "tf.Const"() <{value = dense<0.5> : tensor<3x3x1x1xf32>}> : () -> tensor<3x3x1x1xf32>
  %a = "tf.Pad"(%x, %p) : (tensor<1x?x?x1xf32>, tensor<4x2xi32>) -> tensor<1x?x?x1xf32>
  %y = "tf.Conv2D"(%a, %w) <{padding = "VALID", strides = [1, 2, 2, 1]}> : (tensor<1x?x?x1xf32>, tensor<3x3x1x1xf32>) -> tensor<1x?x?x1xf32>
  return %y : tensor<1x?x?x1xf32>
}

func.func @pool_without_padding(%x: tensor<1x?x?x1xf32>) -> tensor<1x?x?x1xf32> {
  %y = "tf.MaxPool"(%x) <{ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<1x?x?x1xf32>) -> tensor<1x?x?x1xf32>
  return %y : tensor<1x?x?x1xf32>
}

func.func @squeeze_all_axes(%x: tensor<?x1x4xf32>) -> tensor<?x4xf32> {
  %y = "tf.Squeeze"(%x) <{squeeze_dims = [1]}> : (tensor<?x1x4xf32>) -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}

func.func @drop_abs_in_branch(%x: tensor<8xf32>) -> tensor<8xf32> {
  %never = stablehlo.constant dense<false> : tensor<i1>
  %y = "stablehlo.if"(%never) ({
    %a = stablehlo.abs %x : tensor<8xf32>
    stablehlo.return %a : tensor<8xf32>
  }, {
    stablehlo.return %x : tensor<8xf32>
  }) : (tensor<i1>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @drop_hidden_negation(%x: tensor<8xf32>) -> tensor<8xf32> {
  %n = stablehlo.negate %x : tensor<8xf32>
  %y = stablehlo.cosine %n : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @drop_tanh_beside_unknown_op(%x: tensor<8xf32>) -> tensor<8xf32> {
  %m = "tf.Mystery"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %y = "tf.Tanh"(%m) : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
