// Implicit broadcasting, made explicit. Dynamic sizes are computed in StableHLO alone, which a
// portable artifact can hold and XLA folds once it knows the shapes of the arguments.
#include "passes/convert/chlo_to_stablehlo/lowering.h"

enum { MAX_OPERANDS = 3 };

typedef struct {
  MlirValue value;
  qo_dims axes;  // Where its axes are in the result.
  qo_dims shape; // With 1 at the result's other axes.
} operand;

static operand line_up(MlirOperation op, int64_t index, int64_t rank) {
  qo_dims own = qo_shape(qo_operand_type(op, index));
  operand x = {qo_operand(op, index), qo_dims_range(rank - own.count, rank),
               qo_dims_filled(rank, 1)};
  if (own.count < rank && qo_has_attr(op, "broadcast_dimensions"))
    x.axes = qo_attr_dims(op, "broadcast_dimensions");
  for (int64_t i = 0; i < own.count; ++i) x.shape.at[x.axes.at[i]] = own.at[i];
  return x;
}

// Whether `x` has the result's shape whatever the dynamic sizes are: one of those could be a 1 that
// has to grow, unless no other operand has a say in it.
static bool has_full_shape(const operand *x, const operand *all, int64_t count, qo_dims shape) {
  if (x->axes.count != shape.count || !qo_dims_equal(x->shape, shape)) return false;
  for (int64_t axis = 0; axis < shape.count; ++axis)
    for (int64_t i = 0; i < count; ++i)
      if (shape.at[axis] == QO_DYNAMIC && all[i].shape.at[axis] != 1 &&
          !QO_SAME(all[i].value, x->value))
        return false;
  return true;
}

// The size that is not 1, if there is one. Their maximum would be wrong for 0.
static MlirValue build_size(qo_builder *b, const operand *all, int64_t count, int64_t axis) {
  MlirValue size = {0};
  for (int64_t i = 0; i < count; ++i) {
    if (all[i].shape.at[axis] != QO_DYNAMIC) continue;
    MlirValue next = qo_emit_size(b, all[i].value, qo_dims_find(all[i].axes, axis));
    size = QO_IS_NULL(size) ? next : QO_FORMULA(b, "x == 1 ? y : x", {"x", size}, {"y", next});
  }
  return size;
}

// Null for a static shape.
static MlirValue build_shape(qo_builder *b, const operand *all, int64_t count, qo_dims shape) {
  if (qo_dims_are_static(shape)) return (MlirValue){0};
  MlirValue sizes[QO_MAX_RANK] = {0};
  for (int64_t axis = 0; axis < shape.count; ++axis)
    if (shape.at[axis] == QO_DYNAMIC) sizes[axis] = build_size(b, all, count, axis);
  return qo_emit_shape_i64(b, shape, (MlirValue){0}, sizes);
}

qo_values qo_chlo_broadcast_operands(qo_builder *b, MlirOperation op) {
  int64_t count = qo_operand_count(op), rank = 0;
  for (int64_t i = 0; i < count; ++i) rank = QO_MAX(rank, qo_rank(qo_operand_type(op, i)));
  operand all[MAX_OPERANDS];
  qo_dims shape = QO_NO_DIMS;
  for (int64_t i = 0; i < count; ++i) {
    all[i] = line_up(op, i, rank);
    qo_dims_broadcast(shape, all[i].shape, &shape); // The op is verified.
  }

  // The written type may have bounds.
  MlirType type = qo_result_type(op, 0);
  if (!qo_has_rank(type) || !qo_dims_equal(qo_shape(type), shape))
    type = qo_tensor_type(shape, qo_element_type(type));
  MlirValue *values = QO_NEW(b->arena, MlirValue, count), sizes = {0};
  for (int64_t i = 0; i < count; ++i) {
    values[i] = all[i].value;
    if (has_full_shape(&all[i], all, count, shape)) continue;
    if (QO_IS_NULL(sizes)) sizes = build_shape(b, all, count, shape);
    values[i] = qo_emit_broadcast(b, values[i], all[i].axes, type, sizes);
  }
  return (qo_values){values, count};
}
