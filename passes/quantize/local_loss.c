#include "passes/quantize/local_loss.h"

#include "dialects/quantfork/casts.h"
#include "lib/exec/fold.h"
#include "lib/quant/metrics.h"
#include "passes/quantize/model_run.h"
#include "passes/quantize/quantized_types.h"
#include "passes/quantize/weight_matrix.h"

#include <math.h>

// Samples are run until the largest result has had this many elements, within these bounds.
#define ENOUGH_ELEMENTS 4096
#define LEAST_SAMPLES 2
#define MOST_SAMPLES 16

typedef struct {
  const qo_layer *layer;
  qo_quantization *types; // For each operand; without scales if it stays as it is.
  qo_quantization result; // Of a layer in place, which rounds that too.
  qo_tensor *weights;     // Rounded, and retained. NULL until the first run.
  qo_metrics own;
  QO_LIST(qo_metrics *) after; // One for each op that its error has reached.
  qo_map after_by_op;
} source;

// What a value would be, were one layer before it quantized. The tensor is retained.
typedef struct {
  qo_tensor *tensor;
  source *source;
  double sqnr;
  int64_t readers_left;
} shadow;

typedef struct {
  qo_builder *b;
  qo_model model;
  qo_map sources, shadows; // By call, and by value.
  qo_map ends;             // The set of all weighted layers, where errors are followed no further.
} tracer;

static double compare(qo_workspace *ws, qo_metrics *sum, qo_tensor *exact, qo_tensor *noisy) {
  exact = qo_compute(ws, qo_convert(ws, exact, QO_F32));
  noisy = qo_compute(ws, qo_convert(ws, noisy, QO_F32));
  if (!exact || !noisy || exact->count != noisy->count) return INFINITY;
  qo_metrics metrics = {0};
  qo_metrics_add_powers(&metrics, qo_tensor_data(exact), qo_tensor_data(noisy), exact->count);
  if (sum) qo_metrics_merge(sum, &metrics);
  return qo_metrics_sqnr(&metrics);
}

static shadow *shadow_of(tracer *t, MlirValue value) {
  shadow *s = qo_map_get(&t->shadows, value.ptr);
  return s && s->tensor ? s : NULL;
}

static void set_shadow(tracer *t, MlirValue value, shadow new_shadow) {
  shadow *s = qo_map_get(&t->shadows, value.ptr);
  if (!s) qo_map_set(t->b->arena, &t->shadows, value.ptr, s = QO_NEW(t->b->arena, shadow, 1));
  qo_tensor_release(s->tensor);
  *s = new_shadow;
  QO_FOR_EACH_USE(use, value) {
    s->readers_left++;
  }
  qo_tensor_retain(s->tensor);
}

static void end_at(tracer *t, MlirOperation op, const shadow *s, qo_tensor *exact) {
  source *from = s->source;
  qo_metrics *sum = qo_map_get(&from->after_by_op, op.ptr);
  if (!sum) {
    qo_map_set(t->b->arena, &from->after_by_op, op.ptr, sum = QO_NEW(t->b->arena, qo_metrics, 1));
    QO_PUSH(t->b->arena, &from->after, sum);
  }
  compare(t->model.ws, sum, exact, s->tensor);
}

#define MAX_VALUES 16

// What lies beyond a placed range is what its readers discard.
static qo_tensor *within_range(qo_workspace *ws, qo_tensor *x, qo_quantization type) {
  double low = (double)(type.storage_min - type.zero_points[0]) * type.scales[0];
  double high = (double)(type.storage_max - type.zero_points[0]) * type.scales[0];
  return qo_clamp(ws, qo_scalar_like(ws, x, low), x, qo_scalar_like(ws, x, high));
}

static void start_at(tracer *t, source *from, qo_tensors operands, qo_tensor *exact) {
  qo_workspace *ws = t->model.ws;
  const qo_layer *layer = from->layer;
  qo_weight_matrix matrix;
  if (!from->weights && qo_is_constant_op(qo_def(qo_operand(layer->site, layer->weights))) &&
      qo_layer_matrix(layer, &matrix))
    from->weights = qo_tensor_retain(
        qo_compute(ws, qo_rounded_weights(ws, &matrix, operands.at[layer->weights], true)));
  qo_tensor *rounded[MAX_VALUES], *noisy;
  for (int64_t i = 0; i < operands.count; ++i)
    rounded[i] = i == layer->weights && from->weights ? from->weights
                 : from->types[i].count ? qo_round_trip(ws, operands.at[i], from->types[i])
                                        : operands.at[i];
  if (!qo_evaluate_op_among(ws, qo_builder_symbols(t->b), layer->site,
                            (qo_tensors){rounded, operands.count}, &noisy))
    return;
  double sqnr = compare(ws, &from->own, exact, noisy);
  if (from->result.count) noisy = qo_round_trip(ws, noisy, from->result);
  if (from->result.count && noisy)
    sqnr = fmin(sqnr, compare(ws, NULL, within_range(ws, exact, from->result), noisy));
  // An op without weights passes earlier errors on, unless its own is the larger or ruins it.
  const shadow *earlier = shadow_of(t, qo_result(layer->site, 0));
  if (noisy &&
      (layer->role == QO_ROLE_WEIGHTED || !earlier || sqnr < fmax(earlier->sqnr, QO_RUINED)))
    set_shadow(t, qo_result(layer->site, 0), (shadow){noisy, from, sqnr});
}

