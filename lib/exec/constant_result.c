#include "lib/exec/constant_result.h"

#include "quant-opt/description.h"
#include "quant-opt/eval.h"

static qo_tensor *operand_tensor(qo_builder *b, MlirValue value) {
  MlirOperation op = qo_def(value);
  if (qo_role_of(op) != QO_ROLE_BROADCAST) return qo_const_tensor(b, value);
  qo_dims shape = qo_shape(qo_type(value));
  return qo_broadcast_in_dim(qo_builder_workspace(b), qo_const_tensor(b, qo_operand(op, 0)), shape,
                             qo_operand_axes(op, 0, shape.count));
}

bool qo_replace_with_result(qo_builder *b, MlirOperation op, const char *constant_op,
                            bool may_refine_type) {
  int64_t count = qo_operand_count(op);
  qo_tensor **inputs = QO_NEW(b->arena, qo_tensor *, count), *result;
  for (int64_t i = 0; i < count; ++i) inputs[i] = operand_tensor(b, qo_operand(op, i));
  if (!qo_evaluate_op(qo_builder_workspace(b), op, (qo_tensors){inputs, count}, &result))
    return false;
  MlirAttribute value = qo_tensor_attr_as(qo_result_type(op, 0), result);
  if (QO_IS_NULL(value)) return false;
  MlirType type = may_refine_type ? mlirAttributeGetType(value) : qo_result_type(op, 0);
  qo_insert_before(b, op);
  qo_replace(b, op, qo_build(b, constant_op, type, QO_NO_VALUES, QO_ATTRS({"value", value})));
  return true;
}

bool qo_respell_constant(qo_builder *b, MlirOperation constant, const char *constant_op) {
  MlirAttribute value = qo_attr(constant, "value");
  MlirType type = qo_result_type(constant, 0);
  if (!qo_is_tensor(type) || !mlirAttributeIsADenseElements(value) ||
      !QO_SAME(mlirAttributeGetType(value), type))
    return false;
  qo_replace(b, constant, qo_build_constant(b, constant_op, value));
  return true;
}
