// The expected values come from TensorFlow 2.19.
// RUN: quant-run %s

func.func @main() {
  call @elementwise() : () -> ()
  call @new_tensors_and_products() : () -> ()
  call @moving_elements() : () -> ()
  call @xla() : () -> ()
  return
}

func.func private @elementwise() {
  %x = arith.constant dense<[0.0, 2.0, -1.5]> : tensor<3xf32>
  %y = arith.constant dense<[0.0, 3.0, 0.5]> : tensor<3xf32>
  %0 = "tf.Xlogy"(%x, %y) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %0, dense<[0.0, 2.197225, 1.039721]> : tensor<3xf32>
  %y_2 = arith.constant dense<[-1.0, 3.0, 0.5]> : tensor<3xf32>
  %1 = "tf.Xlog1py"(%x, %y_2) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %1, dense<[0.0, 2.772589, -0.6081976]> : tensor<3xf32>
  %2 = "tf.ApproximateEqual"(%x, %y) <{tolerance = 1.5 : f32}> : (tensor<3xf32>, tensor<3xf32>) ->
      tensor<3xi1>
  check.expect_eq_const %2, dense<[true, true, false]> : tensor<3xi1>
  %x_2 = arith.constant dense<[0, 5, -1]> : tensor<3xi32>
  %3 = "tf.PopulationCount"(%x_2) : (tensor<3xi32>) -> tensor<3xui8>
  check.expect_eq_const %3, dense<[0, 2, 32]> : tensor<3xui8>
  %x1 = arith.constant dense<[16777216.0, 16777216.0]> : tensor<2xf32>
  %x2 = arith.constant dense<[0.0, 1000000000.0]> : tensor<2xf32>
  %4 = "tf.NextAfter"(%x1, %x2) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %4, dense<[16777215.0, 16777218.0]> : tensor<2xf32>
  return
}

func.func private @new_tensors_and_products() {
  %start = arith.constant dense<1.0> : tensor<f32>
  %stop = arith.constant dense<-2.0> : tensor<f32>
  %num = arith.constant dense<5> : tensor<i32>
  %0 = "tf.LinSpace"(%start, %stop, %num) : (tensor<f32>, tensor<f32>, tensor<i32>) -> tensor<5xf32>
  check.expect_almost_eq_const %0, dense<[1.0, 0.25, -0.5, -1.25, -2.0]> : tensor<5xf32>
  %num_2 = arith.constant dense<1> : tensor<i32>
  %1 = "tf.LinSpace"(%start, %stop, %num_2) : (tensor<f32>, tensor<f32>, tensor<i32>) ->
      tensor<1xf32>
  check.expect_almost_eq_const %1, dense<[1.0]> : tensor<1xf32>
  %a = arith.constant dense<[[-1.5, -1.75], [0.0, 2.0], [-0.75, 1.0]]> : tensor<3x2xf32>
  %b = arith.constant dense<[[0.25], [0.75], [-1.0]]> : tensor<3x1xf32>
  %2 = "tf.SparseMatMul"(%a, %b) <{transpose_a = true}> : (tensor<3x2xf32>, tensor<3x1xf32>) ->
      tensor<2x1xf32>
  check.expect_almost_eq_const %2, dense<[[0.375], [0.0625]]> : tensor<2x1xf32>
  return
}

