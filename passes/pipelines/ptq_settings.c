#include "passes/pipelines/ptq_settings.h"

#include "lib/formats/proto.h"
#include "lib/support/file.h"
#include "passes/quantize/selection.h"
#include "passes/spelling/method.h"

#include <stdlib.h>
#include <string.h>

//===--- Fields that are not honoured ---------------------------------------------------------===//

static const char reads_npy[] = "give the data as calibration=FILE.npy";
static const char reads_module[] = "the input is a module, not a SavedModel";

static const struct {
  const char *path, *reason;
} unhonoured[] = {
    {"representative_datasets", reads_npy},
    {"calibration_options.representative_datasets", reads_npy},
    {"static_range_ptq_preset.representative_datasets", reads_npy},
    {"tags", reads_module},
    {"tf_saved_model", reads_module},
    {"signature_keys", "name the function with entry=NAME"},
    {"freeze_all_variables", "only weights that are constants already are quantized"},
    {"force_graph_mode_calibration", "there is one way to run a module"},
    {"experimental_enable_tpu_model_support", "run -quant-convert-tpu-model-to-cpu first"},
    {"enable_legacy_weight_only", "there is one kind of weight-only quantization"},
    {"report_file_path", "the summary goes to standard output"},
};

typedef struct qo_ptq_file {
  MlirContext context;
  const char *path;
  qo_proto_field_uses uses;
} options_file;

static void warn_of(const options_file *file, const char *field, const char *reason) {
  for (int64_t i = 0; i < file->uses.count; ++i) {
    const qo_proto_field_use *use = &file->uses.at[i];
    if (!qo_str_eq(use->path, field)) continue;
    MlirLocation loc = mlirLocationFileLineColGet(file->context, qo_ref(file->path),
                                                  (unsigned)use->line, (unsigned)use->column);
    qo_diagnose(MlirDiagnosticWarning, loc, "'%s' has no effect: %s", field, reason);
    return;
  }
}

static bool has_usual_types(const Qo__QuantizationMethod *method) {
  for (size_t i = 0; method && i < method->n_quantization_component_specs; ++i) {
    const Qo__QuantizationComponentSpec *spec = method->quantization_component_specs[i];
    bool is_bias = spec->quantization_component == QO__QUANTIZATION_COMPONENT__COMPONENT_BIAS;
    if (spec->tensor_type !=
        (is_bias ? QO__TENSOR_TYPE__TENSORTYPE_INT_32 : QO__TENSOR_TYPE__TENSORTYPE_INT_8))
      return false;
  }
  return true;
}

static void warn_of_methods(const options_file *file, const Qo__QuantizationOptions *options) {
  static const char types[] = "activations and weights have 8 bits, and biases 32";
  if (!has_usual_types(options->quantization_method))
    warn_of(file, "quantization_method.quantization_component_specs", types);
  Qo__PresetMethod overall = options->quantization_method->preset_method;
  for (size_t i = 0; i < options->n_unit_wise_quantization_specs; ++i) {
    const Qo__QuantizationMethod *own =
        options->unit_wise_quantization_specs[i]->quantization_method;
    if (!has_usual_types(own))
      warn_of(file, "unit_wise_quantization_specs.quantization_method.quantization_component_specs",
              types);
    if (own && own->preset_method > QO__PRESET_METHOD__METHOD_NO_QUANTIZE &&
        overall > QO__PRESET_METHOD__METHOD_NO_QUANTIZE && own->preset_method != overall)
      warn_of(file, "unit_wise_quantization_specs.quantization_method.preset_method",
              "a unit is quantized as the whole model is, or not at all");
  }
}

// The fields that the chosen method or op set has no use for.
static void warn_of_idle_fields(const options_file *file, const qo_ptq_settings *s) {
  if (s->method != QO_PTQ_STATIC_RANGE)
    warn_of(file, "calibration_options", "this method does not calibrate");
  if (s->options->op_set != QO__OP_SET__XLA)
    warn_of(file, "enable_two_input_tensors", "only op set XLA asks for it");
  if (s->options->op_set == QO__OP_SET__STABLEHLO) {
    warn_of(file, "min_num_elements_for_weights", "op set STABLEHLO has no minimum");
    return;
  }
  for (const char *const *field = QO_NAMES("specs", "pipeline_config",
                                           "static_range_ptq_preset.enable_full_int_quantization");
       *field; ++field)
    warn_of(file, *field, "it is for op set STABLEHLO");
}

