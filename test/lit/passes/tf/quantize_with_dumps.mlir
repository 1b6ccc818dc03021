// DEFINE: %{type} =
// DEFINE: %{quantize} = quant-opt %s -quant-lift-quantizable-spots-as-functions \
// DEFINE:   -quant-add-dump-tensor-op=debugger_type=%{type} -quant-insert-custom-aggregation-ops=test-case=MIN_MAX \
// DEFINE:   | sed '/CustomAggregator/s/}> :/}> {min = -1.0 : f32, max = 1.0 : f32} :/' \
// DEFINE:   | quant-opt -quant-convert-tf-custom-aggregator-op-to-quant-stats -quant-quantize-composite-functions

// REDEFINE: %{type} = whole_model
// RUN: %{quantize} | FileCheck %s --check-prefixes=WHOLE,CHECK
// REDEFINE: %{type} = int_per_layer
// RUN: %{quantize} | FileCheck %s --check-prefixes=INT,CHECK
// REDEFINE: %{type} = float_per_layer
// RUN: %{quantize} -o %t.mlir | FileCheck %s

// With float_per_layer, the model's own results stay those of the float model.
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --random-inputs --log-dir=%t.dumps --expect=%t.npy --tolerance=1e-6

// WHOLE:      %[[Q:.+]] = "tf.PartitionedCall"{{.*}}@quantized_matmul_fn_1
// WHOLE:      %[[REAL:.+]] = "tf.PartitionedCall"(%[[Q]], {{.*}}@dequantize_i8
// WHOLE:      "tf.DumpTensor"(%[[REAL]])
// WHOLE:      "tf.Transpose"(%[[Q]]

// INT:        %[[Q:.+]] = "tf.PartitionedCall"{{.*}}@quantized_matmul_fn_1
// INT:        %[[TWIN:.+]] = "tf.PartitionedCall"(%arg0, {{.*}}@composite_matmul_fn_{{.}}_0
// INT:        "tf.DumpTensor"(%[[TWIN]]) {{.*}}"unquantized_tensor_data.pb"

// The twins are no layers of the model.
// CHECK:      MatMul 2/2
// CHECK-NOT:  stays in float
!T = tensor<2x2xf32>
func.func @main(%x: !T) -> !T {
  %w = "tf.Const"() {value = dense<[[0.7, -0.4], [0.2, 0.5]]> : !T} : () -> !T
  %swap = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.MatMul"(%x, %w) : (!T, !T) -> !T
  %1 = "tf.Transpose"(%0, %swap) : (!T, tensor<2xi32>) -> !T
  %2 = "tf.Squeeze"(%1) : (!T) -> !T
  %3 = "tf.MatMul"(%2, %w) : (!T, !T) -> !T
  return %3 : !T
}
