// Compares two models by running them in step, so that only one sample's tensors are ever held.
#include "lib/debug/diff/measure.h"
#include "lib/debug/diff/model_runs.h"
#include "lib/debug/diff/rescaling.h"
#include "lib/formats/proto.h"
#include "lib/ir/files.h"
#include "lib/ir/limits.h"
#include "lib/ir/source_line.h"
#include "quant-opt/func.h"

#include <inttypes.h>

enum { SAMPLES_FOR_RESCALING = 32 };

// What goes with a layer of the report.
typedef struct {
  qo_watched_tensor *sides[QO_SIDES];
  qo_measurement *measurement;
  qo_rescaling rescaling;
  bool is_rescaled;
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
  if (qo_is_per_tensor(type) && !c->is_rescaled)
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
                         .is_result = is_result,
                         .position = position};
  QO_PUSH(&report->arena, &report->layers, layer);
}

static void add_to_rescaling(session *s, qo_arena *arena, qo_rescaling *r,
                             const qo_watched_tensor *expected, const qo_watched_tensor *actual) {
  qo_scope scope = qo_scope_begin(s->ws);
  for (int64_t i = 0; i < QO_MIN(expected->values.count, actual->values.count); ++i) {
    qo_tensor *values[] = {qo_real_values(s->ws, expected->values.at[i], expected->type),
                           qo_real_values(s->ws, actual->values.at[i], actual->type)};
    qo_rescaling_add(arena, s->ws, s->report->options, r, values);
    qo_scope_end(s->ws, scope);
  }
}

// On the first sample, and in the units of `a`.
static double distance(session *s, const qo_watched_tensor *a, const qo_watched_tensor *b) {
  qo_arena arena = {0};
  qo_rescaling r = {0};
  add_to_rescaling(s, &arena, &r, a, b);
  double noise = qo_rescaling_noise(&r);
  qo_arena_clear(&arena);
  return noise;
}

// A fused layer may have kept the name of its first op alone. So of the unpaired ops that follow
// `start` in a row, the one closest to its partner takes its place.
static qo_model_tensor *end_of_fusion(session *s, qo_model_tensor *start) {
  qo_watched_tensor *best = (qo_watched_tensor *)start,
                    *partner = (qo_watched_tensor *)start->partner;
  double least = best->next ? distance(s, partner, best) : 0;
  for (qo_watched_tensor *next = best->next;
       least > 0 && next && !next->tensor.partner && qo_can_be_compared(&next->tensor, start);
       next = next->next) {
    double noise = distance(s, partner, next);
    if (noise < least) least = noise, best = next;
  }
  start->partner = NULL;
  best->tensor.partner = &partner->tensor;
  partner->tensor.partner = &best->tensor;
  return &best->tensor;
}

static const qo_watched_tensor *next_paired(const qo_model_tensor *start) {
  const qo_watched_tensor *next = ((const qo_watched_tensor *)start)->next;
  while (next && !next->tensor.partner && qo_can_be_compared(&next->tensor, start))
    next = next->next;
  return next && next->tensor.partner && qo_can_be_compared(&next->tensor, start) ? next : NULL;
}

static bool is_rectified_on_one_side(session *s, const qo_watched_tensor *a,
                                     const qo_watched_tensor *b) {
  qo_rescaling r = {0};
  add_to_rescaling(s, &s->arena, &r, a, b);
  qo_metrics all = {0};
  for (int64_t c = 0; c < r.count; ++c) qo_metrics_merge(&all, &r.channels[c]);
  return (all.expected.min < 0) != (all.actual.min < 0);
}

// Two models can split one layer at different places, such as before and within a ReLU6. The
// difference there is gone one op later.
static bool is_within_one_layer(session *s, const qo_model_tensor *actual) {
  const qo_watched_tensor *a = (qo_watched_tensor *)actual->partner,
                          *b = (const qo_watched_tensor *)actual;
  const qo_watched_tensor *next_a = next_paired(&a->tensor), *next_b = next_paired(actual);
  return next_a && next_b && next_a->tensor.partner == &next_b->tensor &&
         is_rectified_on_one_side(s, a, b) && 10 * distance(s, next_a, next_b) < distance(s, a, b);
}

static void add_matched_layers(session *s) {
  qo_diff_report *report = s->report;
  qo_model_tensors sides[] = {s->models[QO_EXPECTED].tensors, s->models[QO_ACTUAL].tensors};
  qo_match_tensors(&s->arena, sides);
  qo_model_tensors matched = {0};
  for (int64_t i = 0; i < sides[QO_EXPECTED].count; ++i)
    if (sides[QO_EXPECTED].at[i]->partner) QO_PUSH(&s->arena, &matched, sides[QO_EXPECTED].at[i]);
  qo_model_tensors actual = {0};
  for (int64_t i = 0; i < matched.count; ++i)
    QO_PUSH(&s->arena, &actual, end_of_fusion(s, end_of_fusion(s, matched.at[i])->partner));
  for (int64_t i = 0; i < matched.count; ++i)
    if (!is_within_one_layer(s, actual.at[i]))
      add_layer(s, actual.at[i]->partner, actual.at[i],
                qo_tensor_label(&report->arena, matched.at[i]), false);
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
    if (c->is_rescaled && values[QO_EXPECTED] && values[QO_ACTUAL])
      values[QO_ACTUAL] = qo_rescaling_undo(s->ws, &c->rescaling, values);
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

// No later layer could take a factor out of the model's results.
static bool find_rescaled_layers(session *s, qo_error *error) {
  qo_diff_report *report = s->report;
  for (int64_t i = 0; i < s->comparisons.count; ++i)
    set_wanted(&s->comparisons.at[i], !report->layers.at[i].is_result);
  int64_t samples = QO_MIN(qo_dataset_count(s->models[QO_EXPECTED].dataset), SAMPLES_FOR_RESCALING);
  for (int64_t sample = 0; sample < samples; ++sample) {
    if (!run_both(s, sample, error)) return false;
    for (comparison *c = s->comparisons.at; c != s->comparisons.at + s->comparisons.count; ++c)
      add_to_rescaling(s, &s->arena, &c->rescaling, c->sides[QO_EXPECTED], c->sides[QO_ACTUAL]);
  }
  qo_string names = {0};
  for (int64_t i = 0; i < s->comparisons.count; ++i) {
    comparison *c = &s->comparisons.at[i];
    c->is_rescaled = qo_rescaling_explains(&c->rescaling);
    if (c->is_rescaled)
      qo_string_printf(&s->arena, &names, "%s%s", names.text ? ", " : "",
                       report->layers.at[i].label);
    report->layers.at[i].facts = facts_of(&report->arena, c);
  }
  if (names.text)
    QO_PUSH(&report->arena, &report->warnings,
            qo_arena_printf(&report->arena,
                            "these differ by a factor for each channel, as after equalization, and "
                            "are compared without it: %s",
                            names.text));
  return true;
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
  return find_rescaled_layers(s, error) && measure_all(s, error);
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
