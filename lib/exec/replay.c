#include "lib/exec/replay.h"

#include "lib/exec/executor.h"

// The first run folds constants, and many functions run only once more.
enum { RUNS_BEFORE_RECORDING = 2, MAX_ATTEMPTS = 4 };

//===--- Ports --------------------------------------------------------------------------------===//

typedef struct qo_port {
  qo_tensor *fixed; // The same in every run, or NULL.
  qo_dtype dtype;
  qo_dims shape;
  void *address;
} port;

static bool has_tuple(qo_tensors tensors) {
  for (int64_t i = 0; i < tensors.count; ++i)
    if (!tensors.at[i] || (tensors.at[i]->dtype == QO_TUPLE && tensors.at[i]->count)) return true;
  return false;
}

// Computes `tensors`. Where they cannot have ports, that counts as a peek.
static qo_ports ports_of(qo_executor *executor, qo_tensors tensors) {
  qo_recording *r = executor->replay.recording;
  port *ports = has_tuple(tensors) ? NULL : qo_recording_alloc(r, tensors.count, sizeof *ports);
  for (int64_t i = 0; ports && i < tensors.count; ++i) {
    qo_tensor *x = tensors.at[i];
    ports[i] = (port){.dtype = x->dtype, .shape = x->shape};
    if (qo_is_recorded(x))
      ports[i].address = qo_address_of(x);
    else
      ports[i].fixed = qo_recording_retain(r, x);
    if (!ports[i].address && !ports[i].fixed) ports = NULL;
  }
  if (!ports) qo_recording_swap_peeked(r, true);
  return (qo_ports){ports, ports ? tensors.count : 0};
}

// Replaces `tensors` by recorded copies.
static bool take_in(qo_executor *executor, qo_tensor **tensors, int64_t count,
                    qo_ports *out_ports) {
  for (int64_t i = 0; i < count; ++i) {
    if (tensors[i]->dtype == QO_TUPLE) continue;
    tensors[i] = qo_recording_input(executor->replay.recording, tensors[i]);
    if (!tensors[i]) return false;
  }
  *out_ports = ports_of(executor, (qo_tensors){tensors, count});
  return true;
}

// False unless `tensors` have the types of their ports.
static bool fill_ports(qo_workspace *ws, qo_ports ports, qo_tensors tensors) {
  if (tensors.count != ports.count) return false;
  for (int64_t i = 0; i < ports.count; ++i) {
    const port *p = &ports.at[i];
    qo_tensor *x = tensors.at[i];
    if (x->dtype != p->dtype || !qo_dims_equal(x->shape, p->shape) || !qo_compute(ws, x))
      return false;
    if (p->address) qo_parallel_copy(ws, p->address, qo_tensor_data(x), qo_tensor_bytes(x));
  }
  return true;
}

static qo_tensor *borrow(qo_workspace *ws, const port *p) {
  return p->fixed ? p->fixed : qo_tensor_borrow(ws, p->dtype, p->shape, p->address);
}

//===--- Ops that peek ------------------------------------------------------------------------===//

typedef struct {
  qo_frame *frame;
  qo_site *site;
  qo_ports inputs, outputs;
} hook_call;

static bool evaluate_on_ports(const hook_call *call) {
  qo_executor *executor = call->frame->executor;
  for (int64_t i = 0; i < call->inputs.count; ++i) {
    call->site->inputs[i] = borrow(executor->ws, &call->inputs.at[i]);
    if (!call->site->inputs[i]) return false;
  }
  return qo_site_evaluate(executor, call->frame, call->site);
}

static bool replay_hook(void *context) {
  const hook_call *call = context;
  qo_workspace *ws = call->frame->executor->ws;
  qo_scope scope = qo_scope_begin(ws);
  qo_tensors outputs = {call->site->outputs, call->site->step->output_count};
  bool succeeded = evaluate_on_ports(call) && fill_ports(ws, call->outputs, outputs);
  qo_scope_end(ws, scope);
  return succeeded;
}

// The hook gets tensors that are not recorded, and so nothing of what it does is.
static bool record_hook(qo_frame *frame, qo_site *site) {
  qo_executor *executor = frame->executor;
  qo_recording *r = executor->replay.recording;
  const qo_step *step = site->step;
  hook_call *call = qo_recording_alloc(r, 1, sizeof *call);
  qo_ports inputs = ports_of(executor, (qo_tensors){site->inputs, step->operand_count});
  if (!call || !inputs.at) return qo_site_evaluate(executor, frame, site);
  *call = (hook_call){frame, site, inputs};
  qo_recording_add_call(r, replay_hook, call);
  int64_t iterations = executor->loop_iterations;
  bool succeeded = evaluate_on_ports(call);
  executor->replay.iterations -= executor->loop_iterations - iterations;
  return succeeded && take_in(executor, site->outputs, step->output_count, &call->outputs);
}

