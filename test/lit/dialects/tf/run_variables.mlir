// RUN: quant-run %s --entry=serve

!pair = tensor<2xi32>
!variable = tensor<!tf_type.resource<tensor<2xi32>>>

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@initialize]} : () -> ()

  func.func @initialize() attributes {tf_saved_model.exported_names = ["initialize"]} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !variable
    %start = arith.constant dense<[1, 2]> : !pair
    "tf.AssignVariableOp"(%v, %start) : (!variable, !pair) -> ()
    return
  }

  // The initializer has run, handles with one name share a value, and a read keeps what it saw.
  func.func @serve() attributes {tf_saved_model.exported_names = ["serve"]} {
    %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> !variable
    %before = "tf.ReadVariableOp"(%v) : (!variable) -> !pair
    "tf.StatefulPartitionedCall"(%v, %before) {f = @add, config = "", config_proto = "",
        executor_type = ""} : (!variable, !pair) -> ()
    %indices = arith.constant dense<[1, 0]> : !pair
    %after = "tf.ResourceGather"(%v, %indices) : (!variable, !pair) -> !pair
    check.expect_eq_const %before, dense<[1, 2]> : !pair
    check.expect_eq_const %after, dense<[4, 2]> : !pair

    %other = "tf.VarHandleOp"() {shared_name = "v", container = "other"} : () -> !variable
    %is_set = "tf.VarIsInitializedOp"(%other) : (!variable) -> tensor<i1>
    check.expect_eq_const %is_set, dense<false> : tensor<i1>
    return
  }

  func.func private @add(%v: !variable, %x: !pair) {
    "tf.AssignAddVariableOp"(%v, %x) : (!variable, !pair) -> ()
    return
  }
}
