// Lifts StableHLO layers, and gives each the method that QuantizationSpecs choose for it.
#include "lib/formats/proto/config.pb-c.h"
#include "lib/support/regex.h"
#include "passes/quantize/lifting.h"
#include "passes/quantize/proto_option.h"
#include "passes/quantize/selection.h"
#include "quant-opt/pass.h"

//===--- Lifting ------------------------------------------------------------------------------===//

// For dynamic_broadcast_in_dim(_, shape_of(x)), x.
static MlirValue shape_source(MlirOperation broadcast) {
  if (!qo_is(broadcast, "stablehlo.dynamic_broadcast_in_dim")) return (MlirValue){0};
  return qo_operand(qo_match(qo_operand(broadcast, 1), "shape.shape_of"), 0);
}

static bool is_constant(MlirValue value) { return qo_is(qo_def(value), "stablehlo.constant"); }

static bool is_bound(MlirValue value, double number) {
  return is_constant(value) && qo_const_equals(value, number);
}

// clamp(0, x, 6), maximum(x, 0) or maximum(x, dynamic_broadcast_in_dim(0, shape_of(x)))
static MlirValue match_activation(MlirOperation op, qo_spot *spot) {
  if (qo_is(op, "stablehlo.clamp") && is_bound(qo_operand(op, 0), 0) &&
      is_bound(qo_operand(op, 2), 6)) {
    spot->fusion.activation = QO_RELU6;
    return qo_operand(op, 1);
  }
  if (!qo_is(op, "stablehlo.maximum")) return (MlirValue){0};
  MlirValue x = qo_operand(op, 0), bound = qo_operand(op, 1);
  bool is_dynamic = QO_SAME(shape_source(qo_def(bound)), x);
  if (!is_bound(is_dynamic ? qo_operand(qo_def(bound), 0) : bound, 0)) return (MlirValue){0};
  spot->fusion.activation = QO_RELU;
  spot->fusion.is_dynamic = is_dynamic;
  return x;
}

// add(x, c), add(x, broadcast_in_dim(c)) or add(x, dynamic_broadcast_in_dim(c, shape_of(x)))
static MlirValue match_bias(MlirOperation op, qo_spot *spot) {
  if (!qo_is(op, "stablehlo.add")) return (MlirValue){0};
  MlirValue x = qo_operand(op, 0);
  MlirOperation addend = qo_def(qo_operand(op, 1));
  bool is_dynamic = QO_SAME(shape_source(addend), x);
  bool is_broadcast = is_dynamic || qo_is(addend, "stablehlo.broadcast_in_dim");
  qo_spot_input bias = is_broadcast ? (qo_spot_input){addend, 0} : (qo_spot_input){op, 1};
  if (!is_constant(qo_operand(bias.op, bias.index))) return (MlirValue){0};
  // TensorFlow has no such function: it lifts the convolution and its bias without the ReLU6.
  if (!is_broadcast && spot->fusion.activation == QO_RELU6 &&
      qo_is(qo_def(x), "stablehlo.convolution"))
    return (MlirValue){0};
  spot->bias = bias;
  spot->fusion.bias = is_broadcast ? QO_BIAS : QO_BIAS_SAME_SHAPE;
  spot->fusion.is_dynamic |= is_dynamic;
  return x;
}

static const char *refuse(qo_builder *b QO_UNUSED, const qo_spot *spot) {
  qo_description is = qo_describe(spot->main_op);
  if (is.role == QO_ROLE_LOOKUP && !is_constant(qo_operand(spot->main_op, is.weights)))
    return "its table is not a constant";
  if (is.role == QO_ROLE_ADD && qo_in_dialect(qo_parent(spot->root), "stablehlo"))
    return "it belongs to the body of another op";
  return NULL;
}

static const qo_lifting_rules rules = {
    .calls = QO_XLA_CALL,
    .other_dialect = "tf",
    .match_activation = match_activation,
    .match_bias = match_bias,
    .refuse = refuse,
};

// maximum(add(dot_general(x, w), bias), 0) -> XlaCallModule @composite_...(x, w, bias)
static const qo_pattern lift_stablehlo_layer = {.name = "lift_stablehlo_layer",
                                                .rewrite = qo_lift_layer};
static const qo_pattern_set patterns[] = {QO_PATTERNS(&lift_stablehlo_layer), NULL};

//===--- Methods ------------------------------------------------------------------------------===//

