// RUN: quant-opt %s -split-input-file -verify-diagnostics

func.func @elements_differ(%x: tensor<2xf32>, %y: tensor<2xi32>) {
  // expected-error @+1 {{needs one element type throughout}}
  %0 = "tf.Mul"(%x, %y) : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @no_broadcast(%x: tensor<2xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{cannot broadcast [2] with [3]}}
  %0 = "tf.AddV2"(%x, %y) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @broadcast_result(%x: tensor<2x1xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{gives tensor<2x3xf32> for these operands}}
  %0 = "tf.AddV2"(%x, %y) : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @unary_result(%x: tensor<2xf32>) {
  // expected-error @+1 {{gives tensor<2xf32> for these operands}}
  %0 = "tf.Relu"(%x) : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @no_floats(%x: tensor<2xi32>) {
  // expected-error @+1 {{a tensor of floats}}
  %0 = "tf.Exp"(%x) : (tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @softmax_of_scalar(%x: tensor<f32>) {
  // expected-error @+1 {{needs a rank of at least 1}}
  %0 = "tf.Softmax"(%x) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @bias_size(%x: tensor<1x2x3xf32>, %y: tensor<3xf32>) {
  // expected-error @+1 {{has 3 biases for 2 channels}}
  %0 = "tf.BiasAdd"(%x, %y) {data_format = "NCHW"}
      : (tensor<1x2x3xf32>, tensor<3xf32>) -> tensor<1x2x3xf32>
  return
}

// -----

func.func @unknown_padding(%x: tensor<*xf32>, %y: tensor<*xf32>) {
  // expected-error @+1 {{padding}}
  %0 = "tf.Conv2D"(%x, %y) {padding = "FULL", strides = [1, 1, 1, 1]}
      : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @zero_stride(%x: tensor<*xf32>, %y: tensor<*xf32>) {
  // expected-error @+1 {{strides must be between 1 and}}
  %0 = "tf.Conv2D"(%x, %y) {padding = "SAME", strides = [1, 0, 1, 1]}
      : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @missing_paddings(%x: tensor<*xf32>, %y: tensor<*xf32>) {
  // expected-error @+1 {{explicit_paddings must have 8 values}}
  %0 = "tf.Conv2D"(%x, %y) {padding = "EXPLICIT", strides = [1, 1, 1, 1]}
      : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @filter_channels(%x: tensor<1x4x4x3xf32>, %y: tensor<1x1x2x8xf32>) {
  // expected-error @+1 {{a filter for 2 channels does not fit an input with 3}}
  %0 = "tf.Conv2D"(%x, %y) {padding = "VALID", strides = [1, 1, 1, 1]}
      : (tensor<1x4x4x3xf32>, tensor<1x1x2x8xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @convolution_result(%x: tensor<1x4x4x3xf32>, %y: tensor<3x3x3x8xf32>) {
  // expected-error @+1 {{gives tensor<1x2x2x8xf32> for these operands}}
  %0 = "tf.Conv2D"(%x, %y) {padding = "VALID", strides = [1, 1, 1, 1]}
      : (tensor<1x4x4x3xf32>, tensor<3x3x3x8xf32>) -> tensor<1x4x4x8xf32>
  return
}

// -----

func.func @batch_sizes(%x: tensor<2x4x4xf32>, %y: tensor<3x4x4xf32>) {
  // expected-error @+1 {{cannot multiply}}
  %0 = "tf.BatchMatMulV2"(%x, %y) : (tensor<2x4x4xf32>, tensor<3x4x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @einsum_of_three(%x: tensor<f32>, %y: tensor<f32>, %z: tensor<f32>) {
  // expected-error @+1 {{needs one or two operands}}
  %0 = "tf.Einsum"(%x, %y, %z) {equation = ",,->"}
      : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @reshape_count(%x: tensor<6xf32>) {
  %y = arith.constant dense<[-1, 4]> : tensor<2xi32>
  // expected-error @+1 {{cannot reshape 6 elements to [-1, 4]}}
  %0 = "tf.Reshape"(%x, %y) : (tensor<6xf32>, tensor<2xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @two_open_sizes(%x: tensor<6xf32>) {
  %y = arith.constant dense<-1> : tensor<2xi32>
  // expected-error @+1 {{[-1, -1] is no shape}}
  %0 = "tf.Reshape"(%x, %y) : (tensor<6xf32>, tensor<2xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @no_permutation(%x: tensor<2x2xf32>) {
  %y = arith.constant dense<0> : tensor<2xi32>
  // expected-error @+1 {{names an axis twice}}
  %0 = "tf.Transpose"(%x, %y) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @concat_sizes(%x: tensor<2x2xf32>, %y: tensor<2x3xf32>) {
  %z = arith.constant dense<0> : tensor<i32>
  // expected-error @+1 {{cannot join}}
  %0 = "tf.ConcatV2"(%x, %y, %z) : (tensor<2x2xf32>, tensor<2x3xf32>, tensor<i32>) -> tensor<*xf32>
  return
}

// -----

func.func @pack_axis(%x: tensor<2xf32>) {
  // expected-error @+1 {{needs an axis in [-2, 2), not 2}}
  %0 = "tf.Pack"(%x) {axis = 2} : (tensor<2xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @unequal_parts(%y: tensor<3xf32>) {
  %x = arith.constant dense<0> : tensor<i32>
  // expected-error @+1 {{into 2 equal parts}}
  %0:2 = "tf.Split"(%x, %y) : (tensor<i32>, tensor<3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

func.func @slice_too_long(%x: tensor<3xf32>) {
  %y = arith.constant dense<2> : tensor<1xi32>
  %z = arith.constant dense<2> : tensor<1xi32>
  // expected-error @+1 {{does not fit into [3]}}
  %0 = "tf.Slice"(%x, %y, %z) : (tensor<3xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @slice_never_moves(%x: tensor<3xf32>, %y: tensor<1xi32>, %z: tensor<1xi32>) {
  %u = arith.constant dense<0> : tensor<1xi32>
  // expected-error @+1 {{has a stride of 0}}
  %0 = "tf.StridedSlice"(%x, %y, %z, %u)
      : (tensor<3xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xf32>
  return
}

// -----

func.func @empty_range(%x: tensor<f32>) {
  // expected-error @+1 {{needs a min below its max}}
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = 1.0 : f32, max = 1.0 : f32}
      : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @one_bit(%x: tensor<f32>) {
  // expected-error @+1 {{needs from 2 to 16 bits}}
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {num_bits = 1} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @bounds_per_channel(%x: tensor<3xf32>, %y: tensor<2xf32>, %z: tensor<2xf32>) {
  // expected-error @+1 {{for 3 channels}}
  %0 = "tf.FakeQuantWithMinMaxVarsPerChannel"(%x, %y, %z)
      : (tensor<3xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @scales_without_axis(%x: tensor<2xf32>, %y: tensor<2xf32>, %z: tensor<2xi32>) {
  // expected-error @+1 {{needs a rank of 0 for operand 1}}
  %0 = "tf.UniformQuantize"(%x, %y, %z) {quantization_min_val = -128, quantization_max_val = 127}
      : (tensor<2xf32>, tensor<2xf32>, tensor<2xi32>) -> tensor<2x!tf_type.qint8>
  return
}

// -----

func.func @untyped_variable() {
  // expected-error @+1 {{must give the variable's type}}
  %0 = "tf.VarHandleOp"() : () -> tensor<!tf_type.resource>
  return
}

// -----

func.func @missing_callee() {
  // expected-error @+1 {{calls @absent, but the module has no such function}}
  %0 = "tf.PartitionedCall"() {f = @absent} : () -> tensor<f32>
  return
}

// -----

func.func @too_few() {
  // expected-error @+1 {{passes 0 arguments to @f, which takes 1}}
  %0 = "tf.PartitionedCall"() {f = @f} : () -> tensor<f32>
  return
}
func.func private @f(tensor<f32>) -> tensor<f32>

// -----

func.func @branch_result(%x: tensor<i1>) {
  // expected-error @+1 {{has a branch that gives tensor<i32> for value 0}}
  %0 = "tf.If"(%x) {then_branch = @f, else_branch = @f, is_stateless = true}
      : (tensor<i1>) -> tensor<f32>
  return
}
func.func private @f() -> tensor<i32>

// -----

func.func @loop_changes_shape(%x: tensor<2xf32>) {
  // expected-error @+1 {{has a body that gives tensor<3xf32> for value 0}}
  %0 = "tf.While"(%x) {cond = @c, body = @b, is_stateless = true}
      : (tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func private @c(tensor<2xf32>) -> tensor<i1>
func.func private @b(tensor<2xf32>) -> tensor<3xf32>

// -----

func.func @saver_operands(%x: tensor<f32>) {
  // expected-error @+1 {{a histogram for each of its 1 ids}}
  "tf.CalibrationStatisticsSaver"(%x) {ids = ["a"], calibration_methods = [1 : i32],
      output_file_path = "a.pb"} : (tensor<f32>) -> ()
  return
}
