// Runs the steps of a plan.
#include "lib/exec/executor.h"

#include "lib/exec/tape.h"
#include "lib/tensor/node.h"

enum { PREFETCHED_STEPS = 32 };

bool qo_tensors_are_constant(qo_tensors tensors) {
  for (int64_t i = 0; i < tensors.count; ++i)
    if (!tensors.at[i] || !qo_node_of(tensors.at[i])->is_constant) return false;
  return true;
}

void qo_tensor_mark_constant(qo_tensor *tensor) {
  qo_node_of(tensor)->is_constant = qo_node_base(qo_node_of(tensor))->is_constant = true;
}

qo_tensors qo_tuple_elements(qo_tensor *tuple) {
  return (qo_tensors){qo_tensor_data(tuple), tuple->count};
}

//===--- Frames and sites ---------------------------------------------------------------------===//

void qo_site_init(qo_arena *arena, const qo_step *step, qo_site *out_site) {
  qo_tensor **inputs =
      QO_NEW(arena, qo_tensor *, step->input_count + step->output_count + step->operand_count);
  *out_site = (qo_site){.step = step,
                        .inputs = inputs,
                        .outputs = inputs + step->input_count,
                        .hook_inputs = inputs + step->input_count + step->output_count,
                        .status = step->is_pure ? QO_SITE_NEW : QO_SITE_VARIES};
}

static void unfold(qo_site *site) {
  if (site->status == QO_SITE_FOLDED)
    for (int64_t i = 0; i < site->step->input_count + site->step->output_count; ++i)
      qo_tensor_release(site->inputs[i]);
  site->status = QO_SITE_VARIES;
}

void qo_site_forget(qo_site *site) {
  unfold(site);
  for (; site->derived; site->derived = site->derived->next) {
    qo_tensor_release(site->derived->value);
    for (int64_t i = 0; i < site->derived->source_count; ++i)
      qo_tensor_release(site->derived->sources[i]);
  }
}

qo_frame *qo_frame_create(qo_executor *executor, MlirRegion region) {
  qo_arena *arena = &executor->arena;
  const qo_plan *plan = qo_plan_of(&executor->planner, region);
  qo_frame *frame = QO_NEW(arena, qo_frame, 1);
  *frame = (qo_frame){.executor = executor,
                      .region = region,
                      .plan = plan,
                      .captured_slots = QO_NEW(arena, int64_t, plan->captures.count),
                      .slots = QO_NEW(arena, qo_tensor *, plan->slot_count),
                      .is_kept = QO_NEW(arena, bool, plan->slot_count),
                      .is_settled = QO_NEW(arena, bool, plan->steps.count),
                      .is_steady = QO_NEW(arena, bool, plan->slot_count),
                      .sites = QO_NEW(arena, qo_site, plan->steps.count + plan->blocks.count)};
  for (int64_t i = 0; i < plan->steps.count; ++i)
    qo_site_init(arena, &plan->steps.at[i], &frame->sites[i]);
  for (int64_t i = 0; i < plan->blocks.count; ++i)
    qo_site_init(arena, &plan->blocks.at[i].terminator, &frame->sites[plan->steps.count + i]);
  QO_PUSH(arena, &executor->frames, frame);
  return frame;
}

static void unsettle(qo_frame *frame) {
  const qo_plan *plan = frame->plan;
  for (int64_t i = 0; i < plan->steps.count; ++i) frame->is_settled[i] = false;
  for (int64_t i = plan->argument_count; i < plan->first_capture; ++i) frame->is_steady[i] = false;
}

static void clear_slots(qo_frame *frame) {
  unsettle(frame);
  for (int64_t i = 0; i < frame->plan->slot_count; ++i) {
    qo_tensor_release(frame->slots[i]);
    frame->slots[i] = NULL;
    frame->is_kept[i] = false;
  }
}

void qo_frame_forget(qo_frame *frame) {
  clear_slots(frame);
  for (int64_t i = 0; i < frame->plan->steps.count; ++i) qo_site_forget(&frame->sites[i]);
}

//===--- One op -------------------------------------------------------------------------------===//

