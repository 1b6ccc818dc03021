// RUN: quant-run %s

!int = tensor<i32>
!any = tensor<*xi32>

func.func @main() {
  %true = arith.constant dense<true> : tensor<i1>
  %three = arith.constant dense<3> : !int
  %nothing = arith.constant dense<> : tensor<0xi32>

  // The callee's shapes are those of its arguments.
  %0 = "tf.PartitionedCall"(%three) {f = @double} : (!int) -> !int
  check.expect_eq_const %0, dense<6> : !int

  // An empty tensor is false.
  %1 = "tf.If"(%nothing, %three) {then_branch = @double, else_branch = @negate, is_stateless = true}
      : (tensor<0xi32>, !int) -> !int
  check.expect_eq_const %1, dense<-3> : !int

  // An index out of range picks the last branch.
  %2 = "tf.Case"(%three, %three) {branches = [@negate, @double], is_stateless = true}
      : (!int, !int) -> !int
  check.expect_eq_const %2, dense<6> : !int

  %3 = "tf.While"(%three) {cond = @is_small, body = @double, is_stateless = true} : (!int) -> !int
  check.expect_eq_const %3, dense<24> : !int

  %4 = "tf.WhileRegion"(%three) ({
  ^bb0(%x: !int):
    %goes_on = "tf.Less"(%x, %3) : (!int, !int) -> tensor<i1>
    "tf.Yield"(%goes_on) : (tensor<i1>) -> ()
  }, {
  ^bb0(%x: !int):
    %next = "tf.IfRegion"(%true) ({
      %sum = "tf.AddV2"(%x, %0) : (!int, !int) -> !int
      "tf.Yield"(%sum) : (!int) -> ()
    }, {
      "tf.Yield"(%3) : (!int) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> !int
    "tf.Yield"(%next) : (!int) -> ()
  }) {is_stateless = true} : (!int) -> !int
  check.expect_eq_const %4, dense<27> : !int

  %message = "tf.Const"() {value = dense<"never shown"> : tensor<!tf_type.string>}
      : () -> tensor<!tf_type.string>
  "tf.Assert"(%true, %message) : (tensor<i1>, tensor<!tf_type.string>) -> ()
  return
}

func.func private @double(%x: !any) -> !any {
  %0 = "tf.AddV2"(%x, %x) : (!any, !any) -> !any
  return %0 : !any
}

func.func private @negate(%x: !any) -> !any {
  %0 = "tf.Neg"(%x) : (!any) -> !any
  return %0 : !any
}

func.func private @is_small(%x: !any) -> tensor<*xi1> {
  %limit = arith.constant dense<20> : !int
  %0 = "tf.Less"(%x, %limit) : (!any, !int) -> tensor<*xi1>
  return %0 : tensor<*xi1>
}
