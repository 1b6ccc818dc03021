// Each rewrite of test/numerics/planted_guards.c is right for the function of its name, and the fuzzer
// finds the guard that it lacks.
// RUN: bash %S/Inputs/each_function.sh %s %t.mlir %load_planted -plant-unguarded --fuzz-pass=2000

func.func @scale_shared_product(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %w = "tf.Const"() <{value = dense<[[0.1, 0.2, 0.3], [-0.4, 0.5, 0.6], [0.7, -0.8, 0.9]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %c = "tf.Const"() <{value = dense<[2.0, 3.0, 0.5]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %p = "tf.MatMul"(%x, %w) : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  %y = "tf.Mul"(%p, %c) : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %y : tensor<3x3xf32>
}

func.func @scale_transposed_weights(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %w = "tf.Const"() <{value = dense<[[0.1, 0.2, 0.3], [-0.4, 0.5, 0.6], [0.7, -0.8, 0.9]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %c = "tf.Const"() <{value = dense<[2.0, 3.0, 0.5]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %p = "tf.MatMul"(%x, %w) : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  %y = "tf.Mul"(%p, %c) : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %y : tensor<3x3xf32>
}

func.func @scale_by_any_rank(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %w = "tf.Const"() <{value = dense<[[0.1, 0.2, 0.3], [-0.4, 0.5, 0.6], [0.7, -0.8, 0.9]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %c = "tf.Const"() <{value = dense<[2.0, 3.0, 0.5]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %p = "tf.MatMul"(%x, %w) : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  %y = "tf.Mul"(%p, %c) : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %y : tensor<3x3xf32>
}

func.func @scale_before_relu(%x: tensor<8xf32>) -> tensor<8xf32> {
  %c = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %r = "tf.Relu"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %y = "tf.Mul"(%r, %c) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @subtract_zero(%x: tensor<8xf32>) -> tensor<8xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<8xf32>
  %y = stablehlo.subtract %x, %z : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @multiply_by_reciprocal(%x: tensor<8xf32>) -> tensor<8xf32> {
  %c = stablehlo.constant dense<4.0> : tensor<8xf32>
  %y = stablehlo.divide %x, %c : tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @multiply_by_one(%x: tensor<8xf32>) -> tensor<8xf32> {
  %c = "tf.Const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
  %y = "tf.Mul"(%x, %c) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @cancel_transposes(%x: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %t = stablehlo.transpose %x, dims = [0, 2, 1] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %y = stablehlo.transpose %t, dims = [0, 2, 1] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %y : tensor<2x2x2xf32>
}

func.func @drop_requantization(%x: tensor<8x!quant.uniform<i8:f32, 0.1:3>>) -> tensor<8xf32> {
  %r = stablehlo.uniform_dequantize %x : (tensor<8x!quant.uniform<i8:f32, 0.1:3>>) -> tensor<8xf32>
  %q = stablehlo.uniform_quantize %r : (tensor<8xf32>) -> tensor<8x!quant.uniform<i8:f32, 0.1:3>>
  %y = stablehlo.uniform_dequantize %q : (tensor<8x!quant.uniform<i8:f32, 0.1:3>>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

func.func @add_negated_constant(%x: tensor<8xf32>) -> tensor<8xf32> {
  %c = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %y = "tf.Sub"(%x, %c) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
