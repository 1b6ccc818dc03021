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

// CHECK-LABEL: @ops_run_where_the_call_did
// CHECK-NEXT:  "tf.Abs"(%arg0) {device = "/CPU:1"}
// CHECK-NEXT:  "tf.Sqrt"({{.*}}) {device = "/CPU:0"}
func.func @ops_run_where_the_call_did(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @root, device = "/CPU:1"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func private @root(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Sqrt"(%0) {device = "/CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}

// CHECK-LABEL: @dialects_forbid_it
// CHECK-NEXT:  "tf_device.cluster_func"
// CHECK-NEXT:  "tf.PartitionedCall"{{.*}}@graph
func.func @dialects_forbid_it(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf_device.cluster_func"(%x) {func = @root} : (tensor<f32>) -> tensor<f32>
  "tf.PartitionedCall"() {f = @graph} : () -> ()
  return %y : tensor<f32>
}

func.func private @graph() {
  tf_executor.graph {
    tf_executor.fetch
  }
  return
}
