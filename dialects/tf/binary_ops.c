// Elementwise ops whose operands broadcast.
#include "dialects/common/hooks.h"
#include "dialects/tf/rows.h"

#include <inttypes.h>
#include <math.h>

// One kernel, or a formula of several.
typedef struct {
  qo_binary_op kernel;
  qo_tensor *(*formula)(qo_workspace *ws, qo_tensor *x, qo_tensor *y);
  bool divides; // An integer `y` must not be zero.
} binary;

//===--- Shapes -------------------------------------------------------------------------------===//

static bool infer_broadcast(MlirOperation op, MlirType *types, qo_error *error) {
  qo_tf_set_elements(types, op, qo_operand_count(op) - 1);
  return qo_tf_broadcast_operands(op, qo_operand_count(op), types, error);
}

// Equal and NotEqual can be told to answer with one i1 where the shapes do not fit.
static bool tolerates_any_shapes(MlirOperation op) {
  return qo_has_attr(op, "incompatible_shape_error") &&
         !qo_attr_bool(op, "incompatible_shape_error");
}

static bool infer_comparison(MlirOperation op, MlirType *types, qo_error *error) {
  types[0] = qo_with_element_type(types[0], qo_int_type(qo_context(op), 1));
  if (!tolerates_any_shapes(op)) return qo_tf_broadcast_operands(op, 2, types, error);
  if (!qo_has_static_shape(qo_operand_type(op, 0)) || !qo_has_static_shape(qo_operand_type(op, 1)))
    return true;
  return qo_tf_broadcast_operands(op, 2, types, error) || qo_tf_infer_scalar(op, types, error);
}

// Like TensorFlow, lets the result have more leading axes than the operands.
static bool verify_broadcast(MlirOperation op) {
  MlirType declared = qo_result_type(op, 0), inferred = declared;
  qo_error error;
  if (tolerates_any_shapes(op)) return true;
  if (!qo_tf_broadcast_operands(op, qo_operand_count(op), &inferred, &error))
    return qo_op_error(op, "%s", error.message);
  qo_dims shape = qo_shape(inferred), result = qo_shape(declared);
  if (!qo_has_rank(declared) ||
      qo_dims_compatible(shape, qo_dims_slice(result, result.count - shape.count, result.count)))
    return true;
  return qo_op_error(op, "gives %s for these operands, not %s", qo_type_text(inferred),
                     qo_type_text(declared));
}

static bool infer_select(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType chosen = qo_operand_type(op, 1), other = qo_operand_type(op, 2);
  if (!qo_tf_cast_compatible(chosen, other))
    return qo_fail(error, "cannot choose between %s and %s", qo_type_text(chosen),
                   qo_type_text(other));
  types[0] = qo_tf_refine(qo_tf_drop_ref(chosen), qo_tf_drop_ref(other));
  return true;
}

//===--- Values -------------------------------------------------------------------------------===//

static qo_tensor *truncate_divide(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  return qo_unary(ws, QO_TRUNCATE, qo_divide(ws, x, y));
}

static qo_tensor *unless_zero(qo_workspace *ws, qo_tensor *guard, qo_tensor *result) {
  return qo_select(ws, qo_tf_is_zero(ws, guard), qo_scalar_like(ws, guard, 0), result);
}

static qo_tensor *divide_no_nan(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  return unless_zero(ws, y, qo_divide(ws, x, y));
}

static qo_tensor *multiply_no_nan(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  return unless_zero(ws, y, qo_multiply(ws, x, y));
}

static qo_tensor *x_divide_y(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  return unless_zero(ws, x, qo_divide(ws, x, y));
}

static qo_tensor *x_log_y(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  return unless_zero(ws, x, qo_multiply(ws, x, qo_unary(ws, QO_LOG, y)));
}

static qo_tensor *x_log1p_y(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  return unless_zero(ws, x, qo_multiply(ws, x, qo_unary(ws, QO_LOG1P, y)));
}

static qo_tensor *squared_difference(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  qo_tensor *difference = qo_subtract(ws, x, y);
  return qo_multiply(ws, difference, qo_unary(ws, QO_CONJUGATE, difference));
}

// TensorFlow cuts a distance to what the type can be shifted by.
static qo_tensor *shift(qo_workspace *ws, qo_binary_op direction, qo_tensor *x, qo_tensor *y) {
  qo_tensor *most = qo_scalar_int(ws, y->dtype, qo_dtype_bits(y->dtype) - 1);
  return qo_binary(ws, direction, x, qo_clamp(ws, qo_scalar_like(ws, y, 0), y, most));
}

