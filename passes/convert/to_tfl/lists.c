// TensorFlow's tensor lists as tensors with a row for each item, since LiteRT has no lists.
#include "dialects/tf/emit.h"
#include "dialects/tf_type/types.h"
#include "passes/convert/to_tfl/rules.h"

// The values that stand for one list as it passes through ops, loops and branches.
typedef struct {
  qo_arena *arena;
  qo_map *seen; // The values of all lists.
  QO_LIST(MlirValue) values;
  QO_LIST(MlirOperation) ops; // Those that make, change or read it.
  int64_t length;
  MlirType item;
  bool is_set, is_indexed;
  bool is_irregular; // It meets another op, or its items differ in their elements or their rank.
} list;

static bool is_list(MlirValue value) { return qo_tf_is_variant(qo_type(value)); }
static bool makes_list(MlirOperation op) {
  return QO_IS_ANY(op, "tf.TensorListReserve", "tf.TensorListFromTensor");
}
static bool passes_on(MlirOperation op) {
  return QO_IS_ANY(op, "tf.Identity", "tf.Cast", "tf.TensorListSetItem");
}
static bool may_grow(MlirOperation op) {
  return qo_is(op, "tf.TensorListSetItem") && qo_attr_bool(op, "resize_if_index_out_of_bounds");
}
static bool is_branch(MlirOperation op) { return QO_IS_ANY(op, "tf.IfRegion", "tf.CaseRegion"); }

//===--- Following a list ---------------------------------------------------------------------===//

static void add_value(list *l, MlirValue value) {
  if (!qo_map_add(l->arena, l->seen, value.ptr)) return;
  QO_PUSH(l->arena, &l->values, value);
}

// All that a loop or a branch has in the place of its result `index`.
static void add_place(list *l, MlirOperation op, int64_t index) {
  add_value(l, qo_result(op, index));
  if (!is_branch(op)) add_value(l, qo_operand(op, index));
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i) {
    MlirBlock block = qo_block(op, i);
    if (!is_branch(op)) add_value(l, qo_argument(block, index));
    if (is_branch(op) || i == 1) add_value(l, qo_operand(qo_last_op(block), index));
  }
}

// A loop whose condition passes the values on is of another kind.
static bool is_loop(MlirOperation op) {
  return qo_is(op, "tf.WhileRegion") && qo_operand_count(qo_last_op(qo_block(op, 0))) == 1;
}

static void follow_source(list *l, MlirValue value) {
  MlirOperation op = qo_def(value);
  bool is_argument = QO_IS_NULL(op);
  if (is_argument) op = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
  if (is_loop(op) || is_branch(op))
    add_place(l, op,
              is_argument ? mlirBlockArgumentGetArgNumber(value)
                          : mlirOpResultGetResultNumber(value));
  else if (makes_list(op))
    QO_PUSH(l->arena, &l->ops, op);
  else if (passes_on(op))
    add_value(l, qo_operand(op, 0));
  else
    l->is_irregular = true;
}

static void follow_use(list *l, MlirOperation op, int64_t operand) {
  MlirOperation owner = qo_is(op, "tf.Yield") ? qo_parent(op) : op;
  if (is_loop(owner) || is_branch(owner)) {
    add_place(l, owner, operand);
  } else if (operand == 0 && passes_on(op)) {
    add_value(l, qo_result(op, 0));
    QO_PUSH(l->arena, &l->ops, op);
  } else if (QO_IS_ANY(op, "tf.TensorListGetItem", "tf.TensorListGather", "tf.TensorListStack",
                       "tf.TensorListLength")) {
    QO_PUSH(l->arena, &l->ops, op);
  } else {
    l->is_irregular = true;
  }
}

//===--- Its type -----------------------------------------------------------------------------===//

static void admit_item(list *l, MlirType item) {
  if (QO_IS_NULL(l->item)) l->item = item;
  if (!qo_has_rank(item) || qo_rank(item) >= QO_MAX_RANK || qo_tfl_dtype(item) == QO_TUPLE ||
      qo_rank(item) != qo_rank(l->item) ||
      !QO_SAME(qo_element_type(item), qo_element_type(l->item))) {
    l->is_irregular = true;
    return;
  }
  qo_dims shape = qo_shape(l->item);
  for (int64_t i = 0; i < shape.count; ++i)
    if (shape.at[i] != qo_dim(item, i)) shape.at[i] = QO_DYNAMIC;
  l->item = qo_with_shape(item, shape);
}

