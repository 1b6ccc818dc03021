// Constants and top_k.
#include "dialects/chlo/ops.h"

//===--- constant_like ------------------------------------------------------------------------===//

static bool infer_constant_like(MlirOperation op, MlirType *types, qo_error *error) {
  MlirAttribute value = qo_attr(op, "value");
  if (QO_IS_NULL(value)) return qo_fail(error, "has no value");
  types[0] =
      qo_with_element_type(qo_operand_type(op, 0), qo_element_type(mlirAttributeGetType(value)));
  return true;
}

static bool is_number(MlirAttribute attr) {
  return mlirAttributeIsAInteger(attr) || mlirAttributeIsAFloat(attr);
}

static bool fold_constant_like(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                               qo_folded *out_results) {
  MlirType type = qo_result_type(op, 0);
  if (!qo_has_static_shape(type) || !is_number(qo_attr(op, "value"))) return false;
  out_results[0].constant = mlirDenseElementsAttrSplatGet(type, qo_attr(op, "value"));
  return true;
}

static bool evaluate_constant_like(qo_eval *e, MlirOperation op) {
  qo_tensor *value = qo_attr_tensor(e->ws, qo_attr(op, "value"));
  return qo_return(e, qo_broadcast_to(e->ws, value, qo_input(e, 0)->shape));
}

//===--- top_k --------------------------------------------------------------------------------===//

static bool infer_top_k(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType operand = qo_operand_type(op, 0);
  int64_t k = qo_attr_int(op, "k"), rank = qo_rank(operand);
  types[0] = operand;
  if (rank == 0) return qo_fail(error, "needs an operand with at least one axis");
  if (qo_has_rank(operand)) {
    int64_t most = qo_hlo_most(operand, rank - 1);
    if (most != QO_DYNAMIC && k > most)
      return qo_fail(error, "the last axis of %s has fewer than %" PRId64 " elements",
                     qo_type_text(operand), k);
    qo_dims shape = qo_shape(operand);
    shape.at[rank - 1] = k;
    types[0] = qo_hlo_bounded_type(shape, qo_hlo_bounds_of(operand), qo_element_type(operand));
  }
  types[1] = qo_with_element_type(types[0], qo_int_type(qo_context(op), 32));
  return true;
}

static bool evaluate_top_k(qo_eval *e, MlirOperation op) {
  return qo_hlo_return_top_k(e, qo_attr_int(op, "k"));
}

//===--- Rows ---------------------------------------------------------------------------------===//

const qo_op_def qo_chlo_tensor_ops[] = {
    {"chlo.constant", QO_PURE | QO_CONSTANT, .results = QO_HLO_RESULT(qo_hlo_static_tensor),
     QO_INHERENT({"value", &qo_elements_kind}), .infer = qo_hlo_infer_constant,
     .parse = qo_hlo_parse_constant, .print = qo_hlo_print_constant},
    {"chlo.constant_like", QO_HLO_MOVES, QO_OPERANDS({"operand", &qo_hlo_loose_tensor}),
     QO_HLO_RESULT(qo_hlo_loose_tensor), QO_INHERENT({"value"}), .infer = infer_constant_like,
     .evaluate = evaluate_constant_like, .fold = fold_constant_like},
    {"chlo.top_k", QO_PURE | QO_NAMED_RESULTS, QO_OPERANDS({"operand", &qo_hlo_loose_tensor}),
     QO_RESULTS({"values", &qo_hlo_loose_tensor}, {"indices", &qo_hlo_loose_tensor}),
     QO_INHERENT({"k", &qo_hlo_axis_kind}), .infer = infer_top_k, .evaluate = evaluate_top_k,
     QO_HLO_SYNTAX("($operands, k = $int(k))$attrs : $arrow_types")},
    {0},
};
