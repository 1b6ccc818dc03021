// Arithmetic on shapes, in the shape, tensor and arith dialects -> StableHLO on tensors of i32.
//
// Each pattern casts its operands from `index` and its result back. Casts that meet cancel.
#include "quant-opt/emit.h"
#include "quant-opt/pass.h"

#define CAST "builtin.unrealized_conversion_cast"

//===--- Casts --------------------------------------------------------------------------------===//

static bool is_index(MlirType type) { return mlirTypeIsAIndex(qo_element_type(type)); }

// A scalar or a static tensor of `index` or i32.
static bool holds_sizes(MlirType type) {
  return (is_index(type) || (qo_is_integer_of_width(type, 32) && !qo_is_unsigned(type))) &&
         (qo_has_static_shape(type) || QO_SAME(qo_element_type(type), type));
}

static bool check_sizes(qo_builder *b, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i)
    if (!holds_sizes(qo_type(values.at[i])))
      return qo_decline(b, "%s is neither index nor i32, or has a dynamic shape",
                        qo_type_text(qo_type(values.at[i])));
  return true;
}

static bool is_about_sizes(qo_builder *b, MlirOperation op) {
  return check_sizes(b, qo_operands(b->arena, op)) && check_sizes(b, qo_results(b->arena, op));
}

static MlirType sizes_type(qo_builder *b, qo_dims shape) {
  return qo_tensor_type(shape, qo_int_type(b->context, 32));
}

static MlirValue cast(qo_builder *b, MlirValue x, MlirType type) {
  MlirOperation earlier = qo_match(x, CAST);
  if (qo_operand_count(earlier) == 1 && QO_SAME(qo_operand_type(earlier, 0), type))
    return qo_operand(earlier, 0);
  return QO_SAME(qo_type(x), type) ? x : qo_build(b, CAST, type, QO_VALUES(x), QO_NO_ATTRS);
}

static bool known_index(MlirValue x, int64_t *out_number) {
  MlirAttribute value = qo_attr(qo_match(x, "arith.constant"), "value");
  *out_number = qo_as_int(value);
  return !QO_IS_NULL(value) && mlirAttributeIsAInteger(value);
}

// `x` as a tensor of i32 with the given shape.
static MlirValue as_sizes(qo_builder *b, MlirValue x, qo_dims shape) {
  int64_t number;
  if (known_index(x, &number))
    return qo_emit_constant(b, qo_splat_attr(sizes_type(b, shape), (double)number));
  return qo_emit_reshape(b, cast(b, x, sizes_type(b, qo_value_shape(x))), shape);
}

static MlirValue operand_sizes(qo_builder *b, MlirOperation op, int64_t index) {
  return as_sizes(b, qo_operand(op, index), qo_value_shape(qo_operand(op, index)));
}

static bool replace(qo_builder *b, MlirOperation op, MlirValue value) {
  return qo_replace(b, op, cast(b, value, qo_result_type(op, 0)));
}

static MlirValue emit_element(qo_builder *b, MlirValue x, qo_dims position) {
  qo_dims ones = qo_dims_filled(position.count, 1);
  return qo_emit_reshape(b, qo_emit_slice(b, x, position, ones, ones), QO_NO_DIMS);
}

static MlirValue emit_size(qo_builder *b, MlirValue x, int64_t axis) {
  return qo_emit(b, "get_dimension_size", sizes_type(b, QO_NO_DIMS), QO_VALUES(x),
                 QO_ATTRS({"dimension", qo_i64_attr(b->context, axis)}));
}

static MlirValue emit_vector(qo_builder *b, qo_values parts) {
  return parts.count ? qo_emit_concat(b, parts, 0) : qo_emit_ints(b, QO_NO_DIMS);
}

//===--- The shape dialect --------------------------------------------------------------------===//

