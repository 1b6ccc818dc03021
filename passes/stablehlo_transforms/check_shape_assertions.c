// custom_call @shape_assertion(true, ...) -> nothing
#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

// The evaluator fills the sizes into the message.
static bool report_failure(qo_builder *b, MlirOperation op) {
  qo_workspace *ws = qo_builder_workspace(b);
  int64_t count = qo_operand_count(op);
  qo_tensor **inputs = QO_NEW(b->arena, qo_tensor *, count);
  for (int64_t i = 0; i < count; ++i) {
    inputs[i] = qo_const_tensor(b, qo_operand(op, i));
    if (!inputs[i]) inputs[i] = qo_tuple(ws, 0, NULL);
  }
  qo_evaluate_op(ws, op, (qo_tensors){inputs, count}, NULL);
  return qo_error_at(qo_loc(op), "%s", qo_workspace_error(ws));
}

static bool check(qo_builder *b, MlirOperation op) {
  int64_t holds;
  if (!qo_const_int(qo_operand(op, 0), &holds))
    return qo_op_error(op,
                       "asserts what is not known yet: give the arguments static shapes, and run "
                       "-stablehlo-refine-shapes first");
  return holds || report_failure(b, op);
}

static bool run(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, "stablehlo.custom_call")) {
    if (!qo_attr_is(op, "call_target_name", "shape_assertion")) continue;
    if (qo_result_count(op))
      return qo_op_error(op, "is a shape assertion, and so must have no result");
    if (qo_option_bool(b->options, "enable-shape-assertions") && !check(b, op)) return false;
    qo_erase(b, op);
  }
  return true;
}

const qo_pass_def qo_check_shape_assertions_pass = {
    .name = "stablehlo-check-shape-assertions",
    .summary = "Check the constraints on a JAX export's symbolic sizes, and remove them",
    .description =
        "Each `custom_call @shape_assertion` must be of a constant, as it is after "
        "`-stablehlo-refine-shapes`. One that does not hold is an error with its own message.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"enable-shape-assertions", QO_OPTION_BOOL, "true",
                           "Without it, they are removed unchecked"}),
    .run = run,
};
