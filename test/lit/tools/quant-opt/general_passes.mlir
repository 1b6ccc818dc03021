// MLIR's own passes understand our ops.
// RUN: quant-opt %s -inline -cse -symbol-dce | FileCheck %s --implicit-check-not=@twice \
// RUN:   --implicit-check-not=@unused

// CHECK-LABEL: @main
// CHECK-SAME:  (%[[X:[^:]+]]:
// CHECK-NEXT:  %[[SUM:.+]] = "tf.AddV2"(%[[X]], %[[X]])
// CHECK-NEXT:  "tf.NeverHeardOf"(%[[X]]) {f = #tf_type.func<@mentioned, {}>}
// CHECK-NEXT:  "tf.NeverHeardOf"(%[[X]]) {f = #tf_type.func<@mentioned, {}>}
// CHECK-NEXT:  return %[[SUM]], %[[SUM]]
func.func @main(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %called = "tf.PartitionedCall"(%x) {f = @twice} : (tensor<4xf32>) -> tensor<4xf32>
  %again = "tf.AddV2"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %dead = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %0 = "tf.NeverHeardOf"(%x) {f = #tf_type.func<@mentioned, {}>} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tf.NeverHeardOf"(%x) {f = #tf_type.func<@mentioned, {}>} : (tensor<4xf32>) -> tensor<4xf32>
  return %called, %again : tensor<4xf32>, tensor<4xf32>
}

func.func private @twice(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.AddV2"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK: func.func private @mentioned
func.func private @mentioned() {
  return
}

func.func private @unused() {
  return
}
