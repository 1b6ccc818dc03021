// Compares two models by running them in step, so that only one sample's tensors are ever held.
#include "lib/debug/diff/measure.h"
#include "lib/debug/diff/model_runs.h"
#include "lib/formats/proto.h"
#include "lib/ir/files.h"
#include "lib/ir/limits.h"
#include "lib/ir/source_line.h"
#include "quant-opt/func.h"
#include "quant-opt/kernels.h"

#include <inttypes.h>
#include <math.h>

// What goes with a layer of the report.
typedef struct {
  qo_watched_tensor *sides[QO_SIDES];
  qo_measurement *measurement;
} comparison;

typedef struct {
  qo_diff_report *report;
  qo_arena arena;
  qo_workspace *ws;
  const char *paths[QO_SIDES];
  qo_model_runs models[QO_SIDES];
  QO_LIST(comparison) comparisons;
} session;

//===--- The layers ---------------------------------------------------------------------------===//

static Qo__LayerFacts *facts_of(qo_arena *arena, const comparison *c) {
  Qo__LayerFacts *facts = qo_proto_create(arena, &qo__layer_facts__descriptor);
  for (int side = 0; side < QO_SIDES && !*facts->source; ++side) {
    const char *line = qo_source_line(arena, c->sides[side]->tensor.loc);
    if (line) facts->source = (char *)line;
  }
  MlirType type = c->sides[QO_ACTUAL]->type;
  if (qo_is_per_tensor(type))
    facts->result_scale = (float)qo_quantization_of(arena, type).scales[0];
  return facts;
}

static void add_layer(session *s, qo_model_tensor *expected, qo_model_tensor *actual,
                      const char *label, bool is_result) {
  qo_diff_report *report = s->report;
  comparison c = {{(qo_watched_tensor *)expected, (qo_watched_tensor *)actual}};
  QO_PUSH(&s->arena, &s->comparisons, c);
  int64_t position = report->layers.count;
  qo_diff_layer layer = {.name =
                             qo_arena_printf(&report->arena, "%04" PRId64 "_%s", position, label),
                         .node_name = label,
                         .func_name = "",
                         .label = label,
                         .paths = {s->paths[QO_EXPECTED], s->paths[QO_ACTUAL]},
                         .facts = facts_of(&report->arena, &c),
                         .is_result = is_result,
                         .position = position};
  QO_PUSH(&report->arena, &report->layers, layer);
}

// On the first sample. Infinite if it cannot be measured.
static double distance(qo_workspace *ws, const qo_watched_tensor *a, const qo_watched_tensor *b) {
  qo_scope scope = qo_scope_begin(ws);
  qo_tensor *x =
      qo_compute(ws, qo_convert(ws, qo_real_values(ws, a->values.at[0], a->type), QO_F32));
  qo_tensor *y =
      qo_compute(ws, qo_convert(ws, qo_real_values(ws, b->values.at[0], b->type), QO_F32));
  qo_metrics metrics = {0};
  if (x && y) qo_metrics_add(&metrics, qo_tensor_data(x), qo_tensor_data(y), x->count);
  qo_workspace_clear_error(ws);
  qo_scope_end(ws, scope);
  return x && y && !metrics.non_finite ? metrics.noise : INFINITY;
}

// A fused layer may have kept the name of its first op alone. So of the unpaired ops that follow
// `start` in a row, the one closest to its partner takes its place.
static qo_model_tensor *end_of_fusion(qo_workspace *ws, qo_model_tensor *start) {
  qo_watched_tensor *best = (qo_watched_tensor *)start,
                    *partner = (qo_watched_tensor *)start->partner;
  double least = best->next ? distance(ws, best, partner) : 0;
  for (qo_watched_tensor *next = best->next;
       least > 0 && next && !next->tensor.partner && qo_can_be_compared(&next->tensor, start);
       next = next->next) {
    double noise = distance(ws, next, partner);
    if (noise < least) least = noise, best = next;
  }
  start->partner = NULL;
  best->tensor.partner = &partner->tensor;
  partner->tensor.partner = &best->tensor;
  return &best->tensor;
}

static void add_matched_layers(session *s) {
  qo_diff_report *report = s->report;
  qo_model_tensors sides[] = {s->models[QO_EXPECTED].tensors, s->models[QO_ACTUAL].tensors};
  qo_match_tensors(&s->arena, sides);
  qo_model_tensors matched = {0};
  for (int64_t i = 0; i < sides[QO_EXPECTED].count; ++i)
    if (sides[QO_EXPECTED].at[i]->partner) QO_PUSH(&s->arena, &matched, sides[QO_EXPECTED].at[i]);
  for (int64_t i = 0; i < matched.count; ++i) {
    qo_model_tensor *actual = end_of_fusion(s->ws, end_of_fusion(s->ws, matched.at[i])->partner);
    add_layer(s, actual->partner, actual, qo_tensor_label(&report->arena, matched.at[i]), false);
  }
  for (int side = 0; side < QO_SIDES; ++side) {
    for (int64_t i = 0; i < sides[side].count; ++i) {
      qo_model_tensor *tensor = sides[side].at[i];
      ((qo_watched_tensor *)tensor)->is_wanted = false;
      const char *label = tensor->partner ? NULL : qo_tensor_label(&report->arena, tensor);
      if (label) QO_PUSH(&report->arena, &report->unpaired[side], label);
    }
  }
}