static MlirType row_type(MlirType type) {
  return qo_rank(type) < 1 ? qo_unranked_type(qo_element_type(type))
                           : qo_with_shape(type, qo_dims_slice(qo_shape(type), 1, qo_rank(type)));
}

static int64_t length_made_by(MlirOperation op) {
  int64_t length;
  if (may_grow(op)) return QO_DYNAMIC;
  if (qo_is(op, "tf.TensorListFromTensor")) return qo_dim(qo_operand_type(op, 0), 0);
  return qo_const_int(qo_operand(op, 1), &length) && length >= 0 ? length : QO_DYNAMIC;
}

// False unless one tensor can hold the list at any time.
static bool find_type(list *l) {
  bool has_length = false;
  QO_FOR_EACH_OF(op, ((qo_ops){l->ops.at, l->ops.count})) {
    if (makes_list(op) || may_grow(op)) {
      l->length = !has_length || l->length == length_made_by(op) ? length_made_by(op) : QO_DYNAMIC;
      has_length = true;
    }
    if (qo_is(op, "tf.TensorListFromTensor")) admit_item(l, row_type(qo_operand_type(op, 0)));
    if (qo_is(op, "tf.TensorListSetItem")) admit_item(l, qo_operand_type(op, 2));
    l->is_set |= qo_is(op, "tf.TensorListSetItem");
    l->is_indexed |= QO_IS_ANY(op, "tf.TensorListGetItem", "tf.TensorListGather");
  }
  // Items whose sizes may differ have to agree only if they are read as a stack.
  return !l->is_irregular && !QO_IS_NULL(l->item) &&
         (qo_has_static_shape(l->item) || !l->is_set || !l->is_indexed);
}

static MlirType stack_type(const list *l) {
  return qo_with_shape(l->item, qo_dims_insert(qo_shape(l->item), 0, l->length));
}

//===--- Rewriting it -------------------------------------------------------------------------===//

// The vector [first, rest...].
static MlirValue prepend(qo_builder *b, MlirValue first, MlirValue rest) {
  first = qo_tfl_reshape(b, qo_tfl_cast(b, first, qo_type(rest)), QO_DIMS(1));
  int64_t count = qo_dim(qo_type(rest), 0);
  if (count == 0) return first;
  return qo_tfl_concatenate(b, QO_VALUES(first, rest), 0,
                            qo_with_shape(qo_type(rest), QO_DIMS(count + 1)));
}

static MlirValue length_of(qo_builder *b, const list *l, MlirValue stack) {
  MlirValue sizes = qo_tfl_shape(b, stack);
  if (l->length != QO_DYNAMIC) return qo_tfl_scalar(b, sizes, (double)l->length);
  return QO_TFL(b, "tfl.gather", sizes, qo_tfl_scalar(b, sizes, 0));
}

static MlirValue unset_items(qo_builder *b, const list *l, MlirValue count, MlirValue item_shape) {
  MlirType scalar = qo_with_shape(l->item, QO_NO_DIMS);
  MlirValue zero = qo_tfl_build_constant(b, scalar, qo_splat_attr(scalar, 0));
  return qo_build(b, "tfl.fill", stack_type(l), QO_VALUES(prepend(b, count, item_shape), zero),
                  QO_NO_ATTRS);
}

// A size that is not known yet starts as 1, and is broadcast when an item is set.
static MlirValue reserve(qo_builder *b, const list *l, MlirValue length) {
  qo_dims item = qo_shape(l->item);
  for (int64_t i = 0; i < item.count; ++i)
    if (item.at[i] == QO_DYNAMIC) item.at[i] = 1;
  return unset_items(b, l, length, qo_tfl_ints(b, item));
}

