// The parts of the CHLO dialect. Its rows are built like those of StableHLO.
#ifndef QO_DIALECTS_CHLO_OPS_H
#define QO_DIALECTS_CHLO_OPS_H

#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"

// One table for each family, in the file of its name.
extern const qo_dialect_def qo_chlo_dialect;
extern const qo_op_def qo_chlo_broadcasting_ops[], qo_chlo_function_ops[], qo_chlo_ragged_dot_ops[],
    qo_chlo_tensor_ops[];
extern const qo_attr_def qo_chlo_direction_row, qo_chlo_comparison_type_row, qo_chlo_ragged_dot_row;

#endif
