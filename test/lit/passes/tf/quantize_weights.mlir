// RUN: quant-opt %s -quant-quantize-weights -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: quant-run %s --entry=matmul --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=matmul --random-inputs --expect=%t.npy --tolerance=0.005
// RUN: quant-opt %s -quant-quantize-weights=min-num-elements-for-weights=5 | not grep xi8

// CHECK-LABEL: @matmul
// CHECK:       %[[STORED:.+]] = "tf.Const"{{.*}}[127, -50], [0, 30]]> : tensor<2x2xi8>
// CHECK:       %[[KEPT:.+]] = "tf.Identity"(%[[STORED]])
// CHECK:       %[[W:.+]] = "tf.PartitionedCall"(%[[KEPT]]) {{.*}}@composite_dequantize_uniform}
// CHECK:       "tf.MatMul"(%arg0, %[[W]])
// CHECK:       private @composite_dequantize_uniform(
// CHECK:       dense<{{0.0099+[0-9]*|1.0+e-02}}>
func.func @matmul(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.27, -0.5], [0.004, 0.3]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %y = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @addend_stays
// CHECK-NOT:   xi8
func.func @addend_stays(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.27, -0.5], [0.004, 0.3]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %y = "tf.AddV2"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @infinite_weights_stay
// CHECK-NOT:   xi8
func.func @infinite_weights_stay(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<0x7F800000> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %y = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @loop_state_stays
// CHECK-NOT:   xi8
func.func @loop_state_stays(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.27, -0.5], [0.004, 0.3]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %0:2 = "tf.While"(%x, %w) {cond = @never, body = @changes_weights, is_stateless = true}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>)
  return %0#0 : tensor<2x2xf32>
}

// CHECK-LABEL: @loop_weights
// CHECK:       f = @composite_dequantize_uniform_}
func.func @loop_weights(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = "tf.Const"() {value = dense<[[1.27, -0.5], [0.004, 0.3]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %0:2 = "tf.While"(%x, %w) {cond = @never, body = @keeps_weights, is_stateless = true}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>)
  return %0#0 : tensor<2x2xf32>
}

func.func private @changes_weights(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %y = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y, %y : tensor<2x2xf32>, tensor<2x2xf32>
}

func.func private @keeps_weights(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %y = "tf.MatMul"(%x, %w) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y, %w : tensor<2x2xf32>, tensor<2x2xf32>
}

func.func private @never(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<i1> {
  %y = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  return %y : tensor<i1>
}