static bool lower_const_shape(qo_builder *b, MlirOperation op) {
  return is_about_sizes(b, op) && replace(b, op, qo_emit_ints(b, qo_attr_dims(op, "shape")));
}

static bool lower_shape_of(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), sizes[QO_MAX_RANK];
  if (!qo_has_rank(qo_type(x)) || qo_value_rank(x) > QO_MAX_RANK ||
      !check_sizes(b, qo_results(b->arena, op)))
    return false;
  for (int64_t axis = 0; axis < qo_value_rank(x); ++axis)
    sizes[axis] = qo_emit_reshape(b, emit_size(b, x, axis), QO_DIMS(1));
  return replace(b, op, emit_vector(b, (qo_values){sizes, qo_value_rank(x)}));
}

static bool lower_num_elements(qo_builder *b, MlirOperation op) {
  if (!is_about_sizes(b, op)) return false;
  MlirValue shape = operand_sizes(b, op, 0), count = qo_emit_scalar(b, qo_type(shape), 1);
  for (int64_t axis = 0; axis < qo_dim(qo_type(shape), 0); ++axis)
    count = qo_emit_binary(b, "multiply", count, emit_element(b, shape, QO_DIMS(axis)));
  return replace(b, op, count);
}

// No maximum will do, since 0 beside 1 gives 0.
static bool lower_shape_broadcast(qo_builder *b, MlirOperation op) {
  if (qo_operand_count(op) != 2 || !is_about_sizes(b, op)) return false;
  MlirValue shapes[] = {operand_sizes(b, op, 0), operand_sizes(b, op, 1)};
  for (int64_t i = 0; i < QO_COUNT(shapes); ++i) {
    int64_t missing = qo_dim(qo_result_type(op, 0), 0) - qo_dim(qo_type(shapes[i]), 0);
    if (missing > 0)
      shapes[i] =
          qo_emit_concat(b, QO_VALUES(qo_emit_ints(b, qo_dims_filled(missing, 1)), shapes[i]), 0);
  }
  return replace(b, op, QO_FORMULA(b, "x == 1 ? y : x", {"x", shapes[0]}, {"y", shapes[1]}));
}

//===--- The tensor and arith dialects --------------------------------------------------------===//

static bool lower_tensor_dim(qo_builder *b, MlirOperation op) {
  int64_t axis;
  if (!known_index(qo_operand(op, 1), &axis) || axis < 0 || axis >= qo_rank(qo_operand_type(op, 0)))
    return qo_decline(b, "its axis is not a known one");
  return replace(b, op, emit_size(b, qo_operand(op, 0), axis));
}

static bool lower_from_elements(qo_builder *b, MlirOperation op) {
  if (qo_rank(qo_result_type(op, 0)) == 0) return replace(b, op, qo_operand(op, 0));
  if (qo_rank(qo_result_type(op, 0)) != 1 || !is_about_sizes(b, op)) return false;
  MlirValue *parts = QO_NEW(b->arena, MlirValue, qo_operand_count(op));
  for (int64_t i = 0; i < qo_operand_count(op); ++i)
    parts[i] = as_sizes(b, qo_operand(op, i), QO_DIMS(1));
  return replace(b, op, emit_vector(b, (qo_values){parts, qo_operand_count(op)}));
}

static bool lower_tensor_extract(qo_builder *b, MlirOperation op) {
  if (!is_about_sizes(b, op)) return false;
  qo_dims position = qo_value_shape(qo_operand(op, 0));
  for (int64_t axis = 0; axis < position.count; ++axis) {
    int64_t size = position.at[axis], *index = &position.at[axis];
    if (!known_index(qo_operand(op, 1 + axis), index) || *index < 0 || *index >= size)
      return qo_decline(b, "its position is not a known one");
  }
  return replace(b, op, emit_element(b, operand_sizes(b, op, 0), position));
}

