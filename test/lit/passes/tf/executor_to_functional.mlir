// RUN: quant-opt %s -tf-executor-to-functional-conversion=raise-control-flow=true \
// RUN:   -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: @ops_keep_their_order
// CHECK-NEXT:  %[[A:.+]] = "tf.First"(%arg0)
// CHECK-NEXT:  "tf.Second"()
// CHECK-NEXT:  %[[B:.+]] = "tf.Third"(%[[A]])
// CHECK-NEXT:  return %[[B]]
func.func @ops_keep_their_order(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %a, %first = tf_executor.island wraps "tf.First"(%x) : (tensor<f32>) -> tensor<f32>
    %b, %rest = tf_executor.island(%first) {
      "tf.Second"() : () -> ()
      %0 = "tf.Third"(%a) : (tensor<f32>) -> tensor<f32>
      tf_executor.yield %0 : tensor<f32>
    }
    tf_executor.fetch %b, %rest : tensor<f32>, !tf_executor.control
  }
  return %y : tensor<f32>
}

// -----

// CHECK-LABEL: @switch_becomes_if
// CHECK-NEXT:  %[[IF:.+]] = "tf.IfRegion"(%arg1)
// CHECK-NEXT:    %[[THEN:.+]] = "tf.Neg"(%arg0)
// CHECK-NEXT:    "tf.Yield"(%[[THEN]])
// CHECK-NEXT:  }, {
// CHECK-NEXT:    "tf.Yield"(%arg0)
// CHECK:       return %[[IF]]
func.func @switch_becomes_if(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %y = tf_executor.graph {
    %way:3 = tf_executor.Switch %x, %p : tensor<f32>
    %neg:2 = tf_executor.island wraps "tf.Neg"(%way#1) : (tensor<f32>) -> tensor<f32>
    %merged:3 = tf_executor.Merge %way#0, %neg#0 : tensor<f32>
    tf_executor.fetch %merged#0 : tensor<f32>
  }
  return %y : tensor<f32>
}

// -----

func.func @fetch_may_be_dead(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %y = tf_executor.graph {
    %way:3 = tf_executor.Switch %x, %p : tensor<f32>
    // expected-error @+1 {{it takes a value from within a branch or a loop}}
    tf_executor.fetch %way#1 : tensor<f32>
  }
  return %y : tensor<f32>
}

// -----

func.func @merge_of_two_conditions(%x: tensor<f32>, %p: tensor<i1>, %q: tensor<i1>) {
  tf_executor.graph {
    %one:3 = tf_executor.Switch %x, %p : tensor<f32>
    %other:3 = tf_executor.Switch %x, %q : tensor<f32>
    // expected-error @+1 {{it does not take one input from each branch of a Switch}}
    %merged:3 = tf_executor.Merge %one#0, %other#1 : tensor<f32>
  }
  return
}

// -----

func.func @frame_without_a_condition(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error @+1 {{no Switch on a LoopCond ends its loop}}
    %in:2 = tf_executor.Enter %x frame "f" : tensor<f32>
    %neg:2 = tf_executor.island wraps "tf.Neg"(%in#0) : (tensor<f32>) -> tensor<f32>
  }
  return
}

// -----

func.func @back_edge_without_a_merge() {
  tf_executor.graph {
    // expected-error @+1 {{only a Merge can take its value}}
    %back:3 = tf_executor.NextIteration.Source : tensor<f32>
    tf_executor.NextIteration.Sink [%back#1] %back#0 : tensor<f32>
  }
  return
}
