// -quant-convert-to-tfl: prepares a module, applies the rules, and lowers what has no builtin.
#include "quant-opt/pass.h"
#include "lib/ir/activity.h"
#include "passes/convert/to_tfl/rules.h"
#include "passes/tfl/optimize.h"

static const qo_pattern_set patterns[] = {
    qo_search_to_tfl_patterns, qo_control_flow_to_tfl_patterns,
    qo_tf_to_tfl_patterns,     qo_stablehlo_to_tfl_patterns,
    qo_sort_to_tfl_patterns,   qo_remaining_list_patterns,
    qo_tfl_broadcast_patterns, NULL};

static bool has_dialect(qo_builder *b, MlirOperation module, const char *const *dialects) {
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL))
    for (const char *const *name = dialects; *name; ++name)
      if (qo_in_dialect(op, *name) && !qo_is_constant_op(op)) return true;
  return false;
}
#define HAS(b, module, ...) has_dialect(b, module, QO_NAMES(__VA_ARGS__))

static bool import(qo_builder *b, MlirOperation module) {
  return qo_run_pipeline(
      b, module,
      "stablehlo-deserialize,stablehlo-select-platform,func.func(tf-executor-graph-pruning,"
      "tf-executor-to-functional-conversion{raise-control-flow=true},"
      "quant-convert-fake-quant-to-qdq),"
      "tf-xla-call-module-deserialization,stablehlo-xla-call-module-to-call,"
      "func.func(stablehlo-legalize-composite-to-call),tf-functional-control-flow-to-regions,"
      "quant-inline{compiled-layers},quant-sink-constants,"
      "tf-shape-inference{require-versions=false},symbol-dce");
}

static bool prepare(qo_builder *b, MlirOperation module) {
  // What is read from one list may be the items of the next.
  while (qo_lists_to_tensors(b, module))
    if (!qo_run_pipeline(b, module, "tf-shape-inference{require-versions=false}")) return false;
  qo_variables_to_tfl(b, module);
  if (!qo_run_pipeline(b, module, "func.func(quant-widen-floats)") ||
      !qo_apply_patterns(b, module, QO_PATTERN_SETS(qo_search_to_tfl_patterns), QO_ONE_WALK))
    return false;
  if (HAS(b, module, "tf") &&
      !qo_run_pipeline(b, module, "func.func(quant-prepare-lifting{dilated extended})"))
    return false;
  return !HAS(b, module, "stablehlo") ||
         qo_run_pipeline(b, module,
                         "func.func(stablehlo-remove-sharding-custom-call),"
                         "stablehlo-prepare-lifting{extended},stablehlo-process-nchw-tensor");
}

static bool convert(qo_builder *b, MlirOperation module) {
  if (!qo_apply_patterns(b, module, patterns, QO_TOP_DOWN | QO_NO_FOLDING)) return false;
  QO_FOR_EACH_OF(func, qo_collect(b->arena, module, QO_FUNC))
    if (!QO_IS_NULL(qo_straight_body(func))) qo_func_update_type(b, func);
  return qo_run_pipeline(b, module, "func.func(cse,tfl-optimize,cse)");
}

static bool run(qo_builder *b, MlirOperation module) {
  if (!HAS(b, module, "tf", "tf_executor", "stablehlo", "chlo", "vhlo")) return true;
  qo_load_dialect(b->context, "tfl");
  qo_load_dialect(b->context, "shape");
  if (!import(b, module)) return false;
  bool is_quantized = qo_quantized_types_to_pairs(b, module);
  if (is_quantized) qo_note_loss();
  if (!prepare(b, module) || !convert(b, module)) return false;
  // Only now, since an op such as Erf may have been part of an activation.
  if (HAS(b, module, "tf", "chlo") &&
      !(qo_run_pipeline(b, module, "tf-stablehlo,func.func(chlo-legalize-to-stablehlo)") &&
        convert(b, module)))
    return false;
  return !is_quantized || !qo_option_bool(b->options, "quantize") ||
         qo_run_pipeline(b, module, "tfl-mark-layers{method=qat},tfl-quantize{method=qat}");
}

const qo_pass_def qo_convert_to_tfl_pass = {
    .name = "quant-convert-to-tfl",
    .summary = "Turn a TF or StableHLO model into LiteRT's builtin ops",
    .description =
        "`--emit=tflite` runs it. It inlines calls, folds batch norms, computes 16-bit floats in "
        "f32, converts each op, and ends with `-tfl-optimize`. A TF op without a builtin of its "
        "own goes through `-tf-stablehlo`. An op that has none either way stays, and `--explain` "
        "says why. A module of `tfl` ops is left as it is. See "
        "[Writing a .tflite](model-files.md#writing-a-tflite-from-tf-or-stablehlo).\n\n"
        "A quantized model gets LiteRT's kernels, which round ties away from zero and scale in "
        "fixed point, so a result may move by a step. The verifier then takes the pass as lossy.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS({"quantize", QO_OPTION_BOOL, "true",
                           "If not, a quantized model stays float ops between pairs of casts"}),
    .patterns = patterns,
    .run = run,
    .spelling = "stablehlo",
};
