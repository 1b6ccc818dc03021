// Finds the ranges of a module's aggregators by running it.
#include "lib/exec/progress.h"
#include "lib/quant/calibration.h"
#include "passes/pipelines/model_run.h"
#include "passes/pipelines/non_finite.h"
#include "passes/pipelines/saved_statistics.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <string.h>

// The results of a tf.CustomAggregator.
enum { OUTPUT, MIN, MAX, HISTOGRAM };

typedef struct {
  qo_ops aggregators;
  qo_saved_statistics saved;
  qo_map collectors; // By id attribute, for the aggregators that lack statistics.
  qo_model model;
  const char *non_finite; // What the present sample has led to, or NULL.
} calibration;

static qo_calibration_method method_of(MlirOperation aggregator) {
  return (qo_calibration_method)qo_attr_int(aggregator, "calibration_method");
}

static qo_collector *collector_of(calibration *c, MlirOperation aggregator) {
  return qo_map_get(&c->collectors, qo_attr(aggregator, "id").ptr);
}

//===--- Saved statistics ---------------------------------------------------------------------===//

// The percentiles are left out, since they only choose a range from the histogram.
static const char *method_text(qo_builder *b, const calibration *c) {
  qo_string text = {0};
  qo_string_printf(b->arena, &text, "@%s:", qo_symbol_name(c->model.func));
  for (int64_t i = 0; i < c->aggregators.count; ++i) {
    MlirOperation aggregator = c->aggregators.at[i];
    const char *method = qo_arena_printf(b->arena, " method %" PRId64 " with %" PRId64 " bins",
                                         qo_attr_int(aggregator, "calibration_method"),
                                         qo_attr_int(aggregator, "num_bins"));
    if (!strstr(text.text, method)) qo_string_printf(b->arena, &text, "%s", method);
  }
  return text.text;
}

static bool read_saved(qo_builder *b, calibration *c) {
  if (c->model.data) {
    qo_error error;
    c->saved.data = qo_dataset_fingerprint(c->model.ws, b->arena, c->model.data, &error);
    if (!c->saved.data) return qo_error_at(qo_loc(c->model.func), "%s", error.message);
    c->saved.method = method_text(b, c);
  }
  c->saved.aggregators = c->aggregators;
  if (!qo_saved_statistics_read(b, &c->saved)) return false;
  if (qo_option_bool(b->options, "force")) c->saved.is_reusable = false;
  return true;
}

//===--- Running ------------------------------------------------------------------------------===//

static bool collect(void *user, MlirOperation op, qo_tensors operands QO_UNUSED,
                    qo_tensors results) {
  calibration *c = user;
  qo_collector *collector = qo_is(op, "tf.CustomAggregator") ? collector_of(c, op) : NULL;
  if (!collector) return true;
  c->non_finite = qo_non_finite_in(c->model.ws, results.at[OUTPUT]);
  if (c->non_finite) return false;
  qo_range range = {qo_tensor_double(results.at[MIN], 0), qo_tensor_double(results.at[MAX], 0)};
  qo_collector_add(collector, range, qo_tensor_data(results.at[HISTOGRAM]),
                   results.at[HISTOGRAM]->count);
  return true;
}

static bool run_samples(qo_builder *b, calibration *c, MlirOperation module) {
  int64_t sample = 0, count = qo_dataset_count(c->model.data);
  qo_progress progress = qo_progress_start("calibrating", count);
  for (qo_tensors arguments, results; sample < count; qo_progress_update(&progress, ++sample))
    if (!qo_model_run(&c->model, sample, &arguments, &results)) break;
  qo_progress_clear(&progress);
  return c->non_finite ? qo_report_non_finite(b, module, sample, c->non_finite) : sample == count;
}

static bool gather_statistics(qo_builder *b, calibration *c, MlirOperation module) {
  bool ok = run_samples(b, c, module);
  for (int64_t i = 0; i < c->aggregators.count; ++i) {
    MlirOperation aggregator = c->aggregators.at[i];
    qo_collector *collector = collector_of(c, aggregator);
    if (!collector) continue;
    Qo__CalibrationStatistics *statistics =
        qo_collector_statistics(b->arena, collector, method_of(aggregator));
    if (statistics)
      qo_statistics_set(b->arena, &c->saved.map, qo_attr_string(aggregator, "id"), statistics);
    qo_collector_release(collector);
    qo_map_set(b->arena, &c->collectors, qo_attr(aggregator, "id").ptr, NULL);
  }
  return ok;
}