static bool check_outputs(qo_eval *e, const qo_step *step) {
  for (int64_t i = 0; i < step->output_count; ++i) {
    qo_tensor **output = &e->outputs[i];
    if (!*output && step->outputs[i].has_dtype)
      return qo_eval_error(e, "result %" PRId64 " was not computed", i);
    if (!*output) *output = qo_tuple(e->ws, 0, NULL);
    if (*output && step->dequantizes && step->outputs[i].is_quantized)
      *output = qo_output_from_real(e, i, *output);
    if (!*output) return false;
    if (!qo_declared_admits(&step->outputs[i], *output))
      return qo_eval_error(e, "result %" PRId64 " comes out as %s, but is declared as %s", i,
                           qo_tensor_format_type(*output).text,
                           qo_type_text(qo_result_type(step->op, i)));
  }
  return true;
}

bool qo_site_evaluate(qo_executor *executor, qo_frame *frame, qo_site *site) {
  const qo_step *step = site->step;
  struct qo_eval_internals internals = {executor, step->op, frame, site};
  qo_error error;
  *error.message = '\0';
  qo_eval e = {.ws = executor->ws,
               .inputs = {site->inputs, step->operand_count},
               .outputs = site->outputs,
               .output_count = step->output_count,
               .internals = &internals,
               .error = &error};
  for (int64_t i = 0; i < step->output_count; ++i) site->outputs[i] = NULL;
  if (step->dequantizes) {
    for (int64_t i = 0; i < step->operand_count; ++i) {
      site->hook_inputs[i] = qo_input_dequantized(&e, i);
      if (!site->hook_inputs[i]) return false;
    }
    e.inputs.at = site->hook_inputs;
  }
  if (!step->evaluate(&e, step->op)) return *error.message && qo_refuse(e.ws, "%s", error.message);
  return !qo_workspace_error(e.ws) && check_outputs(&e, step);
}

static bool report_failure(qo_frame *frame, MlirOperation op) {
  qo_executor *executor = frame->executor;
  if (executor->is_reported) return false;
  const char *reason = qo_workspace_error(executor->ws);
  qo_error error;
  qo_fail(&error, "failed: %s", reason ? reason : "its operands or attributes do not suit it");
  qo_workspace_clear_error(executor->ws);
  // In a payload that was stripped of its locations, the op that runs it has to say where.
  if (QO_SAME(qo_loc(op), mlirLocationUnknownGet(qo_context(op))) && frame != executor->entry)
    return qo_refuse(executor->ws, "'%s' op %s", qo_name(op), error.message);
  executor->is_reported = true;
  return qo_executor_report(executor, op, "%s", error.message);
}

// Lets go of the inputs [first, end) that no later step needs.
static void release_inputs(qo_frame *frame, const qo_step *step, int64_t first, int64_t end) {
  for (int64_t i = first; i < end; ++i) {
    if (!step->is_last_use[i] || frame->is_kept[step->inputs[i]]) continue;
    qo_tensor_release(frame->slots[step->inputs[i]]);
    frame->slots[step->inputs[i]] = NULL;
  }
}

static void load_inputs(qo_frame *frame, qo_site *site) {
  const qo_step *step = site->step;
  for (int64_t i = 0; i < step->input_count; ++i) {
    qo_tensor *input = frame->slots[step->inputs[i]];
    if (site->inputs[i] != input && site->status == QO_SITE_FOLDED) unfold(site);
    site->inputs[i] = input;
  }
}

static bool evaluate_and_fold(qo_frame *frame, qo_site *site) {
  const qo_step *step = site->step;
  int64_t effect_count = frame->executor->effect_count;
  bool is_recorded = frame->executor->replay.is_recording && !frame->executor->body_depth;
  if (!(is_recorded ? qo_record_site(frame, site) : qo_site_evaluate(frame->executor, frame, site)))
    return report_failure(frame, step->op);
  if (site->status == QO_SITE_VARIES) return true;
  site->status = QO_SITE_VARIES;
  if (effect_count != frame->executor->effect_count ||
      !qo_tensors_are_constant((qo_tensors){site->inputs, step->input_count}))
    return true;
  site->status = QO_SITE_FOLDED;
  for (int64_t i = 0; i < step->input_count + step->output_count; ++i)
    qo_tensor_mark_constant(qo_tensor_retain(site->inputs[i]));
  return true;
}

