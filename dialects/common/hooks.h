// Hooks, and parts of them, that the rows of several dialects share.
#ifndef QO_DIALECTS_COMMON_HOOKS_H
#define QO_DIALECTS_COMMON_HOOKS_H

#include "quant-opt/eval.h"

// An `infer` hook. The result has the shape of the first operand.
bool qo_infer_same_shape(MlirOperation op, MlirType *types, qo_error *error);

// `evaluate` hooks.
bool qo_evaluate_bitcast(qo_eval *e, MlirOperation op);
bool qo_evaluate_select(qo_eval *e, MlirOperation op);
bool qo_evaluate_rank(qo_eval *e, MlirOperation op);
// The size of the first operand along the axis that the second holds.
bool qo_evaluate_dim(qo_eval *e, MlirOperation op);
// Runs the op's one region, which takes no arguments.
bool qo_evaluate_region(qo_eval *e, MlirOperation op);
// Between a quantized type and its integers, which may be signless where it is unsigned.
bool qo_evaluate_storage_cast(qo_eval *e, MlirOperation op);

// The operands, of which there is at least one, joined along a new axis.
qo_tensor *qo_stack_inputs(qo_eval *e, int64_t axis);
// The operands from `first` on, one after the other: each is an integer or a short list of them.
bool qo_join_input_dims(qo_eval *e, int64_t first, qo_dims *out_values);

#endif
