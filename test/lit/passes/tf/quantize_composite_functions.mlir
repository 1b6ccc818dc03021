// DEFINE: %{quantize} = quant-opt %s -quant-lift-quantizable-spots-as-functions -quant-quantize-composite-functions
// RUN: %{quantize} | FileCheck %s --check-prefixes=TF,SUMMARY
// RUN: %{quantize}=target-opset=XLA | FileCheck %s --check-prefix=XLA
// RUN: %{quantize}=target-opset=UNIFORM_QUANTIZED | FileCheck %s --check-prefix=UNIFORM
// RUN: %{quantize}=quantization-method=weight_only | FileCheck %s --check-prefix=HYBRID

// The summary does not keep the output from being read again.
// RUN: %{quantize} | quant-opt | FileCheck %s --check-prefix=TF
// RUN: %{quantize} --emit-bytecode 2>%t | quant-opt | FileCheck %s --check-prefix=TF
// RUN: FileCheck %s --check-prefix=SUMMARY < %t
// RUN: %{quantize}=print-summary=false | not grep Summary

// RUN: not quant-opt %s -quant-insert-quantized-functions=target-opset=UNIFORM_QUANTIZED \
// RUN:   -quant-lift-quantizable-spots-as-functions -quant-quantize-composite-functions 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MIXED
// MIXED: error: {{.*}} cannot use the module's @quantize_i8: insert the functions of the same op set

// Two layers share their weights. Ties go away from zero.
// TF-LABEL:      func @main
// TF-DAG:        %[[W:.+]] = "tf.Const"() <{value = dense<{{..}}127, -3], [1, 0]]> : tensor<2x2xi8>
// TF-DAG:        %[[B:.+]] = "tf.Const"() <{value = dense<[2, -4]> : tensor<2xi32>
// TF-DAG:        %[[HALF:.+]] = "tf.Const"() <{value = dense<5.000000e-01> : tensor<f32>
// TF-DAG:        %[[LOWEST:.+]] = "tf.Const"() <{value = dense<-128> : tensor<i32>
// TF:            %[[X:.+]] = "tf.PartitionedCall"(%arg0, %[[HALF]], %[[LOWEST]]) {{.*}}@quantize_i8
// TF-NEXT:       %[[FIRST:.+]] = "tf.PartitionedCall"(%[[X]], %[[W]], %[[B]], %[[HALF]], %[[LOWEST]], {{.*}}@quantized_matmul_with_bias_and_relu_fn_0
// TF-NEXT:       %[[REAL:.+]] = "tf.PartitionedCall"(%[[FIRST]], {{.*}}@dequantize_i8
// TF-NEXT:       %[[SECOND:.+]] = "tf.PartitionedCall"(%[[FIRST]], %[[W]], {{.*}}@quantized_matmul_fn_0
// TF-NEXT:       %[[Y:.+]] = "tf.PartitionedCall"(%[[SECOND]], {{.*}}@dequantize_i8
// TF-NEXT:       return %[[Y]], %[[REAL]]
// TF-LABEL:      func private @quantized_matmul_fn_0(%arg0: tensor<1x2xi8>, %arg1: tensor<2x2xi8>
// TF:            "tf.MatMul"{{.*}}transpose_b = true{{.*}} -> tensor<*xi32>

// SUMMARY:       MatMul  2/2
// SUMMARY:       Number of quantized layers with quantized outputs: 2/2
// SUMMARY-NEXT:  Number of quantize layers added: 1
// SUMMARY-NEXT:  Number of dequantize layers added: 2

// The first layer has two calls, and still counts once.
// XLA:           %[[REAL:.+]] = "tf.PartitionedCall"{{.*}}@quantized_matmul_with_bias_and_relu_float_output_fn_0
// XLA-NEXT:      %[[FIRST:.+]] = "tf.PartitionedCall"{{.*}}@quantized_matmul_with_bias_and_relu_fn_0
// XLA-NEXT:      %[[Y:.+]] = "tf.PartitionedCall"(%[[FIRST]], {{.*}}@quantized_matmul_float_output_fn_0
// XLA-NEXT:      return %[[Y]], %[[REAL]]
// XLA:           MatMul  2/2
// XLA:           Number of quantized layers with quantized outputs: 1/2

// UNIFORM:       #tf_type<tensor_proto {{.*}} : tensor<2x2x!tf_type.qint8>
// UNIFORM-LABEL: func private @quantized_matmul_fn_0
// UNIFORM:       %[[W:.+]] = "tf.Transpose"(%arg1
// UNIFORM:       %[[SUMS:.+]] = "tf.UniformQuantizedDot"(%arg0, %[[W]]
// UNIFORM:       %[[Y:.+]] = "tf.UniformRequantize"(%[[SUMS]]
// UNIFORM:       return %[[Y]]

// HYBRID:        "tf.PartitionedCall"({{.*}}@quantized_matmul_with_bias_and_relu_fn_0
// HYBRID-SAME:   (tensor<1x2xf32>, tensor<2x2xi8>, tensor<2xf32>, tensor<f32>, tensor<i32>) -> tensor<1x2xf32>
!T = tensor<1x2xf32>
func.func @main(%x: !T) -> (!T, !T) {
  %w = "tf.Const"() {value = dense<[[127.0, -2.5], [0.5, 0.4]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %b = "tf.Const"() {value = dense<[1.0, -2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 127.5]> : tensor<2xf32>} : (!T) -> !T
  %1 = "tf.MatMul"(%0, %w) : (!T, tensor<2x2xf32>) -> !T
  %2 = "tf.BiasAdd"(%1, %b) : (!T, tensor<2xf32>) -> !T
  %3 = "tf.Relu"(%2) : (!T) -> !T
  %4 = "quantfork.stats"(%3) {layerStats = dense<[0.0, 510.0]> : tensor<2xf32>} : (!T) -> !T
  %5 = "tf.MatMul"(%4, %w) {transpose_b = true} : (!T, tensor<2x2xf32>) -> !T
  %6 = "quantfork.stats"(%5) {layerStats = dense<[0.0, 1020.0]> : tensor<2xf32>} : (!T) -> !T
  return %6, %4 : !T, !T
}
