// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %npy i.npy '<i4' 3,1 2 0 1 && %npy good.npy '<f8' 3,1 0.3 0.1 0.2

// Samples are stacked, and what was written can be expected.
// RUN: quant-run %s --input=i.npy --output=y.npy --expect=good.npy --tolerance=0 | count 0
// RUN: quant-run %s --input=i.npy --expect=y.npy

// RUN: %npy off.npy '<f4' 3,1 0.3 0.125 0.25
// RUN: quant-run %s --input=i.npy --expect=off.npy --tolerance=0.06
// RUN: not quant-run %s --input=i.npy --expect=off.npy 2>&1 | FileCheck %s --check-prefix=OFF
// OFF: sample 1: result 0 differs from off.npy: at index [0] got 0.1, but expected 0.125
// OFF-SAME: 2 of 3 samples differ

// RUN: %npy wide.npy '<f4' 3,2 0 0 0 0 0 0
// RUN: not quant-run %s --input=i.npy --expect=wide.npy 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: got the shape [1], but expected [2]

// A run that fails halfway leaves the earlier output as it was.
// RUN: cp y.npy before.npy && %npy bad.npy '<i4' 3,1 2 7 1
// RUN: not quant-run %s --input=bad.npy --output=y.npy 2>&1 | FileCheck %s --check-prefix=INDEX
// RUN: cmp y.npy before.npy

// RUN: not quant-run %s --input=i.npy --output=/dev/full 2>&1 | FileCheck %s --check-prefix=FULL
// RUN: not quant-run %s --input=i.npy 2>&1 >/dev/full | FileCheck %s --check-prefix=FULL
// FULL: No space left on device

// RUN: not quant-run %s --input=i.npy --output=a.npy --output=b.npy 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MANY
// MANY: @main has 1 result, but got 2 --output

func.func @main(%i: tensor<1xi32>) -> tensor<1xf32> {
  %table = arith.constant dense<[0.1, 0.2, 0.3]> : tensor<3xf32>
  %axis = arith.constant dense<0> : tensor<i32>
  // INDEX: outputs.mlir:[[@LINE+2]]:{{.*}} error: 'tf.GatherV2' op failed: the index 7 at [0]
  // INDEX: stopped at sample 1
  %y = "tf.GatherV2"(%table, %i, %axis) : (tensor<3xf32>, tensor<1xi32>, tensor<i32>) -> tensor<1xf32>
  return %y : tensor<1xf32>
}
