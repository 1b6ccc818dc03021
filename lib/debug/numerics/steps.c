// Cuts the run of a pipeline into steps: whole modules before and after one pass.
//
// A nested pipeline takes each function through all of its passes, on any thread, so the module
// between two of them never exists. It is put together afterwards from copies of the functions.
// Passes that another pass runs count as that pass's own work.
#include "lib/debug/numerics/rewrites.h"

#include <stdlib.h>

// A pass that is a step, and the rewrites that it has applied to all of its anchors.
typedef struct {
  qo_checked_pass pass;
  qo_ledger ledger;
} step;

// One function in a nested pipeline.
typedef struct {
  int64_t depth;                 // Of the passes that are running on it.
  QO_LIST(MlirOperation) copies; // After each pass.
} history;

// What the outermost pass or nested pipeline has done so far.
typedef struct {
  qo_arena arena;
  MlirOperation module, before;
  int64_t depth; // Of the passes that are running on `module`.
  bool is_pipeline;
  QO_LIST(step *) steps;
  QO_LIST(history *) histories;
  qo_map history_of;
  qo_map visit_of; // The innermost one of each anchor.
} stage;

// A pass that is running, at any depth.
typedef struct visit {
  step *step; // Whose work it is. NULL for a pipeline, and for a pass on a copy of something.
  qo_rewrite_checker *checker;
  struct visit *outer; // On the same anchor.
} visit;

struct qo_verifier {
  bool has_started;
  stage stage;
  qo_coverage *coverage, own_coverage;
};

qo_verifier *qo_verifier_create(qo_coverage *coverage) {
  qo_verifier *verifier = qo_alloc(1, sizeof *verifier);
  verifier->coverage = coverage ? coverage : &verifier->own_coverage;
  return verifier;
}

// NULL for an anchor whose passes are no steps.
static history *history_of(stage *s, MlirOperation anchor) {
  if (!s->is_pipeline || !qo_is(anchor, "func.func") || !QO_SAME(qo_parent(anchor), s->module))
    return NULL;
  history *h = qo_map_get(&s->history_of, anchor.ptr);
  if (h) return h;
  h = QO_NEW(&s->arena, history, 1);
  qo_map_set(&s->arena, &s->history_of, anchor.ptr, h);
  QO_PUSH(&s->arena, &s->histories, h);
  return h;
}

static step *step_at(stage *s, int64_t position, const qo_checked_pass *pass) {
  if (position < s->steps.count) return s->steps.at[position];
  step *added = QO_NEW(&s->arena, step, 1);
  added->pass = (qo_checked_pass){
      qo_arena_printf(&s->arena, "%s", pass->name),
      qo_arena_printf(&s->arena, s->is_pipeline ? "func.func(%s)" : "%s", pass->pipeline),
      pass->promise, pass->calibration};
  QO_PUSH(&s->arena, &s->steps, added);
  return added;
}

static step *enclosing_step(const stage *s, MlirOperation op) {
  for (; !QO_IS_NULL(op); op = qo_parent(op)) {
    const visit *v = qo_map_get(&s->visit_of, op.ptr);
    if (v && v->step) return v->step;
  }
  return NULL;
}

static void begin_visit(stage *s, MlirOperation anchor, const qo_checked_pass *pass, step *owner,
                        qo_rewrite_observer **out_observer) {
  visit *v = QO_NEW(&s->arena, visit, 1);
  *v = (visit){owner, .outer = qo_map_get(&s->visit_of, anchor.ptr)};
  qo_map_set(&s->arena, &s->visit_of, anchor.ptr, v);
  if (!owner || !*pass->name) return;
  // Other threads may be changing the live functions.
  MlirOperation library = qo_is(anchor, "builtin.module") ? anchor : s->before;
  bool keeps_results = owner->pass.promise == QO_KEEPS_RESULTS && pass->promise == QO_KEEPS_RESULTS;
  v->checker = qo_rewrite_checker_create(keeps_results ? library : (MlirOperation){0});
  *out_observer = qo_rewrite_checker_observer(v->checker);
}