// Where errors meet, the result is put down to the larger. A choice among indices can flip from the
// least error, so only floats carry one on.
static void pass_on(tracer *t, MlirOperation op, qo_tensors operands, qo_tensors results) {
  const shadow *worst = NULL;
  int64_t worst_index = 0;
  qo_tensor *inputs[MAX_VALUES], *noisy[MAX_VALUES];
  for (int64_t i = 0; i < operands.count; ++i) {
    const shadow *s = shadow_of(t, qo_operand(op, i));
    inputs[i] = s ? s->tensor : operands.at[i];
    // The ops on the way may have changed which is the larger.
    if (s &&
        (!worst || (s->source != worst->source &&
                    compare(t->model.ws, NULL, operands.at[i], s->tensor) <
                        compare(t->model.ws, NULL, operands.at[worst_index], worst->tensor)))) {
      worst = s;
      worst_index = i;
    }
  }
  if (!worst || !qo_is_float(qo_result_type(op, 0)) ||
      !qo_evaluate_op(t->model.ws, op, (qo_tensors){inputs, operands.count}, noisy))
    return;
  for (int64_t i = 0; i < results.count; ++i)
    if (qo_is_float(qo_result_type(op, i)))
      set_shadow(t, qo_result(op, i), (shadow){noisy[i], worst->source, worst->sqnr});
}

static void forget_read(tracer *t, MlirOperation op) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    shadow *s = shadow_of(t, qo_operand(op, i));
    if (!s || --s->readers_left > 0) continue;
    qo_tensor_release(s->tensor);
    s->tensor = NULL;
  }
}

static bool is_returned(MlirValue value) {
  QO_FOR_EACH_USE(use, value) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (QO_SAME(mlirBlockGetTerminator(mlirOperationGetBlock(user)), user)) return true;
  }
  return false;
}

static bool observe(void *user, MlirOperation op, qo_tensors operands, qo_tensors results) {
  tracer *t = user;
  if (operands.count > MAX_VALUES || results.count > MAX_VALUES || results.count == 0) return true;
  qo_scope scope = qo_scope_begin(t->model.ws);
  source *from = qo_map_get(&t->sources, op.ptr);
  if (from && from->layer->role != QO_ROLE_WEIGHTED) {
    set_shadow(t, qo_result(op, 0), (shadow){0});
    pass_on(t, op, operands, results);
    start_at(t, from, operands, results.at[0]);
  } else if (qo_map_get(&t->ends, op.ptr)) {
    for (int64_t i = 0; i < operands.count; ++i)
      if (shadow_of(t, qo_operand(op, i)))
        end_at(t, op, shadow_of(t, qo_operand(op, i)), operands.at[i]);
    if (from) start_at(t, from, operands, results.at[0]);
  } else if (qo_is_pure(op) || qo_is(op, QO_STATS)) {
    pass_on(t, op, operands, results);
  }
  forget_read(t, op);
  for (int64_t i = 0; i < results.count; ++i)
    if (shadow_of(t, qo_result(op, i)) && is_returned(qo_result(op, i)))
      end_at(t, op, shadow_of(t, qo_result(op, i)), results.at[i]);
  qo_scope_end(t->model.ws, scope);
  qo_workspace_clear_error(t->model.ws);
  return true;
}

static bool has_seen_enough(const source *sources, int64_t count, int64_t samples) {
  int64_t largest = 0;
  for (int64_t i = 0; i < count; ++i) largest = QO_MAX(largest, sources[i].own.count);
  return samples >= LEAST_SAMPLES && largest >= ENOUGH_ELEMENTS;
}

const qo_local_loss *qo_measure_local_losses(qo_builder *b, MlirOperation module,
                                             qo_layers layers) {
  tracer t = {b};
  QO_FOR_EACH_OF(layer, qo_quantized_layers(b, module)) {
    if (layer.role == QO_ROLE_WEIGHTED) qo_map_add(b->arena, &t.ends, layer.site.ptr);
  }
  source *sources = QO_NEW(b->arena, source, layers.count);
  for (int64_t i = 0; i < layers.count; ++i) {
    MlirOperation call = layers.at[i].site;
    bool is_in_place = qo_is_call_of_kind(call, QO_IN_PLACE);
    if ((layers.at[i].role != QO_ROLE_WEIGHTED && !is_in_place) || qo_result_count(call) != 1 ||
        qo_has_attr(call, QO_IDLE_ATTR))
      continue;
    sources[i] = (source){&layers.at[i], QO_NEW(b->arena, qo_quantization, qo_operand_count(call))};
    for (int64_t j = 0; j < qo_operand_count(call); ++j)
      if (j != layers.at[i].bias)
        sources[i].types[j] =
            qo_calibrated_type(b, qo_operand(call, j), qo_precision_of(call).activation_bits);
    if (is_in_place)
      sources[i].result = qo_calibrated_type(b, qo_result(qo_only_user(qo_result(call, 0)), 0),
                                             qo_precision_of(call).activation_bits);
    qo_map_set(b->arena, &t.sources, call.ptr, &sources[i]);
  }
  bool ok = layers.count == 0 || qo_model_open(b, module, observe, &t, &t.model);
  int64_t count = ok && layers.count > 0 ? QO_MIN(qo_dataset_count(t.model.data), MOST_SAMPLES) : 0;
  qo_tensors arguments, results;
  for (int64_t i = 0; ok && i < count && !has_seen_enough(sources, layers.count, i); ++i)
    ok = qo_model_run(&t.model, i, &arguments, &results);
  qo_model_close(&t.model);

  qo_local_loss *losses = QO_NEW(b->arena, qo_local_loss, layers.count);
  for (int64_t i = 0; i < layers.count; ++i) {
    losses[i] = (qo_local_loss){qo_metrics_sqnr(&sources[i].own), INFINITY};
    for (int64_t j = 0; j < sources[i].after.count; ++j)
      losses[i].after = fmin(losses[i].after, qo_metrics_sqnr(sources[i].after.at[j]));
  }
  return ok ? losses : NULL;
}
