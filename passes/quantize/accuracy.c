#include "passes/quantize/accuracy.h"

#include "lib/exec/progress.h"
#include "passes/quantize/topics.h"
#include "quant-opt/func.h"

#include <math.h>
#include <string.h>

// The float model's results are kept up to this size, and the other samples run again.
#define KEPT_BYTES (8 << 20)

static qo_tensor *as_floats(qo_model *model, qo_tensor *result, int64_t index) {
  MlirType type = mlirFunctionTypeGetResult(qo_func_type(model->func), index);
  return qo_compute(model->ws,
                    qo_convert(model->ws, qo_real_values(model->ws, result, type), QO_F32));
}

//===--- The float model's results ------------------------------------------------------------===//

typedef struct {
  qo_dims shape;
  const float *values; // NULL if it has no real values.
  bool is_float;
} reference_result;

typedef struct {
  int64_t sample;
  reference_result *results;
} reference_sample;

typedef struct {
  qo_arena *arena;
  QO_LIST(reference_sample) samples; // In order.
  int64_t bytes, piece;
} kept_results;

// It borrows from the model's last run.
static reference_result read_result(qo_model *model, qo_tensors results, int64_t index) {
  qo_tensor *floats = as_floats(model, results.at[index], index);
  qo_workspace_clear_error(model->ws);
  if (!floats) return (reference_result){0};
  return (reference_result){floats->shape, qo_tensor_data(floats),
                            qo_dtype_is_float(results.at[index]->dtype)};
}

static bool keep_results(void *state, qo_model *model, int64_t sample, qo_tensors results) {
  kept_results *kept = state;
  kept->piece = model->piece;
  for (int64_t i = 0; i < results.count; ++i)
    kept->bytes +=
        results.at[i]->count * (int64_t)sizeof(float) + (int64_t)sizeof(reference_result);
  if (kept->bytes > KEPT_BYTES) return true;
  reference_result *copies = QO_NEW(kept->arena, reference_result, results.count);
  for (int64_t i = 0; i < results.count; ++i) {
    copies[i] = read_result(model, results, i);
    int64_t count = results.at[i]->count;
    if (copies[i].values)
      copies[i].values = memcpy(QO_NEW(kept->arena, float, count), copies[i].values,
                                (size_t)count * sizeof(float));
  }
  QO_PUSH(kept->arena, &kept->samples, (reference_sample){sample, copies});
  return true;
}

static const char KEPT_KEY;

void qo_float_results(qo_inquiry q, MlirOperation module QO_UNUSED) {
  kept_results *kept = QO_MAP_SLOT(q.arena, q.findings, &KEPT_KEY, kept_results);
  kept->arena = q.arena;
  qo_study_add_hook(q.study, keep_results, kept);
}

typedef struct {
  qo_builder *b;
  MlirOperation module;
  const kept_results *kept; // May be NULL.
  int64_t next_kept, piece;
  qo_model model; // If some samples were kept, it is opened for the first that was not.
  reference_result *results;
} reference;

// Samples are asked for in order. NULL after reporting an error.
static const reference_result *reference_for(reference *r, int64_t sample) {
  for (; r->kept && r->next_kept < r->kept->samples.count; ++r->next_kept) {
    reference_sample next = r->kept->samples.at[r->next_kept];
    if (next.sample == sample) return next.results;
    if (next.sample > sample) break;
  }
  qo_tensors arguments, results;
  if ((!r->model.executor && !qo_model_open_cut(r->b, r->module, r->piece, &r->model)) ||
      !qo_model_run(&r->model, sample, &arguments, &results))
    return NULL;
  if (!r->results) r->results = QO_NEW(r->b->arena, reference_result, results.count);
  for (int64_t i = 0; i < results.count; ++i) r->results[i] = read_result(&r->model, results, i);
  return r->results;
}

//===--- Comparing ----------------------------------------------------------------------------===//

