// Fewer and plainer tfl ops for the same values.
#include "passes/tfl/optimize.h"

#include <math.h>

static bool replace(qo_builder *b, MlirOperation op, MlirValue value) {
  if (!QO_SAME(qo_type(value), qo_result_type(op, 0))) return false;
  return qo_replace(b, op, value);
}

static bool replace_by(qo_builder *b, MlirOperation op, const char *name, qo_values operands) {
  return replace(b, op, qo_build(b, name, qo_result_type(op, 0), operands, QO_NO_ATTRS));
}

static bool is_plain_float(MlirOperation op) {
  return qo_is_f32(qo_result_type(op, 0)) && !qo_tfl_has_activation(op);
}

//===--- Broadcasts ---------------------------------------------------------------------------===//

// Whether the result keeps its shape when operand `index` has `shape`.
static bool keeps_shape(MlirOperation op, int64_t index, qo_dims shape) {
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (i != index && (!qo_has_rank(qo_operand_type(op, i)) ||
                       !qo_dims_broadcast(shape, qo_shape(qo_operand_type(op, i)), &shape)))
      return false;
  return qo_has_rank(qo_result_type(op, 0)) &&
         qo_dims_equal(shape, qo_shape(qo_result_type(op, 0)));
}

// A dynamic size of another operand may be 1, and then `broadcast` alone gives the result its size.
static bool may_set_dynamic_size(MlirOperation op, MlirOperation broadcast) {
  if (QO_IS_NULL(broadcast) || qo_has_static_shape(qo_result_type(broadcast, 0)) ||
      qo_has_attr(broadcast, QO_TFL_SAME_SHAPES_ATTR))
    return false;
  MlirValue model = qo_operand(qo_match(qo_operand(broadcast, 1), "tfl.shape"), 0);
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    if (QO_SAME(qo_operand(op, i), model)) return false;
  return true;
}

// op(x, broadcast_to(y)) -> op(x, y), and likewise for a constant that repeats one number
static bool broadcast_implicitly(qo_builder *b, MlirOperation op) {
  for (int64_t i = qo_operand_count(op) - 1; i >= 0; --i) {
    MlirValue x = qo_operand(op, i), source = qo_operand(qo_match(x, "tfl.broadcast_to"), 0);
    double number;
    if (qo_is_f32(qo_type(x)) && qo_value_rank(x) > 0 && qo_const_splat(x, &number) &&
        keeps_shape(op, i, QO_NO_DIMS))
      source = qo_tfl_scalar(b, x, number);
    if (QO_IS_NULL(source) || !qo_has_rank(qo_type(source)) ||
        !keeps_shape(op, i, qo_value_shape(source)) ||
        may_set_dynamic_size(op, qo_match(x, "tfl.broadcast_to")))
      continue;
    qo_set_operand(b, op, i, source);
    return true;
  }
  return false;
}

const qo_pattern *const qo_tfl_broadcast_patterns[] = {
    QO_PATTERN(broadcast_implicitly, QO_TFL_BROADCASTING_OPS), NULL};

//===--- Shapes -------------------------------------------------------------------------------===//

static qo_dims without_ones(qo_dims values, qo_dims sizes) {
  qo_dims kept = QO_NO_DIMS;
  for (int64_t i = 0; i < values.count; ++i)
    if (sizes.at[i] != 1) qo_dims_push(&kept, values.at[i]);
  return kept;
}

static bool moves_only_ones(MlirOperation transpose) {
  qo_dims order, shape = qo_shape(qo_result_type(transpose, 0));
  if (!qo_const_dims(qo_operand(transpose, 1), &order) || order.count != shape.count) return false;
  order = without_ones(order, shape);
  for (int64_t i = 1; i < order.count; ++i)
    if (order.at[i] < order.at[i - 1]) return false;
  return true;
}

