// DEFINE: %{lift} = quant-opt %s -quant-add-quantization-unit-loc -quant-lift-quantizable-spots-as-functions
// RUN: %{lift}=options=%S/Inputs/keep_head_in_float.pbtxt 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %{lift}-drq=options=%S/Inputs/keep_head_in_float.pbtxt | FileCheck %s

// Without units, the names in the locations serve.
// RUN: quant-opt %s -quant-lift-quantizable-spots-as-functions=options=%S/Inputs/keep_head_in_float.pbtxt | FileCheck %s

// CHECK:      @composite_matmul_fn_3}> {_tfl_quant_trait
// CHECK-NEXT: @composite_matmul_fn_2}> :
// CHECK-NEXT: @composite_matmul_fn_1}> {_tfl_quant_trait

// RUN: %{lift}='options-text={quantization_method { preset_method: METHOD_NO_QUANTIZE } unit_wise_quantization_specs { unit { node_name: "head/first" } }}' | FileCheck %s --check-prefix=OPT-IN
// OPT-IN:      @composite_matmul_fn_3}> :
// OPT-IN-NEXT: @composite_matmul_fn_2}> {_tfl_quant_trait
// OPT-IN-NEXT: @composite_matmul_fn_1}> :

// RUN: %{lift}='options-text={unit_wise_quantization_specs { unit { node_name: "head" } unit { op_type: "Conv2D" } unit { node_name: "body" } }}' 2>&1 | FileCheck %s --check-prefix=UNUSED --implicit-check-not=warning
// UNUSED: warning: no layer matches unit { node_name: "head" }
// UNUSED: warning: no layer matches unit { op_type: "Conv2D" }

// RUN: not %{lift}='options-text={unit_wise_quantization_specs { unit { node_name: "head(" } }}' 2>&1 | FileCheck %s --check-prefix=REGEX
// REGEX: error: {{.*}}head(
// RUN: not %{lift}='options-text={no_such_field: 1}' 2>&1 | FileCheck %s --check-prefix=FIELD
// FIELD: error: options-text:1:1: {{.*}}no_such_field
// RUN: not %{lift}=options=%t.missing 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: {{.*}}.missing
// RUN: not %{lift}='options=%t options-text={op_set: XLA}' 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: error: give either options or options-text, not both

!t = tensor<2x2xf32>

func.func @main(%x: !t) -> !t {
  %w = "tf.Const"() {value = dense<1.0> : !t} : () -> !t
  %0 = "tf.MatMul"(%x, %w) : (!t, !t) -> !t loc(fused["MatMul:", "body"])
  %1 = "tf.MatMul"(%0, %w) : (!t, !t) -> !t loc(fused["MatMul:", "head/first"])
  %2 = "tf.MatMul"(%1, %w) : (!t, !t) -> !t loc(fused["MatMul:", "head/last"])
  return %2 : !t
}
