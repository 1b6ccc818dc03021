// Slices, gathers, paddings and concatenations.
#include "dialects/stablehlo/attrs.h"
#include "passes/stablehlo_transforms/replace.h"
#include "passes/stablehlo_transforms/simplification.h"
#include "quant-opt/emit.h"

// Flattening a chain of concatenations copies the operands at each link.
enum { MOST_FLATTENED_OPERANDS = 64 };

//===--- Concatenations -----------------------------------------------------------------------===//

// concatenate(x) -> x
static bool drop_concatenation_of_one(qo_builder *b, MlirOperation op) {
  return qo_operand_count(op) == 1 && qo_forward(b, op, qo_operand(op, 0));
}

// concatenate(concatenate(x, y), [], z) -> concatenate(x, y, z)
static bool flatten_concatenation(qo_builder *b, MlirOperation op) {
  int64_t axis = qo_attr_int(op, "dimension"), count = qo_operand_count(op);
  QO_LIST(MlirValue) parts = {0};
  bool changed = false;
  for (int64_t i = 0; i < count; ++i) {
    MlirValue part = qo_operand(op, i);
    MlirOperation inner = qo_match(part, "stablehlo.concatenate");
    qo_values pieces = QO_VALUES(part);
    if (qo_dim(qo_type(part), axis) == 0)
      pieces = QO_NO_VALUES;
    else if (!QO_IS_NULL(inner) && qo_has_one_use(part) &&
             qo_attr_int(inner, "dimension") == axis &&
             count + qo_operand_count(inner) <= MOST_FLATTENED_OPERANDS)
      pieces = qo_operands(b->arena, inner);
    changed = changed || pieces.count != 1;
    for (int64_t j = 0; j < pieces.count; ++j) QO_PUSH(b->arena, &parts, pieces.at[j]);
  }
  if (!changed || !parts.count) return false;
  qo_set_operands(b, op, (qo_values){parts.at, parts.count});
  return true;
}

//===--- Slices -------------------------------------------------------------------------------===//

// slice(x) of everything -> x
static bool drop_idle_slice(qo_builder *b, MlirOperation op) {
  MlirType type = qo_operand_type(op, 0);
  return qo_has_static_shape(type) && QO_SAME(type, qo_result_type(op, 0)) &&
         qo_forward(b, op, qo_operand(op, 0));
}

// slice(concatenate(x, y, z)) -> slice(concatenate(the parts that it reaches))
static bool slice_fewer_parts(qo_builder *b, MlirOperation op) {
  MlirOperation join = qo_match(qo_operand(op, 0), "stablehlo.concatenate");
  if (QO_IS_NULL(join)) return false;
  int64_t axis = qo_attr_int(join, "dimension"), offset = 0, skipped = 0;
  qo_dims starts = qo_attr_dims(op, "start_indices"), limits = qo_attr_dims(op, "limit_indices");
  QO_LIST(MlirValue) parts = {0};
  for (int64_t i = 0; i < qo_operand_count(join) && offset < limits.at[axis]; ++i) {
    if (!qo_has_static_shape(qo_operand_type(join, i))) return qo_decline(b, "a part is dynamic");
    offset += qo_dim(qo_operand_type(join, i), axis);
    if (offset <= starts.at[axis])
      skipped = offset;
    else
      QO_PUSH(b->arena, &parts, qo_operand(join, i));
  }
  if (!parts.count || parts.count == qo_operand_count(join)) return false;
  starts.at[axis] -= skipped;
  limits.at[axis] -= skipped;
  qo_set_operand(b, op, 0, qo_emit_concat(b, (qo_values){parts.at, parts.count}, axis));
  qo_set_attrs(b, op,
               QO_ATTRS({"start_indices", qo_dims_attr(b->context, starts)},
                        {"limit_indices", qo_dims_attr(b->context, limits)}));
  return true;
}

// A slice that sticks out is moved until it fits. `indices` is the type of the starts.
static MlirValue emit_clamped_slice(qo_builder *b, MlirValue x, qo_dims starts, MlirType indices,
                                    qo_dims sizes) {
  for (int64_t axis = 0; axis < starts.count; ++axis) {
    int64_t last = qo_dim(qo_type(x), axis) - sizes.at[axis];
    if (starts.at[axis] < 0) starts.at[axis] = qo_is_unsigned(indices) ? last : 0;
    starts.at[axis] = QO_MIN(starts.at[axis], last);
  }
  return qo_emit_slice(b, x, starts, sizes, qo_dims_filled(sizes.count, 1));
}

