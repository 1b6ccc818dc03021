// What only a run can find is an error at its op.
// RUN: not quant-run %s --entry=division_by_zero 2>&1 | FileCheck %s --check-prefix=DIVISION
// RUN: not quant-run %s --entry=index_too_large 2>&1 | FileCheck %s --check-prefix=INDEX
// RUN: not quant-run %s --entry=shrunk_index 2>&1 | FileCheck %s --check-prefix=SHRUNK
// RUN: not quant-run %s --entry=axis_too_large 2>&1 | FileCheck %s --check-prefix=AXIS
// RUN: not quant-run %s --entry=endless_range 2>&1 | FileCheck %s --check-prefix=ENDLESS
// RUN: not quant-run %s --entry=endless_descent 2>&1 | FileCheck %s --check-prefix=DESCENT
// RUN: not quant-run %s --entry=wrong_equation 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: not quant-run %s --entry=unassigned 2>&1 | FileCheck %s --check-prefix=UNASSIGNED
// RUN: not quant-run %s --entry=negative_power 2>&1 | FileCheck %s --check-prefix=POWER
// RUN: not quant-run %s --entry=segment_too_large 2>&1 | FileCheck %s --check-prefix=SEGMENT
// RUN: not quant-run %s --entry=short_updates 2>&1 | FileCheck %s --check-prefix=UPDATES
// RUN: not quant-run %s --entry=unequal_terms 2>&1 | FileCheck %s --check-prefix=TERMS
// RUN: not quant-run %s --entry=reshaped_variable 2>&1 | FileCheck %s --check-prefix=RESHAPED
// RUN: not quant-run %s --entry=dot_by_rows 2>&1 | FileCheck %s --check-prefix=ROWS
// RUN: not quant-run %s --entry=convolution_by_samples 2>&1 | FileCheck %s --check-prefix=SAMPLES

!int = tensor<i32>
!pair = tensor<2xi32>
!any = tensor<*xi32>
!q = tensor<*x!tf_type.qint8>
!variable = tensor<!tf_type.resource<tensor<i32>>>

func.func @division_by_zero() -> !any {
  %zero = arith.constant dense<0> : !int
  %one = arith.constant dense<1> : !int
  // DIVISION: :[[@LINE+1]]:{{.*}} integer division by zero
  %0 = "tf.FloorDiv"(%one, %zero) : (!int, !int) -> !any
  return %0 : !any
}

func.func @index_too_large() -> !any {
  %two = arith.constant dense<2> : tensor<1xi32>
  %pair = arith.constant dense<[5, 6]> : !pair
  // INDEX: :[[@LINE+1]]:{{.*}} an index lies outside [2]
  %0 = "tf.GatherNd"(%pair, %two) : (!pair, tensor<1xi32>) -> !any
  return %0 : !any
}

