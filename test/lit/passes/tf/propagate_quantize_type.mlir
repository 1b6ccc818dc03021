// RUN: quant-opt %s -quant-propagate-quantize-type -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: for entry in gather product returned shifted; do \
// RUN:   quant-run %s --entry=$entry --random-inputs --output=%t.npy && \
// RUN:   quant-run %t.mlir --entry=$entry --random-inputs --expect=%t.npy --tolerance=1e-5 || exit 1; \
// RUN: done

// CHECK-LABEL: @gather
// CHECK:       %[[ROWS:.+]] = "tf.Gather"(%arg1, {{.*}} -> tensor<2x2xi8>
// CHECK:       %[[REAL:.+]] = "tf.PartitionedCall"(%[[ROWS]])
// CHECK:       "tf.AddV2"(%[[REAL]], %arg0)
func.func @gather(%x: tensor<2x2xf32>, %stored: tensor<2x2xi8>) -> tensor<2x2xf32> {
  %w = "tf.PartitionedCall"(%stored) {f = @composite_dequantize_uniform}
      : (tensor<2x2xi8>) -> tensor<2x2xf32>
  %rows = "tf.Const"() {value = dense<[1, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Gather"(%w, %rows) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %y = "tf.AddV2"(%0, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// The scale is applied to floats now, by a function that takes them.
// CHECK-LABEL: @product
// CHECK:       %[[SUMS:.+]] = "tf.XlaDotV2"(%arg0, %arg1)
// CHECK:       "tf.PartitionedCall"(%[[SUMS]]) {{.*}}f = @[[FOR_FLOATS:[a-z_0-9]+]]
func.func @product(%x: tensor<2x2xf32>, %stored: tensor<2x2xi8>) -> tensor<2x2xf32> {
  %w = "tf.PartitionedCall"(%stored) {f = @composite_dequantize_uniform}
      : (tensor<2x2xi8>) -> tensor<2x2xf32>
  %0 = "tf.XlaDotV2"(%x, %w) {dimension_numbers = "\0A\01\01\12\01\00", precision_config = ""}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "tf.Relu"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @returned
// CHECK:       %[[W:.+]] = "tf.PartitionedCall"
// CHECK:       "tf.XlaDotV2"(%arg0, %[[W]])
func.func @returned(%x: tensor<2x2xf32>, %stored: tensor<2x2xi8>) -> tensor<2x2xf32> {
  %w = "tf.PartitionedCall"(%stored) {f = @composite_dequantize_uniform}
      : (tensor<2x2xi8>) -> tensor<2x2xf32>
  %y = "tf.XlaDotV2"(%x, %w) {dimension_numbers = "\0A\01\01\12\01\00", precision_config = ""}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: @shifted
// CHECK:       %[[W:.+]] = "tf.PartitionedCall"
// CHECK:       "tf.XlaDotV2"(%arg0, %[[W]])
func.func @shifted(%x: tensor<2x2xf32>, %stored: tensor<2x2xi8>) -> tensor<2x2xf32> {
  %w = "tf.PartitionedCall"(%stored) {f = @composite_dequantize_uniform_}
      : (tensor<2x2xi8>) -> tensor<2x2xf32>
  %0 = "tf.XlaDotV2"(%x, %w) {dimension_numbers = "\0A\01\01\12\01\00", precision_config = ""}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = "tf.Relu"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK: private @[[FOR_FLOATS]](%arg0: tensor<*xf32>)
func.func private @composite_dequantize_uniform(%stored: tensor<*xi8>) -> tensor<*xf32> {
  %c = "tf.Const"() {value = dense<0.01> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Cast"(%stored) : (tensor<*xi8>) -> tensor<*xf32>
  %y = "tf.Mul"(%0, %c) : (tensor<*xf32>, tensor<f32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

func.func private @composite_dequantize_uniform_(%stored: tensor<*xi8>) -> tensor<*xf32> {
  %c = "tf.Const"() {value = dense<0.01> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Cast"(%stored) : (tensor<*xi8>) -> tensor<*xf32>
  %y = "tf.AddV2"(%0, %c) : (tensor<*xf32>, tensor<f32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
