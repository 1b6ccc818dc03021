// RUN: quant-opt %s -tf-executor-graph-pruning | FileCheck %s --implicit-check-not=tf.Unfetched
// RUN: quant-opt %s -tf-executor-graph-pruning=ops-to-preserve=tf.Unfetched | FileCheck %s --check-prefix=PRESERVE

// CHECK-LABEL: @data_and_control_keep_nodes
// CHECK:       "tf.Awaited"
// CHECK-NEXT:  "tf.Used"
// CHECK-NEXT:  "tf.Fetched"
// PRESERVE:    "tf.Unfetched"
func.func @data_and_control_keep_nodes() -> tensor<f32> {
  %y = tf_executor.graph {
    %awaited = tf_executor.island wraps "tf.Awaited"() : () -> ()
    %used:2 = tf_executor.island(%awaited) wraps "tf.Used"() : () -> tensor<f32>
    %unfetched = tf_executor.island wraps "tf.Unfetched"(%used#0) : (tensor<f32>) -> ()
    %fetched:2 = tf_executor.island wraps "tf.Fetched"(%used#0) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %fetched#0 : tensor<f32>
  }
  return %y : tensor<f32>
}

// CHECK-LABEL: @source_keeps_its_sink
// CHECK:       "tf.Step"
// CHECK-NEXT:  NextIteration.Sink
func.func @source_keeps_its_sink() -> tensor<f32> {
  %y = tf_executor.graph {
    %back:3 = tf_executor.NextIteration.Source : tensor<f32>
    %next:2 = tf_executor.island wraps "tf.Step"() : () -> tensor<f32>
    tf_executor.NextIteration.Sink[%back#1] %next#0 : tensor<f32>
    tf_executor.fetch %back#0 : tensor<f32>
  }
  return %y : tensor<f32>
}

// CHECK-LABEL: @main
// CHECK:       "tf.MayBeChosenLater"
func.func @main() {
  tf_executor.graph {
    %done = tf_executor.island wraps "tf.MayBeChosenLater"() : () -> ()
  }
  return
}

// CHECK-LABEL: @check_runs_without_a_user
// CHECK:       "tf.CheckNumerics"
func.func @check_runs_without_a_user(%x: tensor<f32>) {
  tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.CheckNumerics"(%x) {message = ""} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch
  }
  return
}
