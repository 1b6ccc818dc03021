#include "passes/quantize/study.h"

#include "lib/exec/progress.h"
#include "passes/quantize/backward_run.h"

#include <math.h>

#define HELD_OUT_SHARE 4

typedef struct watch {
  qo_use use;
  qo_watcher *watcher;
  void *state;
  struct watch *next; // Of the same op.
  qo_tensor *waiting; // Retained until its gradient is known.
} watch;

struct qo_study {
  qo_builder *b;
  QO_LIST(watch *) watches;
  qo_map by_op;
  qo_model model;
  int64_t count, gradient_samples, gradient_count;
  qo_fold fold; // Of the present sample, if there are several.
  bool awaits_gradients;
};

qo_study *qo_study_create(qo_builder *b, int64_t gradient_samples) {
  qo_study *study = QO_NEW(b->arena, qo_study, 1);
  *study = (qo_study){.b = b, .gradient_samples = gradient_samples};
  return study;
}

void qo_study_watch(qo_study *study, MlirOperation op, int64_t index, qo_watcher *watcher,
                    void *state) {
  watch *w = QO_NEW(study->b->arena, watch, 1);
  *w = (watch){{op, index}, watcher, state, qo_map_get(&study->by_op, op.ptr)};
  qo_map_set(study->b->arena, &study->by_op, op.ptr, w);
  QO_PUSH(study->b->arena, &study->watches, w);
}

qo_tensor *qo_error_weights(qo_workspace *ws, qo_tensor *gradient) {
  if (!gradient) return NULL;
  qo_tensor *squares = qo_unary(ws, QO_SQUARE, gradient);
  qo_tensor *sum = qo_reduce(ws, QO_ADD, squares, qo_dims_range(0, gradient->shape.count));
  double factor = sum ? 0.5 * (double)gradient->count / qo_tensor_double(sum, 0) : 0;
  if (!(factor > 0) || !isfinite((float)factor)) return NULL;
  return qo_compute(ws, qo_add(ws, qo_multiply(ws, squares, qo_scalar(ws, QO_F32, factor)),
                               qo_scalar(ws, QO_F32, 0.5)));
}

//===--- Showing ------------------------------------------------------------------------------===//

static void show_part(qo_workspace *ws, const watch *w, qo_sighting seen) {
  seen.values = qo_compute(ws, qo_convert(ws, seen.values, QO_F32));
  if (seen.gradient) seen.gradient = qo_compute(ws, qo_convert(ws, seen.gradient, QO_F32));
  if (seen.values && seen.values->count > 0) w->watcher(ws, w->state, seen);
}

static void show(const qo_study *study, const watch *w, qo_tensor *x, qo_tensor *gradient) {
  qo_workspace *ws = study->model.ws;
  qo_scope scope = qo_scope_begin(ws);
  if (gradient && !qo_dims_equal(gradient->shape, x->shape)) gradient = NULL;
  bool is_batch =
      x->shape.count > 0 && qo_dim(qo_operand_type(w->use.op, w->use.index), 0) == QO_DYNAMIC;
  int64_t rows = is_batch ? x->shape.at[0] : 0, cut = rows - rows / HELD_OUT_SHARE;
  if (study->count > 1) {
    show_part(ws, w, (qo_sighting){x, gradient, study->fold});
  } else if (cut < rows) {
    if (gradient) gradient = qo_slice_axis(ws, gradient, 0, 0, cut);
    show_part(ws, w, (qo_sighting){qo_slice_axis(ws, x, 0, 0, cut), gradient, QO_FITTING});
    show_part(ws, w, (qo_sighting){qo_slice_axis(ws, x, 0, cut, rows), NULL, QO_HELD_OUT});
  } else {
    show_part(ws, w, (qo_sighting){x, gradient, QO_FITTING});
    show_part(ws, w, (qo_sighting){x, NULL, QO_HELD_OUT});
  }
  qo_scope_end(ws, scope);
  qo_workspace_clear_error(ws);
}

