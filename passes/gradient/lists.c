#include "passes/gradient/lists.h"

#include "lib/ir/limits.h"
#include "quant-opt/emit.h"

// An item is null if it was never set, and then stands for zeros.
static void remember(qo_builder *b, qo_known_lists *known, MlirOperation op, qo_values items) {
  qo_values *kept = QO_NEW(b->arena, qo_values, 1);
  *kept = items;
  qo_map_set(b->arena, &known->contents, qo_result(op, 0).ptr, kept);
}

static bool is_short(qo_builder *b, int64_t count) {
  // Each change copies the items.
  return count >= 0 && count <= qo_limit(b->context, QO_MAX_INLINED_OPS) / 256;
}

static qo_values unstack(qo_builder *b, MlirValue x) {
  qo_dims shape = qo_value_shape(x);
  MlirValue *items = QO_NEW(b->arena, MlirValue, shape.at[0]);
  for (int64_t i = 0; i < shape.at[0]; ++i)
    items[i] =
        qo_emit_reshape(b, qo_emit_slice_axis(b, x, 0, i, 1), qo_dims_slice(shape, 1, shape.count));
  return (qo_values){items, shape.at[0]};
}

static MlirValue stack(qo_builder *b, qo_values items) {
  MlirValue model = {0}, *rows = QO_NEW(b->arena, MlirValue, items.count);
  for (int64_t i = 0; i < items.count; ++i)
    if (!QO_IS_NULL(items.at[i])) model = items.at[i];
  if (QO_IS_NULL(model)) return model;
  for (int64_t i = 0; i < items.count; ++i) {
    MlirValue item = QO_IS_NULL(items.at[i]) ? qo_emit_filled(b, model, 0) : items.at[i];
    rows[i] = qo_emit_reshape(b, item, qo_dims_insert(qo_value_shape(item), 0, 1));
  }
  return qo_emit_concat(b, (qo_values){rows, items.count}, 0);
}

static void follow_new_list(qo_builder *b, qo_known_lists *known, MlirOperation op) {
  int64_t count;
  if (qo_is(op, "tf.EmptyTensorList")) remember(b, known, op, QO_NO_VALUES);
  if (qo_is(op, "tf.TensorListReserve") && qo_const_int(qo_operand(op, 1), &count) &&
      is_short(b, count))
    remember(b, known, op, (qo_values){QO_NEW(b->arena, MlirValue, count), count});
  if (qo_is(op, "tf.TensorListFromTensor") && is_short(b, qo_dim(qo_operand_type(op, 0), 0)))
    remember(b, known, op, unstack(b, qo_operand(op, 0)));
}

MlirValue qo_follow_lists(qo_builder *b, qo_known_lists *known, MlirOperation op) {
  follow_new_list(b, known, op);
  const qo_values *items =
      qo_operand_count(op) ? qo_map_get(&known->contents, qo_operand(op, 0).ptr) : NULL;
  if (!items) return (MlirValue){0};
  if (QO_IS_ANY(op, "tf.Identity", "tf.Cast")) return qo_operand(op, 0);
  if (qo_is(op, "tf.TensorListStack")) return stack(b, *items);
  if (qo_is(op, "tf.TensorListLength"))
    return qo_emit_scalar(b, qo_result_type(op, 0), (double)items->count);
  if (qo_is(op, "tf.TensorListPushBack") && qo_has_rank(qo_operand_type(op, 1)) &&
      is_short(b, items->count))
    remember(b, known, op, qo_values_concat(b->arena, *items, QO_VALUES(qo_operand(op, 1))));

  int64_t index;
  if (!qo_const_int(qo_operand(op, 1), &index) || index < 0 || index >= items->count)
    return (MlirValue){0};
  if (qo_is(op, "tf.TensorListSetItem") && qo_has_rank(qo_operand_type(op, 2))) {
    MlirValue *changed = QO_NEW(b->arena, MlirValue, items->count);
    for (int64_t i = 0; i < items->count; ++i)
      changed[i] = i == index ? qo_operand(op, 2) : items->at[i];
    remember(b, known, op, (qo_values){changed, items->count});
  }
  return qo_is(op, "tf.TensorListGetItem") ? items->at[index] : (MlirValue){0};
}
