#include "dialects/common/hooks.h"

bool qo_infer_same_shape(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  types[0] = qo_with_element_type(qo_operand_type(op, 0), qo_element_type(types[0]));
  return true;
}

bool qo_evaluate_bitcast(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_bitcast(e->ws, qo_input(e, 0), qo_output_dtype(e, 0)));
}

bool qo_evaluate_select(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_select(e->ws, qo_input(e, 0), qo_input(e, 1), qo_input(e, 2)));
}

bool qo_evaluate_rank(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_scalar_int(e->ws, qo_output_dtype(e, 0), qo_input(e, 0)->shape.count));
}

bool qo_evaluate_dim(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *sizes = qo_tensor_from_dims(e->ws, QO_I64, qo_input(e, 0)->shape);
  return qo_return(e, qo_take(e->ws, sizes, qo_input(e, 1), 0, 0));
}

bool qo_evaluate_region(qo_eval *e, MlirOperation op) {
  return qo_return_region(e, mlirOperationGetRegion(op, 0), QO_NO_TENSORS);
}

bool qo_evaluate_storage_cast(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(e, qo_convert(e->ws, qo_input(e, 0), qo_output_dtype(e, 0)));
}

qo_tensor *qo_stack_inputs(qo_eval *e, int64_t axis) {
  QO_SCRATCH(arena);
  qo_tensor **parts = QO_NEW(&arena, qo_tensor *, e->inputs.count);
  for (int64_t i = 0; i < e->inputs.count; ++i)
    parts[i] = qo_reshape(e->ws, qo_input(e, i), qo_dims_insert(qo_input(e, i)->shape, axis, 1));
  return qo_concat(e->ws, e->inputs.count, parts, axis);
}

bool qo_join_input_dims(qo_eval *e, int64_t first, qo_dims *out_values) {
  *out_values = QO_NO_DIMS;
  for (int64_t i = first; i < e->inputs.count; ++i) {
    qo_dims part;
    if (!qo_input_dims(e, i, &part)) return false;
    *out_values = qo_dims_concat(*out_values, part);
  }
  return true;
}
