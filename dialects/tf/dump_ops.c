// tf.DumpTensor, which appends its operand to a file each time that it runs.
#include "dialects/tf/rows.h"

const qo_op_def qo_tf_dump_ops[] = {
    {.name = "tf.DumpTensor",
     .operands = QO_OPERANDS({"input", &qo_any_tensor}),
     .attrs = QO_INHERENT({"enabled", &qo_bool_kind}, {"file_name", &qo_string_kind},
                          {"func_name", &qo_string_kind}, {"log_dir_path", &qo_string_kind},
                          {"node_name", &qo_string_kind})},
    {0},
};
