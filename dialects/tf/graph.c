#include "dialects/tf/graph.h"

bool qo_tf_users_take_any_shape(MlirValue value) {
  QO_FOR_EACH_USER(user, value)
    if (!qo_in_dialect(user, "tf")) return false;
  return true;
}

// An Identity before a return or a yield stays, since it may be the node that names the output.
static bool bypass_inner_identity(qo_builder *b, MlirOperation identity) {
  MlirValue x = qo_operand(identity, 0), y = qo_result(identity, 0);
  if (!qo_tf_users_take_any_shape(y)) return false;
  QO_FOR_EACH_USER(user, y)
    if (qo_has_trait(user, QO_TERMINATOR)) return false;
  if (!QO_SAME(qo_element_type(qo_type(x)), qo_element_type(qo_type(y))))
    return qo_decline(b, "it changes the element type, as reading a reference does");
  return qo_replace(b, identity, x);
}

const qo_pattern *const qo_tf_inner_identity_patterns[] = {
    QO_PATTERN(bypass_inner_identity, "tf.Identity"), NULL};

MlirOperation qo_tf_create_call(qo_builder *b, const char *func, qo_types results,
                                qo_values operands) {
  MlirOperation call = qo_create(b, "tf.PartitionedCall", results, operands,
                                 QO_ATTRS({"f", qo_symbol_attr(b->context, func)}));
  qo_write_defaults(b, call);
  return call;
}
