// What the two passes that lift TF ops have in common.
#ifndef QO_PASSES_TF_LIFTING_RULES_H
#define QO_PASSES_TF_LIFTING_RULES_H

#include "passes/quantize/lifting.h"
#include "passes/quantize/selection.h"
#include "passes/tf/settings.h"

// For qo_lifting_rules: refuses what no op set can quantize.
const char *qo_tf_refuse_spot(qo_builder *b, const qo_spot *spot);

#define QO_LIFTING_OPTIONS_FILE_OPTION                                                             \
  {"options", QO_OPTION_STRING, NULL, "A file with QuantizationOptions as a text proto"}

// The pass's `target-opset` if the user set it, else the `op_set` of `options`.
Qo__OpSet qo_lifting_op_set(qo_builder *b, const Qo__QuantizationOptions *options);
// Why the layer stays in float whatever the method is, or NULL.
const char *qo_refusal_for_any_method(qo_builder *b, Qo__OpSet op_set, qo_selected_layer layer);
// Why the weights of a lifted call are too few to be worth quantizing, or NULL.
const char *qo_weights_too_few(qo_builder *b, MlirOperation call, int64_t minimum);

#endif
