// The canonical forms of arithmetic in the tf dialect, as TensorFlow has them.
#include "dialects/tf/emit.h"
#include "dialects/tf/rows.h"
#include "quant-opt/pattern.h"

static MlirValue build_unary_for(qo_builder *b, MlirOperation old, const char *name, MlirValue x) {
  return qo_result(qo_tf_create_for(b, old, name, QO_TYPES(qo_type(x)), QO_VALUES(x), QO_NO_ATTRS),
                   0);
}

// The operand of the `name` that defines `value`, or null.
static MlirValue operand_of(MlirValue value, const char *name) {
  return qo_operand(qo_match(value, name), 0);
}

// Whether dropping the other operand of `op`, a constant, leaves the shape of the result as it is.
static bool keeps_shape(MlirOperation op, MlirValue x, MlirValue constant) {
  return qo_value_rank(constant) == 0 ||
         (qo_has_static_shape(qo_type(x)) && QO_SAME(qo_type(x), qo_result_type(op, 0)));
}

// x, if `op` is a `name` of x and a constant `number` that does not broadcast it.
static MlirValue paired_with(MlirOperation op, const char *name, double number) {
  MlirValue x = qo_operand(op, 0), constant = qo_operand(op, 1);
  return qo_is(op, name) && qo_const_equals(constant, number) && keeps_shape(op, x, constant)
             ? x
             : (MlirValue){0};
}

// Add(x, y) -> AddV2(x, y), except on strings
static bool add_to_add_v2(qo_builder *b, MlirOperation add) {
  return qo_tf_numbers.holds(qo_result_type(add, 0)) &&
         qo_tf_replace_by(b, add, "tf.AddV2", qo_operands(b->arena, add), QO_NO_ATTRS);
}

// AddV2(Neg(x), y) -> Sub(y, x), AddV2(x, Neg(y)) -> Sub(x, y), and Sub(x, Neg(y)) -> AddV2(x, y)
static bool absorb_negation(qo_builder *b, MlirOperation op) {
  bool adds = qo_is(op, "tf.AddV2");
  for (int64_t side = adds ? 0 : 1; side < 2; ++side) {
    MlirValue negated = operand_of(qo_operand(op, side), "tf.Neg");
    if (!QO_IS_NULL(negated))
      return qo_tf_replace_by(b, op, adds ? "tf.Sub" : "tf.AddV2",
                              QO_VALUES(qo_operand(op, 1 - side), negated), QO_NO_ATTRS);
  }
  return false;
}

// Div(x, Sqrt(y)) -> Mul(x, Rsqrt(y)), and Xdivy(x, Sqrt(y)) -> MulNoNan(Rsqrt(y), x)
static bool divide_by_root_to_multiply(qo_builder *b, MlirOperation divide) {
  MlirValue x = qo_operand(divide, 0), y = operand_of(qo_operand(divide, 1), "tf.Sqrt");
  if (QO_IS_NULL(y)) return false;
  MlirValue inverse = build_unary_for(b, divide, "tf.Rsqrt", y);
  if (qo_is(divide, "tf.Xdivy"))
    return qo_tf_replace_by(b, divide, "tf.MulNoNan", QO_VALUES(inverse, x), QO_NO_ATTRS);
  return qo_tf_replace_by(b, divide, "tf.Mul", QO_VALUES(x, inverse), QO_NO_ATTRS);
}

// RealDiv(x, c) -> Mul(x, Reciprocal(c)), which then folds
static bool divide_by_constant_to_multiply(qo_builder *b, MlirOperation divide) {
  MlirValue divisor = qo_operand(divide, 1);
  if (!qo_is(qo_def(divisor), "tf.Const") || !qo_is_float(qo_type(divisor))) return false;
  MlirValue inverse = build_unary_for(b, divide, "tf.Reciprocal", divisor);
  return qo_tf_replace_by(b, divide, "tf.Mul", QO_VALUES(qo_operand(divide, 0), inverse),
                          QO_NO_ATTRS);
}

// DivNoNan(x, c) -> Div(x, c), and MulNoNan(x, c) -> Mul(x, c), if no element of c is zero
static bool drop_zero_guard(qo_builder *b, MlirOperation op) {
  qo_tensor *constant = qo_const_tensor(b, qo_operand(op, 1));
  qo_workspace *ws = qo_builder_workspace(b);
  if (!constant || qo_tf_any(ws, qo_tf_is_zero(ws, constant))) return false;
  return qo_tf_replace_by(b, op, qo_is(op, "tf.DivNoNan") ? "tf.Div" : "tf.Mul",
                          qo_operands(b->arena, op), QO_NO_ATTRS);
}

