#include "dialects/tf/control_flow.h"

int64_t qo_tf_part_count(MlirOperation op) {
  if (QO_IS_ANY(op, "tf.IfRegion", "tf.CaseRegion", "tf.WhileRegion"))
    return mlirOperationGetNumRegions(op);
  if (qo_is(op, "tf.Case")) return qo_list_size(qo_attr(op, "branches"));
  return QO_IS_ANY(op, "tf.If", "tf.While") ? 2 : 0;
}

const char *qo_tf_part_function(MlirOperation op, int64_t part) {
  if (qo_is(op, "tf.If")) return qo_as_symbol(qo_attr(op, part ? "else_branch" : "then_branch"));
  if (qo_is(op, "tf.While")) return qo_as_symbol(qo_attr(op, part ? "body" : "cond"));
  return qo_is(op, "tf.Case") ? qo_as_symbol(qo_attr_at(qo_attr(op, "branches"), part)) : NULL;
}

int64_t qo_tf_taken_branch(MlirOperation op, int64_t choice) {
  if (QO_IS_ANY(op, "tf.If", "tf.IfRegion")) return choice == 0;
  int64_t count = qo_tf_part_count(op);
  return choice >= 0 && choice < count ? choice : count - 1;
}
