// What a function is seen to give: the ranges of its results, or none at all.
#include "lib/debug/numerics/check.h"
#include "lib/debug/numerics/samples.h"
#include "lib/ir/limits.h"

#include <math.h>

// Two rounds of every recipe, or fewer for large tensors.
enum { MOST_SAMPLES = 2 * QO_RECIPE_COUNT, MOST_ELEMENTS = 1 << 22 };

typedef struct {
  double low, high;
  bool has_fractions;
} range;

static void widen(range *r, qo_tensor *x) {
  for (int64_t i = 0; x->dtype != QO_TUPLE && i < x->count; ++i) {
    double value = qo_tensor_double(x, i);
    if (!isfinite(value)) continue;
    *r = (range){fmin(r->low, value), fmax(r->high, value),
                 r->has_fractions || value != floor(value)};
  }
}

static void measure(qo_workspace *ws, qo_executor *executor, qo_samples *samples, range *ranges) {
  qo_samples_aim_at(samples, samples->func);
  qo_samples_fit_sizes(samples, ws, executor);
  qo_scope scope = qo_scope_begin(ws);
  int64_t elements = 0;
  for (int64_t i = 0; i < QO_MIN(samples->count, MOST_SAMPLES) && elements < MOST_ELEMENTS; ++i) {
    qo_tensors arguments, results = QO_NO_TENSORS;
    qo_error error;
    if (qo_samples_read(ws, &samples->arena, samples, (qo_sample){i, true}, &arguments, &error))
      qo_executor_run(executor, arguments, &results);
    for (int64_t k = 0; k < results.count; ++k) {
      widen(&ranges[k], results.at[k]);
      elements += results.at[k]->count;
    }
    qo_scope_end(ws, scope);
  }
}

static bool fails_on_all(qo_workspace *ws, qo_executor *executor, qo_samples *samples) {
  qo_samples_aim_at(samples, samples->func);
  qo_samples_fit_sizes(samples, ws, executor);
  for (int64_t i = 0; i < QO_MIN(samples->count, QO_RECIPE_COUNT); ++i) {
    qo_tensors arguments, results;
    qo_error error;
    if (!qo_samples_read(ws, &samples->arena, samples, (qo_sample){i, true}, &arguments, &error) ||
        qo_executor_run(executor, arguments, &results))
      return false;
  }
  return true;
}

bool qo_always_fails(MlirOperation func) {
  qo_workspace *ws = qo_limited_workspace(qo_context(func));
  qo_error error;
  qo_executor *executor = qo_executor_create(ws, func, &(qo_exec_options){.out_error = &error});
  qo_samples samples;
  bool fails = qo_samples_open(func, NULL, &samples, &error) && executor &&
               fails_on_all(ws, executor, &samples);
  qo_samples_close(&samples);
  qo_executor_destroy(executor);
  qo_workspace_destroy(ws);
  return fails;
}

static MlirAttribute range_attr(MlirContext context, range r) {
  if (!r.has_fractions && fmax(-r.low, r.high) < 0x1p62)
    return qo_int_list_attr(context, QO_DIMS((int64_t)r.low, (int64_t)r.high));
  return mlirDenseF64ArrayGet(context, 2, (double[]){r.low, r.high});
}

bool qo_pass_on_ranges(MlirOperation source, MlirOperation target) {
  MlirContext context = qo_context(source);
  if (!qo_verifies_quietly(qo_parent(source))) return false;
  qo_builder *b = qo_builder_create(context);
  qo_workspace *ws = qo_builder_workspace(b);
  int64_t count = mlirFunctionTypeGetNumResults(qo_func_type(source));
  range *ranges = QO_NEW(b->arena, range, count);
  for (int64_t i = 0; i < count; ++i) ranges[i] = (range){INFINITY, -INFINITY};
  qo_error error;
  qo_executor *executor = qo_executor_create(ws, source, &(qo_exec_options){.out_error = &error});
  qo_samples samples;
  if (qo_samples_open(source, NULL, &samples, &error) && executor)
    measure(ws, executor, &samples, ranges);
  qo_samples_close(&samples);
  qo_executor_destroy(executor);

  bool ok = true;
  for (int64_t i = 0; ok && i < count; ++i) {
    ok = ranges[i].low <= ranges[i].high;
    if (ok) qo_set_argument_attr(b, target, i, QO_RANGE_ATTR, range_attr(context, ranges[i]));
  }
  qo_builder_destroy(b);
  return ok;
}
