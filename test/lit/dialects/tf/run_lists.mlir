// RUN: quant-run %s

// Tensor lists.
// The expected values come from TensorFlow 2.19.
func.func @main() {
  // Items that are not set read as zeros, in the shape of the others.
  %c0 = arith.constant dense<-1> : tensor<i32>
  %c1 = arith.constant dense<3> : tensor<i32>
  %0 = "tf.TensorListReserve"(%c0, %c1) : (tensor<i32>, tensor<i32>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %c2 = arith.constant dense<1> : tensor<i32>
  %c3 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %1 = "tf.TensorListSetItem"(%0, %c2, %c3) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>,
      tensor<2xf32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  %c4 = arith.constant dense<0> : tensor<i32>
  %2 = "tf.TensorListGetItem"(%1, %c4, %c0) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>,
      tensor<i32>) -> tensor<2xf32>
  check.expect_eq_const %2, dense<[0.0, 0.0]> : tensor<2xf32>
  %3 = "tf.TensorListStack"(%1, %c0) {num_elements = 3} : (tensor<!tf_type.variant<tensor<*xf32>>>,
      tensor<i32>) -> tensor<3x2xf32>
  check.expect_eq_const %3, dense<[[0.0, 0.0], [1.0, 2.0], [0.0, 0.0]]> : tensor<3x2xf32>
  %4 = "tf.TensorListElementShape"(%1) : (tensor<!tf_type.variant<tensor<*xf32>>>) -> tensor<i32>
  check.expect_eq_const %4, dense<-1> : tensor<i32>

  // The list that was set from stays as it was.
  %c5 = arith.constant dense<[2]> : tensor<1xi32>
  %5 = "tf.TensorListStack"(%0, %c5) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<1xi32>) ->
      tensor<3x2xf32>
  check.expect_eq_const %5, dense<[[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]]> : tensor<3x2xf32>

  // A list grows, and forgets what it loses in shrinking.
  %c6 = arith.constant dense<300> : tensor<i32>
  %c7 = arith.constant dense<[3.0, 4.0]> : tensor<2xf32>
  %6 = "tf.TensorListSetItem"(%1, %c6, %c7) {resize_if_index_out_of_bounds = true} :
      (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>, tensor<2xf32>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %7 = "tf.TensorListLength"(%6) : (tensor<!tf_type.variant<tensor<*xf32>>>) -> tensor<i32>
  check.expect_eq_const %7, dense<301> : tensor<i32>
  %c8 = arith.constant dense<[300, 44, 1]> : tensor<3xi32>
  %8 = "tf.TensorListGather"(%6, %c8, %c0) : (tensor<!tf_type.variant<tensor<*xf32>>>,
      tensor<3xi32>, tensor<i32>) -> tensor<3x2xf32>
  check.expect_eq_const %8, dense<[[3.0, 4.0], [0.0, 0.0], [1.0, 2.0]]> : tensor<3x2xf32>
  %c9 = arith.constant dense<2> : tensor<i32>
  %9 = "tf.TensorListResize"(%6, %c9) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %c10 = arith.constant dense<400> : tensor<i32>
  %10 = "tf.TensorListResize"(%9, %c10) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %c11 = arith.constant dense<[1, 300]> : tensor<2xi32>
  %11 = "tf.TensorListGather"(%10, %c11, %c5) : (tensor<!tf_type.variant<tensor<*xf32>>>,
      tensor<2xi32>, tensor<1xi32>) -> tensor<2x2xf32>
  check.expect_eq_const %11, dense<[[1.0, 2.0], [0.0, 0.0]]> : tensor<2x2xf32>

  // As a stack.
  %c12 = arith.constant dense<[-1]> : tensor<1xi32>
  %12 = "tf.EmptyTensorList"(%c12, %c9) : (tensor<1xi32>, tensor<i32>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %13 = "tf.TensorListPushBack"(%12, %c3) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<2xf32>)
      -> tensor<!tf_type.variant<tensor<*xf32>>>
  %c13 = arith.constant dense<[3.0]> : tensor<1xf32>
  %14 = "tf.TensorListPushBack"(%13, %c13) : (tensor<!tf_type.variant<tensor<*xf32>>>,
      tensor<1xf32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  %15 = "tf.TensorListElementShape"(%14) : (tensor<!tf_type.variant<tensor<*xf32>>>) ->
      tensor<1xi64>
  check.expect_eq_const %15, dense<[-1]> : tensor<1xi64>
  %c14 = arith.constant dense<> : tensor<0xi64>
  %16:2 = "tf.TensorListConcatV2"(%14, %c0, %c14) : (tensor<!tf_type.variant<tensor<*xf32>>>,
      tensor<i32>, tensor<0xi64>) -> (tensor<3xf32>, tensor<2xi64>)
  check.expect_eq_const %16#0, dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  check.expect_eq_const %16#1, dense<[2, 1]> : tensor<2xi64>
  %17:2 = "tf.TensorListPopBack"(%14, %c0) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>)
      -> (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<1xf32>)
  check.expect_eq_const %17#1, dense<[3.0]> : tensor<1xf32>
  %18 = "tf.TensorListStack"(%17#0, %c0) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>) ->
      tensor<1x2xf32>
  check.expect_eq_const %18, dense<[[1.0, 2.0]]> : tensor<1x2xf32>

  // From the rows of a tensor.
  %c15 = arith.constant dense<[[0.0, 0.0], [2.0, 4.0], [-4.0, -3.0]]> : tensor<3x2xf32>
  %19 = "tf.TensorListFromTensor"(%c15, %c5) : (tensor<3x2xf32>, tensor<1xi32>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %20 = "tf.TensorListGetItem"(%19, %c9, %c5) : (tensor<!tf_type.variant<tensor<*xf32>>>,
      tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  check.expect_eq_const %20, dense<[-4.0, -3.0]> : tensor<2xf32>
  %c16 = arith.constant dense<[[3.0, 4.0], [-2.0, -2.0]]> : tensor<2x2xf32>
  %c17 = arith.constant dense<[3, 0]> : tensor<2xi32>
  %21 = "tf.TensorListScatterIntoExistingList"(%19, %c16, %c17) :
      (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<2x2xf32>, tensor<2xi32>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %22 = "tf.TensorListStack"(%21, %c5) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<1xi32>) ->
      tensor<4x2xf32>
  check.expect_eq_const %22, dense<[[-2.0, -2.0], [2.0, 4.0], [-4.0, -3.0], [3.0, 4.0]]> :
      tensor<4x2xf32>
  %c18 = arith.constant dense<[3, 0, 1]> : tensor<3xi32>
  %23 = "tf.TensorListScatter"(%c15, %c18, %c5) : (tensor<3x2xf32>, tensor<3xi32>, tensor<1xi32>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %24 = "tf.TensorListStack"(%23, %c5) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<1xi32>) ->
      tensor<4x2xf32>
  check.expect_eq_const %24, dense<[[2.0, 4.0], [-4.0, -3.0], [0.0, 0.0], [0.0, 0.0]]> :
      tensor<4x2xf32>
  %c19 = arith.constant dense<[2, 0, 1]> : tensor<3xi32>
  %c20 = arith.constant dense<4> : tensor<i32>
  %25 = "tf.TensorListScatterV2"(%c15, %c19, %c5, %c20) : (tensor<3x2xf32>, tensor<3xi32>,
      tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  %26 = "tf.TensorListStack"(%25, %c5) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<1xi32>) ->
      tensor<4x2xf32>
  check.expect_eq_const %26, dense<[[2.0, 4.0], [-4.0, -3.0], [0.0, 0.0], [0.0, 0.0]]> :
      tensor<4x2xf32>
  %c21 = arith.constant dense<[-1, 2]> : tensor<2xi32>
  %c22 = arith.constant dense<[1, 2]> : tensor<2xi64>
  %27 = "tf.TensorListSplit"(%c15, %c21, %c22) : (tensor<3x2xf32>, tensor<2xi32>, tensor<2xi64>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %28 = "tf.TensorListGetItem"(%27, %c2, %c0) : (tensor<!tf_type.variant<tensor<*xf32>>>,
      tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  check.expect_eq_const %28, dense<[[2.0, 4.0], [-4.0, -3.0]]> : tensor<2x2xf32>
  %29 = "tf.TensorListResize"(%27, %c1) : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>) ->
      tensor<!tf_type.variant<tensor<*xf32>>>
  %c23 = arith.constant dense<[1, 2, 1]> : tensor<3xi64>
  %30:2 = "tf.TensorListConcatV2"(%29, %c0, %c23) : (tensor<!tf_type.variant<tensor<*xf32>>>,
      tensor<i32>, tensor<3xi64>) -> (tensor<4x2xf32>, tensor<3xi64>)
  check.expect_eq_const %30#0, dense<[[0.0, 0.0], [2.0, 4.0], [-4.0, -3.0], [0.0, 0.0]]> :
      tensor<4x2xf32>
  check.expect_eq_const %30#1, dense<[1, 2, 1]> : tensor<3xi64>
  return
}
