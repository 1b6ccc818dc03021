// RUN: quant-run %s --random-inputs --profile --output=/dev/null 2>&1 | FileCheck %s

// Each call of a function has its own rows, and what is folded has none.

// CHECK:      The times of one sample.
// CHECK:      ms share multiply-adds per ns layer
// CHECK:      % 1536 {{[0-9.]+}} tf.MatMul [3, 16] dense
// CHECK:      % 768 {{[0-9.]+}} tf.MatMul [3, 16] dense
// CHECK:      ms share multiply-adds per ns op (count)
// CHECK-NOT:  tf.Const
// CHECK:      % 2304 {{[0-9.]+}} tf.MatMul (2)
// CHECK-NOT:  tf.Const
// CHECK:      100.0% 2304 {{[0-9.]+}} all (4)
func.func @main(%x: tensor<3x32xf32>) -> tensor<*xf32> {
  %w = "tf.Const"() {value = dense<0.5> : tensor<32x16xf32>} : () -> tensor<32x16xf32>
  %v = "tf.Const"() {value = dense<0.5> : tensor<16x16xf32>} : () -> tensor<16x16xf32>
  %y = "tf.PartitionedCall"(%x, %w) {f = @layer} : (tensor<3x32xf32>, tensor<32x16xf32>) -> tensor<*xf32>
  %z = "tf.PartitionedCall"(%y, %v) {f = @layer} : (tensor<*xf32>, tensor<16x16xf32>) -> tensor<*xf32>
  return %z : tensor<*xf32>
}

func.func private @layer(%x: tensor<*xf32>, %w: tensor<*xf32>) -> tensor<*xf32> {
  %y = "tf.MatMul"(%x, %w) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32> loc("dense")
  return %y : tensor<*xf32>
}
