// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions-drq \
// RUN:   -quant-quantize-composite-functions='quantization-method=drq target-opset=UNIFORM_QUANTIZED' \
// RUN:   | FileCheck %s

// The payload ends in "} } int_val: -127".
// CHECK-LABEL: @equal_weights_are_stored_once
// CHECK:       tensor_proto : "0x{{[0-9A-F]+}}7D207D20696E745F76616C3A202D313237"> : tensor<3x2x!tf_type.qint8>
func.func @equal_weights_are_stored_once(%x: tensor<1x3xf32>) -> tensor<1x2xf32> {
  %w = "tf.Const"() {value = dense<-2.0> : tensor<3x2xf32>} : () -> tensor<3x2xf32>
  %y = "tf.MatMul"(%x, %w) : (tensor<1x3xf32>, tensor<3x2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
