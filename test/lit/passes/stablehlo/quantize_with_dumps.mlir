// Aggregators without ranges stand in for calibration: sed gives each the same one.
// DEFINE: %{type} =
// DEFINE: %{quantize} = quant-opt %s \
// DEFINE:   -stablehlo-lift-quantizable-spots-as-functions=specs=%S/Inputs/static_range.pbtxt \
// DEFINE:   -quant-add-dump-tensor-op='debugger_type=%{type} log_dir_path=%t.dumps' \
// DEFINE:   -quant-insert-custom-aggregation-ops \
// DEFINE:   | sed '/CustomAggregator/s/}>/}> {min = -4.0 : f32, max = 4.0 : f32}/' \
// DEFINE:   | quant-opt -quant-convert-tf-custom-aggregator-op-to-quant-stats \
// DEFINE:     -stablehlo-quantize-composite-functions -o %t.mlir

// REDEFINE: %{type} = whole_model
// RUN: %{quantize} && FileCheck %s --check-prefix=WHOLE < %t.mlir
// WHOLE:      %[[Y:.+]] = call @quantized_dot_general_fn
// WHOLE-NEXT: %[[REAL:.+]] = stablehlo.uniform_dequantize %[[Y]]
// WHOLE-NEXT: "tf.DumpTensor"(%[[REAL]])
// WHOLE-NEXT: %[[T:.+]] = stablehlo.transpose %[[Y]]
// WHOLE-NEXT: call @quantized_dot_general_fn{{.*}}(%[[T]],

// REDEFINE: %{type} = int_per_layer
// RUN: %{quantize} && FileCheck %s --check-prefix=INT < %t.mlir
// INT:      %[[Y:.+]] = call @quantized_dot_general_fn
// INT:      %[[TWIN:.+]] = call @composite_dot_general_fn{{.*}} : (tensor<2x2xf32>, tensor<2x2xf32>)
// INT-NEXT: "tf.DumpTensor"(%[[TWIN]]) {{.*}}"unquantized_tensor_data.pb"
// INT-NEXT: %[[T:.+]] = stablehlo.transpose %[[Y]]
// INT:      call @quantized_dot_general_fn{{.*}}(%[[T]],

// The float layers see no rounding at all, not even by the transpose.
// REDEFINE: %{type} = float_per_layer
// RUN: %{quantize} && FileCheck %s --check-prefix=FLOAT < %t.mlir
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --random-inputs --expect=%t.npy --tolerance=1e-6
// FLOAT: %[[TWIN:.+]] = call @composite_dot_general_fn
// FLOAT: %[[T:.+]] = stablehlo.transpose %[[TWIN]]
// FLOAT: %[[Q:.+]] = stablehlo.uniform_quantize %[[T]]
// FLOAT: call @quantized_dot_general_fn{{.*}}(%[[Q]],
// FLOAT: call @composite_dot_general_fn{{.*}}(%[[T]],

func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %v = stablehlo.constant dense<[[0.3, 0.7], [-0.2, 0.9]]> : tensor<2x2xf32>
  %w = stablehlo.constant dense<[[0.6, -0.1], [0.4, 0.8]]> : tensor<2x2xf32>
  %y = stablehlo.dot_general %x, %v, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %t = stablehlo.transpose %y, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %z = stablehlo.dot_general %t, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %z : tensor<2x2xf32>
}
