#include "passes/quantize/backward_run.h"

#include "dialects/quantfork/casts.h"
#include "lib/ir/replay.h"
#include "lib/support/random.h"
#include "quant-opt/description.h"
#include "quant-opt/func.h"
#include "quant-opt/gradient.h"

#include <float.h>
#include <math.h>

// A choice that flips does far more harm than the noise in its scores that flipped it.
#define WEIGHT_OF_SCORES 10

// A result of the model, or the scores of a choice.
typedef struct {
  bool takes_seed, is_scores;
  qo_tensor *scores; // Of the last sample. Retained.
  double energy;
} outcome;

struct qo_backward_run {
  qo_workspace *ws;
  MlirOperation module; // A copy, with the gradient function.
  qo_executor *executor;
  qo_error error;            // Of a run; it is of no interest.
  int64_t count, *positions; // For each probe, the result of the gradient function, or -1.
  qo_tensor **gradients, **arguments;
  QO_LIST(outcome *) outcomes;
  qo_map of_choice;
  int64_t weighed;
  uint64_t random;
};

MlirValue qo_probe_value(qo_probe probe) {
  return probe.is_result ? qo_result(probe.op, probe.index) : qo_operand(probe.op, probe.index);
}

qo_probe qo_probe_of(MlirValue value, MlirOperation reader) {
  if (!QO_IS_NULL(qo_def(value)))
    return (qo_probe){qo_def(value), mlirOpResultGetResultNumber(value), true};
  int64_t index = 0;
  while (!QO_SAME(qo_operand(reader, index), value)) ++index;
  return (qo_probe){reader, index};
}

//===--- Building -----------------------------------------------------------------------------===//

static bool can_have_gradient(MlirOperation func, qo_probe probe) {
  MlirType type = qo_type(qo_probe_value(probe));
  if (!qo_is_float(type) || !qo_has_rank(type) || !QO_SAME(qo_ancestor(probe.op, QO_FUNC), func))
    return false;
  return QO_SAME(qo_parent(probe.op), func) || qo_has_static_shape(type);
}

// Whether `op` picks a few indices by the floats of its first operand, as an argmax does.
static bool is_choice(MlirOperation op) {
  if (qo_operand_count(op) == 0 || qo_result_count(op) == 0 || qo_role_of(op) == QO_ROLE_SHAPE)
    return false;
  MlirType scores = qo_operand_type(op, 0), indices = qo_result_type(op, qo_result_count(op) - 1);
  return qo_is_float(scores) && qo_has_static_shape(scores) && qo_has_static_shape(indices) &&
         (qo_is_integer_of_width(indices, 32) || qo_is_integer_of_width(indices, 64)) &&
         qo_element_count(indices) < qo_element_count(scores);
}

static outcome *add_outcome(qo_arena *arena, qo_backward_run *run, outcome added) {
  outcome *kept = QO_NEW(arena, outcome, 1);
  *kept = added;
  QO_PUSH(arena, &run->outcomes, kept);
  return kept;
}

static void find_outcomes(qo_arena *arena, qo_backward_run *run, MlirOperation func) {
  qo_types results = qo_function_results(arena, qo_func_type(func));
  for (int64_t i = 0; i < results.count; ++i)
    add_outcome(arena, run, (outcome){qo_is_float(results.at[i])});
  QO_FOR_EACH_OP(op, qo_block(func, 0)) {
    if (is_choice(op))
      qo_map_set(arena, &run->of_choice, op.ptr, add_outcome(arena, run, (outcome){true, true}));
  }
}

// No gradient passes through a choice, so its scores become results.
static void return_scores(qo_builder *b, MlirOperation func) {
  MlirOperation end = qo_last_op(qo_block(func, 0));
  QO_LIST(MlirValue) results = {0};
  for (int64_t i = 0; i < qo_operand_count(end); ++i)
    QO_PUSH(b->arena, &results, qo_operand(end, i));
  QO_FOR_EACH_OP(op, qo_block(func, 0)) {
    if (is_choice(op)) QO_PUSH(b->arena, &results, qo_operand(op, 0));
  }
  qo_set_attr(b, func, "res_attrs", (MlirAttribute){0});
  qo_set_operands(b, end, (qo_values){results.at, results.count});
  qo_func_update_type(b, func);
}

// An operand gets a value of its own, so that the value's other users do not count.
static MlirValue value_for(qo_builder *b, qo_probe probe) {
  if (probe.is_result) return qo_probe_value(probe);
  qo_insert_before(b, probe.op);
  MlirValue own = qo_build_stats(b, qo_probe_value(probe), -FLT_MAX, FLT_MAX);
  qo_set_operand(b, probe.op, probe.index, own);
  return own;
}

