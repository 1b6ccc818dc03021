// From a float model to a quantized one. It looks at the module, and has other passes change it.
#include "dialects/tfr/library.h"
#include "lib/exec/dataset.h"
#include "lib/ir/files.h"
#include "passes/normalize/freeze_arguments.h"
#include "passes/pipelines/ptq_report.h"
#include "passes/pipelines/ptq_settings.h"
#include "passes/pipelines/ptq_tflite.h"
#include "passes/quantize/calibration_points.h"
#include "passes/quantize/layer.h"
#include "passes/quantize/proto_option.h"
#include "passes/quantize/saved_statistics.h"
#include "passes/quantize/summary.h"
#include "passes/quantize/topics.h"
#include "passes/tfl/kernels.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

typedef struct {
  qo_builder *b;
  qo_arena *arena;
  const qo_options *options;
  MlirOperation module;
  qo_ptq_settings settings;
  bool has_tf, has_stablehlo; // Whose layers it quantizes.
  bool is_tflite;             // Then it has neither, and its layers are in place.
  bool normalizes;            // Unless saved statistics number the layers as they are without that.
  const char *op_set;         // For the TF passes.
  qo_shared_topics *shared;
  qo_string text; // The passes that are yet to run.
} pipeline;

// `options` alternates names and values. An option whose value is empty is left out.
static const char *pass(pipeline *p, const char *name, const char *const *options) {
  qo_string text = {0};
  for (; *options; options += 2)
    if (*options[1]) qo_pipeline_option(p->arena, &text, options[0], options[1]);
  return text.text ? qo_arena_printf(p->arena, "%s{%s}", name, text.text + 1) : name;
}
#define PASS(p, name, ...) pass(p, name, QO_NAMES(__VA_ARGS__))

static void add(pipeline *p, const char *passes) {
  qo_string_printf(p->arena, &p->text, "%s%s", p->text.length ? "," : "", passes);
}

static void add_on_functions(pipeline *p, const char *passes) {
  add(p, qo_arena_printf(p->arena, "func.func(%s)", passes));
}

static bool run_added(pipeline *p) {
  const char *passes = p->text.text;
  p->text = (qo_string){0};
  return !passes || qo_run_pipeline(p->b, p->module, passes);
}

static const char *truth(bool value) { return value ? "true" : "false"; }

static const char *unless_zero(pipeline *p, double value) {
  return value != 0 ? qo_arena_printf(p->arena, "%.9g", value) : "";
}

static const char *tf_method(const pipeline *p) {
  return qo_ptq_quantizes_activations(&p->settings) ? "ptq" : QO_PTQ_METHODS[p->settings.method];
}

//===--- Stages -------------------------------------------------------------------------------===//

static void add_inlining(pipeline *p) {
  add(p, p->normalizes ? "quant-inline{compiled-layers},quant-sink-constants" : "quant-inline");
  add(p, "tf-shape-inference{require-versions=false}");
}

static bool has_op(pipeline *p, bool (*is_wanted)(MlirOperation op)) {
  qo_ops ops = qo_collect(p->arena, p->module, NULL);
  for (int64_t i = 0; i < ops.count; ++i)
    if (is_wanted(ops.at[i])) return true;
  return false;
}

static bool is_function_with_body(MlirOperation op) {
  return qo_is(op, "vhlo.func_v1") || (qo_is(op, QO_FUNC) && !QO_IS_NULL(qo_block(op, 0)));
}
static bool is_tf(MlirOperation op) { return qo_in_dialect(op, "tf"); }
static bool is_tf_layer(MlirOperation op) {
  return is_tf(op) && qo_role_has_weights(qo_role_of(op));
}
static bool is_stablehlo(MlirOperation op) { return qo_in_dialect(op, "stablehlo"); }
static bool is_xla_call(MlirOperation op) { return qo_is_call_of_kind(op, QO_XLA_CALL); }

