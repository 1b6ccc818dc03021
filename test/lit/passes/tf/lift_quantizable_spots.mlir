// RUN: quant-opt %s -split-input-file -quant-lift-quantizable-spots-as-functions | FileCheck %s
// RUN: quant-opt %s -split-input-file -quant-lift-quantizable-spots-as-functions -quant-lift-quantizable-spots-as-functions | FileCheck %s

!image = tensor<1x4x4x2xf32>

// CHECK-LABEL: @whole_fusion
// CHECK:       %[[Y:.+]] = "tf.PartitionedCall"(%arg0, %arg1, %arg2)
// CHECK-SAME:    f = @composite_conv2d_with_bias_and_relu6_fn_1}> {_tfl_quant_trait = "fully_quantizable"}
// CHECK-NEXT:  return %[[Y]]
// CHECK:       private @composite_conv2d_with_bias_and_relu6_fn_1{{.*}} {tf_quant.composite_function}
// Attributes at their default are written out, since attr_map refers to them.
// CHECK-NEXT:  %[[CONV:.+]] = "tf.Conv2D"(%arg0, %arg1) <{dilations = [1, 1, 1, 1]
// CHECK-SAME:    attr_map = "0:strides,1:use_cudnn_on_gpu,2:padding,3:explicit_paddings,4:dilations"
// CHECK-NEXT:  %[[SUM:.+]] = "tf.BiasAdd"(%[[CONV]], %arg2)
// CHECK-NEXT:  %[[RELU:.+]] = "tf.Relu6"(%[[SUM]])
// CHECK-NEXT:  return %[[RELU]]
func.func @whole_fusion(%x: !image, %w: tensor<1x1x2x2xf32>, %bias: tensor<2xf32>) -> !image {
  %conv = "tf.Conv2D"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<1x1x2x2xf32>) -> !image
  %sum = "tf.BiasAdd"(%conv, %bias) : (!image, tensor<2xf32>) -> !image
  %y = "tf.Relu6"(%sum) : (!image) -> !image
  return %y : !image
}

// -----

!image = tensor<1x2x2x2xf32>

// CHECK-LABEL: @channels_first
// CHECK-NEXT:  %[[CONV:.+]] = "tf.Conv2D"(%arg0, %arg1)
// CHECK-NEXT:  %[[CALL:.+]] = "tf.PartitionedCall"(%[[CONV]], %arg1){{.*}} @composite_conv2d_fn_1
// CHECK-NEXT:  "tf.BiasAdd"(%[[CALL]], %arg2)
func.func @channels_first(%x: !image, %w: tensor<1x1x2x2xf32>, %bias: tensor<2xf32>) -> !image {
  %a = "tf.Conv2D"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<1x1x2x2xf32>) -> !image
  %b = "tf.Conv2D"(%a, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<1x1x2x2xf32>) -> !image
  %y = "tf.BiasAdd"(%b, %bias) {data_format = "NCHW"} : (!image, tensor<2xf32>) -> !image
  return %y : !image
}

// -----

// CHECK-LABEL: @bias_after_reshape
// CHECK-NEXT:  %[[CALL:.+]] = "tf.PartitionedCall"(%arg0, %arg0, %arg1, %arg2){{.*}} @composite_matmul_with_reshape_and_bias_fn_1
// CHECK-NEXT:  "tf.Relu"(%[[CALL]])
// One value in two places stays two arguments, which may get different scales.
// CHECK:       %[[PRODUCT:.+]] = "tf.MatMul"(%arg0, %arg1)
// CHECK-NEXT:  %[[SHAPED:.+]] = "tf.Reshape"(%[[PRODUCT]], %arg3)
// CHECK-NEXT:  "tf.BiasAdd"(%[[SHAPED]], %arg2)
func.func @bias_after_reshape(%x: tensor<2x2xf32>, %bias: tensor<2xf32>, %shape: tensor<3xi32>) -> tensor<*xf32> {
  %product = "tf.MatMul"(%x, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %shaped = "tf.Reshape"(%product, %shape) : (tensor<2x2xf32>, tensor<3xi32>) -> tensor<*xf32>
  %sum = "tf.BiasAdd"(%shaped, %bias) : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
  %y = "tf.Relu"(%sum) : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

!t = tensor<2x2xf32>

// Functions count in the order of their names, ops from the last, and taken names are skipped.
// CHECK-LABEL: func @second
// CHECK-NEXT:  @composite_matmul_fn_4
// CHECK-LABEL: func @first
// CHECK-NEXT:  @composite_matmul_fn_3
// CHECK-NEXT:  @composite_matmul_fn_1
func.func @second(%x: !t) -> !t {
  %y = "tf.MatMul"(%x, %x) : (!t, !t) -> !t
  return %y : !t
}
func.func @first(%x: !t) -> !t {
  %y = "tf.MatMul"(%x, %x) : (!t, !t) -> !t
  %z = "tf.MatMul"(%y, %x) : (!t, !t) -> !t
  return %z : !t
}
func.func private @composite_matmul_fn_2()

// -----

!t = tensor<2x2xf32>

// CHECK-LABEL: @einsum_and_gather
// CHECK:       @composite_einsum_fn_1
// CHECK-NEXT:  "tf.Einsum"
// CHECK-NEXT:  @composite_gather_fn_1
// CHECK-NEXT:  "tf.GatherV2"(%arg0
func.func @einsum_and_gather(%x: !t, %ids: tensor<2xi32>) -> (!t, !t, !t, !t) {
  %table = "tf.Const"() {value = dense<1.0> : !t} : () -> !t
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.Einsum"(%x, %x) {equation = "ab,bc->ac"} : (!t, !t) -> !t
  %b = "tf.Einsum"(%x, %x) {equation = "...b,bc->...c"} : (!t, !t) -> !t
  %c = "tf.GatherV2"(%table, %ids, %axis) : (!t, tensor<2xi32>, tensor<i32>) -> !t
  %d = "tf.GatherV2"(%x, %ids, %axis) : (!t, tensor<2xi32>, tensor<i32>) -> !t
  return %a, %b, %c, %d : !t, !t, !t, !t
}
