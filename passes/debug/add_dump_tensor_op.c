// Makes each quantizable layer write its result to a file, for comparing float and quantized runs.
#include "dialects/quantfork/casts.h"
#include "lib/formats/dump.h"
#include "passes/debug/dump_op.h"
#include "passes/quantize/plan.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

// TensorFlow has no names for StableHLO layers, and puts the composite's where the function's goes.
static qo_unit dumped_unit(MlirOperation call) {
  qo_unit unit = qo_layer_unit(call);
  if (!qo_is(call, "tf.XlaCallModule")) return unit;
  unit.func_name = qo_layer_function_name(call);
  if (!qo_loc_name(qo_loc(call))) unit.node_name = "_empty_node";
  return unit;
}

static MlirOperation build_dump(qo_builder *b, MlirValue value, MlirOperation call,
                                const char *file_name) {
  return qo_create_dump(b, value, qo_layer_function_name(call), file_name, dumped_unit(call));
}

// A copy of the call that is not quantizable. It gets its own composite, since quantizing a layer
// rewrites that.
static MlirValue build_float_twin(qo_builder *b, MlirOperation call) {
  MlirOperation twin = qo_clone(b, call, NULL);
  qo_set_quantizable(b, twin, false);
  qo_restore_float_operands(b, twin);
  if (!QO_IS_NULL(qo_layer_function(b, call)))
    qo_call_own_composite(b, twin, qo_arena_printf(b->arena, "%s_0", qo_layer_function_name(call)));
  qo_insert_after(b, twin);
  return qo_result(twin, 0);
}

// y = layer(x) -> y = layer(x); DumpTensor(y)
// Per layer, followed by z = float_layer(x); DumpTensor(z)
static bool dump_layer(qo_builder *b, MlirOperation call) {
  if (!qo_is_lifted_call(call) || !qo_is_quantizable(call)) return false;
  if (qo_result_count(call) != 1) return qo_decline(b, "only a layer with one result is dumped");
  // In a calibrated model, a result that is rounded is so by the stats op after it.
  MlirOperation stats = qo_only_user(qo_result(call, 0));
  bool has_range = qo_is(stats, QO_STATS) && !qo_has_attr(call, QO_FLOAT_RESULT_ATTR);
  MlirValue result = qo_result(has_range ? stats : call, 0);
  if (qo_has_user(result, "tf.DumpTensor")) return false;

  bool whole_model = qo_option_is(b->options, "debugger_type", "whole_model");
  bool passes_float_on = qo_option_is(b->options, "debugger_type", "float_per_layer");
  qo_insert_after(b, qo_def(result));
  MlirOperation dump =
      build_dump(b, result, call, whole_model ? QO_UNQUANTIZED_DUMP_FILE : QO_QUANTIZED_DUMP_FILE);
  if (!passes_float_on && !qo_option_is(b->options, "debugger_type", "int_per_layer")) return true;

  MlirValue reference = build_float_twin(b, call);
  build_dump(b, reference, call, QO_UNQUANTIZED_DUMP_FILE);
  if (!passes_float_on) return true;
  if (has_range) reference = qo_result(qo_rebuild(b, stats, QO_NO_TYPES, QO_VALUES(reference)), 0);
  qo_replace_uses_except(b, result, reference, dump);
  return true;
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(dump_layer, "tf.PartitionedCall", "tf.XlaCallModule")), NULL};

static void warn_if_not_lifted(qo_builder *b, MlirOperation module) {
  MlirOperation product = {0};
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = ops.count - 1; i >= 0; --i) {
    if (qo_is_lifted_call(ops.at[i]) || qo_is_quantized_name(qo_layer_function_name(ops.at[i])))
      return;
    if (qo_role_of(ops.at[i]) == QO_ROLE_WEIGHTED) product = ops.at[i];
  }
  if (QO_IS_NULL(product)) return;
  qo_diagnose(MlirDiagnosticWarning, qo_loc(product),
              "nothing is dumped, since no layer such as this %s is lifted; run %s first",
              qo_name(product),
              qo_in_dialect(product, "tf")
                  ? "-quant-add-quantization-unit-loc -quant-prepare-lifting "
                    "-quant-lift-quantizable-spots-as-functions"
                  : "-stablehlo-prepare-lifting -stablehlo-lift-quantizable-spots-as-functions");
}

static void dump_results(qo_builder *b, MlirOperation func, int64_t *count) {
  MlirOperation end = qo_last_op(qo_straight_body(func));
  for (int64_t i = 0; i < qo_operand_count(end); ++i) {
    MlirValue result = qo_operand(end, i);
    if (!qo_is_tensor(qo_type(result)) || !qo_is_float(qo_type(result))) continue;
    qo_insert_before(b, end);
    qo_create_dump(b, result,
                   qo_arena_printf(b->arena, QO_RESULT_FOLDER_PREFIX "%" PRId64, (*count)++),
                   QO_UNQUANTIZED_DUMP_FILE,
                   (qo_unit){.func_name = qo_symbol_name(func),
                             .node_name = qo_arena_printf(b->arena, "result %" PRId64, i)});
  }
}

static bool run(qo_builder *b, MlirOperation module) {
  warn_if_not_lifted(b, module);
  if (!qo_apply_patterns(b, module, patterns, 0)) return false;
  if (!qo_option_bool(b->options, "results") ||
      !qo_option_is(b->options, "debugger_type", "whole_model"))
    return true;
  int64_t count = 0;
  QO_FOR_EACH_OP(op, qo_block(module, 0))
    if (qo_is(op, QO_FUNC) && qo_is_public(op)) dump_results(b, op, &count);
  return true;
}

const qo_pass_def qo_add_dump_tensor_op_pass = {
    .name = "quant-add-dump-tensor-op",
    .summary = "Add a tf.DumpTensor after each quantizable layer",
    .description =
        "Each quantizable lifted `tf.PartitionedCall` or `tf.XlaCallModule` dumps its result into "
        "the folder `log_dir_path/COMPOSITE`.\n\n"
        "- `whole_model`: one dump, `unquantized_tensor_data.pb`. Rename it with "
        "`-quant-rename-dump-to-quantized` in the copy of the model that is quantized.\n"
        "- `int_per_layer`: a float twin of the layer runs beside it, and both are dumped. The "
        "next layer gets the quantized result, so errors add up.\n"
        "- `float_per_layer`: the same, but the next layer gets the float result, so each dump "
        "shows the error of one layer.\n\n"
        "Without `debugger_type` there is one dump, `quantized_tensor_data.pb`. The `node_name` is "
        "that of the quantization unit in the call's location, else the name in that location, "
        "else the composite's name (`_empty_node` for StableHLO).",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options =
        QO_OPTIONS({"debugger_type", QO_OPTION_CHOICE, NULL, "What the dumps compare",
                    QO_NAMES("whole_model", "int_per_layer", "float_per_layer")},
                   {"log_dir_path", QO_OPTION_STRING, "/tmp/dumps",
                    "The folder that holds one folder for each layer"},
                   {"results", QO_OPTION_BOOL, "false",
                    "With whole_model, also dump the float results of the public functions"}),
    .patterns = patterns,
    .run = run,
};
