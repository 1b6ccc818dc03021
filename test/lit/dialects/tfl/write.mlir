// RUN: quant-opt %s --emit=tflite -o %t.tflite
// RUN: %python %S/Inputs/tflite.py list %t.tflite | FileCheck %s --check-prefix=FILE
// RUN: quant-opt %t.tflite -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s

// A code has the highest version that an op needs: for 4 bits, for int8, and for 4 bits again.
// FILE:      code 9 version 10
// FILE-NEXT: code 49 version 2
// FILE-NEXT: code 6 version 6
// Four bits are packed, the low half first. Equal constants share a buffer.
// FILE:      buffer f17208
// FILE-NOT:  buffer f17208

// CHECK: tfl.metadata = {TFLITE_METADATA = "a\00b"}
!q = !quant.uniform<i8:f32, 0.5:-3>
!w = !quant.uniform<i4:f32:0, {0.25, 0.125}>
module attributes {tfl.metadata = {TFLITE_METADATA = "a\00b", min_runtime_version = "1.5.0"}} {

// CHECK:      func.func @main(%arg0: tensor<?x3x!quant.uniform<i8:f32, 5.000000e-01:-3>>
// CHECK-SAME: index_path = ["image"]} loc("image"
// CHECK-SAME: index_path = ["output_0"]
// CHECK-SAME: exported_names = ["serving_default"]
// CHECK:      value = dense<{{\[\[}}1, -1, 2], [7, -8, 0]]> : tensor<2x3xi4>
// CHECK:      "tfl.fully_connected"{{.*}} loc("dense"
// CHECK:      "tfl.split"{{.*}}num_splits = 2{{.*}} loc(fused["halves"({{.*}}), "halves:1"
func.func @main(%x: tensor<?x3x!q> loc("image")) -> tensor<?x1x!q> {
  %w = "tfl.pseudo_qconst"() {value = dense<[[1, -1, 2], [7, -8, 0]]> : tensor<2x3xi4>} : () -> tensor<2x3x!w>
  %none = "tfl.no_value"() : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) : (tensor<?x3x!q>, tensor<2x3x!w>, none) -> tensor<?x2x!q> loc("dense")
  %axis = arith.constant dense<1> : tensor<i32>
  %a, %b = "tfl.split"(%axis, %y) : (tensor<i32>, tensor<?x2x!q>) -> (tensor<?x1x!q>, tensor<?x1x!q>) loc("halves")
  return %b : tensor<?x1x!q>
}

// CHECK: func.func @weights()
func.func @weights() -> tensor<2x3xf32> {
  %w = "tfl.pseudo_qconst"() {value = dense<[[1, -1, 2], [7, -8, 0]]> : tensor<2x3xi4>} : () -> tensor<2x3x!w>
  %real = "tfl.dequantize"(%w) : (tensor<2x3x!w>) -> tensor<2x3xf32>
  return %real : tensor<2x3xf32>
}

// CHECK: func.func @custom(
// CHECK: "tfl.custom"(%arg0) <{custom_code = "Mine", custom_option = #tfl<const_bytes : "0x76616C75650001020109010101062C022401">}>
func.func @custom(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tfl.custom"(%x) {custom_code = "Mine", custom_option = #tfl<const_bytes : "0x76616C75650001020109010101062C022401">} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK: func.func @strings()
// CHECK: dense<["", "two"]> : tensor<2x!tf_type.string>
func.func @strings() -> tensor<2x!tf_type.string> {
  %s = "tfl.pseudo_const"() {value = dense<["", "two"]> : tensor<2x!tf_type.string>} : () -> tensor<2x!tf_type.string>
  return %s : tensor<2x!tf_type.string>
}
}
