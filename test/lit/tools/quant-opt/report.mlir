// A report follows the module as comments, none of which is the marker of -split-input-file.
// DEFINE: %{opt} = quant-opt %s -quant-quantize-composite-functions
// RUN: %{opt} > %t && FileCheck %s < %t
// RUN: quant-opt %t -o %t.whole && quant-opt %t -split-input-file 2>&1 | diff - %t.whole

// CHECK:      func.func @main
// CHECK:      {{^}}//===-------- Quantization Summary
// CHECK-NEXT: {{^}}// Number of quantized layers
func.func @main() {
  return
}
