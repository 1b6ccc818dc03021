// What only a run can find is an error at its op.
// RUN: not quant-run %s --entry=division_by_zero 2>&1 | FileCheck %s --check-prefix=DIVISION
// RUN: not quant-run %s --entry=index_too_large 2>&1 | FileCheck %s --check-prefix=INDEX
// RUN: not quant-run %s --entry=shrunk_index 2>&1 | FileCheck %s --check-prefix=SHRUNK
// RUN: not quant-run %s --entry=axis_too_large 2>&1 | FileCheck %s --check-prefix=AXIS
// RUN: not quant-run %s --entry=endless_range 2>&1 | FileCheck %s --check-prefix=ENDLESS
// RUN: not quant-run %s --entry=endless_descent 2>&1 | FileCheck %s --check-prefix=DESCENT
// RUN: not quant-run %s --entry=wrong_equation 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: not quant-run %s --entry=unassigned 2>&1 | FileCheck %s --check-prefix=UNASSIGNED

!int = tensor<i32>
!pair = tensor<2xi32>
!any = tensor<*xi32>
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
