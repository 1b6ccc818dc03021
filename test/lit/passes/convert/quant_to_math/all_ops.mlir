// RUN: quant-opt %s -stablehlo-legalize-quant-to-math=all-ops=true -o %t.mlir
// RUN: FileCheck %s --input-file=%t.mlir --implicit-check-not=quant.uniform

// Each function gives the same results before and after.
// DEFINE: %{entry} =
// DEFINE: %{tolerance} = 0
// DEFINE: %{compare} = quant-run %t.mlir --entry=%{entry} --random-inputs --output=%t.npy && \
// DEFINE:   quant-run %s --entry=%{entry} --random-inputs --expect=%t.npy --tolerance=%{tolerance}

!q = !quant.uniform<i8:f32, 0.03125:-3>

// REDEFINE: %{entry} = loop
// RUN: %{compare}
// CHECK-LABEL: @loop(
// CHECK:       stablehlo.while{{.*}} : tensor<i32>, tensor<8xi8>
// CHECK:       stablehlo.reverse {{.*}} : tensor<8xi8>
func.func @loop(%x: tensor<8x!q>) -> tensor<8x!q> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %end:2 = stablehlo.while(%i = %zero, %y = %x) : tensor<i32>, tensor<8x!q>
  cond {
    %more = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %reversed = stablehlo.reverse %y, dims = [0] : tensor<8x!q>
    %sum = stablehlo.add %reversed, %x : tensor<8x!q>
    stablehlo.return %next, %sum : tensor<i32>, tensor<8x!q>
  }
  return %end#1 : tensor<8x!q>
}

// REDEFINE: %{entry} = reduction_through_a_tuple
// RUN: %{compare}
// CHECK-LABEL: @reduction_through_a_tuple(
// CHECK:       stablehlo.tuple %arg0 : tuple<tensor<4x8xi8>>
// CHECK:       applies stablehlo.minimum {{.*}} -> tensor<4xi8>
func.func @reduction_through_a_tuple(%x: tensor<4x8x!q>) -> tensor<4x!q> {
  %tuple = stablehlo.tuple %x : tuple<tensor<4x8x!q>>
  %same = stablehlo.get_tuple_element %tuple[0] : (tuple<tensor<4x8x!q>>) -> tensor<4x8x!q>
  %highest = stablehlo.constant() <{value = dense<127> : tensor<i8>}> : () -> tensor<!q>
  %y = stablehlo.reduce(%same init: %highest) applies stablehlo.minimum across dimensions = [1]
      : (tensor<4x8x!q>, tensor<!q>) -> tensor<4x!q>
  return %y : tensor<4x!q>
}
