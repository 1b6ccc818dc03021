// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %npy x.npy '>f8' 2 1.5 -2 && %npy n.npy '<i8' '' 3

// Wider elements and the other byte order are converted, and a dynamic size is the input's.
// RUN: quant-run %s --input=x.npy --input=n.npy | FileCheck %s --match-full-lines
// CHECK:      result 0: tensor<2xf32>
// CHECK-NEXT: [4.5, -6]

// A data set runs once for each sample, and a plain array is passed to every run.
// RUN: %npy ns.npy '<i4' 2 1 10
// RUN: quant-run - --input=x.npy --input=ns.npy < %s | FileCheck %s --check-prefix=SET
// SET:      sample 0, result 0: tensor<2xf32>
// SET-NEXT: [1.5, -2]
// SET-NEXT: sample 1, result 0: tensor<2xf32>
// SET-NEXT: [15, -20]

// RUN: quant-run %s --input=x.npy --random-inputs=7 > a.txt
// RUN: quant-run %s --input=x.npy --random-inputs=7 | cmp - a.txt
// RUN: quant-run %s --random-inputs=1 > b.txt
// RUN: quant-run %s --random-inputs=2 | not cmp -s - b.txt

// RUN: not quant-run %s --input=x.npy 2>&1 | FileCheck %s --check-prefix=FEW
// FEW: @main has 2 arguments, but got 1 input file

// RUN: %npy cube.npy '<f4' 1,1,2 0 0
// RUN: not quant-run %s --input=cube.npy --input=n.npy 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: cube.npy: has the shape [1, 1, 2], but argument 0 is a tensor<?xf32> and needs [?]

// RUN: not quant-run %s --input=x.npy --input=x.npy 2>&1 | FileCheck %s --check-prefix=FLOAT
// FLOAT: x.npy: holds f64 elements, but argument 1 is a tensor<i32>

// RUN: %npy big.npy '<i8' 2 1 5000000000
// RUN: not quant-run %s --input=x.npy --input=big.npy 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: big.npy: sample 1: the value 5000000000 at [] does not fit the element type i32

// RUN: %npy xs.npy '<f4' 3,1 1 2 3
// RUN: not quant-run %s --input=xs.npy --input=ns.npy 2>&1 | FileCheck %s --check-prefix=COUNT
// COUNT: ns.npy: holds 2 samples, but xs.npy holds 3

func.func @main(%x: tensor<?xf32>, %n: tensor<i32>) -> tensor<?xf32> {
  %factor = "tf.Cast"(%n) : (tensor<i32>) -> tensor<f32>
  %y = "tf.Mul"(%x, %factor) : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
