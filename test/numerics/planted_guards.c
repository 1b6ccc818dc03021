// Rewrites that are right for their tests, but lack a guard. Each comment names it.
#include "planted.h"

static MlirValue build_weights(qo_builder *b, qo_tensor *values) {
  return qo_build_constant(b, "tf.Const", qo_tensor_attr(b->context, values));
}

enum { ANY_USERS = 1 << 0, ANY_LAYOUT = 1 << 1, ANY_SHAPE = 1 << 2 };

// matmul(x, w) * c -> matmul(x, w * c)
static bool scale_product(qo_builder *b, MlirOperation mul, int unguarded) {
  MlirOperation product = qo_match(qo_operand(mul, 0), "tf.MatMul");
  qo_tensor *w = qo_const_tensor(b, qo_operand(product, 1));
  qo_tensor *c = qo_const_tensor(b, qo_operand(mul, 1));
  if (!w || !c || !QO_SAME(qo_result_type(mul, 0), qo_result_type(product, 0))) return false;
  if (!(unguarded & ANY_USERS) && !qo_has_one_use(qo_result(product, 0)))
    return qo_decline(b, "the product has other users");
  if (!(unguarded & ANY_LAYOUT) && qo_attr_bool(product, "transpose_b"))
    return qo_decline(b, "the weights are transposed");
  if (!(unguarded & ANY_SHAPE) && c->shape.count != 1) return qo_decline(b, "c is no vector");
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *scaled = qo_multiply(ws, w, qo_reshape(ws, c, QO_DIMS(c->count)));
  if (!scaled || !qo_dims_equal(scaled->shape, w->shape)) return false;
  qo_insert_before(b, product);
  qo_set_operand(b, product, 1, build_weights(b, scaled));
  return planted_replace(b, mul, qo_result(product, 0));
}

// The product has one user.
static bool scale_shared_product(qo_builder *b, MlirOperation mul) {
  return scale_product(b, mul, ANY_USERS);
}

// The weights are not transposed.
static bool scale_transposed_weights(qo_builder *b, MlirOperation mul) {
  return scale_product(b, mul, ANY_LAYOUT);
}

// The factor varies along the last axis.
static bool scale_by_any_rank(qo_builder *b, MlirOperation mul) {
  return scale_product(b, mul, ANY_SHAPE);
}

// relu(x) * c -> relu(x * c): c is not negative.
static bool scale_before_relu(qo_builder *b, MlirOperation mul) {
  MlirOperation relu = qo_match(qo_operand(mul, 0), "tf.Relu");
  if (QO_IS_NULL(relu)) return false;
  if (QO_IS_NULL(qo_constant(qo_operand(mul, 1)))) return qo_decline(b, "c is no constant");
  if (qo_rank(qo_result_type(mul, 0)) > 8) return qo_decline(b, "the rank is too high");
  MlirOperation scaled =
      qo_rebuild(b, mul, QO_NO_TYPES, QO_VALUES(qo_operand(relu, 0), qo_operand(mul, 1)));
  return planted_replace(b, mul, qo_build_unary(b, "tf.Relu", qo_result(scaled, 0)));
}

// x - 0 -> x: the zero is on the right.
static bool subtract_zero(qo_builder *b, MlirOperation op) {
  for (int64_t i = 0; i < 2; ++i)
    if (qo_const_equals(qo_operand(op, i), 0)) return planted_replace(b, op, qo_operand(op, 1 - i));
  return false;
}

// x / 4 -> x * 0.25: the elements are floats.
static bool multiply_by_reciprocal(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  if (!qo_const_equals(qo_operand(op, 1), 4) || !qo_has_static_shape(type)) return false;
  MlirValue quarter = qo_build_constant(b, "stablehlo.constant", qo_splat_attr(type, 0.25));
  return planted_replace(b, op,
                         qo_build_binary(b, "stablehlo.multiply", qo_operand(op, 0), quarter));
}

// x * 1 -> x: the constant does not broadcast x.
static bool multiply_by_one(qo_builder *b, MlirOperation op) {
  return qo_const_equals(qo_operand(op, 1), 1) && planted_replace(b, op, qo_operand(op, 0));
}

// transpose(transpose(x)) -> x: the permutations undo each other.
static bool cancel_transposes(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(qo_match(qo_operand(op, 0), "stablehlo.transpose"), 0);
  return !QO_IS_NULL(x) && QO_SAME(qo_type(x), qo_result_type(op, 0)) && planted_replace(b, op, x);
}

// dequantize(quantize(dequantize(x))) -> dequantize(x): both types have the same levels.
static bool drop_requantization(qo_builder *b, MlirOperation op) {
  MlirValue real = qo_operand(qo_match(qo_operand(op, 0), "stablehlo.uniform_quantize"), 0);
  return !QO_IS_NULL(qo_match(real, "stablehlo.uniform_dequantize")) &&
         planted_replace(b, op, real);
}

// x - c -> x + -c: c is a constant. Without one, it crashes.
static bool add_negated_constant(qo_builder *b, MlirOperation op) {
  qo_tensor *c = qo_const_tensor(b, qo_operand(op, 1));
  if (!qo_dtype_is_float(c->dtype)) return false;
  MlirValue negated = build_weights(b, qo_unary(qo_builder_workspace(b), QO_NEGATE, c));
  return planted_replace(b, op,
                         qo_build(b, "tf.AddV2", qo_result_type(op, 0),
                                  QO_VALUES(qo_operand(op, 0), negated), QO_NO_ATTRS));
}

static const qo_pattern *const patterns[] = {
    QO_PATTERN(scale_shared_product, "tf.Mul"),
    QO_PATTERN(scale_transposed_weights, "tf.Mul"),
    QO_PATTERN(scale_by_any_rank, "tf.Mul"),
    QO_PATTERN(scale_before_relu, "tf.Mul"),
    QO_PATTERN(subtract_zero, "stablehlo.subtract"),
    QO_PATTERN(multiply_by_reciprocal, "stablehlo.divide"),
    QO_PATTERN(multiply_by_one, "tf.Mul"),
    QO_PATTERN(cancel_transposes, "stablehlo.transpose"),
    QO_PATTERN(drop_requantization, "stablehlo.uniform_dequantize"),
    QO_PATTERN(add_negated_constant, "tf.Sub"),
    NULL,
};

static bool plant(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, QO_PATTERN_SETS(QO_PATTERNS(planted_choice(b, patterns))),
                           QO_ONE_WALK);
}

const qo_pass_def planted_guard_pass = {
    .name = "plant-unguarded",
    .summary = "Apply a rewrite that lacks a guard",
    .anchor = "func.func",
    .options = PLANTED_OPTIONS,
    .patterns = QO_PATTERN_SETS(patterns),
    .run = plant,
};