static int64_t best_of(const float *scores, int64_t count) {
  int64_t best = 0;
  for (int64_t i = 1; i < count; ++i)
    if (scores[i] > scores[best]) best = i;
  return best;
}

static bool sums_to_one(const float *scores, int64_t count) {
  double sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += scores[i] < 0 ? INFINITY : scores[i];
  return fabs(sum - 1) < 0.01;
}

// Scores are probabilities, or else the rows of a model's only result.
static void add_classes(qo_result_accuracy *a, reference_result expected, qo_tensor *actual,
                        bool is_alone) {
  int64_t rank = expected.shape.count, classes = rank > 0 ? expected.shape.at[rank - 1] : 1;
  a->has_classes &= classes > 1;
  for (int64_t at = 0; a->has_classes && at < actual->count; at += classes) {
    const float *from = expected.values + at;
    const float *to = (const float *)qo_tensor_data(actual) + at;
    a->has_classes = (is_alone && rank == 2) || sums_to_one(from, classes);
    a->rows++;
    if (best_of(from, classes) == best_of(to, classes)) a->agreeing++;
  }
}

// A result whose size depends on the values, such as a list of detections, may change it.
static void add_result(qo_result_accuracy *a, reference_result expected, qo_tensor *actual,
                       bool is_alone) {
  a->has_classes &= expected.is_float;
  if (!expected.values || !actual) return;
  if (qo_dims_product(expected.shape) != actual->count) {
    a->metrics.non_finite++;
    return;
  }
  qo_metrics_add(&a->metrics, expected.values, qo_tensor_data(actual), actual->count);
  add_classes(a, expected, actual, is_alone);
}

static bool add_sample(reference *exact, qo_model *trial, int64_t sample, qo_accuracy *accuracy) {
  qo_tensors arguments, actual;
  const reference_result *expected = reference_for(exact, sample);
  if (!expected || !qo_model_run(trial, sample, &arguments, &actual)) return false;
  for (int64_t i = 0; i < accuracy->count; ++i)
    add_result(&accuracy->at[i], expected[i], as_floats(trial, actual.at[i], i),
               accuracy->count == 1);
  qo_workspace_clear_error(trial->ws);
  return true;
}

bool qo_measure_accuracy(qo_builder *b, MlirOperation float_model, MlirOperation module,
                         int64_t limit, qo_accuracy *out_accuracy) {
  const qo_map *findings = qo_shared_findings(b, qo_float_results);
  reference exact = {b, float_model, findings ? qo_map_get(findings, &KEPT_KEY) : NULL};
  qo_model trial = {0};
  bool has_kept = exact.kept && exact.kept->samples.count > 0;
  bool ok = has_kept || qo_model_open(b, float_model, NULL, NULL, &exact.model);
  exact.piece = has_kept ? exact.kept->piece : exact.model.piece;
  ok = ok && qo_model_open_cut(b, module, exact.piece, &trial);
  int64_t all = ok ? qo_dataset_count(trial.data) : 0;
  int64_t count = ok ? mlirFunctionTypeGetNumResults(qo_func_type(trial.func)) : 0;
  *out_accuracy =
      (qo_accuracy){QO_NEW(b->arena, qo_result_accuracy, count), count, QO_MIN(all, limit)};
  for (int64_t i = 0; i < count; ++i) out_accuracy->at[i].has_classes = true;
  qo_progress progress = qo_progress_start("measuring", out_accuracy->samples);
  for (int64_t i = 0; ok && i < out_accuracy->samples; qo_progress_update(&progress, ++i))
    ok = add_sample(&exact, &trial, i * all / out_accuracy->samples, out_accuracy);
  qo_progress_clear(&progress);
  qo_model_close(&trial);
  qo_model_close(&exact.model);
  return ok;
}

double qo_worst_sqnr(qo_accuracy accuracy) {
  double worst = INFINITY;
  for (int64_t i = 0; i < accuracy.count; ++i)
    worst = fmin(worst, qo_metrics_sqnr(&accuracy.at[i].metrics));
  return worst;
}
