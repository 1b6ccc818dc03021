// Modules that verify, but that a pass cannot take, are left alone or refused at their op.
// RUN: split-file %s %t
// DEFINE: %{check} = FileCheck %s --implicit-check-not='invalid IR'

// RUN: not quant-opt %t/uniform.mlir -quant-convert-tf-quant-ops-to-mhlo 2>&1 | %{check} --check-prefix=UNIFORM
// UNIFORM: error: 'tf.UniformQuantize' op has no counterpart with these types
//--- uniform.mlir
func.func @main(%x: tensor<2xf64>) -> tensor<2x!tf_type.qint8> {
  %scale = "tf.Const"() {value = dense<0.125> : tensor<f64>} : () -> tensor<f64>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.UniformQuantize"(%x, %scale, %zero) {quantization_max_val = 127, quantization_min_val = -128}
      : (tensor<2xf64>, tensor<f64>, tensor<i32>) -> tensor<2x!tf_type.qint8>
  return %0 : tensor<2x!tf_type.qint8>
}

// RUN: quant-opt %t/tpu.mlir -quant-convert-tpu-model-to-cpu | %{check} --check-prefix=TPU
// TPU: "tf.TPUReplicatedInput"
//--- tpu.mlir
func.func @main(%x: tensor<1x1xf32>) -> tensor<1xf32> {
  %0 = "tf.TPUReplicatedInput"(%x) : (tensor<1x1xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}

// RUN: quant-opt %t/batch_stride.mlir -quant-normalize-layers | %{check} --check-prefix=STRIDE
// STRIDE: "tf.Conv2DBackpropInput"
//--- batch_stride.mlir
func.func @main(%x: tensor<1x2x2x1xf32>) -> tensor<1x4x4x1xf32> {
  %filter = "tf.Const"() {value = dense<0.5> : tensor<2x2x1x1xf32>} : () -> tensor<2x2x1x1xf32>
  %sizes = "tf.Const"() {value = dense<[1, 4, 4, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %0 = "tf.Conv2DBackpropInput"(%sizes, %filter, %x) {padding = "VALID", strides = [2, 2, 2, 1]}
      : (tensor<4xi32>, tensor<2x2x1x1xf32>, tensor<1x2x2x1xf32>) -> tensor<1x4x4x1xf32>
  return %0 : tensor<1x4x4x1xf32>
}

// RUN: not quant-opt %t/gather.mlir -tf-shape-inference=input-arg-shapes=2:2 2>&1 | %{check} --check-prefix=GIVEN
// GIVEN: error: 'func.func' op the users of argument 0 cannot take a tensor<2xf32>
//--- gather.mlir
func.func @main(%x: tensor<*xf32>, %at: tensor<2xi32>) -> tensor<*xf32> {
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.GatherV2"(%x, %at, %axis) : (tensor<*xf32>, tensor<2xi32>, tensor<i32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// RUN: not quant-opt %t/custom.mlir -tfl-parse-stablehlo-ops 2>&1 | %{check} --check-prefix=CUSTOM
// CUSTOM: error: 'tfl.custom' op carries an invalid op: 'stablehlo.add' op
//--- custom.mlir
func.func @main(%x: tensor<2xf32>, %y: tensor<3xf32>) -> tensor<2xf32> {
  %0 = "tfl.custom"(%x, %y) {custom_code = "stablehlo.add", custom_option = #tfl<const_bytes : "0x00000100002401">}
      : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// RUN: quant-opt %t/call.mlir -inline | %{check} --check-prefix=CALL
// RUN: quant-opt %t/call.mlir -quant-inline | %{check} --check-prefix=CALL
// CALL: "tf.PartitionedCall"
//--- call.mlir
func.func @main(%x: tensor<1xf32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) {f = @scalar} : (tensor<1xf32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @scalar(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// RUN: not quant-opt %t/sizes.mlir -stablehlo-refine-shapes 2>&1 | %{check} --check-prefix=SIZES
// SIZES: sizes.mlir:4:8: error: the refined shapes do not fit each other: 'stablehlo.dynamic_iota' op
//--- sizes.mlir
func.func @main() -> tensor<1xi32> {
  %two = stablehlo.constant dense<2> : tensor<1xi64>
  %four = stablehlo.add %two, %two : tensor<1xi64>
  %0 = stablehlo.dynamic_iota %four, dim = 0 : (tensor<1xi64>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// RUN: quant-opt %t/norm.mlir -quant-prepare-lifting --verify-numerics | %{check} --check-prefix=NORM
// NORM: "tf.Mul"(%arg0, {{.*}} : (tensor<1x2x3x3xf32>, tensor<2x1x1xf32>)
//--- norm.mlir
func.func @main(%x: tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32> {
  %v = "tf.Const"() {value = dense<[0.5, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y:6 = "tf.FusedBatchNormV3"(%x, %v, %v, %v, %v) {data_format = "NCDHW", is_training = false}
      : (tensor<1x2x3x3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>)
      -> (tensor<1x2x3x3xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return %y#0 : tensor<1x2x3x3xf32>
}

// RUN: quant-opt %t/clip.mlir -quant-convert-tf-quant-ops-to-mhlo | %{check} --check-prefix=CLIP
// CLIP: chlo.broadcast_minimum {{.*}} array<i64: 1>
//--- clip.mlir
!q = !tf_type.qint32
func.func @main(%x: tensor<2x2x!q>, %low: tensor<!q>, %high: tensor<1x!q>, %scale: tensor<f32>, %zero: tensor<i32>) -> tensor<2x2x!q> {
  %0 = "tf.UniformQuantizedClipByValue"(%x, %low, %high, %scale, %zero) {quantization_max_val = 99, quantization_min_val = -99}
      : (tensor<2x2x!q>, tensor<!q>, tensor<1x!q>, tensor<f32>, tensor<i32>) -> tensor<2x2x!q>
  return %0 : tensor<2x2x!q>
}

// RUN: quant-opt %t/column.mlir -tfl-to-tf | %{check} --check-prefix=COLUMN
// COLUMN: "tf.BiasAdd"
//--- column.mlir
!x = tensor<1x2x!quant.uniform<i16:f32, 0.5>>
!w = tensor<2x2x!quant.uniform<i8:f32:0, {0.25, 0.5}>>
func.func @main(%x: !x, %w: !w, %bias: tensor<2x1xi64>) -> !x {
  %y = "tfl.fully_connected"(%x, %w, %bias) : (!x, !w, tensor<2x1xi64>) -> !x
  return %y : !x
}
