// Ops that compute each element from the operands' elements at its position.
#include "dialects/common/hooks.h"
#include "dialects/stablehlo/attr_syntax.h"
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "lib/tensor/range.h"
#include "quant-opt/description.h"

//===--- Constraints --------------------------------------------------------------------------===//

static bool infer_real_part(MlirOperation op, MlirType *types, qo_error *error) {
  if (!qo_hlo_infer_elementwise(op, types, error)) return false;
  types[0] = qo_hlo_real_type(types[0]);
  return true;
}

static bool infer_complex(MlirOperation op, MlirType *types, qo_error *error) {
  if (!qo_hlo_infer_elementwise(op, types, error)) return false;
  types[0] = qo_with_element_type(types[0], mlirComplexTypeGet(qo_element_type(types[0])));
  return true;
}

// Unlike the other ops, add can mix quantization per tensor and per axis.
static bool infer_add(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType lhs = qo_operand_type(op, 0), rhs = qo_operand_type(op, 1);
  if (!qo_is_quantized(lhs) || !qo_is_quantized(rhs) || !qo_is_quantized(types[0]))
    return qo_hlo_infer_elementwise(op, types, error);
  if (!qo_hlo_check_same_shapes(op, 0, 2, 0, error)) return false;
  types[0] = qo_with_element_type(qo_hlo_refine(lhs, rhs), qo_element_type(types[0]));
  return true;
}

static bool check_add(MlirOperation op, qo_error *error) {
  MlirType result = qo_result_type(op, 0);
  if (!qo_is_quantized(result)) return true;
  for (int i = 0; i < 2; ++i) {
    MlirType operand = qo_operand_type(op, i);
    if (!qo_hlo_same_storage(operand, result))
      return qo_hlo_violates(error, 3, "operand %d and the result differ in storage type", i);
    if (!qo_hlo_same_baseline(qo_expressed_type(operand), qo_expressed_type(result)))
      return qo_hlo_violates(error, 4, "operand %d and the result differ in expressed type", i);
    if (qo_is_per_axis(operand) && qo_hlo_quantized_axis(operand) != qo_hlo_quantized_axis(result))
      return qo_hlo_violates(
          error, 6 + i, "the result must be quantized along axis %" PRId64 ", as operand %d is",
          qo_hlo_quantized_axis(operand), i);
  }
  return !qo_is_per_axis(result) || qo_is_per_axis(qo_operand_type(op, 0)) ||
         qo_is_per_axis(qo_operand_type(op, 1)) ||
         qo_hlo_violates(error, 5, "the result can be quantized per axis only if an operand is");
}

static bool check_scalar_or_like(MlirOperation op, int64_t index, MlirType type, int rule,
                                 qo_error *error) {
  MlirType operand = qo_operand_type(op, index);
  return qo_rank(operand) == 0 || qo_hlo_shapes_fit(operand, type) ||
         qo_hlo_violates(error, rule,
                         "operand %" PRId64 " must be a scalar or shaped like %s, not %s", index,
                         qo_type_text(type), qo_type_text(operand));
}

static bool infer_clamp(MlirOperation op, MlirType *types, qo_error *error) {
  types[0] = qo_operand_type(op, 1);
  return check_scalar_or_like(op, 0, types[0], 1, error) &&
         check_scalar_or_like(op, 2, types[0], 2, error) &&
         qo_hlo_check_same_baselines(op, 0, 3, 3, error);
}

static bool infer_select(MlirOperation op, MlirType *types, qo_error *error) {
  if (!qo_hlo_check_same_shapes(op, 1, 2, 2, error) ||
      !qo_hlo_check_same_baselines(op, 1, 2, 2, error))
    return false;
  types[0] = qo_hlo_refine(qo_operand_type(op, 1), qo_operand_type(op, 2));
  return check_scalar_or_like(op, 0, qo_operand_type(op, 1), 1, error);
}

static bool check_float_format(MlirOperation op, qo_error *error) {
  if (qo_attr_int(op, "exponent_bits") < 1)
    return qo_hlo_violates(error, 2, "exponent_bits must be at least 1");
  return qo_attr_int(op, "mantissa_bits") >= 0 ||
         qo_hlo_violates(error, 3, "mantissa_bits must not be negative");
}

