// Elementwise ops whose operands broadcast.
#include "dialects/tf/rows.h"
#include "dialects/tfl/levels.h"

#include <math.h>

static bool infer_broadcast(MlirOperation op, MlirType *types, qo_error *error) {
  return qo_tf_broadcast_operands(op, qo_operand_count(op), types, error);
}

static bool evaluate_prelu(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *x = qo_input(e, 0);
  qo_tensor *is_negative = qo_compare(e->ws, QO_LT, x, qo_scalar_like(e->ws, x, 0));
  return qo_return(e, qo_select(e->ws, is_negative, qo_multiply(e->ws, x, qo_input(e, 1)), x));
}

//===--- Integers -----------------------------------------------------------------------------===//

// The steps of an operand, with `headroom` more bits, times `ratio`.
static qo_tensor *widened(qo_eval *e, int64_t operand, int headroom, double ratio) {
  qo_tensor *steps = qo_input_centered(e, operand);
  return qo_tfl_rescale(
      e->ws, qo_multiply(e->ws, steps, qo_scalar_like(e->ws, steps, 1 << headroom)), ratio);
}

// Adds or subtracts the operands on a common scale, which is twice the larger one over 2^headroom.
static qo_tensor *combine(qo_eval *e, MlirOperation op, qo_binary_op how, int headroom,
                          double *out_scale) {
  double lhs = qo_tfl_input_levels(e, op, 0).scale, rhs = qo_tfl_input_levels(e, op, 1).scale;
  double common = 2 * fmax(lhs, rhs);
  *out_scale = ldexp(common, -headroom);
  return qo_binary(e->ws, how, widened(e, 0, headroom, lhs / common),
                   widened(e, 1, headroom, rhs / common));
}

static bool add_levels(qo_eval *e, MlirOperation op) {
  qo_tfl_levels to = qo_tfl_output_levels(e, op);
  double scale;
  qo_tensor *sum = combine(e, op, qo_is(op, "tfl.sub") ? QO_SUBTRACT : QO_ADD,
                           to.storage == QO_I16 ? 15 : 20, &scale);
  return qo_tfl_return_steps(e, op, qo_tfl_rescale(e->ws, sum, scale / to.scale));
}

static bool square_difference_of_levels(qo_eval *e, MlirOperation op) {
  qo_tfl_levels to = qo_tfl_output_levels(e, op);
  if (to.storage == QO_I16) return qo_tfl_evaluate_real(e, op);
  double scale;
  qo_tensor *square = qo_unary(e->ws, QO_SQUARE, combine(e, op, QO_SUBTRACT, 7, &scale));
  return qo_tfl_return_steps(e, op, qo_tfl_rescale(e->ws, square, scale * scale / to.scale));
}

static qo_tensor *product_steps(qo_eval *e, MlirOperation op) {
  float ratio = qo_tfl_input_levels(e, op, 0).scale * qo_tfl_input_levels(e, op, 1).scale /
                qo_tfl_output_levels(e, op).scale;
  return qo_tfl_rescale(e->ws, qo_multiply(e->ws, qo_input_centered(e, 0), qo_input_centered(e, 1)),
                        ratio);
}

static bool multiply_levels(qo_eval *e, MlirOperation op) {
  return qo_tfl_return_steps(e, op, product_steps(e, op));
}

static bool prelu_of_levels(qo_eval *e, MlirOperation op) {
  qo_workspace *ws = e->ws;
  qo_tensor *x = qo_input_centered(e, 0);
  float ratio = qo_tfl_input_levels(e, op, 0).scale / qo_tfl_output_levels(e, op).scale;
  return qo_tfl_return_steps(e, op,
                             qo_select(ws, qo_compare(ws, QO_LT, x, qo_scalar_like(ws, x, 0)),
                                       product_steps(e, op), qo_tfl_rescale(ws, x, ratio)));
}

// LiteRT compares real values with 8 fractional bits, so close ones count as equal.
static bool compare_levels(qo_eval *e, MlirOperation op) {
  const qo_comparison *how = qo_tfl_builtin_of(op)->how;
  if (qo_input(e, 0)->dtype == QO_I16) return qo_tfl_run_twin(e, op);
  return qo_return(e, qo_compare(e->ws, *how, widened(e, 0, 8, qo_tfl_input_levels(e, op, 0).scale),
                                 widened(e, 1, 8, qo_tfl_input_levels(e, op, 1).scale)));
}

