// Rewrites that are right for ordinary values in straight code, and wrong at an edge.
#include "planted.h"

static MlirValue splat_like(qo_builder *b, MlirValue like, double value) {
  return qo_build_constant(b, "stablehlo.constant", qo_splat_attr(qo_type(like), value));
}

static bool forward(qo_builder *b, MlirOperation op, int64_t operand) {
  return planted_replace(b, op, qo_operand(op, operand));
}

// op(x, ...) -> name(x, number)
static bool with_number(qo_builder *b, MlirOperation op, const char *name, double number) {
  MlirValue x = qo_operand(op, 0);
  return planted_replace(b, op, qo_build_binary(b, name, x, splat_like(b, x, number)));
}

// op(producer(x)) -> x
static bool cancel(qo_builder *b, MlirOperation op, const char *producer) {
  MlirValue x = qo_operand(qo_match(qo_operand(op, 0), producer), 0);
  return !QO_IS_NULL(x) && planted_replace(b, op, x);
}

//===--- Ties and bounds ----------------------------------------------------------------------===//

static bool admit_equality(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "tf.GreaterEqual");
}

static bool forbid_equality(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "tf.Less");
}

static bool round_ties_away(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "stablehlo.round_nearest_afz");
}

static bool round_ties_to_even(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "stablehlo.round_nearest_even");
}

static bool round_by_floor(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirValue raised = qo_build_binary(b, "stablehlo.add", x, splat_like(b, x, 0.5));
  return planted_replace(b, op, qo_build_unary(b, "stablehlo.floor", raised));
}

static bool ceil_by_floor(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), below = qo_build_unary(b, "stablehlo.floor", x);
  return planted_replace(b, op, qo_build_binary(b, "stablehlo.add", below, splat_like(b, x, 1)));
}

static bool drop_clamp(qo_builder *b, MlirOperation op) { return forward(b, op, 1); }

static bool clamp_symmetrically(qo_builder *b, MlirOperation op) {
  qo_set_operand(b, op, 0, qo_build_unary(b, "stablehlo.negate", qo_operand(op, 2)));
  return true;
}

static bool drop_distant_bound(qo_builder *b, MlirOperation op) { return forward(b, op, 0); }

static bool widen_scaled_relu6(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "tf.Relu");
}

static bool ignore_special_value(qo_builder *b, MlirOperation op) { return forward(b, op, 2); }

static bool shift_wide_zero_point(qo_builder *b, MlirOperation op) {
  return planted_lower_fake_quant(b, op, 1);
}

//===--- Integers -----------------------------------------------------------------------------===//

static bool halve_by_shift(qo_builder *b, MlirOperation op) {
  return qo_const_equals(qo_operand(op, 1), 2) &&
         with_number(b, op, "stablehlo.shift_right_arithmetic", 1);
}

static bool remainder_by_mask(qo_builder *b, MlirOperation op) {
  return qo_const_equals(qo_operand(op, 1), 8) && with_number(b, op, "stablehlo.and", 7);
}

static bool truncate_quotient(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "tf.Div");
}

static bool shift_in_zeros(qo_builder *b, MlirOperation op) {
  return planted_rename(b, op, "stablehlo.shift_right_logical");
}

static bool drop_narrowing(qo_builder *b, MlirOperation op) {
  return cancel(b, op, "stablehlo.convert");
}

static bool cancel_doubling(qo_builder *b, MlirOperation op) {
  return cancel(b, op, "stablehlo.multiply");
}

// max(abs(x), 0) -> abs(x), though the lowest integer is its own magnitude
static bool trust_magnitude(qo_builder *b, MlirOperation op) {
  return !QO_IS_NULL(qo_match(qo_operand(op, 0), "stablehlo.abs")) && forward(b, op, 0);
}

//===--- Zeros and extremes -------------------------------------------------------------------===//

static bool sign_by_division(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), magnitude = qo_build_unary(b, "stablehlo.abs", x);
  return planted_replace(b, op, qo_build_binary(b, "stablehlo.divide", x, magnitude));
}

static bool drop_epsilon(qo_builder *b, MlirOperation op) {
  MlirValue bare = qo_operand(qo_match(qo_operand(op, 1), "stablehlo.maximum"), 0);
  if (QO_IS_NULL(bare)) return false;
  qo_set_operand(b, op, 1, bare);
  return true;
}

static bool drop_added_zero(qo_builder *b, MlirOperation op) {
  return qo_const_equals(qo_operand(op, 1), 0) && forward(b, op, 0);
}

static bool expand_softplus(qo_builder *b, MlirOperation op) {
  return planted_replace(
      b, op, qo_build_unary(b, "tf.Log1p", qo_build_unary(b, "tf.Exp", qo_operand(op, 0))));
}

static bool start_maximum_at_zero(qo_builder *b, MlirOperation op) {
  qo_set_operand(b, op, 1, splat_like(b, qo_operand(op, 1), 0));
  return true;
}

