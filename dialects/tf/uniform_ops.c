// The op set UNIFORM_QUANTIZED: integer tensors whose scales and zero points are operands.
#include "dialects/tf/rows.h"

// clang-format off
#define PARAMETERS(prefix) \
  {prefix "scales", &qo_tf_floats}, \
  {prefix "zero_points", &qo_tf_integers}
#define STORAGE(prefix) \
  {prefix "quantization_axis", &qo_i64_kind, QO_OPTIONAL, "-1"}, \
  {prefix "quantization_min_val", &qo_i64_kind}, \
  {prefix "quantization_max_val", &qo_i64_kind}
#define WINDOW_ATTRS \
  {"batch_group_count", &qo_i64_kind, QO_OPTIONAL, "1"}, \
  {"dimension_numbers", &qo_string_kind, QO_OPTIONAL, "\"\""}, \
  {"explicit_padding", &qo_int_list_kind, QO_OPTIONAL, "[]"}, \
  {"feature_group_count", &qo_i64_kind, QO_OPTIONAL, "1"}, \
  {"lhs_dilation", &qo_int_list_kind, QO_OPTIONAL, "[]"}, \
  {"padding", &qo_string_kind}, \
  {"rhs_dilation", &qo_int_list_kind, QO_OPTIONAL, "[]"}, \
  {"window_strides", &qo_int_list_kind, QO_OPTIONAL, "[]"}
// clang-format on

static const qo_value_def quantized_operands[] = {{"lhs", &qo_tf_qints}, {"rhs", &qo_tf_qints},
                                                  PARAMETERS("lhs_"),    PARAMETERS("rhs_"),
                                                  PARAMETERS("output_"), {0}};

static const qo_value_def hybrid_operands[] = {
    {"lhs", &qo_tf_floats}, {"rhs", &qo_tf_qints}, PARAMETERS("rhs_"), {0}};

static const qo_inherent_def quantized_attrs[] = {
    STORAGE("lhs_"), STORAGE("rhs_"), STORAGE("output_"), {0}};

static const qo_inherent_def storage_attrs[] = {STORAGE(""), {0}};

const qo_op_def qo_tf_uniform_ops[] = {
    {.name = "tf.UniformQuantize",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}, PARAMETERS("")),
     .results = QO_RESULTS({"output", &qo_tf_qints}),
     .attrs = storage_attrs},
    {.name = "tf.UniformDequantize",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_qints}, PARAMETERS("")),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = storage_attrs},
    {.name = "tf.UniformRequantize",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_qints}, PARAMETERS("input_"), PARAMETERS("output_")),
     .results = QO_RESULTS({"output", &qo_tf_qints}),
     .attrs = QO_INHERENT(STORAGE("input_"), STORAGE("output_"))},
    {.name = "tf.UniformQuantizedAdd",
     .traits = QO_PURE,
     .operands = quantized_operands,
     .results = QO_RESULTS({"output", &qo_tf_qints}),
     .attrs = quantized_attrs},
    {.name = "tf.UniformQuantizedClipByValue",
     .traits = QO_PURE,
     .operands =
         QO_OPERANDS({"operand", &qo_tf_qints}, {"min", &qo_tf_qints}, {"max", &qo_tf_qints},
                     {"scales", &qo_tf_floats}, {"zero_points", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_tf_qints}),
     .attrs = storage_attrs},
    {.name = "tf.UniformQuantizedDot",
     .traits = QO_PURE,
     .operands = quantized_operands,
     .results = QO_RESULTS({"output", &qo_tf_qints}),
     .attrs = quantized_attrs},
    {.name = "tf.UniformQuantizedDotHybrid",
     .traits = QO_PURE,
     .operands = hybrid_operands,
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = QO_INHERENT(STORAGE("rhs_"))},
    {.name = "tf.UniformQuantizedConvolution",
     .traits = QO_PURE,
     .operands = quantized_operands,
     .results = QO_RESULTS({"output", &qo_tf_qints}),
     .attrs = QO_INHERENT(WINDOW_ATTRS, STORAGE("lhs_"), STORAGE("rhs_"), STORAGE("output_"))},
    {.name = "tf.UniformQuantizedConvolutionHybrid",
     .traits = QO_PURE,
     .operands = hybrid_operands,
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = QO_INHERENT(WINDOW_ATTRS, STORAGE("rhs_"))},
    {0},
};