//===--- The file -----------------------------------------------------------------------------===//

static void set_per_channel(Qo__QuantizationOptions *options, bool value) {
  options->has_enable_per_channel_quantization_case =
      QO__QUANTIZATION_OPTIONS__HAS_ENABLE_PER_CHANNEL_QUANTIZATION_ENABLE_PER_CHANNEL_QUANTIZATION;
  options->enable_per_channel_quantization = value;
}

static void take_options(qo_ptq_settings *s, const Qo__QuantizationOptions *from) {
  Qo__QuantizationOptions *to = s->options;
  to->quantization_method = from->quantization_method;
  to->op_set = from->op_set;
  to->min_num_elements_for_weights = from->min_num_elements_for_weights;
  to->enable_two_input_tensors = from->enable_two_input_tensors;
  to->n_unit_wise_quantization_specs = from->n_unit_wise_quantization_specs;
  to->unit_wise_quantization_specs = from->unit_wise_quantization_specs;
  if (from->has_enable_per_channel_quantization_case)
    set_per_channel(to, from->enable_per_channel_quantization);
  s->calibration = from->calibration_options;
  s->debugger = from->debugger_config;
  Qo__PresetMethod preset = from->quantization_method ? from->quantization_method->preset_method
                                                      : QO__PRESET_METHOD__METHOD_UNSPECIFIED;
  if (preset == QO__PRESET_METHOD__METHOD_DYNAMIC_RANGE_INT8) s->method = QO_PTQ_DRQ;
  if (preset == QO__PRESET_METHOD__METHOD_STATIC_RANGE_WEIGHT_ONLY_INT8)
    s->method = QO_PTQ_WEIGHT_ONLY;
}

static bool sets(const options_file *file, const char *field) {
  for (int64_t i = 0; i < file->uses.count; ++i)
    if (qo_str_eq(file->uses.at[i].path, field)) return true;
  return false;
}

static void take_config(qo_ptq_settings *s, const options_file *file,
                        const Qo__QuantizationConfig *from) {
  s->options->op_set = QO__OP_SET__STABLEHLO;
  if (from->preset_case == QO__QUANTIZATION_CONFIG__PRESET_WEIGHT_ONLY_PTQ_PRESET)
    s->method = QO_PTQ_WEIGHT_ONLY;
  if (from->preset_case == QO__QUANTIZATION_CONFIG__PRESET_STATIC_RANGE_PTQ_PRESET) {
    const Qo__StaticRangePtqPreset *preset = from->static_range_ptq_preset;
    s->quantizes_adds = preset->enable_full_int_quantization;
    if (sets(file, "static_range_ptq_preset.enable_per_channel_quantized_weight"))
      set_per_channel(s->options, preset->enable_per_channel_quantized_weight);
  }
  if (from->pipeline_config) {
    s->unpacks = from->pipeline_config->unpack_quantized_types;
    s->merges_dequantize = from->pipeline_config->merge_fusion_with_dequantize;
  }
  s->specs = from->specs;
  s->lacks_preset = !from->preset_case && from->specs && from->specs->n_specs;
  s->calibration = from->calibration_options;
  s->debugger = from->debugger_config;
}

// The line of an error in the text at `path`; 0 if the file could not even be read.
static int64_t line_of(const qo_error *error, const char *path) {
  if (!qo_str_starts_with(error->message, path) || error->message[strlen(path)] != ':') return 0;
  return strtoll(error->message + strlen(path) + 1, NULL, 10);
}

// Version 0.1.0 saved the choice of min-sqnr under this heading, when of the specs that match a
// layer the last counted.
static void migrate_saved_choice(qo_arena *arena, const char *path,
                                 Qo__QuantizationOptions *options) {
  size_t count = options->n_unit_wise_quantization_specs;
  qo_file_contents contents;
  qo_error error;
  if (count < 2 || !qo_is_regular_file(path) || !qo_file_read(path, &contents, &error)) return;
  const char *text = qo_arena_copy(arena, contents.bytes, (size_t)contents.size);
  qo_file_release(&contents);
  const char *heading = strstr(text, " layers in float give ");
  if (*text != '#' || !heading || heading > text + strcspn(text, "\n")) return;
  Qo__UnitWiseQuantizationSpec **specs = options->unit_wise_quantization_specs;
  for (size_t i = 0; i < count / 2; ++i) {
    Qo__UnitWiseQuantizationSpec *first = specs[i];
    specs[i] = specs[count - 1 - i];
    specs[count - 1 - i] = first;
  }
}

