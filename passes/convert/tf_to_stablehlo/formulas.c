// Ops that are one elementwise formula.
#include "passes/convert/tf_to_stablehlo/rules.h"

qo_values qo_aligned_operands(qo_builder *b, MlirOperation op) {
  int64_t count = qo_operand_count(op);
  MlirValue *operands = QO_NEW(b->arena, MlirValue, count);
  for (int64_t i = 0; i < count; ++i) operands[i] = qo_operand(op, i);
  qo_emit_align(b, operands, count, true);
  return (qo_values){operands, count};
}

static const char *formula_for(const qo_rule *rule, MlirType type) {
  if (qo_is_unsigned(type) && rule->for_unsigned) return rule->for_unsigned;
  return qo_is_integer(type) && rule->for_integers ? rule->for_integers : rule->formula;
}

MlirValue qo_lower_by_formula(qo_builder *b, MlirOperation op, const qo_rule *rule) {
  const char *const *names = rule->names ? rule->names : QO_NAMES("x", "y", "z");
  qo_values operands = qo_aligned_operands(b, op);
  QO_LIST(qo_term) terms = {0};
  for (int64_t i = 0; i < operands.count; ++i)
    QO_PUSH(b->arena, &terms, (qo_term){names[i], operands.at[i]});
  for (const qo_inherent_def *attr = qo_row(op)->attrs; attr && attr->name; ++attr)
    if (attr->kind == &qo_float_kind)
      QO_PUSH(b->arena, &terms, (qo_term){attr->name, .number = qo_attr_float(op, attr->name)});
  MlirType type = qo_operand_type(op, 0);
  QO_PUSH(b->arena, &terms, (qo_term){"width", .number = (double)qo_bit_width(type)});
  return qo_emit_formula(b, formula_for(rule, type), terms.at, terms.count);
}

// A gradient takes that of the forward op's result, dy, and that op's operand x or its result y.
static const char *const dy_x[] = {"dy", "x"}, *const dy_y[] = {"dy", "y"},
                         *const y_dy[] = {"y", "dy"};

const qo_rule qo_formula_rules[] = {
    {"tf.Add", .formula = "x + y"},
    {"tf.AddV2", .formula = "x + y"},
    {"tf.Sub", .formula = "x - y"},
    {"tf.Mul", .formula = "x * y"},
    {"tf.Div", .formula = "x / y"},
    {"tf.RealDiv", .formula = "x / y"},
    {"tf.DivNoNan", .formula = "y == 0 ? 0 : x / y"},
    {"tf.MulNoNan", .formula = "y == 0 ? 0 : x * y"},
    {"tf.Xdivy", .formula = "x == 0 ? 0 : x / y"},
    {"tf.Xlogy", .formula = "x == 0 ? 0 : x * log(y)"},
    {"tf.Xlog1py", .formula = "x == 0 ? 0 : x * log_plus_one(y)"},
    {"tf.SquaredDifference", .formula = "d = x - y; conj(d) * d"},
    {"tf.Pow", .formula = "power(x, y)"},
    {"tf.SelectV2", .formula = "x ? y : z"},

    {"tf.OnesLike", .formula = "1"},
    {"tf.ZerosLike", .formula = "0"},
    {"tf.Sign", .formula = "sign(x)", .for_unsigned = "minimum(x, 1)"},
    {"tf.Neg", .formula = "-x"},
    {"tf.Inv", .formula = "1 / x"},
    {"tf.Reciprocal", .formula = "1 / x"},
    {"tf.Square", .formula = "x * x"},

    {"tf.Sqrt", .formula = "sqrt(x)"},
    {"tf.Rsqrt", .formula = "rsqrt(x)"},
    {"tf.Exp", .formula = "exponential(x)"},
    {"tf.Expm1", .formula = "exponential_minus_one(x)"},
    {"tf.Log", .formula = "log(x)"},
    {"tf.Log1p", .formula = "log_plus_one(x)"},
    {"tf.Sin", .formula = "sine(x)"},
    {"tf.Cos", .formula = "cosine(x)"},
    {"tf.Tan", .formula = "tan(x)"},
    {"tf.Asin", .formula = "asin(x)"},
    {"tf.Acos", .formula = "acos(x)"},
    {"tf.Atan", .formula = "atan(x)"},
    {"tf.Sinh", .formula = "sinh(x)"},
    {"tf.Cosh", .formula = "cosh(x)"},
    {"tf.Tanh", .formula = "tanh(x)"},
    {"tf.Asinh", .formula = "asinh(x)"},
    {"tf.Acosh", .formula = "acosh(x)"},
    {"tf.Atanh", .formula = "atanh(x)"},
    {"tf.Sigmoid", .formula = "logistic(x)"},

    {"tf.Complex", .formula = "complex(x, y)"},
    {"tf.Real", .formula = "real(x)"},
    {"tf.Imag", .formula = "imag(x)"},
    {"tf.Conj", .formula = "conj(x)"},
    {"tf.ComplexAbs", .formula = "abs(x)"},
    {"tf.Angle", .formula = "atan2(imag(x), real(x))"},

    {"tf.InvGrad", .formula = "-dy * conj(y * y)", .names = y_dy},
    {"tf.ReciprocalGrad", .formula = "-dy * conj(y * y)", .names = y_dy},
    {"tf.RsqrtGrad", .formula = "-0.5 * dy * conj(y * y * y)", .names = y_dy},
    {"tf.SigmoidGrad", .formula = "dy * y * (1 - y)", .names = y_dy},
    {"tf.SqrtGrad", .formula = "0.5 * dy / conj(y)", .names = y_dy},
    {"tf.TanhGrad", .formula = "dy * (1 - y * y)", .names = y_dy},
    {0},
};

