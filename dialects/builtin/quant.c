// Executing the casts of MLIR's quant dialect.
#include "dialects/common/hooks.h"
#include "quant-opt/eval.h"

static const qo_op_def ops[] = {
    {.name = "quant.qcast", .evaluate = qo_evaluate_identity},
    {.name = "quant.dcast", .evaluate = qo_evaluate_identity},
    {.name = "quant.scast", .traits = QO_SEES_STORAGE, .evaluate = qo_evaluate_storage_cast},
    {0},
};

const qo_dialect_def qo_quant_dialect = {
    .name = "quant",
    .op_tables = QO_OP_TABLES(ops),
    .is_foreign = true,
};
