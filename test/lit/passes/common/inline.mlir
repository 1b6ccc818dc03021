// RUN: quant-opt %s -quant-inline -o %t.mlir && FileCheck %s --implicit-check-not=@negate < %t.mlir
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --random-inputs --expect=%t.npy --tolerance=0

// CHECK-LABEL: @main
// CHECK-NEXT:  %[[LOOSE:.+]] = "tf.Cast"(%arg0) {{.*}} -> tensor<*xf32>
// CHECK-NEXT:  %[[NEGATED:.+]] = "tf.Neg"(%[[LOOSE]])
// CHECK-NEXT:  %[[TIGHT:.+]] = "tf.Cast"(%[[NEGATED]]) {{.*}} -> tensor<4xf32>
// CHECK-NEXT:  %[[KEPT:.+]] = call @kept(%[[TIGHT]])
// CHECK-NEXT:  return %[[KEPT]]
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.PartitionedCall"(%x) {f = @negate} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = call @kept(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

func.func private @negate(%x: tensor<*xf32>) -> tensor<*xf32> {
  %y = "tf.Neg"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

func.func private @kept(%x: tensor<4xf32>) -> tensor<4xf32> attributes {tf._noinline = true} {
  return %x : tensor<4xf32>
}

// CHECK-LABEL: func.func @recursive
// CHECK-NEXT:  call @recursive
func.func @recursive() {
  call @recursive() : () -> ()
  return
}
