// RUN: quant-opt %s -tfr-decompose | FileCheck %s --check-prefix=CALLS
// RUN: quant-opt %s -tfr-decompose -tfr-rewrite-quantized-io -tfr-raise-to-tf | FileCheck %s

tfr.func @tf__smooth_(!tfr.tensor<T>, i64 {tfr.name = "width"}) -> !tfr.tensor<T> attributes {T}

tfr.func @tf__blur(%x: !tfr.tensor, %radius: i64 {tfr.name = "radius"}) -> !tfr.tensor {
  %width = arith.addi %radius, %radius : i64
  %raw = tfr.quant_raw_data(%x) : (!tfr.tensor) -> !tfr.tensor
  %y = tfr.call @tf__smooth(%raw, %width) : (!tfr.tensor, i64) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}

// CALLS-LABEL: func.func @signature_gives_no_shape
// CALLS-NEXT:    %[[WIDTH:.+]] = arith.constant 6 : i64
// CALLS-NEXT:    %[[X:.+]] = "tfr.cast"(%arg0)
// CALLS-NEXT:    %[[Y:.+]] = tfr.call @tf__smooth(%[[X]], %[[WIDTH]]) {device = "gpu"}
// CALLS-NEXT:    "tfr.cast"(%[[Y]]) : (!tfr.tensor) -> tensor<5xf32>
// CHECK-LABEL: func.func @signature_gives_no_shape
// CHECK-NEXT:    %[[Y:.+]] = "tf.Smooth"(%arg0) {device = "gpu", width = 6 : i64} : (tensor<5xf32>) -> tensor<*xf32>
// CHECK-NEXT:    %[[SHAPED:.+]] = "tf.EnsureShape"(%[[Y]])
// CHECK-NEXT:    return %[[SHAPED]]
func.func @signature_gives_no_shape(%x: tensor<5xf32>) -> tensor<5xf32> {
  %y = "tf.Blur"(%x) {radius = 3 : i32, device = "gpu"} : (tensor<5xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: func.func @quantized_becomes_integers(%arg0: tensor<5xui8>) -> tensor<5xui8>
// CHECK-NEXT:    "tf.Smooth"(%arg0) {width = 2 : i64} : (tensor<5xui8>) -> tensor<*xui8>
!q = tensor<5x!quant.uniform<u8:f32, 0.5:3>>
func.func @quantized_becomes_integers(%x: !q) -> !q {
  %y = "tf.Blur"(%x) {radius = 1} : (!q) -> !q
  return %y : !q
}

// CHECK-LABEL: func.func @undefined_op_is_kept
// CHECK-NEXT:    "tf.Sharpen"(%arg0)
func.func @undefined_op_is_kept(%x: tensor<5xf32>) -> tensor<5xf32> {
  %y = "tf.Sharpen"(%x) : (tensor<5xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}
