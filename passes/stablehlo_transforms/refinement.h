// Giving values types that say more about their shapes.
#ifndef QO_PASSES_STABLEHLO_TRANSFORMS_REFINEMENT_H
#define QO_PASSES_STABLEHLO_TRANSFORMS_REFINEMENT_H

#include "quant-opt/pattern.h"

// The target of a custom call that gives an argument of a refined function its former type.
#define QO_OPERAND_WRAPPER "stablehlo.shape_refinement_operand_wrapper"

// The function that refinement starts from: the only one, or @main. It is null if the module has
// none. Reports an error if it is unclear, or has no single block.
bool qo_find_refined_function(MlirOperation module, MlirOperation *out_func);

// Fills one type for each result of a custom call, with what its constant shape operands say.
// Fails if they do not fit the results.
bool qo_custom_call_types(qo_arena *arena, MlirOperation op, MlirType *out_types, qo_error *error);

// Gives `value` what `known` says about its shape, and returns whether that was news. Users that
// might not accept that keep the old type, through a `convert`.
bool qo_refine_value(qo_builder *b, MlirValue value, MlirType known);

// They refine the results of StableHLO's and CHLO's ops from their operands, and the regions of
// loops.
extern const qo_pattern *const qo_refinement_patterns[];

#endif
