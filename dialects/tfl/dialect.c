#include "dialects/tfl/attrs.h"

static const qo_op_def ops[] = {
    {"tfl.custom", .operands = QO_OPERANDS({"input", NULL, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"custom_code", &qo_string_kind}, {"custom_option", &qo_tfl_bytes_kind})},
    {0},
};

const qo_dialect_def qo_tfl_dialect = {
    .name = "tfl",
    .op_tables = QO_OP_TABLES(ops),
    .attrs = QO_ATTR_ROWS(&qo_tfl_bytes_row, &qo_tfl_mirror_mode_row, &qo_tfl_lstm_kernel_row),
    .loads_on_demand = true,
};
