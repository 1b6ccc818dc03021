// The folding that all tf ops share.
#include "dialects/tf/rows.h"

// TensorFlow's limits, in bits. They keep a broadcast from blowing up a model.
#define SMALL_RESULTS (INT64_C(1) << 16)
#define LARGE_OPERANDS (INT64_C(1) << 30)
#define GROWTH 2
// For a result whose type does not tell its size, which TensorFlow folds whatever it comes to.
#define MAX_FOLDED_BYTES (INT64_C(256) << 20)

bool qo_tf_fold_to(MlirOperation op, MlirValue value, qo_folded *out_results) {
  if (QO_IS_NULL(value) || !QO_SAME(qo_type(value), qo_result_type(op, 0))) return false;
  out_results[0].value = value;
  return true;
}

bool qo_tf_fold_same_type(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                          qo_folded *out_results) {
  return qo_tf_fold_to(op, qo_operand(op, 0), out_results);
}

bool qo_tf_fold_same_static_type(MlirOperation op, const MlirAttribute *constants,
                                 qo_folded *out_results) {
  return qo_has_static_shape(qo_result_type(op, 0)) &&
         qo_tf_fold_same_type(op, constants, out_results);
}

qo_tensor *qo_tf_attr_tensor(qo_workspace *ws, MlirAttribute value) {
  if (!qo_tf_is_tensor_proto(value)) return qo_attr_tensor(ws, value);
  qo_error error;
  MlirAttribute dense = qo_tf_tensor_proto_decode(value, &error);
  return QO_IS_NULL(dense) ? qo_refuse(ws, "%s", error.message) : qo_attr_tensor(ws, dense);
}

// Null unless the tensor can be a value of `type`.
static MlirAttribute constant_of(MlirType type, qo_tensor *tensor) {
  if (!tensor || !qo_shapes_compatible(type, qo_with_shape(type, tensor->shape)))
    return (MlirAttribute){0};
  MlirAttribute dense = qo_tensor_attr_as(qo_tf_storage_type(type), tensor);
  if (QO_IS_NULL(dense) || !qo_tf_is_qint(type)) return dense;
  return qo_tf_tensor_proto_encode(qo_with_shape(type, tensor->shape), dense);
}

// As a double, which cannot overflow. 0 for a shape that is not static.
static double bits_of(MlirType type) {
  return (double)QO_MAX(qo_element_count(type), 0) * (double)qo_bit_width(qo_tf_storage_type(type));
}

static bool is_worth_folding(MlirOperation op) {
  double operands = 0, results = 0;
  bool is_known = true;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    operands += bits_of(qo_operand_type(op, i));
    is_known &= qo_has_static_shape(qo_operand_type(op, i));
  }
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    results += bits_of(qo_result_type(op, i));
    is_known &= qo_has_static_shape(qo_result_type(op, i));
  }
  return operands <= LARGE_OPERANDS &&
         (!is_known || results <= SMALL_RESULTS || results <= GROWTH * operands);
}

static bool fold_constants(MlirOperation op, const MlirAttribute *constants,
                           qo_folded *out_results) {
  int64_t operand_count = qo_operand_count(op), result_count = qo_result_count(op);
  for (int64_t i = 0; i < operand_count; ++i)
    if (QO_IS_NULL(constants[i])) return false;
  if (!qo_row(op)->evaluate || !is_worth_folding(op)) return false;

  QO_SCRATCH(arena);
  qo_workspace *ws = qo_workspace_create();
  qo_workspace_set_max_tensor_bytes(ws, MAX_FOLDED_BYTES);
  qo_tensor **inputs = QO_NEW(&arena, qo_tensor *, operand_count);
  qo_tensor **outputs = QO_NEW(&arena, qo_tensor *, result_count);
  for (int64_t i = 0; i < operand_count; ++i) inputs[i] = qo_tf_attr_tensor(ws, constants[i]);
  bool ok = !qo_workspace_error(ws) &&
            qo_evaluate_op(ws, op, (qo_tensors){inputs, operand_count}, outputs);
  for (int64_t i = 0; ok && i < result_count; ++i) {
    out_results[i].constant = constant_of(qo_result_type(op, i), outputs[i]);
    ok = !QO_IS_NULL(out_results[i].constant);
  }
  qo_workspace_destroy(ws);
  return ok;
}

// Results without elements are known whatever the operands are.
static bool fold_empty_results(MlirOperation op, qo_folded *out_results) {
  for (int64_t i = 0; i < qo_result_count(op); ++i) {
    MlirType type = qo_result_type(op, i);
    if (qo_element_count(type) != 0 || !(qo_is_float(type) || qo_is_integer(type))) return false;
  }
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    out_results[i].constant = mlirDenseElementsAttrGet(qo_result_type(op, i), 0, NULL);
  return true;
}

bool qo_tf_fold(MlirOperation op, const MlirAttribute *constants, qo_folded *out_results) {
  MlirOperation inner = qo_match(qo_operand(op, 0), qo_name(op));
  if (qo_has_trait(op, QO_TF_IDEMPOTENT) && qo_tf_fold_to(op, qo_result(inner, 0), out_results))
    return true;
  if (qo_has_trait(op, QO_TF_INVOLUTION) && qo_tf_fold_to(op, qo_operand(inner, 0), out_results))
    return true;

  if (!qo_has_trait(op, QO_PURE) || qo_has_trait(op, QO_TF_NO_FOLDING) ||
      qo_has_trait(op, QO_CONSTANT) || qo_row(op)->callee || qo_result_count(op) == 0)
    return false;
  return fold_empty_results(op, out_results) || fold_constants(op, constants, out_results);
}