// squeeze(x), expand_dims(x), reshape(reshape(x)), a transpose of axes of size 1 -> reshape(x)
static bool merge_into_reshape(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirType type = qo_result_type(op, 0);
  if (!qo_has_rank(type) || qo_tfl_dynamic_size_count(qo_shape(type)) > 1 ||
      qo_dims_contains(qo_shape(type), 0) ||
      !QO_SAME(qo_element_type(type), qo_element_type(qo_type(x))) ||
      (qo_is(op, "tfl.transpose") && !moves_only_ones(op)))
    return false;
  MlirOperation inner = qo_match(x, "tfl.reshape");
  if (!QO_IS_NULL(inner) &&
      QO_SAME(qo_element_type(qo_operand_type(inner, 0)), qo_element_type(type)))
    x = qo_operand(inner, 0);
  else if (qo_is(op, "tfl.reshape") && qo_is_constant_op(qo_def(qo_operand(op, 1))) &&
           !QO_SAME(qo_type(x), type))
    return false;
  return replace(b, op, qo_tfl_reshape(b, x, qo_shape(type)));
}

// Which operands repeat along `axis` of the result, as bits.
static int repeating_operands(MlirOperation op, int64_t axis, int64_t rank) {
  int repeating = 0;
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirType type = qo_operand_type(op, i);
    if (rank - axis > qo_rank(type) || qo_dim(type, axis - rank) == 1) repeating |= 1 << i;
  }
  return repeating;
}

// op(x, y) -> reshape(op(reshape(x), reshape(y))), with neighbouring axes merged: most kernels
// broadcast over at most four. Operands of a higher rank are spelt out.
static bool broadcast_in_four_axes(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  qo_dims shape = qo_shape(type), merged = QO_NO_DIMS, repeats = QO_NO_DIMS;
  if (shape.count <= 4 || qo_element_count(type) < 1 ||
      QO_IS_ANY(op, "tfl.add", "tfl.sub", "tfl.mul"))
    return false;
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    int repeating = repeating_operands(op, axis, shape.count);
    if (shape.at[axis] == 1) continue;
    if (merged.count > 0 && repeats.at[merged.count - 1] == repeating) {
      merged.at[merged.count - 1] *= shape.at[axis];
    } else {
      qo_dims_push(&merged, shape.at[axis]);
      qo_dims_push(&repeats, repeating);
    }
  }
  if (qo_dims_all_equal(repeats, 0) && qo_dims_equal(qo_shape(qo_operand_type(op, 0)), shape) &&
      qo_dims_equal(qo_shape(qo_operand_type(op, 1)), shape))
    return false;
  qo_dims flat = merged.count > 4 ? QO_DIMS(qo_element_count(type)) : merged;
  MlirValue *operands = QO_NEW(b->arena, MlirValue, qo_operand_count(op));
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue x = qo_operand(op, i);
    qo_dims own = flat;
    if (merged.count > 4)
      x = qo_build(b, "tfl.broadcast_to", qo_with_shape(qo_type(x), shape),
                   QO_VALUES(x, qo_tfl_ints(b, shape)), QO_NO_ATTRS);
    for (int64_t axis = 0; merged.count <= 4 && axis < merged.count; ++axis)
      if (repeats.at[axis] & (1 << i)) own.at[axis] = 1;
    operands[i] = qo_tfl_reshape(b, x, own);
  }
  MlirOperation lower = qo_rebuild(b, op, QO_TYPES(qo_with_shape(type, flat)),
                                   (qo_values){operands, qo_operand_count(op)});
  return replace(b, op, qo_tfl_reshape(b, qo_result(lower, 0), shape));
}

// transpose(transpose(x)) -> transpose(x)
static bool merge_tfl_transposes(qo_builder *b, MlirOperation outer) {
  MlirOperation inner = qo_match(qo_operand(outer, 0), "tfl.transpose");
  qo_dims first, second;
  if (!qo_const_dims(qo_operand(inner, 1), &first) ||
      !qo_const_dims(qo_operand(outer, 1), &second) || !qo_dims_is_permutation(first) ||
      !qo_dims_is_permutation(second) || first.count != second.count ||
      qo_rank(qo_operand_type(inner, 0)) != first.count)
    return false;
  MlirType type = qo_operand_type(inner, 0);
  qo_dims order = qo_dims_pick(first, second);
  return QO_SAME(qo_with_shape(type, qo_dims_pick(qo_shape(type), order)),
                 qo_result_type(outer, 0)) &&
         replace(b, outer, qo_tfl_transpose(b, qo_operand(inner, 0), order));
}

