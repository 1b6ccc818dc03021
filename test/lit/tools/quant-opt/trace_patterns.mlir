// RUN: cc -shared -fPIC %examples/plugin/plugin.c $(pkg-config --cflags quant-opt) -o %t.so
// DEFINE: %{opt} = quant-opt %s --load-pass-plugin=%t.so -cse -example-fuse-relu -o /dev/null

// RUN: %{opt} --trace-patterns 2>&1 | FileCheck %s --implicit-check-not=rewrote
// What the verifier runs again is not traced.
// RUN: %{opt} --trace-patterns --verify-numerics 2>&1 | FileCheck %s --implicit-check-not=rewrote

// RUN: %{opt} -mlir-pass-statistics 2>&1 | FileCheck %s --check-prefix=COUNTS
// COUNTS:      Pass statistics report
// COUNTS:      example-fuse-relu
// COUNTS-NEXT:   (S) 1 fuse_mul_after_relu
// COUNTS-NEXT:   (S) 2 fuse_mul_before_relu

func.func @first(%x: tensor<f32>) -> tensor<f32> {
  %two = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %0 = "tf.Mul"(%x, %two) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  // CHECK: trace_patterns.mlir:[[@LINE+1]]:8: -example-fuse-relu: fuse_mul_before_relu rewrote 'tf.Relu'
  %1 = "tf.Relu"(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}

// CHECK: "late"{{.*}}: -example-fuse-relu: fuse_mul_after_relu rewrote 'tf.Mul'
// CHECK: "early"{{.*}}: -example-fuse-relu: fuse_mul_before_relu rewrote 'tf.Relu'
func.func @second(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %two = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %0 = "tf.Mul"(%x, %two) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %1 = "tf.Relu"(%0) : (tensor<f32>) -> tensor<f32> loc("early")
  %2 = "tf.Relu"(%x) : (tensor<f32>) -> tensor<f32>
  %3 = "tf.Mul"(%2, %two) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc("late")
  return %1, %3 : tensor<f32>, tensor<f32>
}
