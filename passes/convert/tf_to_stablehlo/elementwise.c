// Constants, identities, casts, arithmetic, comparisons and choices.
#include "passes/convert/tf_to_stablehlo/rules.h"

#include "dialects/tf_type/types.h"

static MlirValue constant(qo_builder *b, MlirOperation op) {
  MlirAttribute value = qo_attr(op, "value");
  qo_error error;
  if (qo_tf_is_tensor_proto(value)) value = qo_tf_tensor_proto_decode(value, &error);
  if (QO_IS_NULL(value)) return qo_leave(b, op, "%s", error.message);
  return qo_build_constant(b, "stablehlo.constant", value);
}

static bool identity(qo_builder *b QO_UNUSED, MlirOperation op, MlirValue *out_results) {
  for (int64_t i = 0; i < qo_result_count(op); ++i) out_results[i] = qo_operand(op, i);
  return true;
}

static int64_t mantissa_bits(MlirType type) {
  int64_t bits = qo_bit_width(type);
  return bits == 64 ? 52 : bits == 32 ? 23 : qo_is_bf16(type) ? 7 : 10;
}

static MlirValue bitcast_to(qo_builder *b, MlirValue x, MlirType type) {
  return qo_emit(b, "bitcast_convert", type, QO_VALUES(x), QO_NO_ATTRS);
}

static MlirValue bitcast(qo_builder *b, MlirOperation op) {
  return bitcast_to(b, qo_operand(op, 0), qo_result_type(op, 0));
}

// With `Truncate`, clears the bits that the narrower float lacks, so that nothing is rounded.
static MlirValue cast(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirType from = qo_type(x), to = qo_result_type(op, 0);
  int64_t lost = qo_is_float(from) && qo_is_float(to) ? mantissa_bits(from) - mantissa_bits(to) : 0;
  if (qo_attr_bool(op, "Truncate") && lost > 0) {
    MlirValue bits =
        bitcast_to(b, x, qo_with_element_type(from, qo_int_type(b->context, qo_bit_width(from))));
    MlirValue cut =
        bitcast_to(b, qo_emit_right(b, "and", bits, -(double)(INT64_C(1) << lost)), from);
    x = qo_emit_select(b, qo_emit_compare(b, "NE", x, x), x, cut);
  }
  return qo_emit_as(b, x, to);
}

static MlirValue *aligned_operands(qo_builder *b, MlirOperation op) {
  MlirValue *operands = QO_NEW(b->arena, MlirValue, qo_operand_count(op));
  for (int64_t i = 0; i < qo_operand_count(op); ++i) operands[i] = qo_operand(op, i);
  qo_emit_align(b, operands, qo_operand_count(op), true);
  return operands;
}

// x op y, or for AddN x op y op z ...
static MlirValue combine(qo_builder *b, MlirOperation op) {
  const MlirValue *x = aligned_operands(b, op);
  MlirValue result = x[0];
  for (int64_t i = 1; i < qo_operand_count(op); ++i)
    result = qo_emit_binary(b, qo_rule_target(b, op), result, x[i]);
  return result;
}

static MlirValue truncate_divide(qo_builder *b, MlirOperation op) {
  MlirValue quotient = combine(b, op);
  if (!qo_is_float(qo_type(quotient))) return quotient;
  MlirValue down = qo_emit_unary(b, "floor", quotient), up = qo_emit_unary(b, "ceil", quotient);
  return qo_emit_select(b, qo_emit_test(b, "LT", quotient, 0), up, down);
}

// Whether a division toward zero that left `rest` was rounded up.
static MlirValue was_rounded_up(qo_builder *b, MlirValue rest, MlirValue divisor) {
  MlirValue is_negative = qo_emit_test(b, "LT", rest, 0);
  MlirValue differ = qo_emit_binary(b, "xor", is_negative, qo_emit_test(b, "LT", divisor, 0));
  return qo_emit_binary(b, "and", differ, qo_emit_test(b, "NE", rest, 0));
}

static MlirValue floor_divide(qo_builder *b, MlirOperation op) {
  const MlirValue *x = aligned_operands(b, op);
  MlirValue quotient = qo_emit_binary(b, "divide", x[0], x[1]);
  if (qo_is_float(qo_type(quotient))) return qo_emit_unary(b, "floor", quotient);
  MlirValue is_high = was_rounded_up(b, qo_emit_binary(b, "remainder", x[0], x[1]), x[1]);
  return qo_emit_binary(b, "subtract", quotient, qo_emit_convert(b, is_high, qo_type(quotient)));
}

static MlirValue floor_mod(qo_builder *b, MlirOperation op) {
  const MlirValue *x = aligned_operands(b, op);
  MlirValue rest = qo_emit_binary(b, "remainder", x[0], x[1]);
  MlirValue is_high = was_rounded_up(b, rest, x[1]);
  return qo_emit_select(b, is_high, qo_emit_binary(b, "add", rest, x[1]), rest);
}

// 0 where one operand is: the first for Xdivy, else the second.
static MlirValue unless_zero(qo_builder *b, MlirOperation op) {
  const MlirValue *x = aligned_operands(b, op);
  MlirValue result = qo_emit_binary(b, qo_rule_target(b, op), x[0], x[1]);
  MlirValue is_zero = qo_emit_test(b, "EQ", x[!qo_is(op, "tf.Xdivy")], 0);
  return qo_emit_select(b, is_zero, qo_emit_filled(b, result, 0), result);
}

