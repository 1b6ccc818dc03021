// Functions of one operand, activations among them.
#include "passes/stablehlo/from_tf/rules.h"

#include <math.h>

static MlirValue direct(qo_builder *b, MlirOperation op) {
  return qo_emit_unary(b, qo_rule_target(b, op), qo_operand(op, 0));
}

// For what only CHLO has an op for.
static MlirValue in_chlo(qo_builder *b, MlirOperation op) {
  return qo_build(b, qo_rule_target(b, op), qo_operand_type(op, 0), qo_operands(b->arena, op),
                  QO_NO_ATTRS);
}

static MlirValue rounded(qo_builder *b, MlirOperation op) {
  return qo_is_float(qo_operand_type(op, 0)) ? direct(b, op) : qo_operand(op, 0);
}

static MlirValue absolute(qo_builder *b, MlirOperation op) {
  return qo_is_unsigned(qo_operand_type(op, 0)) ? qo_operand(op, 0) : direct(b, op);
}

static MlirValue sign(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  return qo_is_unsigned(qo_type(x)) ? qo_emit_right(b, "minimum", x, 1) : direct(b, op);
}

static MlirValue reciprocal(qo_builder *b, MlirOperation op) {
  return qo_emit_left(b, "divide", 1, qo_operand(op, 0));
}

static MlirValue filled(qo_builder *b, MlirOperation op) {
  return qo_emit_filled(b, qo_operand(op, 0), qo_is(op, "tf.OnesLike"));
}

static MlirValue squared(qo_builder *b, MlirValue x) { return qo_emit_binary(b, "multiply", x, x); }

static MlirValue square(qo_builder *b, MlirOperation op) { return squared(b, qo_operand(op, 0)); }

static MlirValue is_nan(qo_builder *b, MlirOperation op) {
  return qo_emit_compare(b, "NE", qo_operand(op, 0), qo_operand(op, 0));
}

static MlirValue against_infinity(qo_builder *b, MlirOperation op) {
  return qo_emit_test(b, qo_rule_target(b, op), qo_emit_unary(b, "abs", qo_operand(op, 0)),
                      INFINITY);
}

//===--- Inverse and hyperbolic functions ----------------------------------------------------===//

// sqrt(1 - x^2), in a form that stays exact near 1.
static MlirValue other_leg(qo_builder *b, MlirValue x) {
  MlirValue below = qo_emit_left(b, "subtract", 1, x), above = qo_emit_right(b, "add", x, 1);
  return qo_emit_unary(b, "sqrt", qo_emit_binary(b, "multiply", below, above));
}

static MlirValue arc_sine(qo_builder *b, MlirOperation op) {
  return qo_emit_binary(b, "atan2", qo_operand(op, 0), other_leg(b, qo_operand(op, 0)));
}

static MlirValue arc_cosine(qo_builder *b, MlirOperation op) {
  return qo_emit_binary(b, "atan2", other_leg(b, qo_operand(op, 0)), qo_operand(op, 0));
}

static MlirValue arc_tangent(qo_builder *b, MlirOperation op) {
  return qo_emit_right(b, "atan2", qo_operand(op, 0), 1);
}

// (f(x) - f(-x)) / 2 is sinh for expm1 and atanh for log1p; (exp(x) + exp(-x)) / 2 is cosh.
static MlirValue half_of_both_sides(qo_builder *b, MlirOperation op) {
  MlirValue right = direct(b, op);
  MlirValue left =
      qo_emit_unary(b, qo_rule_target(b, op), qo_emit_unary(b, "negate", qo_operand(op, 0)));
  return qo_emit_right(b, "multiply",
                       qo_emit_binary(b, qo_is(op, "tf.Cosh") ? "add" : "subtract", right, left),
                       0.5);
}

// sign(x) * log1p(a + a / (1/a + sqrt(1 + 1/a^2))) for a = |x|, in which no square overflows.
static MlirValue area_sine(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), size = qo_emit_unary(b, "abs", x);
  MlirValue inverse = qo_emit_left(b, "divide", 1, size);
  MlirValue root = qo_emit_unary(b, "sqrt", qo_emit_right(b, "add", squared(b, inverse), 1));
  MlirValue extra = qo_emit_binary(b, "divide", size, qo_emit_binary(b, "add", inverse, root));
  MlirValue area = qo_emit_unary(b, "log_plus_one", qo_emit_binary(b, "add", size, extra));
  return qo_emit_binary(b, "multiply", area, qo_emit_unary(b, "sign", x));
}

