// RUN: quant-run %s
// RUN: quant-opt %s -tf-shape-inference -canonicalize | quant-run -
// RUN: quant-opt %s -tf-stablehlo | quant-run -

// Operands that are empty, long, or at the limits of their type.
// The expected values are those of TensorFlow 2.19.

!long = tensor<i64>
!bound = tensor<1xi64>
!one = tensor<1xi64>

func.func private @an_empty_batch_is_flattened() {
  %x = arith.constant dense<> : tensor<0x3x2xf32>
  %sizes = arith.constant dense<[0, -1]> : tensor<2xi32>
  %flat = "tf.Reshape"(%x, %sizes) : (tensor<0x3x2xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %shape = "tf.Shape"(%flat) : (tensor<?x?xf32>) -> tensor<2xi32>
  check.expect_eq_const %shape, dense<[0, 6]> : tensor<2xi32>
  return
}

func.func private @a_slice_ends_at_the_lowest_integer() {
  %x = stablehlo.iota dim = 0 : tensor<3xi32>
  %back = arith.constant dense<-1> : !bound
  %lowest = arith.constant dense<-9223372036854775808> : !bound
  %y = "tf.StridedSlice"(%x, %back, %lowest, %back)
      : (tensor<3xi32>, !bound, !bound, !bound) -> tensor<3xi32>
  check.expect_eq_const %y, dense<[2, 1, 0]> : tensor<3xi32>
  return
}

func.func private @a_range_of_large_integers_is_exact() {
  %start = arith.constant dense<1152921504606846976> : !long
  %limit = arith.constant dense<1152921504606846979> : !long
  %delta = arith.constant dense<2> : !long
  %y = "tf.Range"(%start, %limit, %delta) : (!long, !long, !long) -> tensor<2xi64>
  check.expect_eq_const %y, dense<[1152921504606846976, 1152921504606846978]> : tensor<2xi64>
  return
}

func.func private @a_split_has_many_parts() {
  %x = stablehlo.iota dim = 0 : tensor<34xi64>
  %sizes = arith.constant dense<1> : tensor<34xi32>
  %axis = arith.constant dense<0> : tensor<i32>
  %parts:34 = "tf.SplitV"(%x, %sizes, %axis) : (tensor<34xi64>, tensor<34xi32>, tensor<i32>) -> (
      !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one,
      !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one,
      !one, !one, !one, !one, !one, !one, !one, !one, !one, !one)
  check.expect_eq_const %parts#33, dense<33> : !one
  return
}

func.func @main() {
  call @an_empty_batch_is_flattened() : () -> ()
  call @a_slice_ends_at_the_lowest_integer() : () -> ()
  call @a_range_of_large_integers_is_exact() : () -> ()
  call @a_split_has_many_parts() : () -> ()
  return
}
