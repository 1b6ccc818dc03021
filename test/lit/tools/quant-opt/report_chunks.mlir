// Each report follows its own chunk, and the output splits as the input did.
// RUN: quant-opt %s -split-input-file -quant-quantize-composite-functions > %t
// RUN: FileCheck %s --implicit-check-not='{{^// ?---}}' < %t

// CHECK: func.func @first
// CHECK: Quantization Summary
// CHECK: {{^// -{5}$}}
// CHECK: func.func @second
// CHECK: Quantization Summary
func.func @first() { return }

// -----

func.func @second() { return }