static bool is_narrow_layer(MlirOperation op) {
  MlirType weights = qo_operand_type(op, qo_describe(op).weights);
  return qo_role_has_weights(qo_role_of(op)) && qo_is_float(weights) && qo_bit_width(weights) == 16;
}

// The arguments stay until the data has been read for the last time.
static void add_freezing(pipeline *p, bool keeps_signature) {
  if (!qo_option_bool(p->options, "freeze")) return;
  add(p, PASS(p, "quant-freeze-arguments", "data", qo_option_string(p->options, "calibration"),
              "entry", qo_option_string(p->options, "entry"), "keep-signature",
              truth(keeps_signature)));
}

static bool suggest_freezing(pipeline *p) {
  int64_t count = qo_count_freezable_layers(p->b, p->module, qo_option_string(p->options, "entry"),
                                            qo_option_list(p->options, "calibration"));
  if (count > 0)
    qo_diagnose(MlirDiagnosticRemark, mlirLocationUnknownGet(p->b->context),
                "the weights of %" PRId64 " layer%s are arguments, so they are not stored in 8 "
                "bits; freeze=true makes constants of their arrays in calibration=",
                count, count == 1 ? "" : "s");
  return count >= 0;
}

// To one function of plain ops.
static bool import(pipeline *p) {
  const char *statistics = p->settings.calibration->calibration_data_dir;
  bool has_statistics = p->settings.method == QO_PTQ_STATIC_RANGE && *statistics;
  p->normalizes = !has_statistics || qo_option_is_set(p->options, "calibration") ||
                  qo_saved_layers_are_normalized(p->b, statistics);
  if (qo_option_bool(p->options, "freeze")) add(p, "stablehlo-deserialize");
  add_freezing(p, true);
  if (has_statistics) add(p, "quant-fingerprint-model");
  add(p, "stablehlo-deserialize,stablehlo-select-platform");
  add_on_functions(
      p, "tf-executor-graph-pruning,tf-executor-to-functional-conversion{raise-control-flow=true}");
  if (qo_has_composite_definitions(p->b->context)) add(p, "quant-expand-composite-ops");
  p->is_tflite = qo_ptq_targets_tflite(p->b, p->module, &p->settings);
  if (p->is_tflite) {
    add(p, qo_ptq_tflite_preparing());
    return run_added(p) && suggest_freezing(p);
  }
  // Before anything folds the FakeQuant op of a weight, and so loses the scales it was trained for.
  if (p->settings.method == QO_PTQ_QAT) add_on_functions(p, "quant-convert-fake-quant-to-qdq");
  add_on_functions(p, "quant-add-quantization-unit-loc");
  if (!run_added(p)) return false;

  // Left to itself, each dialect's layers stay in that dialect.
  Qo__OpSet *op_set = &p->settings.options->op_set;
  bool has_stablehlo = has_op(p, is_stablehlo) || has_op(p, is_xla_call);
  if (!*op_set && !has_op(p, is_tf_layer) && (has_stablehlo || !has_op(p, is_tf)))
    *op_set = QO__OP_SET__STABLEHLO;
  // Only its types hold 4 bits and blocks.
  if (!*op_set &&
      (qo_ptq_widths(&p->settings).has_narrow || qo_option_is_set(p->options, "max-size")))
    *op_set = QO__OP_SET__STABLEHLO;
  p->has_tf = *op_set != QO__OP_SET__STABLEHLO;
  p->has_stablehlo = !p->has_tf || (!*op_set && has_stablehlo);
  p->op_set = *op_set ? QO_PTQ_OP_SETS[*op_set - 1] : "TF";
  if (!p->has_tf) add(p, "tf-xla-call-module-deserialization,stablehlo-xla-call-module-to-call");
  add_inlining(p);
  if (!run_added(p) || !suggest_freezing(p)) return false;
  // StableHLO's weights alone can be quantized in any float type.
  if (p->normalizes && (p->has_tf || qo_ptq_quantizes_activations(&p->settings)) &&
      has_op(p, is_narrow_layer))
    add_on_functions(p, "quant-widen-floats");
  return true;
}

