// RUN: quant-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @constants_are_computed
// CHECK-NEXT: %[[C:.+]] = "tf.Const"() <{value = dense<[1.000000e+00, 4.000000e+00]> : tensor<2xf32>}> : () -> tensor<*xf32>
// CHECK-NEXT: return %[[C]]
func.func @constants_are_computed() -> tensor<*xf32> {
  %c = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %0 = "tf.Mul"(%c, %c) : (tensor<2xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @qints_become_a_tensor_proto
// CHECK-NEXT: "tf.Const"() <{value = #tf_type<tensor_proto
// CHECK-NEXT: return
func.func @qints_become_a_tensor_proto() -> tensor<2x!tf_type.qint8> {
  %c = arith.constant dense<[1, 2]> : tensor<2xi8>
  %0 = "tf.Cast"(%c) : (tensor<2xi8>) -> tensor<2x!tf_type.qint8>
  return %0 : tensor<2x!tf_type.qint8>
}

// Int8 weights would grow fourfold as i32, and only twofold as f16.
// CHECK-LABEL: @large_results_may_only_double
// CHECK-DAG: %[[HALVES:.+]] = "tf.Const"{{.*}}tensor<4096xf16>
// CHECK-DAG: %[[WORDS:.+]] = "tf.Cast"{{.*}}tensor<4096xi32>
// CHECK: return %[[HALVES]], %[[WORDS]]
func.func @large_results_may_only_double() -> (tensor<4096xf16>, tensor<4096xi32>) {
  %c = arith.constant dense<2> : tensor<4096xi8>
  %0 = "tf.Cast"(%c) : (tensor<4096xi8>) -> tensor<4096xf16>
  %1 = "tf.Cast"(%c) : (tensor<4096xi8>) -> tensor<4096xi32>
  return %0, %1 : tensor<4096xf16>, tensor<4096xi32>
}

// CHECK-LABEL: @identities_and_failures_stay
// CHECK: "tf.Identity"
// CHECK: "tf.Div"
func.func @identities_and_failures_stay() -> (tensor<i32>, tensor<i32>) {
  %zero = arith.constant dense<0> : tensor<i32>
  %0 = "tf.Identity"(%zero) : (tensor<i32>) -> tensor<i32>
  %1 = "tf.Div"(%zero, %zero) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0, %1 : tensor<i32>, tensor<i32>
}

// CHECK-LABEL: @ops_that_do_nothing_go
// CHECK-NEXT: return %arg0
func.func @ops_that_do_nothing_go(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %ones = arith.constant dense<1.0> : tensor<3xf32>
  %swap = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tf.AddV2"(%zero, %x) : (tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = "tf.Mul"(%0, %ones) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %2 = "tf.Neg"(%1) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = "tf.Neg"(%2) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %4 = "tf.Transpose"(%3, %swap) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %5 = "tf.Transpose"(%4, %swap) : (tensor<3x2xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %6 = "tf.Cast"(%5) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %6 : tensor<2x3xf32>
}

// CHECK-LABEL: @a_zero_that_might_broadcast_stays
// CHECK: %[[SUM:.+]] = "tf.AddV2"
// CHECK: return %[[SUM]]
func.func @a_zero_that_might_broadcast_stays(%x: tensor<?xf32>) -> tensor<?xf32> {
  %zeros = arith.constant dense<0.0> : tensor<3xf32>
  %0 = "tf.AddV2"(%x, %zeros) : (tensor<?xf32>, tensor<3xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @static_sizes_become_constants
// CHECK-DAG: %[[STATIC:.+]] = "tf.Const"() <{value = dense<3> : tensor<i32>}>
// CHECK-DAG: %[[DYNAMIC:.+]] = "tf.StridedSlice"
// CHECK: return %[[DYNAMIC]], %[[STATIC]]
func.func @static_sizes_become_constants(%x: tensor<?x3xf32>) -> (tensor<i32>, tensor<i32>) {
  %zero = arith.constant dense<0> : tensor<1xi32>
  %one = arith.constant dense<1> : tensor<1xi32>
  %shape = "tf.Shape"(%x) : (tensor<?x3xf32>) -> tensor<2xi32>
  %0 = "tf.StridedSlice"(%shape, %zero, %one, %one) {shrink_axis_mask = 1}
      : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  %1 = "tf.StridedSlice"(%shape, %one, %one, %one) {shrink_axis_mask = 1}
      : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  return %0, %1 : tensor<i32>, tensor<i32>
}

// CHECK-LABEL: @a_fill_is_a_splat_at_any_size
// CHECK-NEXT: dense<1.000000e+00> : tensor<90000x90000xf32>
func.func @a_fill_is_a_splat_at_any_size() -> tensor<*xf32> {
  %shape = arith.constant dense<90000> : tensor<2xi32>
  %one = arith.constant dense<1.0> : tensor<f32>
  %0 = "tf.Fill"(%shape, %one) : (tensor<2xi32>, tensor<f32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// Outside of its island, a constant would be no node of the graph.
// CHECK-LABEL: @constants_stay_in_their_island
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: tf_executor.island wraps "tf.Const"
func.func @constants_stay_in_their_island() {
  tf_executor.graph {
    %c, %0 = tf_executor.island wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    %1 = tf_executor.island wraps "tf.Novel"(%c) : (tensor<i32>) -> ()
    tf_executor.fetch %1 : !tf_executor.control
  }
  return
}
