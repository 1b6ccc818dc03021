// DEFINE: %{dump} = quant-opt %s -quant-add-dump-tensor-op
// RUN: %{dump}=debugger_type=whole_model | FileCheck %s --check-prefix=WHOLE --implicit-check-not=DumpTensor
// RUN: %{dump}=debugger_type=whole_model -quant-add-dump-tensor-op | FileCheck %s --check-prefix=WHOLE --implicit-check-not=DumpTensor
// RUN: %{dump}='debugger_type=int_per_layer log_dir_path=out/' | FileCheck %s --check-prefixes=LAYER,INT
// RUN: %{dump}='debugger_type=float_per_layer log_dir_path=out' | FileCheck %s --check-prefixes=LAYER,FLOAT
// RUN: %{dump} | FileCheck %s --check-prefix=DEFAULT
// RUN: %{dump}=debugger_type=whole_model -quant-disable-dump-tensor-op | FileCheck %s --check-prefix=OFF
// RUN: %{dump}=debugger_type=whole_model -quant-rename-dump-to-quantized | FileCheck %s --check-prefix=DEFAULT
// RUN: not %{dump}=debugger_type=some 2>&1 | FileCheck %s --check-prefix=BAD

// DEFAULT-COUNT-4: enabled = true, file_name = "quantized_tensor_data.pb"
// OFF-COUNT-4: enabled = false, file_name = "unquantized_tensor_data.pb"
// BAD: whole_model

!t = tensor<2xf32>

// WHOLE-LABEL: @one_layer
// WHOLE-NEXT:  %[[Y:.+]] = "tf.PartitionedCall"
// WHOLE-NEXT:  "tf.DumpTensor"(%[[Y]]) <{enabled = true, file_name = "unquantized_tensor_data.pb", func_name = "traced", log_dir_path = "/tmp/dumps/composite_a", node_name = "dense"}>
// WHOLE-NEXT:  return %[[Y]]

// LAYER-LABEL: @one_layer
// LAYER-NEXT:  %[[Y:.+]] = "tf.PartitionedCall"(%arg0) {{.*}}@composite_a}> {_tfl_quant_trait
// LAYER-NEXT:  "tf.DumpTensor"(%[[Y]]) {{.*}} "quantized_tensor_data.pb", {{.*}} "out/composite_a"
// LAYER-NEXT:  %[[TWIN:.+]] = "tf.PartitionedCall"(%arg0) {{.*}}@composite_a_0}> :
// LAYER-NEXT:  "tf.DumpTensor"(%[[TWIN]]) {{.*}} "unquantized_tensor_data.pb", {{.*}} "out/composite_a"
// INT-NEXT:    return %[[Y]]
// FLOAT-NEXT:  return %[[TWIN]]
// LAYER:       func private @composite_a_0
func.func @one_layer(%x: !t) -> !t {
  %y = "tf.PartitionedCall"(%x) {f = @composite_a, _tfl_quant_trait = "fully_quantizable"} : (!t) -> !t
      loc(callsite("dense@traced"("MatMul") at "QuantizationUnit(\12\05dense\1A\06traced)"))
  return %y : !t
}

// WHOLE-LABEL: @without_units
func.func @without_units(%x: !t) -> !t {
  // WHOLE: "tf.DumpTensor"{{.*}} func_name = "without_units", {{.*}} node_name = "named"
  %0 = "tf.PartitionedCall"(%x) {f = @composite_b, _tfl_quant_trait = "fully_quantizable"} : (!t) -> !t loc(fused["MatMul:", "named"])
  // WHOLE: "tf.DumpTensor"{{.*}} node_name = "composite_c"
  %1 = "tf.PartitionedCall"(%0) {f = @composite_c, _tfl_quant_trait = "fully_quantizable"} : (!t) -> !t
  // A name cannot lead out of the folder.
  // WHOLE: "tf.DumpTensor"{{.*}} log_dir_path = "/tmp/dumps/composite__.._d"
  %2 = "tf.PartitionedCall"(%1) {f = @"composite_/../d", _tfl_quant_trait = "fully_quantizable"} : (!t) -> !t
  // Neither a layer that stays in float nor any other call is dumped.
  %3 = "tf.PartitionedCall"(%2) {f = @composite_c} : (!t) -> !t
  %4 = "tf.PartitionedCall"(%3) {f = @helper, _tfl_quant_trait = "fully_quantizable"} : (!t) -> !t
  return %4 : !t
}

func.func private @composite_a(%x: !t) -> !t { return %x : !t }
func.func private @composite_b(%x: !t) -> !t { return %x : !t }
func.func private @composite_c(%x: !t) -> !t { return %x : !t }
func.func private @"composite_/../d"(%x: !t) -> !t { return %x : !t }
func.func private @helper(%x: !t) -> !t { return %x : !t }