static void add_tf_preparing(pipeline *p, const char *op_set) {
  add_on_functions(p, PASS(p, "quant-prepare-lifting", "target-opset", op_set, "dilated",
                           truth(p->normalizes), "extended", truth(p->normalizes)));
}

static void add_stablehlo_preparing(pipeline *p) {
  if (!p->has_tf && has_op(p, is_tf)) {
    add_tf_preparing(p, "TF");
    add(p, "tf-stablehlo");
  }
  add_on_functions(p, "stablehlo-remove-sharding-custom-call");
  if (p->normalizes)
    add(p, "stablehlo-prepare-lifting{extended},func.func(stablehlo-normalize-layers)");
  add(p, PASS(p, "stablehlo-prepare-lifting", "extended", truth(p->normalizes)));
  add(p, "stablehlo-process-nchw-tensor");
}

static void add_preparing(pipeline *p) {
  if (p->is_tflite) return;
  if (p->settings.options->op_set == QO__OP_SET__XLA)
    add_on_functions(p, "quant-convert-tf-xla-op-to-tf-op");
  if (p->has_tf && p->normalizes)
    add_on_functions(p, PASS(p, "quant-normalize-layers", "target-opset", p->op_set));
  if (p->has_tf) add_tf_preparing(p, p->op_set);
  if (p->has_stablehlo) add_stablehlo_preparing(p);
  if (p->normalizes && qo_ptq_is_per_channel(&p->settings))
    add_on_functions(p, "quant-balance-stacks");
}

static void add_lifting(pipeline *p) {
  if (p->is_tflite) add(p, qo_ptq_tflite_marking(p->b, &p->settings));
  if (p->has_tf && qo_ptq_quantizes_activations(&p->settings))
    add(p, PASS(p, "quant-lift-quantizable-spots-as-functions", "target-opset", p->op_set));
  else if (p->has_tf)
    add(p, PASS(p, "quant-lift-quantizable-spots-as-functions-drq", "target-opset", p->op_set,
                "quantization-method", tf_method(p), "all-ops", "true"));
  if (p->has_stablehlo) add(p, "stablehlo-lift-quantizable-spots-as-functions");
}

// A pass that runs the model on the user's data.
#define WITH_DATA(p, name, ...)                                                                    \
  PASS(p, name, "data", qo_option_string((p)->options, "calibration"), "entry",                    \
       qo_option_string((p)->options, "entry"), __VA_ARGS__)

static void add_calibration(pipeline *p, const char *folder) {
  if (p->settings.method != QO_PTQ_STATIC_RANGE) return;
  const Qo__CalibrationOptions *how = p->settings.calibration;
  const Qo__CalibrationParameters *parameters = how->calibration_parameters;
  add(p,
      WITH_DATA(p, "quant-calibrate", "calibration-method",
                how->calibration_method ? QO_CALIBRATION_METHODS[how->calibration_method - 1] : "",
                "num-bins", unless_zero(p, parameters->num_bins), "min-percentile",
                unless_zero(p, parameters->min_percentile), "max-percentile",
                unless_zero(p, parameters->max_percentile), "statistics", folder, "normalized",
                truth(p->normalizes), "force", truth(how->force_regenerate_calibration_data)));
}

// Saved statistics also serve runs without data, which cannot equalize. So they are those of the
// model as it is before that.
static bool save_statistics_of_copy(pipeline *p, const char *folder) {
  pipeline copy = *p;
  add_lifting(&copy);
  add_calibration(&copy, folder);
  MlirOperation module = mlirOperationClone(p->module);
  qo_builder *outside = qo_builder_create(p->b->context);
  bool ok = qo_run_pipeline(outside, module, copy.text.text);
  qo_builder_destroy(outside);
  mlirOperationDestroy(module);
  qo_take_model_fingerprint(p->b, p->module);
  return ok;
}

