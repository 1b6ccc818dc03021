// Ops that keep every element and give it another position, or several.
#include "dialects/stablehlo/checks.h"
#include "dialects/stablehlo/evaluate.h"
#include "quant-opt/description.h"

//===--- Constraints --------------------------------------------------------------------------===//

// The result is quantized along `axis` if the operand is quantized per axis, and else just as it
// is.
static bool check_quantized_along(MlirOperation op, int64_t axis, int rule, qo_error *error) {
  MlirType operand = qo_operand_type(op, 0), result = qo_result_type(op, 0);
  if (!qo_is_per_axis(operand) || !qo_hlo_same_baseline(operand, result))
    return qo_hlo_check_elements_kept(op, error);
  return qo_hlo_quantized_axis(result) == axis ||
         qo_hlo_violates(error, rule,
                         "the result must be quantized along axis %" PRId64 ", not %" PRId64, axis,
                         qo_hlo_quantized_axis(result));
}

// One scale may be repeated.
static bool check_scales_kept(MlirOperation op, int rule, qo_error *error) {
  if (!qo_is_per_axis(qo_operand_type(op, 0))) return true;
  QO_SCRATCH(arena);
  qo_quantization from = qo_quantization_of(&arena, qo_operand_type(op, 0));
  qo_quantization to = qo_quantization_of(&arena, qo_result_type(op, 0));
  bool is_kept = from.count == to.count || from.count == 1;
  for (int64_t i = 0; is_kept && i < to.count; ++i)
    is_kept = from.scales[i % from.count] == to.scales[i] &&
              from.zero_points[i % from.count] == to.zero_points[i];
  return is_kept || qo_hlo_violates(error, rule, "must keep the operand's scales and zero points");
}

static bool check_static_result(MlirOperation op, qo_error *error) {
  MlirType result = qo_result_type(op, 0);
  int64_t dynamic = 0, unbounded = 0;
  for (int64_t axis = 0; axis < qo_rank(result); ++axis) {
    dynamic += qo_dim(result, axis) == QO_DYNAMIC;
    unbounded += qo_hlo_most(result, axis) == QO_DYNAMIC;
  }
  return (dynamic <= 1 && !unbounded) ||
         qo_fail(error, "the result must be static but for one bounded axis, not %s",
                 qo_type_text(result));
}

static bool infer_broadcast(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType operand = qo_operand_type(op, 0);
  qo_dims sizes = qo_attr_dims(op, "broadcast_sizes");
  if (!qo_hlo_check_at_least("broadcast_sizes", sizes, 0, 0, error)) return false;
  types[0] = qo_tensor_type(qo_dims_concat(sizes, qo_shape(operand)), qo_element_type(operand));
  return true;
}

static bool check_broadcast_axes(MlirOperation op, qo_error *error) {
  const char *name = "broadcast_dimensions";
  qo_dims axes = qo_attr_dims(op, name), from = qo_hlo_operand_shape(op, 0);
  qo_dims to = qo_hlo_given_shape(op, 1);
  if (!qo_hlo_check_count(name, axes, from.count, 2, error) ||
      !qo_hlo_check_axes(name, axes, to.count, 3, error) ||
      !qo_hlo_check_unique(name, axes, 4, error))
    return false;
  for (int64_t i = 0; i < axes.count; ++i) {
    int64_t size = to.at[axes.at[i]];
    bool is_given_later = size == QO_DYNAMIC && qo_operand_count(op) == 2;
    if (from.at[i] != 1 && from.at[i] != QO_DYNAMIC && from.at[i] != size && !is_given_later)
      return qo_hlo_violates(error, 5, "cannot broadcast %s to %s along %s", QO_HLO_TEXT(from),
                             QO_HLO_TEXT(to), QO_HLO_TEXT(axes));
  }
  int64_t axis = qo_hlo_quantized_axis(qo_operand_type(op, 0));
  if (axis < 0) return qo_hlo_check_elements_kept(op, error);
  return check_quantized_along(op, axes.at[axis], 6, error) &&
         (from.at[axis] != 1 || check_scales_kept(op, 6, error));
}

static bool check_broadcast_in_dim(MlirOperation op, qo_error *error) {
  return check_static_result(op, error) && check_broadcast_axes(op, error);
}

static bool check_dynamic_broadcast(MlirOperation op, qo_error *error) {
  const char *name = "known_expanding_dimensions or known_nonexpanding_dimensions";
  qo_dims known = qo_dims_concat(qo_attr_dims(op, "known_expanding_dimensions"),
                                 qo_attr_dims(op, "known_nonexpanding_dimensions"));
  return qo_hlo_check_shape_operand(op, 1, 7, error) && check_broadcast_axes(op, error) &&
         qo_hlo_check_unique(name, known, 8, error) &&
         qo_hlo_check_axes(name, known, qo_rank(qo_operand_type(op, 0)), 9, error);
}

