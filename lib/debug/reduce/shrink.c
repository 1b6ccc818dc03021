// Repeats the steps until none makes the module smaller.
#include "lib/debug/reduce/search.h"

#include "lib/ir/validity.h"
#include "quant-opt/exec.h"

//===--- The values of the failing run --------------------------------------------------------===//

static void remember(qo_search *s, qo_values values, qo_tensors tensors) {
  for (int64_t i = 0; i < QO_MIN(values.count, tensors.count); ++i)
    if (!qo_map_get(&s->tensor_of, values.at[i].ptr))
      qo_map_set(s->b->arena, &s->tensor_of, values.at[i].ptr,
                 qo_tensor_retain(qo_compute(qo_builder_workspace(s->b), tensors.at[i])));
}

static bool observe(void *search, MlirOperation op, qo_tensors operands, qo_tensors results) {
  qo_arena arena = {0};
  remember(search, qo_operands(&arena, op), operands);
  remember(search, qo_results(&arena, op), results);
  qo_arena_clear(&arena);
  return true;
}

// A run that fails still gives the values up to there.
static void run_base(qo_search *s) {
  s->has_run = true;
  MlirOperation func = s->failure->entry(s->failure->data, s->base);
  qo_workspace *ws = qo_builder_workspace(s->b);
  qo_values parameters = qo_arguments(s->b->arena, qo_block(func, 0));
  qo_tensor **inputs = QO_NEW(s->b->arena, qo_tensor *, parameters.count);
  for (int64_t i = 0; i < parameters.count; ++i) {
    MlirAttribute input = qo_argument_attr(func, i, QO_INPUT_ATTR);
    if (QO_IS_NULL(input)) return;
    inputs[i] = qo_attr_tensor(ws, input);
  }
  qo_tensors arguments = {inputs, parameters.count}, results;
  remember(s, parameters, arguments);
  qo_error error;
  qo_exec_options options = {.observer = observe, .user = s, .out_error = &error};
  qo_executor *executor = qo_executor_create(ws, func, &options);
  if (executor) qo_executor_run(executor, arguments, &results);
  qo_executor_destroy(executor);
}

MlirAttribute qo_search_input(qo_search *s, MlirValue value) {
  if (QO_IS_NULL(qo_def(value))) {
    MlirOperation owner = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
    int64_t index = mlirBlockArgumentGetArgNumber(value);
    bool is_parameter =
        qo_is(owner, "func.func") && QO_SAME(qo_argument(qo_block(owner, 0), index), value);
    if (is_parameter && !QO_IS_NULL(qo_argument_attr(owner, index, QO_INPUT_ATTR)))
      return qo_argument_attr(owner, index, QO_INPUT_ATTR);
  }
  if (s->failure->entry && !s->has_run) run_base(s);
  return qo_tensor_attr(s->b->context, qo_map_get(&s->tensor_of, value.ptr));
}

//===--- Candidates ---------------------------------------------------------------------------===//

bool qo_search_try(qo_search *s, MlirOperation candidate) {
  if (!qo_verifies_quietly(candidate) || !s->failure->still_fails(s->failure->data, candidate)) {
    mlirOperationDestroy(candidate);
    return false;
  }
  if (!QO_IS_NULL(s->best)) mlirOperationDestroy(s->best);
  s->best = candidate;
  return true;
}

//===--- Steps --------------------------------------------------------------------------------===//

typedef void step(qo_search *s);

static bool take_step(step *search, const qo_failure *failure, MlirOperation *module) {
  qo_search s = {failure, qo_builder_create(qo_context(*module)), *module};
  search(&s);
  qo_builder_destroy(s.b);
  if (QO_IS_NULL(s.best)) return false;
  mlirOperationDestroy(*module);
  *module = s.best;
  return true;
}

MlirOperation qo_shrink_module(MlirOperation module, const qo_failure *failure) {
  // Those that gain most come first, since they make the others' tries cheap.
  static step *const steps[] = {
      qo_extract_function_body, qo_extract_region,  qo_drop_ops,   qo_drop_results,
      qo_drop_arguments,        qo_drop_attributes, qo_shrink_size};
  MlirOperation best = mlirOperationClone(module);
  for (int64_t i = 0, idle_steps = 0; idle_steps < QO_COUNT(steps);) {
    if (take_step(steps[i], failure, &best)) {
      idle_steps = 0;
    } else {
      ++idle_steps;
      i = (i + 1) % QO_COUNT(steps);
    }
  }
  return best;
}