static void define(qo_frame *frame, int64_t slot, qo_tensor *value) {
  if (!frame->plan->is_used[slot] || frame->slots[slot] == value) return;
  qo_tensor_release(frame->slots[slot]);
  frame->slots[slot] = qo_tensor_retain(value);
  frame->is_kept[slot] = value && qo_node_of(value)->is_constant;
}

static bool observe(qo_executor *executor, const qo_site *site) {
  const qo_step *step = site->step;
  if (!executor->options.observer || executor->body_depth ||
      executor->options.observer(executor->options.user, step->op,
                                 (qo_tensors){site->inputs, step->operand_count},
                                 (qo_tensors){site->outputs, step->output_count}))
    return true;
  executor->is_reported = true;
  return false;
}

static qo_tensor *steer(qo_executor *executor, const qo_site *site, int64_t index) {
  if (!executor->steering.steer || executor->body_depth) return site->outputs[index];
  return executor->steering.steer(executor->steering.user, site->step->op,
                                  (qo_tensors){site->inputs, site->step->operand_count}, index,
                                  site->outputs[index]);
}

static bool run_step(qo_frame *frame, qo_site *site) {
  const qo_step *step = site->step;
  load_inputs(frame, site);
  qo_tape *tape = qo_tape_of(frame->executor);
  if (tape) {
    unfold(site);
    qo_tape_begin_op(tape, site);
  }
  // Released before the hook runs, an operand is the hook's alone, and can be fused into its work.
  release_inputs(frame, step, 0, step->operand_count);
  if (site->status != QO_SITE_FOLDED && !evaluate_and_fold(frame, site)) return false;
  if (tape) qo_tape_end_op(tape, site);
  release_inputs(frame, step, step->operand_count, step->input_count);
  for (int64_t i = 0; i < step->output_count; ++i)
    define(frame, step->first_output + i, steer(frame->executor, site, i));
  return observe(frame->executor, site);
}

//===--- One region ---------------------------------------------------------------------------===//

// Each large kernel pushes the plan out of the cache. Fetched together, the parts of the next steps
// arrive in the time that a few of them would take one by one. GCC drops a call that only
// prefetches, unless it is inlined.
__attribute__((always_inline)) static inline void prefetch_steps(const qo_frame *frame,
                                                                 int64_t first) {
  for (int64_t i = first; i < QO_MIN(first + PREFETCHED_STEPS, frame->plan->steps.count); ++i) {
    if (frame->is_settled[i]) continue;
    const qo_step *step = &frame->plan->steps.at[i];
    __builtin_prefetch(frame->sites[i].inputs);
    __builtin_prefetch(step->inputs);
    __builtin_prefetch(step->outputs);
    __builtin_prefetch(step->op.ptr);
  }
}

static bool run_timed_step(qo_frame *frame, qo_site *site) {
  qo_executor *executor = frame->executor;
  if (site->status == QO_SITE_FOLDED || executor->body_depth) return run_step(frame, site);
  if (!site->profile_row)
    site->profile_row = qo_profile_add(&executor->arena, executor->profile, site->step->op);
  qo_profile_row *row = site->profile_row;
  qo_account *caller = qo_account_open(executor->ws, &row->current);
  bool succeeded = run_step(frame, site);
  qo_account_open(executor->ws, caller);
  if (succeeded && site->step->output_count) row->shape = site->outputs[0]->shape;
  row->is_folded = site->status == QO_SITE_FOLDED;
  return succeeded;
}

static void settle(qo_frame *frame, int64_t index) {
  const qo_step *step = &frame->plan->steps.at[index];
  for (int64_t i = 0; i < step->input_count; ++i)
    if (!frame->is_kept[step->inputs[i]] || !frame->is_steady[step->inputs[i]]) return;
  frame->is_settled[index] = true;
  for (int64_t i = 0; i < step->output_count; ++i) frame->is_steady[step->first_output + i] = true;
}