static qo_tensor *shift_left(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  return shift(ws, QO_SHIFT_LEFT, x, y);
}

static qo_tensor *shift_right(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  return shift(
      ws, qo_dtype_is_signed(x->dtype) ? QO_SHIFT_RIGHT_ARITHMETIC : QO_SHIFT_RIGHT_LOGICAL, x, y);
}

static qo_tensor *power(qo_workspace *ws, qo_tensor *x, qo_tensor *y) {
  if (qo_dtype_is_signed(y->dtype) &&
      qo_tf_any(ws, qo_compare(ws, QO_LT, y, qo_scalar_like(ws, y, 0))))
    return qo_refuse(ws, "an integer has no negative power");
  return qo_binary(ws, QO_POWER, x, y);
}

static bool evaluate_binary(qo_eval *e, MlirOperation op) {
  const binary *how = qo_row(op)->details;
  qo_tensor *x = qo_input(e, 0), *y = qo_input(e, 1);
  if (how->divides && qo_dtype_is_integer(y->dtype) && qo_tf_any(e->ws, qo_tf_is_zero(e->ws, y)))
    return qo_eval_error(e, "integer division by zero");
  return qo_return(e,
                   how->formula ? how->formula(e->ws, x, y) : qo_binary(e->ws, how->kernel, x, y));
}

static bool evaluate_comparison(qo_eval *e, MlirOperation op) {
  const qo_comparison *how = qo_row(op)->details;
  qo_tensor *x = qo_input(e, 0), *y = qo_input(e, 1);
  qo_dims shape;
  if (!qo_dims_broadcast(x->shape, y->shape, &shape) && tolerates_any_shapes(op))
    return qo_return(e, qo_scalar_int(e->ws, QO_I1, *how == QO_NE));
  return qo_return(e, qo_compare(e->ws, *how, x, y));
}

static bool evaluate_approximate_equal(qo_eval *e, MlirOperation op) {
  qo_tensor *distance = qo_unary(e->ws, QO_ABS, qo_subtract(e->ws, qo_input(e, 0), qo_input(e, 1)));
  return qo_return(e, qo_compare(e->ws, QO_LT, distance,
                                 qo_scalar_like(e->ws, distance, qo_attr_float(op, "tolerance"))));
}

// For the ops that do not broadcast.
static bool expect_shape(qo_eval *e, int64_t operand, qo_dims shape) {
  return qo_dims_equal(qo_input(e, operand)->shape, shape) ||
         qo_eval_error(e, "operand %" PRId64 " must have the shape %s, not %s", operand,
                       qo_dims_format(shape).text,
                       qo_dims_format(qo_input(e, operand)->shape).text);
}

static bool evaluate_add_n(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *sum = qo_input(e, 0);
  for (int64_t i = 1; i < e->inputs.count; ++i) {
    if (!expect_shape(e, i, qo_input(e, 0)->shape)) return false;
    sum = qo_add(e->ws, sum, qo_input(e, i));
  }
  return qo_return(e, sum);
}

static bool evaluate_clip(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_return(
      e, qo_maximum(e->ws, qo_minimum(e->ws, qo_input(e, 0), qo_input(e, 2)), qo_input(e, 1)));
}

// In tf.Select, a vector of conditions chooses along the first axis.
static bool evaluate_select(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *condition = qo_input(e, 0), *chosen = qo_input(e, 1);
  int64_t rank = condition->shape.count;
  if (!expect_shape(e, 2, chosen->shape) ||
      !expect_shape(e, 0, rank > 1 ? chosen->shape : qo_dims_slice(chosen->shape, 0, rank)))
    return false;
  if (rank == 1) condition = qo_along_axis(e->ws, condition, 0, chosen->shape.count);
  return qo_return(e, qo_select(e->ws, condition, chosen, qo_input(e, 2)));
}

//===--- Folding ------------------------------------------------------------------------------===//

// op(x, neutral) -> x, unless the constant might broadcast x to a larger shape
static bool fold_neutral(MlirOperation op, double neutral, qo_folded *out_results) {
  for (int64_t side = 1; side >= (qo_has_trait(op, QO_COMMUTATIVE) ? 0 : 1); --side) {
    MlirValue x = qo_operand(op, 1 - side), constant = qo_operand(op, side);
    double number;
    if (!qo_const_splat(constant, &number) || number != neutral || signbit(number)) continue;
    bool are_static = qo_has_static_shape(qo_type(x)) && qo_has_static_shape(qo_type(constant));
    if ((are_static || qo_value_rank(constant) == 0) && qo_tf_fold_to(op, x, out_results))
      return true;
  }
  return false;
}

