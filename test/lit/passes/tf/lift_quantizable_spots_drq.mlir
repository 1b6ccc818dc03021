// DEFINE: %{lift} = quant-opt %s -quant-lift-quantizable-spots-as-functions-drq
// RUN: %{lift} | FileCheck %s --check-prefixes=CHECK,ALL,DRQ
// RUN: %{lift}=quantization-method=weight_only | FileCheck %s --check-prefixes=CHECK,ALL,WEIGHTS
// RUN: %{lift}='options-text={quantization_method { preset_method: METHOD_STATIC_RANGE_WEIGHT_ONLY_INT8 }}' | FileCheck %s --check-prefixes=CHECK,ALL,WEIGHTS
// RUN: %{lift}=min-num-elements-for-weights=4 | FileCheck %s --check-prefixes=CHECK,ALL,DRQ
// RUN: %{lift}=min-num-elements-for-weights=5 | FileCheck %s --check-prefixes=CHECK,FEW,DRQ

!t = tensor<2x2xf32>

// CHECK-LABEL: @main
func.func @main(%x: !t) -> !t {
  %w = "tf.Const"() {value = dense<1.0> : !t} : () -> !t
  // ALL: @composite_matmul_fn_1}> {_tfl_quant_trait
  // FEW: @composite_matmul_fn_1}> :
  %0 = "tf.MatMul"(%x, %w) : (!t, !t) -> !t
  // CHECK-NEXT: "tf.Relu"
  %1 = "tf.Relu"(%0) : (!t) -> !t
  // CHECK-NEXT: "tf.MatMul"
  %2 = "tf.MatMul"(%1, %x) : (!t, !t) -> !t
  // DRQ-NEXT:     @composite_batch_matmul_fn_1}> :
  // WEIGHTS-NEXT: @composite_batch_matmul_fn_1}> {_tfl_quant_trait
  %3 = "tf.BatchMatMulV2"(%2, %w) : (!t, !t) -> !t
  return %3 : !t
}
