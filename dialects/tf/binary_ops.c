// Elementwise ops whose operands broadcast.
#include "dialects/tf/rows.h"

// These leave room for more fields. The variadic part is a `binary`.
#define BINARY(op_name, kind, more_traits, ...)                                                    \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .operands = QO_OPERANDS({"x", &(kind)}, {"y", &(kind)}), .results = QO_RESULTS({"z", &(kind)})
#define ARITHMETIC(op_name, more_traits, ...)                                                      \
  BINARY(op_name, qo_tf_numbers, QO_TF_SAME_ELEMENTS | (more_traits), __VA_ARGS__)
#define COMPARISON(op_name, more_traits, how)                                                      \
  .name = (op_name), .traits = QO_PURE | (more_traits),                                            \
  .operands = QO_OPERANDS({"x", &qo_any_tensor}, {"y", &qo_any_tensor}),                           \
  .results = QO_RESULTS({"z", &qo_tf_bools})

static const qo_inherent_def equality_attrs[] = {
    {"incompatible_shape_error", &qo_bool_kind, QO_OPTIONAL, "true"}, {0}};

const qo_op_def qo_tf_binary_ops[] = {
    {BINARY("tf.Add", qo_any_tensor, QO_TF_SAME_ELEMENTS, QO_ADD)},
    {ARITHMETIC("tf.AddV2", QO_COMMUTATIVE, QO_ADD)},
    {ARITHMETIC("tf.Sub", 0, QO_SUBTRACT)},
    {ARITHMETIC("tf.Mul", QO_COMMUTATIVE, QO_MULTIPLY)},
    {ARITHMETIC("tf.Div", 0, QO_DIVIDE, .divides = true)},
    {ARITHMETIC("tf.RealDiv", 0, QO_DIVIDE, .divides = true)},
    {ARITHMETIC("tf.TruncateDiv", 0, .formula = truncate_divide, .divides = true)},
    {ARITHMETIC("tf.FloorDiv", 0, QO_FLOOR_DIVIDE, .divides = true)},
    {ARITHMETIC("tf.Mod", 0, QO_REMAINDER, .divides = true)},
    {ARITHMETIC("tf.TruncateMod", 0, QO_REMAINDER, .divides = true)},
    {ARITHMETIC("tf.FloorMod", 0, QO_FLOOR_MOD, .divides = true)},
    {ARITHMETIC("tf.DivNoNan", 0, .formula = divide_no_nan)},
    {ARITHMETIC("tf.MulNoNan", 0, .formula = multiply_no_nan)},
    {ARITHMETIC("tf.Xdivy", 0, .formula = x_divide_y)},
    {ARITHMETIC("tf.Pow", 0, QO_POWER)},
    {ARITHMETIC("tf.Atan2", 0, QO_ATAN2)},
    {ARITHMETIC("tf.Maximum", 0, QO_MAXIMUM)},
    {ARITHMETIC("tf.Minimum", 0, QO_MINIMUM)},
    {ARITHMETIC("tf.SquaredDifference", QO_COMMUTATIVE, .formula = squared_difference)},

    {BINARY("tf.BitwiseAnd", qo_tf_integers, QO_COMMUTATIVE, QO_AND)},
    {BINARY("tf.BitwiseOr", qo_tf_integers, QO_COMMUTATIVE, QO_OR)},
    {BINARY("tf.BitwiseXor", qo_tf_integers, QO_COMMUTATIVE, QO_XOR)},
    {BINARY("tf.LeftShift", qo_tf_integers, 0, .formula = shift_left)},
    {BINARY("tf.RightShift", qo_tf_integers, 0, .formula = shift_right)},
    {BINARY("tf.LogicalAnd", qo_tf_bools, QO_COMMUTATIVE, QO_AND)},
    {BINARY("tf.LogicalOr", qo_tf_bools, QO_COMMUTATIVE, QO_OR)},

    {COMPARISON("tf.Equal", QO_COMMUTATIVE, QO_EQ), .attrs = equality_attrs},
    {COMPARISON("tf.NotEqual", QO_COMMUTATIVE, QO_NE), .attrs = equality_attrs},
    {COMPARISON("tf.Greater", 0, QO_GT)},
    {COMPARISON("tf.GreaterEqual", 0, QO_GE)},
    {COMPARISON("tf.Less", 0, QO_LT)},
    {COMPARISON("tf.LessEqual", 0, QO_LE)},

    {.name = "tf.AddN",
     .traits = QO_PURE | QO_COMMUTATIVE,
     .operands = QO_OPERANDS({"inputs", &qo_any_tensor, QO_VARIADIC}),
     .results = QO_RESULTS({"sum", &qo_any_tensor})},
    {.name = "tf.ClipByValue",
     .traits = QO_PURE | QO_TF_SAME_ELEMENTS,
     .operands = QO_OPERANDS({"x", &qo_tf_numbers}, {"clip_value_min", &qo_tf_numbers},
                             {"clip_value_max", &qo_tf_numbers}),
     .results = QO_RESULTS({"output", &qo_tf_numbers})},
    {.name = "tf.Select",
     .traits = QO_PURE | QO_TF_CHECKS_OPERANDS,
     .operands = QO_OPERANDS({"condition", &qo_tf_bools}, {"then_value", &qo_any_tensor},
                             {"else_value", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor})},
    {.name = "tf.SelectV2",
     .traits = QO_PURE,
     .operands = QO_OPERANDS({"condition", &qo_tf_bools}, {"then_value", &qo_any_tensor},
                             {"else_value", &qo_any_tensor}),
     .results = QO_RESULTS({"output", &qo_any_tensor})},
    {0},
};
