// RUN: quant-opt %s -quant-insert-quantized-functions | FileCheck %s
// RUN: quant-opt %s -quant-insert-quantized-functions=target-opset=UNIFORM_QUANTIZED \
// RUN:   | FileCheck %s --check-prefix=UNIFORM --implicit-check-not=float_output --implicit-check-not=conv3d
// RUN: quant-opt %s -quant-insert-quantized-functions=quantization-method=drq \
// RUN:   | FileCheck %s --check-prefix=DRQ --implicit-check-not=conv3d --implicit-check-not=batch_matmul
// RUN: not quant-opt %s 2>&1 \
// RUN:   -quant-insert-quantized-functions='quantization-method=weight_only target-opset=UNIFORM_QUANTIZED' \
// RUN:   | FileCheck %s --check-prefix=NONE

// A second run adds nothing.
// RUN: quant-opt %s -quant-insert-quantized-functions -o %t
// RUN: quant-opt %t -quant-insert-quantized-functions | diff %t -

// CHECK:      func private @quantize_i8(tensor<f32>)
// CHECK:      func private @quantized_conv2d_with_bias_and_relu6_fn(
// CHECK-SAME:   %arg0: tensor<*xi8>, %arg1: tensor<*xi8>, %arg2: tensor<*xi32>, %arg3: tensor<*xf32>
// CHECK-SAME:   %arg10: tensor<*xi32>) -> tensor<*xi8>
// CHECK-SAME:   tf_quant.quantized_ops = ["Conv2D", "BiasAdd", "Relu6"]
// CHECK:      func private @quantized_matmul_with_reshape_and_bias_float_output_fn({{.*}}) -> tensor<*xf32>
// CHECK-SAME:   tf_quant.quantized_ops = ["MatMul", "Reshape", "BiasAdd"]
// CHECK-NOT:  @quantize_i8
// CHECK:      func private @dequantize_i8(
// CHECK:      func private @quantized_gather_hybrid_fn({{.*}}%arg4: tensor<*xi32>) -> tensor<*xf32>

// UNIFORM:    func private @quantized_matmul_with_relu_fn(%arg0: tensor<*x!tf_type.qint8>
// UNIFORM:    func private @quantize_i32({{.*}}) -> tensor<*x!tf_type.qint32>

// DRQ:        func private @quantized_matmul_fn(%arg0: tensor<*xf32>, %arg1: tensor<*xi8>, %arg2: tensor<*xf32>, %arg3: tensor<*xi32>) -> tensor<*xf32>
// DRQ:        func private @dequantize_i8(
// DRQ:        func private @quantized_gather_fn(

// NONE:       error: the op set UNIFORM_QUANTIZED has no weight-only functions
func.func private @quantize_i8(tensor<f32>)