// In LiteRT an op that has gone to float still reads a rounded result, so that takes a second
// round.
static bool keep_fragile_layers(pipeline *p) {
  for (int round = 0; round < (p->is_tflite ? 2 : 1); ++round) {
    if (p->is_tflite) add(p, WITH_DATA(p, "tfl-place-ranges", NULL));
    if (!run_added(p)) return false;
    int64_t before = qo_quantized_layers(p->b, p->module).count;
    add(p, WITH_DATA(p, "quant-keep-fragile-layers", "before-float", truth(round > 0)));
    if (!run_added(p)) return false;
    if (qo_quantized_layers(p->b, p->module).count == before) break;
  }
  return true;
}

// One run of the float model serves all stages from here on. Returns how many topics outlast
// recovery.
static int64_t share_topics(pipeline *p) {
  const bool *recovers = p->settings.recovers;
  // Where every value is rounded, gradients cost a fifth of the time and gain no accuracy.
  p->shared->weighs_errors = !p->is_tflite;
  qo_share_topic(p->shared, qo_float_results);
  if (p->is_tflite) qo_share_topic(p->shared, qo_tfl_softmax_scores);
  int64_t lasting = p->shared->count;
  if (recovers[QO_CHOOSE_RANGES]) qo_share_topic(p->shared, qo_spread_of_values);
  if (recovers[QO_ROUND]) qo_share_topic(p->shared, qo_moments_of_inputs);
  if (recovers[QO_CORRECT_BIAS]) qo_share_topic(p->shared, qo_means_of_inputs);
  return lasting;
}

static void add_repairing(pipeline *p) {
  const bool *recovers = p->settings.recovers;
  const char *per_channel = truth(qo_ptq_is_per_channel(&p->settings));
  if (recovers[QO_ROUND]) add(p, WITH_DATA(p, "quant-round-weights", "per-channel", per_channel));
  if (recovers[QO_CORRECT_BIAS])
    add(p, WITH_DATA(p, "quant-correct-bias", "per-channel", per_channel));
}

// To lifted layers with their ranges and repairs.
static bool calibrate(pipeline *p) {
  const bool *recovers = p->settings.recovers;
  bool is_static = p->settings.method == QO_PTQ_STATIC_RANGE;
  const char *folder = p->settings.calibration->calibration_data_dir;
  if (recovers[QO_EQUALIZE] && is_static && *folder) {
    if (!run_added(p) || !save_statistics_of_copy(p, folder)) return false;
    folder = "";
  }
  if (recovers[QO_EQUALIZE])
    add(p, WITH_DATA(p, "quant-equalize", "add-products", truth(!p->is_tflite)));
  add_lifting(p);
  qo_widths widths = qo_ptq_widths(&p->settings);
  if (!p->is_tflite && (widths.has_narrow || widths.has_wide)) add(p, "quant-set-precision");
  int64_t lasting_topics = share_topics(p);
  add_calibration(p, folder);
  if (recovers[QO_CHOOSE_RANGES]) add(p, WITH_DATA(p, "quant-choose-ranges", NULL));
  if (is_static && qo_option_is_set(p->options, "calibration") && !keep_fragile_layers(p))
    return false;
  add_repairing(p);
  bool ok = run_added(p);
  qo_forget_topics(p->shared, lasting_topics);
  return ok;
}

static void add_placing(pipeline *p) {
  if (p->settings.method != QO_PTQ_STATIC_RANGE) return;
  if (p->is_tflite)
    add(p, WITH_DATA(p, "tfl-place-ranges", NULL));
  else if (qo_option_bool(p->options, "float-results"))
    add(p, "quant-place-ranges");
}

