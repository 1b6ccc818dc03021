// The life of an executor.
#include "lib/exec/executor.h"

#include "lib/ir/context.h"
#include "lib/ir/limits.h"
#include "lib/tensor/node.h"

#include <stdlib.h>

MlirOperation qo_find_entry(MlirOperation module, const char *name) {
  if (QO_IS_NULL(qo_block(module, 0))) {
    qo_op_error(module, "has no body, and so no function to run");
    return (MlirOperation){0};
  }
  if (name && name[0] == '@') ++name;
  qo_arena arena = {0};
  qo_string all = {0}, public = {0};
  MlirOperation named = {0}, last_public = {0};
  int64_t public_count = 0;
  QO_FOR_EACH_OP(op, qo_block(module, 0)) {
    if (!qo_is(op, "func.func") || QO_IS_NULL(qo_block(op, 0))) continue;
    if (qo_str_eq(qo_symbol_name(op), name ? name : "main")) named = op;
    qo_string_printf(&arena, &all, "%s@%s", all.length ? ", " : "", qo_symbol_name(op));
    if (!qo_is_public(op)) continue;
    qo_string_printf(&arena, &public, "%s@%s", public_count++ ? ", " : "", qo_symbol_name(op));
    last_public = op;
  }
  // A private @main is some other function's helper, such as a deserialized payload.
  if (!name && public_count > 0 && !QO_IS_NULL(named) && !qo_is_public(named))
    named = (MlirOperation){0};
  if (QO_IS_NULL(named) && !name && public_count == 1) named = last_public;
  const char *candidates = public_count ? public.text : all.text;
  if (!candidates)
    qo_error_at(qo_loc(module), "the module has no function to run");
  else if (QO_IS_NULL(named))
    qo_error_at(qo_loc(module), "the module has no %sfunction @%s: choose the entry among %s",
                name ? "" : "public ", name ? name : "main", candidates);
  qo_arena_clear(&arena);
  return named;
}

bool qo_executor_report(qo_executor *executor, MlirOperation op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = qo_arena_vprintf(&executor->arena, format, arguments);
  va_end(arguments);
  qo_error *error = executor->options.out_error;
  if (!error)
    qo_op_error(op, "%s", message);
  else if (!executor->has_failed)
    qo_fail(error, "'%s' op %s, at %s", qo_name(op), message, qo_loc_text(qo_loc(op)));
  executor->has_failed = true;
  return false;
}

qo_executor *qo_executor_new(MlirContext context, qo_workspace *ws,
                             const qo_exec_options *options) {
  qo_executor *executor = qo_alloc(1, sizeof *executor);
  executor->ws = ws;
  executor->symbols = qo_symbols_create();
  executor->stack_start = (uintptr_t)__builtin_frame_address(0);
  qo_exec_options *own = &executor->options;
  if (options) *own = *options;
  if (own->max_call_depth <= 0) own->max_call_depth = qo_limit(context, QO_MAX_CALL_DEPTH);
  if (own->max_loop_iterations <= 0)
    own->max_loop_iterations = qo_limit(context, QO_MAX_LOOP_ITERATIONS);
  return executor;
}

qo_executor *qo_executor_create(qo_workspace *ws, MlirOperation func,
                                const qo_exec_options *options) {
  qo_executor *executor = qo_executor_new(qo_context(func), ws, options);
  MlirBlock block = qo_block(func, 0);
  qo_workspace_clear_error(ws);
  if (QO_IS_NULL(block)) qo_executor_report(executor, func, "cannot be executed: it has no body");
  if (QO_IS_NULL(block) || !qo_executor_survey(executor, func)) {
    qo_executor_destroy(executor);
    return NULL;
  }
  executor->func = func;
  executor->entry = qo_frame_create(executor, mlirOperationGetRegion(func, 0));
  int64_t count = executor->entry->plan->argument_count;
  executor->arguments = QO_NEW(&executor->arena, qo_declared, count);
  for (int64_t i = 0; i < count; ++i)
    executor->arguments[i] = qo_declared_of(&executor->arena, qo_type(qo_argument(block, i)));
  return executor;
}

