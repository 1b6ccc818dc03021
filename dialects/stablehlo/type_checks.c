// The checks of checks.h that are about types and operands.
#include "dialects/stablehlo/checks.h"

#include <stdio.h>

bool qo_hlo_violates(qo_error *error, int rule, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  if (rule) qo_fail(error, "%s (C%d)", error->message, rule);
  return false;
}

//===--- Types --------------------------------------------------------------------------------===//

MlirType qo_hlo_bounded_type(qo_dims shape, qo_dims bounds, MlirType element) {
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (shape.at[axis] != QO_DYNAMIC) bounds.at[axis] = QO_DYNAMIC;
  if (qo_dims_all_equal(bounds, QO_DYNAMIC)) return qo_tensor_type(shape, element);
  return mlirRankedTensorTypeGet(shape.count, shape.at, element,
                                 qo_hlo_bounds_attr(mlirTypeGetContext(element), bounds));
}

MlirType qo_hlo_pick_axes(MlirType type, qo_dims axes, MlirType element) {
  return qo_hlo_bounded_type(qo_dims_pick(qo_shape(type), axes),
                             qo_dims_pick(qo_hlo_bounds_of(type), axes), element);
}

int64_t qo_hlo_most(MlirType type, int64_t axis) {
  int64_t size = qo_dim(type, axis);
  return size != QO_DYNAMIC || !qo_has_rank(type) ? size : qo_hlo_bounds_of(type).at[axis];
}

MlirType qo_hlo_real_type(MlirType type) {
  if (!qo_is_complex(type)) return type;
  return qo_with_element_type(type, mlirComplexTypeGetElementType(qo_element_type(type)));
}

qo_types qo_hlo_tuple_types(qo_arena *arena, MlirType tuple) {
  int64_t count = mlirTupleTypeGetNumTypes(tuple);
  MlirType *elements = QO_NEW(arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) elements[i] = mlirTupleTypeGetType(tuple, i);
  return (qo_types){elements, count};
}

MlirType qo_hlo_refine(MlirType a, MlirType b) {
  if (QO_SAME(a, b) || qo_has_static_shape(a) || !qo_has_rank(b)) return a;
  if (!qo_has_rank(a)) return qo_with_element_type(b, qo_element_type(a));
  qo_dims shape = qo_shape(a), bounds = qo_hlo_bounds_of(a), other = qo_hlo_bounds_of(b);
  for (int64_t axis = 0; axis < shape.count; ++axis) {
    if (shape.at[axis] == QO_DYNAMIC) shape.at[axis] = qo_dim(b, axis);
    if (other.at[axis] == QO_DYNAMIC) continue;
    if (bounds.at[axis] == QO_DYNAMIC || other.at[axis] < bounds.at[axis])
      bounds.at[axis] = other.at[axis];
  }
  return qo_hlo_bounded_type(shape, bounds, qo_element_type(a));
}

bool qo_hlo_same_storage(MlirType a, MlirType b) {
  QO_SCRATCH(arena);
  qo_quantization x = qo_quantization_of(&arena, a), y = qo_quantization_of(&arena, b);
  return x.bits == y.bits && x.is_signed == y.is_signed;
}

bool qo_hlo_same_baseline(MlirType a, MlirType b) {
  if (QO_SAME(qo_element_type(a), qo_element_type(b))) return true;
  if (!qo_is_quantized(a) || !qo_is_quantized(b)) return false;
  QO_SCRATCH(arena);
  qo_quantization x = qo_quantization_of(&arena, a), y = qo_quantization_of(&arena, b);
  return qo_hlo_same_storage(a, b) &&
         QO_SAME(qo_expressed_type(qo_element_type(a)), qo_expressed_type(qo_element_type(b))) &&
         x.storage_min == y.storage_min && x.storage_max == y.storage_max &&
         (x.axis < 0) == (y.axis < 0) && qo_dims_equal(x.block, y.block);
}

