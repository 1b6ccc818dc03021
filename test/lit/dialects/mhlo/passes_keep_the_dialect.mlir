// MHLO runs, is verified and is quantized as StableHLO is, and stays MHLO.
// RUN: quant-opt %examples/digits/stablehlo.mlir -stablehlo-legalize-to-hlo --verify-numerics -o %t.mlir
// RUN: quant-run %t.mlir --input=%examples/digits/test_inputs.npy --expect=%examples/digits/test_logits.npy
// RUN: quant-opt %t.mlir -quant-ptq=calibration=%examples/digits/calibration.npy -o %t.int8.mlir
// RUN: FileCheck %s --implicit-check-not=' stablehlo.' --implicit-check-not='"stablehlo.' < %t.int8.mlir
// RUN: quant-opt %examples/digits/stablehlo.mlir -quant-ptq=calibration=%examples/digits/calibration.npy -o %t.plain.mlir
// RUN: quant-run %t.plain.mlir --input=%examples/digits/test_inputs.npy --output=%t.npy
// RUN: quant-run %t.int8.mlir --input=%examples/digits/test_inputs.npy --expect=%t.npy --tolerance=0
// CHECK: mhlo.convolution{{.*}}!quant.uniform

// RUN: quant-opt %examples/digits/tf.mlir -tf-mhlo --verify-numerics \
// RUN:   | FileCheck %s --check-prefix=LOWERED --implicit-check-not=stablehlo. --implicit-check-not='"tf.'
// LOWERED: mhlo.convolution

// A function that has only CHLO must not end up in another dialect than its neighbour.
// RUN: quant-opt %s -chlo-legalize-to-stablehlo | FileCheck %s --check-prefix=CHLO --implicit-check-not=mhlo.
// CHLO: stablehlo.abs
// CHLO: stablehlo.multiply
func.func @in_mhlo(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = mhlo.abs %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func @in_chlo(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = chlo.square %x : tensor<2xf32> -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
