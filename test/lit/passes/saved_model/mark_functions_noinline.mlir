// RUN: quant-opt %s -mark-functions-noinline=noinline-functions=first,third,absent | FileCheck %s

// CHECK:      @first() attributes {tf._noinline = true}
// CHECK:      @second() {
// CHECK:      @third() attributes {tf._noinline = true}
func.func @first() { return }
func.func @second() { return }
func.func @third() { return }
