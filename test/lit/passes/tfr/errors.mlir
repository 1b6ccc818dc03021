// RUN: split-file %s %t
// RUN: not quant-opt %t/op.mlir -tfr-decompose -o %t/out.mlir 2>&1 | FileCheck %s --check-prefix=OP
// RUN: not quant-opt %t/call.mlir -tfr-raise-to-tf -o %t/out.mlir 2>&1 | FileCheck %s --check-prefix=CALL
// RUN: not quant-opt %t/io.mlir -tfr-rewrite-quantized-io -o %t/out.mlir 2>&1 | FileCheck %s --check-prefix=IO
// RUN: not test -e %t/out.mlir

// A test that expects the errors sees the rest.
// RUN: quant-opt %t/op.mlir -tfr-decompose -verify-diagnostics | FileCheck %s --check-prefix=REST

// OP: op.mlir:6:8: error:
// OP: op.mlir:11:8: error:
// CALL: call.mlir:3:8: error:
// IO: error: 'func.func' op keeps its quantized argument 0
// IO: error: 'func.return' op keeps its quantized operand 0
// REST-LABEL: @second
// REST-NEXT:    "tf.Same"(%arg0)
// REST-NOT:     "tf.Same"

//--- op.mlir
tfr.func @tf__same(%x: !tfr.tensor) -> !tfr.tensor {
  tfr.return %x : !tfr.tensor
}
func.func @first(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{radius}}
  %y = "tf.Same"(%x) {radius = 1} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func @second(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{radius}}
  %y = "tf.Same"(%x) {radius = 2} : (tensor<2xf32>) -> tensor<2xf32>
  %z = "tf.Same"(%y) : (tensor<2xf32>) -> tensor<2xf32>
  return %z : tensor<2xf32>
}

//--- call.mlir
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tfr.cast"(%x) : (tensor<2xf32>) -> !tfr.tensor
  %1 = tfr.call @tf__relu(%0, %0) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  %2 = "tfr.cast"(%1) : (!tfr.tensor) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}

//--- io.mlir
!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
func.func @main(%x: !q) -> !q {
  return %x : !q
}
