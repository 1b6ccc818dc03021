// How hooks run regions and functions: calls, loops and the bodies of reductions.
#include "lib/exec/executor.h"
#include "lib/exec/loop.h"

#include <inttypes.h>

// Half of the stack that a thread gets by default.
enum { MAX_STACK_BYTES = 4 << 20 };

MlirRegion qo_eval_function(qo_eval *e, const char *name) {
  qo_site *site = e->internals->site;
  if (site && site->callee_name && qo_str_eq(name, site->callee_name)) return site->callee;
  MlirOperation func = qo_symbols_lookup(e->internals->executor->symbols, e->internals->op, name);
  if (QO_IS_NULL(qo_block(func, 0))) {
    qo_eval_error(e, "the module has no function @%s with a body", name ? name : "");
    return (MlirRegion){0};
  }
  if (!site) return mlirOperationGetRegion(func, 0);
  site->callee_name = qo_symbol_name(func);
  return site->callee = mlirOperationGetRegion(func, 0);
}

enum { MIN_UNFOLDED_FRAMES = 1000000 };

static qo_frame *frame_of(qo_eval *e, MlirRegion region) {
  if (QO_IS_NULL(region)) return NULL;
  qo_site *site = e->internals->site;
  for (qo_frame *frame = site->frames; frame; frame = frame->next)
    if (QO_SAME(frame->region, region)) return frame;

  // Functions that each call the next one twice are a loop in all but name.
  int64_t limit = e->internals->executor->options.max_loop_iterations;
  limit = QO_MAX(limit, MIN_UNFOLDED_FRAMES);
  if (e->internals->executor->frames.count > limit) {
    qo_eval_error(
        e, "calls unfold to more than the limit of %" PRId64 ", which --max-loop-iterations raises",
        limit);
    return NULL;
  }
  MlirBlock block = mlirRegionGetFirstBlock(region);
  qo_frame *frame = qo_frame_create(e->internals->executor, region);
  frame->parent = e->internals->frame;
  frame->is_function =
      !QO_IS_NULL(block) && !QO_SAME(mlirBlockGetParentOperation(block), e->internals->op);
  if (frame->plan->captures.count && (frame->is_function || !frame->parent)) {
    qo_eval_error(e, "a region uses values from outside, which are not at hand");
    return NULL;
  }
  for (int64_t i = 0; i < frame->plan->captures.count; ++i)
    frame->captured_slots[i] = qo_plan_slot(frame->parent->plan, frame->plan->captures.at[i]);
  frame->next = site->frames;
  site->frames = frame;
  return frame;
}

static qo_tensor *enter(qo_frame *frame, qo_tensors arguments) {
  if (!frame) return NULL;
  qo_executor *executor = frame->executor;
  if (frame->is_function && executor->call_depth >= executor->options.max_call_depth)
    return qo_refuse(executor->ws,
                     "calls nest deeper than the limit of %" PRId64
                     ", which --max-call-depth raises",
                     executor->options.max_call_depth);
  if (executor->stack_start - (uintptr_t)__builtin_frame_address(0) > MAX_STACK_BYTES)
    return qo_refuse(executor->ws, "calls and regions nest deeper than the stack allows");
  executor->call_depth += frame->is_function;
  qo_tensor *results = qo_frame_run(frame, arguments);
  executor->call_depth -= frame->is_function;
  return results;
}

bool qo_eval_region(qo_eval *e, MlirRegion region, qo_tensors arguments, qo_tensors *out_results) {
  void *stand_in =
      QO_IS_NULL(region) ? NULL : qo_map_get(&e->internals->executor->stand_ins, region.ptr);
  if (stand_in) {
    const qo_site *site = e->internals->site;
    region = (MlirRegion){stand_in};
    arguments = qo_tensors_slice((qo_tensors){site->inputs, site->step->input_count},
                                 site->step->operand_count, site->step->input_count);
  }
  qo_tensor *results = enter(frame_of(e, region), arguments);
  *out_results = results ? qo_tuple_elements(results) : QO_NO_TENSORS;
  return results != NULL;
}

bool qo_return_region(qo_eval *e, MlirRegion region, qo_tensors arguments) {
  qo_tensors results;
  return qo_eval_region(e, region, arguments, &results) && qo_return_all(e, results);
}

bool qo_evaluate_call(qo_eval *e, MlirOperation op) {
  return qo_return_region(e, qo_eval_function(e, qo_callee_name(op)), e->inputs);
}

bool qo_is_true(qo_tensor *condition) {
  if (!condition || condition->count == 0) return false;
  return condition->shape.count > 0 || qo_tensor_double(condition, 0) != 0;
}

bool qo_count_iteration(qo_eval *e) {
  qo_executor *executor = e->internals->executor;
  if (++executor->loop_iterations > executor->options.max_loop_iterations)
    return qo_eval_error(e,
                         "loops run longer than the limit of %" PRId64
                         " iterations, which --max-loop-iterations raises",
                         executor->options.max_loop_iterations);
  return true;
}

bool qo_return_loop(qo_eval *e, MlirRegion condition, MlirRegion body,
                    bool (*is_true)(qo_tensor *verdict)) {
  qo_scope scope = qo_scope_begin(e->ws);
  for (qo_tensors values = e->inputs, verdict;;) {
    if (!qo_eval_region(e, condition, values, &verdict)) return false;
    if (verdict.count == 0) return qo_eval_error(e, "its condition has no result");
    if (verdict.count > 1) values = qo_tensors_slice(verdict, 1, verdict.count);
    if (!is_true(verdict.at[0])) return qo_return_all(e, values);
    if (!qo_count_iteration(e)) return false;
    qo_tensor *next = enter(frame_of(e, body), values);
    if (!next) return false;
    qo_scope_keep(e->ws, scope, 1, &next);
    values = qo_tuple_elements(next);
  }
}

bool qo_return_while(qo_eval *e, MlirRegion condition, MlirRegion body) {
  return qo_return_loop(e, condition, body, qo_is_true);
}

static bool call_body(void *user, int64_t argument_count, qo_tensor *const *arguments,
                      int64_t result_count, qo_tensor **out_results) {
  qo_frame *frame = user;
  if (!frame) return false;
  ++frame->executor->body_depth;
  qo_tensor *results = enter(frame, (qo_tensors){arguments, argument_count});
  --frame->executor->body_depth;
  if (!results) return false;
  if (results->count != result_count)
    return qo_refuse(frame->executor->ws, "a region gives %" PRId64 " results instead of %" PRId64,
                     results->count, result_count);
  for (int64_t i = 0; i < result_count; ++i) out_results[i] = qo_tuple_elements(results).at[i];
  return true;
}

qo_body qo_eval_body(qo_eval *e, MlirRegion region) {
  return (qo_body){call_body, frame_of(e, region)};
}
