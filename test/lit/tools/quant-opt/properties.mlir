// RUN: quant-opt %s | FileCheck %s
// RUN: quant-opt %s -emit-bytecode | quant-opt | FileCheck %s

// This module as release 0.1.0 wrote it. Never write it anew: it must open whatever becomes of the
// rows of its ops.
// RUN: quant-opt %S/Inputs/properties-0.1.0.mlirbc | FileCheck %s

func.func @main(%x: tensor<2x2xf32>, %r: tensor<!tf_type.resource<tensor<2xf32>>>) {
  // Inherent attributes move from the old place, and others stay there.
  // CHECK: "tf.MatMul"(%arg0, %arg0) <{transpose_a = true, transpose_b = false}> {device = "cpu"}
  %0 = "tf.MatMul"(%x, %x) <{transpose_b = false}> {device = "cpu", transpose_a = true}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  // CHECK: "tf.Relu"(%arg0) <{from_a_later_release = 3 : i32}>
  %1 = "tf.Relu"(%x) <{from_a_later_release = 3 : i32}> : (tensor<2x2xf32>) -> tensor<2x2xf32>
  // CHECK: "tf.NeverHeardOf"(%arg1) <{shape = #tf_type.shape<2x?>}> {rate = 1 : i64}
  "tf.NeverHeardOf"(%r) <{shape = #tf_type.shape<2x?>}> {rate = 1}
      : (tensor<!tf_type.resource<tensor<2xf32>>>) -> ()
  // CHECK: stablehlo.dot_general %arg0, %arg0, contracting_dims = [1] x [0], precision = [HIGH, HIGH]
  %2 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0], precision = [HIGH, HIGH]
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  // CHECK: "quantfork.qcast"(%arg0) : {{.*}} -> tensor<2x2x!quant.uniform<i8:f32, 5.000000e-01:3>>
  %3 = "quantfork.qcast"(%x) : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5:3>>
  return
}
