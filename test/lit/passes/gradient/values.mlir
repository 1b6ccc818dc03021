// Each part is a model, and a function that checks its gradient.
// RUN: split-file %s %t
// DEFINE: %{part} =
// DEFINE: %{check} = quant-opt %t/%{part}.mlir -quant-gradient | sed '/^module/d; /^}/d' \
// DEFINE:   | cat - %t/%{part}_test.mlir | quant-run - --entry=test
// REDEFINE: %{part} = quantized
// RUN: %{check}
// REDEFINE: %{part} = fake_quant
// RUN: %{check}
// REDEFINE: %{part} = kinks
// RUN: %{check}
// REDEFINE: %{part} = lists
// RUN: %{check}
// REDEFINE: %{part} = litert
// RUN: %{check}
// REDEFINE: %{part} = bounds
// RUN: %{check}

//--- quantized.mlir
// The levels reach from -2 to 1.5, and those of the product from -8 to 6.
!x = tensor<4x!quant.uniform<i8<-4:3>:f32, 0.5>>
!y = tensor<4x!quant.uniform<i8<-4:3>:f32, 2.0>>
func.func @main(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %q = mhlo.uniform_quantize %x : (tensor<4xf32>) -> !x
  %w = mhlo.constant() <{value = dense<[1, 1, 2, 3]> : tensor<4xi8>}> : () -> !y
  %p = mhlo.multiply %q, %w : (!x, !y) -> !y
  %0 = mhlo.uniform_dequantize %p : (!y) -> tensor<4xf32>
  %c = "quantfork.qcast"(%x) : (tensor<4xf32>) -> !x
  %1 = "quantfork.dcast"(%c) : (!x) -> tensor<4xf32>
  %d = quant.qcast %x : tensor<4xf32> to !x
  %2 = quant.dcast %d : !x to tensor<4xf32>
  %s = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (tensor<4xf32>) -> tensor<4xf32>
  %copy = mhlo.copy %s : tensor<4xf32>
  %3 = "quantfork.const_fake_quant"(%copy) {min = 0.0 : f32, max = 1.0 : f32, num_bits = 8} : (tensor<4xf32>) -> tensor<4xf32>
  return %0, %1, %2, %3 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
//--- quantized_test.mlir
func.func @test() {
  %x = stablehlo.constant dense<[-3.0, 0.3, -1.1, 1.4]> : tensor<4xf32>
  %one = stablehlo.constant dense<1.0> : tensor<4xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<4xf32>
  %product = call @main_gradient(%x, %one, %zero, %zero, %zero) : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_eq_const %product, dense<[0.0, 2.0, 4.0, 0.0]> : tensor<4xf32>
  %casts = call @main_gradient(%x, %zero, %one, %one, %one) : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_eq_const %casts, dense<[0.0, 3.0, 2.0, 2.0]> : tensor<4xf32>
  return
}

//--- fake_quant.mlir
func.func @main(%x: tensor<4xf32>, %min: tensor<f32>, %max: tensor<f32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = "tf.FakeQuantWithMinMaxVars"(%x, %min, %max) : (tensor<4xf32>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -6.0 : f32, max = 0.0 : f32} : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.QuantizeAndDequantizeV2"(%x, %min, %max) : (tensor<4xf32>, tensor<f32>, tensor<f32>) -> tensor<4xf32>
  return %0, %1, %2 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
//--- fake_quant_test.mlir
func.func @test() {
  %x = stablehlo.constant dense<[-3.0, 0.3, 2.0, 5.0]> : tensor<4xf32>
  %min = stablehlo.constant dense<-1.0> : tensor<f32>
  %max = stablehlo.constant dense<1.0> : tensor<f32>
  %a = stablehlo.constant dense<1.0> : tensor<4xf32>
  %b = stablehlo.constant dense<10.0> : tensor<4xf32>
  %c = stablehlo.constant dense<100.0> : tensor<4xf32>
  %0:3 = call @main_gradient(%x, %min, %max, %a, %b, %c) : (tensor<4xf32>, tensor<f32>, tensor<f32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<f32>, tensor<f32>)
  check.expect_eq_const %0#0, dense<[110.0, 101.0, 100.0, 100.0]> : tensor<4xf32>
  check.expect_eq_const %0#1, dense<1.0> : tensor<f32>
  check.expect_eq_const %0#2, dense<2.0> : tensor<f32>
  return
}

//--- kinks.mlir
func.func @main(%a: tensor<3xf32>, %b: tensor<3xf32>, %c: tensor<3xf32>, %d: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %0 = "tf.Relu"(%a) : (tensor<3xf32>) -> tensor<3xf32>
  %1 = "tf.StopGradient"(%b) : (tensor<3xf32>) -> tensor<3xf32>
  %2 = "tf.Softplus"(%c) : (tensor<3xf32>) -> tensor<3xf32>
  %root = "tf.Sqrt"(%d) : (tensor<3xf32>) -> tensor<3xf32>
  %positive = "tf.Greater"(%d, %0) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %3 = "tf.SelectV2"(%positive, %root, %d) : (tensor<3xi1>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %0, %1, %2, %3 : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}
//--- kinks_test.mlir
!v = tensor<3xf32>
func.func @test() {
  %x = stablehlo.constant dense<[-200.0, 0.0, 200.0]> : !v
  %g = stablehlo.constant dense<1.0> : !v
  %0:4 = call @main_gradient(%x, %x, %x, %x, %g, %g, %g, %g) : (!v, !v, !v, !v, !v, !v, !v, !v) -> (!v, !v, !v, !v)
  check.expect_eq_const %0#0, dense<[0.0, 0.0, 1.0]> : tensor<3xf32>
  check.expect_eq_const %0#1, dense<0.0> : tensor<3xf32>
  check.expect_almost_eq_const %0#2, dense<[0.0, 0.5, 1.0]> : tensor<3xf32>
  check.expect_eq_const %0#3, dense<1.0> : tensor<3xf32>
  return
}

//--- lists.mlir
// The running products of x.
!list = tensor<!tf_type.variant<tensor<f32>>>
func.func private @more(%i: tensor<i32>, %p: tensor<f32>, %in: !list, %out: !list) -> tensor<i1> {
  %n = "tf.TensorListLength"(%in) : (!list) -> tensor<i32>
  %0 = "tf.Less"(%i, %n) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @step(%i: tensor<i32>, %p: tensor<f32>, %in: !list, %out: !list) -> (tensor<i32>, tensor<f32>, !list, !list) {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %x = "tf.TensorListGetItem"(%in, %i, %scalar) : (!list, tensor<i32>, tensor<0xi32>) -> tensor<f32>
  %q = "tf.Mul"(%p, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %longer = "tf.TensorListSetItem"(%out, %i, %q) : (!list, tensor<i32>, tensor<f32>) -> !list
  %j = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %j, %q, %in, %longer : tensor<i32>, tensor<f32>, !list, !list
}
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %in = "tf.TensorListFromTensor"(%x, %scalar) : (tensor<3xf32>, tensor<0xi32>) -> !list
  %out = "tf.TensorListReserve"(%scalar, %three) : (tensor<0xi32>, tensor<i32>) -> !list
  %0:4 = "tf.While"(%zero, %one, %in, %out) {cond = @more, body = @step, is_stateless = true} : (tensor<i32>, tensor<f32>, !list, !list) -> (tensor<i32>, tensor<f32>, !list, !list)
  %y = "tf.TensorListStack"(%0#3, %scalar) : (!list, tensor<0xi32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
//--- lists_test.mlir
func.func @test() {
  %x = stablehlo.constant dense<[2.0, 3.0, 5.0]> : tensor<3xf32>
  %g = stablehlo.constant dense<1.0> : tensor<3xf32>
  %0 = call @main_gradient(%x, %g) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %0, dense<[19.0, 12.0, 6.0]> : tensor<3xf32>
  return
}

//--- litert.mlir
// The second unit is off, and the third beyond the range of the result. The ops that give the
// factor are on no path, so it does not matter that one is not lowered.
!x = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!w = tensor<3x2x!quant.uniform<i8:f32, 0.5>>
!y = tensor<1x3x!quant.uniform<i8:f32, 0.25>>
func.func @main(%x: tensor<1x2xf32>) -> tensor<1x3xf32> {
  %q = "tfl.quantize"(%x) : (tensor<1x2xf32>) -> !x
  %w = "tfl.pseudo_qconst"() {value = dense<[[2, 3], [-1, -5], [100, 100]]> : tensor<3x2xi8>} : () -> !w
  %none = "tfl.no_value"() : () -> none
  %y = "tfl.fully_connected"(%q, %w, %none) {fused_activation_function = "RELU"} : (!x, !w, none) -> !y
  %real = "tfl.dequantize"(%y) : (!y) -> tensor<1x3xf32>
  %buckets = "tfl.bucketize"(%real) {boundaries = [-2.0 : f32, -1.0 : f32]} : (tensor<1x3xf32>) -> tensor<1x3xi32>
  %two = "tfl.cast"(%buckets) : (tensor<1x3xi32>) -> tensor<1x3xf32>
  %0 = "tfl.mul"(%real, %two) : (tensor<1x3xf32>, tensor<1x3xf32>) -> tensor<1x3xf32>
  return %0 : tensor<1x3xf32>
}
//--- litert_test.mlir
func.func @test() {
  %x = stablehlo.constant dense<[[1.0, 2.0]]> : tensor<1x2xf32>
  %one = stablehlo.constant dense<1.0> : tensor<1x3xf32>
  %0 = call @main_gradient(%x, %one) : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<1x2xf32>
  check.expect_eq_const %0, dense<[[2.0, 3.0]]> : tensor<1x2xf32>
  return
}

//--- bounds.mlir
// A range, one that is empty, and two bounds on one side.
func.func @main(%a: tensor<5xf32>, %b: tensor<5xf32>, %c: tensor<5xf32>) -> (tensor<5xf32>, tensor<5xf32>, tensor<5xf32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<5xf32>
  %two = stablehlo.constant dense<2.0> : tensor<5xf32>
  %a1 = stablehlo.maximum %a, %zero : tensor<5xf32>
  %a2 = stablehlo.minimum %a1, %two : tensor<5xf32>
  %b1 = stablehlo.minimum %b, %zero : tensor<5xf32>
  %b2 = stablehlo.maximum %b1, %two : tensor<5xf32>
  %c1 = stablehlo.maximum %c, %two : tensor<5xf32>
  %c2 = stablehlo.maximum %c1, %zero : tensor<5xf32>
  return %a2, %b2, %c2 : tensor<5xf32>, tensor<5xf32>, tensor<5xf32>
}
//--- bounds_test.mlir
func.func @test() {
  %x = stablehlo.constant dense<[-1.0, 0.0, 1.0, 2.0, 3.0]> : tensor<5xf32>
  %one = stablehlo.constant dense<1.0> : tensor<5xf32>
  %0:3 = call @main_gradient(%x, %x, %x, %one, %one, %one) : (tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>) -> (tensor<5xf32>, tensor<5xf32>, tensor<5xf32>)
  check.expect_eq_const %0#0, dense<[0.0, 0.0, 1.0, 0.0, 0.0]> : tensor<5xf32>
  check.expect_eq_const %0#1, dense<0.0> : tensor<5xf32>
  check.expect_eq_const %0#2, dense<[0.0, 0.0, 0.0, 0.0, 1.0]> : tensor<5xf32>
  return
}