// A text does not say which message it is. If it is neither, the one that got further is meant.
static bool read_file(qo_arena *arena, options_file *file, qo_ptq_settings *s, qo_error *error) {
  const Qo__QuantizationOptions *options = qo_proto_parse_file(
      arena, &qo__quantization_options__descriptor, file->path, &file->uses, error);
  if (options) {
    take_options(s, options);
    migrate_saved_choice(arena, file->path, s->options);
    return true;
  }
  qo_error as_config;
  file->uses = (qo_proto_field_uses){0};
  const Qo__QuantizationConfig *config = qo_proto_parse_file(
      arena, &qo__quantization_config__descriptor, file->path, &file->uses, &as_config);
  if (config)
    take_config(s, file, config);
  else if (line_of(&as_config, file->path) > line_of(error, file->path))
    *error = as_config;
  return config;
}

//===--- The pipeline's own options -----------------------------------------------------------===//

static void override_text(qo_arena *arena, const qo_options *options, const char *name,
                          char **field) {
  if (qo_option_is_set(options, name))
    *field = qo_arena_printf(arena, "%s", qo_option_string(options, name));
}

static void override(qo_arena *arena, const qo_options *options, qo_ptq_settings *s) {
  if (qo_option_is_set(options, "method"))
    s->method = (qo_ptq_method)qo_option_choice(options, "method");
  if (qo_option_is_set(options, "target-opset"))
    s->options->op_set = (Qo__OpSet)(1 + qo_option_choice(options, "target-opset"));
  if (qo_option_is_set(options, "enable-per-channel-quantization"))
    set_per_channel(s->options, qo_option_bool(options, "enable-per-channel-quantization"));
  if (qo_option_is_set(options, "calibration-method"))
    s->calibration->calibration_method =
        (Qo__CalibrationMethod)(1 + qo_option_choice(options, "calibration-method"));
  if (qo_option_is_set(options, "debugger_type"))
    s->debugger->debugger_type = (Qo__DebuggerType)(1 + qo_option_choice(options, "debugger_type"));
  if (qo_option_is_set(options, "unpack-quantized-types"))
    s->unpacks = qo_option_bool(options, "unpack-quantized-types");
  if (qo_option_is_set(options, "force"))
    s->calibration->force_regenerate_calibration_data = qo_option_bool(options, "force");
  override_text(arena, options, "statistics", &s->calibration->calibration_data_dir);
  override_text(arena, options, "log_dir_path", &s->debugger->log_dir_path);
  override_text(arena, options, "unquantized_dump_model_path",
                &s->debugger->unquantized_dump_model_path);
}

static bool override_precision(const qo_options *options, qo_ptq_settings *s, qo_error *error) {
  Qo__QuantizationMethod *method = s->options->quantization_method;
  qo_precision *p = &s->precision;
  *p = qo_method_precision(QO_USUAL_PRECISION, method);
  if (qo_option_is_set(options, "weight-bits"))
    p->weight_bits = qo_option_int(options, "weight-bits");
  if (qo_option_is_set(options, "activation-bits"))
    p->activation_bits = qo_option_int(options, "activation-bits");
  if (qo_option_is_set(options, "block-size"))
    p->block_size = QO_MIN(qo_option_int(options, "block-size"), INT32_MAX);
  if (!qo_check_precision(*p, error)) return false;
  method->weight_bits = p->weight_bits == 8 ? 0 : (int32_t)p->weight_bits;
  method->activation_bits = p->activation_bits == 8 ? 0 : (int32_t)p->activation_bits;
  method->block_size = (int32_t)p->block_size;
  return true;
}

qo_widths qo_ptq_widths(const qo_ptq_settings *s) {
  qo_widths widths = {0};
  for (size_t i = 0; i <= s->options->n_unit_wise_quantization_specs; ++i) {
    qo_precision p =
        i == 0 ? s->precision
               : qo_method_precision(
                     s->precision,
                     s->options->unit_wise_quantization_specs[i - 1]->quantization_method);
    widths.has_narrow |= p.weight_bits < 8 || p.block_size > 0;
    widths.has_wide |= p.weight_bits > 8 || p.activation_bits > 8;
  }
  return widths;
}

