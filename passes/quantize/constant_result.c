#include "passes/quantize/constant_result.h"

#include "dialects/tf/graph.h"
#include "quant-opt/eval.h"

static qo_tensor *operand_tensor(qo_builder *b, MlirValue value) {
  MlirOperation broadcast = qo_match(value, "stablehlo.broadcast_in_dim");
  if (QO_IS_NULL(broadcast)) return qo_const_tensor(b, value);
  return qo_broadcast_in_dim(qo_builder_workspace(b), qo_const_tensor(b, qo_operand(broadcast, 0)),
                             qo_shape(qo_type(value)),
                             qo_attr_dims(broadcast, "broadcast_dimensions"));
}

bool qo_replace_with_result(qo_builder *b, MlirOperation op, const char *constant_op) {
  int64_t count = qo_operand_count(op);
  qo_tensor **inputs = QO_NEW(b->arena, qo_tensor *, count), *result;
  for (int64_t i = 0; i < count; ++i) inputs[i] = operand_tensor(b, qo_operand(op, i));
  if (!qo_evaluate_op(qo_builder_workspace(b), op, (qo_tensors){inputs, count}, &result))
    return false;
  MlirAttribute value = qo_tensor_attr_as(qo_result_type(op, 0), result);
  if (QO_IS_NULL(value)) return false;
  // The type of a TF op may say less than that of its value.
  MlirType type = qo_tf_users_take_any_shape(qo_result(op, 0)) ? mlirAttributeGetType(value)
                                                               : qo_result_type(op, 0);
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
