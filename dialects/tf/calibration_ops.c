// The ops that collect statistics for calibration.
#include "dialects/tf/outputs.h"
#include "dialects/tf/rows.h"
#include "lib/exec/files.h"
#include "lib/formats/statistics.h"
#include "lib/quant/calibration.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

//===--- One sample ---------------------------------------------------------------------------===//

static int64_t bin_count(MlirOperation op) {
  qo_calibration_method method = (qo_calibration_method)qo_attr_int(op, "calibration_method");
  return qo_calibration_uses_histogram(method) ? qo_attr_int(op, "num_bins") : 0;
}

static bool infer_aggregator(MlirOperation op, MlirType *types, qo_error *error) {
  types[0] = qo_operand_type(op, 0);
  return qo_tf_set_shape(&types[1], QO_NO_DIMS, error) &&
         qo_tf_set_shape(&types[2], QO_NO_DIMS, error) &&
         qo_tf_set_shape(&types[3], QO_DIMS(bin_count(op)), error);
}

// Passes its operand on, with its range and its histogram.
static bool evaluate_aggregator(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_compute(ws, qo_convert(ws, qo_input(e, 0), QO_F32));
  qo_tensor *counts = qo_tensor_new(ws, QO_I64, QO_DIMS(bin_count(op)));
  if (!x || !counts) return false;
  const float *values = qo_tensor_data(x);
  qo_range range = x->count ? qo_range_of(values, x->count) : (qo_range){INFINITY, -INFINITY};
  if (counts->count > 0) {
    memset(qo_tensor_data(counts), 0, (size_t)qo_tensor_bytes(counts));
    if (isfinite(range.min) && isfinite(range.max))
      qo_count_into_bins(values, x->count, range, counts->count, qo_tensor_data(counts));
  }
  return qo_return_all(e, QO_TENSORS(qo_input(e, 0), qo_scalar(ws, QO_F32, range.min),
                                     qo_scalar(ws, QO_F32, range.max), counts));
}

//===--- All samples --------------------------------------------------------------------------===//

// The saver takes these three results of each aggregator.
enum { MIN, MAX, HISTOGRAM, OPERANDS_PER_ID };

typedef struct {
  const char *id;
  qo_calibration_method method;
  qo_collector collector;
} entry;

// Savers that name one file share it.
typedef struct {
  qo_arena arena;
  qo_output *output;
  QO_LIST(entry *) entries;
  qo_map entry_of; // From the attribute that holds the id.
} statistics_file;

static bool verify_saver(MlirOperation op) {
  int64_t count = qo_list_size(qo_attr(op, "ids"));
  if (qo_list_size(qo_attr(op, "calibration_methods")) == count &&
      qo_operand_count(op) == OPERANDS_PER_ID * count)
    return true;
  return qo_op_error(
      op, "needs a method, a minimum, a maximum and a histogram for each of its %" PRId64 " ids",
      count);
}

static bool finish_file(void *state, qo_error *error) {
  statistics_file *file = state;
  qo_statistics_map map = {0};
  for (int64_t i = 0; i < file->entries.count; ++i) {
    const entry *next = file->entries.at[i];
    Qo__CalibrationStatistics *statistics =
        qo_collector_statistics(&file->arena, &next->collector, next->method);
    if (statistics) qo_statistics_set(&file->arena, &map, next->id, statistics);
  }
  qo_string bytes = qo_statistics_encode(&file->arena, &map);
  return qo_output_fill(file->output, bytes.text, bytes.length, error);
}

static void destroy_file(void *state) {
  statistics_file *file = state;
  for (int64_t i = 0; i < file->entries.count; ++i)
    qo_collector_release(&file->entries.at[i]->collector);
  qo_arena_clear(&file->arena);
}

static bool collect(qo_eval *e, MlirOperation op, statistics_file *file, int64_t index) {
  MlirAttribute id = qo_attr_at(qo_attr(op, "ids"), index);
  int64_t method = qo_int_at(qo_attr(op, "calibration_methods"), index);
  if (method < QO_CALIBRATE_MIN_MAX || method > QO_CALIBRATE_HISTOGRAM_MSE_SYMMETRIC)
    return qo_eval_error(e, "there is no calibration method %" PRId64, method);
  entry *target = QO_MAP_SLOT(&file->arena, &file->entry_of, id.ptr, entry);
  if (!target->method) {
    *target = (entry){.id = qo_as_string(id), .method = (qo_calibration_method)method};
    QO_PUSH(&file->arena, &file->entries, target);
  }

  qo_tensor *const *sample = e->inputs.at + OPERANDS_PER_ID * index;
  qo_tensor *counts = qo_compute(e->ws, qo_convert(e->ws, sample[HISTOGRAM], QO_I64));
  if (!counts || sample[MIN]->count != 1 || sample[MAX]->count != 1)
    return qo_eval_error(e, "the minimum and the maximum of '%s' must be scalars", target->id);
  qo_range range = {qo_tensor_double(sample[MIN], 0), qo_tensor_double(sample[MAX], 0)};
  qo_collector_add(&target->collector, range, qo_tensor_data(counts),
                   qo_calibration_uses_histogram(target->method) ? counts->count : 0);
  return true;
}

static statistics_file *file_of(qo_eval *e, MlirOperation op) {
  static const qo_state_def def = {
      .size = sizeof(statistics_file), .finish = finish_file, .destroy = destroy_file};
  return qo_eval_state(e, &def, qo_attr_string(op, "output_file_path"));
}

// Also for a saver that no sample reaches, whose file would else keep an earlier run's statistics.
static bool prepare_saver(qo_eval *e, MlirOperation op) {
  if (!qo_eval_may_write(e)) return true;
  statistics_file *file = file_of(e, op);
  if (file->output) return true;
  const char *given = qo_attr_string(op, "output_file_path");
  const char *role = qo_arena_printf(&file->arena, "the statistics for '%s'", given);
  qo_tf_path path = qo_tf_redirect(e, &file->arena, given);
  if (qo_tf_check_replaceable(path.whole, e->error))
    file->output = qo_output_open_in(qo_eval_files(e)->run, path.folder, path.name, role, e->error);
  return file->output;
}

static bool evaluate_saver(qo_eval *e, MlirOperation op) {
  if (!qo_eval_may_write(e)) return true;
  statistics_file *file = file_of(e, op);
  for (int64_t i = 0; i < e->inputs.count / OPERANDS_PER_ID; ++i)
    if (!collect(e, op, file, i)) return false;
  return true;
}

const qo_op_def qo_tf_calibration_ops[] = {
    {.name = "tf.CustomAggregator",
     .traits = QO_PURE | QO_NAMED_RESULTS,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}, {"min", &qo_tf_floats},
                           {"max", &qo_tf_floats}, {"histogram", &qo_tf_integers}),
     .attrs = QO_INHERENT({"id", &qo_string_kind}, {"calibration_method", &qo_int_kind},
                          {"num_bins", &qo_int_kind}, {"min_percentile", &qo_float_kind},
                          {"max_percentile", &qo_float_kind}),
     .infer = infer_aggregator,
     .evaluate = evaluate_aggregator},
    {.name = "tf.CalibrationStatisticsSaver",
     .operands = QO_OPERANDS({"inputs", &qo_tf_numbers, QO_VARIADIC}),
     .attrs = QO_INHERENT({"calibration_methods", &qo_array_kind}, {"ids", &qo_string_list_kind},
                          {"output_file_path", &qo_string_kind}),
     .verify = verify_saver,
     .prepare = prepare_saver,
     .evaluate = evaluate_saver},
    {0},
};