static void show_waiting(const qo_study *study, watch *w, qo_tensor *gradient) {
  if (!w->waiting) return;
  show(study, w, w->waiting, gradient);
  qo_tensor_release(w->waiting);
  w->waiting = NULL;
}

// In a loop, the gradient is that of all iterations together, and goes with the last.
static bool observe(void *user, MlirOperation op, qo_tensors operands,
                    qo_tensors results QO_UNUSED) {
  const qo_study *study = user;
  for (watch *w = qo_map_get(&study->by_op, op.ptr); w; w = w->next) {
    show_waiting(study, w, NULL);
    w->waiting = qo_tensor_retain(operands.at[w->use.index]);
    if (!study->awaits_gradients) show_waiting(study, w, NULL);
  }
  return true;
}

//===--- Running ------------------------------------------------------------------------------===//

static qo_fold fold_of(const qo_study *study, int64_t position) {
  int64_t period = QO_MIN(study->count, HELD_OUT_SHARE);
  return period > 1 && position % period == period - 1 ? QO_HELD_OUT : QO_FITTING;
}

static int64_t sample_at(const qo_study *study, int64_t position) {
  return position * qo_dataset_count(study->model.data) / study->count;
}

// NULL without gradients.
static qo_backward_run *prepare_gradients(qo_study *study, MlirOperation module) {
  if (study->gradient_samples == 0) return NULL;
  qo_arena *arena = study->b->arena;
  qo_use *uses = QO_NEW(arena, qo_use, study->watches.count);
  for (int64_t i = 0; i < study->watches.count; ++i) uses[i] = study->watches.at[i]->use;
  QO_LIST(int64_t) samples = {0};
  for (int64_t i = 0; i < study->count && samples.count < study->gradient_samples; ++i)
    if (fold_of(study, i) == QO_FITTING) QO_PUSH(arena, &samples, sample_at(study, i));
  qo_backward_run *run =
      qo_backward_run_create(study->b, module, &study->model, uses, study->watches.count);
  if (!run) return NULL;

  qo_map watched = study->by_op;
  study->by_op = (qo_map){0};
  qo_tensors arguments, results;
  for (int64_t i = 0;
       i < samples.count && qo_model_run(&study->model, samples.at[i], &arguments, &results); ++i)
    qo_backward_run_weigh(run, arguments, results);
  study->by_op = watched;
  return run;
}

static bool run_sample(qo_study *study, qo_backward_run *backward, int64_t position) {
  study->fold = fold_of(study, position);
  study->awaits_gradients = backward && study->fold == QO_FITTING && study->gradient_samples-- > 0;
  qo_tensors arguments, results;
  if (!qo_model_run(&study->model, sample_at(study, position), &arguments, &results)) return false;
  if (!study->awaits_gradients) return true;
  qo_tensor *const *gradients = qo_backward_run_sample(backward, arguments, results);
  if (gradients) study->gradient_count++;
  for (int64_t i = 0; i < study->watches.count; ++i)
    show_waiting(study, study->watches.at[i], gradients ? gradients[i] : NULL);
  return true;
}

bool qo_study_run(qo_study *study, MlirOperation module, const char *title, int64_t limit) {
  if (study->watches.count == 0) return true;
  bool ok = qo_model_open(study->b, module, observe, study, &study->model);
  study->count = ok ? QO_MIN(qo_dataset_count(study->model.data), limit) : 0;
  qo_backward_run *backward = ok ? prepare_gradients(study, module) : NULL;
  qo_progress progress = qo_progress_start(title, study->count);
  for (int64_t i = 0; ok && i < study->count; qo_progress_update(&progress, ++i))
    ok = run_sample(study, backward, i);
  qo_progress_clear(&progress);
  qo_backward_run_destroy(backward);
  qo_model_close(&study->model);
  return ok;
}

int64_t qo_study_gradient_count(const qo_study *study) { return study->gradient_count; }
