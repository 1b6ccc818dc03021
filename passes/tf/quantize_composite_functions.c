// -quant-quantize-composite-functions
#include "passes/tf/library.h"
#include "passes/tf/quantized_calls.h"
#include "passes/tf/quantizer.h"
#include "quant-opt/pass.h"

// A layer that the library cannot run stays in float, instead of failing the pass later.
static bool quantize_layer(qo_builder *b, MlirOperation call, qo_signature signature,
                           qo_values *out_results, qo_error *error) {
  const qo_tf_settings *settings = QO_STATE(b, qo_tf_settings);
  return qo_tf_can_call_library(b, *settings, call, signature, error) &&
         qo_tf_quantizer.quantize_layer(b, call, signature, out_results, error);
}

// A type has its scales along one axis, but a depthwise filter has its channels along two.
static void flatten_filters(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(call, qo_collect(b->arena, func, "tf.PartitionedCall")) {
    MlirType type = qo_operand_type(call, 1);
    if (qo_tf_flatten_depthwise_filter(b, call))
      qo_set_attr(b, call, QO_FILTER_SHAPE_ATTR, qo_dims_attr(b->context, qo_shape(type)));
  }
}

static void restore_float_filters(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(call, qo_collect(b->arena, func, "tf.PartitionedCall")) {
    if (!qo_has_attr(call, QO_FILTER_SHAPE_ATTR) || qo_has_quantized_operand(call)) continue;
    qo_set_operand(b, call, 1, qo_skip_pair(qo_operand(call, 1)));
    qo_tf_reshape_filter(b, call, qo_attr_dims(call, QO_FILTER_SHAPE_ATTR));
    qo_set_attr(b, call, QO_FILTER_SHAPE_ATTR, (MlirAttribute){0});
  }
}

static bool quantize_function(qo_builder *b, MlirOperation func) {
  const qo_tf_settings *settings = QO_STATE(b, qo_tf_settings);
  // The round trip through arith.constant drops the constants' `device`, as in TensorFlow.
  if (!qo_apply_patterns(b, func, QO_PATTERN_SETS(qo_tf_to_arith_constant_patterns), 0))
    return false;
  if (settings->is_per_channel) flatten_filters(b, func);
  if (settings->method != QO_STATIC_RANGE)
    qo_tf_prepare_weights(b, func, 0);
  else if (!qo_tf_prepare_static_range(b, func, true))
    return false;
  qo_quantizer quantizer = qo_tf_quantizer;
  quantizer.quantize_layer = quantize_layer;
  if (!qo_tf_quantize(b, func, &quantizer, QO_NOTE_FLOAT_LAYERS)) return false;
  restore_float_filters(b, func);
  return qo_apply_patterns(
      b, func, QO_PATTERN_SETS(qo_remove_volatile_pair_patterns, qo_tf_post_quantize_patterns), 0);
}

static bool has_work(qo_builder *b, MlirOperation func) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, NULL))
    if (qo_is_quantizable(op) ||
        QO_IS_ANY(op, "quantfork.stats", "quantfork.qcast", "quantfork.dcast", "arith.constant"))
      return true;
  return false;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_tf_settings settings = qo_tf_settings_of(b->options);
  if (!qo_library_check_settings(module, settings)) return false;
  QO_SET_STATE(b, qo_tf_settings, &settings);
  qo_summary summary = {.calls = QO_TF_CALL,
                        .has_dynamic_ranges = settings.method == QO_DYNAMIC_RANGE};
  QO_LIST(MlirOperation) changed = {0};
  QO_FOR_EACH_OF(func, qo_collect(b->arena, module, "func.func")) {
    if (has_work(b, func)) {
      if (!quantize_function(b, func)) return false;
      QO_PUSH(b->arena, &changed, func);
    }
    if (!qo_is_layer_body(func)) qo_summary_add_layers(b, &summary, func);
  }
  if (!qo_tf_call_library(b, settings, (qo_ops){changed.at, changed.count}, &summary)) return false;
  if (qo_option_bool(b->options, "print-summary")) qo_summary_print(b, &summary);
  return true;
}

const qo_pass_def qo_quantize_composite_functions_pass = {
    .name = "quant-quantize-composite-functions",
    .summary = "Replace lifted layers with calls of quantized functions",
    .description =
        "Does the work of `-quant-prepare-quantize` (or `-quant-prepare-quantize-drq`), "
        "`-quant-quantize` and `-quant-post-quantize`. Each quantized layer then gets a function "
        "of its own, such as `quantized_conv2d_with_bias_fn_0`, which takes the scales and zero "
        "points as operands. Weights become constants of 8 bits and biases of 32; the other casts "
        "become calls of `quantize_i8` and `dequantize_i8`. For XLA, a layer whose result is "
        "dequantized gives floats itself.\n\n"
        "The summary counts each layer once, and says why a layer stays in float: a value has no "
        "range, say, or the op set has no function for it.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .options = QO_OPTIONS(QO_METHOD_OPTION, QO_OP_SET_OPTION("TF"), QO_PER_CHANNEL_OPTION,
                          {"per-channel-products", QO_OPTION_BOOL, "false",
                           "With that, also those of a matrix product, and each row of a table"},
                          {"print-summary", QO_OPTION_BOOL, "true",
                           "Print the table of quantized layers after the module"}),
    .patterns = QO_PATTERN_SETS(qo_tf_to_arith_constant_patterns, qo_tf_prepare_patterns,
                                qo_quantize_op_patterns, qo_remove_pair_patterns,
                                qo_remove_volatile_pair_patterns, qo_tf_post_quantize_patterns,
                                qo_tf_cast_to_call_patterns, qo_tf_from_arith_constant_patterns),
    .run = run,
};