static MlirOperation build_function(qo_builder *b, qo_backward_run *run, MlirOperation module,
                                    MlirOperation func, const qo_probe *probes) {
  qo_ops originals = qo_collect(b->arena, module, NULL),
         copies = qo_collect(b->arena, run->module, NULL);
  qo_map copy_of = {0}, position_of = {0};
  for (int64_t i = 0; i < originals.count; ++i)
    qo_map_set(b->arena, &copy_of, originals.at[i].ptr, copies.at[i].ptr);
  QO_LIST(MlirValue) values = {0};
  for (int64_t i = 0; i < run->count; ++i) {
    run->positions[i] = -1;
    if (!can_have_gradient(func, probes[i])) continue;
    qo_probe probe = probes[i];
    probe.op.ptr = qo_map_get(&copy_of, probe.op.ptr);
    MlirValue value = value_for(b, probe);
    const int64_t *known = qo_map_get(&position_of, value.ptr);
    run->positions[i] = known ? *known : values.count;
    if (known) continue;
    qo_map_set(b->arena, &position_of, value.ptr, &run->positions[i]);
    QO_PUSH(b->arena, &values, value);
  }
  MlirOperation copy = {qo_map_get(&copy_of, func.ptr)};
  if (values.count == 0) return (MlirOperation){0};
  if (run->of_choice.count > 0) return_scores(b, copy);
  return qo_build_gradient(b, copy, (qo_values){values.at, values.count});
}

qo_backward_run *qo_backward_run_create(qo_builder *b, MlirOperation module, qo_model *model,
                                        const qo_probe *probes, int64_t count) {
  if (QO_IS_NULL(qo_straight_body(model->func))) return NULL;
  qo_backward_run *run = QO_NEW(b->arena, qo_backward_run, 1);
  *run = (qo_backward_run){.ws = model->ws,
                           .module = mlirOperationClone(module),
                           .count = count,
                           .positions = QO_NEW(b->arena, int64_t, count),
                           .gradients = QO_NEW(b->arena, qo_tensor *, count)};
  find_outcomes(b->arena, run, model->func);
  int64_t arguments = mlirFunctionTypeGetNumInputs(qo_func_type(model->func));
  run->arguments = QO_NEW(b->arena, qo_tensor *, arguments + run->outcomes.count);

  MlirDiagnosticHandlerID silence = qo_silence_diagnostics(b->context);
  qo_builder *outside = qo_builder_create(b->context);
  MlirOperation function = build_function(outside, run, module, model->func, probes);
  qo_builder_destroy(outside);
  qo_exec_options options = {.out_error = &run->error};
  if (!QO_IS_NULL(function)) run->executor = qo_executor_create(run->ws, function, &options);
  mlirContextDetachDiagnosticHandler(b->context, silence);
  if (run->executor) return run;
  qo_backward_run_destroy(run);
  return NULL;
}

void qo_backward_run_destroy(qo_backward_run *run) {
  if (!run) return;
  qo_executor_destroy(run->executor);
  mlirOperationDestroy(run->module);
}

//===--- Running ------------------------------------------------------------------------------===//

void qo_backward_run_observe(qo_backward_run *run, MlirOperation op, qo_tensors operands) {
  outcome *choice = qo_map_get(&run->of_choice, op.ptr);
  if (!choice) return;
  qo_tensor_release(choice->scores);
  choice->scores = qo_tensor_retain(operands.at[0]);
}

static qo_tensor *value_of(const qo_backward_run *run, int64_t index, qo_tensors results) {
  return run->outcomes.at[index]->is_scores ? run->outcomes.at[index]->scores : results.at[index];
}

void qo_backward_run_weigh(qo_backward_run *run, qo_tensors results) {
  run->weighed++;
  for (int64_t i = 0; i < run->outcomes.count; ++i) {
    outcome *o = run->outcomes.at[i];
    if (!o->takes_seed) continue;
    qo_tensor *y = qo_compute(run->ws, qo_convert(run->ws, value_of(run, i, results), QO_F32));
    const float *values = y ? qo_tensor_data(y) : NULL;
    double energy = 0;
    for (int64_t j = 0; values && j < y->count; ++j)
      if (isfinite(values[j])) energy += (double)values[j] * values[j];
    o->energy += o->is_scores ? energy / WEIGHT_OF_SCORES : energy;
  }
}

static qo_tensor *random_signs(qo_backward_run *run, qo_tensor *like, double energy) {
  qo_tensor *seed = qo_tensor_new(run->ws, QO_F32, like->shape);
  if (!seed) return NULL;
  float size = energy > 0 ? (float)sqrt((double)run->weighed / energy) : 0,
        *values = qo_tensor_data(seed);
  for (int64_t i = 0; i < seed->count; ++i)
    values[i] = qo_random_bits(&run->random) >> 63 ? size : -size;
  return qo_convert(run->ws, seed, like->dtype);
}

qo_tensor *const *qo_backward_run_sample(qo_backward_run *run, qo_tensors arguments,
                                         qo_tensors results) {
  int64_t count = 0;
  for (int64_t i = 0; i < arguments.count; ++i) run->arguments[count++] = arguments.at[i];
  for (int64_t i = 0; i < run->outcomes.count; ++i)
    if (run->outcomes.at[i]->takes_seed)
      run->arguments[count++] =
          random_signs(run, value_of(run, i, results), run->outcomes.at[i]->energy);
  qo_tensors gradients;
  bool ok = qo_executor_run(run->executor, (qo_tensors){run->arguments, count}, &gradients);
  qo_workspace_clear_error(run->ws);
  for (int64_t i = 0; ok && i < run->count; ++i)
    run->gradients[i] = run->positions[i] < 0 ? NULL : gradients.at[run->positions[i]];
  return ok ? run->gradients : NULL;
}
