#include "passes/spelling/aggregators.h"

#include <inttypes.h>

const char *const qo_observing_ops[] = {"tf.CustomAggregator", "tf.CalibrationStatisticsSaver",
                                        "tf.DumpTensor", NULL};

const char *qo_statistics_id(qo_arena *arena, const char *function, int64_t operand,
                             qo_calibration_method method) {
  const char *place = operand < 0 ? "" : qo_arena_printf(arena, "_arg_%" PRId64, operand);
  return qo_arena_printf(arena, "%s%s_calibration_method_%d", function, place, (int)method);
}

bool qo_is_aggregator(MlirOperation op) { return qo_is(op, "tf.CustomAggregator"); }

MlirOperation qo_build_aggregator(qo_builder *b, MlirValue value, const char *id,
                                  qo_calibration how) {
  MlirType scalar = qo_tensor_type(QO_NO_DIMS, qo_f32_type(b->context));
  MlirType histogram = qo_tensor_type(QO_DIMS(how.bins), qo_int_type(b->context, 64));
  return qo_create(b, "tf.CustomAggregator", QO_TYPES(qo_type(value), scalar, scalar, histogram),
                   QO_VALUES(value),
                   QO_ATTRS({"id", qo_string_attr(b->context, id)},
                            {"calibration_method", qo_i32_attr(b->context, how.method)},
                            {"num_bins", qo_i32_attr(b->context, how.bins)},
                            {"min_percentile", qo_f32_attr(b->context, how.min_percentile)},
                            {"max_percentile", qo_f32_attr(b->context, how.max_percentile)}));
}

const char *qo_read_aggregator(MlirOperation aggregator, qo_calibration *out_how) {
  *out_how = (qo_calibration){(qo_calibration_method)qo_attr_int(aggregator, "calibration_method"),
                              qo_attr_int(aggregator, "num_bins"),
                              qo_attr_float(aggregator, "min_percentile"),
                              qo_attr_float(aggregator, "max_percentile")};
  return qo_attr_string(aggregator, "id");
}

void qo_set_aggregator_range(qo_builder *b, MlirOperation aggregator, qo_range range) {
  qo_set_attrs(b, aggregator,
               QO_ATTRS({"min", qo_f32_attr(b->context, range.min)},
                        {"max", qo_f32_attr(b->context, range.max)}));
}
