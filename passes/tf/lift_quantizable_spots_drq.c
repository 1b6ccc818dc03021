// Lifts TF layers for dynamic-range and weight-only quantization, which fuse nothing.
#include "passes/quantize/proto_option.h"
#include "passes/quantize/weight_sources.h"
#include "passes/tf/lifting_rules.h"
#include "quant-opt/pass.h"

static const char *refuse_spot(qo_builder *b, const qo_spot *spot) {
  if (qo_is(spot->main_op, "tf.Einsum")) return "an einsum is quantized with a static range only";
  MlirValue weights = qo_operand(spot->main_op, qo_describe(spot->main_op).weights);
  if (!qo_is_constant_op(qo_def(weights)) && QO_IS_NULL(qo_stack_of(weights)))
    return "its weights are not constant";
  return qo_tf_refuse_spot(b, spot);
}

static const qo_lifting_rules rules = {QO_TF_CALL, "stablehlo", .refuse = refuse_spot};

// MatMul(x, constant) -> PartitionedCall @composite_matmul_fn(x, constant)
static const qo_pattern lift_tf_op_with_weights = {.name = "lift_tf_op_with_weights",
                                                   .rewrite = qo_lift_layer};
static const qo_pattern_set patterns[] = {QO_PATTERNS(&lift_tf_op_with_weights), NULL};

static bool is_weight_only(qo_builder *b, const Qo__QuantizationOptions *options) {
  if (qo_option_is_set(b->options, "quantization-method"))
    return qo_option_is(b->options, "quantization-method", "weight_only");
  return options->quantization_method &&
         options->quantization_method->preset_method ==
             QO__PRESET_METHOD__METHOD_STATIC_RANGE_WEIGHT_ONLY_INT8;
}

static int64_t minimum_of_weights(qo_builder *b, const Qo__QuantizationOptions *options) {
  const char *name = "min-num-elements-for-weights";
  return qo_option_is_set(b->options, name) ? qo_option_int(b->options, name)
                                            : options->min_num_elements_for_weights;
}

// Why the layer stays in float, or NULL.
static const char *refusal(qo_builder *b, const Qo__QuantizationOptions *options,
                           qo_selected_layer layer) {
  const char *op = qo_layer_of(b, layer.call).op;
  const char *reason = qo_refusal_for_any_method(b, qo_lifting_op_set(b, options), layer);
  if (reason) return reason;
  if (qo_str_index(op, QO_NAMES("tf.Conv3D", "tf.BatchMatMulV2")) >= 0 &&
      !is_weight_only(b, options) && !qo_option_bool(b->options, "all-ops"))
    return "dynamic-range quantization has no function for it, but weight-only has";
  return qo_weights_too_few(b, layer.call, minimum_of_weights(b, options));
}

static bool run(qo_builder *b, MlirOperation module) {
  const Qo__QuantizationOptions *options =
      qo_proto_option(b, "options", &qo__quantization_options__descriptor);
  qo_selected_layers layers;
  if (!options || !qo_lift_module(b, module, &rules, patterns) ||
      !qo_select_layers(b, module, QO_TF_CALL, options, true, &layers))
    return false;
  for (int64_t i = 0; i < layers.count; ++i) {
    const char *reason = refusal(b, options, layers.at[i]);
    if (reason) qo_keep_in_float(b, layers.at[i].call, "%s", reason);
  }
  return true;
}

const qo_pass_def qo_lift_quantizable_spots_drq_pass = {
    .name = "quant-lift-quantizable-spots-as-functions-drq",
    .summary = "Move each TF op with constant weights into a function of its own",
    .description =
        "Lifting for dynamic-range and weight-only quantization. A convolution with its channels "
        "last, a MatMul, a BatchMatMulV2 or a GatherV2 is lifted alone, and only if its weights "
        "are constant. Conv3D and BatchMatMulV2 are quantizable with `weight_only` or `all-ops` "
        "only.\n\n"
        "`QuantizationOptions` select layers as for `-quant-lift-quantizable-spots-as-functions`, "
        "and supply the op set, the method and the minimum where the pass's own options are not "
        "set.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        QO_OP_SET_OPTION("TF"),
        {"quantization-method", QO_OPTION_CHOICE, "drq", "Dynamic range, or weights only",
         QO_NAMES("drq", "weight_only")},
        {"min-num-elements-for-weights", QO_OPTION_INT, "0",
         "A layer with fewer weights stays in float"},
        {"all-ops", QO_OPTION_BOOL, "false", "Give Conv3D and BatchMatMulV2 dynamic ranges too"},
        QO_LIFTING_OPTIONS_FILE_OPTION,
        {"options-text", QO_OPTION_STRING, NULL, "The same text, inline"}),
    .patterns = patterns,
    .run = run,
};
