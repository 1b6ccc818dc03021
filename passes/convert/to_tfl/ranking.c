// StableHLO's sorts and searches as TOPK_V2, ARG_MAX and ARG_MIN.
#include "dialects/stablehlo/attrs.h"
#include "dialects/stablehlo/scalar_regions.h"
#include "passes/convert/to_tfl/rules.h"

static bool is_rankable(MlirType type) {
  return qo_is_f32(type) || (qo_is_integer_of_width(type, 32) && !qo_is_unsigned(type));
}

//===--- Sorting ------------------------------------------------------------------------------===//

// Integers in the order of `x`. The builtin would take -0 for 0, and has no place for NaN.
static MlirValue as_ordinals(qo_builder *b, MlirValue x) {
  if (!qo_is_float(qo_type(x))) return x;
  MlirValue bits = QO_FORMULA(b, "bits(x)", {"x", x});
  MlirValue is_negative =
      qo_build(b, "tfl.less", qo_with_element_type(qo_type(x), qo_int_type(b->context, 1)),
               QO_VALUES(bits, qo_tfl_scalar(b, bits, 0)), QO_NO_ATTRS);
  MlirValue turned = QO_TFL(b, "tfl.bitwise_xor", bits, qo_tfl_scalar(b, bits, INT32_MAX));
  return qo_build(b, "tfl.select_v2", qo_type(bits), QO_VALUES(is_negative, turned, bits),
                  QO_NO_ATTRS);
}

// Along the last axis, and for equal ones in their order.
static MlirValue positions_of_largest(qo_builder *b, MlirValue ordinals, int64_t count) {
  qo_dims shape = qo_value_shape(ordinals);
  shape.at[shape.count - 1] = count;
  MlirType type = qo_with_shape(qo_type(ordinals), shape);
  MlirValue k = qo_emit_scalar(b, type, (double)count);
  return qo_result(
      qo_create(b, "tfl.topk_v2", QO_TYPES(type, type), QO_VALUES(ordinals, k), QO_NO_ATTRS), 1);
}

static MlirValue take_along_last_axis(qo_builder *b, MlirValue x, MlirValue positions) {
  MlirAttribute axis = qo_i32_attr(b->context, qo_value_rank(x) - 1);
  return qo_build(b, "tfl.gather", qo_with_shape(qo_type(x), qo_value_shape(positions)),
                  QO_VALUES(x, positions), QO_ATTRS({"axis", axis}, {"batch_dims", axis}));
}

// In an artifact, it is a custom call.
static bool top_k_to_tfl(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirAttribute attrs = qo_attr(op, "mhlo.attributes"), largest = qo_dict_get(attrs, "largest");
  bool is_call = qo_is(op, "stablehlo.custom_call");
  int64_t k = qo_as_int(is_call ? qo_dict_get(attrs, "k") : qo_attr(op, "k"));
  if (is_call && (!qo_attr_is(op, "call_target_name", "mhlo.topk") || qo_result_count(op) != 2 ||
                  k < 0 || (!QO_IS_NULL(largest) && !qo_as_bool(largest))))
    return false;
  if (!is_rankable(qo_type(x)) || qo_value_rank(x) < 1) return false;
  MlirValue positions = positions_of_largest(b, as_ordinals(b, x), k);
  qo_replace_all(b, op, QO_VALUES(take_along_last_axis(b, x, positions), positions));
  return true;
}