// Those of a reduction, counted from the start. False unless they are constants.
static bool reduced_axes(MlirOperation op, qo_dims *out_axes) {
  if (!qo_const_dims(qo_operand(op, 1), out_axes)) return false;
  int64_t rank = qo_rank(qo_operand_type(op, 0));
  for (int64_t i = 0; i < out_axes->count; ++i)
    if (out_axes->at[i] < 0) out_axes->at[i] += rank;
  return rank > 0 && qo_dims_are_axes(*out_axes, rank);
}

// reshape(reduce(x)) -> reduce(x), where the reshape puts the axes back
static bool keep_reduced_axes(qo_builder *b, MlirOperation reshape) {
  MlirValue reduced = qo_operand(reshape, 0);
  MlirOperation op = qo_def(reduced);
  qo_dims axes;
  if (!QO_IS_ANY(op, "tfl.sum", "tfl.mean", "tfl.reduce_max", "tfl.reduce_min") ||
      !qo_has_one_use(reduced) || !reduced_axes(op, &axes))
    return false;
  qo_dims shape = qo_shape(qo_operand_type(op, 0));
  for (int64_t i = 0; i < axes.count; ++i) shape.at[axes.at[i]] = 1;
  if (!QO_SAME(qo_with_shape(qo_type(reduced), shape), qo_result_type(reshape, 0))) return false;
  qo_set_attr(b, op, "keep_dims", qo_bool_attr(b->context, true));
  return qo_tfl_absorb(b, reshape, reduced);
}

//===--- Arithmetic ---------------------------------------------------------------------------===//

// dequantize(float16 constant) -> constant
static bool widen_half_weights(qo_builder *b, MlirOperation op) {
  MlirValue half = qo_operand(op, 0);
  qo_tensor *values = qo_is_float(qo_type(half)) ? qo_const_tensor(b, half) : NULL;
  values = qo_convert(qo_builder_workspace(b), values, QO_F32);
  if (!values) return false;
  return qo_replace(b, op, qo_tfl_tensor(b, values));
}

// c op x -> x op c
static bool move_tfl_constant_right(qo_builder *b, MlirOperation op) {
  MlirValue c = qo_operand(op, 0), x = qo_operand(op, 1);
  if (!qo_is_constant_op(qo_def(c)) || qo_is_constant_op(qo_def(x))) return false;
  qo_set_operands(b, op, QO_VALUES(x, c));
  return true;
}

// x - c -> x + -c, and x / c -> x * (1 / c)
static bool invert_constant(qo_builder *b, MlirOperation op) {
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *c = is_plain_float(op) ? qo_const_tensor(b, qo_operand(op, 1)) : NULL;
  if (!c) return false;
  bool divides = qo_is(op, "tfl.div");
  c = divides ? qo_divide(ws, qo_scalar_like(ws, c, 1), c) : qo_unary(ws, QO_NEGATE, c);
  if (!qo_compute(ws, c)) return false;
  for (int64_t i = 0; divides && i < c->count; ++i)
    if (!isnormal(((const float *)qo_tensor_data(c))[i]))
      return qo_decline(b, "f32 cannot hold the reciprocal");
  return replace_by(b, op, divides ? "tfl.mul" : "tfl.add",
                    QO_VALUES(qo_operand(op, 0), qo_tfl_tensor(b, c)));
}

// (x * a) * c -> x * (a * c)
static bool merge_factors(qo_builder *b, MlirOperation outer) {
  MlirOperation inner = qo_tfl_match(qo_operand(outer, 0), "tfl.mul");
  if (!is_plain_float(outer) || !qo_has_one_use(qo_result(inner, 0))) return false;
  qo_tensor *a = qo_const_tensor(b, qo_operand(inner, 1));
  qo_tensor *c = qo_const_tensor(b, qo_operand(outer, 1));
  qo_tensor *both = qo_multiply(qo_builder_workspace(b), a, c);
  if (!both || both->count > QO_MAX(a->count, c->count)) return false;
  return replace_by(b, outer, "tfl.mul", QO_VALUES(qo_operand(inner, 0), qo_tfl_tensor(b, both)));
}

