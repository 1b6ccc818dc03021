// Finds the ranges of a module's values by running it.
#include "dialects/quantfork/casts.h"
#include "passes/quantize/calibration_points.h"
#include "passes/quantize/layer.h"
#include "passes/quantize/non_finite.h"
#include "passes/quantize/saved_statistics.h"
#include "passes/quantize/topics.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// What all values of one id have held.
typedef struct {
  qo_collector collector;
  int64_t bins; // 0 without a histogram.
  bool may_hold_mask;
  const char *non_finite; // What the present sample has led to, or NULL.
} tally;

typedef struct {
  qo_calibration_point point;
  MlirOperation aggregator; // That gives `point.value` and takes its range, or null.
  qo_calibration how;
  bool may_hold_mask;
  tally *tally; // NULL if its statistics are saved.
} observed;

typedef struct {
  qo_builder *b;
  MlirOperation module;
  QO_LIST(observed) values;
  qo_saved_statistics saved;
  bool has_data, must_run;
} calibration;

//===--- What to observe ----------------------------------------------------------------------===//

static bool find_aggregators(qo_builder *b, calibration *c, MlirOperation module) {
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    if (!qo_is_aggregator(ops.at[i])) continue;
    observed o = {{qo_result(ops.at[i], 0), ops.at[i]}, ops.at[i]};
    o.point.id = qo_read_aggregator(o.aggregator, &o.how);
    if (o.how.method < QO_CALIBRATE_MIN_MAX || o.how.method > QO_CALIBRATE_HISTOGRAM_MSE_SYMMETRIC)
      return qo_op_error(o.aggregator, "has the unknown calibration method %d", (int)o.how.method);
    QO_PUSH(b->arena, &c->values, o);
  }
  return true;
}

// Whether `value` is the result of a layer whose bias is not finite, and no layer reads it.
static bool is_masked_result(qo_builder *b, MlirValue value) {
  QO_FOR_EACH_USE(use, value) {
    if (qo_needs_ranges(b, mlirOpOperandGetOwner(use))) return false;
  }
  MlirOperation call = qo_def(value);
  qo_tensor *bias = qo_const_tensor(b, qo_operand(call, qo_layer_of(b, call).bias));
  return bias && qo_non_finite_in(qo_builder_workspace(b), bias);
}

// Among layers in place, a mask is an operand like any other, and may reach any value.
static bool has_infinite_operand(qo_builder *b, MlirOperation module) {
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    bool is_small = qo_is_constant_op(ops.at[i]) && qo_is_f32(qo_result_type(ops.at[i], 0)) &&
                    qo_role_of(qo_only_user(qo_result(ops.at[i], 0))) != QO_ROLE_WEIGHTED;
    qo_tensor *values = is_small ? qo_const_tensor(b, qo_result(ops.at[i], 0)) : NULL;
    if (values && qo_non_finite_in(qo_builder_workspace(b), values)) return true;
  }
  return false;
}

static bool find_layer_values(qo_builder *b, calibration *c, MlirOperation module) {
  qo_calibration how;
  if (!qo_read_calibration(b, "calibration-method", &how)) return false;
  qo_calibration_points points = qo_find_calibration_points(b, module, how.method);
  bool has_masks = points.count > 0 && qo_is_call_of_kind(points.at[0].layer, QO_IN_PLACE) &&
                   has_infinite_operand(b, module);
  for (int64_t i = points.count - 1; i >= 0; --i)
    QO_PUSH(b->arena, &c->values,
            (observed){points.at[i], .how = how,
                       .may_hold_mask = has_masks || is_masked_result(b, points.at[i].value)});
  return true;
}

//===--- Saved statistics ---------------------------------------------------------------------===//

// The percentiles are left out, since they only choose a range from the histogram.
static const char *method_text(qo_builder *b, const calibration *c, MlirOperation func) {
  qo_string text = {0};
  qo_string_printf(b->arena, &text, "@%s:", qo_symbol_name(func));
  for (int64_t i = 0; i < c->values.count; ++i) {
    qo_calibration how = c->values.at[i].how;
    const char *method =
        qo_arena_printf(b->arena, " method %d with %" PRId64 " bins", (int)how.method, how.bins);
    if (!strstr(text.text, method)) qo_string_printf(b->arena, &text, "%s", method);
  }
  return text.text;
}