// dynamic_slice(x, constants...) -> slice(x)
static bool dynamic_slice_to_slice(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0);
  qo_dims starts = qo_dims_filled(qo_value_rank(x), 0);
  for (int64_t axis = 0; axis < starts.count; ++axis)
    if (!qo_const_int(qo_operand(op, 1 + axis), &starts.at[axis])) return false;
  if (!qo_has_static_shape(qo_type(x)))
    return qo_decline(b, "where the slice fits depends on a dynamic size");
  return qo_forward(
      b, op,
      emit_clamped_slice(b, x, starts, qo_operand_type(op, 1), qo_attr_dims(op, "slice_sizes")));
}

// gather(x, one constant index vector) -> reshape(slice(x))
static bool gather_to_slice(qo_builder *b, MlirOperation op) {
  MlirValue x = qo_operand(op, 0), indices = qo_operand(op, 1);
  MlirType type = qo_result_type(op, 0);
  qo_indexing numbers = qo_hlo_indexing_of(op);
  qo_dims index, starts = qo_dims_filled(qo_value_rank(x), 0),
                 sizes = qo_attr_dims(op, "slice_sizes");
  if (qo_value_rank(indices) > 1 || numbers.index_vector_axis != 0 ||
      !qo_const_dims(indices, &index))
    return false;
  if (!qo_has_static_shape(qo_type(x)) || qo_dims_product(sizes) != qo_element_count(type) ||
      !QO_SAME(qo_element_type(type), qo_element_type(qo_type(x))))
    return qo_decline(b, "it has dynamic sizes, or does more than move elements");
  for (int64_t i = 0; i < index.count; ++i) starts.at[numbers.index_map.at[i]] = index.at[i];
  MlirValue slice = emit_clamped_slice(b, x, starts, qo_type(indices), sizes);
  return qo_forward(b, op, qo_emit_reshape(b, slice, qo_shape(type)));
}

// dynamic_update_slice(x, update) -> x if the update is empty, and the update if it covers x
static bool update_nothing_or_all(qo_builder *b, MlirOperation op) {
  MlirType update = qo_operand_type(op, 1);
  if (qo_dims_contains(qo_shape(update), 0)) return qo_forward(b, op, qo_operand(op, 0));
  return qo_has_static_shape(update) && QO_SAME(update, qo_operand_type(op, 0)) &&
         qo_forward(b, op, qo_operand(op, 1));
}

//===--- Paddings -----------------------------------------------------------------------------===//

// pad(x) by nothing -> x
static bool drop_idle_pad(qo_builder *b, MlirOperation op) {
  for (const char *const *name =
           QO_NAMES("edge_padding_low", "edge_padding_high", "interior_padding");
       *name; ++name) {
    qo_dims amounts = qo_attr_dims(op, *name);
    if (!qo_dims_equal(amounts, qo_dims_filled(amounts.count, 0))) return false;
  }
  return qo_forward(b, op, qo_operand(op, 0));
}

// pad([], value) -> broadcast_in_dim(value)
static bool pad_of_empty_to_broadcast(qo_builder *b, MlirOperation op) {
  MlirType type = qo_result_type(op, 0);
  return qo_is_empty(qo_operand_type(op, 0)) && qo_has_static_shape(type) &&
         qo_forward(b, op,
                    qo_emit_broadcast(b, qo_operand(op, 1), QO_NO_DIMS, type, (MlirValue){0}));
}

const qo_pattern *const qo_slicing_simplifications[] = {
    QO_PATTERN(drop_concatenation_of_one, "stablehlo.concatenate"),
    QO_PATTERN(flatten_concatenation, "stablehlo.concatenate"),
    QO_PATTERN(drop_idle_slice, "stablehlo.slice"),
    QO_PATTERN(slice_fewer_parts, "stablehlo.slice"),
    QO_PATTERN(dynamic_slice_to_slice, "stablehlo.dynamic_slice"),
    QO_PATTERN(gather_to_slice, "stablehlo.gather"),
    QO_PATTERN(update_nothing_or_all, "stablehlo.dynamic_update_slice"),
    QO_PATTERN(drop_idle_pad, "stablehlo.pad"),
    QO_PATTERN(pad_of_empty_to_broadcast, "stablehlo.pad"),
    NULL,
};
