// RUN: split-file %s %t
// DEFINE: %{verify} = quant-opt %load_planted --verify-numerics -o /dev/null

// Scaling the weights moves some of many values across a boundary, and that is no fault.
// RUN: quant-run %t/many.mlir --random-inputs --output=%t/many.npy
// RUN: quant-opt %load_planted %t/many.mlir -plant \
// RUN:   | not quant-run - --random-inputs --expect=%t/many.npy --tolerance=0.5
// RUN: %{verify} %t/many.mlir -plant 2>&1 | %all_checked
// But flips do not hide one.
// RUN: not %{verify} %t/many.mlir -plant=wrong=round_down 2>&1 | FileCheck %s --check-prefix=FLOOR
// FLOOR: through the pattern round_down: the first value to diverge is that of 'tf.Round'

// A FakeQuant op rounds a tie up, and a qcast to even.
// RUN: %{verify} %t/tie.mlir -plant 2>&1 | %all_checked
// RUN: quant-run %t/tie.mlir --entry=on_a_tie | FileCheck %s --check-prefix=UP
// RUN: quant-opt %load_planted %t/tie.mlir -plant | quant-run - --entry=on_a_tie \
// RUN:   | FileCheck %s --check-prefix=EVEN
// UP:   [0.5, 1]
// EVEN: [0, 1]

// But a tie that is the same on both sides must round the same, even if it is folded.
// RUN: not %{verify} %t/folded.mlir -plant=wrong=round_constant_away 2>&1 | FileCheck %s --check-prefix=AWAY
// AWAY: through the pattern round_constant_away: {{.*}} which was 0 and is now 1 at [0]

// One step in one element is a fault when that element is not near a boundary.
// RUN: not %{verify} %t/near.mlir -plant=wrong=round_down 2>&1 | FileCheck %s --check-prefix=NEAR
// NEAR: which was 3 and is now 2 at [1] (1 of 3 elements)

// Nor does a mask of -1e9 widen the tolerance of the other elements.
// RUN: not %{verify} %t/mask.mlir -plant=wrong=drop_bias 2>&1 | FileCheck %s --check-prefix=MASK
// MASK: which was 1.25 and is now 1 at [0, 0]

//--- many.mlir
func.func @main(%x: tensor<32768x2xf32>) -> tensor<32768x2xf32> {
  %w = "tf.Const"() <{value = dense<[[0.3, -0.7], [0.9, 0.6]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %c = "tf.Const"() <{value = dense<[5000.1, 7000.3]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tf.MatMul"(%x, %w) : (tensor<32768x2xf32>, tensor<2x2xf32>) -> tensor<32768x2xf32>
  %1 = "tf.Mul"(%0, %c) : (tensor<32768x2xf32>, tensor<2xf32>) -> tensor<32768x2xf32>
  %2 = "tf.Round"(%1) : (tensor<32768x2xf32>) -> tensor<32768x2xf32>
  %3 = "tf.MatMul"(%2, %w) : (tensor<32768x2xf32>, tensor<2x2xf32>) -> tensor<32768x2xf32>
  return %3 : tensor<32768x2xf32>
}

//--- tie.mlir
func.func private @layer(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) <{min = -64.0 : f32, max = 63.5 : f32}> : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func @on_a_tie() -> tensor<2xf32> {
  %x = "tf.Const"() <{value = dense<[0.25, 1.1]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = call @layer(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

//--- folded.mlir
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = "tf.Const"() <{value = dense<[0.5, 3.2]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tf.Round"(%c) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Sub"(%x, %0) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

//--- near.mlir
func.func @main(%x: tensor<3xf32> {numerics.input = dense<[1.2, 2.99, 4.3]> : tensor<3xf32>}) -> tensor<3xf32> {
  %0 = "tf.Round"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

//--- mask.mlir
func.func @main(%x: tensor<1x2xf32> {numerics.input = dense<[[1.0, -1.0e9]]> : tensor<1x2xf32>}) -> tensor<1x2xf32> {
  %bias = "tf.Const"() <{value = dense<0.25> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tf.BiasAdd"(%x, %bias) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}