static bool fold_neutral_zero(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                              qo_folded *out_results) {
  return fold_neutral(op, 0, out_results);
}

static bool fold_neutral_one(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                             qo_folded *out_results) {
  return fold_neutral(op, 1, out_results);
}

// Pow(x, 0) -> 1, and Pow(x, 1) -> x
static bool fold_power(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                       qo_folded *out_results) {
  MlirType type = qo_result_type(op, 0);
  if (!qo_const_equals(qo_operand(op, 1), 0) || !qo_has_static_shape(type))
    return fold_neutral(op, 1, out_results);
  out_results[0].constant = qo_splat_attr(type, 1);
  return true;
}

// LogicalAnd(x, false) -> false, and LogicalAnd(x, true) -> x, for a constant of the full shape
static bool fold_logical_and(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                             qo_folded *out_results) {
  MlirValue y = qo_operand(op, 1);
  double truth;
  return QO_SAME(qo_type(y), qo_result_type(op, 0)) && qo_const_splat(y, &truth) &&
         qo_tf_fold_to(op, truth != 0 ? qo_operand(op, 0) : y, out_results);
}

// AddN(0, x, 0) -> x
static bool fold_add_n(MlirOperation op, const MlirAttribute *constants QO_UNUSED,
                       qo_folded *out_results) {
  MlirValue kept = {0};
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    if (qo_const_equals(qo_operand(op, i), 0)) continue;
    if (!QO_IS_NULL(kept)) return false;
    kept = qo_operand(op, i);
  }
  return qo_tf_fold_to(op, kept, out_results);
}

// These leave room for more fields. The variadic part is a `binary`.
#define BINARY(op_name, kind, more_traits, ...)                                                    \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .operands = QO_OPERANDS({"x", &(kind)}, {"y", &(kind)}), .results = QO_RESULTS({"z", &(kind)}),  \
  .details = &(const binary){__VA_ARGS__}, .verify = verify_broadcast, .infer = infer_broadcast,   \
  .evaluate = evaluate_binary
#define ARITHMETIC(op_name, more_traits, ...)                                                      \
  BINARY(op_name, qo_tf_numbers, QO_TF_SAME_ELEMENTS | (more_traits), __VA_ARGS__)
#define COMPARISON(op_name, more_traits, how)                                                      \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .operands = QO_OPERANDS({"x", &qo_any_tensor}, {"y", &qo_any_tensor}),                           \
  .results = QO_RESULTS({"z", &qo_tf_bools}), .details = &(const qo_comparison){how},              \
  .verify = verify_broadcast, .infer = infer_comparison, .evaluate = evaluate_comparison

static const qo_inherent_def equality_attrs[] = {
    {"incompatible_shape_error", &qo_bool_kind, QO_OPTIONAL, "true"}, {0}};