// What `key`, a scalar in the comparator, is for all elements of the sort's operands.
static MlirValue whole_key(qo_builder *b, MlirOperation sort, MlirValue key, qo_mapping *done) {
  MlirOperation op = qo_def(key);
  MlirValue like = qo_operand(sort, 0), whole = qo_mapping_get(done, key);
  if (!QO_SAME(whole, key)) return whole;
  if (qo_is_constant_op(op)) {
    whole = qo_emit_spread(b, qo_result(qo_clone(b, op, NULL), 0), QO_NO_DIMS, like);
  } else if (QO_IS_NULL(op) || !QO_SAME(qo_parent(op), sort)) {
    whole = qo_emit_spread(b, key, QO_NO_DIMS, like);
  } else {
    MlirValue *operands = QO_NEW(b->arena, MlirValue, qo_operand_count(op));
    for (int64_t i = 0; i < qo_operand_count(op); ++i)
      operands[i] = whole_key(b, sort, qo_operand(op, i), done);
    MlirType type = qo_with_shape(qo_type(key), qo_value_shape(like));
    whole = qo_result(
        qo_rebuild(b, op, QO_TYPES(type), (qo_values){operands, qo_operand_count(op)}), 0);
  }
  qo_mapping_set(b, done, key, whole);
  return whole;
}

// sort(xs) by a key -> gather(xs, topk_v2(key).indices)
static bool sort_to_tfl(qo_builder *b, MlirOperation op) {
  bool descends;
  MlirOperation compare = qo_hlo_key_comparison(qo_block(op, 0), &descends);
  qo_dims shape = qo_shape(qo_operand_type(op, 0));
  if (!qo_is_in_tfl_graph(op) || shape.count == 0) return false;
  int64_t axis = (qo_attr_int(op, "dimension") + shape.count) % shape.count, last = shape.count - 1;
  if (QO_IS_NULL(compare) || !is_rankable(qo_operand_type(compare, 0)))
    return qo_decline(b, "it does not order by one key of f32 or i32");
  if (shape.at[axis] == QO_DYNAMIC) return qo_decline(b, "its axis is dynamic");

  qo_mapping keys = {0};
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    qo_mapping_set(b, &keys, qo_argument(qo_block(op, 0), 2 * i), qo_operand(op, i));
  MlirValue key = as_ordinals(b, whole_key(b, op, qo_operand(compare, 0), &keys));
  if (!descends) key = QO_TFL(b, "tfl.bitwise_xor", key, qo_tfl_scalar(b, key, -1));
  qo_dims order = qo_dims_insert(qo_dims_complement(QO_DIMS(axis), shape.count), last, axis);
  MlirValue positions = positions_of_largest(b, qo_tfl_transpose(b, key, order), shape.at[axis]);
  MlirValue *sorted = QO_NEW(b->arena, MlirValue, qo_operand_count(op));
  for (int64_t i = 0; i < qo_operand_count(op); ++i) {
    MlirValue x = take_along_last_axis(b, qo_tfl_transpose(b, qo_operand(op, i), order), positions);
    sorted[i] = qo_tfl_transpose(b, x, qo_dims_invert_permutation(order));
  }
  qo_replace_all(b, op, (qo_values){sorted, qo_operand_count(op)});
  return true;
}

//===--- Searching ----------------------------------------------------------------------------===//

static bool compares(MlirValue value, const char *direction, MlirValue x, MlirValue y) {
  MlirOperation op = qo_match(value, "stablehlo.compare");
  return QO_SAME(qo_operand(op, 0), x) && QO_SAME(qo_operand(op, 1), y) &&
         qo_str_eq(qo_hlo_enum_name(qo_attr(op, "comparison_direction")), direction) &&
         !qo_str_eq(qo_hlo_enum_name(qo_attr(op, "compare_type")), "TOTALORDER");
}

// The condition of select(condition, x, y), or null.
static MlirValue choice_between(MlirValue value, MlirValue x, MlirValue y) {
  MlirOperation op = qo_match(value, "stablehlo.select");
  return QO_SAME(qo_operand(op, 1), x) && QO_SAME(qo_operand(op, 2), y) ? qo_operand(op, 0)
                                                                        : (MlirValue){0};
}

