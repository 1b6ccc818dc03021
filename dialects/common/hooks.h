// Hooks that the rows of several dialects share.
#ifndef QO_DIALECTS_COMMON_HOOKS_H
#define QO_DIALECTS_COMMON_HOOKS_H

#include "quant-opt/eval.h"

// An `infer` hook. The result has the shape of the first operand.
bool qo_infer_same_shape(MlirOperation op, MlirType *types, qo_error *error);

// `evaluate` hooks.
bool qo_evaluate_bitcast(qo_eval *e, MlirOperation op);
bool qo_evaluate_select(qo_eval *e, MlirOperation op);
// Between a quantized type and its integers, which may be signless where it is unsigned.
bool qo_evaluate_storage_cast(qo_eval *e, MlirOperation op);

#endif
