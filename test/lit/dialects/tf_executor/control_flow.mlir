// TensorFlow 1's control flow runs, as it is and once it is raised.
// RUN: quant-run %s
// RUN: quant-opt %s -tf-executor-to-functional-conversion=raise-control-flow=true \
// RUN:   -tf-shape-inference=require-versions=false -o %t.mlir
// RUN: quant-run %t.mlir
// RUN: FileCheck %s --implicit-check-not=tf_executor < %t.mlir
// RUN: not quant-opt %s -tf-executor-to-functional-conversion 2>&1 | FileCheck %s --check-prefix=UNASKED
// UNASKED: has no meaning outside of a graph; pass raise-control-flow=true

!x = tensor<2xf32>
!any = tensor<*xf32>
!int = tensor<i32>
!bool = tensor<i1>
!control = !tf_executor.control

// a = b = x; for (i = 0; i < n; ++i) { a = i == 1 ? -a : a + x; b = concat(b, b); }
// Only the value that keeps its shape gets one.
// CHECK-LABEL: @loop
// CHECK:       "tf.WhileRegion"
// CHECK:       "tf.IfRegion"
// CHECK:       -> (tensor<i32>, tensor<2xf32>, tensor<*xf32>)
func.func @loop(%x: !x, %n: !int) -> (!any, !any) {
  %results:2 = tf_executor.graph {
    %i_back:3 = tf_executor.NextIteration.Source : !int
    %a_back:3 = tf_executor.NextIteration.Source : !any
    %b_back:3 = tf_executor.NextIteration.Source : !any
    %zero:2 = tf_executor.island wraps "tf.Const"() {value = dense<0> : !int} : () -> !int
    %i_in:2 = tf_executor.Enter %zero#0 frame "f" : !int
    %x_in:2 = tf_executor.Enter %x frame "f" : (!x) -> (!any, !control)
    %x_always:2 = tf_executor.Enter %x frame "f" constant : !x
    %n_always:2 = tf_executor.Enter %n frame "f" constant : !int
    %i:3 = tf_executor.Merge %i_in#0, %i_back#0 : !int
    %a:3 = tf_executor.Merge %a_back#0, %x_in#0 : !any
    %b:3 = tf_executor.Merge %x_in#0, %b_back#0 : !any
    %less:2 = tf_executor.island wraps "tf.Less"(%i#0, %n_always#0) : (!int, !int) -> !bool
    %goes_on:2 = tf_executor.LoopCond %less#0 : !bool
    %i_way:3 = tf_executor.Switch %i#0, %goes_on#0 : !int
    %a_way:3 = tf_executor.Switch %a#0, %goes_on#0 : !any
    %a_out:2 = tf_executor.Exit %a_way#0 : !any
    %b_way:3 = tf_executor.Switch %b#0, %goes_on#0 : !any
    %b_out:2 = tf_executor.Exit %b_way#0 : !any
    %body:4 = tf_executor.island {
      %one = "tf.Const"() {value = dense<1> : !int} : () -> !int
      %0 = "tf.AddV2"(%i_way#1, %one) : (!int, !int) -> !int
      %1 = "tf.Equal"(%i_way#1, %one) : (!int, !int) -> !bool
      %axis = "tf.Const"() {value = dense<0> : !int} : () -> !int
      %2 = "tf.ConcatV2"(%b_way#1, %b_way#1, %axis) : (!any, !any, !int) -> !any
      tf_executor.yield %0, %1, %2 : !int, !bool, !any
    }
    %if_a:3 = tf_executor.Switch %a_way#1, %body#1 : !any
    %if_x:3 = tf_executor.Switch %x_always#0, %body#1 : !x
    %negated:2 = tf_executor.island wraps "tf.Neg"(%if_a#1) : (!any) -> !any
    %sum:2 = tf_executor.island wraps "tf.AddV2"(%if_a#0, %if_x#0) : (!any, !x) -> !any
    %next:3 = tf_executor.Merge %negated#0, %sum#0 : !any
    tf_executor.NextIteration.Sink [%i_back#1] %body#0 : !int
    tf_executor.NextIteration.Sink [%a_back#1] %next#0 : !any
    tf_executor.NextIteration.Sink [%b_back#1] %body#2 : !any
    tf_executor.fetch %a_out#0, %b_out#0 : !any, !any
  }
  return %results#0, %results#1 : !any, !any
}

// The branch that is not taken must not run: one of them fails, and depends on it only by control.
// CHECK-LABEL: @case
// CHECK:       "tf.CaseRegion"
func.func @case(%x: !x, %index: !int) -> (!x, !int) {
  %results:2 = tf_executor.graph {
    %way:4 = tf_executor._SwitchN %x, %index of 3 : !x
    %pivot:2 = tf_executor.island wraps "tf.Identity"(%way#0) : (!x) -> !x
    %fails = tf_executor.island(%pivot#1) {
      %no = "tf.Const"() {value = dense<false> : !bool} : () -> !bool
      "tf.Assert"(%no) : (!bool) -> ()
      tf_executor.yield
    }
    %called:2 = tf_executor.island wraps "tf.PartitionedCall"(%way#2) {f = @square} : (!x) -> !x
    %merged:3 = tf_executor.Merge %called#0, %pivot#0, %way#1 : (!x, !x, !x) -> (!x, !int, !control)
    %either = tf_executor.ControlTrigger %fails, %called#1
    tf_executor.fetch %merged#0, %merged#1, %either : !x, !int, !control
  }
  return %results#0, %results#1 : !x, !int
}

// Only the last Enter shows that the loop lies in a branch, and it comes after the Exit.
func.func @loop_in_branch(%x: !x, %p: !bool) -> !x {
  %result = tf_executor.graph {
    %back:3 = tf_executor.NextIteration.Source : !x
    %in:2 = tf_executor.Enter %x frame "f" : !x
    %a:3 = tf_executor.Merge %in#0, %back#0 : !x
    %no:2 = tf_executor.island(%a#2) wraps "tf.Const"() {value = dense<false> : !bool} : () -> !bool
    %goes_on:2 = tf_executor.LoopCond %no#0 : !bool
    %a_way:3 = tf_executor.Switch %a#0, %goes_on#0 : !x
    %out:2 = tf_executor.Exit %a_way#0 : !x
    %negated:2 = tf_executor.island wraps "tf.Neg"(%out#0) : (!x) -> !x
    %way:3 = tf_executor.Switch %x, %p : !x
    %step:2 = tf_executor.Enter %way#1 frame "f" constant : !x
    %sum:2 = tf_executor.island wraps "tf.AddV2"(%a_way#1, %step#0) : (!x, !x) -> !x
    tf_executor.NextIteration.Sink [%back#1] %sum#0 : !x
    %merged:3 = tf_executor.Merge %way#0, %negated#0 : !x
    tf_executor.fetch %merged#0 : !x
  }
  return %result : !x
}

func.func private @square(%x: !x) -> !x {
  %y = "tf.Square"(%x) : (!x) -> !x
  return %y : !x
}

func.func @main() {
  %x = arith.constant dense<[1.0, -3.0]> : !x
  %zero = arith.constant dense<0> : !int
  %one = arith.constant dense<1> : !int
  %four = arith.constant dense<4> : !int
  %a, %b = call @loop(%x, %zero) : (!x, !int) -> (!any, !any)
  %same = "tf.Cast"(%b) : (!any) -> !x
  check.expect_eq %same, %x : !x
  %c, %d = call @loop(%x, %four) : (!x, !int) -> (!any, !any)
  %cancelled = "tf.Cast"(%c) : (!any) -> !x
  check.expect_eq_const %cancelled, dense<0.0> : !x
  %size = "tf.Size"(%d) : (!any) -> !int
  check.expect_eq_const %size, dense<32> : !int

  %e, %which = call @case(%x, %one) : (!x, !int) -> (!x, !int)
  check.expect_eq %e, %x : !x
  check.expect_eq_const %which, dense<2> : !int
  %f, %default = call @case(%x, %four) : (!x, !int) -> (!x, !int)
  check.expect_eq_const %f, dense<[1.0, 9.0]> : !x

  %yes = arith.constant dense<true> : !bool
  %g = call @loop_in_branch(%x, %yes) : (!x, !bool) -> !x
  check.expect_eq_const %g, dense<[-1.0, 3.0]> : !x
  return
}