//===--- Evaluation ---------------------------------------------------------------------------===//

// Whether the stored values can simply be added, as a bias is to the sums of a product.
static bool adds_stored_values(qo_eval *e, MlirOperation op) {
  const qo_codec *q = qo_eval_codec(e, qo_result_type(op, 0));
  if (!q || q->storage != QO_I32 || q != qo_eval_codec(e, qo_operand_type(op, 0)) ||
      q != qo_eval_codec(e, qo_operand_type(op, 1)))
    return false;
  qo_int_range a = qo_range_estimate(qo_input(e, 0)), b = qo_range_estimate(qo_input(e, 1));
  return qo_range_within(qo_range_estimate(q->zero_points), 0, 0) &&
         qo_range_within((qo_int_range){a.low + b.low, a.high + b.high}, q->of.storage_min,
                         q->of.storage_max);
}

static bool evaluate_add(qo_eval *e, MlirOperation op) {
  if (!qo_is_quantized(qo_result_type(op, 0))) return qo_hlo_evaluate_binary(e, op);
  if (!qo_hlo_expect_one_shape(e)) return false;
  if (adds_stored_values(e, op)) return qo_return(e, qo_add(e->ws, qo_input(e, 0), qo_input(e, 1)));
  qo_tensor *sum = qo_add(e->ws, qo_input_dequantized(e, 0), qo_input_dequantized(e, 1));
  return qo_return(e, qo_output_from_real(e, 0, sum));
}

static bool evaluate_compare(qo_eval *e, MlirOperation op) {
  return qo_hlo_expect_one_shape(e) &&
         qo_return(e, qo_hlo_compare(e, op, qo_input(e, 0), qo_input(e, 1)));
}

static bool evaluate_clamp(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_hlo_expect_one_shape(e) &&
         qo_return(e, qo_clamp(e->ws, qo_input(e, 0), qo_input(e, 1), qo_input(e, 2)));
}

static bool evaluate_select(qo_eval *e, MlirOperation op) {
  return qo_hlo_expect_one_shape(e) && qo_evaluate_select(e, op);
}

static bool evaluate_complex(qo_eval *e, MlirOperation op QO_UNUSED) {
  return qo_hlo_expect_one_shape(e) &&
         qo_return(e, qo_complex(e->ws, qo_input(e, 0), qo_input(e, 1)));
}

static bool evaluate_reduce_precision(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_reduce_precision(e->ws, qo_input(e, 0), qo_attr_int(op, "exponent_bits"),
                                          qo_attr_int(op, "mantissa_bits")));
}

//===--- Rows ---------------------------------------------------------------------------------===//

QO_HLO_DEFINE_ROW_KIND(accuracy_kind, qo_hlo_accuracy_row, "a #stablehlo.result_accuracy");
QO_HLO_DEFINE_ROW_KIND(direction_kind, qo_hlo_enum_rows[QO_HLO_COMPARISON_DIRECTION],
                       "a #stablehlo<comparison_direction ...>");
QO_HLO_DEFINE_ROW_KIND(comparison_type_kind, qo_hlo_enum_rows[QO_HLO_COMPARISON_TYPE],
                       "a #stablehlo<comparison_type ...>");

static const qo_inherent_def accuracy[] = {
    {"result_accuracy", &accuracy_kind, QO_OPTIONAL, QO_HLO_DEFAULT_ACCURACY}, {0}};

#define TRAITS (QO_PURE | QO_HLO_ELEMENTWISE)
#define KERNEL(hook, operation)                                                                    \
  .infer = qo_hlo_infer_elementwise, .evaluate = (hook),                                           \
  QO_HLO_SYNTAX(QO_HLO_ONE_TYPE, .kernel = (operation))
#define UNARY(name, kind, operation)                                                               \
  "stablehlo." name, TRAITS, QO_OPERANDS({"operand", &(kind)}), QO_HLO_RESULT(kind),               \
      KERNEL(qo_hlo_evaluate_unary, operation)
#define TRANSCENDENTAL(name, operation) UNARY(name, qo_hlo_inexact, operation), .attrs = accuracy
#define BINARY(name, traits, kind, operation)                                                      \
  "stablehlo." name, TRAITS | (traits), QO_OPERANDS({"lhs", &(kind)}, {"rhs", &(kind)}),           \
      QO_HLO_RESULT(kind), KERNEL(qo_hlo_evaluate_binary, operation)

