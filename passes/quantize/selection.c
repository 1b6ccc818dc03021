#include "passes/quantize/selection.h"

#include "lib/formats/proto.h"
#include "lib/support/regex.h"

// One unit of a spec. What it leaves empty matches every layer.
typedef struct {
  const Qo__QuantizationUnit *unit;
  const qo_regex *node_name, *func_name;
  const Qo__QuantizationMethod *method;
  bool has_matched;
} rule;
typedef QO_LIST(rule) rule_list;

static bool opts_out(const Qo__QuantizationMethod *method) {
  return method && method->preset_method == QO__PRESET_METHOD__METHOD_NO_QUANTIZE;
}

static bool compile(qo_arena *arena, const char *pattern, const qo_regex **out_regex,
                    qo_error *error) {
  *out_regex = *pattern ? qo_regex_compile(arena, pattern, QO_REGEX_FULL, error) : NULL;
  return !*pattern || *out_regex;
}

static bool compile_rules(qo_arena *arena, const Qo__QuantizationOptions *options,
                          rule_list *out_rules, qo_error *error) {
  for (size_t i = 0; i < options->n_unit_wise_quantization_specs; ++i) {
    const Qo__UnitWiseQuantizationSpec *spec = options->unit_wise_quantization_specs[i];
    for (size_t j = 0; j < spec->n_unit; ++j) {
      rule r = {.unit = spec->unit[j], .method = spec->quantization_method};
      if (!compile(arena, r.unit->node_name, &r.node_name, error)) return false;
      if (!compile(arena, r.unit->func_name, &r.func_name, error)) return false;
      QO_PUSH(arena, out_rules, r);
    }
  }
  return true;
}

static bool match(const rule *r, qo_unit unit, bool *out_matches, qo_error *error) {
  *out_matches = !*r->unit->op_type || qo_str_eq(r->unit->op_type, unit.op_type);
  if (*out_matches && r->node_name &&
      !qo_regex_match(r->node_name, unit.node_name, out_matches, error))
    return false;
  return !*out_matches || !r->func_name ||
         qo_regex_match(r->func_name, unit.func_name, out_matches, error);
}

static bool choose(rule_list *rules, qo_selected_layer *layer, qo_error *error) {
  qo_unit unit = qo_layer_unit(layer->call);
  bool is_decided = false;
  for (int64_t i = 0; i < rules->count; ++i) {
    bool matches;
    if (!match(&rules->at[i], unit, &matches, error)) return false;
    if (!matches) continue;
    rules->at[i].has_matched = true;
    if (is_decided) continue;
    layer->method = rules->at[i].method;
    layer->choice = opts_out(layer->method) ? QO_OPTED_OUT : QO_OPTED_IN;
    is_decided = true;
  }
  return true;
}

bool qo_select_layers(qo_builder *b, MlirOperation module, qo_call_kind kind,
                      const Qo__QuantizationOptions *options, bool warn,
                      qo_selected_layers *out_layers) {
  *out_layers = (qo_selected_layers){0};
  rule_list rules = {0};
  qo_error error;
  if (!compile_rules(b->arena, options, &rules, &error))
    return qo_error_at(qo_loc(module), "%s", error.message);

  qo_choice by_default = opts_out(options->quantization_method) ? QO_OPTED_OUT : QO_NOT_SELECTED;
  qo_ops calls = qo_collect(b->arena, module, NULL);
  bool has_layers = false;
  for (int64_t i = 0; i < calls.count; ++i) {
    if (!qo_is_call_of_kind(calls.at[i], kind) || !qo_is_layer_site(calls.at[i])) continue;
    has_layers = true;
    qo_selected_layer layer = {calls.at[i], by_default};
    if (!choose(&rules, &layer, &error))
      return qo_error_at(qo_loc(layer.call), "%s", error.message);
    if (qo_is_quantizable(layer.call)) QO_PUSH(b->arena, out_layers, layer);
  }

  for (int64_t i = 0; warn && has_layers && i < rules.count; ++i)
    if (!rules.at[i].has_matched)
      qo_diagnose(MlirDiagnosticWarning, qo_loc(module),
                  "no layer matches unit { %s }; a name must match in full",
                  qo_proto_print_line(b->arena, &rules.at[i].unit->base));
  return true;
}

qo_precision qo_method_precision(qo_precision precision, const Qo__QuantizationMethod *method) {
  if (method && method->weight_bits) precision.weight_bits = method->weight_bits;
  if (method && method->activation_bits) precision.activation_bits = method->activation_bits;
  if (method && method->block_size) precision.block_size = method->block_size;
  return precision;
}
