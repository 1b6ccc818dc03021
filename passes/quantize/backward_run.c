#include "passes/quantize/backward_run.h"

#include "dialects/quantfork/casts.h"
#include "quant-opt/description.h"
#include "quant-opt/func.h"
#include "quant-opt/gradient.h"

#include <float.h>
#include <math.h>

// A choice that flips does far more harm than the noise in its scores that flipped it.
#define WEIGHT_OF_SCORES 10

struct qo_backward_run {
  qo_workspace *ws;
  MlirOperation module; // A copy, with the gradient function.
  qo_executor *executor;
  qo_executor *scorer;       // Gives the results, and then the scores. NULL without any.
  qo_error error;            // Of a run; it is of no interest.
  int64_t count, *positions; // For each use, the result of the gradient function, or -1.
  qo_tensor **gradients, **arguments;
  int64_t own_results, result_count, weighed;
  double *energies; // Negative for a result that takes no seed.
  uint64_t seed;
};

//===--- Building -----------------------------------------------------------------------------===//

static MlirLogicalResult ignore_diagnostic(MlirDiagnostic diagnostic QO_UNUSED,
                                           void *user QO_UNUSED) {
  return mlirLogicalResultSuccess();
}

static bool can_have_gradient(MlirOperation func, qo_use use) {
  MlirType type = qo_operand_type(use.op, use.index);
  if (!qo_is_float(type) || !qo_has_rank(type) || !QO_SAME(qo_ancestor(use.op, QO_FUNC), func))
    return false;
  return QO_SAME(qo_parent(use.op), func) || qo_has_static_shape(type);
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

// No gradient passes through a choice, so its scores become results.
static void return_scores(qo_builder *b, MlirOperation func) {
  MlirBlock body = qo_straight_body(func);
  if (QO_IS_NULL(body)) return;
  MlirOperation end = mlirBlockGetTerminator(body);
  QO_LIST(MlirValue) results = {0};
  for (int64_t i = 0; i < qo_operand_count(end); ++i)
    QO_PUSH(b->arena, &results, qo_operand(end, i));
  QO_FOR_EACH_OP(op, body) {
    if (is_choice(op)) QO_PUSH(b->arena, &results, qo_operand(op, 0));
  }
  if (results.count == qo_operand_count(end)) return;
  qo_set_attr(b, func, "res_attrs", (MlirAttribute){0});
  qo_set_operands(b, end, (qo_values){results.at, results.count});
  qo_func_update_type(b, func);
}

// A value of its own for each use, so that the value's other users do not count.
static MlirOperation build_function(qo_builder *b, qo_backward_run *run, MlirOperation module,
                                    MlirOperation func, const qo_use *uses,
                                    MlirOperation *out_copy) {
  qo_ops originals = qo_collect(b->arena, module, NULL),
         copies = qo_collect(b->arena, run->module, NULL);
  qo_map copy_of = {0};
  for (int64_t i = 0; i < originals.count; ++i)
    qo_map_set(b->arena, &copy_of, originals.at[i].ptr, copies.at[i].ptr);
  QO_LIST(MlirValue) values = {0};
  for (int64_t i = 0; i < run->count; ++i) {
    run->positions[i] = can_have_gradient(func, uses[i]) ? values.count : -1;
    if (run->positions[i] < 0) continue;
    MlirOperation user = {qo_map_get(&copy_of, uses[i].op.ptr)};
    qo_insert_before(b, user);
    MlirValue own = qo_build_stats(b, qo_operand(user, uses[i].index), -FLT_MAX, FLT_MAX);
    qo_set_operand(b, user, uses[i].index, own);
    QO_PUSH(b->arena, &values, own);
  }
  *out_copy = (MlirOperation){qo_map_get(&copy_of, func.ptr)};
  if (values.count == 0) return (MlirOperation){0};
  return_scores(b, *out_copy);
  return qo_build_gradient(b, *out_copy, (qo_values){values.at, values.count});
}

qo_backward_run *qo_backward_run_create(qo_builder *b, MlirOperation module, qo_model *model,
                                        const qo_use *uses, int64_t count) {
  qo_backward_run *run = QO_NEW(b->arena, qo_backward_run, 1);
  *run = (qo_backward_run){.ws = model->ws,
                           .module = mlirOperationClone(module),
                           .count = count,
                           .positions = QO_NEW(b->arena, int64_t, count),
                           .gradients = QO_NEW(b->arena, qo_tensor *, count),
                           .own_results = mlirFunctionTypeGetNumResults(qo_func_type(model->func))};
  MlirDiagnosticHandlerID silence =
      mlirContextAttachDiagnosticHandler(b->context, ignore_diagnostic, NULL, NULL);
  qo_builder *outside = qo_builder_create(b->context);
  MlirOperation copy, function = build_function(outside, run, module, model->func, uses, &copy);
  qo_builder_destroy(outside);
  qo_types results = qo_function_results(b->arena, qo_func_type(copy));
  qo_exec_options options = {.out_error = &run->error};
  if (!QO_IS_NULL(function)) run->executor = qo_executor_create(run->ws, function, &options);
  if (run->executor && results.count > run->own_results)
    run->scorer = qo_executor_create(run->ws, copy, &options);
  mlirContextDetachDiagnosticHandler(b->context, silence);
  if (!run->executor) {
    qo_backward_run_destroy(run);
    return NULL;
  }

  int64_t arguments = mlirFunctionTypeGetNumInputs(qo_func_type(copy));
  run->arguments = QO_NEW(b->arena, qo_tensor *, arguments + results.count);
  run->result_count = results.count;
  run->energies = QO_NEW(b->arena, double, results.count);
  for (int64_t i = 0; i < results.count; ++i)
    run->energies[i] = qo_is_float(results.at[i]) ? 0 : -1;
  return run;
}

void qo_backward_run_destroy(qo_backward_run *run) {
  if (!run) return;
  qo_executor_destroy(run->executor);
  qo_executor_destroy(run->scorer);
  mlirOperationDestroy(run->module);
}

//===--- Running ------------------------------------------------------------------------------===//

static bool add_scores(qo_backward_run *run, qo_tensors arguments, qo_tensors *results) {
  if (run->scorer && !qo_executor_run(run->scorer, arguments, results)) {
    qo_workspace_clear_error(run->ws);
    return false;
  }
  return results->count == run->result_count;
}

void qo_backward_run_weigh(qo_backward_run *run, qo_tensors arguments, qo_tensors results) {
  if (!add_scores(run, arguments, &results)) return;
  run->weighed++;
  for (int64_t i = 0; i < run->result_count; ++i) {
    if (run->energies[i] < 0) continue;
    qo_tensor *y = qo_compute(run->ws, qo_convert(run->ws, results.at[i], QO_F32));
    const float *values = y ? qo_tensor_data(y) : NULL;
    double weight = i < run->own_results ? 1 : WEIGHT_OF_SCORES;
    for (int64_t j = 0; values && j < y->count; ++j)
      if (isfinite(values[j])) run->energies[i] += (double)values[j] * values[j] / weight;
  }
}

static qo_tensor *random_signs(qo_backward_run *run, qo_tensor *like, double energy) {
  qo_tensor *seed = qo_tensor_new(run->ws, QO_F32, like->shape);
  if (!seed) return NULL;
  float size = energy > 0 ? (float)sqrt((double)run->weighed / energy) : 0,
        *values = qo_tensor_data(seed);
  for (int64_t i = 0; i < seed->count; ++i) {
    run->seed = run->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    values[i] = run->seed >> 63 ? size : -size;
  }
  return qo_convert(run->ws, seed, like->dtype);
}

qo_tensor *const *qo_backward_run_sample(qo_backward_run *run, qo_tensors arguments,
                                         qo_tensors results) {
  if (!add_scores(run, arguments, &results)) return NULL;
  int64_t count = 0;
  for (int64_t i = 0; i < arguments.count; ++i) run->arguments[count++] = arguments.at[i];
  for (int64_t i = 0; i < run->result_count; ++i) {
    if (run->energies[i] < 0) continue;
    run->arguments[count] = random_signs(run, results.at[i], run->energies[i]);
    if (!run->arguments[count++]) return NULL;
  }
  qo_tensors gradients;
  bool ok = qo_executor_run(run->executor, (qo_tensors){run->arguments, count}, &gradients);
  qo_workspace_clear_error(run->ws);
  for (int64_t i = 0; ok && i < run->count; ++i)
    run->gradients[i] = run->positions[i] < 0 ? NULL : gradients.at[run->positions[i]];
  return ok ? run->gradients : NULL;
}