// log1p(x - 1 + sqrt(x - 1) * sqrt(x + 1))
static MlirValue area_cosine(qo_builder *b, MlirOperation op) {
  MlirValue below = qo_emit_right(b, "subtract", qo_operand(op, 0), 1);
  MlirValue root = qo_emit_unary(b, "sqrt", qo_emit_right(b, "add", qo_operand(op, 0), 1));
  root = qo_emit_binary(b, "multiply", root, qo_emit_unary(b, "sqrt", below));
  return qo_emit_unary(b, "log_plus_one", qo_emit_binary(b, "add", below, root));
}

//===--- The error function ------------------------------------------------------------------===//

// With the highest power's coefficient first.
static MlirValue polynomial(qo_builder *b, MlirValue x, const double *coefficients, int64_t count) {
  MlirValue sum = qo_emit_filled(b, x, coefficients[0]);
  for (int64_t i = 1; i < count; ++i)
    sum = qo_emit_right(b, "add", qo_emit_binary(b, "multiply", sum, x), coefficients[i]);
  return sum;
}

// erfc(|x|) = t * exp(p(t) - x^2) for t = 2 / (2 + |x|). The fit is that of Press et al.,
// "Numerical Recipes", with a relative error below 1.2e-7.
static MlirValue upper_tail(qo_builder *b, MlirValue x) {
  static const double fit[] = {0.17087277,  -0.82215223, 1.48851587, -1.13520398, 0.27886807,
                               -0.18628806, 0.09678418,  0.37409196, 1.00002368,  -1.26551223};
  MlirValue t =
      qo_emit_left(b, "divide", 2, qo_emit_right(b, "add", qo_emit_unary(b, "abs", x), 2));
  MlirValue exponent = polynomial(b, t, fit, QO_COUNT(fit));
  exponent = qo_emit_binary(b, "subtract", exponent, squared(b, x));
  return qo_emit_binary(b, "multiply", t, qo_emit_unary(b, "exponential", exponent));
}

static MlirValue erfc_in_f32(qo_builder *b, MlirValue x) {
  MlirValue tail = upper_tail(b, x), is_negative = qo_emit_test(b, "LT", x, 0);
  return qo_emit_select(b, is_negative, qo_emit_left(b, "subtract", 2, tail), tail);
}

// Near zero, 1 - erfc(x) would cancel, and the Taylor series is short.
static MlirValue erf_in_f32(qo_builder *b, MlirValue x) {
  static const double series[] = {-1.0 / 1320, 1.0 / 216, -1.0 / 42, 1.0 / 10, -1.0 / 3, 1};
  const double two_over_root_pi = 1.1283791670955126;
  MlirValue power = squared(b, x), sum = polynomial(b, power, series, QO_COUNT(series));
  MlirValue near =
      qo_emit_binary(b, "multiply", sum, qo_emit_right(b, "multiply", x, two_over_root_pi));
  MlirValue far = qo_emit_left(b, "subtract", 1, erfc_in_f32(b, x));
  return qo_emit_select(b, qo_emit_test(b, "LT", power, 0.25), near, far);
}

static MlirValue error_function(qo_builder *b, MlirOperation op) {
  if (qo_bit_width(qo_operand_type(op, 0)) > 32) return in_chlo(b, op);
  MlirValue x = qo_emit_convert(b, qo_operand(op, 0), qo_f32_type(b->context));
  return qo_is(op, "tf.Erf") ? erf_in_f32(b, x) : erfc_in_f32(b, x);
}

//===--- Activations -------------------------------------------------------------------------===//

static MlirValue relu(qo_builder *b, MlirOperation op) {
  return qo_emit_right(b, "maximum", qo_operand(op, 0), 0);
}

static MlirValue relu6(qo_builder *b, MlirOperation op) {
  MlirType type = qo_operand_type(op, 0);
  MlirValue low = qo_build_hlo_scalar(b, type, 0), high = qo_build_hlo_scalar(b, type, 6);
  return qo_emit(b, "clamp", type, QO_VALUES(low, qo_operand(op, 0), high), QO_NO_ATTRS);
}

static MlirValue unless_positive(qo_builder *b, MlirValue x, MlirValue below) {
  return qo_emit_select(b, qo_emit_test(b, "GT", x, 0), x, below);
}

static MlirValue leaky_relu(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  return unless_positive(b, x, qo_emit_right(b, "multiply", x, qo_attr_float(op, "alpha")));
}

static MlirValue elu(qo_builder *b, MlirOperation op) {
  return unless_positive(b, qo_operand(op, 0), direct(b, op));
}