static void add_quantizing(pipeline *p, bool prints_summary) {
  add(p, p->is_tflite ? qo_ptq_tflite_quantizing(p->b, &p->settings, prints_summary)
                      : "quant-quantize-stacks");
  if (p->has_stablehlo)
    add(p, PASS(p, "stablehlo-quantize-composite-functions", "enable-per-channel-quantized-weight",
                truth(qo_ptq_is_per_channel(&p->settings)), "dynamic-ranges",
                p->settings.method == QO_PTQ_DRQ ? "true" : "", "merge-fusion-with-dequantize",
                truth(p->settings.merges_dequantize), "print-summary",
                truth(prints_summary && !p->has_tf)));
  if (p->has_tf)
    add(p, PASS(p, "quant-quantize-composite-functions", "quantization-method", tf_method(p),
                "target-opset", p->op_set, "enable-per-channel-quantization",
                truth(qo_ptq_is_per_channel(&p->settings)), "per-channel-products", "true",
                "print-summary", truth(prints_summary)));
  add(p, "symbol-dce");
}

static bool holds_16_bits(const pipeline *p) {
  Qo__OpSet op_set = p->settings.options->op_set;
  return op_set != QO__OP_SET__XLA && op_set != QO__OP_SET__UNIFORM_QUANTIZED &&
         p->settings.method != QO_PTQ_QAT && qo_option_bool(p->options, "float-results");
}

// Empty unless the user gave it.
static const char *given(const pipeline *p, const char *name) {
  return qo_option_is_set(p->options, name) ? qo_option_string(p->options, name) : "";
}

static bool searches(const pipeline *p) {
  return qo_option_is_set(p->options, "min-sqnr") || qo_option_is_set(p->options, "max-size");
}

static void add_lowering(pipeline *p) {
  if (p->settings.options->op_set == QO__OP_SET__XLA) {
    add_inlining(p);
    add_on_functions(p, "quant-replace-cast-hacks-with-tf-xla-ops,cse,quant-optimize");
  }
  if (p->settings.unpacks && p->has_stablehlo)
    add(p, "quant-inline,func.func(stablehlo-legalize-quant-to-math{all-ops=true},"
           "chlo-legalize-to-stablehlo,cse)");
  if (!p->has_tf) add_on_functions(p, "stablehlo-pack-weights");
}

// A width that the user has named is the least that a layer gets.
static void add_search(pipeline *p) {
  pipeline trial = *p, recovery = *p;
  trial.text = recovery.text = (qo_string){0};
  add_placing(&trial);
  add_quantizing(&trial, false);
  if (qo_option_is_set(p->options, "max-size")) add_lowering(&trial);
  add_repairing(&recovery);
  qo_precision least = p->settings.precision;
  bool is_wide = holds_16_bits(p), is_static = p->settings.method == QO_PTQ_STATIC_RANGE;
  bool is_narrow = !p->has_tf && p->settings.method != QO_PTQ_QAT &&
                   (least.weight_bits == 4 || !qo_option_is_set(p->options, "weight-bits"));
  bool has_wide_weights = is_wide && !p->is_tflite; // LiteRT has no kernels for them.
  const char *weights = least.weight_bits == 16
                            ? "16"
                            : qo_arena_printf(p->arena, "%s8%s", is_narrow ? "4," : "",
                                              has_wide_weights ? ",16" : "");
  const char *activations = least.activation_bits == 16 ? "16"
                            : is_wide && is_static && !qo_option_is_set(p->options, "max-size")
                                ? "8,16"
                                : "8";
  add(p, WITH_DATA(p, "quant-keep-sensitive-layers", "min-sqnr", given(p, "min-sqnr"), "max-size",
                   given(p, "max-size"), "weight-bits", weights, "activation-bits", activations,
                   "float-results", given(p, "float-results"), "quantize", trial.text.text,
                   "recover", recovery.text.text ? recovery.text.text : "", "save-options",
                   qo_option_string(p->options, "save-options")));
}

