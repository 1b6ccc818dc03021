// Constants and elementwise ops in the dialect of another op, `like`, for code that knows ops only
// by their roles. Ops of other dialects than TF get StableHLO's.
#ifndef QO_PASSES_SPELLING_ARITHMETIC_H
#define QO_PASSES_SPELLING_ARITHMETIC_H

#include "quant-opt/builder.h"
#include "quant-opt/description.h"
#include "quant-opt/eval.h"

// Whether `op` is of a dialect that these functions write.
bool qo_has_spelling(MlirOperation op);
// Whether the operands of the elementwise `op` all have one shape, with their broadcasts as ops.
bool qo_spells_out_broadcasts(MlirOperation op);

MlirValue qo_spell_constant(qo_builder *b, MlirOperation like, qo_tensor *values);
// The same as an elementwise operand beside `x`, against which `values` broadcast as in NumPy.
MlirValue qo_spell_operand(qo_builder *b, MlirOperation like, qo_tensor *values, MlirValue x);
// x + terms, x * factors, and min(max(x, 0), ceilings), with the type of `x`.
MlirValue qo_spell_sum(qo_builder *b, MlirOperation like, MlirValue x, qo_tensor *terms);
MlirValue qo_spell_product(qo_builder *b, MlirOperation like, MlirValue x, qo_tensor *factors);
MlirValue qo_spell_capped_relu(qo_builder *b, MlirOperation like, MlirValue x, qo_tensor *ceilings);

// As qo_evaluate_op, for an op with one result and no region: on inputs of any shapes, and without
// an activation that is fused into it.
bool qo_evaluate_bare(qo_workspace *ws, MlirOperation op, qo_tensors inputs,
                      qo_tensor **out_result);

#endif
