// RUN: quant-opt %s -quant-convert-tpu-model-to-cpu | FileCheck %s

// CHECK-LABEL: @main
// CHECK-NEXT:  %[[A:.+]] = "tf.PartitionedCall"(%arg0) {{.*}}f = @on_tpu
// CHECK-NEXT:  %[[B:.+]] = "tf.PartitionedCall"(%[[A]]) {{.*}}f = @on_tpu
// CHECK-NEXT:  return %[[B]]
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %core = "tf.TPUOrdinalSelector"() : () -> tensor<?xi32>
  %0 = "tf.TPUPartitionedCall"(%x, %core) {f = @on_tpu} : (tensor<2xf32>, tensor<?xi32>) -> tensor<2xf32>
  %1 = "tf.BatchFunction"(%0) {f = @on_tpu, num_batch_threads = 1, max_batch_size = 8, batch_timeout_micros = 5, operandSegmentSizes = array<i32: 1, 0>} : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: private @on_tpu
// CHECK-NEXT:  %[[Y:.+]] = "tf.Tanh"(%arg0) :
// CHECK-NEXT:  return %[[Y]]
func.func private @on_tpu(%x: tensor<2xf32>) -> tensor<2xf32> {
  "tf.TPUReplicateMetadata"() {_tpu_replicate = "c", num_replicas = 1} : () -> ()
  %status = "tf.TPUCompilationResult"() : () -> tensor<!tf_type.string>
  %0 = "tf.TPUReplicatedInput"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Identity"(%0) {_tpu_replicate = "c"} : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.Tanh"(%1) {_tpu_replicate = "c"} : (tensor<2xf32>) -> tensor<2xf32>
  %3 = "tf.TPUReplicatedOutput"(%2) : (tensor<2xf32>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}

// CHECK-LABEL: @two_replicas_are_kept
// CHECK-NEXT:  "tf.TPUReplicatedInput"
func.func @two_replicas_are_kept(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.TPUReplicatedInput"(%x, %y) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
