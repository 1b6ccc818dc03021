// Biases and normalizations: ops that work along the channel axis.
#include "dialects/tf/rows.h"

static const qo_value_def batch_norm_operands[] = {
    {"x", &qo_tf_floats},    {"scale", &qo_tf_floats},    {"offset", &qo_tf_floats},
    {"mean", &qo_tf_floats}, {"variance", &qo_tf_floats}, {0}};

// clang-format off
#define BATCH_NORM_RESULTS \
  {"y", &qo_tf_floats}, \
  {"batch_mean", &qo_tf_floats}, \
  {"batch_variance", &qo_tf_floats}, \
  {"reserve_space_1", &qo_tf_floats}, \
  {"reserve_space_2", &qo_tf_floats}
// clang-format on

static const qo_inherent_def batch_norm_attrs[] = {
    {"data_format", &qo_string_kind, QO_OPTIONAL, "\"NHWC\"",
     QO_NAMES("NHWC", "NCHW", "NDHWC", "NCDHW")},
    {"epsilon", &qo_float_kind, QO_OPTIONAL, "1.0e-4 : f32"},
    {"exponential_avg_factor", &qo_float_kind, QO_OPTIONAL, "1.0 : f32"},
    {"is_training", &qo_bool_kind, QO_OPTIONAL, "true"},
    {0},
};

const qo_op_def qo_tf_normalization_ops[] = {
    {.name = "tf.BiasAdd",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"value", &qo_tf_numbers}, {"bias", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs = QO_INHERENT(
         {"data_format", &qo_string_kind, QO_OPTIONAL, "\"NHWC\"", QO_NAMES("NHWC", "NCHW")})},
    {.name = "tf.BiasAddV1",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"value", &qo_tf_numbers}, {"bias", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers})},
    {.name = "tf.FusedBatchNorm",
     .traits = QO_PURE | QO_NAMED_RESULTS,
     .operands = batch_norm_operands,
     .results = QO_RESULTS(BATCH_NORM_RESULTS),
     .attrs = batch_norm_attrs},
    {.name = "tf.FusedBatchNormV2",
     .traits = QO_PURE | QO_NAMED_RESULTS,
     .operands = batch_norm_operands,
     .results = QO_RESULTS(BATCH_NORM_RESULTS),
     .attrs = batch_norm_attrs},
    {.name = "tf.FusedBatchNormV3",
     .traits = QO_PURE | QO_NAMED_RESULTS,
     .operands = batch_norm_operands,
     .results = QO_RESULTS(BATCH_NORM_RESULTS, {"reserve_space_3", &qo_tf_floats}),
     .attrs = batch_norm_attrs},
    {.name = "tf.LRN",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = QO_INHERENT({"alpha", &qo_float_kind, QO_OPTIONAL, "1.0 : f32"},
                          {"beta", &qo_float_kind, QO_OPTIONAL, "0.5 : f32"},
                          {"bias", &qo_float_kind, QO_OPTIONAL, "1.0 : f32"},
                          {"depth_radius", &qo_i64_kind, QO_OPTIONAL, "5"})},
    {0},
};
