// Functions of one operand, activations among them.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include <math.h>

static MlirValue direct(qo_builder *b, MlirOperation op) {
  return qo_emit_unary(b, qo_rule_target(b, op), qo_operand(op, 0));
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

static MlirValue square(qo_builder *b, MlirOperation op) {
  return qo_emit_binary(b, "multiply", qo_operand(op, 0), qo_operand(op, 0));
}

static MlirValue is_nan(qo_builder *b, MlirOperation op) {
  return qo_emit_compare(b, "NE", qo_operand(op, 0), qo_operand(op, 0));
}

static MlirValue against_infinity(qo_builder *b, MlirOperation op) {
  return qo_emit_test(b, qo_rule_target(b, op), qo_emit_unary(b, "abs", qo_operand(op, 0)),
                      INFINITY);
}

//===--- Activations --------------------------------------------------------------------------===//

static MlirValue relu(qo_builder *b, MlirOperation op) {
  return qo_emit_right(b, "maximum", qo_operand(op, 0), 0);
}

static MlirValue relu6(qo_builder *b, MlirOperation op) {
  return QO_FORMULA(b, "clamp(0, x, 6)", {"x", qo_operand(op, 0)});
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

    {"tf.Acos", direct, .target = "acos"},
    {"tf.Acosh", direct, .target = "acosh"},
    {"tf.Asin", direct, .target = "asin"},
    {"tf.Asinh", direct, .target = "asinh"},
    {"tf.Atan", direct, .target = "atan"},
    {"tf.Atanh", direct, .target = "atanh"},
    {"tf.Cosh", direct, .target = "cosh"},
    {"tf.Digamma", direct, .target = "digamma"},
    {"tf.Erf", direct, .target = "erf"},
    {"tf.Erfc", direct, .target = "erfc"},
    {"tf.Erfinv", direct, .target = "erf_inv"},
    {"tf.Lgamma", direct, .target = "lgamma"},
    {"tf.Sinh", direct, .target = "sinh"},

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
