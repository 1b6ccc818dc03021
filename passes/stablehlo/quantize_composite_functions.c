// -stablehlo-quantize-composite-functions
#include "passes/quantize/summary.h"
#include "passes/stablehlo/quantizer.h"
#include "quant-opt/pass.h"

static void count_conversions(qo_builder *b, qo_summary *summary, MlirOperation func) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, func, NULL)) {
    summary->quantize_ops += qo_is(op, "stablehlo.uniform_quantize");
    summary->dequantize_ops += qo_is(op, "stablehlo.uniform_dequantize");
    if (qo_is(op, "func.call") && qo_is_quantized_name(qo_callee_name(op)))
      summary->quantized_outputs += qo_result_count(op) && qo_is_quantized(qo_result_type(op, 0));
  }
}

static bool quantize_graph(qo_builder *b, MlirOperation module, qo_summary *summary) {
  QO_FOR_EACH_OF(func, qo_collect(b->arena, module, "func.func"))
    if (!qo_hlo_prepare_quantize(b, func, 8)) return false;
  if (!qo_hlo_quantize(b, module, QO_NOTE_FLOAT_LAYERS)) return false;
  qo_ops funcs = qo_collect(b->arena, module, "func.func");
  QO_FOR_EACH_OF(func, funcs)
    if (!qo_hlo_post_quantize(b, func)) return false;
  QO_FOR_EACH_OF(func, funcs)
    if (!qo_is_layer_body(func)) qo_summary_add_layers(b, summary, func);
  return true;
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_summary summary = {QO_XLA_CALL, qo_option_bool(b->options, QO_DYNAMIC_RANGES)};
  if (!quantize_graph(b, module, &summary) ||
      !qo_run_pipeline(b, module, "stablehlo-xla-call-module-to-call"))
    return false;
  if (qo_option_bool(b->options, "merge-fusion-with-dequantize") &&
      !qo_run_pipeline(b, module, "stablehlo-merge-fusion-with-dequantize"))
    return false;
  if (!qo_option_bool(b->options, "print-summary")) return true;
  QO_FOR_EACH_OF(func, qo_collect(b->arena, module, "func.func"))
    if (!qo_is_layer_body(func)) count_conversions(b, &summary, func);
  qo_summary_print(b, &summary);
  return true;
}

const qo_pass_def qo_stablehlo_quantize_composite_functions_pass = {
    .name = "stablehlo-quantize-composite-functions",
    .aliases = QO_NAMES("tf-stablehlo-quantize-composite-functions"),
    .summary = "Replace lifted StableHLO layers with calls of quantized functions",
    .description =
        "Does the work of `-stablehlo-prepare-quantize`, `-stablehlo-quantize`, "
        "`-stablehlo-post-quantize` and `-stablehlo-xla-call-module-to-call`. Each layer is "
        "quantized as its `_quantization_method` says: `static_range_ptq` needs a "
        "`quantfork.stats` on its inputs and its result, and `weight_only_ptq` needs nothing. "
        "Weights become constants of 8 bits, and biases of 32. The other layers, and the float "
        "twins of a debugger, become plain calls of their composites.\n\n"
        "The summary counts each layer once, and says why a layer stays in float.",
    .anchor = "builtin.module",
    .promise = QO_LOSSY,
    .options =
        QO_OPTIONS({QO_PER_CHANNEL_WEIGHT, QO_OPTION_BOOL, "true",
                    "Let the weights of static-range layers have a scale for each channel"},
                   {QO_DYNAMIC_RANGES, QO_OPTION_BOOL, "false",
                    "Have weight-only products quantize their input too, by its range at run time"},
                   {"merge-fusion-with-dequantize", QO_OPTION_BOOL, "false", "End with that pass"},
                   {"print-summary", QO_OPTION_BOOL, "false",
                    "Print the table of quantized layers after the module"},
                   {"mlir-dump-file-name", QO_OPTION_STRING, NULL,
                    "Has no effect: to see each step, run its pass with -mlir-print-ir-after-all"}),
    .patterns = QO_PATTERN_SETS(qo_hlo_prepare_patterns, qo_quantize_op_patterns,
                                qo_remove_volatile_pair_patterns, qo_hlo_cast_patterns),
    .run = run,
};