static void add_dumps(pipeline *p) {
  const Qo__DebuggerConfig *debugger = p->settings.debugger;
  if (!debugger->debugger_type) return;
  add(p, PASS(p, "quant-add-dump-tensor-op", "debugger_type",
              QO_PTQ_DEBUGGERS[debugger->debugger_type - 1], "log_dir_path",
              *debugger->log_dir_path ? debugger->log_dir_path : "dumps", "results", "true"));
  if (debugger->debugger_type != QO__DEBUGGER_TYPE__DEBUGGER_TYPE_WHOLE_MODEL) return;
  add(p, "quant-fingerprint-model{for=dumps}");
  if (*debugger->unquantized_dump_model_path)
    add(p, PASS(p, "quant-write-module", "path", debugger->unquantized_dump_model_path,
                "float-model", "true", "as-emitted", "true"));
  else
    qo_diagnose(MlirDiagnosticWarning, p->b->loc,
                "whole_model compares the quantized model with a float twin, which "
                "is written only with unquantized_dump_model_path=FILE");
  add(p, "quant-rename-dump-to-quantized");
}

//===--- The whole ----------------------------------------------------------------------------===//

static bool check_widths(const pipeline *p, qo_error *error) {
  const qo_ptq_settings *s = &p->settings;
  qo_widths widths = qo_ptq_widths(s);
  if ((widths.has_narrow || widths.has_wide) && s->method == QO_PTQ_QAT)
    return qo_fail(error, "method=qat takes its widths from the model");
  if (widths.has_narrow && p->has_tf)
    return qo_fail(error, "op set %s cannot hold 4-bit weights or blocks; STABLEHLO can",
                   p->op_set);
  if (widths.has_wide && !p->is_tflite && !qo_option_bool(p->options, "float-results"))
    return qo_fail(error, "layers of 16 bits give floats, which float-results=false forbids");
  if (widths.has_wide && !p->is_tflite && !holds_16_bits(p))
    return qo_fail(error, "op set %s cannot hold 16 bits; TF and STABLEHLO can", p->op_set);
  if (s->precision.activation_bits > 8 && s->method != QO_PTQ_STATIC_RANGE)
    return qo_fail(error, "activation-bits is for method=ptq");
  return s->precision.block_size == 0 || s->method != QO_PTQ_STATIC_RANGE ||
         qo_fail(error, "block-size is for method=weight_only and method=drq, since integers with "
                        "several scales cannot be summed");
}

static bool check(const pipeline *p, qo_error *error) {
  const qo_ptq_settings *s = &p->settings;
  if (!check_widths(p, error) || (p->is_tflite && !qo_ptq_check_tflite(p->b, s, error)))
    return false;
  if (!p->is_tflite && !qo_option_is(p->options, "io-type", "float"))
    return qo_fail(error, "io-type is for --emit=tflite, and for tfl modules");
  bool has_data = qo_option_is_set(p->options, "calibration");
  if (s->method == QO_PTQ_STATIC_RANGE && !has_data && !*s->calibration->calibration_data_dir)
    return qo_fail(error, "static ranges need calibration=DATA.npy, or saved statistics=DIR; "
                          "method=weight_only and method=drq need neither");
  if (searches(p) && !has_data)
    return qo_fail(error, "min-sqnr and max-size need calibration=DATA.npy to measure on");
  if (qo_option_is_set(p->options, "save-options") && !searches(p))
    return qo_fail(error,
                   "save-options saves the choice of min-sqnr or max-size, which are not set");
  if (qo_option_bool(p->options, "unpack-quantized-types") && !p->has_stablehlo)
    return qo_fail(error, "unpack-quantized-types is for op set STABLEHLO");
  const Qo__DebuggerConfig *debugger = s->debugger;
  if (*debugger->unquantized_dump_model_path && qo_option_bool(p->options, "freeze"))
    return qo_fail(error, "a float twin would keep the frozen arguments: run "
                          "-quant-freeze-arguments first, in place of freeze=true");
  if (*debugger->unquantized_dump_model_path &&
      debugger->debugger_type != QO__DEBUGGER_TYPE__DEBUGGER_TYPE_WHOLE_MODEL)
    return qo_fail(error, "unquantized_dump_model_path is for debugger_type=whole_model");
  return debugger->debugger_type || !*debugger->log_dir_path ||
         qo_fail(error, "log_dir_path needs a debugger_type");
}