static bool has_recorded_input(const qo_site *site) {
  for (int64_t i = 0; i < site->step->input_count; ++i)
    if (qo_is_recorded(site->inputs[i])) return true;
  return false;
}

bool qo_record_site(qo_frame *frame, qo_site *site) {
  qo_executor *executor = frame->executor;
  const qo_step *step = site->step;
  // The values that regions use from outside are not at hand in a replay.
  if (step->input_count > step->operand_count || !has_recorded_input(site))
    return qo_site_evaluate(executor, frame, site);
  if (site->peeks) return record_hook(frame, site);

  qo_recording *r = executor->replay.recording;
  bool had_peeked = qo_recording_swap_peeked(r, false);
  bool succeeded = qo_site_evaluate(executor, frame, site);
  site->peeks = qo_recording_swap_peeked(r, had_peeked);
  if (!succeeded || !site->peeks) return succeeded;
  executor->replay.is_incomplete = true;
  // With recorded results, this attempt finds the ops that peek at those too.
  qo_ports unused;
  succeeded = take_in(executor, site->outputs, step->output_count, &unused);
  qo_recording_swap_peeked(r, had_peeked);
  return succeeded;
}

//===--- Whole runs ---------------------------------------------------------------------------===//

void qo_replay_forget(qo_replay *replay) {
  qo_recording_destroy(replay->recording);
  *replay = (qo_replay){.attempts = replay->attempts};
}

static qo_tensor *copy_results(qo_workspace *ws, qo_ports ports) {
  QO_SCRATCH(arena);
  qo_tensor **results = QO_NEW(&arena, qo_tensor *, ports.count);
  for (int64_t i = 0; i < ports.count; ++i) {
    const port *p = &ports.at[i];
    results[i] = p->fixed ? p->fixed : qo_tensor_copy(ws, p->dtype, p->shape, p->address);
  }
  return qo_tuple(ws, ports.count, results);
}

static qo_tensor *record(qo_executor *executor, qo_tensors arguments) {
  qo_workspace *ws = executor->ws;
  qo_replay *replay = &executor->replay;
  ++replay->attempts;
  replay->is_recording = true;
  qo_scope scope = qo_scope_begin(ws);
  QO_SCRATCH(arena);
  qo_tensor **inputs = QO_NEW(&arena, qo_tensor *, arguments.count), *results = NULL;
  for (int64_t i = 0; i < arguments.count; ++i) inputs[i] = arguments.at[i];
  if (take_in(executor, inputs, arguments.count, &replay->arguments))
    results = qo_executor_step_through(executor, (qo_tensors){inputs, arguments.count});
  if (results) replay->results = ports_of(executor, qo_tuple_elements(results));
  if (results && replay->results.at) results = copy_results(ws, replay->results);
  qo_scope_keep(ws, scope, 1, &results);

  replay->is_recording = false;
  replay->iterations += executor->loop_iterations;
  bool can_replay = qo_recording_end(replay->recording) && results;
  if (!can_replay && !replay->is_incomplete) replay->attempts = MAX_ATTEMPTS;
  if (!can_replay || replay->is_incomplete) qo_replay_forget(replay);
  return results;
}

// NULL, without a message, if the shapes are others than those recorded or an op fails.
static qo_tensor *replay(qo_executor *executor, qo_tensors arguments) {
  qo_workspace *ws = executor->ws;
  qo_profile *profile = executor->profile;
  executor->loop_iterations = executor->replay.iterations;
  executor->is_reported = true;
  qo_account *caller = qo_account_open(ws, profile ? &profile->copying : NULL);
  bool succeeded = fill_ports(ws, executor->replay.arguments, arguments) &&
                   qo_recording_replay(executor->replay.recording);
  qo_tensor *results = succeeded ? copy_results(ws, executor->replay.results) : NULL;
  qo_account_open(ws, caller);
  if (profile) profile->is_replay = results != NULL;
  if (!results) qo_workspace_clear_error(ws);
  return results;
}

qo_tensor *qo_run_or_replay(qo_executor *executor, qo_tensors arguments) {
  qo_replay *state = &executor->replay;
  if (executor->run_count < RUNS_BEFORE_RECORDING || executor->has_effects ||
      !qo_executor_is_stateless(executor) || qo_executor_is_watched(executor) ||
      has_tuple(arguments))
    return qo_executor_step_through(executor, arguments);
  qo_tensor *results = state->recording ? replay(executor, arguments) : NULL;
  if (results) return results;
  qo_replay_forget(state);
  if (state->attempts < MAX_ATTEMPTS) state->recording = qo_recording_begin(executor->ws);
  return state->recording ? record(executor, arguments)
                          : qo_executor_step_through(executor, arguments);
}
