// A splat can claim terabytes. Passes leave it alone and say why, and quant-run refuses it.
// RUN: quant-opt %s -canonicalize -quant-ptq=method=weight_only 2>&1 | FileCheck %s
// RUN: quant-opt %s -quant-quantize-weights 2>&1 | FileCheck %s
// CHECK: warning: tensor<1000000x1000000xf32> is left alone: it is larger than the limit of 4294967296 bytes, which --max-tensor-bytes raises
// CHECK: dense<5.000000e-01> : tensor<1000000x1000000xf32>

// RUN: not quant-run %s --random-inputs 2>&1 | FileCheck %s --check-prefix=RUNS
// RUNS: error: {{.*}} is larger than the limit of 4294967296 bytes

// RUN: not quant-opt %examples/digits/tf.mlir --max-tensor-bytes=1000 \
// RUN:   -quant-ptq=calibration=%examples/digits/calibration.npy 2>&1 | FileCheck %s --check-prefix=LOWERED
// LOWERED: error: {{.*}} is larger than the limit of 1000 bytes

func.func @main(%x: tensor<1x1000000xf32>) -> tensor<1x1000000xf32> {
  %w = "tf.Const"() {value = dense<0.5> : tensor<1000000x1000000xf32>} : () -> tensor<1000000x1000000xf32>
  %b = "tf.Const"() {value = dense<0.5> : tensor<1000000xf32>} : () -> tensor<1000000xf32>
  %w2 = "tf.Neg"(%w) : (tensor<1000000x1000000xf32>) -> tensor<1000000x1000000xf32>
  %p = "tf.MatMul"(%x, %w) : (tensor<1x1000000xf32>, tensor<1000000x1000000xf32>) -> tensor<1x1000000xf32>
  %m = "tf.Mul"(%p, %b) : (tensor<1x1000000xf32>, tensor<1000000xf32>) -> tensor<1x1000000xf32>
  %q = "tf.MatMul"(%m, %w2) : (tensor<1x1000000xf32>, tensor<1000000x1000000xf32>) -> tensor<1x1000000xf32>
  return %q : tensor<1x1000000xf32>
}