static bool is_within_bounds(MlirType sized, MlirType bounded) {
  qo_dims bounds = qo_hlo_bounds_of(bounded);
  for (int64_t axis = 0; axis < bounds.count; ++axis)
    if (bounds.at[axis] != QO_DYNAMIC && qo_dim(sized, axis) > bounds.at[axis]) return false;
  return true;
}

bool qo_hlo_shapes_fit(MlirType a, MlirType b) {
  return QO_SAME(a, b) ||
         (qo_shapes_compatible(a, b) && is_within_bounds(a, b) && is_within_bounds(b, a));
}

bool qo_hlo_types_fit(MlirType a, MlirType b) {
  if (QO_SAME(a, b) || (qo_hlo_is_token(a) && qo_hlo_is_token(b))) return true;
  if (qo_is_tensor(a) && qo_is_tensor(b))
    return qo_hlo_shapes_fit(a, b) && qo_hlo_same_baseline(a, b);
  if (!mlirTypeIsATuple(a) || !mlirTypeIsATuple(b) ||
      mlirTupleTypeGetNumTypes(a) != mlirTupleTypeGetNumTypes(b))
    return false;
  for (int64_t i = 0; i < mlirTupleTypeGetNumTypes(a); ++i)
    if (!qo_hlo_types_fit(mlirTupleTypeGetType(a, i), mlirTupleTypeGetType(b, i))) return false;
  return true;
}

int64_t qo_hlo_quantized_axis(MlirType type) {
  if (!qo_is_per_axis(type)) return -1;
  QO_SCRATCH(arena);
  return qo_quantization_of(&arena, type).axis;
}

//===--- Operands -----------------------------------------------------------------------------===//

static bool differ(MlirOperation op, int64_t a, int64_t b, const char *what, int rule,
                   qo_error *error) {
  return qo_hlo_violates(
      error, rule, "operands %" PRId64 " and %" PRId64 " differ in %s: %s and %s", a, b, what,
      qo_type_text(qo_operand_type(op, a)), qo_type_text(qo_operand_type(op, b)));
}

bool qo_hlo_check_same_shapes(MlirOperation op, int64_t first, int64_t count, int rule,
                              qo_error *error) {
  MlirType known = qo_operand_type(op, first);
  for (int64_t i = first + 1; i < first + count; ++i) {
    MlirType type = qo_operand_type(op, i);
    if (!qo_hlo_shapes_fit(known, type)) return differ(op, first, i, "shape", rule, error);
    known = qo_hlo_refine(known, type);
  }
  return true;
}

bool qo_hlo_check_same_baselines(MlirOperation op, int64_t first, int64_t count, int rule,
                                 qo_error *error) {
  for (int64_t i = first + 1; i < first + count; ++i)
    if (!qo_hlo_same_baseline(qo_operand_type(op, first), qo_operand_type(op, i)))
      return differ(op, first, i, "element type", rule, error);
  return true;
}

static bool same_elements(MlirType a, MlirType b) {
  return QO_SAME(qo_element_type(a), qo_element_type(b));
}

bool qo_hlo_check_same_elements(MlirOperation op, int64_t first, int64_t count, int rule,
                                qo_error *error) {
  for (int64_t i = first + 1; i < first + count; ++i)
    if (!same_elements(qo_operand_type(op, first), qo_operand_type(op, i)))
      return differ(op, first, i, "element type", rule, error);
  return true;
}

bool qo_hlo_check_elements_kept(MlirOperation op, qo_error *error) {
  for (int64_t i = 0; i < qo_result_count(op); ++i)
    if (!same_elements(qo_operand_type(op, i), qo_result_type(op, i)))
      return qo_fail(error, "must keep the element type of %s, but gives %s",
                     qo_type_text(qo_operand_type(op, i)), qo_type_text(qo_result_type(op, i)));
  return true;
}

