// RUN: quant-opt %s -canonicalize | FileCheck %s

!vector = tensor<2xf32>
!matrix = tensor<2x2xf32>

// CHECK-LABEL: @the_device_and_internal_attributes_survive
// CHECK-NEXT: "tf.Sub"(%arg0, %arg1) {_kept, device = "cpu"}
func.func @the_device_and_internal_attributes_survive(%x: !vector, %y: !vector) -> !vector {
  %0 = "tf.Neg"(%y) : (!vector) -> !vector
  %1 = "tf.Add"(%x, %0) {T = f32, _kept, device = "cpu"} : (!vector, !vector) -> !vector
  return %1 : !vector
}

// CHECK-LABEL: @divisions_become_products
// CHECK: %[[QUARTER:.+]] = "tf.Const"() <{value = dense<2.500000e-01>
// CHECK: %[[SCALED:.+]] = "tf.Mul"(%arg0, %[[QUARTER]])
// CHECK: %[[ROOT:.+]] = "tf.Rsqrt"(%arg1)
// CHECK: "tf.Mul"(%[[SCALED]], %[[ROOT]])
func.func @divisions_become_products(%x: !vector, %y: !vector) -> !vector {
  %four = "tf.Const"() {value = dense<4.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.RealDiv"(%x, %four) : (!vector, tensor<f32>) -> !vector
  %1 = "tf.Sqrt"(%y) : (!vector) -> !vector
  %2 = "tf.Div"(%0, %1) : (!vector, !vector) -> !vector
  return %2 : !vector
}

// CHECK-LABEL: @clipping_becomes_relu6
// CHECK-NEXT: %[[Y:.+]] = "tf.Relu6"(%arg0)
// CHECK-NEXT: return %[[Y]]
func.func @clipping_becomes_relu6(%x: !vector) -> !vector {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %six = arith.constant dense<6.0> : tensor<f32>
  %0 = "tf.Minimum"(%x, %six) : (!vector, tensor<f32>) -> !vector
  %1 = "tf.Maximum"(%0, %zero) : (!vector, tensor<f32>) -> !vector
  return %1 : !vector
}

// CHECK-LABEL: @a_maximum_that_broadcasts_stays
// CHECK: "tf.Maximum"
func.func @a_maximum_that_broadcasts_stays(%x: !vector) -> !matrix {
  %zeros = arith.constant dense<0.0> : !matrix
  %0 = "tf.Maximum"(%x, %zeros) : (!vector, !matrix) -> !matrix
  return %0 : !matrix
}

// CHECK-LABEL: @only_integer_orders_are_inverted
// CHECK-NEXT: "tf.GreaterEqual"(%arg0, %arg0)
// CHECK-NEXT: "tf.Less"(%arg1, %arg1)
// CHECK-NEXT: "tf.LogicalNot"
func.func @only_integer_orders_are_inverted(%i: tensor<i32>, %f: tensor<f32>)
    -> (tensor<i1>, tensor<i1>) {
  %0 = "tf.Less"(%i, %i) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %1 = "tf.LogicalNot"(%0) : (tensor<i1>) -> tensor<i1>
  %2 = "tf.Less"(%f, %f) : (tensor<f32>, tensor<f32>) -> tensor<i1>
  %3 = "tf.LogicalNot"(%2) : (tensor<i1>) -> tensor<i1>
  return %1, %3 : tensor<i1>, tensor<i1>
}

// CHECK-LABEL: @old_ops_become_new_ones
// CHECK: "tf.MatMul"(%arg0, %arg0) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = true}>
// CHECK: "tf.BiasAdd"({{.*}}) <{data_format = "NHWC"}>
// CHECK: "tf.GatherV2"
// CHECK: "tf.ConcatV2"
func.func @old_ops_become_new_ones(%x: !matrix, %b: !vector, %i: tensor<2xi32>) -> tensor<4x2xf32> {
  %axis = arith.constant dense<0> : tensor<i32>
  %0 = "tf.BatchMatMul"(%x, %x) {adj_y = true} : (!matrix, !matrix) -> !matrix
  %1 = "tf.BiasAddV1"(%0, %b) : (!matrix, !vector) -> !matrix
  %2 = "tf.Gather"(%1, %i) : (!matrix, tensor<2xi32>) -> !matrix
  %3 = "tf.Concat"(%axis, %2, %x) : (tensor<i32>, !matrix, !matrix) -> tensor<4x2xf32>
  return %3 : tensor<4x2xf32>
}

// CHECK-LABEL: @reshapes_merge
// CHECK: %[[Y:.+]] = "tf.Reshape"(%arg0,
// CHECK-NEXT: return %[[Y]]
func.func @reshapes_merge(%x: !matrix) -> tensor<1x4xf32> {
  %flat = arith.constant dense<4> : tensor<1xi32>
  %0 = "tf.Reshape"(%x, %flat) : (!matrix, tensor<1xi32>) -> tensor<4xf32>
  %1 = "tf.Pack"(%0) : (tensor<4xf32>) -> tensor<1x4xf32>
  return %1 : tensor<1x4xf32>
}

// CHECK-LABEL: @known_conditions_pick_their_branch
// CHECK-NEXT: %[[A:.+]] = "tf.StatefulPartitionedCall"(%arg0) <{{.*}}f = @no}>
// CHECK-NEXT: %[[B:.+]] = "tf.Exp"(%[[A]])
// CHECK-NEXT: return %[[B]]
func.func @known_conditions_pick_their_branch(%x: !vector) -> !vector {
  %false = arith.constant dense<false> : tensor<i1>
  %0 = "tf.If"(%false, %x) {then_branch = @yes, else_branch = @no, is_stateless = false}
      : (tensor<i1>, !vector) -> !vector
  %1 = "tf.IfRegion"(%false) ({
    "tf.Yield"(%0) : (!vector) -> ()
  }, {
    %2 = "tf.Exp"(%0) : (!vector) -> !vector
    "tf.Yield"(%2) : (!vector) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !vector
  return %1 : !vector
}
func.func private @yes(!vector) -> !vector
func.func private @no(!vector) -> !vector
