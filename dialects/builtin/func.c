// Executing MLIR's func dialect.
#include "quant-opt/eval.h"

static const qo_op_def ops[] = {
    {.name = "func.call", .callee = "callee", .evaluate = qo_evaluate_call},
    {0},
};

const qo_dialect_def qo_func_dialect = {
    .name = "func",
    .op_tables = QO_OP_TABLES(ops),
    .is_foreign = true,
};
