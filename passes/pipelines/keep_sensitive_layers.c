// Searches for few layers to keep in float, such that the quantized model is accurate enough.
#include "dialects/quantfork/casts.h"
#include "lib/exec/progress.h"
#include "lib/formats/proto/options.pb-c.h"
#include "lib/ir/files.h"
#include "lib/quant/metrics.h"
#include "passes/quantize/accuracy.h"
#include "passes/quantize/layer.h"
#include "passes/quantize/model_run.h"
#include "passes/quantize/plan.h"
#include "passes/quantize/proto_option.h"
#include "passes/spelling/aggregators.h"
#include "passes/spelling/method.h"
#include "quant-opt/pass.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The layers that go by one name. Options cannot tell them apart, so neither does the search.
typedef struct {
  qo_unit unit;
  int64_t position;
  double sqnr_alone; // With all others in float.
  bool is_float;
} layer;

typedef struct {
  qo_builder *b;
  MlirOperation calibrated; // A copy of the module, which each trial copies again.
  MlirOperation reference;
  QO_LIST(layer *) layers;
  qo_map layer_of; // By interned name, of a composite or of a unit.
} search;

static const char *key(qo_builder *b, const char *text) {
  return qo_intern(b->context, qo_ref(text));
}

static layer *layer_of(search *s, MlirOperation op) {
  return qo_is_layer_site(op) ? qo_map_get(&s->layer_of, key(s->b, qo_layer_key(op))) : NULL;
}

static bool will_be_quantized(qo_builder *b, MlirOperation op) {
  return qo_is_layer_site(op) && qo_is_quantizable(op) && !qo_float_reason(b, op);
}

static void find_layers(search *s, MlirOperation module) {
  qo_builder *b = s->b;
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    if (!will_be_quantized(b, ops.at[i])) continue;
    qo_unit unit = qo_layer_unit(ops.at[i]);
    const char *name = key(b, qo_arena_printf(b->arena, "%s@", unit.node_name));
    layer *l = qo_map_get(&s->layer_of, name);
    if (!l) {
      l = QO_NEW(b->arena, layer, 1);
      *l = (layer){.unit = unit, .position = s->layers.count};
      qo_map_set(b->arena, &s->layer_of, name, l);
      QO_PUSH(b->arena, &s->layers, l);
    }
    qo_map_set(b->arena, &s->layer_of, key(b, qo_layer_key(ops.at[i])), l);
  }
}

//===--- One trial ----------------------------------------------------------------------------===//

static bool borders_on_layer(qo_builder *b, MlirOperation op) {
  QO_FOR_EACH_USE(use, qo_result(op, 0)) {
    if (will_be_quantized(b, mlirOpOperandGetOwner(use))) return true;
  }
  return will_be_quantized(b, qo_def(qo_operand(op, 0)));
}

// Leaves `module` as it would be had the options kept these layers in float from the start.
static void apply_choice(search *s, qo_builder *b, MlirOperation module) {
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    const layer *l = layer_of(s, ops.at[i]);
    if (l && l->is_float) qo_keep_in_float(b, ops.at[i], "min-sqnr needs it there");
  }
  for (int64_t i = 0; i < ops.count; ++i) {
    if (qo_is_aggregator(ops.at[i]) && !borders_on_layer(b, ops.at[i]))
      qo_set_attr(b, ops.at[i], "min", (MlirAttribute){0});
    else if (qo_is(ops.at[i], QO_STATS) && !borders_on_layer(b, ops.at[i]))
      qo_replace(b, ops.at[i], qo_operand(ops.at[i], 0));
  }
}

// The SQNR of the model's worst result under the present choice.
static bool measure(search *s, double *out_sqnr) {
  MlirOperation module = mlirOperationClone(s->calibrated);
  qo_builder *b = qo_builder_create(s->b->context);
  apply_choice(s, b, module);
  qo_accuracy accuracy;
  bool ok = qo_run_pipeline(b, module, qo_option_string(s->b->options, "quantize")) &&
            qo_measure_accuracy(s->b, s->reference, module, INT64_MAX, &accuracy);
  if (ok) *out_sqnr = qo_worst_sqnr(accuracy);
  qo_builder_destroy(b);
  mlirOperationDestroy(module);
  return ok;
}

//===--- The search ---------------------------------------------------------------------------===//

static int worst_first(const void *a, const void *b) {
  const layer *x = *(layer *const *)a, *y = *(layer *const *)b;
  return x->sqnr_alone != y->sqnr_alone ? QO_COMPARE(x->sqnr_alone, y->sqnr_alone)
                                        : QO_COMPARE(x->position, y->position);
}

static void keep_first(search *s, int64_t count) {
  for (int64_t i = 0; i < s->layers.count; ++i) s->layers.at[i]->is_float = i < count;
}

// Keeping one layer in float shows little while another still ruins the result. Quantizing one
// alone shows the harm of each.
static bool rank_layers(search *s) {
  qo_progress progress = qo_progress_start("trying layers", s->layers.count);
  bool ok = true;
  for (int64_t i = 0; ok && i < s->layers.count; qo_progress_update(&progress, ++i)) {
    keep_first(s, s->layers.count);
    s->layers.at[i]->is_float = false;
    ok = measure(s, &s->layers.at[i]->sqnr_alone);
  }
  qo_progress_clear(&progress);
  if (s->layers.at) qsort(s->layers.at, (size_t)s->layers.count, sizeof(layer *), worst_first);
  return ok;
}

