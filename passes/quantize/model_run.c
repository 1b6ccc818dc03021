#include "passes/quantize/model_run.h"

#include "lib/ir/limits.h"

bool qo_model_open(qo_builder *b, MlirOperation module, qo_observer *observer, void *user,
                   qo_model *out_model) {
  const char *entry = qo_option_string(b->options, "entry");
  *out_model = (qo_model){.func = qo_find_entry(module, *entry ? entry : NULL)};
  if (QO_IS_NULL(out_model->func)) return false;

  const char *data = qo_option_exists(b->options, "data") ? "data" : "calibration";
  qo_dataset_source source = {.paths = qo_option_list(b->options, data)};
  while (source.paths[source.path_count]) ++source.path_count;
  qo_error error;
  out_model->data = qo_dataset_open(out_model->func, &source, &error);
  if (!out_model->data) return qo_error_at(qo_loc(out_model->func), "%s", error.message);

  out_model->ws = qo_limited_workspace(b->context);
  qo_workspace_set_threads(out_model->ws, 0);
  qo_exec_options options = {.observer = observer, .user = user};
  out_model->executor = qo_executor_create(out_model->ws, out_model->func, &options);
  out_model->scope = qo_scope_begin(out_model->ws);
  return out_model->executor;
}

bool qo_model_run(qo_model *model, int64_t sample, qo_tensors *out_arguments,
                  qo_tensors *out_results) {
  qo_scope_end(model->ws, model->scope);
  qo_error error;
  if (!qo_dataset_read(model->ws, model->data, sample, out_arguments, &error))
    return qo_error_at(qo_loc(model->func), "%s", error.message);
  return qo_executor_run(model->executor, *out_arguments, out_results);
}

void qo_model_close(qo_model *model) {
  qo_executor_destroy(model->executor);
  qo_dataset_close(model->data);
  qo_workspace_destroy(model->ws);
  *model = (qo_model){0};
}
