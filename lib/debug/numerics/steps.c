// Cuts the run of a pipeline into steps: whole modules before and after one pass.
//
// A nested pipeline takes each function through all of its passes, on any thread, so the module
// between two of them never exists. It is put together afterwards from copies of the functions.
// Passes that another pass runs count as that pass's own work.
#include "lib/debug/numerics/check.h"

#include <stdlib.h>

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
  QO_LIST(qo_checked_pass) passes;
  QO_LIST(history *) histories;
  qo_map history_of;
} stage;

struct qo_verifier {
  bool has_started;
  stage stage;
};

qo_verifier *qo_verifier_create(void) { return qo_alloc(1, sizeof(qo_verifier)); }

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

bool qo_verifier_enter(qo_verifier *verifier, MlirOperation anchor, bool is_pipeline) {
  stage *s = &verifier->stage;
  if (s->depth == 0)
    *s =
        (stage){.module = anchor, .before = mlirOperationClone(anchor), .is_pipeline = is_pipeline};
  if (QO_SAME(anchor, s->module)) s->depth++;
  history *h = history_of(s, anchor);
  if (h) h->depth++;
  if (verifier->has_started) return true;
  verifier->has_started = true;
  return qo_check_numerics_setup(anchor);
}

static void record(stage *s, history *h, MlirOperation func, const qo_checked_pass *pass) {
  QO_PUSH(&s->arena, &h->copies, mlirOperationClone(func));
  if (h->copies.count <= s->passes.count) return;
  QO_PUSH(&s->arena, &s->passes,
          (qo_checked_pass){qo_arena_printf(&s->arena, "%s", pass->name),
                            qo_arena_printf(&s->arena, "func.func(%s)", pass->pipeline),
                            pass->promise});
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

static bool check_pipeline(stage *s) {
  bool ok = true;
  for (int64_t i = 0; ok && i < s->passes.count; ++i) {
    MlirOperation after = module_after(s, i);
    ok = qo_check_step(&s->passes.at[i], s->before, after);
    mlirOperationDestroy(s->before);
    s->before = after;
  }
  return ok;
}

static void end_stage(stage *s) {
  for (int64_t i = 0; i < s->histories.count; ++i)
    for (int64_t k = 0; k < s->histories.at[i]->copies.count; ++k)
      mlirOperationDestroy(s->histories.at[i]->copies.at[k]);
  mlirOperationDestroy(s->before);
  qo_arena_clear(&s->arena);
}

void qo_verifier_destroy(qo_verifier *verifier) {
  if (verifier && verifier->stage.depth > 0) end_stage(&verifier->stage);
  free(verifier);
}

bool qo_verifier_leave(qo_verifier *verifier, MlirOperation anchor, const qo_checked_pass *pass) {
  stage *s = &verifier->stage;
  history *h = history_of(s, anchor);
  if (h && --h->depth == 0 && pass && *pass->name) record(s, h, anchor, pass);
  if (!QO_SAME(anchor, s->module) || --s->depth > 0) return true;
  bool ok = !pass || (s->is_pipeline ? check_pipeline(s) : qo_check_step(pass, s->before, anchor));
  end_stage(s);
  return ok;
}
