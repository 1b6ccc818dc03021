// Elementwise ops of one operand, activations among them.
#include "dialects/tf/rows.h"

// Leaves room for more fields. The variadic part is a `unary`.
#define UNARY(op_name, kind, more_traits, ...)                                                     \
  .name = (op_name), .traits = QO_PURE | QO_TF_CHECKS_RESULTS | (more_traits),                     \
  .operands = QO_OPERANDS({"x", &(kind)}), .results = QO_RESULTS({"y", &(kind)})
#define FLOAT_UNARY(op_name, ...) UNARY(op_name, qo_tf_floats, 0, __VA_ARGS__)
#define FLOAT_TEST(op_name, test)                                                                  \
  .name = (op_name), .traits = QO_PURE | QO_TF_CHECKS_RESULTS,                                     \
  .operands = QO_OPERANDS({"x", &qo_tf_floats}), .results = QO_RESULTS({"y", &qo_tf_bools})

const qo_op_def qo_tf_unary_ops[] = {
    {UNARY("tf.Abs", qo_tf_numbers, QO_TF_IDEMPOTENT, QO_ABS)},
    {UNARY("tf.Ceil", qo_tf_floats, QO_TF_IDEMPOTENT, QO_CEIL)},
    {UNARY("tf.Floor", qo_tf_floats, QO_TF_IDEMPOTENT, QO_FLOOR)},
    {UNARY("tf.Inv", qo_tf_numbers, 0, .formula = reciprocal)},
    {UNARY("tf.Invert", qo_tf_integers, QO_TF_INVOLUTION, QO_NOT)},
    {UNARY("tf.LogicalNot", qo_tf_bools, QO_TF_INVOLUTION, QO_NOT)},
    {UNARY("tf.Neg", qo_tf_numbers, QO_TF_INVOLUTION, QO_NEGATE)},
    {UNARY("tf.OnesLike", qo_any_tensor, QO_TF_IDEMPOTENT, .formula = ones_like)},
    {UNARY("tf.Reciprocal", qo_tf_numbers, QO_TF_INVOLUTION, .formula = reciprocal)},
    {UNARY("tf.Rint", qo_tf_floats, QO_TF_IDEMPOTENT, QO_ROUND_EVEN)},
    {UNARY("tf.Round", qo_tf_numbers, QO_TF_IDEMPOTENT, QO_ROUND_EVEN)},
    {UNARY("tf.Sign", qo_tf_numbers, QO_TF_IDEMPOTENT, QO_SIGN)},
    {UNARY("tf.Square", qo_tf_numbers, 0, QO_SQUARE)},
    {UNARY("tf.ZerosLike", qo_any_tensor, QO_TF_IDEMPOTENT, .formula = zeros_like)},

    {FLOAT_UNARY("tf.Acos", QO_ACOS)},
    {FLOAT_UNARY("tf.Acosh", QO_ACOSH)},
    {FLOAT_UNARY("tf.Asin", QO_ASIN)},
    {FLOAT_UNARY("tf.Asinh", QO_ASINH)},
    {FLOAT_UNARY("tf.Atan", QO_ATAN)},
    {FLOAT_UNARY("tf.Atanh", QO_ATANH)},
    {FLOAT_UNARY("tf.Cos", QO_COS)},
    {FLOAT_UNARY("tf.Cosh", QO_COSH)},
    {FLOAT_UNARY("tf.Digamma", QO_DIGAMMA)},
    {FLOAT_UNARY("tf.Erf", QO_ERF)},
    {FLOAT_UNARY("tf.Erfc", QO_ERFC)},
    {FLOAT_UNARY("tf.Erfinv", QO_ERF_INV)},
    {FLOAT_UNARY("tf.Exp", QO_EXP)},
    {FLOAT_UNARY("tf.Expm1", QO_EXPM1)},
    {FLOAT_UNARY("tf.Lgamma", QO_LGAMMA)},
    {FLOAT_UNARY("tf.Log", QO_LOG)},
    {FLOAT_UNARY("tf.Log1p", QO_LOG1P)},
    {FLOAT_UNARY("tf.Rsqrt", QO_RSQRT)},
    {FLOAT_UNARY("tf.Sin", QO_SIN)},
    {FLOAT_UNARY("tf.Sinh", QO_SINH)},
    {FLOAT_UNARY("tf.Sqrt", QO_SQRT)},
    {FLOAT_UNARY("tf.Tan", QO_TAN)},

    {FLOAT_TEST("tf.IsFinite", QO_IS_FINITE)},
    {FLOAT_TEST("tf.IsInf", QO_IS_INF)},
    {FLOAT_TEST("tf.IsNan", QO_IS_NAN)},

    {UNARY("tf.Relu", qo_tf_numbers, QO_TF_IDEMPOTENT, .formula = relu)},
    {UNARY("tf.Relu6", qo_tf_numbers, QO_TF_IDEMPOTENT, .formula = relu6)},
    {FLOAT_UNARY("tf.Elu", .formula = elu)},
    {FLOAT_UNARY("tf.LogSoftmax", .formula = log_softmax)},
    {FLOAT_UNARY("tf.Selu", .formula = selu)},
    {FLOAT_UNARY("tf.Sigmoid", QO_LOGISTIC)},
    {FLOAT_UNARY("tf.Softmax", .formula = softmax)},
    {FLOAT_UNARY("tf.Softplus", .formula = softplus)},
    {FLOAT_UNARY("tf.Softsign", .formula = softsign)},
    {FLOAT_UNARY("tf.Tanh", QO_TANH)},
    {.name = "tf.LeakyRelu",
     .traits = QO_PURE | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"features", &qo_tf_floats}),
     .results = QO_RESULTS({"activations", &qo_tf_floats}),
     .attrs = QO_INHERENT({"alpha", &qo_float_kind, QO_OPTIONAL, "0.2 : f32"})},
    {.name = "tf.Cast",
     .traits = QO_PURE | QO_TF_CHECKS_RESULTS,
     .operands = QO_OPERANDS({"x", &qo_any_tensor}),
     .results = QO_RESULTS({"y", &qo_any_tensor}),
     .attrs = QO_INHERENT({"Truncate", &qo_bool_kind, QO_OPTIONAL, "false"})},
    {.name = "tf.Bitcast",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"input", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers})},
    {0},
};
