#include "lib/debug/diff/model_runs.h"

#include "lib/ir/files.h"
#include "lib/tensor/node.h"
#include "quant-opt/func.h"
#include "quant-opt/reader.h"

static bool holds_numbers(MlirType type) {
  qo_dtype dtype;
  return qo_is_tensor(type) && !qo_is_complex(type) && qo_dtype_of(type, &dtype);
}

static qo_watched_tensor *add_tensor(qo_model_runs *model, qo_model_tensors *list, MlirValue value,
                                     const qo_tensor *first) {
  qo_watched_tensor *watched = QO_NEW(model->arena, qo_watched_tensor, 1);
  MlirType type = qo_type(value);
  watched->type = type;
  watched->tensor = (qo_model_tensor){
      .loc = mlirValueGetLocation(value),
      .result_number = QO_IS_NULL(qo_def(value)) ? 0 : mlirOpResultGetResultNumber(value),
      .shape = first->shape,
      .is_real = qo_is_float(type) || qo_is_quantized(type)};
  QO_PUSH(model->arena, list, &watched->tensor);
  return watched;
}

static bool keep(qo_model_runs *model, qo_watched_tensor *watched, qo_tensor *value) {
  if (!watched || !watched->is_wanted) return true;
  if (!qo_compute(model->ws, value))
    return qo_error_at(watched->tensor.loc, "%s", qo_workspace_error(model->ws));
  QO_PUSH(model->arena, &watched->values, qo_tensor_retain(value));
  return true;
}

static void discover(qo_model_runs *model, MlirValue value, const qo_tensor *tensor) {
  qo_watched_tensor *watched = add_tensor(model, &model->tensors, value, tensor);
  watched->is_wanted = true;
  MlirOperation op = qo_def(value);
  for (int64_t i = 0; watched->tensor.result_number == 0 && i < qo_operand_count(op); ++i) {
    qo_watched_tensor *operand = qo_map_get(&model->by_value, qo_operand(op, i).ptr);
    if (operand && qo_has_one_use(qo_operand(op, i))) operand->next = watched;
  }
}

// A new executor reads the payloads of ops anew, so a tensor is known by when it is first met.
static qo_watched_tensor *meet(qo_model_runs *model, MlirValue value, const qo_tensor *tensor) {
  qo_watched_tensor *watched = qo_map_get(&model->by_value, value.ptr);
  if (watched) return watched;
  if (!model->knows_tensors) discover(model, value, tensor);
  if (model->met == model->tensors.count) return NULL;
  watched = (qo_watched_tensor *)model->tensors.at[model->met++];
  qo_map_set(model->arena, &model->by_value, value.ptr, watched);
  return watched;
}

static bool has_stored_values(qo_types types) {
  for (int64_t i = 0; i < types.count; ++i) {
    qo_dtype dtype;
    if (qo_is_quantized(types.at[i]) || (qo_dtype_of(types.at[i], &dtype) && dtype == QO_I8))
      return true;
  }
  return false;
}

// A function that takes or gives quantized values is one layer. The ops in it have the layer's
// names, but hold accumulators, or values that are clipped early.
static bool is_within_layer(const qo_model_runs *model, MlirOperation op) {
  MlirOperation func = qo_ancestor(op, "func.func");
  if (QO_IS_NULL(func) || qo_is_public(func) || QO_SAME(func, model->entry)) return false;
  qo_arena arena = {0};
  bool is_layer = has_stored_values(qo_function_inputs(&arena, qo_func_type(func))) ||
                  has_stored_values(qo_function_results(&arena, qo_func_type(func)));
  qo_arena_clear(&arena);
  return is_layer;
}

static bool observe(void *user, MlirOperation op, qo_tensors operands QO_UNUSED,
                    qo_tensors results) {
  qo_model_runs *model = user;
  if (is_within_layer(model, op)) return true;
  for (int64_t i = 0; i < results.count; ++i) {
    MlirValue value = qo_result(op, i);
    qo_tensor *tensor = results.at[i];
    if (!tensor || !holds_numbers(qo_type(value)) || qo_node_of(tensor)->is_constant) continue;
    if (!keep(model, meet(model, value, tensor), tensor)) return false;
  }
  return true;
}

static void forget_values(qo_model_tensors tensors) {
  for (int64_t i = 0; i < tensors.count; ++i) {
    qo_watched_tensor *watched = (qo_watched_tensor *)tensors.at[i];
    while (watched->values.count) qo_tensor_release(watched->values.at[--watched->values.count]);
  }
}

bool qo_model_runs_open(qo_model_runs *model, const qo_diff_models *options, const char *path,
                        qo_error *error) {
  error->message[0] = '\0';
  if (!qo_run_files_add_input(qo_context_files(options->context), path, "a model", error))
    return false;
  model->module = qo_module_read(options->context, path);
  if (QO_IS_NULL(model->module) || !options->unpack(model->module)) return false;
  model->entry = qo_find_entry(mlirModuleGetOperation(model->module), options->entry);
  if (QO_IS_NULL(model->entry)) return false;
  model->dataset = qo_dataset_open(model->entry, &options->inputs, error);
  return model->dataset || qo_fail(error, "%s: %s", path, error->message);
}

static bool keep_results(qo_model_runs *model, qo_tensors results) {
  MlirOperation end = qo_last_op(qo_block(model->entry, 0));
  if (!qo_is(end, "func.return")) return true;
  for (int64_t i = 0; i < results.count; ++i) {
    if (!model->knows_tensors)
      add_tensor(model, &model->results, qo_operand(end, i), results.at[i]);
    qo_watched_tensor *watched = (qo_watched_tensor *)model->results.at[i];
    if (holds_numbers(watched->type) && !keep(model, watched, results.at[i])) return false;
  }
  return true;
}

bool qo_model_runs_sample(qo_model_runs *model, int64_t sample, qo_error *error) {
  error->message[0] = '\0';
  qo_scope scope = qo_scope_begin(model->ws);
  forget_values(model->tensors);
  forget_values(model->results);
  if (sample == 0) qo_executor_destroy(model->executor);
  qo_scope_end(model->ws, scope);
  if (sample == 0) {
    model->executor = qo_executor_create(model->ws, model->entry,
                                         &(qo_exec_options){.observer = observe, .user = model});
    model->by_value = (qo_map){0};
    model->met = 0;
  }
  scope = qo_scope_begin(model->ws);
  qo_tensors arguments, results;
  bool ok = model->executor &&
            qo_dataset_read(model->ws, model->dataset, sample, &arguments, error) &&
            qo_executor_run(model->executor, arguments, &results) && keep_results(model, results);
  qo_scope_end(model->ws, scope);
  model->knows_tensors = true;
  return ok;
}

void qo_model_runs_close(qo_model_runs *model) {
  forget_values(model->tensors);
  forget_values(model->results);
  qo_executor_destroy(model->executor);
  qo_dataset_close(model->dataset);
  if (!QO_IS_NULL(model->module)) mlirModuleDestroy(model->module);
}
