// RUN: quant-opt %s | quant-opt | FileCheck %s
// RUN: quant-opt %s -emit-bytecode | quant-opt | FileCheck %s
// RUN: quant-opt %s -mlir-print-op-generic | quant-opt | FileCheck %s --check-prefix=GENERIC

// CHECK-LABEL: @terminators_may_be_left_out
// CHECK:      tf_executor.island {
// CHECK-NEXT:   tf_executor.yield
// CHECK-NEXT: } {note}
// CHECK-NEXT: tf_executor.fetch
func.func @terminators_may_be_left_out() {
  tf_executor.graph {
    %done = tf_executor.island {} {note}
  }
  return
}

// CHECK-LABEL: @one_location_allows_wraps
// CHECK:      %[[FIRST:.+]] = tf_executor.island wraps "tf.NoOp"()
// CHECK-NEXT: %outputs, %{{.+}} = tf_executor.island(%[[FIRST]]) wraps "tf.Neg"(%arg0)
// GENERIC-LABEL:   @one_location_allows_wraps
// GENERIC-COUNT-2: wraps
func.func @one_location_allows_wraps(%x: tensor<f32>) {
  tf_executor.graph {
    %first = tf_executor.island wraps "tf.NoOp"() : () -> ()
    %y, %done = tf_executor.island(%first) {
      %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> loc("neg")
      tf_executor.yield %0 : tensor<f32> loc("neg")
    } loc("neg")
  }
  return
}

// CHECK-LABEL: @two_locations_need_braces
// CHECK:       tf_executor.island {
func.func @two_locations_need_braces(%x: tensor<f32>) {
  tf_executor.graph {
    %y, %done = tf_executor.island {
      %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> loc("neg")
      tf_executor.yield %0 : tensor<f32> loc("neg")
    } loc("other")
  }
  return
}

// CHECK-LABEL: @loop
// CHECK:      %[[BACK:.+]], %token, %{{.+}} = tf_executor.NextIteration.Source : tensor<i32>
// CHECK-NEXT: %[[IN:.+]], %{{.+}} = tf_executor.Enter %arg0 frame "l" parallel_iterations 2 constant : tensor<i32>
// CHECK-NEXT: %[[I:.+]], %value_index, %{{.+}} = tf_executor.Merge %[[IN]], %[[BACK]] : tensor<i32>
// CHECK-NEXT: %[[GO:.+]], %[[READY:.+]] = tf_executor.LoopCond %arg1 : tensor<i1>
// CHECK-NEXT: %falseOutput, %trueOutput, %{{.+}} = tf_executor.Switch %[[I]], %[[GO]] : tensor<i32>
// CHECK-NEXT: tf_executor.NextIteration.Sink[%token] %trueOutput, %[[READY]] : tensor<i32>
// CHECK-NEXT: tf_executor.Exit %falseOutput : tensor<i32> {T = i32}
func.func @loop(%start: tensor<i32>, %again: tensor<i1>) -> tensor<i32> {
  %result = tf_executor.graph {
    %back:3 = tf_executor.NextIteration.Source : tensor<i32>
    %in:2 = tf_executor.Enter %start frame "l" parallel_iterations 2 constant : tensor<i32>
    %i:3 = tf_executor.Merge %in#0, %back#0 : tensor<i32>
    %go:2 = tf_executor.LoopCond %again : tensor<i1>
    %way:3 = tf_executor.Switch %i#0, %go#0 : tensor<i32>
    tf_executor.NextIteration.Sink[%back#1] %way#1, %go#1 : tensor<i32>
    %out:2 = tf_executor.Exit %way#0 : tensor<i32> {T = i32}
    tf_executor.fetch %out#0 : tensor<i32>
  }
  return %result : tensor<i32>
}

// CHECK-LABEL: @types_that_the_short_form_cannot_say
// CHECK:      tf_executor.Merge %arg0 : (tensor<2x!tf_type.f32ref>) -> (tensor<?xf32>, tensor<i32>, !tf_executor.control)
// CHECK-NEXT: "tf_executor.Exit"(%arg0) : (tensor<2x!tf_type.f32ref>) -> (tensor<2xf32>, !tf_executor.control)
func.func @types_that_the_short_form_cannot_say(%x: tensor<2x!tf_type.f32ref>) {
  tf_executor.graph {
    %0:3 = "tf_executor.Merge"(%x) : (tensor<2x!tf_type.f32ref>) -> (tensor<?xf32>, tensor<i32>, !tf_executor.control)
    %1:2 = "tf_executor.Exit"(%x) : (tensor<2x!tf_type.f32ref>) -> (tensor<2xf32>, !tf_executor.control)
  }
  return
}

// CHECK-LABEL: @trigger_and_switch_n
// CHECK:      %[[START:.+]] = tf_executor.ControlTrigger
// CHECK-NEXT: %outputs:3, %control = tf_executor._SwitchN %arg0, %arg1 of 3 (%[[START]]) : tensor<f32>
func.func @trigger_and_switch_n(%x: tensor<f32>, %index: tensor<i32>) {
  tf_executor.graph {
    %start = "tf_executor.ControlTrigger"() : () -> !tf_executor.control
    %way:4 = tf_executor._SwitchN %x, %index of 3 (%start) : tensor<f32>
  }
  return
}