// Formats order their results differently. The best evidence is a key of a signature, then the
// name of a tensor, and then the position.
static int likeness(session *s, int64_t expected, int64_t actual) {
  const qo_model_runs *a = &s->models[QO_EXPECTED], *b = &s->models[QO_ACTUAL];
  const qo_model_tensor *x = a->results.at[expected], *y = b->results.at[actual];
  if (y->partner || !qo_can_be_compared(x, y)) return 0;
  MlirAttribute key = qo_result_attr(a->entry, expected, "tf_saved_model.index_path");
  if (!QO_IS_NULL(key) &&
      QO_SAME(key, qo_result_attr(b->entry, actual, "tf_saved_model.index_path")))
    return 4;
  if (qo_str_eq(qo_tensor_label(&s->arena, x), qo_tensor_label(&s->arena, y))) return 3;
  return expected == actual ? 2 : 1;
}

static void add_results(session *s) {
  qo_model_tensors expected = s->models[QO_EXPECTED].results, actual = s->models[QO_ACTUAL].results;
  for (int least = 4; least > 0; --least) {
    for (int64_t i = 0; i < expected.count; ++i) {
      for (int64_t k = 0; k < actual.count && !expected.at[i]->partner; ++k) {
        if (likeness(s, i, k) < least) continue;
        expected.at[i]->partner = actual.at[k];
        actual.at[k]->partner = expected.at[i];
      }
    }
  }
  for (int64_t i = 0; i < expected.count; ++i)
    if (expected.at[i]->partner)
      add_layer(s, expected.at[i], expected.at[i]->partner,
                qo_arena_printf(&s->report->arena, "result %" PRId64, i), true);
}

//===--- Running ------------------------------------------------------------------------------===//

static bool run_both(session *s, int64_t sample, qo_error *error) {
  return qo_model_runs_sample(&s->models[QO_EXPECTED], sample, error) &&
         qo_model_runs_sample(&s->models[QO_ACTUAL], sample, error);
}

static void compare_values(session *s, const comparison *c, qo_diff_layer *layer) {
  int64_t count = c->sides[QO_EXPECTED]->values.count;
  if (count != c->sides[QO_ACTUAL]->values.count) {
    qo_diff_leave_out(
        layer, QO_LAYER_SKIPPED,
        qo_arena_printf(&layer->arena, "the models do not run '%s' equally often", layer->label));
    return;
  }
  qo_scope scope = qo_scope_begin(s->ws);
  for (int64_t i = 0; i < count; ++i) {
    qo_tensor *values[QO_SIDES];
    for (int side = 0; side < QO_SIDES; ++side)
      values[side] = qo_real_values(s->ws, c->sides[side]->values.at[i], c->sides[side]->type);
    if (values[QO_EXPECTED] && values[QO_ACTUAL])
      qo_measurement_add(c->measurement, values);
    else
      qo_diff_leave_out(layer, QO_LAYER_FAULTY, qo_workspace_error(s->ws));
    qo_workspace_clear_error(s->ws);
    qo_scope_end(s->ws, scope);
  }
}

static void set_wanted(const comparison *c, bool is_wanted) {
  for (int side = 0; side < QO_SIDES; ++side) c->sides[side]->is_wanted = is_wanted;
}

static bool measure_all(session *s, qo_error *error) {
  qo_diff_layer *layers = s->report->layers.at;
  for (int64_t i = 0; i < s->comparisons.count; ++i) {
    s->comparisons.at[i].measurement =
        qo_measurement_begin(&s->arena, s->ws, s->report, &layers[i]);
    set_wanted(&s->comparisons.at[i], true);
  }
  for (bool needs_reading = true; needs_reading;) {
    for (int64_t sample = 0; sample < qo_dataset_count(s->models[QO_EXPECTED].dataset); ++sample) {
      if (!run_both(s, sample, error)) return false;
      for (int64_t i = 0; i < s->comparisons.count; ++i)
        compare_values(s, &s->comparisons.at[i], &layers[i]);
    }
    needs_reading = false;
    for (const comparison *c = s->comparisons.at; c != s->comparisons.at + s->comparisons.count;
         ++c) {
      set_wanted(c, qo_measurement_end_reading(c->measurement));
      needs_reading |= c->sides[QO_EXPECTED]->is_wanted;
    }
  }
  return true;
}

static bool compare_models(session *s, const qo_diff_models *options, qo_error *error) {
  for (int side = 0; side < QO_SIDES; ++side)
    if (!qo_model_runs_open(&s->models[side], options, s->paths[side], error)) return false;
  int64_t expected = qo_dataset_count(s->models[QO_EXPECTED].dataset);
  int64_t actual = qo_dataset_count(s->models[QO_ACTUAL].dataset);
  if (expected != actual)
    return qo_fail(error, "the inputs are %" PRId64 " samples for '%s', but %" PRId64 " for '%s'",
                   expected, s->paths[QO_EXPECTED], actual, s->paths[QO_ACTUAL]);
  if (!run_both(s, 0, error)) return false;
  add_matched_layers(s);
  if (!s->comparisons.count)
    QO_PUSH(&s->report->arena, &s->report->warnings,
            "the models have no tensor of one name; MLIR keeps its names only with "
            "-mlir-print-debuginfo");
  add_results(s);
  s->report->knows_order = true;
  return measure_all(s, error);
}

bool qo_diff_run_models(qo_diff_report *report, qo_error *error) {
  const qo_diff_models *options = report->options->models;
  session s = {.report = report,
               .ws = qo_limited_workspace(options->context),
               .paths = {report->options->dir, report->options->other_dir}};
  for (int side = 0; side < QO_SIDES; ++side) s.models[side] = (qo_model_runs){&s.arena, s.ws};
  qo_context_set_files(options->context, report->files);
  bool ok = compare_models(&s, options, error);
  for (int side = 0; side < QO_SIDES; ++side) qo_model_runs_close(&s.models[side]);
  qo_context_set_files(options->context, NULL);
  qo_workspace_destroy(s.ws);
  qo_arena_clear(&s.arena);
  return ok;
}
