#include "dialects/stablehlo/scalar_regions.h"

#include "dialects/common/blocks.h"
#include "dialects/stablehlo/ops.h"

bool qo_hlo_body_kernel(MlirBlock body, qo_binary_op *out_kernel) {
  MlirValue left = qo_argument(body, 0), right = qo_argument(body, 1);
  MlirValue result = qo_operand(qo_last_op(body), 0);
  MlirType type = qo_type(result);
  if (mlirBlockGetNumArguments(body) != 2 || !QO_SAME(qo_type(left), type) ||
      !QO_SAME(qo_type(right), type))
    return false;
  MlirOperation op = qo_first_op(body);
  *out_kernel = QO_REPLACE;
  if (QO_SAME(op, qo_last_op(body))) return QO_SAME(result, right);

  MlirValue a = qo_operand(op, 0), b = qo_operand(op, 1);
  if (!QO_SAME(qo_def(result), op) || !QO_SAME(qo_only_op(body), op) ||
      !qo_in_dialect(op, "stablehlo") || !qo_has_trait(op, QO_HLO_COMMUTATIVE) ||
      !((QO_SAME(a, left) && QO_SAME(b, right)) || (QO_SAME(a, right) && QO_SAME(b, left))))
    return false;
  *out_kernel = (qo_binary_op)qo_hlo_details_of(op)->kernel;
  // Stored values are ordered like the real ones, but do not add up like them.
  return !qo_is_quantized(type) || *out_kernel == QO_MAXIMUM || *out_kernel == QO_MINIMUM;
}

//===--- Bodies on whole tensors --------------------------------------------------------------===//

static bool is_plain_scalar(MlirValue value) {
  return qo_value_rank(value) == 0 && !qo_is_quantized(qo_type(value));
}

bool qo_hlo_is_elementwise_body(MlirBlock body) {
  QO_FOR_EACH_OP(op, body) {
    if (qo_is_constant_op(op)) continue;
    bool is_elementwise = qo_in_dialect(op, "stablehlo") && qo_has_trait(op, QO_HLO_ELEMENTWISE) &&
                          qo_row(op)->evaluate && is_plain_scalar(qo_result(op, 0));
    if (!is_elementwise && !QO_SAME(op, qo_last_op(body))) return false;
    for (int64_t i = 0; i < qo_operand_count(op); ++i) {
      MlirValue operand = qo_operand(op, i);
      bool is_at_hand = qo_is_constant_op(qo_def(operand)) ? !QO_IS_NULL(qo_constant(operand))
                                                           : QO_SAME(qo_home_block(operand), body);
      if (!is_at_hand || !is_plain_scalar(operand)) return false;
    }
  }
  return true;
}

static void read_operands(qo_eval *e, MlirOperation op, const qo_map *values,
                          qo_tensor **out_operands) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue operand = qo_operand(op, i);
    out_operands[i] = qo_map_get(values, operand.ptr);
    if (!out_operands[i]) out_operands[i] = qo_attr_tensor(e->ws, qo_constant(operand));
  }
}

static bool apply_op(qo_eval *e, MlirOperation op, qo_arena *arena, qo_map *values) {
  int64_t count = qo_operand_count(op);
  qo_tensor **operands = QO_NEW(arena, qo_tensor *, count), *result = NULL;
  read_operands(e, op, values, operands);
  qo_eval inner = {e->ws, {operands, count}, &result, 1, e->internals, e->error};
  if (qo_workspace_error(e->ws) || !qo_row(op)->evaluate(&inner, op)) return false;
  qo_map_set(arena, values, qo_result(op, 0).ptr, result);
  return true;
}

bool qo_hlo_apply_body(qo_eval *e, MlirOperation user, qo_tensors arguments,
                       qo_tensor **out_values) {
  if (qo_workspace_error(e->ws)) return false;
  MlirBlock body = mlirOperationGetBlock(user);
  QO_SCRATCH(arena);
  qo_map values = {0};
  for (int64_t i = 0; i < arguments.count; ++i)
    qo_map_set(&arena, &values, qo_argument(body, i).ptr, arguments.at[i]);
  QO_FOR_EACH_OP(op, body)
    if (QO_SAME(op, user) || (!qo_is_constant_op(op) && !apply_op(e, op, &arena, &values))) break;
  read_operands(e, user, &values, out_values);
  for (int64_t i = 0; i < qo_operand_count(user); ++i)
    out_values[i] = qo_broadcast_to(e->ws, out_values[i], arguments.at[0]->shape);
  return !qo_workspace_error(e->ws);
}

//===--- Comparators --------------------------------------------------------------------------===//

static bool have_equal_attrs(MlirOperation a, MlirOperation b) {
  for (const qo_inherent_def *attr = qo_row(a)->attrs; attr && attr->name; ++attr)
    if (!QO_SAME(qo_attr(a, attr->name), qo_attr(b, attr->name))) return false;
  return true;
}

// Whether `b` is to the second argument what `a` is to the first, within `depth` ops.
static bool is_same_key(MlirBlock body, MlirValue a, MlirValue b, int64_t depth) {
  if (!QO_IS_NULL(qo_constant(a))) return QO_SAME(qo_constant(a), qo_constant(b));
  MlirOperation x = qo_def(a), y = qo_def(b);
  if (QO_IS_NULL(x) || QO_IS_NULL(y))
    return QO_SAME(a, qo_argument(body, 0)) && QO_SAME(b, qo_argument(body, 1));
  if (!depth || qo_row(x) != qo_row(y) || !QO_SAME(qo_type(a), qo_type(b)) ||
      !have_equal_attrs(x, y))
    return false;
  for (int64_t i = 0; i < qo_operand_count(x); ++i)
    if (!is_same_key(body, qo_operand(x, i), qo_operand(y, i), depth - 1)) return false;
  return true;
}

MlirOperation qo_hlo_key_comparison(MlirBlock comparator, bool *out_descending) {
  enum { MAX_KEY_DEPTH = 8 };
  MlirOperation compare = qo_match(qo_operand(qo_last_op(comparator), 0), "stablehlo.compare");
  const char *direction = qo_hlo_enum_name(qo_attr(compare, "comparison_direction"));
  *out_descending = qo_str_eq(direction, "GT");
  bool orders_by_key =
      (*out_descending || qo_str_eq(direction, "LT")) && qo_hlo_is_elementwise_body(comparator) &&
      (!qo_is_float(qo_operand_type(compare, 0)) ||
       qo_str_eq(qo_hlo_enum_name(qo_attr(compare, "compare_type")), "TOTALORDER")) &&
      is_same_key(comparator, qo_operand(compare, 0), qo_operand(compare, 1), MAX_KEY_DEPTH);
  return orders_by_key ? compare : (MlirOperation){0};
}

MlirOperation qo_hlo_reducing_op(MlirOperation op) {
  if (!QO_IS_ANY(op, "stablehlo.reduce", "stablehlo.reduce_window") || qo_result_count(op) != 1)
    return (MlirOperation){0};
  MlirBlock body = qo_block(op, 0);
  MlirOperation reducer = qo_first_op(body), end = qo_last_op(body);
  bool combines_arguments = qo_operand_count(reducer) == 2 &&
                            QO_SAME(qo_only_user(qo_argument(body, 0)), reducer) &&
                            QO_SAME(qo_only_user(qo_argument(body, 1)), reducer);
  return combines_arguments && QO_SAME(mlirOperationGetNextInBlock(reducer), end) &&
                 QO_SAME(qo_operand(end, 0), qo_result(reducer, 0))
             ? reducer
             : (MlirOperation){0};
}
