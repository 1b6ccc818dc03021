// RUN: quant-opt %s -quant-sink-constants --verify-numerics | FileCheck %s
// RUN: quant-run %s --random-inputs --output=%t.npy
// RUN: quant-opt %s -quant-ptq=calibration=%t.npy | FileCheck %s --check-prefix=PTQ --implicit-check-not=2x2xf32
// PTQ: "tf.Const"{{.*}} tensor<2x2xi8>

!x = tensor<1x2xf32>
!w = tensor<2x2xf32>
!int = tensor<i32>

// The counter starts as a constant too, but changes.
// CHECK-LABEL: @main
// CHECK:       "tf.While"(%{{[^,]+}}, %arg0)
func.func @main(%x: !x) -> !x {
  %zero = "tf.Const"() {value = dense<0> : !int} : () -> !int
  %w = "tf.Const"() {value = dense<[[0.5, -1.0], [0.25, 0.75]]> : !w} : () -> !w
  %0:3 = "tf.While"(%zero, %w, %x) {cond = @cond, body = @body, is_stateless = true}
      : (!int, !w, !x) -> (!int, !w, !x)
  return %0#2 : !x
}

func.func private @cond(%i: !int, %w: !w, %x: !x) -> tensor<i1> {
  %end = "tf.Const"() {value = dense<3> : !int} : () -> !int
  %0 = "tf.Less"(%i, %end) : (!int, !int) -> tensor<i1>
  return %0 : tensor<i1>
}

// CHECK-LABEL: func private @body
// CHECK:       "tf.If"(%arg0, %arg1)
func.func private @body(%i: !int, %w: !w, %x: !x) -> (!int, !w, !x) {
  %one = "tf.Const"() {value = dense<1> : !int} : () -> !int
  %next = "tf.AddV2"(%i, %one) : (!int, !int) -> !int
  %same = "tf.Identity"(%w) : (!w) -> !w
  %y = "tf.If"(%i, %same, %x) {then_branch = @layer, else_branch = @skip, is_stateless = true}
      : (!int, !w, !x) -> !x
  return %next, %same, %y : !int, !w, !x
}

// CHECK-LABEL: func private @layer
// CHECK-NEXT:  %[[W:.+]] = "tf.Const"
// CHECK-NEXT:  "tf.MatMul"(%arg0, %[[W]])
func.func private @layer(%w: !w, %x: !x) -> !x {
  %y = "tf.MatMul"(%x, %w) : (!x, !w) -> !x
  return %y : !x
}

func.func private @skip(%w: !w, %x: !x) -> !x {
  return %x : !x
}