static bool check_reshaped_to(MlirOperation op, qo_dims to, qo_error *error) {
  qo_dims from = qo_hlo_operand_shape(op, 0);
  if (!qo_sizes_compatible(qo_dims_product(from), qo_dims_product(to)))
    return qo_hlo_violates(error, 2, "%s and %s differ in their number of elements",
                           QO_HLO_TEXT(from), QO_HLO_TEXT(to));
  int64_t old_axis = qo_hlo_quantized_axis(qo_operand_type(op, 0));
  int64_t new_axis = qo_hlo_quantized_axis(qo_result_type(op, 0));
  if (!check_quantized_along(op, new_axis, 3, error) || !check_scales_kept(op, 1, error))
    return false;
  if (old_axis < 0 || (qo_sizes_compatible(from.at[old_axis], to.at[new_axis]) &&
                       qo_sizes_compatible(qo_dims_product(qo_dims_slice(from, 0, old_axis)),
                                           qo_dims_product(qo_dims_slice(to, 0, new_axis)))))
    return true;
  return qo_hlo_violates(
      error, 3, "the quantized axis %" PRId64 " of %s does not become axis %" PRId64 " of %s",
      old_axis, QO_HLO_TEXT(from), new_axis, QO_HLO_TEXT(to));
}

static bool check_reshape(MlirOperation op, qo_error *error) {
  return check_static_result(op, error) &&
         check_reshaped_to(op, qo_shape(qo_result_type(op, 0)), error);
}

static bool check_dynamic_reshape(MlirOperation op, qo_error *error) {
  return qo_hlo_check_shape_operand(op, 1, 4, error) &&
         check_reshaped_to(op, qo_hlo_given_shape(op, 1), error);
}

static MlirType transposed_element(MlirType type, qo_dims permutation) {
  if (!qo_is_per_axis(type)) return qo_element_type(type);
  QO_SCRATCH(arena);
  qo_quantization uniform = qo_quantization_of(&arena, type);
  uniform.axis = qo_dims_find(permutation, uniform.axis);
  return qo_quantized_type(type, uniform);
}

static bool infer_transpose(MlirOperation op, MlirType *types, qo_error *error) {
  MlirType operand = qo_operand_type(op, 0);
  qo_dims permutation = qo_attr_dims(op, "permutation");
  if (permutation.count != qo_rank(operand) || !qo_dims_is_permutation(permutation))
    return qo_hlo_violates(error, 2, "%s does not permute the axes of %s", QO_HLO_TEXT(permutation),
                           qo_type_text(operand));
  types[0] = qo_hlo_pick_axes(operand, permutation, transposed_element(operand, permutation));
  return true;
}

static bool check_transpose(MlirOperation op, qo_error *error) {
  int64_t axis = qo_hlo_quantized_axis(qo_operand_type(op, 0));
  return check_quantized_along(op, qo_dims_find(qo_attr_dims(op, "permutation"), axis), 4, error) &&
         check_scales_kept(op, 1, error);
}

static bool infer_reverse(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims axes = qo_attr_dims(op, "dimensions");
  types[0] = qo_operand_type(op, 0);
  return qo_hlo_check_unique("dimensions", axes, 2, error) &&
         qo_hlo_check_axes("dimensions", axes, qo_rank(types[0]), 3, error);
}

//===--- Evaluation ---------------------------------------------------------------------------===//

static bool evaluate_broadcast(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  return qo_return(
      e, qo_broadcast_to(e->ws, x, qo_dims_concat(qo_attr_dims(op, "broadcast_sizes"), x->shape)));
}

static bool evaluate_broadcast_in_dim(qo_eval *e, MlirOperation op) {
  qo_tensor *x = qo_input(e, 0);
  qo_dims shape, axes = qo_attr_dims(op, "broadcast_dimensions");
  if (!qo_hlo_result_shape(e, op, 1, &shape)) return false;
  // A bounded axis has the size that the operand brings.
  for (int64_t i = 0; i < axes.count; ++i)
    if (shape.at[axes.at[i]] == QO_DYNAMIC) shape.at[axes.at[i]] = x->shape.at[i];
  qo_dims kept = qo_as_dims(qo_attr(op, "known_nonexpanding_dimensions"));
  for (int64_t i = 0; i < axes.count; ++i)
    if (qo_dims_contains(kept, i) && shape.at[axes.at[i]] != x->shape.at[i])
      return qo_eval_error(e, "it expands an axis that is said not to");
  return qo_return(e, qo_broadcast_in_dim(e->ws, x, shape, axes));
}

