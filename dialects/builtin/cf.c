// Executing MLIR's cf dialect: the branches between the blocks of a function.
#include "quant-opt/eval.h"

static bool evaluate_branch(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return_branch(e, 0, 0);
}

static bool evaluate_conditional_branch(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return_branch(e, qo_is_true(qo_input(e, 0)) ? 0 : 1, 1);
}

// The first successor is the default.
static bool evaluate_switch(qo_eval *e, MlirOperation op) {
  MlirAttribute cases = qo_attr(op, "case_values");
  int64_t flag = qo_tensor_int(qo_input(e, 0), 0);
  for (int64_t i = 0; i < qo_list_size(cases); ++i)
    if (qo_int_at(cases, i) == flag) return qo_return_branch(e, i + 1, 1);
  return qo_return_branch(e, 0, 1);
}

static bool evaluate_assert(qo_eval *e, MlirOperation op) {
  return qo_is_true(qo_input(e, 0)) || qo_eval_error(e, "%s", qo_attr_string(op, "msg"));
}

static const qo_op_def ops[] = {
    {.name = "cf.assert", .evaluate = evaluate_assert},
    {.name = "cf.br", .traits = QO_SEES_STORAGE, .evaluate = evaluate_branch},
    {.name = "cf.cond_br", .traits = QO_SEES_STORAGE, .evaluate = evaluate_conditional_branch},
    {.name = "cf.switch", .traits = QO_SEES_STORAGE, .evaluate = evaluate_switch},
    {0},
};

const qo_dialect_def qo_cf_dialect = {
    .name = "cf",
    .op_tables = QO_OP_TABLES(ops),
    .is_foreign = true,
};
