// Until 2022 a function was the builtin op `func`. MLIR would only call that an unknown op.
#include "quant-opt/op.h"
#include "quant-opt/syntax.h"

static const char advice[] = "is the old spelling of a function: write 'func.func'";

static bool refuse_to_parse(qo_parser *p) { return qo_parse_error_at_name(p, "%s", advice); }

static bool refuse_to_verify(MlirOperation op) { return qo_op_error(op, "%s", advice); }

static const qo_op_def ops[] = {
    {.name = "builtin.func", .regions = 1, .parse = refuse_to_parse, .verify = refuse_to_verify},
    {0},
};

const qo_dialect_def qo_builtin_dialect = {
    .name = "builtin",
    .op_tables = QO_OP_TABLES(ops),
    .is_foreign = true,
};
