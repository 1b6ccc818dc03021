// Joining tensors and splitting them.
#include "dialects/tf/rows.h"

const qo_op_def qo_tf_join_ops[] = {
    {.name = "tf.Concat",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands =
         QO_OPERANDS({"concat_dim", &qo_tf_integers}, {"values", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor})},
    {.name = "tf.ConcatV2",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"values", &qo_any_tensor, QO_VARIADIC}, {"axis", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor})},
    {.name = "tf.Pack",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"values", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"axis", &qo_i64_kind, QO_OPTIONAL, "0"})},
    {.name = "tf.Unpack",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"value", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC}),
     .attrs = QO_INHERENT({"axis", &qo_i64_kind, QO_OPTIONAL, "0"})},
    {.name = "tf.Split",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"split_dim", &qo_tf_integers}, {"value", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC})},
    {.name = "tf.SplitV",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"value", &qo_any_tensor}, {"size_splits", &qo_tf_integers},
                             {"split_dim", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor, QO_VARIADIC})},
    {0},
};