const qo_op_def qo_tf_binary_ops[] = {
    {BINARY("tf.Add", qo_any_tensor, QO_TF_SAME_ELEMENTS, QO_ADD),
     .description = QO_DESCRIBE(QO_ROLE_ADD)},
    {ARITHMETIC("tf.AddV2", QO_COMMUTATIVE, QO_ADD), .fold = fold_neutral_zero,
     .description = QO_DESCRIBE(QO_ROLE_ADD)},
    {ARITHMETIC("tf.Sub", 0, QO_SUBTRACT), .fold = fold_neutral_zero,
     .description = QO_DESCRIBE(QO_ROLE_SUBTRACT)},
    {ARITHMETIC("tf.Mul", QO_COMMUTATIVE, QO_MULTIPLY), .fold = fold_neutral_one,
     .description = QO_DESCRIBE(QO_ROLE_MULTIPLY)},
    {ARITHMETIC("tf.Div", 0, QO_DIVIDE, .divides = true), .fold = fold_neutral_one,
     .description = QO_DESCRIBE(QO_ROLE_DIVIDE)},
    {ARITHMETIC("tf.RealDiv", 0, QO_DIVIDE, .divides = true), .fold = fold_neutral_one,
     .description = QO_DESCRIBE(QO_ROLE_DIVIDE)},
    {ARITHMETIC("tf.TruncateDiv", 0, .formula = truncate_divide, .divides = true)},
    {ARITHMETIC("tf.FloorDiv", 0, QO_FLOOR_DIVIDE, .divides = true)},
    {ARITHMETIC("tf.Mod", 0, QO_REMAINDER, .divides = true)},
    {ARITHMETIC("tf.TruncateMod", 0, QO_REMAINDER, .divides = true)},
    {ARITHMETIC("tf.FloorMod", 0, QO_FLOOR_MOD, .divides = true)},
    {ARITHMETIC("tf.DivNoNan", 0, .formula = divide_no_nan)},
    {ARITHMETIC("tf.MulNoNan", 0, .formula = multiply_no_nan)},
    {ARITHMETIC("tf.Xdivy", 0, .formula = x_divide_y)},
    {ARITHMETIC("tf.Xlogy", 0, .formula = x_log_y)},
    {ARITHMETIC("tf.Xlog1py", 0, .formula = x_log1p_y)},
    {ARITHMETIC("tf.NextAfter", 0, QO_NEXT_AFTER)},
    {ARITHMETIC("tf.Pow", 0, .formula = power), .fold = fold_power},
    {ARITHMETIC("tf.Atan2", 0, QO_ATAN2)},
    {ARITHMETIC("tf.Maximum", 0, QO_MAXIMUM),
     .description = QO_DESCRIBE(QO_ROLE_ACTIVATION, .low = QO_BOUND_IN(1))},
    {ARITHMETIC("tf.Minimum", 0, QO_MINIMUM),
     .description = QO_DESCRIBE(QO_ROLE_ACTIVATION, .high = QO_BOUND_IN(1))},
    {ARITHMETIC("tf.SquaredDifference", QO_COMMUTATIVE, .formula = squared_difference)},

    {BINARY("tf.BitwiseAnd", qo_tf_integers, QO_COMMUTATIVE, QO_AND)},
    {BINARY("tf.BitwiseOr", qo_tf_integers, QO_COMMUTATIVE, QO_OR)},
    {BINARY("tf.BitwiseXor", qo_tf_integers, QO_COMMUTATIVE, QO_XOR)},
    {BINARY("tf.LeftShift", qo_tf_integers, 0, .formula = shift_left)},
    {BINARY("tf.RightShift", qo_tf_integers, 0, .formula = shift_right)},
    {BINARY("tf.LogicalAnd", qo_tf_bools, QO_COMMUTATIVE, QO_AND), .fold = fold_logical_and},
    {BINARY("tf.LogicalOr", qo_tf_bools, QO_COMMUTATIVE, QO_OR)},

    {COMPARISON("tf.Equal", QO_COMMUTATIVE, QO_EQ), .attrs = equality_attrs},
    {COMPARISON("tf.NotEqual", QO_COMMUTATIVE, QO_NE), .attrs = equality_attrs},
    {COMPARISON("tf.Greater", 0, QO_GT)},
    {COMPARISON("tf.GreaterEqual", 0, QO_GE)},
    {COMPARISON("tf.Less", 0, QO_LT)},
    {COMPARISON("tf.LessEqual", 0, QO_LE)},

    {.name = "tf.ApproximateEqual",
     .traits = QO_PURE | QO_COMMUTATIVE,
     .operands = QO_OPERANDS({"x", &qo_tf_floats}, {"y", &qo_tf_floats}),
     .results = QO_RESULTS({"z", &qo_tf_bools}),
     .attrs = QO_INHERENT({"tolerance", &qo_float_kind, QO_OPTIONAL, "1.0e-5 : f32"}),
     .infer = infer_comparison,
     .evaluate = evaluate_approximate_equal},
    {.name = "tf.AddN",
     .traits = QO_PURE | QO_COMMUTATIVE,
     .operands = QO_OPERANDS({"inputs", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"sum", &qo_any_tensor}),
     .infer = infer_broadcast,
     .evaluate = evaluate_add_n,
     .fold = fold_add_n},
    {.name = "tf.ClipByValue",
     .traits = QO_PURE | QO_TF_SAME_ELEMENTS,
     .operands = QO_OPERANDS({"x", &qo_tf_numbers}, {"clip_value_min", &qo_tf_numbers},
                             {"clip_value_max", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers}),
     .infer = qo_tf_infer_like_operand,
     .evaluate = evaluate_clip,
     .description = QO_DESCRIBE(QO_ROLE_ACTIVATION, .low = QO_BOUND_IN(1), .high = QO_BOUND_IN(2))},
    {.name = "tf.Select",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"condition", &qo_tf_bools}, {"then_value", &qo_any_tensor},
                             {"else_value", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .infer = infer_select,
     .evaluate = evaluate_select,
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {.name = "tf.SelectV2",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"condition", &qo_tf_bools}, {"then_value", &qo_any_tensor},
                             {"else_value", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor}),
     .verify = verify_broadcast,
     .infer = infer_broadcast,
     .evaluate = qo_evaluate_select,
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {0},
};
