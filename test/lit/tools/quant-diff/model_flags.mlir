// Two models are run with the limits and the plugins of quant-run.
// RUN: not quant-diff %s %s --random-inputs --max-tensor-bytes=16 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: --max-tensor-bytes

// RUN: cc -shared -fPIC %examples/plugin/plugin.c $(pkg-config --cflags quant-opt) -o %t.so
// RUN: quant-opt --load-pass-plugin=%t.so %s -example-fuse-relu -o %t.mlir
// RUN: FileCheck %s --check-prefix=FUSED < %t.mlir
// RUN: quant-diff --load-pass-plugin=%t.so %s %t.mlir --random-inputs --min-sqnr=100
// FUSED: example.scaled_relu
func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %two = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %product = "tf.Mul"(%x, %two) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  %y = "tf.Relu"(%product) : (tensor<2x4xf32>) -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}
