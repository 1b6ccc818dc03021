#include "passes/quantize/study.h"

#include "lib/exec/progress.h"
#include "passes/quantize/crew.h"

#include <math.h>

#define HELD_OUT_SHARE 4
// Sightings are shown together once they have so many elements, which still fit into the cache.
// Each counts as some more, for what showing it costs.
#define ELEMENTS_TOGETHER (1 << 22)
#define ELEMENTS_FOR_A_SIGHTING 1024

typedef struct watch watch;

typedef struct sighting {
  const watch *of;
  qo_tensor *values, *gradient; // Retained, in the model's workspace. They are only read.
  struct sighting *next;
} sighting;

// What one state is yet to be shown.
typedef struct {
  sighting *first, *last;
} queue;

struct watch {
  qo_watch is;
  bool is_batch;
  queue *queue;
  watch *next;        // Of the same op.
  qo_tensor *waiting; // Retained until its gradient is known.
};

typedef struct {
  qo_sample_hook *call;
  void *state;
} hook;

struct qo_study {
  qo_builder *b;
  QO_LIST(watch *) watches, with_gradient;
  QO_LIST(hook) hooks;
  qo_map by_op, queues; // The second by state.
  int64_t enough, gradient_samples, gradient_count;
  bool wants_every_sample;

  qo_model model;
  qo_backward_run *backward;
  qo_crew *crew;
  qo_arena sightings;
  QO_LIST(queue *) pending;
  int64_t pending_elements;
  // Of the present sample.
  qo_fold fold;
  bool is_watched, is_among_enough, awaits_gradients;
};

qo_study *qo_study_create(qo_builder *b, int64_t enough, int64_t gradient_samples) {
  qo_study *study = QO_NEW(b->arena, qo_study, 1);
  *study = (qo_study){.b = b, .enough = enough, .gradient_samples = gradient_samples};
  return study;
}

void qo_study_watch(qo_study *study, qo_watch is) {
  qo_arena *arena = study->b->arena;
  watch *w = QO_NEW(arena, watch, 1);
  *w = (watch){is, qo_dim(qo_type(qo_probe_value(is.probe)), 0) == QO_DYNAMIC,
               QO_MAP_SLOT(arena, &study->queues, is.state, queue),
               qo_map_get(&study->by_op, is.probe.op.ptr)};
  qo_map_set(arena, &study->by_op, is.probe.op.ptr, w);
  QO_PUSH(arena, &study->watches, w);
  if (is.wants_gradient) QO_PUSH(arena, &study->with_gradient, w);
  study->wants_every_sample |= is.wants_every_sample;
}

void qo_study_add_hook(qo_study *study, qo_sample_hook *call, void *state) {
  QO_PUSH(study->b->arena, &study->hooks, (hook){call, state});
}

int64_t qo_study_gradient_count(const qo_study *study) { return study->gradient_count; }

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

// The rows [first, end) of another workspace's tensor.
static qo_tensor *borrow_rows(qo_workspace *ws, qo_tensor *x, int64_t first, int64_t end) {
  if (!x) return NULL;
  qo_dims shape = x->shape;
  int64_t row = shape.count > 0 ? x->count / shape.at[0] : 1;
  if (shape.count > 0) shape.at[0] = end - first;
  return qo_tensor_borrow(ws, QO_F32, shape, (const float *)qo_tensor_data(x) + first * row);
}

static void show_rows(qo_workspace *ws, const sighting *s, int64_t first, int64_t end,
                      qo_fold fold) {
  qo_scope scope = qo_scope_begin(ws);
  qo_sighting seen = {borrow_rows(ws, s->values, first, end),
                      borrow_rows(ws, s->gradient, first, end), fold};
  if (seen.values) s->of->is.watcher(ws, s->of->is.state, seen);
  qo_scope_end(ws, scope);
  qo_workspace_clear_error(ws);
}

static void show_queue(qo_workspace *ws, void *state, int64_t index) {
  const qo_study *study = state;
  for (const sighting *s = study->pending.at[index]->first; s; s = s->next) {
    int64_t rows = s->values->shape.count > 0 ? s->values->shape.at[0] : 1;
    bool is_for_both = qo_dataset_count(study->model.data) == 1 && !s->of->is.ignores_folds;
    int64_t cut = is_for_both && s->of->is_batch ? rows - rows / HELD_OUT_SHARE : rows;
    show_rows(ws, s, 0, cut, study->fold);
    if (is_for_both) show_rows(ws, s, cut < rows ? cut : 0, rows, QO_HELD_OUT);
  }
}

static void show_pending(qo_study *study) {
  qo_crew_run(study->crew, study->pending.count, study->pending_elements, show_queue, study);
  for (int64_t i = 0; i < study->pending.count; ++i) {
    for (const sighting *s = study->pending.at[i]->first; s; s = s->next) {
      qo_tensor_release(s->values);
      qo_tensor_release(s->gradient);
    }
    *study->pending.at[i] = (queue){0};
  }
  study->pending.count = study->pending_elements = 0;
  qo_arena_clear(&study->sightings);
}

static qo_tensor *retain_floats(qo_workspace *ws, qo_tensor *x) {
  x = qo_compute(ws, qo_convert(ws, x, QO_F32));
  qo_workspace_clear_error(ws);
  if (x) qo_tensor_data(x); // So that no other thread has to.
  return qo_tensor_retain(x);
}