// For (x, i) and (y, j), with `direction` for >:
//   wins = x > y || x != x;  return wins ? x : y, wins || (x == y && i < j) ? i : j
static bool keeps_first_extreme(MlirBlock body, const char *direction) {
  MlirValue x = qo_argument(body, 0), i = qo_argument(body, 1);
  MlirValue y = qo_argument(body, 2), j = qo_argument(body, 3);
  MlirOperation end = qo_last_op(body);
  MlirValue wins = choice_between(qo_operand(end, 0), x, y);
  MlirOperation or_nan = qo_match(wins, "stablehlo.or");
  MlirOperation or_tie = qo_match(choice_between(qo_operand(end, 1), i, j), "stablehlo.or");
  MlirOperation tie = qo_match(qo_operand(or_tie, 1), "stablehlo.and");
  return (compares(wins, direction, x, y) || (compares(qo_operand(or_nan, 0), direction, x, y) &&
                                              compares(qo_operand(or_nan, 1), "NE", x, x))) &&
         QO_SAME(qo_operand(or_tie, 0), wins) && compares(qo_operand(tie, 0), "EQ", x, y) &&
         compares(qo_operand(tie, 1), "LT", i, j);
}

static bool counts_along(qo_builder *b, MlirValue positions, int64_t axis) {
  MlirOperation op = qo_def(positions);
  if (QO_IS_ANY(op, "stablehlo.iota", "stablehlo.dynamic_iota"))
    return qo_attr_int(op, "iota_dimension") == axis;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *given = qo_const_tensor(b, positions);
  if (!given) return false;
  qo_tensor *agrees = qo_compare(ws, QO_EQ, given, qo_iota(ws, given->dtype, given->shape, axis));
  agrees = qo_reduce(ws, QO_AND, agrees, qo_dims_range(0, given->shape.count));
  return agrees && qo_tensor_int(agrees, 0);
}

// reduce(x, iota) that keeps the first extreme -> reduce_max(x), arg_max(x), or the same for minima
// The builtin does not take a NaN for the extreme.
static bool search_to_tfl(qo_builder *b, MlirOperation op) {
  if (!qo_is_in_tfl_graph(op) || qo_result_count(op) != 2) return false;
  MlirValue x = qo_operand(op, 0);
  MlirType positions = qo_result_type(op, 1);
  qo_dims axes = qo_attr_dims(op, "dimensions");
  bool is_maximum = keeps_first_extreme(qo_block(op, 0), "GT");
  if ((!is_maximum && !keeps_first_extreme(qo_block(op, 0), "LT")) || axes.count != 1 ||
      !qo_is_integer(positions) || !counts_along(b, qo_operand(op, 1), axes.at[0]) ||
      !qo_is_identity_of(b, qo_operand(op, 2), is_maximum ? QO_MAXIMUM : QO_MINIMUM) ||
      !qo_const_equals(qo_operand(op, 3), 0) || qo_dim(qo_type(x), axes.at[0]) == 0)
    return qo_decline(b, "it is no search for the first maximum or minimum along one axis");
  if (!is_rankable(qo_type(x)) && !qo_is_bool(qo_type(x)))
    return qo_decline(b, "the builtin takes only f32, i32 and booleans");
  MlirType i32 = qo_int_type(b->context, 32);
  MlirValue extreme = qo_emit_reduce(b, is_maximum ? "maximum" : "minimum", x, axes);
  MlirValue found =
      qo_build(b, is_maximum ? "tfl.arg_max" : "tfl.arg_min", qo_with_element_type(positions, i32),
               QO_VALUES(x, qo_emit_scalar(b, i32, (double)axes.at[0])), QO_NO_ATTRS);
  qo_replace_all(b, op, QO_VALUES(extreme, qo_tfl_cast(b, found, positions)));
  return true;
}

const qo_pattern *const qo_search_to_tfl_patterns[] = {
    QO_PATTERN(search_to_tfl, "stablehlo.reduce"), NULL};
const qo_pattern *const qo_sort_to_tfl_patterns[] = {
    QO_PATTERN(top_k_to_tfl, "chlo.top_k", "stablehlo.custom_call"),
    QO_PATTERN(sort_to_tfl, "stablehlo.sort"), NULL};
