// Constant folding: running one op while its module is being rewritten.
#include "lib/exec/fold.h"

#include "lib/exec/executor.h"
#include "lib/ir/limits.h"
#include "lib/tensor/node.h"

enum { ALWAYS_FOLDED_BYTES = 1 << 20 };

static bool run_alone(qo_executor *executor, MlirOperation op, qo_tensors inputs,
                      qo_tensor **out_results) {
  qo_step step = qo_step_of(&executor->arena, op);
  if (inputs.count != step.operand_count)
    return qo_refuse(executor->ws, "'%s' has %" PRId64 " operands", qo_name(op),
                     step.operand_count);
  qo_site site;
  qo_site_init(&executor->arena, &step, &site);
  for (int64_t i = 0; i < inputs.count; ++i) {
    if (!inputs.at[i]) return false;
    site.inputs[i] = inputs.at[i];
  }
  bool succeeded = qo_executor_survey(executor, op) && qo_site_evaluate(executor, NULL, &site);
  for (int64_t i = 0; succeeded && i < step.output_count; ++i) out_results[i] = site.outputs[i];
  qo_scope scope = qo_scope_begin(executor->ws);
  qo_site_forget(&site);
  qo_scope_end(executor->ws, scope);
  return succeeded;
}

bool qo_evaluate_op_among(qo_workspace *ws, qo_symbols *symbols, MlirOperation op,
                          qo_tensors inputs, qo_tensor **out_results) {
  // An earlier error is not this op's, but it stays the workspace's first.
  qo_error earlier, error;
  bool had_failed = qo_workspace_error(ws);
  if (had_failed) qo_fail(&earlier, "%s", qo_workspace_error(ws));
  qo_workspace_clear_error(ws);

  qo_exec_options options = {.out_error = &error};
  qo_executor *executor = qo_executor_new(qo_context(op), ws, &options);
  qo_symbols *own = executor->symbols;
  if (symbols) executor->symbols = symbols;
  qo_scope scope = qo_scope_begin(ws);
  bool succeeded = run_alone(executor, op, inputs, out_results);
  executor->symbols = own;
  qo_scope_keep(ws, scope, succeeded ? qo_result_count(op) : 0, out_results);
  if (had_failed) qo_workspace_clear_error(ws);
  if (had_failed || executor->has_failed)
    qo_refuse(ws, "%s", (had_failed ? earlier : error).message);
  qo_executor_destroy(executor);
  return succeeded;
}

bool qo_evaluate_op(qo_workspace *ws, MlirOperation op, qo_tensors inputs,
                    qo_tensor **out_results) {
  return qo_evaluate_op_among(ws, NULL, op, inputs, out_results);
}

// The size of the attribute that would hold `tensor`.
static int64_t stored_bytes(qo_tensor *tensor) {
  return qo_unbroadcast(tensor)->count == 1 ? 0 : qo_tensor_bytes(tensor);
}

static bool fold(qo_workspace *ws, qo_arena *arena, MlirOperation op,
                 const MlirAttribute *constants, qo_folded *out_results) {
  int64_t count = qo_operand_count(op), result_count = qo_result_count(op);
  int64_t operand_bytes = 0, result_bytes = 0;
  qo_tensor **inputs = QO_NEW(arena, qo_tensor *, count + result_count), **results = inputs + count;
  for (int64_t i = 0; i < count; ++i) {
    inputs[i] = qo_attr_tensor(ws, constants[i]);
    if (!inputs[i]) return false;
    operand_bytes += stored_bytes(inputs[i]);
  }
  if (!qo_evaluate_op(ws, op, (qo_tensors){inputs, count}, results)) return false;
  for (int64_t i = 0; i < result_count; ++i) result_bytes += stored_bytes(results[i]);
  if (result_bytes > QO_MAX(ALWAYS_FOLDED_BYTES, 2 * operand_bytes)) return false;

  MlirAttribute *values = QO_NEW(arena, MlirAttribute, result_count);
  for (int64_t i = 0; i < result_count; ++i) {
    values[i] = qo_tensor_attr_as(qo_result_type(op, i), results[i]);
    if (QO_IS_NULL(values[i])) return false;
  }
  for (int64_t i = 0; i < result_count; ++i) out_results[i] = (qo_folded){.constant = values[i]};
  return true;
}

bool qo_fold_by_evaluating(MlirOperation op, const MlirAttribute *constants,
                           qo_folded *out_results) {
  const qo_op_def *row = qo_row(op);
  if (!row || !row->evaluate || qo_result_count(op) == 0 || qo_is_constant_op(op)) return false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (QO_IS_NULL(constants[i])) return false;
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!qo_is_tensor(qo_result_type(op, i)) || qo_is_quantized(qo_result_type(op, i)))
      return false;
  if (!qo_is_pure(op)) return false;

  qo_workspace *ws = qo_limited_workspace(qo_context(op));
  qo_arena arena = {0};
  bool is_folded = fold(ws, &arena, op, constants, out_results);
  qo_arena_clear(&arena);
  qo_workspace_destroy(ws);
  return is_folded;
}

MlirValue qo_build_folded(qo_builder *b, const char *constant_op, const char *name, MlirType type,
                          qo_values operands, qo_attrs attrs) {
  MlirValue value = qo_build(b, name, type, operands, attrs);
  qo_workspace *ws = qo_builder_workspace(b);
  bool had_failed = qo_workspace_error(ws);
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor **inputs = QO_NEW(b->arena, qo_tensor *, operands.count + 1),
            **result = inputs + operands.count;
  for (int64_t i = 0; i < operands.count; ++i) inputs[i] = qo_const_tensor(b, operands.at[i]);
  MlirAttribute constant = {0};
  if (qo_evaluate_op(ws, qo_def(value), (qo_tensors){inputs, operands.count}, result))
    constant = qo_tensor_attr_as(qo_type(value), *result);
  qo_scope_end(ws, scope);
  if (!had_failed) qo_workspace_clear_error(ws);
  if (QO_IS_NULL(constant)) return value;
  qo_erase(b, qo_def(value));
  return qo_build_constant(b, constant_op, constant);
}
