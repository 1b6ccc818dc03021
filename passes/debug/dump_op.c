#include "passes/debug/dump_op.h"

#include "lib/support/file.h"

MlirOperation qo_create_dump(qo_builder *b, MlirValue value, const char *folder,
                             const char *file_name, qo_unit unit) {
  const char *path = qo_path_in(b->arena, qo_option_string(b->options, "log_dir_path"), folder);
  return qo_create(b, "tf.DumpTensor", QO_NO_TYPES, QO_VALUES(value),
                   QO_ATTRS({"enabled", qo_bool_attr(b->context, true)},
                            {"log_dir_path", qo_string_attr(b->context, path)},
                            {"file_name", qo_string_attr(b->context, file_name)},
                            {"func_name", qo_string_attr(b->context, unit.func_name)},
                            {"node_name", qo_string_attr(b->context, unit.node_name)}));
}
