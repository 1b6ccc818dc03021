// Everything that stands in the way is reported before the first op runs.
// RUN: not quant-run %s 2>&1 | FileCheck %s --implicit-check-not=error:

func.func @main() {
  %one = arith.constant dense<1.0> : tensor<2xf32>
  check.expect_eq_const %one, dense<2.0> : tensor<2xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'tf.Const' op cannot be executed: its elements were elided
  %w = "tf.Const"() {value = dense_resource<__elided__> : tensor<2xf32>} : () -> tensor<2xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} elements of type f80 are not supported
  %c = arith.constant dense<1.0> : tensor<f80>
  call @called() : () -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} the module has no function @declared with a body
  call @declared() : () -> ()
  return
}

func.func private @declared()

func.func private @called() {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'tf.Unheard' op cannot be executed: it is not supported
  "tf.Unheard"() : () -> ()
  return
}

func.func private @never_called() {
  "tf.Unheard"() : () -> ()
  return
}
