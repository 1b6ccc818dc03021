// A comment that stays.
// CHECK: a check that goes
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> attributes {note = "%x {{ [[y]]"} {
  %c = "tf.Const"() <{value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %0 = "tf.AddV2"(%x, %c) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.AddV2"(%x, %c) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tf.AddV2"(%0, %1) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

func.func private @nothing()

// -----

func.func @loop(%p: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %0:2 = stablehlo.while(%q = %p, %y = %x) : tensor<i1>, tensor<f32>
  cond {
    stablehlo.return %q : tensor<i1>
  } do {
    %z = stablehlo.sine %y : tensor<f32>
    stablehlo.return %p, %z : tensor<i1>, tensor<f32>
  }
  return %0#1 : tensor<f32>
}