static void end_visit(stage *s, MlirOperation anchor) {
  const visit *v = qo_map_get(&s->visit_of, anchor.ptr);
  qo_map_set(&s->arena, &s->visit_of, anchor.ptr, v->outer);
  if (!v->checker) return;
  qo_promise *promise = &v->step->pass.promise;
  if (qo_rewrite_checker_observer(v->checker)->is_lossy && *promise == QO_KEEPS_RESULTS)
    *promise = QO_LOSSY;
  qo_rewrite_checker_finish(v->checker, &s->arena, &v->step->ledger);
}

bool qo_verifier_enter(qo_verifier *verifier, MlirOperation anchor, const qo_checked_pass *pass,
                       qo_rewrite_observer **out_observer) {
  stage *s = &verifier->stage;
  if (s->depth == 0)
    *s = (stage){
        .module = anchor, .before = mlirOperationClone(anchor), .is_pipeline = !*pass->name};
  step *owner = enclosing_step(s, anchor);
  if (QO_SAME(anchor, s->module) && s->depth++ == 0 && *pass->name) owner = step_at(s, 0, pass);
  history *h = history_of(s, anchor);
  if (h && h->depth++ == 0 && *pass->name) owner = step_at(s, h->copies.count, pass);
  begin_visit(s, anchor, pass, owner, out_observer);
  if (verifier->has_started) return true;
  verifier->has_started = true;
  return qo_check_numerics_setup(anchor);
}

// The caller destroys it.
static MlirOperation module_after(const stage *s, int64_t position) {
  MlirOperation module = qo_empty_copy(s->module);
  QO_FOR_EACH_OP(op, qo_block(s->module, 0)) {
    const history *h = qo_map_get(&s->history_of, op.ptr);
    MlirOperation then = h && position < h->copies.count ? h->copies.at[position] : op;
    mlirBlockAppendOwnedOperation(qo_block(module, 0), mlirOperationClone(then));
  }
  return module;
}

static bool check_steps(stage *s, qo_coverage *coverage) {
  if (!s->is_pipeline)
    return qo_check_step(&s->steps.at[0]->pass, s->before, s->module, &s->steps.at[0]->ledger,
                         coverage);
  bool ok = true;
  for (int64_t i = 0; ok && i < s->steps.count; ++i) {
    MlirOperation after = module_after(s, i);
    ok = qo_check_step(&s->steps.at[i]->pass, s->before, after, &s->steps.at[i]->ledger, coverage);
    mlirOperationDestroy(s->before);
    s->before = after;
  }
  return ok;
}

static void end_stage(stage *s) {
  for (int64_t i = 0; i < s->histories.count; ++i)
    for (int64_t k = 0; k < s->histories.at[i]->copies.count; ++k)
      mlirOperationDestroy(s->histories.at[i]->copies.at[k]);
  for (int64_t i = 0; i < s->steps.count; ++i) qo_ledger_release(&s->steps.at[i]->ledger);
  mlirOperationDestroy(s->before);
  qo_arena_clear(&s->arena);
}

void qo_verifier_destroy(qo_verifier *verifier) {
  if (verifier && verifier->stage.depth > 0) end_stage(&verifier->stage);
  free(verifier);
}

bool qo_verifier_leave(qo_verifier *verifier, MlirOperation anchor, const qo_checked_pass *pass,
                       bool has_failed) {
  stage *s = &verifier->stage;
  end_visit(s, anchor);
  history *h = history_of(s, anchor);
  if (h && --h->depth == 0 && !has_failed && *pass->name)
    QO_PUSH(&s->arena, &h->copies, mlirOperationClone(anchor));
  if (!QO_SAME(anchor, s->module) || --s->depth > 0) return true;
  bool ok = has_failed || check_steps(s, verifier->coverage);
  end_stage(s);
  return ok;
}
