#include "quant-opt/description.h"

qo_description qo_describe(MlirOperation op) {
  const qo_op_def *row = QO_IS_NULL(op) ? NULL : qo_row(op);
  if (!row || !row->description) return (qo_description){0};
  qo_description description = *row->description;
  if (description.refine) description.refine(op, &description);
  return description;
}

int64_t qo_reader_count(MlirValue value) {
  int64_t count = 0;
  if (QO_IS_NULL(value)) return count;
  QO_FOR_EACH_USER(user, value)
    if (qo_role_of(user) != QO_ROLE_SHAPE && ++count > 1) break;
  return count;
}

qo_dims qo_operand_axes(MlirOperation op, int64_t operand, int64_t result_rank) {
  qo_description description = qo_describe(op);
  if (description.operand_axes) return description.operand_axes(op, operand, result_rank);
  // The type of a constant may hide its rank.
  MlirAttribute elements = qo_constant(qo_operand(op, operand));
  int64_t rank =
      qo_rank(QO_IS_NULL(elements) ? qo_operand_type(op, operand) : mlirAttributeGetType(elements));
  return qo_dims_range(result_rank - rank, result_rank);
}

qo_weight_axes qo_filter_axes(int64_t rank, int64_t input_channels, int64_t filter_inputs,
                              int64_t filter_outputs, int64_t result_channels) {
  qo_weight_axes axes = {rank, qo_dims_filled(rank, QO_NO_AXIS), qo_dims_filled(rank, QO_NO_AXIS)};
  axes.in_input.at[filter_inputs] = input_channels;
  axes.in_result.at[filter_outputs] = result_channels;
  return axes;
}
