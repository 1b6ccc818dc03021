// The items are the leaves of a tree of tuples, where each level takes one digit of the index. A
// tuple ends with its last branch, and an empty one stands for what is not set.
#include "dialects/tf/tensor_list.h"

#include <inttypes.h>

enum { DIGIT_BITS = 4, BRANCHES = 1 << DIGIT_BITS, LEVELS = 32 / DIGIT_BITS };
enum { SIZES, ITEM_SHAPE, ITEMS, PART_COUNT };

//===--- Shapes -------------------------------------------------------------------------------===//

bool qo_tf_item_shape_read(qo_workspace *ws, qo_tensor *spelled, qo_tf_item_shape *out_shape) {
  qo_dims sizes;
  *out_shape = (qo_tf_item_shape){0};
  if (!qo_tensor_to_dims(ws, spelled, &sizes)) return false;
  bool is_valid = spelled->shape.count == 1 || qo_dims_equal(sizes, QO_DIMS(-1));
  for (int64_t i = 0; i < sizes.count; ++i) is_valid &= sizes.at[i] >= -1;
  if (!is_valid) return qo_refuse(ws, "%s is no shape for the items", qo_dims_format(sizes).text);
  if (spelled->shape.count == 0) return true;
  for (int64_t i = 0; i < sizes.count; ++i)
    if (sizes.at[i] == -1) sizes.at[i] = QO_DYNAMIC;
  *out_shape = (qo_tf_item_shape){true, sizes};
  return true;
}

qo_tensor *qo_tf_item_shape_spell(qo_workspace *ws, const qo_tf_item_shape *shape) {
  if (!shape->has_rank) return qo_scalar_int(ws, QO_I64, -1);
  qo_dims sizes = shape->sizes;
  for (int64_t i = 0; i < sizes.count; ++i) sizes.at[i] = QO_MAX(sizes.at[i], -1);
  return qo_tensor_from_dims(ws, QO_I64, sizes);
}

bool qo_tf_item_shape_merge(qo_workspace *ws, qo_tf_item_shape *shape, qo_tf_item_shape other) {
  if (!shape->has_rank) *shape = other;
  if (!other.has_rank) return true;
  if (!qo_dims_compatible(shape->sizes, other.sizes))
    return qo_refuse(ws, "the list's items have the shape %s, not %s",
                     qo_dims_format(shape->sizes).text, qo_dims_format(other.sizes).text);
  for (int64_t i = 0; i < other.sizes.count; ++i)
    if (other.sizes.at[i] != QO_DYNAMIC) shape->sizes.at[i] = other.sizes.at[i];
  return true;
}

//===--- The tree -----------------------------------------------------------------------------===//

static int64_t digit(int64_t index, int level) {
  return index >> (level * DIGIT_BITS) & (BRANCHES - 1);
}

static qo_tensor *branch_of(qo_workspace *ws, qo_tensor *tree, int64_t position) {
  if (!tree || tree->dtype != QO_TUPLE || position >= qo_tuple_size(tree)) return NULL;
  return qo_tuple_element(ws, tree, position);
}

typedef enum { KEEP_LATER_ITEMS, DROP_LATER_ITEMS } later_items;

static qo_tensor *with_leaf(qo_workspace *ws, qo_tensor *tree, int level, int64_t index,
                            qo_tensor *leaf, later_items later) {
  if (level < 0) return leaf;
  qo_tensor *branches[BRANCHES];
  int64_t position = digit(index, level), count = position + 1;
  if (tree && later == KEEP_LATER_ITEMS)
    count = QO_MIN(QO_MAX(count, qo_tuple_size(tree)), BRANCHES);
  for (int64_t i = 0; i < count; ++i) {
    branches[i] = branch_of(ws, tree, i);
    if (i == position)
      branches[i] = with_leaf(ws, branches[i], level - 1, index, leaf, later);
    else if (!branches[i])
      branches[i] = qo_tuple(ws, 0, NULL);
  }
  return qo_tuple(ws, count, branches);
}

static bool put_leaf(qo_workspace *ws, qo_tf_list *list, int64_t index, qo_tensor *leaf,
                     later_items later) {
  qo_scope scope = qo_scope_begin(ws);
  list->items = with_leaf(ws, list->items, LEVELS - 1, index, leaf, later);
  qo_scope_keep(ws, scope, 1, &list->items);
  return list->items != NULL;
}

//===--- Lists --------------------------------------------------------------------------------===//

bool qo_tf_list_unpack(qo_workspace *ws, qo_tensor *packed, qo_tf_list *out_list) {
  qo_dims sizes;
  *out_list = (qo_tf_list){0};
  if (!packed || packed->dtype != QO_TUPLE || qo_tuple_size(packed) != PART_COUNT ||
      !qo_tensor_to_dims(ws, qo_tuple_element(ws, packed, SIZES), &sizes) || sizes.count != 2)
    return qo_refuse(ws, "its operand is no tensor list");
  *out_list = (qo_tf_list){
      .size = sizes.at[0], .max_size = sizes.at[1], .items = qo_tuple_element(ws, packed, ITEMS)};
  return qo_tf_item_shape_read(ws, qo_tuple_element(ws, packed, ITEM_SHAPE), &out_list->item_shape);
}

qo_tensor *qo_tf_list_pack(qo_workspace *ws, const qo_tf_list *list) {
  qo_tensor *parts[] = {[SIZES] =
                            qo_tensor_from_dims(ws, QO_I64, QO_DIMS(list->size, list->max_size)),
                        [ITEM_SHAPE] = qo_tf_item_shape_spell(ws, &list->item_shape),
                        [ITEMS] = list->items ? list->items : qo_tuple(ws, 0, NULL)};
  return qo_tuple(ws, PART_COUNT, parts);
}

qo_tensor *qo_tf_list_get(qo_workspace *ws, const qo_tf_list *list, int64_t index) {
  qo_tensor *tree = list->items;
  for (int level = LEVELS - 1; level >= 0; --level) tree = branch_of(ws, tree, digit(index, level));
  return tree && tree->dtype != QO_TUPLE ? tree : NULL;
}

bool qo_tf_list_set(qo_workspace *ws, qo_tf_list *list, int64_t index, qo_tensor *item) {
  if (!item) return false;
  if (item->dtype == QO_TUPLE) return qo_refuse(ws, "a list of lists is not supported");
  qo_tf_item_shape shape = list->item_shape;
  // Left as a recipe, an item would keep all that it is made from.
  return qo_tf_item_shape_merge(ws, &shape, (qo_tf_item_shape){true, item->shape}) &&
         qo_compute(ws, item) && put_leaf(ws, list, index, item, KEEP_LATER_ITEMS);
}

bool qo_tf_list_resize(qo_workspace *ws, qo_tf_list *list, int64_t size) {
  if (size < 0 || size > INT32_MAX)
    return qo_refuse(ws, "a list cannot have %" PRId64 " items", size);
  bool shrinks = size < list->size;
  list->size = size;
  return !shrinks || put_leaf(ws, list, size, qo_tuple(ws, 0, NULL), DROP_LATER_ITEMS);
}