static bool is_about(double x, double target) { return fabs(x - target) <= 2e-7 * fabs(target); }

// x + 0, x * 1, maximum(x, -inf), minimum(x, inf) -> x
static bool drop_tfl_neutral_operand(qo_builder *b, MlirOperation op) {
  double c;
  if (!is_plain_float(op) || !qo_const_splat(qo_operand(op, 1), &c)) return false;
  bool is_neutral = qo_is(op, "tfl.mul")       ? is_about(c, 1)
                    : qo_is(op, "tfl.add")     ? c == 0
                    : qo_is(op, "tfl.maximum") ? c == -INFINITY
                                               : c == INFINITY;
  return is_neutral && replace(b, op, qo_operand(op, 0));
}

// sum(x) * (1 / n) -> mean(x)
static bool sum_to_mean(qo_builder *b, MlirOperation mul) {
  MlirOperation sum = qo_match(qo_operand(mul, 0), "tfl.sum");
  qo_dims axes;
  double factor;
  if (!is_plain_float(mul) || !reduced_axes(sum, &axes) ||
      !qo_const_splat(qo_operand(mul, 1), &factor) ||
      !QO_SAME(qo_result_type(sum, 0), qo_result_type(mul, 0)))
    return false;
  int64_t count = qo_dims_product(qo_dims_pick(qo_shape(qo_operand_type(sum, 0)), axes));
  return count > 0 && is_about(factor * (double)count, 1) &&
         replace(b, mul,
                 qo_build(b, "tfl.mean", qo_result_type(mul, 0), qo_operands(b->arena, sum),
                          QO_ATTRS({"keep_dims", qo_attr(sum, "keep_dims")})));
}

// An average pool over the whole image -> mean, whose result has a scale of its own
static bool global_pool_to_mean(qo_builder *b, MlirOperation pool) {
  MlirType image = qo_operand_type(pool, 0);
  if (!is_plain_float(pool) || !qo_attr_is(pool, "padding", "VALID") ||
      qo_attr_int(pool, "filter_height") != qo_dim(image, 1) ||
      qo_attr_int(pool, "filter_width") != qo_dim(image, 2))
    return false;
  return replace(b, pool,
                 qo_build(b, "tfl.mean", qo_result_type(pool, 0),
                          QO_VALUES(qo_operand(pool, 0), qo_tfl_ints(b, QO_DIMS(1, 2))),
                          QO_ATTRS({"keep_dims", qo_bool_attr(b->context, true)})));
}

// The operand of reduce(x) over the last axis, which stays. Else null.
static MlirValue reduced_along_rows(MlirValue value, const char *name) {
  MlirOperation op = qo_match(value, name);
  qo_dims axes;
  bool matches = reduced_axes(op, &axes) && qo_attr_bool(op, "keep_dims") &&
                 qo_dims_equal(axes, QO_DIMS(qo_value_rank(value) - 1));
  return matches ? qo_operand(op, 0) : (MlirValue){0};
}

// e / sum(e) with e = exp(x - reduce_max(x)) -> softmax(x)
static bool recognize_softmax(qo_builder *b, MlirOperation div) {
  MlirValue powers = qo_operand(div, 0), x = qo_operand(qo_match(powers, "tfl.exp"), 0);
  if (!is_plain_float(div) || QO_IS_NULL(x) ||
      !QO_SAME(reduced_along_rows(qo_operand(div, 1), "tfl.sum"), powers))
    return false;
  MlirOperation shift = qo_tfl_match(x, "tfl.sub");
  if (!QO_IS_NULL(shift) &&
      QO_SAME(reduced_along_rows(qo_operand(shift, 1), "tfl.reduce_max"), qo_operand(shift, 0)))
    x = qo_operand(shift, 0);
  return replace_by(b, div, "tfl.softmax", QO_VALUES(x));
}

// x / sqrt(y) -> x * rsqrt(y), which has integer kernels
static bool divide_by_root(qo_builder *b, MlirOperation div) {
  MlirValue y = qo_operand(qo_match(qo_operand(div, 1), "tfl.sqrt"), 0);
  if (!is_plain_float(div) || QO_IS_NULL(y)) return false;
  return replace_by(b, div, "tfl.mul", QO_VALUES(qo_operand(div, 0), QO_TFL(b, "tfl.rsqrt", y)));
}

