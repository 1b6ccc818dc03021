// RUN: quant-opt %s -stablehlo-lift-quantizable-spots-as-functions -quant-add-dump-tensor-op=debugger_type=float_per_layer | FileCheck %s

!t = tensor<2x2xf32>

// CHECK-LABEL: @main
// CHECK-NEXT:  %[[A:.+]] = "tf.XlaCallModule"(%arg0, %arg0) {{.*}} _tfl_quant_trait
// CHECK-NEXT:  "tf.DumpTensor"(%[[A]]) {{.*}} func_name = "composite_dot_general_fn_2", {{.*}} node_name = "encoder/dot"
// CHECK-NEXT:  %[[TWIN:.+]] = "tf.XlaCallModule"(%arg0, %arg0)
// CHECK-SAME:    _entry_function = @composite_dot_general_fn_2_0, _original_entry_function = "composite_dot_general_fn_2_0"
// CHECK-NOT:     _tfl_quant_trait
// CHECK-NEXT:  "tf.DumpTensor"(%[[TWIN]]) {{.*}} node_name = "encoder/dot"
// CHECK-NEXT:  %[[B:.+]] = "tf.XlaCallModule"(%[[TWIN]], %arg0)
// CHECK-NEXT:  "tf.DumpTensor"(%[[B]]) {{.*}} node_name = "_empty_node"
func.func @main(%x: !t) -> !t {
  %a = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (!t, !t) -> !t loc("encoder/dot")
  %b = stablehlo.dot_general %a, %x, contracting_dims = [1] x [0] : (!t, !t) -> !t
  return %b : !t
}