static bool refuse(pipeline *p, const qo_error *error) {
  return qo_error_at(mlirLocationUnknownGet(p->b->context), "-quant-ptq: %s", error->message);
}

static bool protect_inputs(pipeline *p) {
  const char *options = qo_option_string(p->options, "options");
  if (*options && !qo_add_input_file(p->b->loc, options, "the options")) return false;
  qo_error error;
  return qo_dataset_protect(qo_context_files(p->b->context),
                            qo_option_list(p->options, "calibration"), &error) ||
         qo_error_at(p->b->loc, "%s", error.message);
}

static const char *remedies(const pipeline *p) {
  const char *search = "min-sqnr=DB, or debugger_type=float_per_layer with quant-diff";
  if (qo_option_is_set(p->options, "recover"))
    return qo_arena_printf(p->arena, "leaving out recover=, %s", search);
  return search;
}

static bool quantize_and_report(pipeline *p) {
  qo_held_summary summary = {p->arena};
  QO_SET_STATE(p->b, qo_held_summary, &summary);
  // With float_per_layer the results are the float model's.
  bool measures =
      qo_option_is_set(p->options, "calibration") &&
      p->settings.debugger->debugger_type != QO__DEBUGGER_TYPE__DEBUGGER_TYPE_FLOAT_PER_LAYER;
  MlirOperation planned = mlirOperationClone(p->module);
  add_dumps(p);
  add_quantizing(p, true);
  add_lowering(p);
  bool ok =
      run_added(p) && (!measures || qo_ptq_report_accuracy(p->b, planned, p->module, remedies(p)));
  mlirOperationDestroy(planned);
  if (ok && summary.text.text) qo_print_report(p->b->context, summary.text.text);
  return ok;
}

static bool run_stages(qo_builder *b, MlirOperation module, qo_shared_topics *shared) {
  pipeline p = {
      .b = b, .arena = b->arena, .options = b->options, .module = module, .shared = shared};
  qo_error error;
  if (!qo_ptq_read_settings(b, &p.settings, &error)) return refuse(&p, &error);
  if (!has_op(&p, is_function_with_body))
    return qo_error_at(b->loc, "there is no model to quantize: the input has no function");
  if (!protect_inputs(&p) || !import(&p)) return false;
  if (!check(&p, &error)) return refuse(&p, &error);
  qo_ptq_warn_of_idle_fields(&p.settings);
  const ProtobufCMessage *messages[] = {&p.settings.options->base,
                                        &qo_ptq_specs(b->arena, &p.settings)->base, NULL};
  qo_handed_protos handed = {messages};
  QO_SET_STATE(b, qo_handed_protos, &handed);

  add_preparing(&p);
  if (!calibrate(&p)) return false;
  if (searches(&p)) add_search(&p);
  if (p.settings.debugger->debugger_type && qo_option_is_set(b->options, "calibration"))
    add(&p, WITH_DATA(&p, "quant-rank-layers", "print", "false"));
  add_placing(&p);
  if (!run_added(&p) || !quantize_and_report(&p)) return false;
  add_freezing(&p, false);
  if (qo_ptq_tflite_finishing(b)) add(&p, qo_ptq_tflite_finishing(b));
  return run_added(&p);
}