//===--- Versions -----------------------------------------------------------------------------===//

static bool broadcasts_beyond_rank_4(MlirOperation op) {
  MlirType lhs = qo_operand_type(op, 0), rhs = qo_operand_type(op, 1);
  return QO_MAX(qo_rank(lhs), qo_rank(rhs)) > 4 && !qo_dims_equal(qo_shape(lhs), qo_shape(rhs));
}

static bool has_plain_i16(MlirOperation op) {
  return qo_is_integer_of_width(qo_operand_type(op, 0), 16);
}

static int64_t add_version(MlirOperation op) { return has_plain_i16(op) ? 5 : 1; }

static int64_t sub_version(MlirOperation op) { return broadcasts_beyond_rank_4(op) ? 3 : 1; }

static int64_t div_version(MlirOperation op) { return broadcasts_beyond_rank_4(op) ? 2 : 1; }

static int64_t extreme_version(MlirOperation op) { return broadcasts_beyond_rank_4(op) ? 3 : 1; }

// Version 3 allows a ratio of scales that is 1 or more.
static int64_t mul_version(MlirOperation op) {
  MlirType types[] = {qo_operand_type(op, 0), qo_operand_type(op, 1), qo_result_type(op, 0)};
  double scales[QO_COUNT(types)];
  for (int64_t i = 0; i < QO_COUNT(types); ++i) {
    if (!qo_is_per_tensor(types[i])) return has_plain_i16(op) ? 7 : 1;
    QO_SCRATCH(arena);
    scales[i] = qo_quantization_of(&arena, types[i]).scales[0];
  }
  return scales[0] * scales[1] >= scales[2] ? 3 : 1;
}

static int64_t never(MlirOperation op QO_UNUSED) { return 0; }

//===--- Rows ---------------------------------------------------------------------------------===//

// With a constant, it clips.
static void refine_extreme(MlirOperation op, qo_description *description) {
  if (!qo_is_constant_op(qo_def(qo_operand(op, 1)))) return;
  description->role = QO_ROLE_ACTIVATION;
  *(qo_is(op, "tfl.maximum") ? &description->low : &description->high) = (qo_bound)QO_BOUND_IN(1);
}

#define BINARY(op_name, ...)                                                                       \
  .operands = QO_OPERANDS({"lhs"}, {"rhs"}),                                                       \
  QO_TFL_OP(op_name, __VA_ARGS__, .infer = infer_broadcast)
#define COMPARISON(op_name, comparison, ...)                                                       \
  BINARY(op_name, __VA_ARGS__, .integer = compare_levels, .how = &(const qo_comparison){comparison})

static const qo_inherent_def product_attrs[] = {QO_TFL_ACTIVATION(0), {0}};
static const qo_inherent_def sum_attrs[] = {
    QO_TFL_ACTIVATION(0), QO_TFL_IMPLIED(1, "pot_scale_int16", 1, never), {0}};

