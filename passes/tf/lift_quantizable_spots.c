// Lifts TF layers for static-range quantization, and decides which of them stay in float.
#include "dialects/tf/layout.h"
#include "passes/quantize/proto_option.h"
#include "passes/quantize/weight_sources.h"
#include "passes/tf/lifting_rules.h"
#include "quant-opt/pass.h"

//===--- Lifting ------------------------------------------------------------------------------===//

static MlirValue match_activation(MlirOperation op, qo_spot *spot) {
  if (!QO_IS_ANY(op, "tf.Relu", "tf.Relu6")) return (MlirValue){0};
  spot->fusion.activation = qo_is(op, "tf.Relu") ? QO_RELU : QO_RELU6;
  return qo_operand(op, 0);
}

// BiasAdd(x, bias), or BiasAdd(Reshape(MatMul, shape), bias), which takes no activation.
static MlirValue match_bias(MlirOperation op, qo_spot *spot) {
  if (!qo_is(op, "tf.BiasAdd") || qo_tf_is_channels_first(op)) return (MlirValue){0};
  spot->fusion.bias = QO_BIAS;
  spot->bias = (qo_spot_input){op, 1};
  MlirOperation reshape = qo_match(qo_operand(op, 0), "tf.Reshape");
  if (spot->fusion.activation || !qo_is(qo_def(qo_operand(reshape, 0)), "tf.MatMul"))
    return qo_operand(op, 0);
  spot->fusion.bias = QO_BIAS_AFTER_RESHAPE;
  spot->shape = (qo_spot_input){reshape, 1};
  return qo_operand(reshape, 0);
}

static const qo_lifting_rules rules = {
    .calls = QO_TF_CALL,
    .other_dialect = "stablehlo",
    .match_activation = match_activation,
    .match_bias = match_bias,
    .refuse = qo_tf_refuse_spot,
};

// Relu(BiasAdd(Conv2D(x, w), bias)) -> PartitionedCall @composite_...(x, w, bias)
static const qo_pattern lift_tf_layer = {.name = "lift_tf_layer", .rewrite = qo_lift_layer};
static const qo_pattern_set patterns[] = {QO_PATTERNS(&lift_tf_layer), NULL};

//===--- Layers that stay in float ------------------------------------------------------------===//

static const char *xla_refusal(qo_builder *b, const Qo__QuantizationOptions *options,
                               qo_selected_layer layer) {
  MlirOperation call = layer.call;
  qo_layer of = qo_layer_of(b, call);
  MlirValue weights = qo_operand(call, of.weights);
  if (QO_IS_NULL(weights)) return NULL;
  if (of.role == QO_ROLE_LOOKUP && !qo_is_stored_weights(weights))
    return "op set XLA needs a constant table";
  if (of.role == QO_ROLE_LOOKUP)
    return qo_weights_too_few(b, call, options->min_num_elements_for_weights);
  if (qo_str_eq(of.op, "tf.DepthwiseConv2dNative"))
    return "op set XLA gains nothing from a quantized depthwise convolution";

  MlirType input = qo_operand_type(call, of.input);
  bool is_convolution = qo_str_index(of.op, QO_NAMES("tf.Conv2D", "tf.Conv3D")) >= 0;
  if (is_convolution && qo_dim(input, -1) == QO_DYNAMIC)
    return "op set XLA needs a static number of input channels";
  if (qo_str_eq(of.op, "tf.BatchMatMulV2") && !qo_has_rank(input))
    return "op set XLA needs the rank of its input";
  if (qo_is_stored_weights(weights)) return NULL;
  if (is_convolution) return "op set XLA needs a constant filter";
  if (options->enable_two_input_tensors || layer.choice == QO_OPTED_IN) return NULL;
  return "its weights are not constant, and enable_two_input_tensors is off";
}

static bool run(qo_builder *b, MlirOperation module) {
  const Qo__QuantizationOptions *options =
      qo_proto_option(b, "options", &qo__quantization_options__descriptor);
  qo_selected_layers layers;
  if (!options || !qo_lift_module(b, module, &rules, patterns) ||
      !qo_select_layers(b, module, QO_TF_CALL, options,
                        qo_proto_option_is_set(b, "options", options->base.descriptor), &layers))
    return false;

  Qo__OpSet op_set = qo_lifting_op_set(b, options);
  for (int64_t i = 0; i < layers.count; ++i) {
    const char *reason = qo_refusal_for_any_method(b, op_set, layers.at[i]);
    if (!reason && op_set == QO__OP_SET__XLA) reason = xla_refusal(b, options, layers.at[i]);
    if (!reason) continue;
    qo_keep_in_float(b, layers.at[i].call, "%s", reason);
    MlirOperation main_op = qo_layer_of(b, layers.at[i].call).main;
    if (!QO_IS_NULL(main_op)) qo_set_attr(b, main_op, QO_ATTR_MAP_ATTR, (MlirAttribute){0});
  }
  return true;
}

const qo_pass_def qo_lift_quantizable_spots_pass = {
    .name = "quant-lift-quantizable-spots-as-functions",
    .summary = "Move each TF layer, with its bias and activation, into a function of its own",
    .description =
        "A layer is a Conv2D, DepthwiseConv2dNative or Conv3D with its channels last, a MatMul, "
        "BatchMatMulV2 or Einsum, then an optional BiasAdd and an optional Relu or Relu6; or a "
        "GatherV2 of a constant. An op of another dialect counts if its row describes weights. It "
        "becomes a `tf.PartitionedCall` of a `composite_*` function, "
        "marked `fully_quantizable` unless it is not f32, the op set cannot quantize it, or the "
        "options opt it out. `--explain` gives the reason.\n\n"
        "Of the `QuantizationOptions` the pass reads `op_set`, `enable_two_input_tensors`, "
        "`min_num_elements_for_weights`, `quantization_method` and `unit_wise_quantization_specs`. "
        "A unit's `op_type` is a plain name; `node_name` and `func_name` are regular expressions "
        "that must match in full. The first unit that matches a layer counts, and one that matches "
        "none gets a warning. Without options, as in `tf-quant-opt`, a node named `test_opt_out` "
        "stays in float.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(QO_OP_SET_OPTION("TF"), QO_LIFTING_OPTIONS_FILE_OPTION,
                          {"options-text", QO_OPTION_STRING,
                           "unit_wise_quantization_specs { unit { node_name: 'test_opt_out' } "
                           "quantization_method { preset_method: METHOD_NO_QUANTIZE } }",
                           "The same text, inline"}),
    .patterns = patterns,
    .run = run,
};