static bool run(qo_builder *b, MlirOperation module) {
  qo_shared_topics shared = {0};
  QO_SET_STATE(b, qo_shared_topics, &shared);
  bool ok = run_stages(b, module, &shared);
  qo_forget_topics(&shared, 0);
  return ok;
}

const qo_pass_def qo_ptq_pass = {
    .name = "quant-ptq",
    .summary = "Quantize a TF, StableHLO or tfl model",
    .description =
        "From a float module, functional or in islands, to a quantized one. "
        "`-mlir-timing` shows the passes that it runs, and [Quantizing a model](quantizing.md) "
        "explains it. An option that is set here overrides the file.",
    .options = QO_OPTIONS(
        {"calibration", QO_OPTION_LIST, NULL,
         "The samples: a .npy file or a folder of them for each argument, or one .npz"},
        {"calibration-method", QO_OPTION_CHOICE, NULL,
         "How ranges are found; by default MIN_MAX, and then recover=ranges",
         QO_CALIBRATION_METHODS},
        {"activation-bits", QO_OPTION_INT, NULL, "8, the default, or 16"},
        {"weight-bits", QO_OPTION_INT, NULL, "4, 8, the default, or 16"},
        {"block-size", QO_OPTION_INT, NULL,
         "For weight_only and drq, a scale for each block of so many input channels"},
        {"recover", QO_OPTION_LIST, NULL,
         "Some of equalize, ranges, round and bias, or none; with data, all by default"},
        {"float-results", QO_OPTION_BOOL, "true",
         "Round a layer's result only if integer layers are all that read it"},
        {"statistics", QO_OPTION_STRING, NULL,
         "A folder to save statistics in and reuse them from"},
        {"force", QO_OPTION_BOOL, NULL, "Calibrate anew, even where statistics are saved"},
        {"entry", QO_OPTION_STRING, NULL,
         "The function to run, unless it is @main or the only public one"},
        {"freeze", QO_OPTION_BOOL, NULL,
         "Make a constant of each argument whose array in `calibration` has no axis of samples"},
        {"method", QO_OPTION_CHOICE, NULL,
         "Ranges from calibration (the default), at run time, none, or from FakeQuant ops",
         QO_PTQ_METHODS},
        {"target-opset", QO_OPTION_CHOICE, NULL,
         "The ops of the result; by default TF for TF input and STABLEHLO for StableHLO",
         QO_PTQ_OP_SETS},
        {"io-type", QO_OPTION_CHOICE, "float", "For LiteRT, that of float arguments and results",
         QO_NAMES("float", "int8", "int16")},
        {"enable-per-channel-quantization", QO_OPTION_BOOL, NULL,
         "A scale for each output channel of the weights; on by default"},
        {"options", QO_OPTION_STRING, NULL,
         "A file with QuantizationOptions or a QuantizationConfig as a text proto"},
        {"debugger_type", QO_OPTION_CHOICE, NULL, "Add dumps for quant-diff", QO_PTQ_DEBUGGERS},
        {"log_dir_path", QO_OPTION_STRING, NULL, "The folder of those dumps; by default ./dumps"},
        {"unquantized_dump_model_path", QO_OPTION_STRING, NULL,
         "With whole_model, the file for the float twin, in the format of the output"},
        {"min-sqnr", QO_OPTION_FLOAT, NULL,
         "Choose the cheapest widths, or float, with which each result reaches this many dB"},
        {"max-size", QO_OPTION_INT, NULL,
         "Choose the most accurate widths whose bytecode or .tflite file has at most this many "
         "bytes"},
        {"save-options", QO_OPTION_STRING, NULL, "A file for the options that repeat that choice"},
        {"unpack-quantized-types", QO_OPTION_BOOL, NULL,
         "For STABLEHLO, end in plain integer arithmetic"}),
    .anchor = QO_MODULE,
    .promise = QO_LOSSY,
    .run = run,
    .has_stages = true,
    .prints_locations = true,
};
