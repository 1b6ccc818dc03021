// RUN: quant-opt %s -tf-stablehlo-restore-function-name | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK-NEXT:  _entry_function = @composite_fn_1,
// CHECK-NEXT:  _entry_function = @taken_0,
// CHECK-NEXT:  _entry_function = @main_2}
// CHECK-NEXT:  call @composite_fn_1()
func.func @main() {
  "tf.XlaCallModule"() {Sout = [], module = "", version = 9, _entry_function = @main_0, _original_entry_function = "composite_fn_1"} : () -> ()
  "tf.XlaCallModule"() {Sout = [], module = "", version = 9, _entry_function = @main_1, _original_entry_function = "taken"} : () -> ()
  "tf.XlaCallModule"() {Sout = [], module = "", version = 9, _entry_function = @main_2} : () -> ()
  call @main_0() : () -> ()
  return
}

// CHECK: func.func private @composite_fn_1()
// CHECK: func.func private @taken_0()
// CHECK: func.func private @main_2()
// CHECK: func.func private @taken()
func.func private @main_0() { return }
func.func private @main_1() { return }
func.func private @main_2() { return }
func.func private @taken() { return }
