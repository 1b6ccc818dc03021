// Elementwise ops whose operands broadcast: as in NumPy, or along `broadcast_dimensions`.
#include "dialects/chlo/ops.h"
#include "dialects/common/hooks.h"

//===--- Constraints --------------------------------------------------------------------------===//

// The shape of an operand with axes of size 1 added, to line it up with one of rank `rank`.
static bool line_up(MlirOperation op, qo_dims shape, int64_t rank, qo_dims *out_shape,
                    qo_error *error) {
  const char *name = "broadcast_dimensions";
  qo_dims axes = qo_attr_dims(op, name);
  *out_shape = shape;
  if (shape.count >= rank || !qo_has_attr(op, name)) return true;
  if (!qo_hlo_check_count(name, axes, shape.count, 0, error) ||
      !qo_hlo_check_axes(name, axes, rank, 0, error) || !qo_hlo_check_unique(name, axes, 0, error))
    return false;
  *out_shape = qo_dims_filled(rank, 1);
  for (int64_t i = 0; i < axes.count; ++i) out_shape->at[axes.at[i]] = shape.at[i];
  return true;
}

static bool infer_shape(MlirOperation op, MlirType element, MlirType *out_type, qo_error *error) {
  int64_t rank = 0;
  *out_type = qo_unranked_type(element);
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    if (!qo_has_rank(qo_operand_type(op, i))) return true;
    rank = QO_MAX(rank, qo_rank(qo_operand_type(op, i)));
  }
  qo_dims shape = QO_NO_DIMS, next;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    if (!line_up(op, qo_hlo_operand_shape(op, i), rank, &next, error)) return false;
    if (!qo_dims_broadcast(shape, next, &shape))
      return qo_fail(error, "cannot broadcast %s with %s", QO_HLO_TEXT(shape), QO_HLO_TEXT(next));
  }
  *out_type = qo_tensor_type(shape, element);
  return true;
}

// The last two operands hold the values, in select too.
static bool infer_arithmetic(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t first = qo_operand_count(op) - 2;
  MlirType like = qo_operand_type(op, first);
  if (qo_hlo_same_baseline(like, types[0])) like = types[0];
  return qo_hlo_check_same_baselines(op, first, 2, 0, error) &&
         infer_shape(op, qo_element_type(like), types, error);
}

static bool infer_compare(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_hlo_check_same_baselines(op, 0, 2, 0, error) &&
         infer_shape(op, qo_int_type(qo_context(op), 1), types, error);
}

static bool infer_complex(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_hlo_check_same_elements(op, 0, 2, 0, error) &&
         infer_shape(op, mlirComplexTypeGet(qo_element_type(qo_operand_type(op, 0))), types, error);
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static qo_tensor *lined_up_input(qo_eval *e, MlirOperation op, int64_t index) {
  qo_tensor *x = qo_input(e, index);
  qo_dims shape, axes = qo_attr_dims(op, "broadcast_dimensions");
  qo_error error;
  if (!line_up(op, x->shape, qo_input(e, 1 - index)->shape.count, &shape, &error))
    return qo_refuse(e->ws, "%s", error.message);
  return shape.count == x->shape.count ? x : qo_broadcast_in_dim(e->ws, x, shape, axes);
}

static bool evaluate_arithmetic(qo_eval *e, MlirOperation op) {
  qo_binary_op kernel = (qo_binary_op)qo_hlo_details_of(op)->kernel;
  return qo_return(e, qo_binary(e->ws, kernel, lined_up_input(e, op, 0), lined_up_input(e, op, 1)));
}

static bool evaluate_complex(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_complex(e->ws, lined_up_input(e, op, 0), lined_up_input(e, op, 1)));
}

static bool evaluate_compare(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_hlo_compare(e, op, lined_up_input(e, op, 0), lined_up_input(e, op, 1)));
}

//===--- Rows ---------------------------------------------------------------------------------===//

QO_HLO_DEFINE_ROW_KIND(direction_kind, qo_chlo_direction_row, "a #chlo<comparison_direction ...>");
QO_HLO_DEFINE_ROW_KIND(comparison_type_kind, qo_chlo_comparison_type_row,
                       "a #chlo<comparison_type ...>");