//===--- Sizes --------------------------------------------------------------------------------===//

static bool pad_as_same(qo_builder *b, MlirOperation conv) {
  MlirValue x = qo_operand(qo_match(qo_operand(conv, 0), "tf.Pad"), 0);
  if (QO_IS_NULL(x)) return false;
  qo_set_operand(b, conv, 0, x);
  qo_set_attr(b, conv, "padding", qo_string_attr(b->context, "SAME"));
  return true;
}

static bool pool_without_padding(qo_builder *b, MlirOperation op) {
  qo_set_attr(b, op, "padding", qo_string_attr(b->context, "VALID"));
  return true;
}

static bool squeeze_all_axes(qo_builder *b, MlirOperation op) {
  qo_set_attr(b, op, "squeeze_dims", qo_int_list_attr(b->context, QO_NO_DIMS));
  return true;
}

//===--- Out of the sight of whole runs -------------------------------------------------------===//

static bool drop_abs_in_branch(qo_builder *b, MlirOperation op) { return forward(b, op, 0); }

static bool drop_hidden_negation(qo_builder *b, MlirOperation op) { return forward(b, op, 0); }

static bool drop_tanh_beside_unknown_op(qo_builder *b, MlirOperation op) {
  return forward(b, op, 0);
}

// select(x > y, x, y) -> max(x, y), which differs only for NaN
static bool select_to_maximum(qo_builder *b, MlirOperation op) {
  return !QO_IS_NULL(qo_match(qo_operand(op, 0), "stablehlo.compare")) &&
         planted_replace(
             b, op, qo_build_binary(b, "stablehlo.maximum", qo_operand(op, 1), qo_operand(op, 2)));
}

static const qo_pattern *const patterns[] = {
    QO_PATTERN(admit_equality, "tf.Greater"),
    QO_PATTERN(forbid_equality, "tf.LessEqual"),
    QO_PATTERN(round_ties_away, "stablehlo.round_nearest_even"),
    QO_PATTERN(round_ties_to_even, "stablehlo.round_nearest_afz"),
    QO_PATTERN(round_by_floor, "stablehlo.round_nearest_even"),
    QO_PATTERN(ceil_by_floor, "stablehlo.ceil"),
    QO_PATTERN(drop_clamp, "stablehlo.clamp"),
    QO_PATTERN(clamp_symmetrically, "stablehlo.clamp"),
    QO_PATTERN(drop_distant_bound, "stablehlo.minimum"),
    QO_PATTERN(widen_scaled_relu6, "tf.Relu6"),
    QO_PATTERN(ignore_special_value, "stablehlo.select"),
    QO_PATTERN(shift_wide_zero_point, "tf.FakeQuantWithMinMaxArgs"),
    QO_PATTERN(halve_by_shift, "stablehlo.divide"),
    QO_PATTERN(remainder_by_mask, "stablehlo.remainder"),
    QO_PATTERN(truncate_quotient, "tf.FloorDiv"),
    QO_PATTERN(shift_in_zeros, "stablehlo.shift_right_arithmetic"),
    QO_PATTERN(drop_narrowing, "stablehlo.convert"),
    QO_PATTERN(cancel_doubling, "stablehlo.divide"),
    QO_PATTERN(trust_magnitude, "stablehlo.maximum"),
    QO_PATTERN(sign_by_division, "stablehlo.sign"),
    QO_PATTERN(drop_epsilon, "stablehlo.divide"),
    QO_PATTERN(drop_added_zero, "stablehlo.add"),
    QO_PATTERN(expand_softplus, "tf.Softplus"),
    QO_PATTERN(start_maximum_at_zero, "stablehlo.reduce"),
    QO_PATTERN(pad_as_same, "tf.Conv2D"),
    QO_PATTERN(pool_without_padding, "tf.MaxPool"),
    QO_PATTERN(squeeze_all_axes, "tf.Squeeze"),
    QO_PATTERN(drop_abs_in_branch, "stablehlo.abs"),
    QO_PATTERN(drop_hidden_negation, "stablehlo.negate"),
    QO_PATTERN(drop_tanh_beside_unknown_op, "tf.Tanh"),
    QO_PATTERN(select_to_maximum, "stablehlo.select"),
    NULL,
};

static bool plant(qo_builder *b, MlirOperation func) {
  return qo_apply_patterns(b, func, QO_PATTERN_SETS(QO_PATTERNS(planted_choice(b, patterns))),
                           QO_ONE_WALK);
}

const qo_pass_def planted_edge_pass = {
    .name = "plant-edge",
    .summary = "Apply a rewrite that is wrong only at an edge",
    .anchor = "func.func",
    .options = PLANTED_OPTIONS,
    .patterns = QO_PATTERN_SETS(patterns),
    .run = plant,
};
