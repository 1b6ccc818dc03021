// RUN: quant-opt %s -quant-optimize | FileCheck %s
// RUN: quant-opt %s -quant-optimize -o %t.mlir
// RUN: quant-run %s --entry=offsets_merge --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=offsets_merge --random-inputs --expect=%t.npy
// RUN: quant-run %s --entry=clipped_value_skips_i8 --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=clipped_value_skips_i8 --random-inputs --expect=%t.npy

// CHECK-LABEL: @offsets_merge
// CHECK:       %[[OFFSET:.+]] = "tf.Const"() <{value = dense<-7> : tensor<i32>}>
// CHECK:       %[[Y:.+]] = "tf.Sub"(%arg0, %[[OFFSET]])
// CHECK-NEXT:  return %[[Y]]
func.func @offsets_merge(%x: tensor<4xi32>) -> tensor<4xi32> {
  %ten = "tf.Const"() {value = dense<10> : tensor<i32>} : () -> tensor<i32>
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.AddV2"(%x, %ten) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %1 = "tf.Sub"(%0, %three) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %1 : tensor<4xi32>
}

// CHECK-LABEL: @clipped_value_skips_i8
// CHECK:       %[[CLIPPED:.+]] = "tf.ClipByValue"
// CHECK-NEXT:  %[[Y:.+]] = "tf.Cast"(%[[CLIPPED]]) {{.*}} -> tensor<4xf32>
// CHECK-NEXT:  return %[[Y]]
func.func @clipped_value_skips_i8(%x: tensor<4xi32>) -> tensor<4xf32> {
  %low = "tf.Const"() {value = dense<-128> : tensor<i32>} : () -> tensor<i32>
  %high = "tf.Const"() {value = dense<127> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.ClipByValue"(%x, %low, %high) : (tensor<4xi32>, tensor<i32>, tensor<i32>) -> tensor<4xi32>
  %1 = "tf.Cast"(%0) : (tensor<4xi32>) -> tensor<4xi8>
  %2 = "tf.Cast"(%1) : (tensor<4xi8>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// CHECK-LABEL: @wider_clip_keeps_i8
// CHECK:       %[[NARROW:.+]] = "tf.Cast"{{.*}} -> tensor<4xi8>
// CHECK-NEXT:  %[[Y:.+]] = "tf.Cast"(%[[NARROW]])
// CHECK-NEXT:  return %[[Y]]
func.func @wider_clip_keeps_i8(%x: tensor<4xi32>) -> tensor<4xf32> {
  %low = "tf.Const"() {value = dense<-128> : tensor<i32>} : () -> tensor<i32>
  %high = "tf.Const"() {value = dense<128> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.ClipByValue"(%x, %low, %high) : (tensor<4xi32>, tensor<i32>, tensor<i32>) -> tensor<4xi32>
  %1 = "tf.Cast"(%0) : (tensor<4xi32>) -> tensor<4xi8>
  %2 = "tf.Cast"(%1) : (tensor<4xi8>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