func.func @shrunk_index() -> !any {
  %two = arith.constant dense<2> : tensor<1xi32>
  %pair = arith.constant dense<[5, 6]> : !pair
  // SHRUNK: :[[@LINE+1]]:{{.*}} index 2 is outside an axis of size 2
  %0 = "tf.StridedSlice"(%pair, %two, %two, %two) {shrink_axis_mask = 1}
      : (!pair, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> !any
  return %0 : !any
}

func.func @axis_too_large() -> !any {
  %one = arith.constant dense<1> : !int
  %pair = arith.constant dense<[5, 6]> : !pair
  // AXIS: :[[@LINE+1]]:{{.*}} needs an axis in [-1, 1), not 1
  %0 = "tf.Sum"(%pair, %one) : (!pair, !int) -> !any
  return %0 : !any
}

func.func @endless_range() -> !any {
  %zero = arith.constant dense<0> : !int
  %one = arith.constant dense<1> : !int
  // ENDLESS: :[[@LINE+1]]:{{.*}} cannot count from 0 to 1 in steps of 0
  %0 = "tf.Range"(%zero, %one, %zero) : (!int, !int, !int) -> !any
  return %0 : !any
}

func.func @endless_descent() -> !any {
  %zero = arith.constant dense<0> : !int
  %one = arith.constant dense<1> : !int
  // DESCENT: :[[@LINE+1]]:{{.*}} cannot count from 1 to 0 in steps of 0
  %0 = "tf.Range"(%one, %zero, %zero) : (!int, !int, !int) -> !any
  return %0 : !any
}

func.func @wrong_equation() -> !any {
  %pair = arith.constant dense<[5, 6]> : !pair
  // WRONG: :[[@LINE+1]]:{{.*}} the equation "ab->b" does not fit an operand of shape [2]
  %0 = "tf.Einsum"(%pair) {equation = "ab->b"} : (!pair) -> !any
  return %0 : !any
}

func.func @unassigned() -> !any {
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !variable
  // UNASSIGNED: :[[@LINE+1]]:{{.*}} nothing has been assigned to the variable 'v'
  %0 = "tf.ReadVariableOp"(%v) : (!variable) -> !any
  return %0 : !any
}

func.func @negative_power() -> !any {
  %x = arith.constant dense<[1, -1]> : !pair
  // POWER: :[[@LINE+1]]:{{.*}} an integer has no negative power
  %0 = "tf.Pow"(%x, %x) : (!pair, !pair) -> !any
  return %0 : !any
}

func.func @segment_too_large() -> !any {
  %x = arith.constant dense<[0, 2]> : !pair
  %n = arith.constant dense<2> : !int
  // SEGMENT: :[[@LINE+1]]:{{.*}} a segment id is not below the count of 2
  %0 = "tf.UnsortedSegmentSum"(%x, %x, %n) : (!pair, !pair, !int) -> !any
  return %0 : !any
}

func.func @short_updates() -> !any {
  %x = arith.constant dense<0> : tensor<2x3xi32>
  %i = arith.constant dense<[0, 1]> : !pair
  %u = arith.constant dense<1> : tensor<2x2xi32>
  // UPDATES: :[[@LINE+1]]:{{.*}} needs updates of the shape [2, 3], not [2, 2]
  %0 = "tf.TensorScatterAdd"(%x, %i, %u) : (tensor<2x3xi32>, !pair, tensor<2x2xi32>) -> !any
  return %0 : !any
}

func.func @unequal_terms() -> !any {
  %x = arith.constant dense<1> : !pair
  %y = arith.constant dense<1> : !int
  // TERMS: :[[@LINE+1]]:{{.*}} operand 1 must have the shape [2], not []
  %0 = "tf.AddN"(%x, %y) : (!pair, !int) -> !any
  return %0 : !any
}

func.func @reshaped_variable() -> !any {
  %v = "tf.VarHandleOp"() : () -> !variable
  %one = arith.constant dense<1> : !int
  %x = arith.constant dense<1> : !pair
  %0 = "tf.Cast"(%x) : (!pair) -> !any
  "tf.AssignVariableOp"(%v, %one) : (!variable, !int) -> ()
  // RESHAPED: :[[@LINE+1]]:{{.*}} has the shape [], not [2]
  "tf.AssignVariableOp"(%v, %0) {validate_shape = true} : (!variable, !any) -> ()
  return %0 : !any
}

func.func @dot_by_rows() {
  %ones = arith.constant dense<1> : tensor<2x2xi8>
  %x = "tf.Cast"(%ones) : (tensor<2x2xi8>) -> !q
  %scales = arith.constant dense<1.0> : tensor<2xf32>
  %zeros = arith.constant dense<0> : !pair
  %s = arith.constant dense<1.0> : tensor<f32>
  %z = arith.constant dense<0> : !int
  // ROWS: :[[@LINE+1]]:{{.*}} only the output features of its weights can have scales
  %0 = "tf.UniformQuantizedDot"(%x, %x, %scales, %zeros, %s, %z, %s, %z) {
      lhs_quantization_axis = 0,
      lhs_quantization_min_val = -128, lhs_quantization_max_val = 127,
      rhs_quantization_min_val = -128, rhs_quantization_max_val = 127,
      output_quantization_min_val = -999, output_quantization_max_val = 999}
      : (!q, !q, tensor<2xf32>, !pair, tensor<f32>, !int, tensor<f32>, !int) -> tensor<*x!tf_type.qint32>
  return
}

func.func @convolution_by_samples() {
  %ones = arith.constant dense<1> : tensor<2x2x2xi8>
  %x = "tf.Cast"(%ones) : (tensor<2x2x2xi8>) -> !q
  %scales = arith.constant dense<1.0> : tensor<2xf32>
  %zeros = arith.constant dense<0> : !pair
  %s = arith.constant dense<1.0> : tensor<f32>
  %z = arith.constant dense<0> : !int
  // SAMPLES: :[[@LINE+1]]:{{.*}} only the output features of its weights can have scales
  %0 = "tf.UniformQuantizedConvolution"(%x, %x, %scales, %zeros, %s, %z, %s, %z) {
      padding = "VALID", lhs_quantization_axis = 0,
      lhs_quantization_min_val = -128, lhs_quantization_max_val = 127,
      rhs_quantization_min_val = -128, rhs_quantization_max_val = 127,
      output_quantization_min_val = -999, output_quantization_max_val = 999}
      : (!q, !q, tensor<2xf32>, !pair, tensor<f32>, !int, tensor<f32>, !int) -> tensor<*x!tf_type.qint32>
  return
}

// RUN: not quant-run %s --entry=collapsed_slice 2>&1 | FileCheck %s --check-prefix=COLLAPSED
func.func @collapsed_slice() {
  %x = arith.constant dense<1.0> : tensor<2x2xf32>
  %start = arith.constant dense<0> : tensor<1xi32>
  %sizes = arith.constant dense<[1, 2]> : !pair
  // COLLAPSED: :[[@LINE+1]]:{{.*}} slices of the shape [1, 2] cannot be collapsed along axis 1
  %0 = "tf.XlaGather"(%x, %start, %sizes) {dimension_numbers = "\0A\01\00\12\01\01\1A\01\01", indices_are_sorted = false}
      : (tensor<2x2xf32>, tensor<1xi32>, !pair) -> tensor<*xf32>
  return
}
