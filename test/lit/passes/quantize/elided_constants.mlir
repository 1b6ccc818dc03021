// A constant is respelled in another dialect only if its elements are there.
// RUN: quant-opt %s -quant-prepare-quantize | FileCheck %s -DOP=arith.constant
// RUN: quant-opt %s -stablehlo-prepare-quantize | FileCheck %s -DOP=stablehlo.constant

// CHECK-DAG: [[OP]] dense<1.0
// CHECK-DAG: %[[ELIDED:.+]] = "tf.Const"() <{value = dense_resource<__elided__>
// CHECK:     return {{.*}}, %[[ELIDED]]
func.func @main() -> (tensor<2xf32>, tensor<2xf32>) {
  %known = "tf.Const"() {value = dense<1.0> : tensor<2xf32>} : () -> tensor<2xf32>
  %elided = "tf.Const"() {value = dense_resource<__elided__> : tensor<2xf32>} : () -> tensor<2xf32>
  return %known, %elided : tensor<2xf32>, tensor<2xf32>
}
