// Executing the casts of MLIR's quant dialect.
#include "quant-opt/eval.h"

// A signless integer and unsigned storage share their bits.
static bool evaluate_storage_cast(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_convert(e->ws, qo_input(e, 0), qo_output_dtype(e, 0)));
}

static const qo_op_def ops[] = {
    {.name = "quant.qcast", .evaluate = qo_evaluate_identity},
    {.name = "quant.dcast", .evaluate = qo_evaluate_identity},
    {.name = "quant.scast", .traits = QO_SEES_STORAGE, .evaluate = evaluate_storage_cast},
    {0},
};

const qo_dialect_def qo_quant_dialect = {
    .name = "quant",
    .op_tables = QO_OP_TABLES(ops),
    .is_foreign = true,
};
