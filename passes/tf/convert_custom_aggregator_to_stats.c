// Turns calibrated aggregators into the ranges that the quantizer reads.
#include "dialects/quantfork/casts.h"
#include "dialects/tf/emit.h"
#include "dialects/tf/graph.h"
#include "quant-opt/pass.h"

// CustomAggregator(x) {min, max} -> stats(x) {[min, max]}
// CustomAggregator(x) -> x
static bool aggregator_to_stats(qo_builder *b, MlirOperation aggregator) {
  MlirValue x = qo_operand(aggregator, 0), result = qo_result(aggregator, 0);
  if (qo_is_unused(result)) return false;
  if (qo_has_attr(aggregator, "min") && qo_has_attr(aggregator, "max")) {
    double min = qo_attr_float(aggregator, "min"), max = qo_attr_float(aggregator, "max");
    x = qo_build_stats(b, x, min, max);
  }
  if (!qo_tf_users_take_any_shape(result)) x = qo_tf_cast_if_needed(b, x, qo_type(result));
  // The op itself stays for as long as a tf.CalibrationStatisticsSaver reads its other results.
  qo_replace_uses(b, result, x);
  qo_erase_if_dead(b, aggregator);
  return true;
}

const qo_pass_def qo_convert_custom_aggregator_to_stats_pass = {
    .name = "quant-convert-tf-custom-aggregator-op-to-quant-stats",
    .summary = "Replace each calibrated tf.CustomAggregator with quantfork.stats",
    .description = "An aggregator with both a `min` and a `max` attribute becomes a "
                   "`quantfork.stats` with that range. One that lacks either is removed.",
    .anchor = "func.func",
    .promise = QO_KEEPS_RESULTS,
    .patterns =
        QO_PATTERN_SETS(QO_PATTERNS(QO_PATTERN(aggregator_to_stats, "tf.CustomAggregator"))),
};
