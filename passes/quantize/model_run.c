#include "passes/quantize/model_run.h"

#include "lib/ir/limits.h"
#include "lib/quant/metrics.h"

// A larger batch is cut into samples of about the second size, so that memory does not grow with
// it.
#define LARGEST_BATCH (1 << 18)
#define ELEMENTS_IN_A_PIECE (1 << 15)
// In dB: what is left of one result after sums in another order, or after a few flipped roundings.
#define SAME_RESULT 40

//===--- A dynamic batch ----------------------------------------------------------------------===//

// A tuple of the results, or NULL.
static qo_tensor *run_rows(qo_model *model, qo_executor *executor, int64_t rows, int64_t sample) {
  qo_dataset_cut(model->data, rows);
  qo_tensors arguments, results;
  bool ok = qo_dataset_read(model->ws, model->data, sample, &arguments, &(qo_error){0}) &&
            qo_executor_run(executor, arguments, &results);
  return ok ? qo_tuple(model->ws, results.count, results.at) : NULL;
}

static bool is_joined(qo_workspace *ws, qo_tensor *both, qo_tensor *first, qo_tensor *second) {
  qo_tensor *joined = qo_concat(ws, 2, (qo_tensor *[]){first, second}, 0);
  joined = qo_compute(ws, qo_convert(ws, joined, QO_F32));
  both = qo_compute(ws, qo_convert(ws, both, QO_F32));
  if (!joined || !both || !qo_dims_equal(joined->shape, both->shape)) return false;
  qo_metrics metrics = {0};
  qo_metrics_add(&metrics, qo_tensor_data(both), qo_tensor_data(joined), both->count);
  return qo_metrics_sqnr(&metrics) >= SAME_RESULT;
}

// A dynamic first axis may also be time, or be summed over. So two rows are tried, together and
// apart.
static bool has_independent_rows(qo_model *model) {
  qo_workspace *ws = model->ws;
  qo_error ignored;
  qo_executor *executor =
      qo_executor_create(ws, model->func, &(qo_exec_options){.out_error = &ignored});
  qo_tensor *both = executor ? run_rows(model, executor, 2, 0) : NULL;
  qo_tensor *first = both ? run_rows(model, executor, 1, 0) : NULL;
  qo_tensor *second = first ? run_rows(model, executor, 1, 1) : NULL;
  bool is_independent = second;
  for (int64_t i = 0; is_independent && i < qo_tuple_size(both); ++i)
    is_independent = is_joined(ws, qo_tuple_element(ws, both, i), qo_tuple_element(ws, first, i),
                               qo_tuple_element(ws, second, i));
  qo_executor_destroy(executor);
  qo_workspace_clear_error(ws);
  return is_independent;
}

static void cut_batch(qo_model *model) {
  int64_t elements, rows = qo_dataset_batch_rows(model->data, &elements);
  if (rows < 2 || elements <= LARGEST_BATCH) return;
  if (has_independent_rows(model))
    model->piece = QO_MAX(ELEMENTS_IN_A_PIECE / (elements / rows), 1);
  qo_dataset_cut(model->data, model->piece);
}

//===--- Running ------------------------------------------------------------------------------===//

static bool open_whole(qo_builder *b, MlirOperation module, qo_observer *observer, void *user,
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

bool qo_model_open(qo_builder *b, MlirOperation module, qo_observer *observer, void *user,
                   qo_model *out_model) {
  if (!open_whole(b, module, observer, user, out_model)) return false;
  cut_batch(out_model);
  return true;
}

bool qo_model_open_cut(qo_builder *b, MlirOperation module, int64_t piece, qo_model *out_model) {
  if (!open_whole(b, module, NULL, NULL, out_model)) return false;
  if (piece) qo_dataset_cut(out_model->data, out_model->piece = piece);
  return true;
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