//===--- Ranges -------------------------------------------------------------------------------===//

static bool set_range(qo_builder *b, calibration *c, MlirOperation aggregator) {
  const char *id = qo_attr_string(aggregator, "id");
  const Qo__CalibrationStatistics *statistics = qo_statistics_find(&c->saved.map, id);
  if (!statistics) {
    qo_diagnose(MlirDiagnosticWarning, qo_loc(aggregator),
                "no sample reached '%s', so it gets no range", id);
    return true;
  }
  qo_range range;
  qo_error error;
  if (!qo_calibrated_range(statistics, method_of(aggregator),
                           (float)qo_attr_float(aggregator, "min_percentile"),
                           (float)qo_attr_float(aggregator, "max_percentile"), &range, &error))
    return qo_op_error(aggregator, "gets no range for '%s': %s", id, error.message);
  qo_set_attrs(b, aggregator,
               QO_ATTRS({"min", qo_f32_attr(b->context, range.min)},
                        {"max", qo_f32_attr(b->context, range.max)}));
  return true;
}

static bool add_collectors(qo_builder *b, calibration *c) {
  for (int64_t i = 0; i < c->aggregators.count; ++i) {
    MlirOperation aggregator = c->aggregators.at[i];
    int64_t method = qo_attr_int(aggregator, "calibration_method");
    if (method < QO_CALIBRATE_MIN_MAX || method > QO_CALIBRATE_HISTOGRAM_MSE_SYMMETRIC)
      return qo_op_error(aggregator, "has the unknown calibration method %" PRId64, method);
    const char *id = qo_attr_string(aggregator, "id");
    if (c->saved.is_reusable && qo_statistics_find(&c->saved.map, id)) continue;
    if (!c->model.data)
      return qo_op_error(aggregator,
                         "has no saved statistics for '%s', and there is no data to "
                         "calibrate with",
                         id);
    qo_map_set(b->arena, &c->collectors, qo_attr(aggregator, "id").ptr,
               QO_NEW(b->arena, qo_collector, 1));
  }
  return true;
}

static bool find_statistics(qo_builder *b, calibration *c, MlirOperation module) {
  bool has_data = *qo_option_list(b->options, "data"), has_folder = *c->saved.folder;
  if (has_data && !qo_model_open(b, module, collect, c, &c->model)) return false;
  if ((has_folder && !read_saved(b, c)) || !add_collectors(b, c)) return false;
  bool must_run = c->collectors.count > 0;
  if (must_run && !gather_statistics(b, c, module)) return false;
  return !has_folder || qo_saved_statistics_finish(b, &c->saved, must_run);
}

static bool run(qo_builder *b, MlirOperation module) {
  calibration c = {.aggregators = qo_collect(b->arena, module, "tf.CustomAggregator"),
                   .saved.folder = qo_option_string(b->options, "statistics")};
  if (*c.saved.folder) c.saved.model = qo_take_model_fingerprint(b, module);
  if (!c.aggregators.count) {
    qo_diagnose(MlirDiagnosticWarning, b->loc,
                "there is nothing to calibrate: no lifted layer has a tf.CustomAggregator");
    return true;
  }
  bool ok = find_statistics(b, &c, module);
  qo_model_close(&c.model);
  if (!ok) return false;
  for (int64_t i = 0; i < c.aggregators.count; ++i)
    if (!set_range(b, &c, c.aggregators.at[i])) return false;
  return true;
}

const qo_pass_def qo_calibrate_pass = {
    .name = "quant-calibrate",
    .summary = "Run the module on sample data, and write the ranges into its aggregators",
    .description =
        "Each `tf.CustomAggregator` gets a `min` and a `max`, by the method that it names; "
        "`-quant-insert-custom-aggregation-ops` chooses that. Dump ops write nothing meanwhile. A "
        "NaN or an infinity at an aggregator is an error that names the sample, counted from 0, "
        "and the first op that held it.\n\n"
        "With `statistics`, they are saved in that folder with a fingerprint of the model, the "
        "data "
        "and the method, and [reused](quantizing.md#saved-statistics) only where that matches. The "
        "model is the one that `-quant-fingerprint-model` saw, or else the module as it is here.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        QO_DATA_OPTIONS,
        {"statistics", QO_OPTION_STRING, NULL,
         "A folder to save statistics in and reuse them from"},
        {"force", QO_OPTION_BOOL, NULL, "Calibrate anew, even where statistics are saved"}),
    .run = run,
};