// Takes the worst layers until the goal is met, then gives back each that it can do without.
static bool choose(search *s, double goal, double *out_sqnr) {
  if (!measure(s, out_sqnr)) return false;
  if (*out_sqnr >= goal) return true;
  if (!rank_layers(s)) return false;
  int64_t count = 0;
  while (*out_sqnr < goal && count < s->layers.count) {
    keep_first(s, ++count);
    if (!measure(s, out_sqnr)) return false;
  }
  if (*out_sqnr < goal)
    return qo_error_at(s->b->loc, "the outputs reach only %.1f dB even with every layer in float",
                       *out_sqnr);
  for (int64_t i = count - 2; i >= 0; --i) {
    double sqnr = 0;
    s->layers.at[i]->is_float = false;
    if (!measure(s, &sqnr)) return false;
    s->layers.at[i]->is_float = sqnr < goal;
    if (sqnr >= goal) *out_sqnr = sqnr;
  }
  return true;
}

//===--- The report ---------------------------------------------------------------------------===//

static char *literal_regex(qo_arena *arena, const char *text) {
  qo_string regex = {0};
  for (qo_string_append(arena, &regex, "", 0); *text; ++text)
    qo_string_printf(arena, &regex, "%s%c", strchr("\\^$.|?*+()[]{}", *text) ? "\\" : "", *text);
  return regex.text;
}

static const char *options_text(search *s, const Qo__QuantizationOptions *base, double sqnr) {
  qo_arena *arena = s->b->arena;
  qo_string units = {0}, text = {0};
  int64_t kept = 0;
  for (int64_t i = 0; i < s->layers.count; ++i) {
    if (!s->layers.at[i]->is_float) continue;
    Qo__QuantizationUnit unit = QO__QUANTIZATION_UNIT__INIT;
    unit.node_name = literal_regex(arena, s->layers.at[i]->unit.node_name);
    qo_string_printf(arena, &units, "  unit { %s }  # %.1f dB if it alone is quantized\n",
                     qo_proto_print_line(arena, &unit.base), s->layers.at[i]->sqnr_alone);
    ++kept;
  }
  qo_string_printf(arena, &text,
                   "# With %" PRId64 " of %" PRId64
                   " layers in float, the worst result has %.1f dB.\n",
                   kept, s->layers.count, sqnr);
  if (kept)
    qo_string_printf(arena, &text,
                     "unit_wise_quantization_specs {\n%s"
                     "  quantization_method { preset_method: METHOD_NO_QUANTIZE }\n}\n",
                     units.text);
  qo_string_printf(arena, &text, "%s", qo_proto_print(arena, &base->base));
  return text.text;
}

static bool report(search *s, const Qo__QuantizationOptions *base, double sqnr) {
  const char *text = options_text(s, base, sqnr);
  const char *path = qo_option_string(s->b->options, "save-options");
  qo_print_report(s->b->context, text);
  return !*path || qo_write_output_file(s->b->loc, path, "the chosen options", qo_print_text, text);
}

static bool run(qo_builder *b, MlirOperation module) {
  const Qo__QuantizationOptions *base =
      qo_proto_option(b, "options", &qo__quantization_options__descriptor);
  if (!base) return false;
  search s = {
      .b = b, .calibrated = mlirOperationClone(module), .reference = qo_clone_float_model(module)};
  find_layers(&s, module);
  qo_builder *outside = qo_builder_create(b->context);
  double sqnr = 0;
  bool ok = qo_run_pipeline(outside, s.calibrated, qo_option_string(b->options, "calibrate")) &&
            choose(&s, qo_option_float(b->options, "min-sqnr"), &sqnr) && report(&s, base, sqnr);
  mlirOperationDestroy(s.reference);
  qo_builder_destroy(outside);
  mlirOperationDestroy(s.calibrated);
  if (ok) apply_choice(&s, b, module);
  return ok;
}

const qo_pass_def qo_keep_sensitive_layers_pass = {
    .name = "quant-keep-sensitive-layers",
    .summary = "Keep few lifted layers in float, such that the quantized outputs reach an SQNR",
    .description =
        "The search behind `-quant-ptq=min-sqnr=DB`. It quantizes copies of the module and runs "
        "them: each layer alone, to rank them; then all but the worst one, two, three and so on, "
        "until the outputs are good enough; then it gives back each layer that it can do without. "
        "That takes up to three trials a layer. No layer of the result can be spared, but a "
        "smaller set may exist. It prints the `QuantizationOptions` that make the same choice.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"min-sqnr", QO_OPTION_FLOAT, NULL, "The goal, in dB, for each result"}, QO_DATA_OPTIONS,
        {"calibrate", QO_OPTION_STRING, NULL, "The passes that run once, before all trials"},
        {"quantize", QO_OPTION_STRING, NULL, "The passes that run in each trial"},
        {"options", QO_OPTION_STRING, NULL, "A file with QuantizationOptions to add the choice to"},
        {"options-text", QO_OPTION_STRING, NULL, "The same text, inline"},
        {"save-options", QO_OPTION_STRING, NULL, "A file to write the resulting options to"}),
    .run = run,
};