static bool take_fingerprints(qo_builder *b, calibration *c) {
  qo_model model;
  qo_error error;
  if (qo_model_open_cut(b, c->module, 0, &model)) {
    c->saved.method = method_text(b, c, model.func);
    c->saved.data = qo_dataset_fingerprint(model.ws, b->arena, model.data, &error);
    if (!c->saved.data) qo_error_at(qo_loc(model.func), "%s", error.message);
  }
  qo_model_close(&model);
  return c->saved.data;
}

static bool read_saved(qo_builder *b, calibration *c) {
  const char **ids = QO_NEW(b->arena, const char *, c->values.count + 1);
  for (int64_t i = 0; i < c->values.count; ++i) ids[i] = c->values.at[i].point.id;
  c->saved.ids = ids;
  if ((c->has_data && !take_fingerprints(b, c)) || !qo_saved_statistics_read(b, &c->saved))
    return false;
  if (qo_option_bool(b->options, "force")) c->saved.is_reusable = false;
  return true;
}

//===--- Running ------------------------------------------------------------------------------===//

static void collect(qo_workspace *ws, void *state, qo_sighting seen) {
  tally *t = state;
  qo_tensor *x = seen.values;
  const char *non_finite = qo_non_finite_in(ws, x);
  // A layer may end in a mask, which is then no part of its range.
  if (non_finite && t->may_hold_mask) {
    x = qo_select(ws, qo_unary(ws, QO_IS_INF, x), qo_scalar(ws, QO_F32, 0), x);
    non_finite = x ? qo_non_finite_in(ws, x) : non_finite;
  }
  if (!t->non_finite) t->non_finite = non_finite;
  if (non_finite) return;
  qo_range range = qo_range_of(qo_tensor_data(x), x->count);
  int64_t *counts = qo_alloc(t->bins + 1, sizeof *counts);
  if (t->bins > 0) qo_count_into_bins(qo_tensor_data(x), x->count, range, t->bins, counts);
  qo_collector_add(&t->collector, range, counts, t->bins);
  free(counts);
}

static bool check_finite(void *state, qo_model *model QO_UNUSED, int64_t sample,
                         qo_tensors results QO_UNUSED) {
  const calibration *c = state;
  for (const observed *o = c->values.at; o < c->values.at + c->values.count; ++o)
    if (o->tally && o->tally->non_finite)
      return qo_report_non_finite(c->b, c->module, sample, o->tally->non_finite);
  return true;
}

static bool gather_statistics(qo_builder *b, calibration *c) {
  qo_study *study = qo_study_create(b, QO_ENOUGH_SAMPLES, QO_WEIGHING_SAMPLES);
  for (const observed *o = c->values.at; o < c->values.at + c->values.count; ++o)
    if (o->tally)
      qo_study_watch(study,
                     (qo_watch){qo_probe_of(o->point.value, o->point.layer), collect, o->tally,
                                .wants_every_sample = true, .ignores_folds = true});
  qo_study_add_hook(study, check_finite, c);
  qo_add_shared_topics(b, study, c->module);
  bool ok = qo_study_run(study, c->module, "calibrating");
  for (const observed *o = c->values.at; o < c->values.at + c->values.count; ++o) {
    if (!o->tally) continue;
    qo_collector *collector = &o->tally->collector;
    Qo__CalibrationStatistics *statistics =
        qo_collector_statistics(b->arena, collector, o->how.method);
    if (statistics) qo_statistics_set(b->arena, &c->saved.map, o->point.id, statistics);
    qo_collector_release(collector);
    *collector = (qo_collector){0};
  }
  return ok;
}

// A value is named after a quantized layer beside it, and statistics may have been saved while
// other layers were quantized.
static const char *saved_id(qo_builder *b, calibration *c, const observed *o) {
  const char *id = o->point.id;
  QO_FOR_EACH_USE(use, o->point.value) {
    const char *reader = qo_layer_key(mlirOpOperandGetOwner(use));
    if (reader && !qo_statistics_find(&c->saved.map, id))
      id = qo_statistics_id(b->arena, reader, mlirOpOperandGetOperandNumber(use), o->how.method);
  }
  MlirOperation source = qo_def(o->point.value);
  if (!qo_statistics_find(&c->saved.map, id) && qo_is_layer_site(source))
    id = qo_statistics_id(b->arena, qo_layer_key(source), -1, o->how.method);
  return qo_statistics_find(&c->saved.map, id) ? id : o->point.id;
}