// add_n(x, y ...) -> x + y + ..., square(x) -> x * x, neg(x) -> x * -1: only those have integer
// kernels.
static bool use_binary_ops(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  if (!is_plain_float(op)) return false;
  if (qo_is(op, "tfl.square")) return replace_by(b, op, "tfl.mul", QO_VALUES(x, x));
  if (qo_is(op, "tfl.neg"))
    return replace_by(b, op, "tfl.mul", QO_VALUES(x, qo_tfl_scalar(b, x, -1)));
  for (int64_t i = 1; i < qo_operand_count(op); ++i)
    x = qo_build(b, "tfl.add", qo_result_type(op, 0), QO_VALUES(x, qo_operand(op, i)), QO_NO_ATTRS);
  return replace(b, op, x);
}

// x * g + (c + (m * -1) * g) -> (x - m) * g + c, the normalization that Keras multiplies out. Its
// two large terms cancel, which their rounding errors would not.
static bool center_before_scaling(qo_builder *b, MlirOperation sum) {
  MlirOperation scaled = qo_tfl_match(qo_operand(sum, 0), "tfl.mul");
  MlirOperation shift = qo_tfl_match(qo_operand(sum, 1), "tfl.add");
  MlirOperation offset =
      qo_tfl_match(QO_IS_NULL(shift) ? qo_operand(sum, 1) : qo_operand(shift, 0), "tfl.mul");
  MlirOperation negated = qo_tfl_match(qo_operand(offset, 0), "tfl.mul");
  MlirValue gain = qo_operand(scaled, 1);
  if (!is_plain_float(sum) || QO_IS_NULL(gain) || !QO_SAME(qo_operand(offset, 1), gain) ||
      !qo_const_equals(qo_operand(negated, 1), -1) ||
      !QO_SAME(qo_operand_type(scaled, 0), qo_result_type(sum, 0)))
    return false;
  MlirType type = qo_result_type(sum, 0);
  MlirValue y = qo_build(b, "tfl.sub", type,
                         QO_VALUES(qo_operand(scaled, 0), qo_operand(negated, 0)), QO_NO_ATTRS);
  y = qo_build(b, "tfl.mul", type, QO_VALUES(y, gain), QO_NO_ATTRS);
  if (QO_IS_NULL(shift)) return replace(b, sum, y);
  return replace_by(b, sum, "tfl.add", QO_VALUES(y, qo_operand(shift, 1)));
}

const qo_pattern *const qo_tfl_simplifying_patterns[] = {
    QO_PATTERN(merge_into_reshape, "tfl.reshape", "tfl.squeeze", "tfl.expand_dims",
               "tfl.transpose"),
    QO_PATTERN(merge_tfl_transposes, "tfl.transpose"),
    QO_PATTERN(broadcast_in_four_axes, QO_TFL_BROADCASTING_OPS),
    QO_PATTERN(keep_reduced_axes, "tfl.reshape"),
    QO_PATTERN(widen_half_weights, "tfl.dequantize"),
    QO_PATTERN(move_tfl_constant_right, "tfl.add", "tfl.mul", "tfl.maximum", "tfl.minimum"),
    QO_PATTERN(invert_constant, "tfl.sub", "tfl.div"),
    QO_PATTERN(merge_factors, "tfl.mul"),
    QO_PATTERN(drop_tfl_neutral_operand, "tfl.add", "tfl.mul", "tfl.maximum", "tfl.minimum"),
    QO_PATTERN(sum_to_mean, "tfl.mul"),
    QO_PATTERN(global_pool_to_mean, "tfl.average_pool_2d"),
    QO_PATTERN(recognize_softmax, "tfl.div"),
    QO_PATTERN(divide_by_root, "tfl.div"),
    QO_PATTERN(use_binary_ops, "tfl.add_n", "tfl.square", "tfl.neg"),
    QO_PATTERN(center_before_scaling, "tfl.add"),
    NULL,
};