// Maximum(x, 0) -> Relu(x)
static bool maximum_to_relu(qo_builder *b, MlirOperation maximum) {
  MlirValue x = paired_with(maximum, "tf.Maximum", 0);
  return !QO_IS_NULL(x) && qo_tf_replace_by(b, maximum, "tf.Relu", QO_VALUES(x), QO_NO_ATTRS);
}

// Relu(Minimum(x, 6)) -> Relu6(x)
static bool relu_of_minimum_to_relu6(qo_builder *b, MlirOperation relu) {
  MlirValue x = paired_with(qo_def(qo_operand(relu, 0)), "tf.Minimum", 6);
  return !QO_IS_NULL(x) && qo_tf_replace_by(b, relu, "tf.Relu6", QO_VALUES(x), QO_NO_ATTRS);
}

// Square(Sub(x, y)) -> SquaredDifference(x, y)
static bool square_of_difference(qo_builder *b, MlirOperation square) {
  MlirOperation sub = qo_match(qo_operand(square, 0), "tf.Sub");
  return !QO_IS_NULL(sub) && !qo_is_complex(qo_result_type(sub, 0)) &&
         qo_tf_replace_by(b, square, "tf.SquaredDifference", qo_operands(b->arena, sub),
                          QO_NO_ATTRS);
}

// Log(Softmax(x)) -> LogSoftmax(x), and Log(AddV2(x, 1)) -> Log1p(x)
static bool merge_into_logarithm(qo_builder *b, MlirOperation log) {
  MlirValue x = operand_of(qo_operand(log, 0), "tf.Softmax");
  if (!QO_IS_NULL(x)) return qo_tf_replace_by(b, log, "tf.LogSoftmax", QO_VALUES(x), QO_NO_ATTRS);
  x = paired_with(qo_def(qo_operand(log, 0)), "tf.AddV2", 1);
  return !QO_IS_NULL(x) && qo_tf_replace_by(b, log, "tf.Log1p", QO_VALUES(x), QO_NO_ATTRS);
}

// LogicalNot(Less(x, y)) -> GreaterEqual(x, y), and so on
static bool invert_comparison(qo_builder *b, MlirOperation logical_not) {
  static const char *const opposites[] = {
      "tf.Equal", "tf.NotEqual", "tf.Less", "tf.GreaterEqual", "tf.Greater", "tf.LessEqual", NULL};
  MlirOperation compare = qo_def(qo_operand(logical_not, 0));
  int64_t index = qo_str_index(qo_name(compare), opposites);
  if (index < 0) return false;
  if (index >= 2 && qo_is_float(qo_operand_type(compare, 0)))
    return qo_decline(b, "with a NaN, an order and its opposite are both false");
  return qo_tf_replace_by(
      b, logical_not, opposites[index ^ 1], qo_operands(b->arena, compare),
      QO_ATTRS({"incompatible_shape_error", qo_attr(compare, "incompatible_shape_error")}));
}

// Equal(x, y) {incompatible_shape_error = false} -> Equal(x, y), if the shapes are sure to fit
static bool require_compatible_shapes(qo_builder *b, MlirOperation equal) {
  MlirType x = qo_operand_type(equal, 0), y = qo_operand_type(equal, 1);
  qo_dims shape;
  if (qo_attr_bool(equal, "incompatible_shape_error") || !qo_has_static_shape(x) ||
      !qo_has_static_shape(y) || !qo_dims_broadcast(qo_shape(x), qo_shape(y), &shape) ||
      !qo_shapes_compatible(qo_with_shape(x, shape), qo_result_type(equal, 0)))
    return false;
  qo_set_attr(b, equal, "incompatible_shape_error", qo_bool_attr(b->context, true));
  return true;
}

// ToBool(x) -> x != 0 for a scalar, or else whether x has elements
static bool expand_to_bool(qo_builder *b, MlirOperation to_bool) {
  MlirValue x = qo_operand(to_bool, 0);
  MlirType type = qo_type(x), result = qo_result_type(to_bool, 0);
  if (!qo_has_static_shape(type) || qo_rank(result) != 0 ||
      !(qo_is_float(type) || qo_is_integer(type)))
    return false;
  if (qo_rank(type) == 0 && !qo_is_bool(type))
    return qo_tf_replace_by(b, to_bool, "tf.NotEqual", QO_VALUES(x, qo_tf_const_splat(b, type, 0)),
                            QO_ATTRS({"incompatible_shape_error", qo_bool_attr(b->context, true)}));
  return qo_replace(b, to_bool,
                    qo_rank(type) == 0 ? x
                                       : qo_tf_const_splat(b, result, qo_element_count(type) > 0));
}

