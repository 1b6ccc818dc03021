// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions \
// RUN:   -quant-prepare-quantize-drq=min-num-elements-for-weights=4 | FileCheck %s
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-prepare-quantize-drq \
// RUN:   --explain 2>&1 | FileCheck %s --check-prefix=FEW --implicit-check-not=quantfork

// FEW: weights of fewer than 1024 elements stay in float

// CHECK-LABEL: @layers_share_one_pair
// CHECK:       %[[FLOAT:.+]] = arith.constant dense<2.540000e+02>
// CHECK-NEXT:  %[[Q:.+]] = "quantfork.qcast"(%[[FLOAT]]) : {{.*}}<i8<-127:127>:f32, 2.000000e+00>>
// CHECK-NEXT:  %[[W:.+]] = "quantfork.dcast"(%[[Q]])
// CHECK-NEXT:  %[[A:.+]] = "tf.PartitionedCall"(%arg0, %[[W]])
// CHECK-NEXT:  %[[B:.+]] = "tf.PartitionedCall"(%[[A]], %[[W]])
// CHECK-NEXT:  "tf.AddV2"(%[[B]], %[[FLOAT]])
func.func @layers_share_one_pair(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<254.0> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tf.MatMul"(%0, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tf.AddV2"(%1, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// CHECK-LABEL: @ranges_are_dropped
// CHECK-NEXT:  return %arg0
func.func @ranges_are_dropped(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
