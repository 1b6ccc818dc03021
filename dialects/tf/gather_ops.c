// Reading and writing elements by their indices.
#include "dialects/tf/rows.h"

static const qo_value_def scatter_operands[] = {
    {"tensor", &qo_any_tensor}, {"indices", &qo_tf_integers}, {"updates", &qo_any_tensor}, {0}};

static const qo_inherent_def bad_indices_attrs[] = {
    {"bad_indices_policy", &qo_string_kind, QO_OPTIONAL, "\"\""}, {0}};

const qo_op_def qo_tf_gather_ops[] = {
    {.name = "tf.Gather",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"params", &qo_any_tensor}, {"indices", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"validate_indices", &qo_bool_kind, QO_OPTIONAL, "true"})},
    {.name = "tf.GatherV2",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"params", &qo_any_tensor}, {"indices", &qo_tf_integers},
                             {"axis", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = QO_INHERENT({"batch_dims", &qo_i64_kind, QO_OPTIONAL, "0"})},
    {.name = "tf.GatherNd",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"params", &qo_any_tensor}, {"indices", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = bad_indices_attrs},
    {.name = "tf.ScatterNd",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"indices", &qo_tf_integers}, {"updates", &qo_any_tensor},
                             {"shape", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = bad_indices_attrs},
    {.name = "tf.TensorScatterAdd",
     .traits = QO_PURE,
     .operands = scatter_operands,
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = bad_indices_attrs},
    {.name = "tf.TensorScatterUpdate",
     .traits = QO_PURE,
     .operands = scatter_operands,
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .attrs = bad_indices_attrs},
    {.name = "tf.MatrixBandPart",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}, {"num_lower", &qo_tf_integers},
                             {"num_upper", &qo_tf_integers}),
     .results = QO_RESULTS({"band", &qo_any_tensor})},
    {.name = "tf.Where",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_any_tensor}),
     .results = QO_RESULTS({"index", &qo_tf_integers})},
    {0},
};