// BatchMatMul(V2)(x, y) -> MatMul(x, y) on matrices, and else BatchMatMul -> BatchMatMulV2 on
// static shapes
static bool simplify_batch_matmul(qo_builder *b, MlirOperation op) {
  MlirType x = qo_operand_type(op, 0), y = qo_operand_type(op, 1);
  bool are_matrices = qo_rank(x) == 2 && qo_rank(y) == 2 && !qo_is_complex(x);
  if (!are_matrices &&
      (!qo_is(op, "tf.BatchMatMul") || !qo_has_static_shape(x) || !qo_has_static_shape(y)))
    return false;
  static const char *const batch_names[] = {"adj_x", "adj_y", "grad_x", "grad_y"};
  static const char *const plain_names[] = {"transpose_a", "transpose_b", "grad_a", "grad_b"};
  qo_named_attr attrs[QO_COUNT(batch_names)];
  for (int64_t i = 0; i < QO_COUNT(attrs); ++i)
    attrs[i] =
        (qo_named_attr){(are_matrices ? plain_names : batch_names)[i], qo_attr(op, batch_names[i])};
  return qo_tf_replace_by(b, op, are_matrices ? "tf.MatMul" : "tf.BatchMatMulV2",
                          qo_operands(b->arena, op), (qo_attrs){attrs, QO_COUNT(attrs)});
}

// BiasAddV1(x, bias) -> BiasAdd(x, bias)
static bool upgrade_bias_add(qo_builder *b, MlirOperation op) {
  return qo_tf_replace_by(b, op, "tf.BiasAdd", qo_operands(b->arena, op),
                          QO_ATTRS({"data_format", qo_string_attr(b->context, "NHWC")}));
}

// FusedBatchNorm -> FusedBatchNormV3, which has one more result
static bool upgrade_batch_norm(qo_builder *b, MlirOperation op) {
  MlirType types[6];
  for (int64_t i = 0; i < 5; ++i) types[i] = qo_result_type(op, i);
  types[5] = qo_unranked_type(qo_element_type(types[4]));
  MlirOperation newer = qo_create(b, "tf.FusedBatchNormV3", (qo_types){types, 6},
                                  qo_operands(b->arena, op), qo_op_attrs(b->arena, op));
  return qo_replace_all(b, op, qo_values_slice(qo_results(b->arena, newer), 0, 5));
}

// QuantizeAndDequantizeV2 -> QuantizeAndDequantizeV4, which differs only in its gradient
static bool upgrade_quantize_and_dequantize(qo_builder *b, MlirOperation op) {
  QO_LIST(qo_named_attr) attrs = {0};
  for (const qo_inherent_def *attr = qo_row(op)->attrs; attr->name; ++attr)
    QO_PUSH(b->arena, &attrs, (qo_named_attr){attr->name, qo_attr(op, attr->name)});
  return qo_tf_replace_by(b, op, "tf.QuantizeAndDequantizeV4", qo_operands(b->arena, op),
                          (qo_attrs){attrs.at, attrs.count});
}

const qo_pattern *const qo_tf_arithmetic_patterns[] = {
    QO_PATTERN(add_to_add_v2, "tf.Add"),
    QO_PATTERN(absorb_negation, "tf.AddV2", "tf.Sub"),
    QO_PATTERN(divide_by_root_to_multiply, "tf.Div", "tf.RealDiv", "tf.Xdivy"),
    QO_PATTERN(divide_by_constant_to_multiply, "tf.RealDiv"),
    QO_PATTERN(drop_zero_guard, "tf.DivNoNan", "tf.MulNoNan"),
    QO_PATTERN(maximum_to_relu, "tf.Maximum"),
    QO_PATTERN(relu_of_minimum_to_relu6, "tf.Relu"),
    QO_PATTERN(square_of_difference, "tf.Square"),
    QO_PATTERN(merge_into_logarithm, "tf.Log"),
    QO_PATTERN(invert_comparison, "tf.LogicalNot"),
    QO_PATTERN(require_compatible_shapes, "tf.Equal", "tf.NotEqual"),
    QO_PATTERN(expand_to_bool, "tf.ToBool"),
    QO_PATTERN(simplify_batch_matmul, "tf.BatchMatMul", "tf.BatchMatMulV2"),
    QO_PATTERN(upgrade_bias_add, "tf.BiasAddV1"),
    QO_PATTERN(upgrade_batch_norm, "tf.FusedBatchNorm"),
    QO_PATTERN(upgrade_quantize_and_dequantize, "tf.QuantizeAndDequantizeV2"),
    NULL,
};
