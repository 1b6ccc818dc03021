// Other ways to write the same thing.
// RUN: quant-opt %s | FileCheck %s

// CHECK-LABEL: @attributes
// CHECK-SAME:  tensor<?xf32, #stablehlo.bounds<4>>
// CHECK-SAME:  any_order = #stablehlo.gather<offset_dims = [1], start_index_map = [0]>
// CHECK-SAME:  no_layout = #stablehlo.conv<raw input_batch_dimension = -1>
// CHECK-SAME:  raw = #stablehlo.conv<[f, b]x[i, ?, o]->[b, f]>
func.func private @attributes(tensor<?xf32, #stablehlo.type_extensions<bounds = [4]>>) attributes {
  any_order = #stablehlo.gather<index_vector_dim = 0, start_index_map = [0], offset_dims = [1],>,
  no_layout = #stablehlo.conv<raw input_batch_dimension = -1>,
  raw = #stablehlo.conv<raw input_batch_dimension = 1, kernel_output_feature_dimension = 2, output_feature_dimension = 1>
}

// CHECK-LABEL: @defaults_are_left_out
// CHECK-NEXT:  stablehlo.slice %arg0 [0:1, 0:1] :
// CHECK-NEXT:  stablehlo.cholesky %arg0 :
// CHECK-NEXT:  stablehlo.custom_call @f() : () -> ()
func.func @defaults_are_left_out(%x: tensor<2x2xf32>) {
  stablehlo.slice %x [0:1:1, 0:1] : (tensor<2x2xf32>) -> tensor<1x1xf32>
  stablehlo.cholesky %x, lower = false : tensor<2x2xf32>
  stablehlo.custom_call @f() {api_version = 1 : i32, has_side_effect = false} : () -> ()
  return
}

// CHECK-LABEL: @only_commutative_ops_are_applied
// CHECK-NEXT:  applies stablehlo.add
// CHECK-NEXT:  init: %arg1) across
// CHECK-NEXT:  reducer
func.func @only_commutative_ops_are_applied(%x: tensor<4xf32>, %init: tensor<f32>) {
  stablehlo.reduce(%x init: %init) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
   reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %r = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }
  stablehlo.reduce(%x init: %init) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
   reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %r = stablehlo.subtract %a, %b : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }
  return
}

// The custom form would give the result the operand's type.
// CHECK-LABEL: @a_loop_that_changes_types_stays_generic
// CHECK-NEXT:  "stablehlo.while"
func.func @a_loop_that_changes_types_stays_generic(%x: tensor<2xf32>, %p: tensor<i1>) {
  "stablehlo.while"(%x) ({
  ^bb0(%a: tensor<?xf32>):
    stablehlo.return %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<?xf32>):
    stablehlo.return %a : tensor<?xf32>
  }) : (tensor<2xf32>) -> tensor<?xf32>
  return
}

// CHECK-LABEL: @a_custom_call_takes_buffers
// CHECK-NEXT:  stablehlo.custom_call @fill(%arg0) : (memref<2xf32>) -> memref<2xf32>
func.func @a_custom_call_takes_buffers(%x: memref<2xf32>) -> memref<2xf32> {
  %y = "stablehlo.custom_call"(%x) {call_target_name = "fill"} : (memref<2xf32>) -> memref<2xf32>
  return %y : memref<2xf32>
}