static bool add_tallies(qo_builder *b, calibration *c) {
  qo_map by_id = {0};
  for (int64_t i = 0; i < c->values.count; ++i) {
    observed *o = &c->values.at[i];
    if (c->saved.is_reusable) o->point.id = saved_id(b, c, o);
    const char *id = qo_intern(b->context, qo_ref(o->point.id));
    if (c->saved.is_reusable && qo_statistics_find(&c->saved.map, id)) continue;
    if (!c->has_data)
      return qo_op_error(o->point.layer,
                         "has no saved statistics for '%s', and there is no data to calibrate with",
                         id);
    o->tally = QO_MAP_SLOT(b->arena, &by_id, id, tally);
    o->tally->bins = qo_calibration_uses_histogram(o->how.method) ? o->how.bins : 0;
    o->tally->may_hold_mask = o->may_hold_mask;
    c->must_run = true;
  }
  return true;
}

static bool find_statistics(qo_builder *b, calibration *c) {
  bool has_folder = *c->saved.folder;
  if ((has_folder && !read_saved(b, c)) || !add_tallies(b, c)) return false;
  if (c->must_run && !gather_statistics(b, c)) return false;
  return !has_folder || qo_saved_statistics_finish(b, &c->saved, c->must_run);
}

//===--- Ranges -------------------------------------------------------------------------------===//

static bool set_range(qo_builder *b, calibration *c, const observed *o) {
  qo_calibration_point point = o->point;
  const Qo__CalibrationStatistics *statistics = qo_statistics_find(&c->saved.map, point.id);
  if (!statistics) {
    qo_diagnose(MlirDiagnosticWarning, qo_loc(point.layer),
                "no sample reached '%s', so it gets no range", point.id);
    return true;
  }
  qo_range range;
  qo_error error;
  if (!qo_calibrated_range(statistics, o->how.method, (float)o->how.min_percentile,
                           (float)o->how.max_percentile, &range, &error))
    return qo_op_error(point.layer, "gets no range for '%s': %s", point.id, error.message);
  if (!QO_IS_NULL(o->aggregator)) {
    qo_set_aggregator_range(b, o->aggregator, range);
    return true;
  }
  qo_insert_after_value(b, point.value);
  b->loc = qo_loc(point.layer);
  MlirValue ranged = qo_build_stats(b, point.value, range.min, range.max);
  qo_replace_uses_except(b, point.value, ranged, qo_def(ranged));
  return true;
}

static bool run(qo_builder *b, MlirOperation module) {
  calibration c = {b, module, .saved.folder = qo_option_string(b->options, "statistics"),
                   .has_data = *qo_option_list(b->options, "data")};
  c.saved.has_normalized_layers = qo_option_bool(b->options, "normalized");
  if (*c.saved.folder) c.saved.model = qo_take_model_fingerprint(b, module);
  if (!find_aggregators(b, &c, module) || (!c.values.count && !find_layer_values(b, &c, module)))
    return false;
  if (!c.values.count) {
    qo_diagnose(MlirDiagnosticWarning, b->loc,
                "there is nothing to calibrate: no lifted layer needs a range");
    return true;
  }
  bool ok = find_statistics(b, &c);
  for (int64_t i = 0; ok && i < c.values.count; ++i) ok = set_range(b, &c, &c.values.at[i]);
  return ok;
}

const qo_pass_def qo_calibrate_pass = {
    .name = "quant-calibrate",
    .summary = "Run the module on sample data, and note the ranges of its layers' values",
    .description =
        "Each value that enters or leaves a quantizable layer gets a `stats` op with its range. If "
        "the module has aggregators, from `-quant-insert-custom-aggregation-ops`, those get a "
        "`min` and a `max` instead, each by the method that it names. Dump ops write nothing "
        "meanwhile. "
        "A NaN or an infinity in such a value is an error that names the sample, counted from 0, "
        "and "
        "the first op that held it.\n\n"
        "With `statistics`, they are saved in that folder with a fingerprint of the model, the "
        "data and the method, and [reused](quantizing.md#saved-statistics) only where that "
        "matches. The "
        "model is the one that `-quant-fingerprint-model` saw, or else the module as it is here.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        QO_DATA_OPTIONS, QO_CALIBRATION_OPTIONS,
        {"statistics", QO_OPTION_STRING, NULL,
         "A folder to save statistics in and reuse them from"},
        {"normalized", QO_OPTION_BOOL, "false",
         "Note in the statistics that the layers were normalized, as in -quant-ptq"},
        {"force", QO_OPTION_BOOL, NULL, "Calibrate anew, even where statistics are saved"}),
    .run = run,
};
