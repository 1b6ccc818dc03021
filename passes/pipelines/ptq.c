// The pipeline from a float model to a quantized one.
//
// It is laid out before the module is seen. So where the op set is left to the input, it holds the
// passes of both dialects, and those of the other one find nothing to do.
#include "lib/formats/proto.h"
#include "passes/pipelines/ptq_settings.h"
#include "passes/quantize/calibration_methods.h"
#include "quant-opt/pass.h"

#include <stdio.h>

typedef struct {
  qo_arena *arena;
  const qo_options *options;
  qo_ptq_settings settings;
  bool has_tf, has_stablehlo; // Whose passes it holds.
  const char *op_set;         // For the TF passes.
  qo_string text;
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

static const char *truth(bool value) { return value ? "true" : "false"; }

static const char *unless_zero(pipeline *p, double value) {
  return value != 0 ? qo_arena_printf(p->arena, "%.9g", value) : "";
}

static bool is_per_channel(const pipeline *p, bool by_default) {
  const Qo__QuantizationOptions *options = p->settings.options;
  return options->has_enable_per_channel_quantization_case
             ? options->enable_per_channel_quantization
             : by_default;
}

static bool quantizes_activations(const pipeline *p) {
  return p->settings.method == QO_PTQ_STATIC_RANGE || p->settings.method == QO_PTQ_QAT;
}

static const char *tf_method(const pipeline *p) {
  return quantizes_activations(p) ? "ptq" : QO_PTQ_METHODS[p->settings.method];
}

static const char *options_text(pipeline *p) {
  return qo_proto_print_line(p->arena, &p->settings.options->base);
}

//===--- Stages -------------------------------------------------------------------------------===//

static void add_inlining(pipeline *p) {
  add(p, "quant-inline,quant-sink-constants,tf-shape-inference{require-versions=false}");
}

// Before any pass has changed the model.
static void add_bookkeeping(pipeline *p) {
  if (qo_option_is_set(p->options, "calibration") || qo_option_is_set(p->options, "options"))
    add(p, PASS(p, "quant-protect-inputs", "data", qo_option_string(p->options, "calibration"),
                "options", qo_option_string(p->options, "options")));
  if (p->settings.method == QO_PTQ_STATIC_RANGE && *p->settings.calibration->calibration_data_dir)
    add(p, "quant-fingerprint-model");
}

// To one function of plain ops.
static void add_import(pipeline *p) {
  if (p->has_stablehlo) add(p, "stablehlo-deserialize,stablehlo-select-platform");
  add_on_functions(
      p, "tf-executor-graph-pruning,tf-executor-to-functional-conversion{raise-control-flow=true},"
         "quant-add-quantization-unit-loc");
  if (p->settings.method == QO_PTQ_QAT) add_on_functions(p, "quant-convert-fake-quant-to-qdq");
  if (!p->has_tf) add(p, "tf-xla-call-module-deserialization,stablehlo-xla-call-module-to-call");
  add_inlining(p);
}

static void add_tf_lifting(pipeline *p) {
  if (p->settings.options->op_set == QO__OP_SET__XLA)
    add_on_functions(p, "quant-convert-tf-xla-op-to-tf-op");
  add_on_functions(p, PASS(p, "quant-prepare-lifting", "target-opset", p->op_set));
  if (quantizes_activations(p))
    add(p, PASS(p, "quant-lift-quantizable-spots-as-functions", "target-opset", p->op_set,
                "options-text", options_text(p)));
  else
    add(p, PASS(p, "quant-lift-quantizable-spots-as-functions-drq", "target-opset", p->op_set,
                "quantization-method", tf_method(p), "options-text", options_text(p)));
}

// TensorFlow's presets, then the user's specs, which override them.
static const char *stablehlo_specs(pipeline *p) {
  static const char spec[] =
      "specs { matcher { function_name { regex: \"%s\" } } method { %s { %s} } } ";
  const char *method = quantizes_activations(p) ? "static_range_ptq" : "weight_only_ptq";
  // With static ranges, `dimension_specs` also asks for symmetric weights, which integer kernels
  // need; the quantizing pass then decides on the number of scales.
  const char *weights = quantizes_activations(p) || is_per_channel(p, true)
                            ? "input_quantized_types { key: 1 value { dimension_specs {} } } "
                            : "input_quantized_types { key: 1 value { per_tensor {} } } ";
  qo_string text = {0};
  if (quantizes_activations(p))
    qo_string_printf(p->arena, &text, spec, p->settings.quantizes_adds ? ".*" : ".*gather.*",
                     method, "");
  qo_string_printf(p->arena, &text, spec, "composite_(conv|dot_general).*", method, weights);
  if (p->settings.specs)
    qo_string_printf(p->arena, &text, "%s",
                     qo_proto_print_line(p->arena, &p->settings.specs->base));
  return text.text;
}

static void add_stablehlo_lifting(pipeline *p) {
  if (!p->has_tf) add(p, "func.func(quant-prepare-lifting),tf-stablehlo");
  add_on_functions(p, "stablehlo-remove-sharding-custom-call");
  add(p, "stablehlo-prepare-lifting,stablehlo-process-nchw-tensor");
  add(p, PASS(p, "stablehlo-lift-quantizable-spots-as-functions", "specs-text", stablehlo_specs(p),
              "options-text", options_text(p)));
}

static void add_calibration(pipeline *p) {
  if (p->settings.method != QO_PTQ_STATIC_RANGE) return;
  const Qo__CalibrationOptions *how = p->settings.calibration;
  const Qo__CalibrationParameters *parameters = how->calibration_parameters;
  add(p, PASS(p, "quant-insert-custom-aggregation-ops", "calibration-method",
              how->calibration_method ? QO_CALIBRATION_METHODS[how->calibration_method - 1] : "",
              "num-bins", unless_zero(p, parameters->num_bins), "min-percentile",
              unless_zero(p, parameters->min_percentile), "max-percentile",
              unless_zero(p, parameters->max_percentile)));
  add(p, PASS(p, "quant-calibrate", "data", qo_option_string(p->options, "calibration"), "entry",
              qo_option_string(p->options, "entry"), "statistics", how->calibration_data_dir,
              "force", truth(how->force_regenerate_calibration_data)));
}

static void add_quantizing(pipeline *p, bool prints_summary) {
  const char *only_with_layers = truth(p->has_tf && p->has_stablehlo);
  if (p->settings.method == QO_PTQ_STATIC_RANGE)
    add_on_functions(p, "quant-convert-tf-custom-aggregator-op-to-quant-stats");
  if (p->has_stablehlo)
    add(p, PASS(p, "stablehlo-quantize-composite-functions", "enable-per-channel-quantized-weight",
                truth(is_per_channel(p, true)), "merge-fusion-with-dequantize",
                truth(p->settings.merges_dequantize), "only-with-layers", only_with_layers,
                "print-summary", truth(prints_summary)));
  if (p->has_tf)
    add(p, PASS(p, "quant-quantize-composite-functions", "quantization-method", tf_method(p),
                "target-opset", p->op_set, "enable-per-channel-quantization",
                truth(is_per_channel(p, false)), "only-with-layers", only_with_layers,
                "print-summary", truth(prints_summary)));
  add(p, "symbol-dce");
}

static void add_search(pipeline *p) {
  pipeline calibration = *p, trial = *p;
  calibration.text = trial.text = (qo_string){0};
  add_calibration(&calibration);
  add_quantizing(&trial, false);
  add(p,
      PASS(p, "quant-keep-sensitive-layers", "min-sqnr", qo_option_string(p->options, "min-sqnr"),
           "data", qo_option_string(p->options, "calibration"), "entry",
           qo_option_string(p->options, "entry"), "calibrate",
           calibration.text.text ? calibration.text.text : "", "quantize", trial.text.text,
           "options-text", options_text(p), "save-options",
           qo_option_string(p->options, "save-options")));
}

static void add_dumps(pipeline *p) {
  const Qo__DebuggerConfig *debugger = p->settings.debugger;
  if (!debugger->debugger_type) return;
  add(p, PASS(p, "quant-add-dump-tensor-op", "debugger_type",
              QO_PTQ_DEBUGGERS[debugger->debugger_type - 1], "log_dir_path",
              *debugger->log_dir_path ? debugger->log_dir_path : "dumps"));
  if (debugger->debugger_type != QO__DEBUGGER_TYPE__DEBUGGER_TYPE_WHOLE_MODEL) return;
  add(p, "quant-fingerprint-model{for=dumps}");
  if (*debugger->unquantized_dump_model_path)
    add(p, PASS(p, "quant-write-module", "path", debugger->unquantized_dump_model_path));
  else
    fputs("warning: -quant-ptq: whole_model compares the quantized model with a float twin, which "
          "is written only with unquantized_dump_model_path=FILE\n",
          stderr);
  add(p, "quant-rename-dump-to-quantized");
}

static void add_lowering(pipeline *p) {
  if (p->settings.options->op_set == QO__OP_SET__XLA) {
    add_inlining(p);
    add_on_functions(p, "quant-replace-cast-hacks-with-tf-xla-ops,cse,quant-optimize");
  }
  if (p->settings.unpacks)
    add(p, "quant-inline,func.func(stablehlo-legalize-quant-to-math{all-ops=true},"
           "chlo-legalize-to-stablehlo,cse)");
}

//===--- The whole ----------------------------------------------------------------------------===//

static bool check(const pipeline *p, qo_error *error) {
  const qo_ptq_settings *s = &p->settings;
  bool has_data = qo_option_is_set(p->options, "calibration");
  if (s->method == QO_PTQ_STATIC_RANGE && !has_data && !*s->calibration->calibration_data_dir)
    return qo_fail(error, "static ranges need calibration=DATA.npy, or saved statistics=DIR; "
                          "method=weight_only and method=drq need neither");
  if (qo_option_is_set(p->options, "min-sqnr") && !has_data)
    return qo_fail(error, "min-sqnr needs calibration=DATA.npy to measure on");
  if (qo_option_is_set(p->options, "save-options") && !qo_option_is_set(p->options, "min-sqnr"))
    return qo_fail(error, "save-options saves the choice of min-sqnr, which is not set");
  if (s->method == QO_PTQ_DRQ && s->options->op_set == QO__OP_SET__STABLEHLO)
    return qo_fail(error, "op set STABLEHLO has no dynamic ranges; take method=weight_only");
  if (qo_option_bool(p->options, "unpack-quantized-types") && !p->has_stablehlo)
    return qo_fail(error, "unpack-quantized-types is for op set STABLEHLO");
  const Qo__DebuggerConfig *debugger = s->debugger;
  if (*debugger->unquantized_dump_model_path &&
      debugger->debugger_type != QO__DEBUGGER_TYPE__DEBUGGER_TYPE_WHOLE_MODEL)
    return qo_fail(error, "unquantized_dump_model_path is for debugger_type=whole_model");
  return debugger->debugger_type || !*debugger->log_dir_path ||
         qo_fail(error, "log_dir_path needs a debugger_type");
}

static bool expand(qo_arena *arena, const qo_options *options, qo_string *out_pipeline,
                   qo_error *error) {
  pipeline p = {.arena = arena, .options = options};
  if (!qo_ptq_read_settings(arena, options, &p.settings, error)) return false;
  Qo__OpSet op_set = p.settings.options->op_set;
  p.has_tf = op_set != QO__OP_SET__STABLEHLO;
  p.has_stablehlo = !p.has_tf || (!op_set && p.settings.method != QO_PTQ_DRQ);
  p.op_set = op_set ? QO_PTQ_OP_SETS[op_set - 1] : "TF";
  p.settings.unpacks &= p.has_stablehlo;
  if (!check(&p, error)) return false;

  add_bookkeeping(&p);
  add_import(&p);
  if (p.has_tf) add_tf_lifting(&p);
  if (p.has_stablehlo) add_stablehlo_lifting(&p);
  if (qo_option_is_set(options, "min-sqnr")) add_search(&p);
  add_dumps(&p);
  add_calibration(&p);
  add_quantizing(&p, true);
  add_lowering(&p);
  *out_pipeline = p.text;
  return true;
}

const qo_pass_def qo_ptq_pass = {
    .name = "quant-ptq",
    .summary = "Quantize a TF or StableHLO model",
    .description =
        "From a float module, functional or in islands, to a quantized one. "
        "`--dump-pass-pipeline` shows its passes, and [Quantizing a model](quantizing.md) "
        "explains it. An option that is set here overrides the file.",
    .options = QO_OPTIONS(
        {"calibration", QO_OPTION_LIST, NULL,
         "The samples: a .npy file or a folder of them for each argument, or one .npz"},
        {"calibration-method", QO_OPTION_CHOICE, NULL, "How ranges are found; by default MIN_MAX",
         QO_CALIBRATION_METHODS},
        {"statistics", QO_OPTION_STRING, NULL,
         "A folder to save statistics in and reuse them from"},
        {"force", QO_OPTION_BOOL, NULL, "Calibrate anew, even where statistics are saved"},
        {"entry", QO_OPTION_STRING, NULL,
         "The function to run, unless it is @main or the only public one"},
        {"method", QO_OPTION_CHOICE, NULL,
         "Ranges from calibration (the default), at run time, none, or from FakeQuant ops",
         QO_PTQ_METHODS},
        {"target-opset", QO_OPTION_CHOICE, NULL,
         "The ops of the result; by default TF for TF input and STABLEHLO for StableHLO",
         QO_PTQ_OP_SETS},
        {"enable-per-channel-quantization", QO_OPTION_BOOL, NULL,
         "A scale for each output channel of the weights; the default for STABLEHLO only"},
        {"options", QO_OPTION_STRING, NULL,
         "A file with QuantizationOptions or a QuantizationConfig as a text proto"},
        {"debugger_type", QO_OPTION_CHOICE, NULL, "Add dumps for quant-diff", QO_PTQ_DEBUGGERS},
        {"log_dir_path", QO_OPTION_STRING, NULL, "The folder of those dumps; by default ./dumps"},
        {"unquantized_dump_model_path", QO_OPTION_STRING, NULL,
         "With whole_model, the file for the float twin"},
        {"min-sqnr", QO_OPTION_FLOAT, NULL,
         "Keep few layers in float, such that the outputs reach this many dB"},
        {"save-options", QO_OPTION_STRING, NULL, "A file for the options that repeat that choice"},
        {"unpack-quantized-types", QO_OPTION_BOOL, NULL,
         "For STABLEHLO, end in plain integer arithmetic"}),
    .expand = expand,
    .prints_locations = true,
};
