// The StableHLO dialect: https://openxla.org/stablehlo/spec
#include "dialects/stablehlo/async.h"
#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/mesh.h"

static bool check_quantized_values(MlirOperation op, qo_error *error) {
  int64_t operands = qo_operand_count(op);
  for (int64_t i = 0; i < operands + qo_result_count(op); ++i) {
    bool is_operand = i < operands;
    int64_t index = is_operand ? i : i - operands;
    if (!qo_hlo_check_quantization((is_operand ? qo_operand_type : qo_result_type)(op, index),
                                   error))
      return qo_fail(error, "%s %" PRId64 " is not validly quantized: %s",
                     is_operand ? "operand" : "result", index, error->message);
  }
  return true;
}

static bool check_results(MlirOperation op, MlirType *inferred, qo_error *error) {
  int64_t count = qo_result_count(op);
  for (int64_t i = 0; i < count; ++i) inferred[i] = qo_result_type(op, i);
  if (!qo_row(op)->infer(op, inferred, error)) return false;
  bool is_exact = qo_hlo_details_of(op) && qo_hlo_details_of(op)->is_exact;
  for (int64_t i = 0; i < count; ++i)
    if (!(is_exact ? mlirTypeEqual : qo_hlo_types_fit)(inferred[i], qo_result_type(op, i)))
      return qo_fail(error, "result %" PRId64 " must be a %s, not a %s", i,
                     qo_type_text(inferred[i]), qo_type_text(qo_result_type(op, i)));
  return true;
}

bool qo_hlo_check(MlirOperation op, qo_error *error) {
  const qo_hlo_details *details = qo_hlo_details_of(op);
  QO_SCRATCH(arena);
  MlirType *types = QO_NEW(&arena, MlirType, qo_result_count(op));
  return check_quantized_values(op, error) &&
         (!qo_row(op)->infer || check_results(op, types, error)) &&
         (!details || !details->check || details->check(op, error));
}

bool qo_hlo_verify(MlirOperation op) {
  qo_error error;
  return qo_hlo_check(op, &error) || qo_op_error(op, "%s", error.message);
}

static MlirOperation materialize_constant(MlirAttribute value, MlirType type, MlirLocation loc) {
  return qo_hlo_make_constant("stablehlo.constant", value, type, loc);
}

const qo_dialect_def qo_stablehlo_dialect = {
    .name = "stablehlo",
    .op_tables = QO_OP_TABLES(qo_hlo_async_ops, qo_hlo_call_ops, qo_hlo_collective_ops,
                              qo_hlo_control_flow_ops, qo_hlo_conversion_ops,
                              qo_hlo_convolution_ops, qo_hlo_dot_ops, qo_hlo_elementwise_ops,
                              qo_hlo_indexing_ops, qo_hlo_mapping_ops, qo_hlo_normalization_ops,
                              qo_hlo_numerical_ops, qo_hlo_reduction_ops, qo_hlo_reshaping_ops,
                              qo_hlo_slicing_ops, qo_hlo_source_ops, qo_hlo_transfer_ops),
    .attrs = QO_ATTR_ROWS(
        &qo_hlo_enum_rows[QO_HLO_COMPARISON_DIRECTION], &qo_hlo_enum_rows[QO_HLO_COMPARISON_TYPE],
        &qo_hlo_enum_rows[QO_HLO_PRECISION], &qo_hlo_enum_rows[QO_HLO_FFT_TYPE],
        &qo_hlo_enum_rows[QO_HLO_TRANSPOSE], &qo_hlo_enum_rows[QO_HLO_RNG_DISTRIBUTION],
        &qo_hlo_enum_rows[QO_HLO_RNG_ALGORITHM], &qo_hlo_enum_rows[QO_HLO_ACCURACY_MODE],
        &qo_hlo_dot_row, &qo_hlo_gather_row, &qo_hlo_scatter_row, &qo_hlo_conv_row,
        &qo_hlo_channel_row, &qo_hlo_alias_row, &qo_hlo_algorithm_row, &qo_hlo_accuracy_row,
        &qo_hlo_bounds_row, &qo_hlo_type_extensions_row, &qo_hlo_sub_axis_row, &qo_hlo_axis_ref_row,
        &qo_hlo_mesh_axis_row, &qo_hlo_mesh_row, &qo_hlo_mesh_groups_row),
    .types = QO_TYPE_ROWS(&qo_hlo_token_row, &qo_hlo_future_row),
    .dependencies = QO_NAMES("quant"),
    .verify = qo_hlo_verify,
    .materialize_constant = materialize_constant,
};
