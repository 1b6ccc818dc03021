#include "passes/quantize/study.h"

#include "lib/exec/progress.h"

#define HELD_OUT_SHARE 4

typedef struct {
  int64_t index;
  qo_watcher *watcher;
  void *state;
} watch;

struct qo_study {
  qo_builder *b;
  qo_map watches; // By op.
  qo_model model;
  int64_t count;
  qo_fold fold; // Of the present sample, if there are several.
};

qo_study *qo_study_create(qo_builder *b) {
  qo_study *study = QO_NEW(b->arena, qo_study, 1);
  study->b = b;
  return study;
}

void qo_study_watch(qo_study *study, MlirOperation op, int64_t index, qo_watcher *watcher,
                    void *state) {
  watch *w = QO_NEW(study->b->arena, watch, 1);
  *w = (watch){index, watcher, state};
  qo_map_set(study->b->arena, &study->watches, op.ptr, w);
}

static void show(qo_workspace *ws, const watch *w, qo_tensor *values, qo_fold fold) {
  values = qo_compute(ws, qo_convert(ws, values, QO_F32));
  if (values && values->count > 0) w->watcher(ws, w->state, values, fold);
}

static bool observe(void *user, MlirOperation op, qo_tensors operands,
                    qo_tensors results QO_UNUSED) {
  const qo_study *study = user;
  const watch *w = qo_map_get(&study->watches, op.ptr);
  if (!w) return true;
  qo_workspace *ws = study->model.ws;
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *x = operands.at[w->index];
  // Only a dynamic axis can be a batch of samples.
  int64_t rows = qo_dim(qo_operand_type(op, w->index), 0) == QO_DYNAMIC && x->shape.count > 0
                     ? x->shape.at[0]
                     : 0;
  if (study->count > 1) {
    show(ws, w, x, study->fold);
  } else if (rows >= HELD_OUT_SHARE) {
    int64_t cut = rows - rows / HELD_OUT_SHARE;
    show(ws, w, qo_slice_axis(ws, x, 0, 0, cut), QO_FITTING);
    show(ws, w, qo_slice_axis(ws, x, 0, cut, rows), QO_HELD_OUT);
  } else {
    show(ws, w, x, QO_FITTING);
    show(ws, w, x, QO_HELD_OUT);
  }
  qo_scope_end(ws, scope);
  qo_workspace_clear_error(ws);
  return true;
}

bool qo_study_run(qo_study *study, MlirOperation module, const char *title, int64_t limit) {
  if (study->watches.count == 0) return true;
  bool ok = qo_model_open(study->b, module, observe, study, &study->model);
  int64_t all = ok ? qo_dataset_count(study->model.data) : 0;
  study->count = QO_MIN(all, limit);
  int64_t period = QO_MIN(study->count, HELD_OUT_SHARE);
  qo_progress progress = qo_progress_start(title, study->count);
  for (int64_t i = 0; ok && i < study->count; qo_progress_update(&progress, ++i)) {
    study->fold = i % period == period - 1 ? QO_HELD_OUT : QO_FITTING;
    qo_tensors arguments, results;
    ok = qo_model_run(&study->model, i * all / study->count, &arguments, &results);
  }
  qo_progress_clear(&progress);
  qo_model_close(&study->model);
  return ok;
}
