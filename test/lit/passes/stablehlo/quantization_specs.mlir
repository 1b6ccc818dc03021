// DEFINE: %{lift} = quant-opt %s -stablehlo-lift-quantizable-spots-as-functions
// RUN: %{lift}=specs=%S/Inputs/specs.pbtxt | FileCheck %s
// CHECK:      _fn_3", _quantization_method = "weight_only_ptq { input_quantized_types { key: 1 value { dimension_specs { } } } }"
// CHECK-NEXT: _fn_2", _quantization_method = "no_quantization { }"
// CHECK-NEXT: _fn_1", _quantization_method = "static_range_ptq { }"
// CHECK-NEXT: "composite_add_fn_1", _stablehlo_module_attrs

// RUN: %{lift}=specs=%S/Inputs/specs.pbtxt --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// WHY: stays in float: the specs give it no_quantization
// WHY: stays in float: no spec matches it

// Only a static range needs calibration.
// RUN: %{lift}=specs=%S/Inputs/specs.pbtxt -quant-insert-custom-aggregation-ops | FileCheck %s --check-prefix=RANGES --implicit-check-not=CustomAggregator
// RANGES: "tf.CustomAggregator"{{.*}} "composite_dot_general_fn_1_arg_0_calibration_method_1"
// RANGES: "tf.CustomAggregator"{{.*}} "composite_dot_general_fn_1_calibration_method_1"

// RUN: not %{lift}='specs-text={specs { method { static_range_ptq {} } }}' 2>&1 | FileCheck %s --check-prefix=NO-MATCHER
// NO-MATCHER: error: specs { method { static_range_ptq { } } } needs a matcher
// RUN: not %{lift}='specs-text={specs { matcher { function_name { regex: "*conv" } } method { static_range_ptq {} } }}' 2>&1 | FileCheck %s --check-prefix=REGEX
// REGEX: error: {{.*}}*conv

!t = tensor<2x2xf32>

func.func @main(%x: !t) -> !t {
  %w = stablehlo.constant dense<1.0> : !t
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!t, !t) -> !t
  %1 = stablehlo.dot_general %0, %w, contracting_dims = [1] x [0] : (!t, !t) -> !t
  %2 = stablehlo.dot_general %1, %w, contracting_dims = [1] x [0] : (!t, !t) -> !t
  %3 = stablehlo.add %2, %x : !t
  return %3 : !t
}