func.func private @moving_elements() {
  %input = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>
  %shift = arith.constant dense<-5> : tensor<i32>
  %axis = arith.constant dense<-1> : tensor<i32>
  %0 = "tf.Roll"(%input, %shift, %axis) : (tensor<2x4xi32>, tensor<i32>, tensor<i32>) ->
      tensor<2x4xi32>
  check.expect_eq_const %0, dense<[[2, 3, 4, 1], [6, 7, 8, 5]]> : tensor<2x4xi32>
  %shift_2 = arith.constant dense<[1, 2, 1]> : tensor<3xi32>
  %axis_2 = arith.constant dense<[0, 1, 1]> : tensor<3xi32>
  %1 = "tf.Roll"(%input, %shift_2, %axis_2) : (tensor<2x4xi32>, tensor<3xi32>, tensor<3xi32>) ->
      tensor<2x4xi32>
  check.expect_eq_const %1, dense<[[6, 7, 8, 5], [2, 3, 4, 1]]> : tensor<2x4xi32>
  %indices = arith.constant dense<[[1], [1]]> : tensor<2x1xi32>
  %updates = arith.constant dense<[[9, 0, 7, 1], [2, 3, 8, 4]]> : tensor<2x4xi32>
  %2 = "tf.TensorScatterMax"(%input, %indices, %updates) : (tensor<2x4xi32>, tensor<2x1xi32>,
      tensor<2x4xi32>) -> tensor<2x4xi32>
  check.expect_eq_const %2, dense<[[1, 2, 3, 4], [9, 6, 8, 8]]> : tensor<2x4xi32>
  %3 = "tf.TensorScatterMin"(%input, %indices, %updates) : (tensor<2x4xi32>, tensor<2x1xi32>,
      tensor<2x4xi32>) -> tensor<2x4xi32>
  check.expect_eq_const %3, dense<[[1, 2, 3, 4], [2, 0, 7, 1]]> : tensor<2x4xi32>
  %4 = "tf.TensorScatterSub"(%input, %indices, %updates) : (tensor<2x4xi32>, tensor<2x1xi32>,
      tensor<2x4xi32>) -> tensor<2x4xi32>
  check.expect_eq_const %4, dense<[[1, 2, 3, 4], [-6, 3, -8, 3]]> : tensor<2x4xi32>
  %i = arith.constant dense<[1, 0]> : tensor<2xi32>
  %5 = "tf.InplaceUpdate"(%input, %i, %updates) : (tensor<2x4xi32>, tensor<2xi32>, tensor<2x4xi32>)
      -> tensor<2x4xi32>
  check.expect_eq_const %5, dense<[[2, 3, 8, 4], [9, 0, 7, 1]]> : tensor<2x4xi32>
  %data = arith.constant dense<[1.75, 1.0, 2.0, -0.5]> : tensor<4xf32>
  %segment_ids = arith.constant dense<[2, 0, -1, 2]> : tensor<4xi32>
  %num_segments = arith.constant dense<3> : tensor<i32>
  %6 = "tf.UnsortedSegmentMax"(%data, %segment_ids, %num_segments) : (tensor<4xf32>, tensor<4xi32>,
      tensor<i32>) -> tensor<3xf32>
  check.expect_almost_eq_const %6, dense<[1.0, -3.40282347e+38, 1.75]> : tensor<3xf32>
  %7 = "tf.UnsortedSegmentMin"(%data, %segment_ids, %num_segments) : (tensor<4xf32>, tensor<4xi32>,
      tensor<i32>) -> tensor<3xf32>
  check.expect_almost_eq_const %7, dense<[1.0, 3.40282347e+38, -0.5]> : tensor<3xf32>
  %8 = "tf.UnsortedSegmentProd"(%data, %segment_ids, %num_segments) : (tensor<4xf32>, tensor<4xi32>,
      tensor<i32>) -> tensor<3xf32>
  check.expect_almost_eq_const %8, dense<[1.0, 1.0, -0.875]> : tensor<3xf32>
  %9 = "tf.UnsortedSegmentSum"(%data, %segment_ids, %num_segments) : (tensor<4xf32>, tensor<4xi32>,
      tensor<i32>) -> tensor<3xf32>
  check.expect_almost_eq_const %9, dense<[1.0, 0.0, 1.25]> : tensor<3xf32>
  return
}

func.func private @xla() {
  %input = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>
  %padding_value = arith.constant dense<0> : tensor<i32>
  %padding_low = arith.constant dense<[0, -1]> : tensor<2xi32>
  %padding_high = arith.constant dense<[1, 0]> : tensor<2xi32>
  %padding_interior = arith.constant dense<[0, 1]> : tensor<2xi32>
  %0 = "tf.XlaPad"(%input, %padding_value, %padding_low, %padding_high, %padding_interior) :
      (tensor<2x4xi32>, tensor<i32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<3x6xi32>
  check.expect_eq_const %0, dense<[[0, 2, 0, 3, 0, 4], [0, 6, 0, 7, 0, 8], [0, 0, 0, 0, 0, 0]]> :
      tensor<3x6xi32>
  %start_indices = arith.constant dense<[1, 3]> : tensor<2xi32>
  %size_indices = arith.constant dense<[1, 2]> : tensor<2xi32>
  %1 = "tf.XlaDynamicSlice"(%input, %start_indices, %size_indices) : (tensor<2x4xi32>,
      tensor<2xi32>, tensor<2xi32>) -> tensor<1x2xi32>
  check.expect_eq_const %1, dense<[[7, 8]]> : tensor<1x2xi32>
  %update = arith.constant dense<[[-1, -2]]> : tensor<1x2xi32>
  %2 = "tf.XlaDynamicUpdateSlice"(%input, %update, %start_indices) : (tensor<2x4xi32>,
      tensor<1x2xi32>, tensor<2xi32>) -> tensor<2x4xi32>
  check.expect_eq_const %2, dense<[[1, 2, 3, 4], [5, 6, -1, -2]]> : tensor<2x4xi32>
  %3 = "tf.XlaReduce"(%input, %padding_value) <{dimensions_to_reduce = [1], reducer = @larger}> :
      (tensor<2x4xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %3, dense<[4, 8]> : tensor<2xi32>
  %base_dilations = arith.constant dense<[1, 1]> : tensor<2xi32>
  %padding = arith.constant dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>
  %4 = "tf.XlaReduceWindow"(%input, %padding_value, %size_indices, %size_indices, %base_dilations,
      %base_dilations, %padding) <{computation = @larger}> : (tensor<2x4xi32>, tensor<i32>,
      tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2x2xi32>) ->
      tensor<2x2xi32>
  check.expect_eq_const %4, dense<[[1, 3], [5, 7]]> : tensor<2x2xi32>
  %scatter_indices = arith.constant dense<[[3], [0]]> : tensor<2x1xi32>
  %updates = arith.constant dense<[[0, 20], [30, 0]]> : tensor<2x2xi32>
  %5 = "tf.XlaScatter"(%input, %scatter_indices, %updates) <{dimension_numbers =
      "\0A\01\01\12\01\01\1A\01\01\20\01", indices_are_sorted = false, update_computation =
      @larger}> : (tensor<2x4xi32>, tensor<2x1xi32>, tensor<2x2xi32>) -> tensor<2x4xi32>
  check.expect_eq_const %5, dense<[[30, 2, 3, 4], [5, 6, 7, 20]]> : tensor<2x4xi32>
  return
}

func.func private @larger(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
  %0 = "tf.Maximum"(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