const qo_op_def qo_tfl_binary_ops[] = {
    {BINARY("tfl.add", 0, 11, "tf.AddV2", .integer = add_levels, .takes_input_type = true,
            .since = {[QO_I8] = 2, [QO_I16] = 3, [QO_I64] = 4}, .version = add_version),
     .attrs = sum_attrs, .description = QO_TFL_ARITHMETIC(QO_ROLE_ADD)},
    {BINARY("tfl.sub", 41, 28, "tf.Sub", .integer = add_levels, .takes_input_type = true,
            .since = {[QO_I8] = 2, [QO_I64] = 4, [QO_I16] = 5}, .version = sub_version),
     .attrs = sum_attrs, .description = QO_TFL_ARITHMETIC(QO_ROLE_SUBTRACT)},
    {BINARY("tfl.mul", 18, 21, "tf.Mul", .integer = multiply_levels,
            .since = {[QO_I8] = 2, [QO_I16] = 4, [QO_I64] = 5, [QO_COMPLEX_F32] = 6, [QO_U32] = 7},
            .version = mul_version),
     .attrs = product_attrs, .description = QO_TFL_ARITHMETIC(QO_ROLE_MULTIPLY)},
    {BINARY("tfl.div", 42, 29, "tf.Div", .takes_input_type = true, .version = div_version),
     .attrs = product_attrs, .description = QO_TFL_ARITHMETIC(QO_ROLE_DIVIDE)},
    {BINARY("tfl.squared_difference", 99, 76, "tf.SquaredDifference",
            .integer = square_difference_of_levels, .since = {[QO_I8] = 2})},
    {BINARY("tfl.maximum", 55, 39, "tf.Maximum", .stored = qo_tfl_run_twin,
            .since = {[QO_I8] = 2, [QO_I16] = 4}, .version = extreme_version),
     .description = QO_DESCRIBE(QO_ROLE_MAXIMUM, .refine = refine_extreme)},
    {BINARY("tfl.minimum", 57, 39, "tf.Minimum", .stored = qo_tfl_run_twin,
            .since = {[QO_I8] = 2, [QO_I16] = 4}, .version = extreme_version),
     .description = QO_DESCRIBE(QO_ROLE_MAXIMUM, .refine = refine_extreme)},
    {BINARY("tfl.floor_div", 90, 65, "tf.FloorDiv",
            .since = {[QO_F32] = 2, [QO_I8] = 3, [QO_I16] = 3})},
    {BINARY("tfl.floor_mod", 95, 72, "tf.FloorMod", .since = {[QO_I8] = 2, [QO_I16] = 2})},
    {BINARY("tfl.pow", 78, 56, "tf.Pow")},
    {BINARY("tfl.atan2", 156, 122, "tf.Atan2")},
    {BINARY("tfl.logical_and", 86, 62, "tf.LogicalAnd")},
    {BINARY("tfl.logical_or", 84, 60, "tf.LogicalOr")},
    {BINARY("tfl.bitwise_xor", 160, 125, "tf.BitwiseXor")},
    {BINARY("tfl.right_shift", 161, 126, "tf.RightShift")},

    {COMPARISON("tfl.equal", QO_EQ, 71, 53, "tf.Equal", .since = {[QO_I8] = 2, [QO_I16] = 4})},
    {COMPARISON("tfl.not_equal", QO_NE, 72, 54, "tf.NotEqual", .since = {[QO_I8] = 2})},
    {COMPARISON("tfl.greater", QO_GT, 61, 44, "tf.Greater", .since = {[QO_I8] = 2})},
    {COMPARISON("tfl.greater_equal", QO_GE, 62, 45, "tf.GreaterEqual",
                .since = {[QO_I8] = 2, [QO_I16] = 3})},
    {COMPARISON("tfl.less", QO_LT, 58, 41, "tf.Less", .since = {[QO_I8] = 2, [QO_I16] = 3})},
    {COMPARISON("tfl.less_equal", QO_LE, 63, 46, "tf.LessEqual", .since = {[QO_I8] = 2})},

    {QO_TFL_OP("tfl.prelu", 54, 0, .infer = infer_broadcast, .real = evaluate_prelu,
               .integer = prelu_of_levels),
     .operands = QO_OPERANDS({"input"}, {"alpha"})},
    {QO_TFL_OP("tfl.add_n", 106, 82, "tf.AddN"),
     .operands = QO_OPERANDS({"inputs", NULL, QO_VARIADIC}), .verify = qo_tfl_verify_has_operands},
    {QO_TFL_OP("tfl.select", 64, 47, "tf.Select", .stored = qo_tfl_run_twin, .input = 1,
               .since = {[QO_I8] = 2, [QO_U32] = 4}),
     .operands = QO_OPERANDS({"condition"}, {"x"}, {"y"}),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {QO_TFL_OP("tfl.select_v2", 123, 98, "tf.SelectV2", .stored = qo_tfl_run_twin, .input = 1,
               .since = {[QO_U32] = 2}),
     .operands = QO_OPERANDS({"condition"}, {"x"}, {"y"}),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {0},
};