static MlirValue squared_difference(qo_builder *b, MlirOperation op) {
  MlirValue difference = combine(b, op);
  return qo_emit_binary(b, "multiply", difference, difference);
}

// TensorFlow cuts a distance to what the type can be shifted by.
static MlirValue shift(qo_builder *b, MlirOperation op) {
  const MlirValue *x = aligned_operands(b, op);
  MlirValue distance = qo_emit_right(b, "maximum", x[1], 0);
  distance = qo_emit_right(b, "minimum", distance, (double)(qo_bit_width(qo_type(x[0])) - 1));
  bool is_logical = qo_is(op, "tf.RightShift") && qo_is_unsigned(qo_type(x[0]));
  return qo_emit_binary(b, is_logical ? "shift_right_logical" : qo_rule_target(b, op), x[0],
                        distance);
}

// Equal and NotEqual may answer with one i1 where the shapes do not fit.
static MlirValue compare(qo_builder *b, MlirOperation op) {
  qo_dims shape;
  if (!qo_dims_broadcast(qo_shape(qo_operand_type(op, 0)), qo_shape(qo_operand_type(op, 1)),
                         &shape))
    return qo_emit_scalar(b, qo_result_type(op, 0), qo_is(op, "tf.NotEqual"));
  const MlirValue *x = aligned_operands(b, op);
  return qo_emit_compare(b, qo_rule_target(b, op), x[0], x[1]);
}

static MlirValue clip(qo_builder *b, MlirOperation op) {
  MlirValue lowered = qo_emit_binary(b, "minimum", qo_operand(op, 0), qo_operand(op, 2));
  return qo_emit_binary(b, "maximum", lowered, qo_operand(op, 1));
}

// A vector of conditions chooses along the first axis.
static MlirValue select_rows(qo_builder *b, MlirOperation op) {
  MlirValue condition = qo_operand(op, 0), chosen = qo_operand(op, 1);
  if (qo_value_rank(condition) == 1 && qo_value_rank(chosen) > 1)
    condition = qo_emit_spread(b, condition, QO_DIMS(0), chosen);
  return qo_emit_select(b, condition, chosen, qo_operand(op, 2));
}

static MlirValue select_elements(qo_builder *b, MlirOperation op) {
  const MlirValue *x = aligned_operands(b, op);
  return qo_emit_select(b, x[0], x[1], x[2]);
}

const qo_rule qo_elementwise_rules[] = {
    {"tf.Const", constant},
    {"tf.EnsureShape", .lower_all = identity},
    {"tf.Identity", .lower_all = identity},
    {"tf.IdentityN", .lower_all = identity},
    {"tf.PlaceholderWithDefault", .lower_all = identity},
    {"tf.PreventGradient", .lower_all = identity},
    {"tf.Snapshot", .lower_all = identity},
    {"tf.StopGradient", .lower_all = identity},
    {"tf.XlaSharding", .lower_all = identity},
    {"tf.Bitcast", bitcast},
    {"tf.Cast", cast},

    {"tf.Add", combine, .target = "add"},
    {"tf.AddN", combine, .target = "add"},
    {"tf.AddV2", combine, .target = "add"},
    {"tf.Atan2", combine, .target = "atan2"},
    {"tf.BitwiseAnd", combine, .target = "and"},
    {"tf.BitwiseOr", combine, .target = "or"},
    {"tf.BitwiseXor", combine, .target = "xor"},
    {"tf.Div", combine, .target = "divide"},
    {"tf.LogicalAnd", combine, .target = "and"},
    {"tf.LogicalOr", combine, .target = "or"},
    {"tf.Maximum", combine, .target = "maximum"},
    {"tf.Minimum", combine, .target = "minimum"},
    {"tf.Mod", combine, .target = "remainder"},
    {"tf.Mul", combine, .target = "multiply"},
    {"tf.Pow", combine, .target = "power"},
    {"tf.RealDiv", combine, .target = "divide"},
    {"tf.Sub", combine, .target = "subtract"},
    {"tf.TruncateMod", combine, .target = "remainder"},
    {"tf.TruncateDiv", truncate_divide, .target = "divide"},
    {"tf.FloorDiv", floor_divide},
    {"tf.FloorMod", floor_mod},
    {"tf.DivNoNan", unless_zero, .target = "divide"},
    {"tf.MulNoNan", unless_zero, .target = "multiply"},
    {"tf.Xdivy", unless_zero, .target = "divide"},
    {"tf.SquaredDifference", squared_difference, .target = "subtract"},
    {"tf.LeftShift", shift, .target = "shift_left"},
    {"tf.RightShift", shift, .target = "shift_right_arithmetic"},

    {"tf.Equal", compare, .target = "EQ"},
    {"tf.Greater", compare, .target = "GT"},
    {"tf.GreaterEqual", compare, .target = "GE"},
    {"tf.Less", compare, .target = "LT"},
    {"tf.LessEqual", compare, .target = "LE"},
    {"tf.NotEqual", compare, .target = "NE"},
    {"tf.ClipByValue", clip},
    {"tf.Select", select_rows},
    {"tf.SelectV2", select_elements},
    {0},
};
