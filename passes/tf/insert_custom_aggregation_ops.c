// Puts a tf.CustomAggregator on each value whose range calibration has to find.
#include "passes/quantize/calibration_methods.h"
#include "passes/quantize/method.h"
#include "quant-opt/pass.h"

#include <inttypes.h>

#define MAX_BINS (1 << 20)

// The parameters that the method does not use are 0.
typedef struct {
  int64_t method, bins;
  double min_percentile, max_percentile;
} calibration;

static bool needs_ranges(qo_builder *b, MlirOperation op) {
  if (!qo_is_quantizable(op) || !qo_layer_function_name(op)) return false;
  return !qo_is(op, "tf.XlaCallModule") ||
         qo_layer_method(b, op)->method_case == QO__METHOD__METHOD_STATIC_RANGE_PTQ;
}

static void aggregate(qo_builder *b, MlirValue value, MlirOperation call, const char *role) {
  const calibration *how = b->state;
  const char *id = qo_arena_printf(b->arena, "%s%s_calibration_method_%" PRId64,
                                   qo_layer_function_name(call), role, how->method);
  MlirType scalar = qo_tensor_type(QO_NO_DIMS, qo_f32_type(b->context));
  MlirType histogram = qo_tensor_type(QO_DIMS(how->bins), qo_int_type(b->context, 64));
  qo_insert_after_value(b, value);
  b->loc = qo_loc(call);
  MlirOperation aggregator =
      qo_create(b, "tf.CustomAggregator", QO_TYPES(qo_type(value), scalar, scalar, histogram),
                QO_VALUES(value),
                QO_ATTRS({"id", qo_string_attr(b->context, id)},
                         {"calibration_method", qo_i32_attr(b->context, how->method)},
                         {"num_bins", qo_i32_attr(b->context, how->bins)},
                         {"min_percentile", qo_f32_attr(b->context, how->min_percentile)},
                         {"max_percentile", qo_f32_attr(b->context, how->max_percentile)}));
  qo_replace_uses_except(b, value, qo_result(aggregator, 0), aggregator);
}

static bool lacks_range(MlirValue value) {
  MlirOperation source = qo_def(value);
  return qo_is_f32(qo_type(value)) && !qo_is_constant_op(source) &&
         !qo_is(source, "tf.CustomAggregator");
}

// layer(x) -> layer(CustomAggregator(x))
static bool aggregate_layer_inputs(qo_builder *b, MlirOperation call) {
  if (!needs_ranges(b, call)) return false;
  bool changed = false;
  for (int64_t i = 0; i < qo_operand_count(call); ++i) {
    if (!lacks_range(qo_operand(call, i))) continue;
    aggregate(b, qo_operand(call, i), call, qo_arena_printf(b->arena, "_arg_%" PRId64, i));
    changed = true;
  }
  return changed;
}

// Of a gather, only the table is quantized.
static bool has_quantized_result(qo_builder *b, MlirOperation op) {
  if (qo_result_count(op) != 1 || !needs_ranges(b, op)) return false;
  return qo_is(op, "tf.XlaCallModule") || qo_layer_fusion(op).kind != QO_LAYER_GATHER;
}

// user(layer(x)) -> user(CustomAggregator(layer(x)))
// The root is the user, so a value's last user decides between the two ids. That is how TensorFlow
// comes by the keys of its statistics files.
static bool aggregate_layer_results(qo_builder *b, MlirOperation user) {
  if (qo_is(user, "tf.CustomAggregator")) return false;
  bool changed = false;
  for (int64_t i = 0; i < qo_operand_count(user); ++i) {
    MlirValue value = qo_operand(user, i);
    if (!lacks_range(value) || !has_quantized_result(b, qo_def(value))) continue;
    aggregate(b, value, qo_def(value), "");
    changed = true;
  }
  return changed;
}

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(aggregate_layer_inputs, "tf.PartitionedCall", "tf.XlaCallModule"),
                QO_PATTERN_FOR_ANY_OP(aggregate_layer_results)),
    NULL};

static bool read_calibration(qo_builder *b, calibration *out_how) {
  bool has_method = qo_option_is_set(b->options, "calibration-method");
  out_how->method = QO__CALIBRATION_METHOD__CALIBRATION_METHOD_MIN_MAX +
                    qo_option_choice(b->options, has_method ? "calibration-method" : "test-case");
  if (out_how->method < QO__CALIBRATION_METHOD__CALIBRATION_METHOD_HISTOGRAM_PERCENTILE)
    return true;

  out_how->bins = qo_option_int(b->options, "num-bins");
  if (out_how->bins < 2 || out_how->bins > MAX_BINS)
    return qo_error_at(b->loc, "num-bins is %" PRId64 ", but must be between 2 and %d",
                       out_how->bins, MAX_BINS);
  if (out_how->method > QO__CALIBRATION_METHOD__CALIBRATION_METHOD_HISTOGRAM_PERCENTILE)
    return true;

  double low = out_how->min_percentile = qo_option_float(b->options, "min-percentile");
  double high = out_how->max_percentile = qo_option_float(b->options, "max-percentile");
  if (low >= 0 && low < high && high <= 100) return true;
  return qo_error_at(b->loc, "the percentiles are %g and %g, but must rise within 0 to 100", low,
                     high);
}

static bool run(qo_builder *b, MlirOperation module) {
  calibration *how = b->state = QO_NEW(b->arena, calibration, 1);
  return read_calibration(b, how) && qo_apply_patterns(b, module, patterns, 0);
}

const qo_pass_def qo_insert_custom_aggregation_ops_pass = {
    .name = "quant-insert-custom-aggregation-ops",
    .summary = "Put a tf.CustomAggregator on the inputs and results of quantizable layers",
    .description =
        "Each f32 value that enters or leaves a quantizable lifted call gets one aggregator, "
        "unless it is a constant or the result of a TF gather. A `tf.XlaCallModule` counts only "
        "if its method is `static_range_ptq`. The aggregator's id is "
        "`FUNCTION_arg_N_calibration_method_M` for an input and `FUNCTION_calibration_method_M` "
        "for a result whose last user is no layer.",
    .anchor = "builtin.module",
    .promise = QO_KEEPS_RESULTS,
    .options = QO_OPTIONS(
        {"calibration-method", QO_OPTION_CHOICE, "MIN_MAX", "How ranges are found",
         QO_CALIBRATION_METHODS},
        {"num-bins", QO_OPTION_INT, "512", "The size of a histogram"},
        {"min-percentile", QO_OPTION_FLOAT, "0.001", "Where HISTOGRAM_PERCENTILE starts a range"},
        {"max-percentile", QO_OPTION_FLOAT, "99.999", "Where HISTOGRAM_PERCENTILE ends it"},
        {"test-case", QO_OPTION_CHOICE, "MIN_MAX", "TensorFlow's name for calibration-method",
         QO_CALIBRATION_METHODS}),
    .patterns = patterns,
    .run = run,
};