static bool evaluate_reshape(qo_eval *e, MlirOperation op) {
  qo_dims shape;
  return qo_hlo_result_shape(e, op, 1, &shape) &&
         qo_return(e, qo_reshape(e->ws, qo_input(e, 0), shape));
}

static bool evaluate_reverse(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_reverse(e->ws, qo_input(e, 0), qo_attr_dims(op, "dimensions")));
}

static bool evaluate_transpose(qo_eval *e, MlirOperation op) {
  return qo_return(e, qo_transpose(e->ws, qo_input(e, 0), qo_attr_dims(op, "permutation")));
}

//===--- Rows ---------------------------------------------------------------------------------===//

static qo_dims broadcast_axes(MlirOperation op, int64_t operand QO_UNUSED,
                              int64_t result_rank QO_UNUSED) {
  return qo_attr_dims(op, "broadcast_dimensions");
}

const qo_op_def qo_hlo_reshaping_ops[] = {
    {"stablehlo.broadcast", QO_HLO_MOVES, QO_OPERANDS({"operand", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor), QO_INHERENT({"broadcast_sizes", &qo_dims_kind}),
     .infer = infer_broadcast, .evaluate = evaluate_broadcast,
     QO_HLO_SYNTAX(" $operands, sizes = $dims(broadcast_sizes)$attrs : $signature",
                   .check = qo_hlo_check_elements_kept)},
    {"stablehlo.broadcast_in_dim", QO_HLO_MOVES, QO_OPERANDS({"operand", &qo_hlo_any_tensor}),
     QO_HLO_RESULT(qo_hlo_any_tensor), QO_INHERENT({"broadcast_dimensions", &qo_dims_kind}),
     .evaluate = evaluate_broadcast_in_dim,
     QO_HLO_SYNTAX(" $operands, dims = $dims(broadcast_dimensions)$attrs : $signature",
                   .check = check_broadcast_in_dim),
     .description = QO_DESCRIBE(QO_ROLE_BROADCAST, .operand_axes = broadcast_axes)},
    {"stablehlo.dynamic_broadcast_in_dim", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_any_tensor}, {"output_dimensions", &qo_hlo_shape_vector}),
     QO_HLO_RESULT(qo_hlo_any_tensor),
     QO_INHERENT({"broadcast_dimensions", &qo_dims_kind},
                 {"known_expanding_dimensions", &qo_dims_kind, QO_OPTIONAL},
                 {"known_nonexpanding_dimensions", &qo_dims_kind, QO_OPTIONAL}),
     .evaluate = evaluate_broadcast_in_dim,
     QO_HLO_SYNTAX(" $operands, dims = $dims(broadcast_dimensions)$attrs : $signature",
                   .check = check_dynamic_broadcast),
     .description =
         QO_DESCRIBE(QO_ROLE_BROADCAST, .operand_axes = broadcast_axes, .needs_floats = true)},
    {"stablehlo.dynamic_reshape", QO_HLO_MOVES,
     QO_OPERANDS({"operand", &qo_hlo_any_tensor}, {"output_shape", &qo_hlo_shape_vector}),
     QO_HLO_RESULT(qo_hlo_any_tensor), .evaluate = evaluate_reshape,
     QO_HLO_SYNTAX(QO_HLO_ALL_TYPES, .check = check_dynamic_reshape),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {"stablehlo.reshape", QO_HLO_MOVES, QO_OPERANDS({"operand", &qo_hlo_any_tensor}),
     QO_HLO_RESULT(qo_hlo_any_tensor), .evaluate = evaluate_reshape,
     QO_HLO_SYNTAX(QO_HLO_ALL_TYPES, .check = check_reshape),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {"stablehlo.reverse", QO_HLO_MOVES, QO_OPERANDS({"operand", &qo_hlo_tensor}),
     QO_HLO_RESULT(qo_hlo_tensor), QO_INHERENT({"dimensions", &qo_dims_kind}),
     .infer = infer_reverse, .evaluate = evaluate_reverse,
     QO_HLO_SYNTAX(" $operands, dims = $dims(dimensions)$attrs : $type",
                   .check = qo_hlo_check_elements_kept),
     .description = QO_DESCRIBE(QO_ROLE_MOVE, .needs_floats = true)},
    {"stablehlo.transpose", QO_HLO_MOVES, QO_OPERANDS({"operand", &qo_hlo_any_tensor}),
     QO_HLO_RESULT(qo_hlo_any_tensor), QO_INHERENT({"permutation", &qo_dims_kind}),
     .infer = infer_transpose, .evaluate = evaluate_transpose,
     QO_HLO_SYNTAX(" $operands, dims = $dims(permutation)$attrs : $signature",
                   .check = check_transpose),
     .description = QO_DESCRIBE(QO_ROLE_MOVE)},
    {0},
};
