// RUN: not quant-run %s --random-inputs --composite-library=%S/Inputs/faulty.mlir 2>&1 \
// RUN:   | FileCheck %s
// RUN: not quant-opt %s -quant-expand-composite-ops --composite-library=%S/Inputs/faulty.mlir 2>&1 \
// RUN:   | grep "'tf.Scale' op cannot be expanded: @tf__scale needs the attribute 'by'"

!t = tensor<2x2xf32>
func.func @main(%x: !t) {
  // CHECK: :[[@LINE+1]]:{{.*}} no tfr.func @tf__absent defines it
  %0 = "tf.Absent"(%x) : (!t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} @tf__scale needs the attribute 'by'
  %1 = "tf.Scale"(%x) : (!t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} @tf__scale has no parameter for the attribute 'offset'
  %2 = "tf.Scale"(%x) {by = 2.0, offset = 1.0} : (!t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} @tf__scale needs f32 for its argument by
  %3 = "tf.Scale"(%x) {by = "two"} : (!t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} @tf__scale does not fit an op of 2 operands and 1 results
  %4 = "tf.Scale"(%x, %x) {by = 2.0} : (!t, !t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} its definition gives tensor<2x2xf32> for tensor<4xf32>
  %5 = "tf.Scale"(%x) {by = 2.0} : (!t) -> tensor<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} call each other without end
  %6 = "tf.Forever"(%x) : (!t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} --max-inlined-ops raises the limit
  %7 = "tf.LongLoop"(%x) : (!t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} @tf__tahn is neither defined nor a TF op
  %8 = "tf.Misspelt"(%x) : (!t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} gets true, but tfr.names does not say which attribute
  %9 = "tf.Unnamed"(%x) : (!t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} needs the attribute 'padding'
  %10 = "tf.NoPadding"(%x) : (!t) -> !t
  // CHECK: :[[@LINE+1]]:{{.*}} at an index that is out of range
  %11 = "tf.Third"(%x, %x) : (!t, !t) -> !t
  return
}
