// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: %npy x.npy '<f4' 4,1,2  1 -0.5  -0.3 0.9  0.6 0.2  -1 -0.8
// DEFINE: %{model} =
// DEFINE: %{in} = quant-opt %{model} -o q.mlir -quant-ptq="calibration=x.npy recover=none target-opset=$set" > log
// DEFINE: %{close} = quant-run %{model} --input=x.npy --output=y.npy && \
// DEFINE:   for set in TF XLA UNIFORM_QUANTIZED STABLEHLO; do %{in} && not grep 'in float' log && \
// DEFINE:     quant-run q.mlir --input=x.npy --expect=y.npy --tolerance=0.03 || exit 1; done

// A mask is no bias, be it before a softmax or before a ReLU and another layer.
// REDEFINE: %{model} = mask.mlir
// RUN: %{close}
// RUN: sed s/0xFF800000/-1.0e9/ mask.mlir > finite.mlir
// REDEFINE: %{model} = finite.mlir
// RUN: %{close}
// RUN: sed 's/tf.Softmax/tf.Relu/' finite.mlir > relu.mlir
// REDEFINE: %{model} = relu.mlir
// RUN: %{close}

// A join with a large value leaves the other reader of a small one its own scale.
// REDEFINE: %{model} = join.mlir
// RUN: %{close}

// RUN: quant-opt angles.mlir -quant-ptq=calibration=x.npy | FileCheck %s --check-prefix=ANGLES
// ANGLES: result 0: the same
// ANGLES: stays in float: its result cannot survive 8 bits
// RUN: sed 's/700.0/0.7/; s/900.0/0.9/' angles.mlir | quant-opt -quant-ptq=calibration=x.npy | not grep 'in float'

//--- mask.mlir
!row = tensor<1x2xf32>
!matrix = tensor<2x2xf32>
func.func @main(%x: !row) -> !row {
  %w = "tf.Const"() {value = dense<[[0.8, 0.3], [-0.4, 0.9]]> : !matrix} : () -> !matrix
  %v = "tf.Const"() {value = dense<[[0.5, -0.7], [0.2, 0.6]]> : !matrix} : () -> !matrix
  %mask = "tf.Const"() {value = dense<[0.0, 0xFF800000]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.MatMul"(%x, %w) : (!row, !matrix) -> !row
  %1 = "tf.BiasAdd"(%0, %mask) : (!row, tensor<2xf32>) -> !row
  %2 = "tf.Softmax"(%1) : (!row) -> !row
  %3 = "tf.MatMul"(%2, %v) : (!row, !matrix) -> !row
  return %3 : !row
}

//--- join.mlir
!row = tensor<1x2xf32>
!matrix = tensor<2x2xf32>
func.func @main(%x: !row) -> !row {
  %small = "tf.Const"() {value = dense<[[0.8, 0.3], [-0.4, 0.9]]> : !matrix} : () -> !matrix
  %large = "tf.Const"() {value = dense<[[80.0, -50.0], [20.0, 70.0]]> : !matrix} : () -> !matrix
  %v = "tf.Const"() {value = dense<[[0.5, -0.7], [0.2, 0.6]]> : !matrix} : () -> !matrix
  %u = "tf.Const"() {value = dense<0.004> : tensor<4x1xf32>} : () -> tensor<4x1xf32>
  %axis = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %a = "tf.MatMul"(%x, %small) : (!row, !matrix) -> !row
  %b = "tf.MatMul"(%x, %large) : (!row, !matrix) -> !row
  %y = "tf.MatMul"(%a, %v) : (!row, !matrix) -> !row
  %both = "tf.ConcatV2"(%a, %b, %axis) : (!row, !row, tensor<i32>) -> tensor<1x4xf32>
  %z = "tf.MatMul"(%both, %u) : (tensor<1x4xf32>, tensor<4x1xf32>) -> tensor<1x1xf32>
  %sum = "tf.AddV2"(%y, %z) : (!row, tensor<1x1xf32>) -> !row
  return %sum : !row
}

//--- angles.mlir
func.func @main(%x: tensor<1x2xf32>) -> tensor<1x1xf32> {
  %w = stablehlo.constant dense<[[700.0], [900.0]]> : tensor<2x1xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x1xf32>) -> tensor<1x1xf32>
  %1 = stablehlo.cosine %0 : tensor<1x1xf32>
  return %1 : tensor<1x1xf32>
}
