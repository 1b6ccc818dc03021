// Lifted layers as TensorFlow spells them.
//
// Lifting moves the ops of a layer into a private function, its composite, and leaves a call:
// tf.PartitionedCall for TF ops, tf.XlaCallModule for StableHLO ops. The call's operands are those
// of the main op, then the bias, then the shape of a reshape.
#ifndef QO_PASSES_SPELLING_CALLS_H
#define QO_PASSES_SPELLING_CALLS_H

#include "dialects/tf/xla_call_module.h"
#include "passes/spelling/composite_names.h"
#include "quant-opt/func.h"

// On a call, unless the layer is to stay in float.
#define QO_QUANT_TRAIT_ATTR "_tfl_quant_trait"
// On a tf.XlaCallModule, beside QO_ENTRY_FUNCTION_ATTR: the composite's name as a string, which
// outlasts renaming and serializing; and a Method (config.proto) as text.
#define QO_ORIGINAL_ENTRY_FUNCTION_ATTR "_original_entry_function"
#define QO_METHOD_ATTR "_quantization_method"
// A unit attribute on a composite. One of StableHLO ops has QO_FROM_XLA_CALL_MODULE_ATTR too.
#define QO_COMPOSITE_ATTR "tf_quant.composite_function"
// A TF op in a composite numbers its attributes, as in attr_map = "0:strides,1:padding", for
// TensorFlow's quantized functions. Ours take the attributes by name.
#define QO_ATTR_MAP_ATTR "attr_map"

// An op that holds its own bias and activation, as tfl's do, is a layer without being lifted. This
// marks it, with a name that stands for that of a composite.
#define QO_IN_PLACE_ATTR "tf_quant.layer"

typedef enum { QO_TF_CALL, QO_XLA_CALL, QO_IN_PLACE } qo_call_kind;

// A quantizable call of `composite`, whose main op is `main`.
MlirOperation qo_build_lifted_call(qo_builder *b, qo_call_kind kind, MlirOperation composite,
                                   MlirOperation main, qo_values operands);
// Gives `call` a copy of its composite, at the end of the module, where TensorFlow puts it. The
// copy is named `name`, or nearly so. Moves the builder.
MlirOperation qo_call_own_composite(qo_builder *b, MlirOperation call, const char *name);

// Whether `op` is a call of that kind, of any function.
bool qo_is_call_of_kind(MlirOperation op, qo_call_kind kind);
// The name that lifting gave the function that either kind calls. NULL for any other op.
const char *qo_layer_function_name(MlirOperation call);
// That function, or null.
MlirOperation qo_layer_function(qo_builder *b, MlirOperation call);
// Whether `op` is such a call, of a function named composite_*.
bool qo_is_lifted_call(MlirOperation op);
// Whether `op` is that, or a layer in place; and the name that tells it from others, or NULL.
bool qo_is_layer_site(MlirOperation op);
const char *qo_layer_key(MlirOperation op);
// Whether `op` lies within a composite.
bool qo_is_in_composite(MlirOperation op);
// Whether `function` is named as a composite or a quantized function. Those hold the ops of a
// layer, but are no part of the model's graph.
bool qo_is_layer_body(MlirOperation function);

// Whether `op`, which may be any op, is marked as fully quantizable.
bool qo_is_quantizable(MlirOperation op);
void qo_set_quantizable(qo_builder *b, MlirOperation op, bool is_quantizable);

// Whether `op` writes its operand to a file, and whether as the float side of a comparison.
bool qo_is_dump(MlirOperation op);
bool qo_is_float_dump(MlirOperation op);

#endif
