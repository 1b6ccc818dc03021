// Reductions and running sums.
#include "dialects/tf/rows.h"

// Leaves room for more fields.
#define REDUCTION(op_name, kind, kernel)                                                           \
  .name = (op_name), .traits = QO_PURE,                                                            \
  .operands = QO_OPERANDS({"input", &(kind)}, {"reduction_indices", &qo_tf_integers}),             \
  .results = QO_RESULTS({"output", &(kind)}),                                                      \
  .attrs = QO_INHERENT({"keep_dims", &qo_bool_kind, QO_OPTIONAL, "false"})
#define SCAN(op_name, kernel)                                                                      \
  .name = (op_name), .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,                                    \
  .operands = QO_OPERANDS({"x", &qo_tf_numbers}, {"axis", &qo_tf_integers}),                       \
  .results = QO_RESULTS({"out", &qo_tf_numbers}),                                                  \
  .attrs = QO_INHERENT({"exclusive", &qo_bool_kind, QO_OPTIONAL, "false"},                         \
                       {"reverse", &qo_bool_kind, QO_OPTIONAL, "false"})

const qo_op_def qo_tf_reduction_ops[] = {
    {REDUCTION("tf.All", qo_tf_bools, QO_AND)},
    {REDUCTION("tf.Any", qo_tf_bools, QO_OR)},
    {REDUCTION("tf.Max", qo_tf_numbers, QO_MAXIMUM)},
    {REDUCTION("tf.Min", qo_tf_numbers, QO_MINIMUM)},
    {REDUCTION("tf.Prod", qo_tf_numbers, QO_MULTIPLY)},
    {REDUCTION("tf.Sum", qo_tf_numbers, QO_ADD)},
    {REDUCTION("tf.Mean", qo_tf_numbers, QO_ADD)},
    {SCAN("tf.Cumprod", QO_MULTIPLY)},
    {SCAN("tf.Cumsum", QO_ADD)},
    {.name = "tf.ArgMax",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"dimension", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_tf_integers})},
    {.name = "tf.ArgMin",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"dimension", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_tf_integers})},
    {.name = "tf.TopKV2",
     .traits = QO_PURE | QO_NAMED_RESULTS | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"input", &qo_tf_numbers}, {"k", &qo_tf_integers}),
     .results = QO_RESULTS({"values", &qo_tf_numbers}, {"indices", &qo_tf_integers}),
     .attrs = QO_INHERENT({"sorted", &qo_bool_kind, QO_OPTIONAL, "true"})},
    {0},
};