static bool lower_index_cast(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  MlirType from = qo_type(x), to = qo_result_type(op, 0), integers = is_index(from) ? to : from;
  if (!holds_sizes(is_index(from) ? from : to) ||
      (qo_bit_width(integers) != 32 && qo_bit_width(integers) != 64))
    return qo_decline(b, "it is not between index and i32 or i64, or has a dynamic shape");
  MlirType held = qo_tensor_type(qo_shape(integers), qo_element_type(integers));
  if (is_index(from)) return replace(b, op, qo_emit_as(b, operand_sizes(b, op, 0), held));
  return replace(b, op, qo_emit_as(b, cast(b, x, held), sizes_type(b, qo_shape(held))));
}

static bool lower_index_product(qo_builder *b, MlirOperation op) {
  if (!is_index(qo_result_type(op, 0)) || !is_about_sizes(b, op)) return false;
  MlirValue x = operand_sizes(b, op, 0), y = operand_sizes(b, op, 1);
  return replace(b, op, qo_emit_binary(b, "multiply", x, y));
}

// The shape operands of StableHLO's dynamic ops may be of `index` too.
static bool cast_index_operands(qo_builder *b, MlirOperation op) {
  bool changed = false;
  for (int64_t i = 0; qo_in_dialect(op, "stablehlo") && i < qo_operand_count(op); ++i) {
    if (!is_index(qo_operand_type(op, i)) || !holds_sizes(qo_operand_type(op, i))) continue;
    qo_set_operand(b, op, i, operand_sizes(b, op, i));
    changed = true;
  }
  return changed;
}

//===--- The pass -----------------------------------------------------------------------------===//

static const qo_pattern_set patterns[] = {
    QO_PATTERNS(QO_PATTERN(lower_const_shape, "shape.const_shape"),
                QO_PATTERN(lower_shape_of, "shape.shape_of"),
                QO_PATTERN(lower_num_elements, "shape.num_elements"),
                QO_PATTERN(lower_shape_broadcast, "shape.broadcast"),
                QO_PATTERN(lower_tensor_dim, "tensor.dim"),
                QO_PATTERN(lower_from_elements, "tensor.from_elements"),
                QO_PATTERN(lower_tensor_extract, "tensor.extract"),
                QO_PATTERN(lower_index_cast, "arith.index_cast"),
                QO_PATTERN(lower_index_product, "arith.muli"),
                QO_PATTERN_FOR_ANY_OP(cast_index_operands)),
    NULL,
};

static bool run(qo_builder *b, MlirOperation func) {
  if (!qo_apply_patterns(b, func, patterns, QO_ONE_WALK)) return false;
  qo_ops ops = qo_collect(b->arena, func, NULL);
  for (const MlirOperation *op = ops.at; op < ops.at + ops.count; ++op)
    if (qo_in_dialect(*op, "shape") || qo_in_dialect(*op, "tensor") ||
        QO_IS_ANY(*op, "arith.index_cast", "arith.muli"))
      return qo_op_error(*op, "has no counterpart in StableHLO with these operands and types");
  for (int64_t i = ops.count - 1; i >= 0; --i)
    if (QO_IS_ANY(ops.at[i], CAST, "arith.constant") && qo_result_count(ops.at[i]) == 1 &&
        qo_is_unused(qo_result(ops.at[i], 0)))
      qo_erase(b, ops.at[i]);
  return true;
}

const qo_pass_def qo_shape_to_stablehlo_pass = {
    .name = "shape-legalize-to-stablehlo",
    .summary = "Compute shapes in StableHLO, and not in the shape, tensor and arith dialects",
    .description = "Sizes become tensors of `i32`, with an `unrealized_conversion_cast` where an "
                   "`index` enters or leaves. An op on `!shape.shape`, a constraint, or a position "
                   "that is no constant is an error.",
    .anchor = "func.func",
    .spelling = "stablehlo",
    .promise = QO_KEEPS_RESULTS,
    .patterns = patterns,
    .run = run,
};