// The rest of a division toward zero, and whether that division was rounded up.
#define REST "rest = x % y; is_high = xor(rest < 0, y < 0) && rest != 0; "
// TensorFlow cuts a distance to what the type can be shifted by.
#define DISTANCE "n = minimum(maximum(y, 0), width - 1); "

const qo_rule qo_real_formula_rules[] = {
    {"tf.Mod", .formula = "x % y"},
    {"tf.TruncateMod", .formula = "x % y"},
    {"tf.TruncateDiv", .formula = "q = x / y; q < 0 ? ceil(q) : floor(q)", .for_integers = "x / y"},
    {"tf.FloorDiv", .formula = "floor(x / y)", .for_integers = REST "x / y - convert(is_high, x)"},
    {"tf.FloorMod", .formula = REST "is_high ? rest + y : rest"},
    {"tf.NextAfter", .formula = "next_after(x, y)"},
    {"tf.Atan2", .formula = "atan2(x, y)"},
    {"tf.Maximum", .formula = "maximum(x, y)"},
    {"tf.Minimum", .formula = "minimum(x, y)"},

    {"tf.BitwiseAnd", .formula = "and(x, y)"},
    {"tf.BitwiseOr", .formula = "or(x, y)"},
    {"tf.BitwiseXor", .formula = "xor(x, y)"},
    {"tf.Invert", .formula = "not(x)"},
    {"tf.PopulationCount", .formula = "popcnt(x)"},
    {"tf.LeftShift", .formula = DISTANCE "shift_left(x, n)"},
    {"tf.RightShift", .formula = DISTANCE "shift_right_arithmetic(x, n)",
     .for_unsigned = DISTANCE "shift_right_logical(x, n)"},
    {"tf.LogicalAnd", .formula = "x && y"},
    {"tf.LogicalOr", .formula = "x || y"},
    {"tf.LogicalNot", .formula = "!x"},

    {"tf.Greater", .formula = "x > y"},
    {"tf.GreaterEqual", .formula = "x >= y"},
    {"tf.Less", .formula = "x < y"},
    {"tf.LessEqual", .formula = "x <= y"},
    {"tf.ApproximateEqual", .formula = "abs(x - y) < tolerance"},
    {"tf.IsFinite", .formula = "abs(x) < inf"},
    {"tf.IsInf", .formula = "abs(x) == inf"},
    {"tf.IsNan", .formula = "x != x"},

    {"tf.Abs", .formula = "abs(x)", .for_unsigned = "x"},
    {"tf.Ceil", .formula = "ceil(x)"},
    {"tf.Floor", .formula = "floor(x)"},
    {"tf.Rint", .formula = "round_nearest_even(x)"},
    {"tf.Round", .formula = "round_nearest_even(x)", .for_integers = "x"},

    {"tf.Erf", .formula = "erf(x)"},
    {"tf.Erfc", .formula = "erfc(x)"},
    {"tf.Erfinv", .formula = "erf_inv(x)"},
    {"tf.Lgamma", .formula = "lgamma(x)"},
    {"tf.Digamma", .formula = "digamma(x)"},

    {"tf.Relu", .formula = "maximum(x, 0)"},
    {"tf.Relu6", .formula = "clamp(0, x, 6)"},
    {"tf.LeakyRelu", .formula = "x > 0 ? x : x * alpha"},
    {"tf.Elu", .formula = "x > 0 ? x : exponential_minus_one(x)"},
    {"tf.Selu",
     .formula = "(x > 0 ? x : exponential_minus_one(x) * 1.6732632423543772) * 1.0507009873554805"},
    // log(1 + exp(x)), in a form that cannot overflow.
    {"tf.Softplus", .formula = "maximum(x, 0) + log_plus_one(exponential(-abs(x)))"},
    {"tf.Softsign", .formula = "x / (abs(x) + 1)"},

    {"tf.ReluGrad", .formula = "x > 0 ? dy : 0", .names = dy_x},
    {"tf.Relu6Grad", .formula = "x > 0 && x < 6 ? dy : 0", .names = dy_x},
    {"tf.LeakyReluGrad", .formula = "x > 0 ? dy : dy * alpha", .names = dy_x},
    {"tf.EluGrad", .formula = "y < 0 ? dy * (y + 1) : dy", .names = dy_y},
    {"tf.SeluGrad", .formula = "dy * (y < 0 ? y + 1.7580993408473768 : 1.0507009873554805)",
     .names = dy_y},
    {"tf.SoftplusGrad", .formula = "dy * logistic(x)", .names = dy_x},
    {"tf.SoftsignGrad", .formula = "d = abs(x) + 1; dy / (d * d)", .names = dy_x},
    {0},
};
