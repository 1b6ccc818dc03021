// Lifted layers, in TF and StableHLO alike.
//
// Lifting moves the ops of a fusion (fusion.h) into a private function, the layer's composite, and
// leaves a call: tf.PartitionedCall for TF ops, tf.XlaCallModule for StableHLO ops. The call's
// operands are those of the main op, then the bias. Calibration, quantization and dumping all work
// on such calls.
#ifndef QO_PASSES_QUANTIZE_LAYER_H
#define QO_PASSES_QUANTIZE_LAYER_H

#include "dialects/tf/xla_call_module.h"
#include "passes/quantize/fusion.h"
#include "quant-opt/func.h"

// On a call: QO_FULLY_QUANTIZABLE, unless the layer is to stay in float.
#define QO_QUANT_TRAIT_ATTR "_tfl_quant_trait"
#define QO_FULLY_QUANTIZABLE "fully_quantizable"
// On a tf.XlaCallModule, beside QO_ENTRY_FUNCTION_ATTR: the composite's name as a string, which
// outlasts renaming and serializing; and a Method (config.proto) as text.
#define QO_ORIGINAL_ENTRY_FUNCTION_ATTR "_original_entry_function"
#define QO_METHOD_ATTR "_quantization_method"
// A unit attribute on a composite. One of StableHLO ops has QO_FROM_XLA_CALL_MODULE_ATTR too.
#define QO_COMPOSITE_ATTR "tf_quant.composite_function"
// A TF op in a composite numbers its attributes, as in attr_map = "0:strides,1:padding", for
// TensorFlow's quantized functions. Ours take the attributes by name.
#define QO_ATTR_MAP_ATTR "attr_map"

//===--- Calls and composites -----------------------------------------------------------------===//

// The name that lifting gave the function that a tf.PartitionedCall or tf.XlaCallModule calls. NULL
// for any other op.
const char *qo_layer_function_name(MlirOperation call);
// That function, or null.
MlirOperation qo_layer_function(qo_builder *b, MlirOperation call);
// Whether `op` is such a call, of a function named composite_*.
bool qo_is_lifted_call(MlirOperation op);
// A row for the options of a pass that quantizes one dialect's layers, and whether it says to skip
// `module`. Those layers are the lifted calls that are a `call_name`.
#define QO_ONLY_WITH_LAYERS_OPTION                                                                 \
  {"only-with-layers", QO_OPTION_BOOL, "false",                                                    \
   "Do nothing if no layer of this dialect has been lifted"}
bool qo_skips_module(qo_builder *b, MlirOperation module, const char *call_name);
// Whether `op`, which may be any op, is marked as fully quantizable.
bool qo_is_quantizable(MlirOperation op);
// From the function's name, so it also works once the call goes to quantized_*.
qo_fusion qo_layer_fusion(MlirOperation call);
// The first op of `function` that is the main op of some kind of layer, or null.
MlirOperation qo_layer_main_op(MlirOperation function);
// Whether `op` lies within a composite.
bool qo_is_in_composite(MlirOperation op);
// Whether `function` is named as a composite or a quantized function. Those hold the ops of a
// layer, but are no part of the model's graph.
bool qo_is_layer_body(MlirOperation function);
// A copy of a composite at the end of its module, where TensorFlow puts it. Moves the builder.
MlirOperation qo_append_composite_copy(qo_builder *b, MlirOperation composite, const char *name);

//===--- Names --------------------------------------------------------------------------------===//

// The node of the user's graph that an op came from. The strings belong to the context.
typedef struct {
  const char *op_type, *node_name, *func_name;
} qo_unit;

// Reads "node@func" or "node". In the second form the function is the one around `op`.
qo_unit qo_unit_from_name(MlirOperation op, const char *op_type, const char *name);
// callsite("node@func"("OpType") at "QuantizationUnit(...)"), as TensorFlow writes it.
MlirLocation qo_unit_loc(MlirContext context, qo_unit unit);
// Finds such a location in `loc`, itself or fused with others.
bool qo_unit_from_loc(MlirLocation loc, qo_unit *out_unit);
// What the user calls the layer of a lifted call, or any other op; no field is NULL. It is the unit
// in the op's location, else the name there, else the name of the composite or of the op.
qo_unit qo_layer_unit(MlirOperation op);
static inline const char *qo_layer_name(MlirOperation op) { return qo_layer_unit(op).node_name; }

//===--- Layers that stay in float ------------------------------------------------------------===//

// Notes why `op`, a lifted call or an op that was not lifted, is not quantized, in words that
// complete "stays in float: ". The first note counts, and --explain shows it too. It is metadata in
// the location of the call's composite, or else of the op, so the IR prints as TensorFlow's does.
// Only a pass on the whole module may write to a composite.
void qo_note_float_reason(qo_builder *b, MlirOperation op, const char *reason);
// The same, but also takes the quantizable mark off `op`.
void qo_keep_in_float(qo_builder *b, MlirOperation op, const char *format, ...) QO_PRINTF(3);
// That note, or NULL.
const char *qo_float_reason(qo_builder *b, MlirOperation op);

#endif
