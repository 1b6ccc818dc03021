// Slice and StridedSlice.
#include "dialects/tf/rows.h"

const qo_op_def qo_tf_slice_ops[] = {
    {.name = "tf.Slice",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"begin", &qo_tf_integers},
                             {"size", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor})},
    {.name = "tf.StridedSlice",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"begin", &qo_tf_integers},
                             {"end", &qo_tf_integers}, {"strides", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"begin_mask", &qo_i64_kind, QO_OPTIONAL, "0"},
                          {"ellipsis_mask", &qo_i64_kind, QO_OPTIONAL, "0"},
                          {"end_mask", &qo_i64_kind, QO_OPTIONAL, "0"},
                          {"new_axis_mask", &qo_i64_kind, QO_OPTIONAL, "0"},
                          {"shrink_axis_mask", &qo_i64_kind, QO_OPTIONAL, "0"})},
    {0},
};