bool qo_hlo_check_shape_operand(MlirOperation op, int64_t index, int rule, qo_error *error) {
  MlirType result = qo_result_type(op, 0);
  int64_t count = qo_dim(qo_operand_type(op, index), 0);
  if (count != qo_rank(result))
    return qo_hlo_violates(error, rule, "is given %" PRId64 " sizes for the result %s", count,
                           qo_type_text(result));
  qo_dims shape;
  if (!qo_const_dims(qo_operand(op, index), &shape)) return true;
  if (qo_dims_product(shape) == QO_DYNAMIC ||
      !qo_hlo_shapes_fit(qo_tensor_type(shape, qo_element_type(result)), result))
    return qo_hlo_violates(error, rule, "the result %s cannot have the shape %s",
                           qo_type_text(result), QO_HLO_TEXT(shape));
  return qo_hlo_check_quantization(qo_tensor_type(shape, qo_element_type(result)), error) ||
         qo_hlo_violates(error, rule, "the result's quantization does not fit the shape %s",
                         QO_HLO_TEXT(shape));
}

qo_dims qo_hlo_given_shape(MlirOperation op, int64_t index) {
  qo_dims shape;
  return qo_const_dims(qo_operand(op, index), &shape) ? shape : qo_shape(qo_result_type(op, 0));
}

bool qo_hlo_infer_elementwise(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t count = qo_operand_count(op);
  if (!qo_hlo_check_same_shapes(op, 0, count, 1, error) ||
      !qo_hlo_check_same_baselines(op, 0, count, 1, error))
    return false;
  MlirType type = qo_hlo_refine(qo_operand_type(op, 0), qo_operand_type(op, count - 1));
  // Scales and zero points are the result's own.
  bool keeps_elements = qo_is_tensor(types[0]) && qo_hlo_same_baseline(type, types[0]);
  types[0] = keeps_elements ? qo_with_element_type(type, qo_element_type(types[0])) : type;
  return true;
}

bool qo_hlo_infer_predicate(MlirOperation op, MlirType *types, qo_error *error) {
  if (!qo_hlo_infer_elementwise(op, types, error)) return false;
  types[0] = qo_with_element_type(types[0], qo_int_type(qo_context(op), 1));
  return true;
}

//===--- Products -----------------------------------------------------------------------------===//

bool qo_hlo_check_precisions(MlirOperation op, int rule, qo_error *error) {
  int64_t count = qo_list_size(qo_attr(op, "precision_config"));
  return count <= 2 ||
         qo_hlo_violates(error, rule, "has %" PRId64 " precisions for two operands", count);
}

bool qo_hlo_check_quantized_product(MlirOperation op, int rule, int lhs_rule, qo_error *error) {
  MlirType lhs = qo_operand_type(op, 0), rhs = qo_operand_type(op, 1);
  MlirType result = qo_result_type(op, 0);
  if (!qo_is_quantized(rhs) || qo_is_quantized(lhs) != qo_is_quantized(result))
    return qo_hlo_violates(error, rule,
                           "must have a quantized rhs, and with it either both or neither of the "
                           "lhs and the result");
  MlirType expressed = qo_expressed_type(rhs);
  if (!same_elements(qo_expressed_type(lhs), expressed) ||
      !same_elements(qo_expressed_type(result), expressed))
    return qo_hlo_violates(error, lhs_rule + (qo_is_quantized(lhs) ? 1 : 3),
                           "the lhs and the result must stand for %s, as the rhs does",
                           qo_type_text(qo_element_type(expressed)));
  if (!qo_is_quantized(lhs)) return true;
  if (!qo_hlo_same_storage(lhs, rhs)) return differ(op, 0, 1, "storage type", lhs_rule, error);
  return qo_is_per_axis(rhs) || !qo_is_per_axis(result) ||
         qo_hlo_violates(error, lhs_rule + 2,
                         "the result can be quantized per axis only if the rhs is");
}
