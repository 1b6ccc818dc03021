// From quantized types to the plain integers and parameters that the quantized functions take.
#ifndef QO_PASSES_TF_QUANTIZED_CASTS_H
#define QO_PASSES_TF_QUANTIZED_CASTS_H

#include "passes/quantize/summary.h"
#include "passes/tf/settings.h"
#include "quant-opt/pattern.h"

typedef QO_LIST(MlirValue) qo_value_list;

// The shape of `quantized`, with the elements that the op set stores it in.
MlirType qo_tf_stored_type(qo_builder *b, qo_tf_settings settings, MlirType quantized);
// Its scales and zero points as constants; nothing for a type that is not quantized.
void qo_tf_push_parameters(qo_builder *b, qo_value_list *arguments, MlirType quantized);
// A constant of `type` with the integers of qcast(constant). Null for any other value.
MlirValue qo_tf_stored_constant(qo_builder *b, MlirValue x, MlirType type);
MlirValue qo_tf_call_on_integers(qo_builder *b, const char *callee, MlirType type,
                                 qo_values arguments);

// Quantize constants, and turn the other casts into calls. They expect a qo_tf_settings as the
// builder's state.
extern const qo_pattern *const qo_tf_cast_to_call_patterns[];
// Adds the functions that those calls in `func` need, and counts the calls.
bool qo_tf_provide_conversions(qo_builder *b, qo_tf_op_set op_set, MlirOperation func,
                               qo_summary *summary);

#endif
