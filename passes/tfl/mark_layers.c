// -tfl-mark-layers: what lifting is to the other dialects.
#include "passes/quantize/proto_option.h"
#include "passes/quantize/quantizer.h"
#include "passes/quantize/selection.h"
#include "passes/tfl/build.h"
#include "passes/tfl/kernels.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

static bool has_constant_weights(MlirOperation op) {
  qo_description is = qo_describe(op);
  return qo_role_has_weights(is.role) && qo_is_constant_op(qo_def(qo_operand(op, is.weights)));
}

static bool computes_floats(MlirOperation op) {
  if (!qo_tfl_builtin_of(op) || qo_result_count(op) != 1 || !qo_is_f32(qo_result_type(op, 0)) ||
      mlirOperationGetNumRegions(op) > 0 || qo_has_quantized_operand(op))
    return false;
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (qo_is_f32(qo_operand_type(op, i))) return true;
  return false;
}

static bool is_layer(MlirOperation op, bool is_static) {
  if (!computes_floats(op)) return false;
  if (has_constant_weights(op)) return true;
  return is_static && (!qo_can_share_scale(op) || qo_is(op, "tfl.mean"));
}

static const char *refuse(MlirOperation op, qo_precision precision, bool is_static) {
  if (!is_static) return NULL;
  if (!qo_tfl_has_kernel(op, 8)) return "LiteRT has no integer kernel for it";
  if (!qo_tfl_has_kernel(op, precision.activation_bits))
    return "LiteRT has no kernel of 16 bits for it";
  return qo_attr_is(op, "weights_format", "SHUFFLED4x16INT8") ? "its weights are shuffled" : NULL;
}

// A file has blocks only along the last axis. Tables and some products have no scale for each
// channel, which 4 bits cannot do without.
static qo_precision fit_precision(MlirOperation op, qo_precision precision) {
  if (!QO_IS_ANY(op, "tfl.fully_connected", "tfl.conv_2d")) precision.block_size = 0;
  if (qo_tfl_weights_axis(op) == QO_NO_AXIS) precision.weight_bits = 8;
  return precision;
}

static bool check_precision(qo_builder *b, qo_precision precision, bool is_static) {
  qo_error error;
  if (!qo_check_precision(precision, &error)) return qo_error_at(b->loc, "%s", error.message);
  if (precision.weight_bits > 8)
    return qo_error_at(b->loc, "LiteRT has no kernels for weights of 16 bits");
  return precision.block_size == 0 || !is_static ||
         qo_error_at(b->loc, "blocks are for method=weight_only and method=drq");
}

static bool run(qo_builder *b, MlirOperation module) {
  const Qo__QuantizationOptions *options =
      qo_proto_option(b, "options", &qo__quantization_options__descriptor);
  qo_tfl_method method = (qo_tfl_method)qo_option_choice(b->options, "method");
  bool is_static = method == QO_TFL_STATIC || method == QO_TFL_TRAINED;
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0, count = 0; options && i < ops.count; ++i) {
    if (!is_layer(ops.at[i], is_static)) continue;
    const char *key = qo_arena_printf(b->arena, "%s_%" PRId64, qo_name(ops.at[i]), count++);
    qo_set_attr(b, ops.at[i], QO_IN_PLACE_ATTR, qo_string_attr(b->context, key));
    qo_set_quantizable(b, ops.at[i], true);
  }
  qo_selected_layers layers;
  if (!options || !qo_select_layers(b, module, QO_IN_PLACE, options, true, &layers)) return false;
  qo_precision overall = qo_method_precision(QO_USUAL_PRECISION, options->quantization_method);
  for (int64_t i = 0; i < layers.count; ++i) {
    MlirOperation op = layers.at[i].call;
    qo_precision precision = qo_method_precision(overall, layers.at[i].method);
    if (!check_precision(b, precision, is_static)) return false;
    qo_set_precision(b, op, fit_precision(op, precision));
    const char *reason = refuse(op, precision, is_static);
    if (layers.at[i].choice == QO_OPTED_OUT) reason = "the options exclude it";
    if (!is_static && qo_element_count(qo_operand_type(op, qo_describe(op).weights)) <
                          options->min_num_elements_for_weights)
      reason = "its weights are too few";
    if (reason) qo_keep_in_float(b, op, "%s", reason);
  }
  return true;
}

const qo_pass_def qo_tfl_mark_layers_pass = {
    .name = "tfl-mark-layers",
    .summary = "Mark the float tfl ops that are to be quantized, and note their widths",
    .description =
        "A `tfl` op holds its own bias and activation, so it is a layer without being lifted. "
        "With static ranges, so is each op that gives its result a scale of its own. One that "
        "LiteRT has no kernel for, or that the options exclude, gets its reason to stay in float. "
        "Calibration and the recovery steps treat the others as they treat lifted layers.",
    .anchor = QO_MODULE,
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        QO_TFL_METHOD_OPTION,
        {"options", QO_OPTION_STRING, NULL, "A file with QuantizationOptions as a text proto"},
        {"options-text", QO_OPTION_STRING, NULL, "The same text, inline"}),
    .run = run,
};