static MlirValue set_item(qo_builder *b, const list *l, MlirOperation op) {
  MlirValue stack = qo_operand(op, 0), item = qo_operand(op, 2);
  MlirValue length = length_of(b, l, stack), item_shape = qo_tfl_shape(b, item);
  MlirValue index =
      qo_tfl_reshape(b, qo_tfl_cast(b, qo_operand(op, 1), qo_type(length)), QO_NO_DIMS);
  if (!qo_has_static_shape(l->item))
    stack = qo_build(b, "tfl.broadcast_to", stack_type(l),
                     QO_VALUES(stack, prepend(b, length, item_shape)), QO_NO_ATTRS);
  if (may_grow(op)) {
    MlirValue missing =
        QO_FORMULA(b, "maximum(i + 1 - length, 0)", {"i", index}, {"length", length});
    stack = qo_tfl_concatenate(b, QO_VALUES(stack, unset_items(b, l, missing, item_shape)), 0,
                               stack_type(l));
  }
  MlirValue row = QO_TFL(b, "tfl.expand_dims", item, qo_tfl_ints(b, QO_DIMS(0)));
  MlirValue start = prepend(b, index, qo_tfl_ints(b, qo_dims_filled(qo_rank(l->item), 0)));
  return qo_build(b, "tfl.dynamic_update_slice", stack_type(l), QO_VALUES(stack, row, start),
                  QO_NO_ATTRS);
}

static MlirValue rewrite(qo_builder *b, const list *l, MlirOperation op) {
  MlirValue stack = qo_operand(op, 0);
  if (qo_is(op, "tf.TensorListReserve")) return reserve(b, l, qo_operand(op, 1));
  if (qo_is(op, "tf.TensorListSetItem")) return set_item(b, l, op);
  if (qo_is(op, "tf.TensorListLength")) return length_of(b, l, stack);
  if (qo_is(op, "tf.TensorListGetItem"))
    return QO_TFL(b, "tfl.gather", stack, qo_tfl_reshape(b, qo_operand(op, 1), QO_NO_DIMS));
  if (qo_is(op, "tf.TensorListGather")) return QO_TFL(b, "tfl.gather", stack, qo_operand(op, 1));
  return stack;
}

static bool lower(qo_builder *b, qo_map *seen, MlirOperation maker) {
  list l = {b->arena, seen};
  add_value(&l, qo_result(maker, 0));
  for (int64_t i = 0; i < l.values.count; ++i) {
    MlirValue value = l.values.at[i];
    l.is_irregular |= !is_list(value);
    if (!is_list(value)) continue;
    follow_source(&l, value);
    QO_FOR_EACH_USE(use, value)
      follow_use(&l, mlirOpOperandGetOwner(use), mlirOpOperandGetOperandNumber(use));
  }
  if (!find_type(&l)) return false;
  for (int64_t i = 0; i < l.values.count; ++i) qo_set_type(b, l.values.at[i], stack_type(&l));
  QO_FOR_EACH_OF(op, ((qo_ops){l.ops.at, l.ops.count})) {
    qo_insert_before(b, op);
    qo_replace(b, op, qo_tf_cast_if_needed(b, rewrite(b, &l, op), qo_result_type(op, 0)));
  }
  return true;
}

bool qo_lists_to_tensors(qo_builder *b, MlirOperation module) {
  qo_map seen = {0};
  QO_LIST(MlirValue) starts = {0};
  QO_FOR_EACH_OF(op, qo_collect(b->arena, module, NULL))
    if (makes_list(op)) QO_PUSH(b->arena, &starts, qo_result(op, 0));
  bool has_changed = false;
  for (int64_t i = 0; i < starts.count; ++i)
    if (!qo_map_get(&seen, starts.at[i].ptr)) has_changed |= lower(b, &seen, qo_def(starts.at[i]));
  return has_changed;
}

static bool explain_list(qo_builder *b, MlirOperation op QO_UNUSED) {
  return qo_decline(b, "no one tensor can hold the list: its items may differ in shape, or it "
                       "meets an op other than those that set, get and stack them");
}

const qo_pattern *const qo_remaining_list_patterns[] = {
    QO_PATTERN(explain_list, "tf.TensorListReserve", "tf.TensorListFromTensor",
               "tf.EmptyTensorList"),
    NULL};
