// RUN: quant-opt %s -stablehlo-serialize=target=1.8.0 -emit-bytecode -o %t.mlirbc
// RUN: quant-opt %t.mlirbc -stablehlo-deserialize | FileCheck %s --implicit-check-not=is_stateful --implicit-check-not=tf_type
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.mlirbc --random-inputs --expect=%t.npy

// The shape is left in ops that tf.XlaCallModule can fold, and the data is left alone.
// CHECK:     module attributes {jax.uses_shape_polymorphism = true}
// CHECK:     @main({{.*}} attributes {tf._noinline = true}
// CHECK-NOT: {{gather|reduce|negate|abs|pad}}
// CHECK:     stablehlo.dynamic_reshape
// CHECK:     stablehlo.abs
func.func @main(%x: tensor<?x3xf32> {tf._shape = #tf_type.shape<?x3>}) -> tensor<?x?xf32> attributes {tf._noinline = true, tf.signature.is_stateful} {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<1xi32>
  %order = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
  %size = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  %rows = stablehlo.reshape %size : (tensor<i32>) -> tensor<1xi32>
  %shape = stablehlo.concatenate %rows, %three, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %count = stablehlo.reduce(%shape init: %one) applies stablehlo.multiply across dimensions = [0] : (tensor<2xi32>, tensor<i32>) -> tensor<i32>
  %negative = stablehlo.negate %count : tensor<i32>
  %positive = stablehlo.abs %negative : tensor<i32>
  %vector = stablehlo.reshape %positive : (tensor<i32>) -> tensor<1xi32>
  %row = stablehlo.pad %vector, %one, low = [1], high = [0], interior = [0] : (tensor<1xi32>, tensor<i32>) -> tensor<2xi32>
  %column = "stablehlo.gather"(%row, %order) {dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>} : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %0 = stablehlo.dynamic_reshape %x, %column : (tensor<?x3xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %1 = stablehlo.abs %0 : tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}
