// MLIR's own passes are checked too.
// DEFINE: %{verify} = not quant-opt %s %load_planted --verify-numerics --numerics-reproducer=%t.mlir

// RUN: %{verify} --numerics-entry=pattern -canonicalize 2>&1 | FileCheck %s --check-prefix=PATTERN
// RUN: not bash %S/Inputs/run_lines.sh %t.mlir 2>&1 | FileCheck %s --check-prefix=PATTERN
// PATTERN: error: -canonicalize changed the results of @pattern through the pattern twice_to_square:
func.func @pattern(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "planted.misrewritten"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// A fold is named by its op. Its value is found though the sum's operands change places, and
// the reproducer keeps the blob that it needs.
// RUN: %{verify} --numerics-entry=fold -canonicalize 2>&1 | FileCheck %s --check-prefix=FOLD
// RUN: not bash %S/Inputs/run_lines.sh %t.mlir 2>&1 | FileCheck %s --check-prefix=FOLD
// FOLD: error: -canonicalize changed the results of @fold through the fold of 'planted.misfolded': the first value to diverge is that of 'planted.misfolded', which was 2 and is now 1 at [0]
func.func @fold(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = arith.constant dense_resource<ones> : tensor<2xf32>
  %0 = "planted.misfolded"(%c) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.AddV2"(%0, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// The passes that the inliner runs are its own work.
// RUN: %{verify} --numerics-entry=pattern -inline 2>&1 | FileCheck %s --check-prefix=INLINE
// INLINE: error: -inline changed the results of @pattern through the pattern twice_to_square:

{-# dialect_resources: {builtin: {ones: "0x040000000000803F0000803F"}} #-}
