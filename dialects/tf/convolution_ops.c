// Convolutions.
#include "dialects/tf/rows.h"

// clang-format off
#define WINDOW_2D_ATTRS \
  {"data_format", &qo_string_kind, QO_OPTIONAL, "\"NHWC\"", QO_NAMES("NHWC", "NCHW")}, \
  {"dilations", &qo_int_list_kind, QO_OPTIONAL, "[1, 1, 1, 1]"}, \
  {"explicit_paddings", &qo_int_list_kind, QO_OPTIONAL, "[]"}, \
  {"padding", &qo_string_kind, QO_REQUIRED, NULL, QO_NAMES("SAME", "VALID", "EXPLICIT")}, \
  {"strides", &qo_int_list_kind}
// clang-format on

static const qo_inherent_def conv_2d_attrs[] = {
    WINDOW_2D_ATTRS, {"use_cudnn_on_gpu", &qo_bool_kind, QO_OPTIONAL, "true"}, {0}};

const qo_op_def qo_tf_convolution_ops[] = {
    {.name = "tf.Conv2D",
     .traits = QO_PURE | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"input", &qo_tf_numbers}, {"filter", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs = conv_2d_attrs},
    {.name = "tf.Conv3D",
     .traits = QO_PURE | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}, {"filter", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = QO_INHERENT(
         {"data_format", &qo_string_kind, QO_OPTIONAL, "\"NDHWC\"", QO_NAMES("NDHWC", "NCDHW")},
         {"dilations", &qo_int_list_kind, QO_OPTIONAL, "[1, 1, 1, 1, 1]"},
         {"padding", &qo_string_kind, QO_REQUIRED, NULL, QO_NAMES("SAME", "VALID")},
         {"strides", &qo_int_list_kind})},
    {.name = "tf.DepthwiseConv2dNative",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}, {"filter", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = QO_INHERENT(WINDOW_2D_ATTRS)},
    {.name = "tf.Conv2DBackpropInput",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input_sizes", &qo_tf_integers}, {"filter", &qo_tf_numbers},
                             {"out_backprop", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs = conv_2d_attrs},
    {0},
};