static bool run_steps(qo_frame *frame, const qo_block_plan *block) {
  qo_workspace *ws = frame->executor->ws;
  qo_scope scope = qo_scope_begin(ws);
  bool succeeded = true;
  for (int64_t i = block->first_step; succeeded && i < block->end_step; ++i) {
    if (i % PREFETCHED_STEPS == 0) prefetch_steps(frame, i);
    if (frame->is_settled[i]) continue;
    succeeded = (frame->executor->profile ? run_timed_step : run_step)(frame, &frame->sites[i]);
    qo_scope_end(ws, scope);
    if (frame->sites[i].status == QO_SITE_FOLDED && !qo_executor_is_watched(frame->executor))
      settle(frame, i);
  }
  return succeeded;
}

bool qo_return_branch(qo_eval *e, int64_t successor, int64_t first_operand) {
  qo_frame *frame = e->internals->frame;
  if (!frame) return qo_eval_error(e, "a branch cannot run alone");
  const qo_block_plan *from = frame->block, *blocks = frame->plan->blocks.at;
  const qo_block_plan *to = &blocks[from->successors[successor]];
  for (int64_t i = 0; i < successor; ++i)
    first_operand += blocks[from->successors[i]].argument_count;
  for (int64_t i = 0; i < to->argument_count; ++i)
    define(frame, to->first_argument + i, qo_input(e, first_operand + i));
  qo_tape *tape = qo_tape_of(frame->executor);
  if (tape) qo_tape_branch(tape, e->internals->op, successor, first_operand);
  frame->block = to;
  return to > from || qo_count_iteration(e);
}

// Gives the site of the terminator that leaves the region, with its inputs, or NULL.
static qo_site *run_blocks(qo_frame *frame) {
  const qo_plan *plan = frame->plan;
  for (frame->block = plan->blocks.at; run_steps(frame, frame->block);) {
    qo_site *site = &frame->sites[plan->steps.count + (frame->block - plan->blocks.at)];
    load_inputs(frame, site);
    if (frame->block->successor_count == 0) return site;
    qo_scope scope = qo_scope_begin(frame->executor->ws);
    release_inputs(frame, site->step, 0, site->step->input_count);
    bool succeeded =
        qo_site_evaluate(frame->executor, frame, site) || report_failure(frame, site->step->op);
    qo_scope_end(frame->executor->ws, scope);
    if (!succeeded) break;
  }
  return NULL;
}

static void give(qo_frame *frame, int64_t slot, qo_tensor *value) {
  if (frame->is_kept[slot] && frame->slots[slot] != value) unsettle(frame);
  define(frame, slot, value);
  frame->is_steady[slot] = true;
}

qo_tensor *qo_frame_run(qo_frame *frame, qo_tensors arguments) {
  const qo_plan *plan = frame->plan;
  qo_workspace *ws = frame->executor->ws;
  if (arguments.count != plan->argument_count)
    return qo_refuse(ws, "a region or function takes %" PRId64 " arguments, but gets %" PRId64,
                     plan->argument_count, arguments.count);
  for (int64_t i = 0; i < arguments.count; ++i)
    if (!arguments.at[i]) return NULL;
  if (qo_executor_is_watched(frame->executor)) unsettle(frame);
  for (int64_t i = 0; i < arguments.count; ++i) give(frame, i, arguments.at[i]);
  for (int64_t i = 0; i < plan->captures.count; ++i)
    give(frame, plan->first_capture + i, frame->parent->slots[frame->captured_slots[i]]);

  qo_tape *tape = qo_tape_of(frame->executor);
  if (tape) qo_tape_enter(tape, frame, arguments);
  const qo_site *last = run_blocks(frame);
  if (tape && last) qo_tape_leave(tape, last);
  if (last) release_inputs(frame, last->step, 0, last->step->input_count);
  qo_tensor *results = last ? qo_tuple(ws, last->step->operand_count, last->inputs) : NULL;
  if (!last || plan->blocks.count > 1) clear_slots(frame);
  return results;
}
