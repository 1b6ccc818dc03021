// RUN: quant-opt %s -quant-unfreeze-constants=size_threshold_in_bytes=8 | FileCheck %s
// RUN: quant-opt %s -quant-unfreeze-constants | FileCheck %s --check-prefix=SMALL
// RUN: quant-opt %s -quant-unfreeze-constants=size_threshold_in_bytes=8 -o %t.mlir
// RUN: quant-run %s --entry=main --random-inputs --output=%t.npy
// RUN: quant-run %t.mlir --entry=main --random-inputs --expect=%t.npy

// CHECK:      initializers = [@init_func_restore_op]
// CHECK-NEXT: func.func @init_func_restore_op()
// CHECK-NEXT: %[[HANDLE:.+]] = "tf.VarHandleOp"() {{.*}}shared_name = "dense_bias_0"
// CHECK-NEXT: %[[VALUE:.+]] = "tf.Const"() <{value = dense<[1.0{{.*}}> : tensor<3xf32>
// CHECK-NEXT: "tf.AssignVariableOp"(%[[HANDLE]], %[[VALUE]])
// CHECK-NEXT: shared_name = "const_0"
// CHECK:      shared_name = "const_1"
// CHECK:      return
// SMALL-NOT:  tf.VarHandleOp
module attributes {tf_saved_model.semantics} {
  // CHECK-LABEL: func.func @main
  // CHECK-NEXT:  %[[HANDLE:.+]] = "tf.VarHandleOp"() {{.*}}shared_name = "dense_bias_0"
  // CHECK-NEXT:  %[[BIAS:.+]] = "tf.ReadVariableOp"(%[[HANDLE]])
  // CHECK-NEXT:  "tf.Const"() {{.*}}tensor<f64>
  // CHECK:       "tf.AddV2"(%arg0, %[[BIAS]])
  func.func @main(%x: tensor<3xf32> {tf_saved_model.index_path = ["x"]}) -> (tensor<3xf32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["main"]} {
    %bias = "tf.Const"() {value = dense<[1.0, 2.0, 3.0]> : tensor<3xf32>} : () -> tensor<3xf32> loc(fused["Const:", "dense@f", "bias"])
    %at_threshold = "tf.Const"() {value = dense<1.0> : tensor<f64>} : () -> tensor<f64>
    %y = "tf.AddV2"(%x, %bias) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    return %y : tensor<3xf32>
  }

  // Each name counts on its own.
  // CHECK-LABEL: func.func private @unnamed
  // CHECK-NEXT:  shared_name = "const_0"
  // CHECK:       shared_name = "const_1"
  func.func private @unnamed() -> (tensor<3xf32>, tensor<3xf32>) {
    %a = "tf.Const"() {value = dense<1.0> : tensor<3xf32>} : () -> tensor<3xf32>
    %b = "tf.Const"() {value = dense<2.0> : tensor<3xf32>} : () -> tensor<3xf32>
    return %a, %b : tensor<3xf32>, tensor<3xf32>
  }

  // CHECK-LABEL: func.func private @while_body_7
  // CHECK-NEXT:  "tf.Const"
  func.func private @while_body_7() -> tensor<3xf32> {
    %step = "tf.Const"() {value = dense<1.0> : tensor<3xf32>} : () -> tensor<3xf32>
    return %step : tensor<3xf32>
  }
}