#define AXES {"broadcast_dimensions", &qo_dims_kind, QO_OPTIONAL}
#define PAIR(kind) QO_OPERANDS({"lhs", &(kind)}, {"rhs", &(kind)})
#define BINARY(name, traits, kind, operation)                                                      \
  "chlo.broadcast_" name, QO_PURE | (traits), PAIR(kind), QO_HLO_RESULT(kind), QO_INHERENT(AXES),  \
      .infer = infer_arithmetic, .evaluate = evaluate_arithmetic,                                  \
      QO_HLO_SYNTAX(QO_HLO_ALL_TYPES, .kernel = (operation))

const qo_op_def qo_chlo_broadcasting_ops[] = {
    {BINARY("add", QO_COMMUTATIVE, qo_hlo_loose_tensor, QO_ADD)},
    {BINARY("and", QO_COMMUTATIVE, qo_integer_tensor, QO_AND)},
    {BINARY("atan2", 0, qo_hlo_loose_tensor, QO_ATAN2)},
    {BINARY("divide", 0, qo_hlo_loose_tensor, QO_DIVIDE)},
    {BINARY("maximum", QO_COMMUTATIVE, qo_hlo_loose_tensor, QO_MAXIMUM)},
    {BINARY("minimum", QO_COMMUTATIVE, qo_hlo_loose_tensor, QO_MINIMUM)},
    {BINARY("multiply", QO_COMMUTATIVE, qo_hlo_loose_tensor, QO_MULTIPLY)},
    {BINARY("next_after", 0, qo_hlo_loose_tensor, QO_NEXT_AFTER)},
    {BINARY("or", QO_COMMUTATIVE, qo_integer_tensor, QO_OR)},
    {BINARY("polygamma", 0, qo_hlo_loose_tensor, QO_POLYGAMMA)},
    {BINARY("power", 0, qo_hlo_loose_tensor, QO_POWER)},
    {BINARY("remainder", 0, qo_hlo_loose_tensor, QO_REMAINDER)},
    {BINARY("shift_left", 0, qo_hlo_loose_tensor, QO_SHIFT_LEFT)},
    {BINARY("shift_right_arithmetic", 0, qo_hlo_loose_tensor, QO_SHIFT_RIGHT_ARITHMETIC)},
    {BINARY("shift_right_logical", 0, qo_hlo_loose_tensor, QO_SHIFT_RIGHT_LOGICAL)},
    {BINARY("subtract", 0, qo_hlo_loose_tensor, QO_SUBTRACT)},
    {BINARY("xor", QO_COMMUTATIVE, qo_integer_tensor, QO_XOR)},
    {BINARY("zeta", 0, qo_hlo_loose_floats, QO_ZETA)},
    {"chlo.broadcast_compare", QO_PURE, PAIR(qo_hlo_loose_tensor), QO_HLO_RESULT(qo_bool_tensor),
     QO_INHERENT(AXES, {"comparison_direction", &direction_kind},
                 {"compare_type", &comparison_type_kind, QO_OPTIONAL}),
     .infer = infer_compare, .evaluate = evaluate_compare, QO_HLO_SYNTAX(QO_HLO_ALL_TYPES)},
    {"chlo.broadcast_complex", QO_PURE, PAIR(qo_hlo_loose_floats),
     QO_HLO_RESULT(qo_hlo_loose_inexact), QO_INHERENT(AXES), .infer = infer_complex,
     .evaluate = evaluate_complex, QO_HLO_SYNTAX(QO_HLO_ALL_TYPES)},
    {"chlo.broadcast_select", QO_PURE,
     QO_OPERANDS({"pred", &qo_bool_tensor}, {"on_true", &qo_hlo_loose_tensor},
                 {"on_false", &qo_hlo_loose_tensor}),
     QO_HLO_RESULT(qo_hlo_loose_tensor), .infer = infer_arithmetic, .evaluate = qo_evaluate_select,
     QO_HLO_SYNTAX(QO_HLO_ALL_TYPES)},
    {0},
};
