// DEFINE: %{types} =
// DEFINE: %{insert} = quant-opt %s -stablehlo-lift-quantizable-spots-as-functions='specs-text={specs { matcher { function_name { regex: ".*" } } method { weight_only_ptq { %{types} } } }}' -stablehlo-insert-weight-param
// RUN: %{insert} | FileCheck %s -DTYPE='f32, 2.000000e+00'
// REDEFINE: %{types} = input_quantized_types { key: 1 value { per_tensor {} } }
// RUN: %{insert} -stablehlo-insert-weight-param | FileCheck %s -DTYPE='f32, 2.000000e+00'
// What the method says of other operands does not count.
// REDEFINE: %{types} = input_quantized_types { key: 0 value { dimension_specs {} } }
// RUN: %{insert} | FileCheck %s -DTYPE='f32, 2.000000e+00'

// The output channels of these weights are on axis 0.
// REDEFINE: %{types} = input_quantized_types { key: 1 value { dimension_specs {} } }
// RUN: %{insert} | FileCheck %s -DTYPE='f32:0, {1.000000e+00,2.000000e+00}'
// REDEFINE: %{types} = input_quantized_types { key: 1 value { dimension_specs { dimension: 1 } } }
// RUN: %{insert} | FileCheck %s -DTYPE='f32:1, {2.000000e+00,1.000000e+00}'

// REDEFINE: %{types} = input_quantized_types { key: 1 value { dimension_specs { dimension: 2 } } }
// RUN: %{insert} --explain 2>&1 | FileCheck %s --check-prefix=AXIS --implicit-check-not=qcast
// AXIS: its weights have no axis 2

!t = tensor<2x2xf32>

// CHECK-LABEL: @own_weights
// CHECK-NEXT:  %[[W:.+]] = stablehlo.constant
// CHECK-NEXT:  %[[Q:.+]] = "quantfork.qcast"(%[[W]]) {{.*}} tensor<2x2x!quant.uniform<i8<-127:127>:[[TYPE]]>>
// CHECK-NEXT:  %[[DQ:.+]] = "quantfork.dcast"(%[[Q]])
// CHECK-NEXT:  "tf.XlaCallModule"(%arg0, %[[DQ]])
func.func @own_weights(%x: !t) -> !t {
  %w = stablehlo.constant dense<[[1.0, 127.0], [-254.0, 1.0]]> : !t
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [1] : (!t, !t) -> !t
  return %y : !t
}

// CHECK-LABEL: @shared_weights
// CHECK-NOT:   quantfork
func.func @shared_weights(%x: !t) -> (!t, !t) {
  %w = stablehlo.constant dense<[[1.0, 127.0], [-254.0, 1.0]]> : !t
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [1] : (!t, !t) -> !t
  return %y, %w : !t, !t
}