static MlirValue selu(qo_builder *b, MlirOperation op) {
  MlirValue below = qo_emit_right(b, "multiply", direct(b, op), 1.6732632423543772);
  return qo_emit_right(b, "multiply", unless_positive(b, qo_operand(op, 0), below),
                       1.0507009873554805);
}

// log(1 + exp(x)), in a form that cannot overflow.
static MlirValue softplus(qo_builder *b, MlirOperation op) {
  MlirValue below = qo_emit_unary(b, "negate", qo_emit_unary(b, "abs", qo_operand(op, 0)));
  MlirValue rest = qo_emit_unary(b, "log_plus_one", qo_emit_unary(b, "exponential", below));
  return qo_emit_binary(b, "add", relu(b, op), rest);
}

static MlirValue softsign(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  return qo_emit_binary(b, "divide", x, qo_emit_right(b, "add", qo_emit_unary(b, "abs", x), 1));
}

static MlirValue softmax(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  if (qo_value_rank(x) == 0) return qo_leave(b, op, "its operand is a scalar");
  qo_dims last = QO_DIMS(qo_value_rank(x) - 1);
  x = qo_emit_binary(b, "subtract", x, qo_emit_reduce_in_place(b, "maximum", x, last));
  MlirValue powers = qo_emit_unary(b, "exponential", x);
  MlirValue total = qo_emit_reduce_in_place(b, "add", powers, last);
  if (qo_is(op, "tf.Softmax")) return qo_emit_binary(b, "divide", powers, total);
  return qo_emit_binary(b, "subtract", x, qo_emit_unary(b, "log", total));
}

const qo_rule qo_function_rules[] = {
    {"tf.Abs", absolute, .target = "abs"},
    {"tf.Ceil", direct, .target = "ceil"},
    {"tf.Cos", direct, .target = "cosine"},
    {"tf.Exp", direct, .target = "exponential"},
    {"tf.Expm1", direct, .target = "exponential_minus_one"},
    {"tf.Floor", direct, .target = "floor"},
    {"tf.Invert", direct, .target = "not"},
    {"tf.Log", direct, .target = "log"},
    {"tf.Log1p", direct, .target = "log_plus_one"},
    {"tf.LogicalNot", direct, .target = "not"},
    {"tf.Neg", direct, .target = "negate"},
    {"tf.Rint", direct, .target = "round_nearest_even"},
    {"tf.Round", rounded, .target = "round_nearest_even"},
    {"tf.Rsqrt", direct, .target = "rsqrt"},
    {"tf.Sigmoid", direct, .target = "logistic"},
    {"tf.Sign", sign, .target = "sign"},
    {"tf.Sin", direct, .target = "sine"},
    {"tf.Sqrt", direct, .target = "sqrt"},
    {"tf.Tan", direct, .target = "tan"},
    {"tf.Tanh", direct, .target = "tanh"},
    {"tf.Inv", reciprocal},
    {"tf.Reciprocal", reciprocal},
    {"tf.Square", square},
    {"tf.OnesLike", filled},
    {"tf.ZerosLike", filled},
    {"tf.IsFinite", against_infinity, .target = "LT"},
    {"tf.IsInf", against_infinity, .target = "EQ"},
    {"tf.IsNan", is_nan},

    {"tf.Acos", arc_cosine},
    {"tf.Acosh", area_cosine},
    {"tf.Asin", arc_sine},
    {"tf.Asinh", area_sine},
    {"tf.Atan", arc_tangent},
    {"tf.Atanh", half_of_both_sides, .target = "log_plus_one"},
    {"tf.Cosh", half_of_both_sides, .target = "exponential"},
    {"tf.Sinh", half_of_both_sides, .target = "exponential_minus_one"},
    {"tf.Erf", error_function, .target = "chlo.erf"},
    {"tf.Erfc", error_function, .target = "chlo.erfc"},
    {"tf.Digamma", in_chlo, .target = "chlo.digamma"},
    {"tf.Erfinv", in_chlo, .target = "chlo.erf_inv"},
    {"tf.Lgamma", in_chlo, .target = "chlo.lgamma"},

    {"tf.Elu", elu, .target = "exponential_minus_one"},
    {"tf.LeakyRelu", leaky_relu},
    {"tf.LogSoftmax", softmax},
    {"tf.Relu", relu},
    {"tf.Relu6", relu6},
    {"tf.Selu", selu, .target = "exponential_minus_one"},
    {"tf.Softmax", softmax},
    {"tf.Softplus", softplus},
    {"tf.Softsign", softsign},
    {0},
};
