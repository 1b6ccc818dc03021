#include "passes/quantize/accuracy.h"

#include "lib/exec/progress.h"
#include "passes/quantize/model_run.h"
#include "quant-opt/func.h"

#include <math.h>

static qo_tensor *as_floats(qo_model *model, qo_tensor *result, int64_t index) {
  MlirType type = mlirFunctionTypeGetResult(qo_func_type(model->func), index);
  return qo_compute(model->ws,
                    qo_convert(model->ws, qo_real_values(model->ws, result, type), QO_F32));
}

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
static void add_classes(qo_result_accuracy *a, qo_tensor *expected, qo_tensor *actual,
                        bool is_alone) {
  int64_t rank = expected->shape.count, classes = rank > 0 ? expected->shape.at[rank - 1] : 1;
  a->has_classes &= classes > 1;
  for (int64_t at = 0; a->has_classes && at < expected->count; at += classes) {
    const float *from = (const float *)qo_tensor_data(expected) + at;
    const float *to = (const float *)qo_tensor_data(actual) + at;
    a->has_classes = (is_alone && rank == 2) || sums_to_one(from, classes);
    a->rows++;
    if (best_of(from, classes) == best_of(to, classes)) a->agreeing++;
  }
}

// A result whose size depends on the values, such as a list of detections, may change it.
static void add_result(qo_result_accuracy *a, qo_tensor *expected, qo_tensor *actual,
                       bool is_alone) {
  if (!expected || !actual) return;
  if (expected->count != actual->count) {
    a->metrics.non_finite++;
    return;
  }
  qo_metrics_add(&a->metrics, qo_tensor_data(expected), qo_tensor_data(actual), actual->count);
  add_classes(a, expected, actual, is_alone);
}

static bool add_sample(qo_model *reference, qo_model *trial, int64_t sample,
                       qo_accuracy *accuracy) {
  qo_tensors arguments, expected, actual;
  if (!qo_model_run(reference, sample, &arguments, &expected) ||
      !qo_model_run(trial, sample, &arguments, &actual))
    return false;
  for (int64_t i = 0; i < QO_MIN(accuracy->count, actual.count); ++i) {
    accuracy->at[i].has_classes &= qo_dtype_is_float(expected.at[i]->dtype);
    add_result(&accuracy->at[i], as_floats(reference, expected.at[i], i),
               as_floats(trial, actual.at[i], i), accuracy->count == 1);
  }
  qo_workspace_clear_error(reference->ws);
  qo_workspace_clear_error(trial->ws);
  return true;
}

bool qo_measure_accuracy(qo_builder *b, MlirOperation reference, MlirOperation module,
                         int64_t limit, qo_accuracy *out_accuracy) {
  qo_model exact = {0}, trial = {0};
  bool ok = qo_model_open(b, reference, NULL, NULL, &exact) &&
            qo_model_open(b, module, NULL, NULL, &trial);
  int64_t all = ok ? qo_dataset_count(exact.data) : 0;
  int64_t count = ok ? mlirFunctionTypeGetNumResults(qo_func_type(exact.func)) : 0;
  *out_accuracy =
      (qo_accuracy){QO_NEW(b->arena, qo_result_accuracy, count), count, QO_MIN(all, limit)};
  for (int64_t i = 0; i < count; ++i) out_accuracy->at[i].has_classes = true;
  qo_progress progress = qo_progress_start("measuring", out_accuracy->samples);
  for (int64_t i = 0; ok && i < out_accuracy->samples; qo_progress_update(&progress, ++i))
    ok = add_sample(&exact, &trial, i * all / out_accuracy->samples, out_accuracy);
  qo_progress_clear(&progress);
  qo_model_close(&trial);
  qo_model_close(&exact);
  return ok;
}

double qo_worst_sqnr(qo_accuracy accuracy) {
  double worst = INFINITY;
  for (int64_t i = 0; i < accuracy.count; ++i)
    worst = fmin(worst, qo_metrics_sqnr(&accuracy.at[i].metrics));
  return worst;
}
