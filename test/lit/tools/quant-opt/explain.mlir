// DEFINE: %{opt} = quant-opt %s -fuse-mul-conv2d -o /dev/null
// DEFINE: %{only} = FileCheck %s --implicit-check-not=remark:

// Each remark comes once, however often the pattern is tried, and none for a rewrite that applies
// in the end.
// RUN: %{opt} -fuse-mul-conv2d --explain 2>&1 | %{only} --check-prefixes=WIDE,SHARED
// RUN: %{opt} 2>&1 | count 0

// The filter takes a pattern or a layer, but not the name of the file.
// RUN: %{opt} --explain=^fuse_mul 2>&1 | %{only} --check-prefixes=WIDE,SHARED
// RUN: %{opt} --explain='^sha.*/Mul$' 2>&1 | %{only} --check-prefix=SHARED
// RUN: %{opt} --explain=explain 2>&1 | count 0
// RUN: not %{opt} --explain='(' 2>&1 | FileCheck %s --check-prefix=REGEX
// REGEX: error: --explain: {{.*}}'('

// RUN: quant-opt %s -fuse-mul-conv2d | FileCheck %s --check-prefix=ON
// ON:     @applies_later
// ON-NOT: tf.Mul
// RUN: quant-opt %s -fuse-mul-conv2d --disable-pattern=fuse_mul_into_conv \
// RUN:   | FileCheck %s --check-prefix=OFF
// OFF: @applies_later
// OFF: tf.Mul
// RUN: not %{opt} --disable-pattern=fuse_mul 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: there is no pattern 'fuse_mul' to disable; --list-patterns names them all

// WIDE: remark: {{.*}}fuse_mul_into_conv: the constant extends along axis 2
func.func @wide(%x: tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32> {
  %w = "tf.Const"() <{value = dense<3.0> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
  %c = "tf.Const"() <{value = dense<[[2.0], [4.0]]> : tensor<2x1xf32>}> : () -> tensor<2x1xf32>
  %0 = "tf.Conv2D"(%x, %w) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x2x2x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x2x1xf32>
  %1 = "tf.Mul"(%0, %c) : (tensor<1x2x2x1xf32>, tensor<2x1xf32>) -> tensor<1x2x2x1xf32> loc("wide/Mul")
  return %1 : tensor<1x2x2x1xf32>
}

// SHARED: remark: {{.*}}fuse_mul_into_conv: the unscaled result has other users
func.func @shared(%x: tensor<1x2x2x1xf32>) -> (tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>) {
  %w = "tf.Const"() <{value = dense<3.0> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
  %c = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %0 = "tf.Conv2D"(%x, %w) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x2x2x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x2x1xf32>
  %1 = "tf.Mul"(%0, %c) : (tensor<1x2x2x1xf32>, tensor<f32>) -> tensor<1x2x2x1xf32> loc(fused["Mul:", "shared/Mul"])
  return %0, %1 : tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>
}

// The driver starts at the last op, when the weights are not yet a constant.
func.func @applies_later(%x: tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32> {
  %v = "tf.Const"() <{value = dense<3.0> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
  %c = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %w = "tf.Neg"(%v) : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  %0 = "tf.Conv2D"(%x, %w) <{padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x2x2x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x2x1xf32>
  %1 = "tf.Mul"(%0, %c) : (tensor<1x2x2x1xf32>, tensor<f32>) -> tensor<1x2x2x1xf32>
  return %1 : tensor<1x2x2x1xf32>
}
