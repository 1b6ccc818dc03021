// RUN: quant-opt %s -tf-executor-to-functional-conversion -split-input-file -verify-diagnostics | FileCheck %s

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

func.func @switch_is_refused(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{has no meaning outside of a graph}}
    %way:3 = tf_executor.Switch %x, %p : tensor<f32>
  }
  return
}
