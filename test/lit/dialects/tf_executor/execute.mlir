// A graph gives the same result as plain ops, before and after the passes that change its form.
// RUN: quant-run %s --entry=plain --random-inputs --output=%t.npy
// RUN: quant-run %s --entry=graph --random-inputs --expect=%t.npy
// RUN: quant-opt %s -tf-executor-graph-pruning | quant-run - --entry=graph --random-inputs --expect=%t.npy
// RUN: quant-opt %s -tf-executor-to-functional-conversion | quant-run - --entry=graph --random-inputs --expect=%t.npy

func.func @plain(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tf.Sub"(%0, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

func.func @graph(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = tf_executor.graph {
    %tanh:2 = tf_executor.island wraps "tf.Tanh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    %unfetched:2 = tf_executor.island wraps "tf.Neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    %sub:2 = tf_executor.island(%tanh#1) {
      %0 = "tf_device.launch"() ({
        %1 = "tf.Sub"(%tanh#0, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
        tf_device.return %1 : tensor<4xf32>
      }) {device = "/CPU:0"} : () -> tensor<4xf32>
      tf_executor.yield %0 : tensor<4xf32>
    }
    tf_executor.fetch %sub#0, %sub#1 : tensor<4xf32>, !tf_executor.control
  }
  return %y : tensor<4xf32>
}
