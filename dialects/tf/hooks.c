// Pieces that the hooks of many tf ops are made of.
#include "dialects/tf/rows.h"

#include <inttypes.h>

bool qo_tf_operand_shape(MlirOperation op, int64_t index, qo_dims *out_shape) {
  *out_shape = qo_shape(qo_operand_type(op, index));
  return qo_has_rank(qo_operand_type(op, index));
}

qo_dims qo_tf_operand_shape_or(MlirOperation op, int64_t index, int64_t rank) {
  qo_dims shape;
  return qo_tf_operand_shape(op, index, &shape) ? shape : qo_dims_filled(rank, QO_DYNAMIC);
}

bool qo_tf_set_shape(MlirType *type, qo_dims shape, qo_error *error) {
  bool is_valid = shape.count <= QO_MAX_RANK;
  for (int64_t i = 0; i < shape.count; ++i)
    is_valid &= shape.at[i] >= 0 || shape.at[i] == QO_DYNAMIC;
  if (!is_valid)
    return qo_fail(error, "cannot give a result of shape %s", qo_dims_format(shape).text);
  *type = qo_tensor_type(shape, qo_element_type(*type));
  return true;
}

bool qo_tf_set_listed_shape(MlirType *type, MlirOperation op, int64_t operand, qo_error *error) {
  qo_dims shape;
  return !qo_tf_partly_known_ints(qo_operand(op, operand), &shape) ||
         qo_tf_set_shape(type, shape, error);
}

void qo_tf_set_elements(MlirType *type, MlirOperation op, int64_t operand) {
  *type =
      qo_with_element_type(*type, qo_element_type(qo_tf_drop_ref(qo_operand_type(op, operand))));
}

bool qo_tf_resolve_axis(int64_t *axis, int64_t rank, qo_error *error) {
  if (*axis < -rank || *axis >= rank)
    return qo_fail(error, "needs an axis in [%" PRId64 ", %" PRId64 "), not %" PRId64, -rank, rank,
                   *axis);
  if (*axis < 0) *axis += rank;
  return true;
}

bool qo_tf_resolve_axes(qo_dims *axes, int64_t rank, qo_error *error) {
  for (int64_t i = 0; i < axes->count; ++i)
    if (!qo_tf_resolve_axis(&axes->at[i], rank, error)) return false;
  return qo_dims_are_axes(*axes, rank) ||
         qo_fail(error, "names an axis twice in %s", qo_dims_format(*axes).text);
}

bool qo_tf_broadcast_operands(MlirOperation op, int64_t count, MlirType *type, qo_error *error) {
  qo_dims shape = QO_NO_DIMS, next;
  bool has_rank = true;
  for (int64_t i = 0; i < count; ++i) {
    has_rank &= qo_tf_operand_shape(op, i, &next);
    if (!qo_dims_broadcast(shape, next, &shape))
      return qo_fail(error, "cannot broadcast %s with %s", qo_dims_format(shape).text,
                     qo_dims_format(next).text);
  }
  *type = qo_unranked_type(qo_element_type(*type));
  return !has_rank || qo_tf_set_shape(type, shape, error);
}

bool qo_tf_verify_rank(MlirOperation op, int64_t operand, int64_t least, int64_t most) {
  MlirType type = qo_operand_type(op, operand);
  int64_t rank = qo_rank(type);
  if (rank < 0 || (rank >= least && rank <= most)) return true;
  return qo_op_error(op, "needs a rank of %s%" PRId64 " for operand %" PRId64 ", which is %s",
                     least == most  ? ""
                     : rank < least ? "at least "
                                    : "at most ",
                     rank < least ? least : most, operand, qo_type_text(type));
}

bool qo_tf_input_axis(qo_eval *e, int64_t index, int64_t rank, int64_t *out_axis) {
  if (!qo_input_int(e, index, out_axis)) return false;
  return qo_tf_resolve_axis(out_axis, rank, e->error);
}

bool qo_tf_any(qo_workspace *ws, qo_tensor *conditions) {
  qo_tensor *flat = qo_reshape(ws, conditions, QO_DIMS(conditions ? conditions->count : 0));
  qo_tensor *any = qo_reduce(ws, QO_OR, flat, QO_DIMS(0));
  return any && qo_tensor_int(any, 0);
}

qo_tensor *qo_tf_is_zero(qo_workspace *ws, qo_tensor *x) {
  return qo_compare(ws, QO_EQ, x, qo_scalar_like(ws, x, 0));
}

bool qo_tf_infer_like_operand(MlirOperation op, MlirType *types, qo_error *error QO_UNUSED) {
  types[0] = qo_tf_drop_ref(qo_operand_type(op, 0));
  return true;
}

bool qo_tf_infer_from_shape_operand(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_tf_set_listed_shape(types, op, 0, error);
}

bool qo_tf_infer_from_second_operand(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_tf_set_listed_shape(types, op, 1, error);
}

bool qo_tf_infer_scalar(MlirOperation op QO_UNUSED, MlirType *types, qo_error *error) {
  return qo_tf_set_shape(types, QO_NO_DIMS, error);
}

bool qo_tf_infer_broadcast(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_tf_broadcast_operands(op, 2, types, error);
}
