// One channel is far larger than the other wherever two layers meet.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: %npy x.npy '<f4' 4,1,2,1,2  1 -0.5 0.3 0.9  -0.3 0.9 0.8 0.1  0.6 0.2 -1 1  -1 -0.8 0.7 0.4
// DEFINE: %{equalize} = quant-opt -quant-equalize=data=x.npy --verify-numerics --numerics-input=x.npy

// RUN: %{equalize} folded.mlir | FileCheck %s --check-prefix=FOLDED --implicit-check-not=tf.Mul
// FOLDED:      tf.Conv2D
// FOLDED-NEXT: tf.BiasAdd
// FOLDED-NEXT: "tf.Relu"
// FOLDED:      tf.Minimum
// FOLDED-NEXT: tf.MaxPool

// RUN: %{equalize} flattened.mlir -o out.mlir && not grep multiply out.mlir && not grep 1.000000e-03 out.mlir

// RUN: %{equalize} opaque.mlir | FileCheck %s --check-prefix=OPAQUE
// OPAQUE:      %[[T:.+]] = "tf.Tanh"
// OPAQUE:      %[[SCALED:.+]] = "tf.Mul"(%[[T]],
// OPAQUE:      "tf.Conv2D"(%[[SCALED]],
// RUN: quant-opt -quant-equalize='data=x.npy add-products=false' opaque.mlir | not grep tf.Mul

// The minimum goes again, so both layers meet in integers, and the small channel survives.
// RUN: quant-run folded.mlir --input=x.npy --output=y.npy
// RUN: quant-opt folded.mlir -quant-ptq=calibration=x.npy -o q.mlir | grep 'quantized outputs: 1/2'
// RUN: quant-run q.mlir --input=x.npy --expect=y.npy --tolerance=0.05
// RUN: quant-opt folded.mlir -quant-ptq='calibration=x.npy recover=none' -o q.mlir 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RUINED
// RUINED: warning: a result of the quantized model has only {{.*}} dB; most to blame: second
// RUN: not quant-run q.mlir --input=x.npy --expect=y.npy --tolerance=0.05

//--- folded.mlir
!x = tensor<1x2x1x2xf32>
!y = tensor<1x1x1x2xf32>
!w = tensor<1x1x2x2xf32>
func.func @main(%x: !x) -> !y {
  %w = "tf.Const"() {value = dense<[[[[9.0, 0.001], [1.0, 0.002]]]]> : !w} : () -> !w
  %b = "tf.Const"() {value = dense<[0.5, 0.001]> : tensor<2xf32>} : () -> tensor<2xf32>
  %v = "tf.Const"() {value = dense<[[[[0.1, -0.1], [500.0, 300.0]]]]> : !w} : () -> !w
  %0 = "tf.Conv2D"(%x, %w) {strides = [1, 1, 1, 1], padding = "VALID"} : (!x, !w) -> !x loc("first")
  %1 = "tf.BiasAdd"(%0, %b) : (!x, tensor<2xf32>) -> !x
  %2 = "tf.Relu6"(%1) : (!x) -> !x
  %3 = "tf.MaxPool"(%2) {ksize = [1, 2, 1, 1], strides = [1, 1, 1, 1], padding = "VALID"} : (!x) -> !y
  %4 = "tf.Conv2D"(%3, %v) {strides = [1, 1, 1, 1], padding = "VALID"} : (!y, !w) -> !y loc("second")
  return %4 : !y
}

//--- flattened.mlir
!x = tensor<1x2x1x2xf32>
func.func @main(%x: !x) -> tensor<1x1xf32> {
  %w = stablehlo.constant dense<[[9.0, 0.001], [1.0, 0.002]]> : tensor<2x2xf32>
  %v = stablehlo.constant dense<[[0.1], [500.0], [-0.2], [300.0]]> : tensor<4x1xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [3] x [0] : (!x, tensor<2x2xf32>) -> !x
  %1 = stablehlo.reshape %0 : (!x) -> tensor<1x4xf32>
  %2 = stablehlo.dot_general %1, %v, contracting_dims = [1] x [0] : (tensor<1x4xf32>, tensor<4x1xf32>) -> tensor<1x1xf32>
  return %2 : tensor<1x1xf32>
}

//--- opaque.mlir
!x = tensor<1x2x1x2xf32>
!w = tensor<1x1x2x2xf32>
func.func @main(%x: !x) -> !x {
  %w = "tf.Const"() {value = dense<[[[[9.0, 0.001], [1.0, 0.002]]]]> : !w} : () -> !w
  %v = "tf.Const"() {value = dense<[[[[0.1, -0.1], [500.0, 300.0]]]]> : !w} : () -> !w
  %0 = "tf.Conv2D"(%x, %w) {strides = [1, 1, 1, 1], padding = "VALID"} : (!x, !w) -> !x
  %1 = "tf.Tanh"(%0) : (!x) -> !x
  %2 = "tf.Conv2D"(%1, %v) {strides = [1, 1, 1, 1], padding = "VALID"} : (!x, !w) -> !x
  return %2 : !x
}
