// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @stride(%x: tensor<1x2x2x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{attribute 'stride_h' must be a positive i32}}
  %y = "tfl.max_pool_2d"(%x) {stride_h = 0 : i32} : (tensor<1x2x2x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @missing_operand(%none: none) -> tensor<f32> {
  // expected-error @+1 {{'input' must be a tensor, but is none}}
  %y = "tfl.abs"(%none) : (none) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @elements(%x: tensor<2xi32>) -> tensor<2xi32> {
  // expected-error @+2 {{must be a tensor of floats}}
  // expected-error @+1 {{must be valid as a tf.Sqrt}}
  %y = "tfl.sqrt"(%x) : (tensor<2xi32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// -----

func.func @branch(%c: tensor<i1>) -> tensor<i1> {
  // expected-error @+1 {{region 1 must take 0 values and yield 1}}
  %y = "tfl.if"(%c) ({ "tfl.yield"(%c) : (tensor<i1>) -> () }, { "tfl.yield"() : () -> () }) : (tensor<i1>) -> tensor<i1>
  return %y : tensor<i1>
}

// -----

func.func @constant() -> tensor<2xf32> {
  // expected-error @+1 {{cannot give a value of tensor<2xi32> as tensor<2xf32>}}
  %y = "tfl.pseudo_const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xf32>
  return %y : tensor<2xf32>
}
