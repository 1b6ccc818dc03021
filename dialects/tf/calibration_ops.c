// The ops that collect statistics for calibration.
#include "dialects/tf/rows.h"

const qo_op_def qo_tf_calibration_ops[] = {
    {.name = "tf.CustomAggregator",
     .traits = QO_PURE | QO_NAMED_RESULTS | QO_TF_NO_FOLDING,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}, {"min", &qo_tf_floats},
                           {"max", &qo_tf_floats}, {"histogram", &qo_tf_integers}),
     .attrs = QO_INHERENT({"id", &qo_string_kind}, {"calibration_method", &qo_int_kind},
                          {"num_bins", &qo_int_kind}, {"min_percentile", &qo_float_kind},
                          {"max_percentile", &qo_float_kind})},
    {.name = "tf.CalibrationStatisticsSaver",
     .operands = QO_OPERANDS({"inputs", &qo_tf_numbers, QO_VARIADIC}),
     .attrs = QO_INHERENT({"calibration_methods", &qo_array_kind}, {"ids", &qo_string_list_kind},
                          {"output_file_path", &qo_string_kind})},
    {0},
};
