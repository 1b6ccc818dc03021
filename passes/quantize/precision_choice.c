#include "passes/quantize/precision_choice.h"

#include "dialects/quantfork/casts.h"
#include "lib/formats/proto.h"
#include "passes/quantize/selection.h"
#include "passes/spelling/aggregators.h"

#include <inttypes.h>
#include <string.h>

qo_precision_choice qo_group_layers(qo_builder *b, qo_layers layers) {
  qo_precision_choice choice = {.group_of = QO_NEW(b->arena, int64_t, layers.count)};
  qo_map first_of_name = {0};
  for (int64_t i = 0; i < layers.count; ++i) {
    const char *name = qo_intern(b->context, qo_ref(qo_layer_name(layers.at[i].site)));
    const int64_t *known = qo_map_get(&first_of_name, name);
    choice.group_of[i] = known ? *known : choice.groups.count;
    if (known) continue;
    qo_map_set(b->arena, &first_of_name, name, &choice.group_of[i]);
    QO_PUSH(b->arena, &choice.groups, (qo_layer_group){name, qo_precision_of(layers.at[i].site)});
  }
  return choice;
}

static bool is_to_be_quantized(qo_builder *b, MlirOperation op) {
  return qo_is_layer_site(op) && qo_is_quantizable(op) && !qo_float_reason(b, op);
}

static bool borders_on_layer(qo_builder *b, MlirOperation op) {
  QO_FOR_EACH_USE(use, qo_result(op, 0)) {
    if (is_to_be_quantized(b, mlirOpOperandGetOwner(use))) return true;
  }
  return is_to_be_quantized(b, qo_def(qo_operand(op, 0)));
}

void qo_apply_choice(qo_builder *b, const qo_precision_choice *choice, MlirOperation module) {
  qo_layers layers = qo_quantized_layers(b, module);
  for (int64_t i = 0; i < layers.count; ++i) {
    MlirOperation call = layers.at[i].site;
    qo_precision precision = choice->groups.at[choice->group_of[i]].precision;
    if (qo_is_float_precision(precision)) {
      qo_keep_in_float(b, call, "the search for precisions put it there");
      continue;
    }
    if (precision.weight_bits != qo_precision_of(call).weight_bits)
      qo_restore_float_operands(b, call);
    else if (precision.activation_bits != qo_precision_of(call).activation_bits)
      qo_restore_float_operand(b, call, layers.at[i].bias);
    qo_set_precision(b, call, precision);
  }
  // The ranges of float layers go, as if the options had kept them in float from the start.
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    if (qo_is_aggregator(ops.at[i]) && !borders_on_layer(b, ops.at[i]))
      qo_set_attr(b, ops.at[i], "min", (MlirAttribute){0});
    else if (qo_is(ops.at[i], QO_STATS) && !borders_on_layer(b, ops.at[i]))
      qo_replace(b, ops.at[i], qo_operand(ops.at[i], 0));
  }
}

//===--- As options ---------------------------------------------------------------------------===//

static char *literal_regex(qo_arena *arena, const char *text) {
  qo_string regex = {0};
  for (qo_string_append(arena, &regex, "", 0); *text; ++text)
    qo_string_printf(arena, &regex, "%s%c", strchr("\\^$.|?*+()[]{}", *text) ? "\\" : "", *text);
  return regex.text;
}

static bool have_same_widths(qo_precision a, qo_precision b) {
  return a.weight_bits == b.weight_bits && a.activation_bits == b.activation_bits;
}

// Returns how many groups it names.
static int64_t add_spec(qo_arena *arena, qo_string *text, const qo_precision_choice *choice,
                        qo_precision precision) {
  int64_t count = 0;
  for (int64_t i = 0; i < choice->groups.count; ++i) {
    qo_layer_group group = choice->groups.at[i];
    if (!have_same_widths(group.precision, precision)) continue;
    if (count++ == 0) qo_string_printf(arena, text, "unit_wise_quantization_specs {\n");
    Qo__QuantizationUnit unit = QO__QUANTIZATION_UNIT__INIT;
    unit.node_name = literal_regex(arena, group.name);
    qo_string_printf(arena, text, "  unit { %s }  # about %.0f dB if it alone is quantized\n",
                     qo_proto_print_line(arena, &unit.base), group.sqnr_alone);
  }
  Qo__QuantizationMethod method = QO__QUANTIZATION_METHOD__INIT;
  if (qo_is_float_precision(precision))
    method.preset_method = QO__PRESET_METHOD__METHOD_NO_QUANTIZE;
  method.weight_bits = (int32_t)precision.weight_bits;
  method.activation_bits = (int32_t)precision.activation_bits;
  if (count > 0)
    qo_string_printf(arena, text, "  quantization_method { %s }\n}\n",
                     qo_proto_print_line(arena, &method.base));
  return count;
}

const char *qo_choice_as_options(qo_arena *arena, const qo_precision_choice *choice,
                                 const Qo__QuantizationOptions *base, double sqnr) {
  static const qo_precision widths[] = {{16, 16}, {8, 16}, {4, 16}, {16, 8}, {8, 8}, {4, 8}};
  qo_precision overall = qo_method_precision(QO_USUAL_PRECISION, base->quantization_method);
  qo_string specs = {0};
  int64_t in_float = add_spec(arena, &specs, choice, (qo_precision){0});
  for (int64_t i = 0; i < QO_COUNT(widths); ++i)
    if (!have_same_widths(widths[i], overall) || base->n_unit_wise_quantization_specs > 0)
      add_spec(arena, &specs, choice, widths[i]);
  return qo_arena_printf(arena,
                         "# With %" PRId64 " of %" PRId64
                         " layers in float, the worst result has %.1f dB.\n%s%s",
                         in_float, choice->groups.count, sqnr, specs.text ? specs.text : "",
                         qo_proto_print(arena, &base->base));
}
