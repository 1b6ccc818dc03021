// RUN: quant-opt %s -inline | FileCheck %s

// CHECK-LABEL: @ops_inherit_the_device
// CHECK-NEXT:  "tf.Sin"(%arg0) {device = "/CPU:0"}
// CHECK-NEXT:  "tf.Cos"({{.*}}) {device = "/CPU:0"}
// CHECK-NEXT:  "tf.Tan"({{.*}}) {device = "/GPU:0"}
func.func @ops_inherit_the_device(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @body, device = "/CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: @call_without_device
// CHECK-NEXT:  "tf.Sin"(%arg0) :
func.func @call_without_device(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @body} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func private @body(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Cos"(%0) {device = ""} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.Tan"(%1) {device = "/GPU:0"} : (tensor<f32>) -> tensor<f32>
  return %2 : tensor<f32>
}

// CHECK-LABEL: @graph_stays_in_its_function
// CHECK-NEXT:  "tf.PartitionedCall"
func.func @graph_stays_in_its_function(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) {f = @graph} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func private @graph(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
    %1:2 = tf_executor.island wraps "tf.Cos"(%0#0) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %1#0 : tensor<f32>
  }
  return %y : tensor<f32>
}