static void *or_new(qo_arena *arena, void *message, const ProtobufCMessageDescriptor *type) {
  return message ? message : qo_proto_create(arena, type);
}

static void add_missing_messages(qo_arena *arena, qo_ptq_settings *s) {
  s->options->quantization_method =
      or_new(arena, s->options->quantization_method, &qo__quantization_method__descriptor);
  s->debugger = or_new(arena, s->debugger, &qo__debugger_config__descriptor);
  s->calibration = or_new(arena, s->calibration, &qo__calibration_options__descriptor);
  s->calibration->calibration_parameters = or_new(arena, s->calibration->calibration_parameters,
                                                  &qo__calibration_parameters__descriptor);
  s->calibration->n_representative_datasets = 0;
}

// So that the options, as text, say all that decides how layers are quantized.
static void complete_options(qo_ptq_settings *s) {
  static const Qo__PresetMethod presets[] = {
      [QO_PTQ_STATIC_RANGE] = QO__PRESET_METHOD__METHOD_STATIC_RANGE_INT8,
      [QO_PTQ_DRQ] = QO__PRESET_METHOD__METHOD_DYNAMIC_RANGE_INT8,
      [QO_PTQ_WEIGHT_ONLY] = QO__PRESET_METHOD__METHOD_STATIC_RANGE_WEIGHT_ONLY_INT8,
      [QO_PTQ_QAT] = QO__PRESET_METHOD__METHOD_STATIC_RANGE_INT8,
  };
  Qo__QuantizationMethod *method = s->options->quantization_method;
  if (method->preset_method != QO__PRESET_METHOD__METHOD_NO_QUANTIZE)
    method->preset_method = presets[s->method];
  if (s->method == QO_PTQ_STATIC_RANGE && s->calibration->calibration_method)
    s->options->calibration_options = s->calibration;
}

//===--- Specs --------------------------------------------------------------------------------===//

#define NEW_MESSAGE(arena, name) qo_proto_create(arena, &qo__##name##__descriptor)

// `weights` may be NULL.
static Qo__QuantizationSpec *preset_spec(qo_arena *arena, const qo_ptq_settings *s,
                                         const char *regex, int32_t operand,
                                         Qo__QuantizedType *weights) {
  Qo__QuantizationSpec *spec = NEW_MESSAGE(arena, quantization_spec);
  spec->matcher = NEW_MESSAGE(arena, matcher_spec);
  spec->matcher->function_name = NEW_MESSAGE(arena, function_name_matcher_spec);
  spec->matcher->function_name->regex = (char *)regex;
  spec->method = qo_make_method(arena, qo_ptq_quantizes_activations(s), operand, weights);
  return spec;
}

const Qo__QuantizationSpecs *qo_ptq_specs(qo_arena *arena, const qo_ptq_settings *s) {
  if (s->lacks_preset) return s->specs;
  // With static ranges, `dimension_specs` also asks for symmetric weights, which integer kernels
  // need; the quantizing pass then decides on the number of scales.
  Qo__QuantizedType *weights = NEW_MESSAGE(arena, quantized_type);
  if (qo_ptq_quantizes_activations(s) || qo_ptq_is_per_channel(s)) {
    weights->type_case = QO__QUANTIZED_TYPE__TYPE_DIMENSION_SPECS;
    weights->dimension_specs = NEW_MESSAGE(arena, quantized_dimension);
  } else {
    weights->type_case = QO__QUANTIZED_TYPE__TYPE_PER_TENSOR;
    weights->per_tensor = NEW_MESSAGE(arena, per_tensor);
  }
  QO_LIST(Qo__QuantizationSpec *) all = {0};
  if (qo_ptq_quantizes_activations(s) && s->quantizes_adds)
    QO_PUSH(arena, &all, preset_spec(arena, s, ".*", 0, NULL));
  QO_PUSH(arena, &all, preset_spec(arena, s, "composite_gather_.*", 0, weights));
  QO_PUSH(arena, &all, preset_spec(arena, s, "composite_(?!add_|gather_).*", 1, weights));
  for (size_t i = 0; s->specs && i < s->specs->n_specs; ++i)
    QO_PUSH(arena, &all, s->specs->specs[i]);
  Qo__QuantizationSpecs *specs = NEW_MESSAGE(arena, quantization_specs);
  specs->n_specs = (size_t)all.count;
  specs->specs = all.at;
  return specs;
}

