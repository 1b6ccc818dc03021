// Lifting takes only a gather of a constant, but a call may come lifted already.
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions=target-opset=XLA | FileCheck %s --check-prefixes=CHECK,XLA
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions | FileCheck %s --check-prefixes=CHECK,TF

!table = tensor<2x2xf32>
!ids = tensor<2xi32>
!axis = tensor<i32>

// CHECK-LABEL: @constant_table
// CHECK:       "tf.PartitionedCall"{{.*}}fully_quantizable
func.func @constant_table(%ids: !ids, %axis: !axis) -> !table {
  %table = "tf.Const"() {value = dense<1.0> : !table} : () -> !table
  %y = "tf.PartitionedCall"(%table, %ids, %axis) {f = @composite_gather_fn_1,
      _tfl_quant_trait = "fully_quantizable"} : (!table, !ids, !axis) -> !table
  return %y : !table
}

// CHECK-LABEL: @table_is_an_argument
// CHECK:       "tf.PartitionedCall"
// XLA-NOT:     fully_quantizable
// TF-SAME:     fully_quantizable
func.func @table_is_an_argument(%table: !table, %ids: !ids, %axis: !axis) -> !table {
  %y = "tf.PartitionedCall"(%table, %ids, %axis) {f = @composite_gather_fn_1,
      _tfl_quant_trait = "fully_quantizable"} : (!table, !ids, !axis) -> !table
  return %y : !table
}

func.func private @composite_gather_fn_1(%table: !table, %ids: !ids, %axis: !axis) -> !table
    attributes {tf_quant.composite_function} {
  %y = "tf.GatherV2"(%table, %ids, %axis) : (!table, !ids, !axis) -> !table
  return %y : !table
}