static void show_waiting(qo_study *study, watch *w, qo_tensor *gradient) {
  qo_tensor *values = w->waiting;
  if (!values) return;
  w->waiting = NULL;
  sighting *s = QO_NEW(&study->sightings, sighting, 1);
  *s = (sighting){w, values};
  if (gradient && qo_dims_equal(gradient->shape, values->shape))
    s->gradient = retain_floats(study->model.ws, gradient);
  if (!w->queue->first) QO_PUSH(study->b->arena, &study->pending, w->queue);
  w->queue->last = *(w->queue->first ? &w->queue->last->next : &w->queue->first) = s;
  study->pending_elements += values->count + ELEMENTS_FOR_A_SIGHTING;
}

// In a loop, the gradient is that of all iterations together, and goes with the last.
static bool observe(void *user, MlirOperation op, qo_tensors operands, qo_tensors results) {
  qo_study *study = user;
  if (study->backward) qo_backward_run_observe(study->backward, op, operands);
  for (watch *w = study->is_watched ? qo_map_get(&study->by_op, op.ptr) : NULL; w; w = w->next) {
    qo_tensor *x = (w->is.probe.is_result ? results : operands).at[w->is.probe.index];
    if (x->count == 0 || (!study->is_among_enough && !w->is.wants_every_sample)) continue;
    show_waiting(study, w, NULL);
    w->waiting = retain_floats(study->model.ws, x);
    if (!study->awaits_gradients || !w->is.wants_gradient) show_waiting(study, w, NULL);
  }
  if (study->pending_elements >= ELEMENTS_TOGETHER) show_pending(study);
  return true;
}

//===--- Running ------------------------------------------------------------------------------===//

static qo_fold fold_at(const qo_study *study, int64_t position) {
  int64_t period = QO_MIN(study->enough, HELD_OUT_SHARE);
  return period > 1 && position % period == period - 1 ? QO_HELD_OUT : QO_FITTING;
}

static int64_t sample_at(const qo_study *study, int64_t position) {
  return position * qo_dataset_count(study->model.data) / study->enough;
}

static bool has_gradients_at(const qo_study *study, int64_t position) {
  if (!study->backward || study->gradient_samples >= study->enough) return study->backward;
  int64_t later = 0;
  for (int64_t i = position + 1; i < study->enough; ++i)
    if (fold_at(study, i) == QO_FITTING) ++later;
  return fold_at(study, position) == QO_FITTING && later < study->gradient_samples;
}

static void prepare_gradients(qo_study *study, MlirOperation module) {
  int64_t count = study->with_gradient.count;
  if (study->gradient_samples == 0 || count == 0) return;
  qo_probe *probes = QO_NEW(study->b->arena, qo_probe, count);
  for (int64_t i = 0; i < count; ++i) probes[i] = study->with_gradient.at[i]->is.probe;
  study->backward = qo_backward_run_create(study->b, module, &study->model, probes, count);
}

// The power of the results must be known before their gradients. Where only the last few have
// those, the samples so far tell.
static bool weighs_first(const qo_study *study) {
  return study->backward && study->gradient_samples > QO_WEIGHING_SAMPLES;
}

static bool weigh_samples(qo_study *study) {
  qo_tensors arguments, results;
  for (int64_t i = 0; i < study->enough; ++i) {
    if (!qo_model_run(&study->model, sample_at(study, i), &arguments, &results)) return false;
    qo_backward_run_weigh(study->backward, results);
  }
  return true;
}

static bool run_sample(qo_study *study, int64_t sample) {
  qo_tensors arguments, results;
  if (!qo_model_run(&study->model, sample, &arguments, &results)) return false;
  if (study->backward && !weighs_first(study)) qo_backward_run_weigh(study->backward, results);
  if (study->awaits_gradients) {
    qo_tensor *const *gradients = qo_backward_run_sample(study->backward, arguments, results);
    if (gradients) study->gradient_count++;
    for (int64_t i = 0; i < study->with_gradient.count; ++i)
      show_waiting(study, study->with_gradient.at[i], gradients ? gradients[i] : NULL);
  }
  show_pending(study);
  for (const hook *h = study->hooks.at; h < study->hooks.at + study->hooks.count; ++h)
    if (!h->call(h->state, &study->model, sample, results)) return false;
  return true;
}

static bool run_samples(qo_study *study, const char *title) {
  int64_t count = qo_dataset_count(study->model.data), position = 0, done = 0;
  qo_progress progress =
      qo_progress_start(title, study->wants_every_sample ? count : study->enough);
  bool ok = !weighs_first(study) || weigh_samples(study);
  study->is_watched = true;
  for (int64_t sample = 0; ok && sample < count; ++sample) {
    bool is_among_enough = study->is_among_enough = sample == sample_at(study, position);
    if (!is_among_enough && !study->wants_every_sample) continue;
    study->fold = fold_at(study, is_among_enough ? position : sample);
    study->awaits_gradients = is_among_enough && has_gradients_at(study, position);
    if (is_among_enough) ++position;
    ok = run_sample(study, sample);
    qo_progress_update(&progress, ++done);
  }
  qo_progress_clear(&progress);
  return ok;
}

bool qo_study_run(qo_study *study, MlirOperation module, const char *title) {
  if (study->watches.count == 0) return true;
  bool ok = qo_model_open(study->b, module, observe, study, &study->model);
  if (ok) {
    study->enough = QO_MIN(study->enough, qo_dataset_count(study->model.data));
    study->crew = qo_crew_create(study->b->context, study->model.ws);
    prepare_gradients(study, module);
    ok = run_samples(study, title);
    qo_backward_run_destroy(study->backward);
    qo_crew_destroy(study->crew);
    qo_arena_clear(&study->sightings);
  }
  qo_model_close(&study->model);
  for (int64_t i = 0; i < study->watches.count; ++i) {
    qo_watch is = study->watches.at[i]->is;
    if (is.finish) is.finish(is.state);
  }
  return ok;
}