//===--- The whole ----------------------------------------------------------------------------===//

// Without a preset, the method is that of the specs: static ranges if any of them asks for those.
static void take_method_of_specs(qo_ptq_settings *s) {
  bool has_static = false, has_weight_only = false;
  for (size_t i = 0; s->lacks_preset && i < s->specs->n_specs; ++i) {
    const Qo__Method *method = s->specs->specs[i]->method;
    has_static |= method && method->method_case == QO__METHOD__METHOD_STATIC_RANGE_PTQ;
    has_weight_only |= method && method->method_case == QO__METHOD__METHOD_WEIGHT_ONLY_PTQ;
  }
  if (has_weight_only && !has_static) s->method = QO_PTQ_WEIGHT_ONLY;
}

static bool read_recovery(const qo_options *options, qo_ptq_settings *s, qo_error *error) {
  bool has_data = qo_option_is_set(options, "calibration"),
       is_static = s->method == QO_PTQ_STATIC_RANGE;
  // A model that was trained for its weights' grid is not to be second-guessed.
  const bool applies[QO_RECOVERY_STEP_COUNT] = {
      [QO_EQUALIZE] = is_static || s->method == QO_PTQ_DRQ,
      [QO_CHOOSE_RANGES] = is_static && !s->calibration->calibration_method,
      [QO_ROUND] = s->method != QO_PTQ_QAT,
      [QO_CORRECT_BIAS] = s->method != QO_PTQ_QAT};
  const char *const *names = qo_option_is_set(options, "recover")
                                 ? qo_option_list(options, "recover")
                             : has_data ? QO_PTQ_RECOVERY_STEPS
                                        : QO_NAMES("none");
  if (qo_str_eq(names[0], "none") && !names[1]) return true;
  for (; *names; ++names) {
    int64_t step = qo_str_index(*names, QO_PTQ_RECOVERY_STEPS);
    if (step < 0)
      return qo_fail(
          error, "recover takes none, or some of equalize, ranges, round and bias, but not '%s'",
          *names);
    if (!has_data)
      return qo_fail(error, "recover=%s needs calibration=DATA.npy to learn from", *names);
    s->recovers[step] = applies[step];
  }
  return true;
}

void qo_ptq_warn_of_idle_fields(const qo_ptq_settings *s) { warn_of_idle_fields(s->file, s); }

bool qo_ptq_read_settings(qo_builder *b, qo_ptq_settings *out_settings, qo_error *error) {
  qo_arena *arena = b->arena;
  const qo_options *options = b->options;
  qo_ptq_settings *s = out_settings;
  *s = (qo_ptq_settings){.options = qo_proto_create(arena, &qo__quantization_options__descriptor)};
  options_file *file = s->file = QO_NEW(arena, options_file, 1);
  *file = (options_file){b->context, qo_option_string(options, "options")};
  if (*file->path && !read_file(arena, file, s, error)) return false;
  take_method_of_specs(s);
  add_missing_messages(arena, s);
  override(arena, options, s);
  if (!override_precision(options, s, error)) return false;
  complete_options(s);
  // The text format lets a number stand for a case.
  if ((uint32_t)s->options->op_set > QO__OP_SET__STABLEHLO ||
      (uint32_t)s->debugger->debugger_type > QO__DEBUGGER_TYPE__DEBUGGER_TYPE_FLOAT_PER_LAYER ||
      (uint32_t)s->calibration->calibration_method >
          QO__CALIBRATION_METHOD__CALIBRATION_METHOD_HISTOGRAM_MSE_SYMMETRIC)
    return qo_fail(error,
                   "%s names an op set, a debugger or a calibration method that does not exist",
                   file->path);

  for (int64_t i = 0; i < QO_COUNT(unhonoured); ++i)
    warn_of(file, unhonoured[i].path, unhonoured[i].reason);
  warn_of_methods(file, s->options);
  return read_recovery(options, s, error);
}
