#include "passes/spelling/pairs.h"

#include "dialects/tf/graph.h"

MlirValue qo_build_pair(qo_builder *b, MlirValue x, MlirType quantized, bool is_volatile) {
  MlirValue stored = qo_build_qcast(b, x, quantized);
  if (is_volatile) qo_set_attr(b, qo_def(stored), QO_VOLATILE_ATTR, mlirUnitAttrGet(b->context));
  return qo_build_cast_op(b, "dcast", qo_type(x), stored, QO_NO_ATTRS);
}

// Only a pair right after `value` is sure to come before every use of it.
MlirValue qo_find_or_build_pair(qo_builder *b, MlirValue value, MlirType quantized,
                                bool is_volatile) {
  MlirValue x = qo_skip_pair(value);
  qo_insert_after_value(b, value);
  qo_position after_casts = qo_position_get(b);
  while (QO_IS_ANY(after_casts.before, "quantfork.qcast", "quantfork.dcast")) {
    MlirOperation cast = after_casts.before;
    MlirValue result = qo_result(cast, 0);
    bool is_dcast = qo_is(cast, "quantfork.dcast");
    if (!QO_SAME(is_dcast ? qo_skip_pair(result) : qo_operand(cast, 0), x)) break;
    if (is_dcast && QO_SAME(qo_element_type(qo_operand_type(cast, 0)), qo_element_type(quantized)))
      return result;
    after_casts.before = mlirOperationGetNextInBlock(cast);
  }
  after_casts.loc = mlirValueGetLocation(x);
  qo_position_set(b, after_casts);
  return qo_build_pair(b, x, quantized, is_volatile);
}

MlirValue qo_skip_pair(MlirValue value) {
  MlirOperation qcast =
      qo_match(qo_operand(qo_match(value, "quantfork.dcast"), 0), "quantfork.qcast");
  MlirValue x = qo_operand(qcast, 0);
  return !QO_IS_NULL(x) && qo_is_float(qo_type(x)) ? x : value;
}

bool qo_is_quantized_constant(MlirValue value) {
  return qo_is_constant_op(qo_def(qo_operand(qo_match(value, QO_QCAST), 0)));
}

// dcast(qcast(x)) -> x, or dcast(x) if `x` is quantized itself
static bool remove_pair(qo_builder *b, MlirOperation dcast) {
  MlirValue x = qo_operand(qo_match(qo_operand(dcast, 0), "quantfork.qcast"), 0);
  if (QO_IS_NULL(x)) return false;
  MlirType type = qo_result_type(dcast, 0);
  // In a TF graph the casts may know more or less of the shape than `x` does.
  if (qo_is_quantized(qo_type(x)))
    x = qo_build_cast_op(b, "dcast", type, x, QO_NO_ATTRS);
  else if (!QO_SAME(qo_type(x), type) && !qo_tf_users_take_any_shape(qo_result(dcast, 0)))
    x = qo_build(b, "tf.Cast", type, QO_VALUES(x), QO_NO_ATTRS);
  return qo_replace(b, dcast, x);
}

static bool remove_volatile_pair(qo_builder *b, MlirOperation dcast) {
  MlirOperation qcast = qo_match(qo_operand(dcast, 0), "quantfork.qcast");
  return !QO_IS_NULL(qcast) && qo_has_attr(qcast, QO_VOLATILE_ATTR) && remove_pair(b, dcast);
}

const qo_pattern *const qo_remove_volatile_pair_patterns[] = {
    QO_PATTERN(remove_volatile_pair, "quantfork.dcast"), NULL};
const qo_pattern *const qo_remove_pair_patterns[] = {QO_PATTERN(remove_pair, "quantfork.dcast"),
                                                     NULL};
