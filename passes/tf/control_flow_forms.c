#include "passes/tf/control_flow_forms.h"

void qo_copy_control_flow_attrs(qo_builder *b, MlirOperation from, MlirOperation to) {
  QO_FOR_EACH_OF(attr, qo_op_attrs(b->arena, from))
    if (attr.name[0] == '_' ||
        qo_str_index(attr.name, QO_NAMES("device", "is_stateless", "parallel_iterations",
                                         "shape_invariant")) >= 0)
      qo_set_attr(b, to, attr.name, attr.value);
  qo_write_defaults(b, to);
}
