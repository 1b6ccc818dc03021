// Ops that round floats as quantizing them would.
#include "dialects/tf/rows.h"

// clang-format off
#define GRID_ATTRS \
  {"narrow_range", &qo_bool_kind, QO_OPTIONAL, "false"}, \
  {"num_bits", &qo_i64_kind, QO_OPTIONAL, "8"}
// clang-format on

static const qo_value_def range_operands[] = {
    {"inputs", &qo_tf_floats}, {"min", &qo_tf_floats}, {"max", &qo_tf_floats}, {0}};

// clang-format off
#define SYMMETRIC_ATTRS \
  {"axis", &qo_i64_kind, QO_OPTIONAL, "-1"}, \
  {"signed_input", &qo_bool_kind, QO_OPTIONAL, "true"}
// clang-format on

static const qo_inherent_def quantize_and_dequantize_attrs[] = {
    GRID_ATTRS,
    SYMMETRIC_ATTRS,
    {"range_given", &qo_bool_kind, QO_OPTIONAL, "false"},
    {"round_mode", &qo_string_kind, QO_OPTIONAL, "\"HALF_TO_EVEN\"",
     QO_NAMES("HALF_TO_EVEN", "HALF_UP")},
    {0}};

const qo_op_def qo_tf_fake_quant_ops[] = {
    {.name = "tf.FakeQuantWithMinMaxArgs",
     .traits = QO_PURE | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"inputs", &qo_tf_floats}),
     .results = QO_RESULTS({"outputs", &qo_tf_floats}),
     .attrs = QO_INHERENT(GRID_ATTRS, {"min", &qo_float_kind, QO_OPTIONAL, "-6.0 : f32"},
                          {"max", &qo_float_kind, QO_OPTIONAL, "6.0 : f32"})},
    {.name = "tf.FakeQuantWithMinMaxVars",
     .traits = QO_PURE,
     .operands = range_operands,
     .results = QO_RESULTS({"outputs", &qo_tf_floats}),
     .attrs = QO_INHERENT(GRID_ATTRS)},
    {.name = "tf.FakeQuantWithMinMaxVarsPerChannel",
     .traits = QO_PURE,
     .operands = range_operands,
     .results = QO_RESULTS({"outputs", &qo_tf_floats}),
     .attrs = QO_INHERENT(GRID_ATTRS)},
    {.name = "tf.QuantizeAndDequantizeV2",
     .traits = QO_PURE,
     .operands = range_operands,
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = quantize_and_dequantize_attrs},
    {.name = "tf.QuantizeAndDequantizeV3",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}, {"input_min", &qo_tf_floats},
                             {"input_max", &qo_tf_floats}, {"num_bits", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = QO_INHERENT(SYMMETRIC_ATTRS, {"narrow_range", &qo_bool_kind, QO_OPTIONAL, "false"},
                          {"range_given", &qo_bool_kind, QO_OPTIONAL, "true"})},
    {.name = "tf.QuantizeAndDequantizeV4",
     .traits = QO_PURE,
     .operands = range_operands,
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = quantize_and_dequantize_attrs},
    {0},
};
