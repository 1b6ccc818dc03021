// Maximum and average pooling.
#include "dialects/tf/rows.h"

static const qo_inherent_def pool_3d_attrs[] = {
    {"data_format", &qo_string_kind, QO_OPTIONAL, "\"NDHWC\"", QO_NAMES("NDHWC", "NCDHW")},
    {"ksize", &qo_int_list_kind},
    {"padding", &qo_string_kind, QO_REQUIRED, NULL, QO_NAMES("SAME", "VALID")},
    {"strides", &qo_int_list_kind},
    {0},
};

const qo_op_def qo_tf_pooling_ops[] = {
    {.name = "tf.AvgPool",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"value", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = QO_INHERENT(
         {"data_format", &qo_string_kind, QO_OPTIONAL, "\"NHWC\"", QO_NAMES("NHWC", "NCHW")},
         {"ksize", &qo_int_list_kind},
         {"padding", &qo_string_kind, QO_REQUIRED, NULL, QO_NAMES("SAME", "VALID")},
         {"strides", &qo_int_list_kind})},
    {.name = "tf.AvgPool3D",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = pool_3d_attrs},
    {.name = "tf.MaxPool",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs = QO_INHERENT(
         {"data_format", &qo_string_kind, QO_OPTIONAL, "\"NHWC\"",
          QO_NAMES("NHWC", "NCHW", "NCHW_VECT_C")},
         {"explicit_paddings", &qo_int_list_kind, QO_OPTIONAL, "[]"}, {"ksize", &qo_int_list_kind},
         {"padding", &qo_string_kind, QO_REQUIRED, NULL, QO_NAMES("SAME", "VALID", "EXPLICIT")},
         {"strides", &qo_int_list_kind})},
    {.name = "tf.MaxPool3D",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_floats}),
     .results = QO_RESULTS({"output", &qo_tf_floats}),
     .attrs = pool_3d_attrs},
    {.name = "tf.MaxPoolV2",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"input", &qo_tf_numbers}, {"ksize", &qo_tf_integers},
                             {"strides", &qo_tf_integers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .attrs =
         QO_INHERENT({"data_format", &qo_string_kind, QO_OPTIONAL, "\"NHWC\"",
                      QO_NAMES("NHWC", "NCHW", "NCHW_VECT_C")},
                     {"padding", &qo_string_kind, QO_REQUIRED, NULL, QO_NAMES("SAME", "VALID")})},
    {0},
};
