// RUN: quant-opt %s -tf-region-control-flow-to-functional --verify-numerics -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: quant-opt %t.mlir -tf-functional-control-flow-to-regions --verify-numerics -o %t.regions.mlir
// RUN: FileCheck %s --check-prefix=REGIONS < %t.regions.mlir
// Regions that only call need no new functions.
// RUN: quant-opt %t.regions.mlir -tf-region-control-flow-to-functional | diff %t.mlir -
// RUN: quant-opt %t.mlir -tf-functional-to-executor-conversion --verify-numerics -o %t.graph.mlir
// RUN: FileCheck %s --check-prefix=GRAPH < %t.graph.mlir
// RUN: quant-opt %t.graph.mlir -tf-functional-to-executor-conversion | diff %t.graph.mlir -
// RUN: quant-opt %t.graph.mlir -tf-standard-pipeline --verify-numerics | FileCheck %s --check-prefix=CLEAN --implicit-check-not=tf_executor

// CHECK-LABEL: func private @tf.WhileRegion_body
// CHECK:         "tf.Const"() <{value = dense<1>
// CHECK:         %[[NEXT:.+]] = "tf.If"(%arg2, %arg1, %arg3) <{else_branch = @other, {{.*}}then_branch = @chosen}
// CHECK:         return %{{.+}}, %[[NEXT]], %arg2, %arg3
// CHECK-LABEL: func @main
// CHECK:         %[[LOOP:.+]]:4 = "tf.While"(%{{.+}}, %arg1, %arg0, %arg1) {{.*}}device = "cpu"
// CHECK:         return %[[LOOP]]#1
// REGIONS:       "tf.IfRegion"(%arg2)
// REGIONS-NEXT:    func.call @chosen(%arg1, %arg3)
// REGIONS:       "tf.WhileRegion"
// REGIONS:         func.call @tf.WhileRegion_cond
// GRAPH-LABEL: func @main
// GRAPH-NEXT:    tf_executor.graph
// GRAPH-NEXT:      tf_executor.island {
// CLEAN:       "tf.While"
func.func @main(%p: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %0:2 = "tf.WhileRegion"(%zero, %x) ({
  ^bb0(%i: tensor<i32>, %y: tensor<2xf32>):
    %more = "tf.LessEqual"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>, %y: tensor<2xf32>):
    %next = "tf.IfRegion"(%p) ({
      %sum = "tf.AddV2"(%y, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
      "tf.Yield"(%sum) : (tensor<2xf32>) -> ()
    }, {
      "tf.Yield"(%y) : (tensor<2xf32>) -> ()
    }) {is_stateless = true, _then_func_name = "chosen", _else_func_name = "other"} : (tensor<i1>) -> tensor<2xf32>
    %j = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "tf.Yield"(%j, %next) : (tensor<i32>, tensor<2xf32>) -> ()
  }) {is_stateless = true, device = "cpu"} : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
  return %0#1 : tensor<2xf32>
}
