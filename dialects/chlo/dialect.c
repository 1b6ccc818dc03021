// CHLO, the ops that frameworks write above StableHLO: https://openxla.org/stablehlo/generated/chlo
#include "dialects/chlo/ops.h"

const qo_attr_def qo_chlo_direction_row =
    QO_HLO_ENUM_ROW("chlo", "comparison_direction", QO_HLO_DIRECTIONS);
const qo_attr_def qo_chlo_comparison_type_row =
    QO_HLO_ENUM_ROW("chlo", "comparison_type", QO_HLO_COMPARISON_TYPES);
static const qo_attr_def precision_row = QO_HLO_ENUM_ROW("chlo", "precision", QO_HLO_PRECISIONS);

static MlirOperation materialize_constant(MlirAttribute value, MlirType type, MlirLocation loc) {
  return qo_hlo_make_constant("chlo.constant", value, type, loc);
}

const qo_dialect_def qo_chlo_dialect = {
    .name = "chlo",
    .op_tables = QO_OP_TABLES(qo_chlo_broadcasting_ops, qo_chlo_function_ops,
                              qo_chlo_ragged_dot_ops, qo_chlo_tensor_ops),
    .attrs = QO_ATTR_ROWS(&qo_chlo_direction_row, &qo_chlo_comparison_type_row, &precision_row,
                          &qo_chlo_ragged_dot_row),
    .dependencies = QO_NAMES("stablehlo"),
    .verify = qo_hlo_verify,
    .materialize_constant = materialize_constant,
};
