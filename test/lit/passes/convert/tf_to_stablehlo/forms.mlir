// RUN: quant-opt %s -tf-stablehlo -split-input-file -verify-diagnostics -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @layer_keeps_its_names
// CHECK:       %[[DOT:.+]] = stablehlo.dot_general %arg0, %arg1, contracting_dims = [2] x [0] {{.*}} loc("dense/MatMul")
// CHECK:       %[[BIAS:.+]] = stablehlo.broadcast_in_dim %arg2, dims = [2]
// CHECK:       %[[SUM:.+]] = stablehlo.add %[[DOT]], %[[BIAS]] {{.*}} loc("dense/BiasAdd")
// CHECK:       %[[RELU:.+]] = stablehlo.clamp %{{.+}}, %[[SUM]], %{{.+}} loc("dense/Relu6")
// CHECK:       return %[[RELU]]
!out = tensor<2x3x5xf32>
func.func @layer_keeps_its_names(%x: tensor<2x3x4xf32>, %w: tensor<4x5xf32>, %bias: tensor<5xf32>) -> !out {
  %0 = "tf.BatchMatMulV2"(%x, %w) : (tensor<2x3x4xf32>, tensor<4x5xf32>) -> !out loc("dense/MatMul")
  %1 = "tf.BiasAdd"(%0, %bias) : (!out, tensor<5xf32>) -> !out loc("dense/BiasAdd")
  %2 = "tf.Relu6"(%1) : (!out) -> !out loc("dense/Relu6")
  return %2 : !out
}

// -----

// CHECK-LABEL: @islands_are_dissolved
// CHECK-NEXT:  %[[Y:.+]] = stablehlo.tanh %arg0
// CHECK-NEXT:  return %[[Y]]
func.func @islands_are_dissolved(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tf_executor.graph {
    %y, %done = tf_executor.island wraps "tf.Tanh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    tf_executor.fetch %y : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: @small_weights_stay_in_8_bits
// CHECK:       %[[STORED:.+]] = stablehlo.constant dense<[1, 2]> : tensor<2xi8>
// CHECK:       stablehlo.convert %[[STORED]]
func.func @small_weights_stay_in_8_bits() -> tensor<2xf32> {
  %w = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi8>} : () -> tensor<2xi8>
  %0 = "tf.Identity"(%w) : (tensor<2xi8>) -> tensor<2xi8>
  %1 = "tf.Cast"(%0) : (tensor<2xi8>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----

// CHECK-LABEL: @what_stays_is_reported
// CHECK:       "tf.Mystery"
// CHECK:       stablehlo.abs
// CHECK:       "tf.Mystery"
func.func @what_stays_is_reported(%x: tensor<4xf32>, %axis: tensor<i32>, %any: tensor<*xf32>, %m: tensor<2x3xf32>)
    -> (tensor<f32>, tensor<*xf32>, tensor<?x?xf32>) {
  // expected-warning @+1 {{'tf.Mystery' op stays, with 1 more like it: no rule turns it into StableHLO}}
  %0 = "tf.Mystery"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tf.Abs"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.Mystery"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  // expected-warning @+1 {{'tf.Sum' op stays: operand 1 is not a constant}}
  %3 = "tf.Sum"(%2, %axis) : (tensor<4xf32>, tensor<i32>) -> tensor<f32>
  // expected-warning @+1 {{'tf.Exp' op stays: an operand or a result has no rank}}
  %4 = "tf.Exp"(%any) : (tensor<*xf32>) -> tensor<*xf32>
  // expected-warning @+1 {{'tf.MatMul' op stays: it is malformed: cannot multiply [2, 3] by [2, 3]}}
  %5 = "tf.MatMul"(%m, %m) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<?x?xf32>
  return %3, %4, %5 : tensor<f32>, tensor<*xf32>, tensor<?x?xf32>
}

// -----

func.func @bias_of_the_wrong_size(%x: tensor<2x3xf32>, %bias: tensor<4xf32>) -> tensor<*xf32> {
  %0 = "tf.Identity"(%x) : (tensor<2x3xf32>) -> tensor<*xf32>
  // expected-warning @+1 {{'tf.BiasAddV1' op stays: operand 1 does not have one value for each channel}}
  %1 = "tf.BiasAddV1"(%0, %bias) : (tensor<*xf32>, tensor<4xf32>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}

// -----

// Too many parts for shape inference to check them.
!h = tensor<4611686018427387904xf32>
func.func @parts_of_the_wrong_size(%x: tensor<34xf32>) -> !h {
  %sizes = "tf.Const"() {value = dense<1> : tensor<34xi32>} : () -> tensor<34xi32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  // expected-warning @+1 {{'tf.SplitV' op stays: its parts are larger than the whole}}
  %0:34 = "tf.SplitV"(%x, %sizes, %axis) : (tensor<34xf32>, tensor<34xi32>, tensor<i32>)
      -> (!h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h,
          !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h, !h)
  return %0#33 : !h
}

// -----

// CHECK-LABEL: @side_effects
// CHECK:       %[[IN:.+]]:2 = "stablehlo.infeed"
// CHECK:       %[[NOISE:.+]] = stablehlo.rng {{.*}} distribution = NORMAL
// CHECK:       "stablehlo.outfeed"(%[[IN]]#0, %[[NOISE]], %{{.+}})
func.func @side_effects(%shape: tensor<1xi32>) {
  %0 = "tf.InfeedDequeueTuple"() : () -> tensor<3xf32>
  %1 = "tf.CheckNumerics"(%0) {message = "infeed"} : (tensor<3xf32>) -> tensor<3xf32>
  %2 = "tf.RandomStandardNormal"(%shape) : (tensor<1xi32>) -> tensor<?xf32>
  "tf.OutfeedEnqueueTuple"(%1, %2) : (tensor<3xf32>, tensor<?xf32>) -> ()
  return
}

// -----

// CHECK-LABEL: @shape_without_a_rank
// CHECK:       %[[SHAPE:.+]] = shape.shape_of %arg0
// CHECK:       %[[SIZES:.+]] = arith.index_cast %[[SHAPE]]
// CHECK:       return %[[SIZES]]
func.func @shape_without_a_rank(%x: tensor<*xf32>) -> tensor<?xi32> {
  %0 = "tf.Shape"(%x) : (tensor<*xf32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

// CHECK-LABEL: @invalid_lowering_is_taken_back
// CHECK-NOT:   stablehlo.pad
// CHECK:       "tf.PadV2"
func.func @invalid_lowering_is_taken_back(%x: tensor<1xf32>) -> tensor<4xf32> {
  %edges = "tf.Const"() {value = dense<[[1, 2]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  // expected-warning @+1 {{stays: its StableHLO would be invalid: 'stablehlo.pad' op}}
  %0 = "tf.PadV2"(%x, %edges, %x) : (tensor<1xf32>, tensor<1x2xi32>, tensor<1xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: @positions_would_wrap
func.func @positions_would_wrap(%x: tensor<200xf32>, %shift: tensor<ui8>) -> tensor<200xf32> {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  // expected-warning @+1 {{stays: operand 1 holds neither i32 nor i64}}
  %0 = "tf.Roll"(%x, %shift, %axis) : (tensor<200xf32>, tensor<ui8>, tensor<i32>) -> tensor<200xf32>
  return %0 : tensor<200xf32>
}