// Makes the spec's method that of each call that it matches, in `methods`.
static bool apply_spec(qo_builder *b, MlirOperation module, const Qo__QuantizationSpec *spec,
                       qo_ops calls, const Qo__Method **methods) {
  if (!spec->matcher || !spec->matcher->function_name || !spec->method ||
      !spec->method->method_case)
    return qo_error_at(qo_loc(module),
                       "specs { %s } needs a matcher with a function_name, and a method",
                       qo_proto_print_line(b->arena, &spec->base));
  const char *pattern = spec->matcher->function_name->regex;
  qo_error error;
  const qo_regex *regex = qo_regex_compile(b->arena, pattern, QO_REGEX_FULL, &error);
  if (!regex) return qo_error_at(qo_loc(module), "%s", error.message);

  for (int64_t i = 0; i < calls.count; ++i) {
    bool matches = false;
    if (qo_is_lifted_call(calls.at[i]) &&
        !qo_regex_match(regex, qo_layer_function_name(calls.at[i]), &matches, &error))
      return qo_error_at(qo_loc(calls.at[i]), "%s", error.message);
    if (matches) methods[i] = spec->method;
  }
  return true;
}

static void set_method(qo_builder *b, MlirOperation call, const Qo__Method *method) {
  if (!method) {
    if (!qo_has_attr(call, QO_METHOD_ATTR)) qo_note_float_reason(b, call, "no spec matches it");
    return;
  }
  const char *text = qo_proto_print_line(b->arena, &method->base);
  qo_set_attr(b, call, QO_METHOD_ATTR, qo_string_attr(b->context, text));
  if (method->method_case == QO__METHOD__METHOD_NO_QUANTIZATION)
    qo_note_float_reason(b, call, "the specs give it no_quantization");
}

static bool apply_unit_wise_specs(qo_builder *b, MlirOperation module) {
  const Qo__QuantizationOptions *options =
      qo_proto_option(b, "options", &qo__quantization_options__descriptor);
  qo_selected_layers layers;
  if (!options || !qo_select_layers(b, module, QO_XLA_CALL, options, true, &layers)) return false;
  for (int64_t i = 0; i < layers.count; ++i)
    if (layers.at[i].choice == QO_OPTED_OUT)
      qo_keep_in_float(b, layers.at[i].call, "the options give it METHOD_NO_QUANTIZE");
  return true;
}

// TensorFlow also takes them off the layers that were lifted for its TF quantizer, which needs
// them.
static void remove_attr_maps(qo_builder *b, MlirOperation module) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL))
    if (qo_has_attr(op, QO_ATTR_MAP_ATTR) && !(qo_in_dialect(op, "tf") && qo_is_in_composite(op)))
      qo_set_attr(b, op, QO_ATTR_MAP_ATTR, (MlirAttribute){0});
}

static bool run(qo_builder *b, MlirOperation module) {
  const Qo__QuantizationSpecs *specs =
      qo_proto_option(b, "specs", &qo__quantization_specs__descriptor);
  if (!specs || !qo_lift_module(b, module, &rules, patterns) || !apply_unit_wise_specs(b, module))
    return false;
  remove_attr_maps(b, module);
  if (!specs->n_specs) return true;

  qo_ops calls = qo_collect(b->arena, module, "tf.XlaCallModule");
  const Qo__Method **methods = QO_NEW(b->arena, const Qo__Method *, calls.count);
  for (size_t i = 0; i < specs->n_specs; ++i)
    if (!apply_spec(b, module, specs->specs[i], calls, methods)) return false;
  for (int64_t i = 0; i < calls.count; ++i)
    if (qo_is_lifted_call(calls.at[i])) set_method(b, calls.at[i], methods[i]);
  return true;
}

const qo_pass_def qo_stablehlo_lift_quantizable_spots_pass = {
    .name = "stablehlo-lift-quantizable-spots-as-functions",
    .aliases = QO_NAMES("tf-stablehlo-lift-quantizable-spots-as-functions"),
    .summary = "Move each StableHLO layer, with its bias and activation, into a function",
    .description =
        "A layer is a `convolution` or a `dot_general`, then an optional `add` of a constant, "
        "broadcast or not, and an optional `maximum(x, 0)` or `clamp(0, x, 6)`; or a `gather` from "
        "a constant; or any other `add`. An op of another dialect counts if its row describes "
        "weights. It becomes a `tf.XlaCallModule` of a `composite_*` "
        "function. Run `-stablehlo-prepare-lifting` first on a raw export.\n\n"
        "Each of the `QuantizationSpecs` writes its method (`static_range_ptq`, `weight_only_ptq` "
        "or `no_quantization`) into `_quantization_method` of the calls whose function name its "
        "regular expression matches in full. A later spec overrides an earlier one. "
        "The `unit_wise_quantization_specs` of `QuantizationOptions` can keep layers in float by "
        "their names, as for TF layers.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"specs", QO_OPTION_STRING, NULL, "A file with QuantizationSpecs as a text proto"},
        {"specs-text", QO_OPTION_STRING, NULL, "The same text, inline"},
        {"options", QO_OPTION_STRING, NULL, "A file with QuantizationOptions as a text proto"},
        {"options-text", QO_OPTION_STRING, NULL, "The same text, inline"}),
    .patterns = patterns,
    .run = run,
};
