// The products of our own quantized functions all become XLA's, with the very same results.
// RUN: quant-opt %S/library_results.mlir -quant-lift-quantizable-spots-as-functions \
// RUN:   -quant-quantize-composite-functions='target-opset=XLA enable-per-channel-quantization' \
// RUN:   -symbol-dce -inline -o %t.inlined.mlir
// RUN: sed 's/^module {/module attributes {tf.versions = {producer = 1 : i32}} {/' %t.inlined.mlir \
// RUN:   | quant-opt -tf-shape-inference -canonicalize -o %t.casts.mlir
// RUN: quant-opt %t.casts.mlir -quant-replace-cast-hacks-with-tf-xla-ops -o %t.xla.mlir
// RUN: FileCheck %s < %t.xla.mlir --implicit-check-not=tf.Conv --implicit-check-not=MatMul \
// RUN:   --implicit-check-not=tf.Depthwise
// RUN: quant-opt %t.xla.mlir -tf-stablehlo -o %t.stablehlo.mlir
// RUN: not grep '"tf\.[A-Z]' %t.stablehlo.mlir
// RUN: for entry in images products volumes; do \
// RUN:   quant-run %t.casts.mlir --entry=$entry --random-inputs --output=%t.npy && \
// RUN:   quant-run %t.xla.mlir --entry=$entry --random-inputs --expect=%t.npy --tolerance=0 && \
// RUN:   quant-run %t.stablehlo.mlir --entry=$entry --random-inputs --expect=%t.npy || exit 1; \
// RUN: done

// CHECK: "tf.XlaConvV2"
// CHECK: "tf.XlaDotV2"