const qo_op_def qo_hlo_elementwise_ops[] = {
    {UNARY("ceil", qo_hlo_floats, QO_CEIL)},
    {UNARY("count_leading_zeros", qo_hlo_integers, QO_COUNT_LEADING_ZEROS)},
    {UNARY("floor", qo_hlo_floats, QO_FLOOR)},
    {UNARY("negate", qo_hlo_numbers, QO_NEGATE)},
    {UNARY("not", qo_hlo_bits, QO_NOT)},
    {UNARY("popcnt", qo_hlo_integers, QO_POPCOUNT)},
    {UNARY("round_nearest_afz", qo_hlo_floats, QO_ROUND_AWAY)},
    {UNARY("round_nearest_even", qo_hlo_floats, QO_ROUND_EVEN)},
    {UNARY("sign", qo_hlo_signed_numbers, QO_SIGN)},
    {TRANSCENDENTAL("cbrt", QO_CBRT)},
    {TRANSCENDENTAL("cosine", QO_COS)},
    {TRANSCENDENTAL("exponential", QO_EXP)},
    {TRANSCENDENTAL("exponential_minus_one", QO_EXPM1)},
    {TRANSCENDENTAL("log", QO_LOG)},
    {TRANSCENDENTAL("log_plus_one", QO_LOG1P)},
    {TRANSCENDENTAL("logistic", QO_LOGISTIC)},
    {TRANSCENDENTAL("rsqrt", QO_RSQRT)},
    {TRANSCENDENTAL("sine", QO_SIN)},
    {TRANSCENDENTAL("sqrt", QO_SQRT)},
    {TRANSCENDENTAL("tan", QO_TAN)},
    {TRANSCENDENTAL("tanh", QO_TANH)},
    {BINARY("and", QO_HLO_COMMUTATIVE, qo_hlo_bits, QO_AND)},
    {BINARY("atan2", 0, qo_hlo_inexact, QO_ATAN2)},
    {BINARY("divide", 0, qo_hlo_numbers, QO_DIVIDE), .description = QO_DESCRIBE(QO_ROLE_DIVIDE)},
    {BINARY("maximum", QO_HLO_COMMUTATIVE | QO_PICKS_ELEMENTS, qo_hlo_tensor, QO_MAXIMUM),
     .description = QO_DESCRIBE(QO_ROLE_ACTIVATION, .low = QO_BOUND_IN(1))},
    {BINARY("minimum", QO_HLO_COMMUTATIVE | QO_PICKS_ELEMENTS, qo_hlo_tensor, QO_MINIMUM),
     .description = QO_DESCRIBE(QO_ROLE_ACTIVATION, .high = QO_BOUND_IN(1))},
    {BINARY("multiply", QO_HLO_COMMUTATIVE, qo_hlo_tensor, QO_MULTIPLY),
     .description = QO_DESCRIBE(QO_ROLE_MULTIPLY)},
    {BINARY("or", QO_HLO_COMMUTATIVE, qo_hlo_bits, QO_OR)},
    {BINARY("power", 0, qo_hlo_numbers, QO_POWER)},
    {BINARY("remainder", 0, qo_hlo_numbers, QO_REMAINDER)},
    {BINARY("shift_left", 0, qo_hlo_integers, QO_SHIFT_LEFT)},
    {BINARY("shift_right_arithmetic", 0, qo_hlo_integers, QO_SHIFT_RIGHT_ARITHMETIC)},
    {BINARY("shift_right_logical", 0, qo_hlo_integers, QO_SHIFT_RIGHT_LOGICAL)},
    {BINARY("subtract", 0, qo_hlo_numbers, QO_SUBTRACT),
     .description = QO_DESCRIBE(QO_ROLE_SUBTRACT)},
    {BINARY("xor", QO_HLO_COMMUTATIVE, qo_hlo_bits, QO_XOR)},
    {"stablehlo.abs", TRAITS, QO_OPERANDS({"operand", &qo_hlo_signed_numbers}),
     QO_HLO_RESULT(qo_hlo_signed_numbers), .infer = infer_real_part,
     .evaluate = qo_hlo_evaluate_unary, QO_HLO_SYNTAX(QO_HLO_ONE_TYPE, .kernel = QO_ABS)},
    {"stablehlo.add", TRAITS | QO_SEES_STORAGE | QO_HLO_COMMUTATIVE,
     QO_OPERANDS({"lhs", &qo_hlo_any_tensor}, {"rhs", &qo_hlo_any_tensor}),
     QO_HLO_RESULT(qo_hlo_any_tensor), .infer = infer_add, .evaluate = evaluate_add,
     QO_HLO_SYNTAX(QO_HLO_ONE_TYPE, .check = check_add, .kernel = QO_ADD),
     .description = QO_DESCRIBE(QO_ROLE_ADD)},
    {"stablehlo.clamp", TRAITS | QO_PICKS_ELEMENTS,
     QO_OPERANDS({"min", &qo_hlo_tensor}, {"operand", &qo_hlo_tensor}, {"max", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor), .infer = infer_clamp, .evaluate = evaluate_clamp,
     QO_HLO_SYNTAX(QO_HLO_ONE_TYPE),
     .description = QO_DESCRIBE(QO_ROLE_ACTIVATION, .input = 1, .low = QO_BOUND_IN(0),
                                .high = QO_BOUND_IN(2))},
    {"stablehlo.compare", TRAITS, QO_OPERANDS({"lhs", &qo_hlo_tensor}, {"rhs", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_bools),
     QO_INHERENT({"comparison_direction", &direction_kind},
                 {"compare_type", &comparison_type_kind, QO_OPTIONAL}),
     .infer = qo_hlo_infer_predicate, .evaluate = evaluate_compare,
     QO_HLO_SYNTAX(" $direction(comparison_direction), $operands<, $comparison_type(compare_type)>"
                   "$attrs : $signature")},
    {"stablehlo.complex", TRAITS,
     QO_OPERANDS({"lhs", &qo_hlo_plain_floats}, {"rhs", &qo_hlo_plain_floats}),
     QO_HLO_RESULT(qo_hlo_complexes), .infer = infer_complex, .evaluate = evaluate_complex,
     QO_HLO_SYNTAX(" $operands$attrs : $complex_type")},
    {"stablehlo.imag", TRAITS, QO_OPERANDS({"operand", &qo_hlo_plain_inexact}),
     QO_HLO_RESULT(qo_hlo_plain_floats), .infer = infer_real_part,
     .evaluate = qo_hlo_evaluate_unary,
     QO_HLO_SYNTAX(QO_HLO_ONE_TYPE, .kernel = QO_IMAGINARY_PART)},
    {"stablehlo.is_finite", TRAITS, QO_OPERANDS({"x", &qo_hlo_floats}), QO_HLO_RESULT(qo_hlo_bools),
     .infer = qo_hlo_infer_predicate, .evaluate = qo_hlo_evaluate_unary,
     QO_HLO_SYNTAX(QO_HLO_ALL_TYPES, .kernel = QO_IS_FINITE)},
    {"stablehlo.real", TRAITS, QO_OPERANDS({"operand", &qo_hlo_plain_inexact}),
     QO_HLO_RESULT(qo_hlo_plain_floats), .infer = infer_real_part,
     .evaluate = qo_hlo_evaluate_unary, QO_HLO_SYNTAX(QO_HLO_ONE_TYPE, .kernel = QO_REAL_PART)},
    {"stablehlo.reduce_precision", TRAITS, QO_OPERANDS({"operand", &qo_hlo_floats}),
     QO_HLO_RESULT(qo_hlo_floats),
     QO_INHERENT({"exponent_bits", &qo_i32_kind}, {"mantissa_bits", &qo_i32_kind}),
     .infer = qo_hlo_infer_elementwise, .evaluate = evaluate_reduce_precision,
     QO_HLO_SYNTAX(" $operands, format = $float_format$attrs : $type",
                   .check = check_float_format)},
    {"stablehlo.select", TRAITS,
     QO_OPERANDS({"pred", &qo_hlo_bools}, {"on_true", &qo_hlo_tensor},
                 {"on_false", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor), .infer = infer_select, .evaluate = evaluate_select,
     QO_HLO_SYNTAX(" $operands$attrs : $select_type"), .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {0},
};
