// Before anything runs: finds all that can be reached, and reports all of it that cannot run.
#include "lib/bridge/bridge.h"
#include "lib/exec/executor.h"

static void require(qo_executor *executor, MlirOperation func) {
  if (QO_IS_NULL(qo_block(func, 0)) || qo_map_get(&executor->is_required, func.ptr)) return;
  qo_map_set(&executor->arena, &executor->is_required, func.ptr, func.ptr);
  QO_PUSH(&executor->arena, &executor->required, func);
}

void qo_eval_require(qo_eval *e, MlirOperation func) { require(e->internals->executor, func); }

qo_values qo_eval_captures(qo_eval *e) {
  const qo_plan *plan =
      qo_plan_of(&e->internals->executor->planner, mlirOperationGetRegion(e->internals->op, 0));
  return (qo_values){plan->captures.at, plan->captures.count};
}

void qo_eval_stand_in(qo_eval *e, MlirOperation func) {
  qo_executor *executor = e->internals->executor;
  qo_map_set(&executor->arena, &executor->stand_ins,
             mlirOperationGetRegion(e->internals->op, 0).ptr, mlirOperationGetRegion(func, 0).ptr);
  require(executor, func);
}

void qo_eval_adopt(qo_eval *e, MlirModule module) {
  qo_executor *executor = e->internals->executor;
  if (!QO_IS_NULL(module)) QO_PUSH(&executor->arena, &executor->adopted, module);
}

// A dialect's own elements, such as strings and resources, are for its hooks to judge.
static bool can_hold(MlirType type) {
  qo_dtype dtype;
  if (qo_is_quantized(type) && !qo_dtype_of(qo_expressed_type(type), &dtype)) return false;
  return !qo_is_tensor(type) || qo_dtype_of(type, &dtype) || qo_type_row(qo_element_type(type));
}

static bool check_types(qo_eval *e, MlirOperation op) {
  int64_t operands = qo_operand_count(op);
  for (int64_t i = 0; i < operands + qo_result_count(op); ++i) {
    MlirType type = i < operands ? qo_operand_type(op, i) : qo_result_type(op, i - operands);
    if (!can_hold(type))
      return qo_eval_error(e, "elements of type %s are not supported",
                           qo_type_text(qo_element_type(type)));
  }
  return true;
}

static bool check_constant(qo_eval *e, MlirOperation op, const qo_op_def *row) {
  MlirAttribute value = qo_attr(op, "value");
  bool is_resource = !QO_IS_NULL(value) && mlirAttributeIsADenseResourceElements(value);
  return (row && row->evaluate && !is_resource) || qo_attr_tensor(e->ws, value);
}

static bool check_op(qo_eval *e, MlirOperation op) {
  const qo_op_def *row = qo_executing_row(op);
  bool is_constant = qo_is_constant_op(op);
  if (!is_constant && !(row && row->evaluate)) return qo_eval_error(e, "it is not supported");
  if (!check_types(e, op) || (is_constant && !check_constant(e, op, row))) return false;
  const qo_dialect_def *dialect = qo_bridge_dialect(op);
  if (dialect && dialect->has_meaning && !dialect->has_meaning(op, e->error)) return false;
  const char *callee = qo_callee_name(op);
  if (callee && QO_IS_NULL(qo_eval_function(e, callee))) return false;
  return !row || !row->prepare || row->prepare(e, op);
}

static bool survey_op(qo_executor *executor, MlirOperation op);

static bool survey_regions(qo_executor *executor, MlirOperation op) {
  bool can_run = true;
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    MlirRegion region = mlirOperationGetRegion(op, i);
    if (qo_map_get(&executor->stand_ins, region.ptr)) continue;
    const qo_plan *plan = qo_plan_of(&executor->planner, region);
    if (plan->defect)
      can_run = qo_executor_report(executor, op, "cannot be executed: it %s", plan->defect);
    for (int64_t k = 0; k < plan->steps.count; ++k)
      can_run &= survey_op(executor, plan->steps.at[k].op);
    for (int64_t k = 0; k < plan->blocks.count; ++k)
      if (plan->blocks.at[k].successor_count > 0)
        can_run &= survey_op(executor, plan->blocks.at[k].terminator.op);
  }
  return can_run;
}

static bool survey_op(qo_executor *executor, MlirOperation op) {
  struct qo_eval_internals internals = {.executor = executor, .op = op};
  qo_error error;
  *error.message = '\0';
  qo_eval e = {.ws = executor->ws, .internals = &internals, .error = &error};
  qo_scope scope = qo_scope_begin(e.ws);
  int64_t required = executor->required.count;
  bool can_run = check_op(&e, op);
  if (!can_run && *error.message) qo_refuse(e.ws, "%s", error.message);
  // An op that runs others has their effects.
  executor->has_effects |= !qo_is_pure(op) && mlirOperationGetNumRegions(op) == 0 &&
                           executor->required.count == required &&
                           !*qo_symbol_references(&executor->arena, op);
  const char *reason = qo_workspace_error(e.ws);
  if (!can_run)
    qo_executor_report(executor, op, "cannot be executed: %s", reason ? reason : "it is malformed");
  qo_workspace_clear_error(e.ws);
  qo_scope_end(e.ws, scope);
  // The ops in a region that failed to get its stand-in are not to blame.
  if (!can_run && qo_row(op) && qo_row(op)->prepare) return false;
  return survey_regions(executor, op) && can_run;
}

static void require_references(qo_executor *executor, MlirOperation op) {
  for (const char *const *name = qo_symbol_references(&executor->arena, op); *name; ++name) {
    MlirOperation symbol = qo_symbols_lookup(executor->symbols, op, *name);
    if (qo_is(symbol, "func.func")) require(executor, symbol);
  }
}

bool qo_executor_survey(qo_executor *executor, MlirOperation root) {
  bool can_run = true;
  if (qo_is(root, "func.func")) {
    require(executor, root);
  } else {
    can_run = survey_op(executor, root);
    require_references(executor, root);
  }
  for (int64_t i = 0; i < executor->required.count; ++i) {
    can_run &= survey_regions(executor, executor->required.at[i]);
    require_references(executor, executor->required.at[i]);
  }
  return can_run;
}
