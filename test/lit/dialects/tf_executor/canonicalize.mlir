// RUN: quant-opt %s -canonicalize | FileCheck %s

// CHECK-LABEL: @one_island_needs_no_graph
// CHECK-NEXT:  %[[Y:.+]] = "tf.First"(%arg0)
// CHECK-NEXT:  return %[[Y]], %arg0
func.func @one_island_needs_no_graph(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %results:2 = tf_executor.graph {
    %y, %done = tf_executor.island wraps "tf.First"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %y, %x, %done : tensor<f32>, tensor<f32>, !tf_executor.control
  }
  return %results#0, %results#1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @nodes_that_order_nothing_go
// CHECK-NEXT:  tf_executor.graph
// CHECK-NEXT:  %[[FIRST:.+]] = tf_executor.island wraps "tf.First"(%arg0)
// CHECK-NEXT:  tf_executor.island(%[[FIRST]]) wraps "tf.Second"()
// CHECK-NEXT:  tf_executor.fetch
func.func @nodes_that_order_nothing_go(%x: tensor<f32>) {
  tf_executor.graph {
    %trigger = tf_executor.ControlTrigger {}
    %empty = tf_executor.island {}
    %same:2 = tf_executor.island { tf_executor.yield %x : tensor<f32> }
    %first = tf_executor.island(%trigger, %empty) wraps "tf.First"(%same#0) : (tensor<f32>) -> ()
    %relay = tf_executor.island(%first) {}
    %second = tf_executor.island(%relay) wraps "tf.Second"() : () -> ()
  }
  return
}
