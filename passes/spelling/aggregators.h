// tf.CustomAggregator, which TensorFlow puts on each value that it calibrates.
#ifndef QO_PASSES_SPELLING_AGGREGATORS_H
#define QO_PASSES_SPELLING_AGGREGATORS_H

#include "lib/quant/calibration.h"
#include "quant-opt/builder.h"

// The ops that only look at a model's values.
extern const char *const qo_observing_ops[];

// The parameters that the method does not use are 0.
typedef struct {
  qo_calibration_method method;
  int64_t bins;
  double min_percentile, max_percentile;
} qo_calibration;

// What statistics are saved under: FUNCTION_arg_N_calibration_method_M for an operand of a lifted
// call, and the same without _arg_N for a negative `operand`.
const char *qo_statistics_id(qo_arena *arena, const char *function, int64_t operand,
                             qo_calibration_method method);

bool qo_is_aggregator(MlirOperation op);
// Where `b` inserts. Its first result stands for `value`.
MlirOperation qo_build_aggregator(qo_builder *b, MlirValue value, const char *id,
                                  qo_calibration how);
// Returns the id. The method is as it is written, and may be none that exists.
const char *qo_read_aggregator(MlirOperation aggregator, qo_calibration *out_how);
void qo_set_aggregator_range(qo_builder *b, MlirOperation aggregator, qo_range range);

#endif
