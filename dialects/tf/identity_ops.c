// Ops whose result is their operand.
#include "dialects/tf/rows.h"

static bool infer_identity_n(MlirOperation op, MlirType *types, qo_error *error) {
  if (qo_operand_count(op) != qo_result_count(op))
    return qo_fail(error, "needs one result for each operand");
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    types[i] = qo_tf_drop_ref(qo_operand_type(op, i));
  return true;
}

static MlirType ensured_type(MlirOperation op) {
  return qo_tf_shape_to_type(qo_attr(op, "shape"), qo_element_type(qo_operand_type(op, 0)));
}

static bool infer_ensure_shape(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType both = qo_tf_refine(qo_operand_type(op, 0), ensured_type(op));
  if (QO_IS_NULL(both))
    return qo_fail(error, "%s cannot be a %s", qo_type_text(qo_operand_type(op, 0)),
                   qo_type_text(ensured_type(op)));
  types[0] = both;
  return true;
}

static bool evaluate_ensure_shape(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  MlirType type = ensured_type(op);
  if (qo_has_rank(type) && !qo_dims_compatible(x->shape, qo_shape(type)))
    return qo_eval_error(e, "the operand has shape %s, not %s", qo_dims_format(x->shape).text,
                         qo_dims_format(qo_shape(type)).text);
  return qo_return(e, x);
}

// EnsureShape(x) -> x, if the type of x already says as much
static bool fold_ensure_shape(MlirOperation op, const MlirAttribute *constants,
                              qo_folded *out_results) {
  MlirType type = qo_operand_type(op, 0);
  return QO_SAME(qo_tf_refine(type, ensured_type(op)), type) &&
         qo_tf_fold_same_type(op, constants, out_results);
}

static bool evaluate_check_numerics(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  if (qo_tf_any(e->ws, qo_unary(e->ws, QO_NOT, qo_unary(e->ws, QO_IS_FINITE, x))))
    return qo_eval_error(e, "the operand holds a NaN or an infinity: %s",
                         qo_attr_string(op, "message"));
  return qo_return(e, x);
}

#define FORWARDING(op_name, more_traits)                                                           \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .operands = QO_OPERANDS({"input", &qo_any_tensor}),                                              \
  .results = QO_RESULTS({"output", &qo_any_tensor})
#define IDENTITY(op_name, more_traits)                                                             \
  FORWARDING(op_name, more_traits), .infer = qo_tf_infer_like_operand,                             \
      .evaluate = qo_evaluate_identity

const qo_op_def qo_tf_identity_ops[] = {
    {IDENTITY("tf.Identity", QO_TF_NO_FOLDING | QO_TF_CHECKS_RESULTS),
     .description = QO_DESCRIBE(QO_ROLE_COPY)},
    {.name = "tf.IdentityN",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"input", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .infer = infer_identity_n,
     .evaluate = qo_evaluate_identity,
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {IDENTITY("tf.Snapshot", QO_TF_CHECKS_RESULTS)},
    {IDENTITY("tf.StopGradient", 0)},
    {IDENTITY("tf.PreventGradient", QO_TF_CHECKS_RESULTS),
     .attrs = QO_INHERENT({"message", &qo_string_kind, QO_OPTIONAL, "\"\""})},
    {FORWARDING("tf.PlaceholderWithDefault", 0), .evaluate = qo_evaluate_identity},
    {FORWARDING("tf.EnsureShape", 0), .attrs = QO_INHERENT({"shape", &qo_tf_shape_kind}),
     .infer = infer_ensure_shape, .evaluate = evaluate_ensure_shape, .fold = fold_ensure_shape},
    {.name = "tf.CheckNumerics",
     .traits = QO_TF_NO_FOLDING | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"tensor", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = QO_INHERENT({"message", &qo_string_kind}),
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_check_numerics},
    {IDENTITY("tf.XlaSharding", QO_TF_NO_FOLDING),
     .attrs = QO_INHERENT({"_XlaSharding", &qo_string_kind, QO_OPTIONAL},
                          {"sharding", &qo_string_kind, QO_DEFAULTED, "\"\""})},
    {0},
};
