#include "passes/quantize/calibration_points.h"

#include "passes/quantize/layer.h"
#include "passes/spelling/method.h"

#include <inttypes.h>

#define MAX_BINS (1 << 20)

bool qo_read_calibration(qo_builder *b, const char *method_option, qo_calibration *out_how) {
  *out_how = (qo_calibration){
      (qo_calibration_method)(QO_CALIBRATE_MIN_MAX + qo_option_choice(b->options, method_option))};
  if (!qo_calibration_uses_histogram(out_how->method)) return true;

  out_how->bins = qo_option_int(b->options, "num-bins");
  if (out_how->bins < 2 || out_how->bins > MAX_BINS)
    return qo_error_at(b->loc, "num-bins is %" PRId64 ", but must be between 2 and %d",
                       out_how->bins, MAX_BINS);
  if (out_how->method != QO_CALIBRATE_HISTOGRAM_PERCENTILE) return true;

  double low = out_how->min_percentile = qo_option_float(b->options, "min-percentile");
  double high = out_how->max_percentile = qo_option_float(b->options, "max-percentile");
  if (low >= 0 && low < high && high <= 100) return true;
  return qo_error_at(b->loc, "the percentiles are %g and %g, but must rise within 0 to 100", low,
                     high);
}

bool qo_needs_ranges(qo_builder *b, MlirOperation op) {
  if (!qo_layer_key(op) || !qo_is_quantizable(op)) return false;
  return !qo_is_call_of_kind(op, QO_XLA_CALL) ||
         qo_layer_method(b, op)->method_case == QO__METHOD__METHOD_STATIC_RANGE_PTQ;
}

// Of a lookup in TF, only the table is quantized.
static bool has_quantized_result(qo_builder *b, MlirOperation op) {
  if (qo_result_count(op) != 1 || !qo_needs_ranges(b, op)) return false;
  return !qo_is_call_of_kind(op, QO_TF_CALL) || qo_layer_of(b, op).role != QO_ROLE_LOOKUP;
}

// A value's last user decides between its two ids. That is how TensorFlow comes by the keys of its
// statistics files.
qo_calibration_points qo_find_calibration_points(qo_builder *b, MlirOperation module,
                                                 qo_calibration_method method) {
  qo_calibration_points points = {0};
  qo_map named = {0};
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = ops.count - 1; i >= 0; --i) {
    MlirOperation user = ops.at[i];
    bool is_layer = qo_needs_ranges(b, user);
    for (int64_t j = 0; j < qo_operand_count(user) && !qo_is_aggregator(user); ++j) {
      MlirValue value = qo_operand(user, j);
      MlirOperation source = qo_def(value), layer = is_layer ? user : source;
      if (!qo_is_f32(qo_type(value)) || qo_is_constant_op(source) || qo_is_aggregator(source) ||
          qo_map_get(&named, value.ptr) || (!is_layer && !has_quantized_result(b, source)))
        continue;
      qo_map_set(b->arena, &named, value.ptr, &named);
      const char *id = qo_statistics_id(b->arena, qo_layer_key(layer), is_layer ? j : -1, method);
      QO_PUSH(b->arena, &points, (qo_calibration_point){value, layer, id});
    }
  }
  return points;
}
