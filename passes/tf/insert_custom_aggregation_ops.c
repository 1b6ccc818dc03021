// Puts a tf.CustomAggregator on each value whose range calibration has to find.
#include "passes/quantize/calibration_points.h"
#include "quant-opt/pass.h"

static bool run(qo_builder *b, MlirOperation module) {
  bool has_method = qo_option_is_set(b->options, "calibration-method");
  qo_calibration how;
  // TensorFlow's pass also folds, and leaves the constants first.
  if (!qo_read_calibration(b, has_method ? "calibration-method" : "test-case", &how) ||
      !qo_apply_patterns(b, module, NULL, 0))
    return false;
  qo_calibration_points points = qo_find_calibration_points(b, module, how.method);
  for (int64_t i = 0; i < points.count; ++i) {
    MlirValue value = points.at[i].value;
    qo_insert_after_value(b, value);
    b->loc = qo_loc(points.at[i].layer);
    MlirOperation aggregator = qo_build_aggregator(b, value, points.at[i].id, how);
    qo_replace_uses_except(b, value, qo_result(aggregator, 0), aggregator);
  }
  return qo_apply_patterns(b, module, NULL, 0);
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
    .options = QO_OPTIONS(QO_CALIBRATION_OPTIONS,
                          {"test-case", QO_OPTION_CHOICE, "MIN_MAX",
                           "TensorFlow's name for calibration-method", QO_CALIBRATION_METHODS}),
    .run = run,
};
