#include "passes/quantize/non_finite.h"

#include "passes/quantize/layer.h"
#include "passes/quantize/model_run.h"
#include "passes/quantize/weighted_op.h"
#include "passes/spelling/aggregators.h"

#include <inttypes.h>
#include <math.h>

const char *qo_non_finite_in(qo_workspace *ws, qo_tensor *tensor) {
  if (!qo_dtype_is_float(tensor->dtype) || tensor->count == 0) return NULL;
  // A finite sum has finite terms, and is much the cheaper test.
  qo_dims axes = qo_dims_range(0, tensor->shape.count);
  qo_tensor *sum = qo_reduce(ws, QO_ADD, tensor, axes);
  if (sum && isfinite(qo_tensor_double(sum, 0))) return NULL;
  // A NaN wins every maximum.
  qo_tensor *largest = qo_reduce(ws, QO_MAXIMUM, qo_unary(ws, QO_ABS, tensor), axes);
  double value = largest ? qo_tensor_double(largest, 0) : 0;
  return isnan(value) ? "a NaN" : isinf(value) ? "an infinity" : NULL;
}

typedef struct {
  qo_model model;
  const char *what;
  MlirOperation first;
} search;

static bool holds(search *s, qo_tensor *tensor) {
  return qo_str_eq(qo_non_finite_in(s->model.ws, tensor), s->what);
}

// Models have infinite constants on purpose, as masks and to start a maximum from.
static bool stop_at_first(void *user, MlirOperation op, qo_tensors operands QO_UNUSED,
                          qo_tensors results) {
  search *s = user;
  if (qo_is_aggregator(op)) return true;
  for (int64_t i = 0; i < results.count; ++i)
    if (!qo_is_broadcast_constant(qo_result(op, i)) && holds(s, results.at[i])) s->first = op;
  return QO_IS_NULL(s->first);
}

bool qo_report_non_finite(qo_builder *b, MlirOperation module, int64_t sample, const char *what) {
  search s = {.what = what};
  qo_tensors arguments = QO_NO_TENSORS, results;
  if (qo_model_open(b, module, stop_at_first, &s, &s.model))
    qo_model_run(&s.model, sample, &arguments, &results);

  qo_string message = {0};
  qo_string_printf(b->arena, &message, "calibration met %s in sample %" PRId64, what, sample);
  if (!QO_IS_NULL(s.first))
    qo_string_printf(b->arena, &message, ", first in the result of '%s'", qo_name(s.first));
  if (!QO_IS_NULL(s.first) && qo_loc_name(qo_loc(s.first)))
    qo_string_printf(b->arena, &message, " (%s)", qo_layer_name(s.first));
  for (int64_t i = 0; i < arguments.count; ++i)
    if (holds(&s, arguments.at[i]))
      qo_string_printf(b->arena, &message, "; '%s' holds it already",
                       qo_dataset_origin(s.model.data, i));
  qo_error_at(qo_loc(QO_IS_NULL(s.first) ? module : s.first), "%s", message.text);
  qo_model_close(&s.model);
  return false;
}
