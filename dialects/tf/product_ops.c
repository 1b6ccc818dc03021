// Matrix products and Einsum.
#include "dialects/tf/rows.h"

static const qo_value_def factors[] = {{"x", &qo_tf_numbers}, {"y", &qo_tf_numbers}, {0}};

static const qo_inherent_def batch_matmul_attrs[] = {
    {"adj_x", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"adj_y", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"grad_x", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"grad_y", &qo_bool_kind, QO_OPTIONAL, "false"},
    {0},
};

const qo_op_def qo_tf_product_ops[] = {
    {.name = "tf.MatMul",
     .traits = QO_PURE | QO_TF_SAME_ELEMENTS,
     .operands = QO_OPERANDS({"a", &qo_tf_numbers}, {"b", &qo_tf_numbers}),
     .results = QO_RESULTS({"product", &qo_tf_numbers}),
     .attrs = QO_INHERENT({"grad_a", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"grad_b", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"transpose_a", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"transpose_b", &qo_bool_kind, QO_OPTIONAL, "false"})},
    {.name = "tf.BatchMatMul",
     .traits = QO_PURE | QO_TF_SAME_ELEMENTS | QO_TF_CHECKS_RESULTS,
     .operands = factors,
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs = batch_matmul_attrs},
    {.name = "tf.BatchMatMulV2",
     .traits = QO_PURE | QO_TF_SAME_ELEMENTS | QO_TF_CHECKS_RESULTS,
     .operands = factors,
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs = batch_matmul_attrs},
    {.name = "tf.BatchMatMulV3",
     .traits = QO_PURE,
     .operands = factors,
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs = batch_matmul_attrs},
    {.name = "tf.Einsum",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"inputs", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"equation", &qo_string_kind})},
    {.name = "tf.XlaEinsum",
     .traits = QO_PURE | QO_TF_NO_FOLDING,
     .operands = QO_OPERANDS({"a", &qo_tf_floats}, {"b", &qo_tf_floats}),
     .results = QO_RESULTS({"product", &qo_tf_floats}),
     .attrs = QO_INHERENT({"equation", &qo_string_kind})},
    {0},
};