void qo_executor_destroy(qo_executor *executor) {
  if (!executor) return;
  qo_scope scope = qo_scope_begin(executor->ws);
  for (int64_t i = 0; i < executor->states.count; ++i) {
    const qo_state *state = executor->states.at[i];
    if (state->def->destroy) state->def->destroy(state->memory);
  }
  qo_replay_forget(&executor->replay);
  qo_run_files_end(executor->files.run);
  for (int64_t i = 0; i < executor->frames.count; ++i) qo_frame_forget(executor->frames.at[i]);
  for (int64_t i = 0; i < executor->codecs.count; ++i) {
    qo_tensor_release(executor->codecs.at[i]->scales);
    qo_tensor_release(executor->codecs.at[i]->zero_points);
  }
  qo_scope_end(executor->ws, scope);
  qo_symbols_destroy(executor->symbols);
  for (int64_t i = 0; i < executor->adopted.count; ++i) mlirModuleDestroy(executor->adopted.at[i]);
  qo_arena_clear(&executor->planner.arena);
  qo_arena_clear(&executor->arena);
  free(executor);
}

void qo_executor_steer(qo_executor *executor, qo_steering steering) {
  executor->steering = steering;
}

static bool check_arguments(qo_executor *executor, qo_tensors arguments) {
  for (int64_t i = 0; i < QO_MIN(arguments.count, executor->entry->plan->argument_count); ++i) {
    if (!arguments.at[i]) return qo_refuse(executor->ws, "argument %" PRId64 " is missing", i);
    if (!qo_declared_admits(&executor->arguments[i], arguments.at[i]))
      return qo_refuse(executor->ws, "argument %" PRId64 " must be a %s, but is a %s", i,
                       qo_type_text(qo_type(qo_argument(qo_block(executor->func, 0), i))),
                       qo_tensor_format_type(arguments.at[i]).text);
  }
  return true;
}

static bool compute_all(qo_workspace *ws, qo_tensor *value) {
  if (value->dtype != QO_TUPLE) return qo_compute(ws, value);
  for (int64_t i = 0; i < value->count; ++i)
    if (!compute_all(ws, qo_tuple_elements(value).at[i])) return false;
  return true;
}

int64_t qo_executor_iterations(const qo_executor *executor) { return executor->loop_iterations; }

bool qo_executor_is_stateless(const qo_executor *executor) {
  return executor->effect_count == 0 && !executor->remembers && !executor->files.run;
}

bool qo_executor_is_watched(const qo_executor *executor) {
  return executor->options.observer || executor->steering.steer || executor->tape;
}

qo_tensor *qo_executor_step_through(qo_executor *executor, qo_tensors arguments) {
  executor->loop_iterations = 0;
  executor->is_reported = false;
  int64_t mistakes = qo_mistake_count(qo_context(executor->func));
  qo_tensor *results = qo_frame_run(executor->entry, arguments);
  executor->is_reported |= qo_mistake_count(qo_context(executor->func)) != mistakes;
  return results && !executor->is_reported && compute_all(executor->ws, results) ? results : NULL;
}

bool qo_executor_run(qo_executor *executor, qo_tensors arguments, qo_tensors *out_results) {
  qo_workspace *ws = executor->ws;
  *out_results = QO_NO_TENSORS;
  executor->stack_start = (uintptr_t)__builtin_frame_address(0);
  executor->is_reported = false;
  qo_tensor *results =
      check_arguments(executor, arguments) ? qo_run_or_replay(executor, arguments) : NULL;
  if (results) {
    // Folding and packing leave buffers behind that later runs have no use for.
    if (executor->run_count++ == 0) qo_workspace_trim(ws);
    if (executor->profile) qo_profile_end_run(&executor->arena, executor->profile);
    *out_results = qo_tuple_elements(results);
    return true;
  }
  if (!executor->is_reported)
    qo_executor_report(executor, executor->func, "failed: %s", qo_workspace_error(ws));
  qo_workspace_clear_error(ws);
  executor->has_failed = true;
  return false;
}

bool qo_executor_finish(qo_executor *executor) {
  qo_error error;
  for (int64_t i = 0; i < executor->states.count && !executor->has_failed; ++i) {
    const qo_state *state = executor->states.at[i];
    if (state->def->finish && !state->def->finish(state->memory, &error))
      qo_executor_report(executor, state->op, "failed: %s", error.message);
  }
  if (!executor->has_failed && executor->files.run &&
      !qo_run_files_commit(executor->files.run, &error))
    qo_executor_report(executor, executor->func, "failed: %s", error.message);
  return !executor->has_failed;
}
