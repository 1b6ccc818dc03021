// Tensor lists, in which loops collect their results and look up their inputs.
#include "dialects/tf/rows.h"
#include "dialects/tf/tensor_list.h"

#include <inttypes.h>
#include <string.h>

static bool input_list(qo_eval *e, qo_tf_list *out_list) {
  return qo_tf_list_unpack(e->ws, qo_input(e, 0), out_list);
}

static bool return_list(qo_eval *e, const qo_tf_list *list) {
  return qo_return(e, qo_tf_list_pack(e->ws, list));
}

static bool expect_index(qo_eval *e, const qo_tf_list *list, int64_t index) {
  return (index >= 0 && index < list->size) ||
         qo_eval_error(e, "a list of %" PRId64 " items has no index %" PRId64, list->size, index);
}

static bool grow_to_hold(qo_eval *e, qo_tf_list *list, int64_t index) {
  return index < list->size || qo_tf_list_resize(e->ws, list, QO_MIN(index, INT32_MAX) + 1);
}

//===--- Making and changing lists ------------------------------------------------------------===//

static bool start_list(qo_eval *e, int64_t shape_operand, qo_tf_list *out_list) {
  *out_list = (qo_tf_list){.max_size = -1};
  return qo_tf_item_shape_read(e->ws, qo_input(e, shape_operand), &out_list->item_shape);
}

static bool evaluate_empty(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  return start_list(e, 0, &list) && qo_input_int(e, 1, &list.max_size) && return_list(e, &list);
}

static bool evaluate_reserve(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  int64_t size;
  return start_list(e, 0, &list) && qo_input_int(e, 1, &size) &&
         qo_tf_list_resize(e->ws, &list, size) && return_list(e, &list);
}

// Row i becomes the item indices[i], or item i for NULL. The list grows to hold them.
static bool return_with_rows(qo_eval *e, qo_tf_list *list, qo_tensor *rows, qo_tensor *indices) {
  qo_workspace *ws = e->ws;
  if (rows->shape.count == 0 ||
      (indices && !qo_dims_equal(indices->shape, QO_DIMS(rows->shape.at[0]))))
    return qo_eval_error(e, "%s does not have a row for each item",
                         qo_tensor_format_type(rows).text);
  qo_dims shape = qo_dims_slice(rows->shape, 1, rows->shape.count);
  qo_scope scope = qo_scope_begin(ws);
  for (int64_t i = 0; i < rows->shape.at[0]; ++i) {
    int64_t index = indices ? qo_tensor_int(indices, i) : i;
    if (!grow_to_hold(e, list, index) || !expect_index(e, list, index) ||
        !qo_tf_list_set(ws, list, index,
                        qo_reshape(ws, qo_slice_axis(ws, rows, 0, i, i + 1), shape)))
      return false;
    qo_scope_keep(ws, scope, 1, &list->items);
  }
  return return_list(e, list);
}

static bool evaluate_from_tensor(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  return start_list(e, 1, &list) && return_with_rows(e, &list, qo_input(e, 0), NULL);
}

static bool evaluate_scatter(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  int64_t size = -1;
  if (!start_list(e, 2, &list) || (e->inputs.count == 4 && !qo_input_int(e, 3, &size)))
    return false;
  if (size != -1 && !qo_tf_list_resize(e->ws, &list, size)) return false;
  return return_with_rows(e, &list, qo_input(e, 0), qo_input(e, 1)) &&
         (size == -1 || list.size == size ||
          qo_eval_error(e, "an index is not below num_elements, which is %" PRId64, size));
}

static bool evaluate_scatter_into(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  return input_list(e, &list) && return_with_rows(e, &list, qo_input(e, 1), qo_input(e, 2));
}

static bool evaluate_split(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tensor *x = qo_input(e, 0), *lengths = qo_input(e, 2);
  qo_tf_list list;
  if (!start_list(e, 1, &list) || !qo_tf_list_resize(e->ws, &list, lengths->count)) return false;
  int64_t start = 0, total = x->shape.count > 0 ? x->shape.at[0] : -1, done = 0;
  for (; done < list.size; ++done) {
    int64_t length = qo_tensor_int(lengths, done);
    if (length < 0 || length > total - start) break;
    if (!qo_tf_list_set(e->ws, &list, done, qo_slice_axis(e->ws, x, 0, start, start + length)))
      return false;
    start += length;
  }
  if (done == list.size && start == total) return return_list(e, &list);
  return qo_eval_error(e, "the lengths do not add up to the rows of %s",
                       qo_tensor_format_type(x).text);
}

static bool evaluate_set_item(qo_eval *e, MlirOperation op) {
  qo_tf_list list;
  int64_t index;
  if (!input_list(e, &list) || !qo_input_int(e, 1, &index)) return false;
  if (qo_attr_bool(op, "resize_if_index_out_of_bounds") && !grow_to_hold(e, &list, index))
    return false;
  return expect_index(e, &list, index) && qo_tf_list_set(e->ws, &list, index, qo_input(e, 2)) &&
         return_list(e, &list);
}

static bool evaluate_push_back(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  if (!input_list(e, &list)) return false;
  if (list.max_size >= 0 && list.size >= list.max_size)
    return qo_eval_error(e, "the list is full with %" PRId64 " items", list.size);
  return grow_to_hold(e, &list, list.size) &&
         qo_tf_list_set(e->ws, &list, list.size - 1, qo_input(e, 1)) && return_list(e, &list);
}

static bool evaluate_resize(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  int64_t size;
  return input_list(e, &list) && qo_input_int(e, 1, &size) &&
         qo_tf_list_resize(e->ws, &list, size) && return_list(e, &list);
}

//===--- Reading lists ------------------------------------------------------------------------===//

static bool evaluate_length(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  return input_list(e, &list) &&
         qo_return(e, qo_scalar_int(e->ws, qo_output_dtype(e, 0), list.size));
}

static bool evaluate_item_shape(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  return input_list(e, &list) &&
         qo_return(e, qo_convert(e->ws, qo_tf_item_shape_spell(e->ws, &list.item_shape),
                                 qo_output_dtype(e, 0)));
}

static bool is_known(const qo_tf_item_shape *shape) {
  return shape->has_rank && qo_dims_are_static(shape->sizes);
}

// What the list and an operand say about the shape of the items.
static bool declared_shape(qo_eval *e, const qo_tf_list *list, int64_t operand,
                           qo_tf_item_shape *out_shape) {
  return qo_tf_item_shape_read(e->ws, qo_input(e, operand), out_shape) &&
         qo_tf_item_shape_merge(e->ws, out_shape, list->item_shape);
}

static bool expect_known(qo_eval *e, const qo_tf_item_shape *shape) {
  return is_known(shape) ||
         qo_eval_error(e, "nothing tells the shape of the items that are not set");
}

// The shape for items that are not set, which read as zeros. The first that is set can tell it.
static bool full_shape(qo_eval *e, const qo_tf_list *list, int64_t operand, qo_dims *out_sizes) {
  qo_tf_item_shape shape;
  if (!declared_shape(e, list, operand, &shape)) return false;
  qo_scope scope = qo_scope_begin(e->ws);
  for (int64_t i = 0; i < list->size && !is_known(&shape); ++i) {
    qo_tensor *item = qo_tf_list_get(e->ws, list, i);
    if (item && !qo_tf_item_shape_merge(e->ws, &shape, (qo_tf_item_shape){true, item->shape}))
      return false;
    qo_scope_end(e->ws, scope);
  }
  *out_sizes = shape.sizes;
  return expect_known(e, &shape);
}

// For the op's last result. Its last operand is a shape.
static qo_tensor *item_or_zeros(qo_eval *e, const qo_tf_list *list, int64_t index) {
  if (!expect_index(e, list, index)) return NULL;
  qo_tensor *item = qo_tf_list_get(e->ws, list, index);
  qo_dims shape;
  if (item || !full_shape(e, list, e->inputs.count - 1, &shape)) return item;
  return qo_fill(e->ws, qo_output_dtype(e, e->output_count - 1), shape, 0);
}

static bool evaluate_get_item(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  int64_t index;
  return input_list(e, &list) && qo_input_int(e, 1, &index) &&
         qo_return(e, item_or_zeros(e, &list, index));
}

static bool evaluate_pop_back(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  if (!input_list(e, &list)) return false;
  qo_tensor *last = item_or_zeros(e, &list, list.size - 1);
  return last && qo_tf_list_resize(e->ws, &list, list.size - 1) &&
         qo_return_all(e, QO_TENSORS(qo_tf_list_pack(e->ws, &list), last));
}

// Writes an item, or zeros for NULL, to `shape` within `whole`, from the element `*next` on.
static bool append(qo_eval *e, qo_tensor *whole, int64_t *next, qo_tensor *item, qo_dims shape) {
  if (!item) item = qo_fill(e->ws, whole->dtype, shape, 0);
  if (!qo_compute(e->ws, item)) return false;
  if (item->dtype != whole->dtype || !qo_dims_equal(item->shape, shape))
    return qo_eval_error(e, "an item is a %s, which does not fit into a %s",
                         qo_tensor_format_type(item).text, qo_tensor_format_type(whole).text);
  memcpy((char *)qo_tensor_data(whole) + *next * qo_dtype_size(whole->dtype), qo_tensor_data(item),
         (size_t)qo_tensor_bytes(item));
  *next += item->count;
  return true;
}

// Of the items at `indices`, or of all for NULL.
static bool return_stacked(qo_eval *e, const qo_tf_list *list, qo_tensor *indices) {
  int64_t count = indices ? indices->count : list->size;
  qo_tensor *first = NULL;
  if (indices && count > 0) first = item_or_zeros(e, list, qo_tensor_int(indices, 0));
  qo_dims shape = first ? first->shape : QO_NO_DIMS;
  if (!first && !full_shape(e, list, e->inputs.count - 1, &shape)) return false;
  qo_tensor *stack = qo_tensor_new(e->ws, qo_output_dtype(e, 0), qo_dims_insert(shape, 0, count));
  qo_scope scope = qo_scope_begin(e->ws);
  for (int64_t i = 0, next = 0; stack && i < count; ++i) {
    int64_t index = indices ? qo_tensor_int(indices, i) : i;
    if (!expect_index(e, list, index) ||
        !append(e, stack, &next, qo_tf_list_get(e->ws, list, index), shape))
      return false;
    qo_scope_end(e->ws, scope);
  }
  return qo_return(e, stack);
}

static bool evaluate_stack(qo_eval *e, MlirOperation op) {
  qo_tf_list list;
  if (!input_list(e, &list)) return false;
  int64_t expected = qo_attr_int(op, "num_elements");
  if (expected == -1 || expected == list.size) return return_stacked(e, &list, NULL);
  return qo_eval_error(e, "the list has %" PRId64 " items, not %" PRId64, list.size, expected);
}

static bool evaluate_gather(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  return input_list(e, &list) && return_stacked(e, &list, qo_input(e, 1));
}

// The items may differ in their first size. That of one which is not set comes from the shape, or
// else from `leading_dims`.
static bool evaluate_concat(qo_eval *e, MlirOperation op QO_UNUSED) {
  qo_tf_list list;
  qo_tf_item_shape shape;
  if (!input_list(e, &list) || !declared_shape(e, &list, 1, &shape)) return false;
  qo_tensor *leading = qo_input(e, 2), *lengths = qo_tensor_new(e->ws, QO_I64, QO_DIMS(list.size));
  if (!lengths) return false;
  int64_t *length = qo_tensor_data(lengths), total = 0;
  int64_t usual = shape.sizes.count > 0 ? shape.sizes.at[0] : QO_DYNAMIC;
  qo_scope scope = qo_scope_begin(e->ws);
  for (int64_t i = 0; i < list.size; ++i) {
    qo_tensor *item = qo_tf_list_get(e->ws, &list, i);
    length[i] = usual == QO_DYNAMIC && i < leading->count ? qo_tensor_int(leading, i) : usual;
    if (item && item->shape.count > 0) {
      shape = (qo_tf_item_shape){true, item->shape};
      length[i] = item->shape.at[0];
    }
    total = qo_dims_sum(QO_DIMS(total, length[i]));
    qo_scope_end(e->ws, scope);
  }
  if (shape.sizes.count == 0)
    return qo_eval_error(e, "needs items with an axis to join them along");
  shape.sizes.at[0] = total;
  if (!expect_known(e, &shape)) return false;
  qo_tensor *whole = qo_tensor_new(e->ws, qo_output_dtype(e, 0), shape.sizes);
  scope = qo_scope_begin(e->ws);
  for (int64_t i = 0, next = 0; whole && i < list.size; ++i) {
    shape.sizes.at[0] = length[i];
    if (!append(e, whole, &next, qo_tf_list_get(e->ws, &list, i), shape.sizes)) return false;
    qo_scope_end(e->ws, scope);
  }
  return qo_return_all(e, QO_TENSORS(whole, lengths));
}

//===--- Shapes -------------------------------------------------------------------------------===//

// As the type of the list, or else the op's last operand, has it.
static bool known_item_shape(MlirOperation op, qo_dims *out_shape) {
  MlirType item = qo_tf_subtype(qo_operand_type(op, 0), 0);
  if (!QO_IS_NULL(item) && qo_has_rank(item)) {
    *out_shape = qo_shape(item);
    return true;
  }
  MlirValue spelled = qo_operand(op, qo_operand_count(op) - 1);
  if (qo_value_rank(spelled) != 1 || !qo_tf_partly_known_ints(spelled, out_shape)) return false;
  for (int64_t i = 0; i < out_shape->count; ++i)
    if (out_shape->at[i] == -1) out_shape->at[i] = QO_DYNAMIC;
  return true;
}

static bool infer_item(MlirOperation op, MlirType *types, qo_error *error) {
  qo_dims shape;
  return !known_item_shape(op, &shape) || qo_tf_set_shape(types, shape, error);
}

static bool infer_stack(MlirOperation op, MlirType *types, qo_error *error) {
  int64_t count = qo_attr_int(op, "num_elements");
  qo_dims shape;
  return !known_item_shape(op, &shape) ||
         qo_tf_set_shape(types, qo_dims_insert(shape, 0, count < 0 ? QO_DYNAMIC : count), error);
}

// No constant can hold a list.
#define TRAITS (QO_PURE | QO_TF_NO_FOLDING)

#define LIST_OP(op_name, result, result_kind, hook)                                                \
  .name = (op_name), .traits = TRAITS, .results = QO_RESULTS({result, &(result_kind)}),            \
  .evaluate = (hook)
#define HANDLE {"input_handle", &qo_any_tensor}
#define ITEM_SHAPE {"element_shape", &qo_tf_integers}

const qo_op_def qo_tf_list_ops[] = {
    {LIST_OP("tf.EmptyTensorList", "handle", qo_any_tensor, evaluate_empty),
     .operands = QO_OPERANDS(ITEM_SHAPE, {"max_num_elements", &qo_tf_integers})},
    {LIST_OP("tf.TensorListReserve", "handle", qo_any_tensor, evaluate_reserve),
     .operands = QO_OPERANDS(ITEM_SHAPE, {"num_elements", &qo_tf_integers})},
    {LIST_OP("tf.TensorListFromTensor", "output_handle", qo_any_tensor, evaluate_from_tensor),
     .operands = QO_OPERANDS({"tensor", &qo_any_tensor}, ITEM_SHAPE)},
    {LIST_OP("tf.TensorListScatter", "output_handle", qo_any_tensor, evaluate_scatter),
     .operands = QO_OPERANDS({"tensor", &qo_any_tensor}, {"indices", &qo_tf_integers}, ITEM_SHAPE)},
    {LIST_OP("tf.TensorListScatterV2", "output_handle", qo_any_tensor, evaluate_scatter),
     .operands = QO_OPERANDS({"tensor", &qo_any_tensor}, {"indices", &qo_tf_integers}, ITEM_SHAPE,
                             {"num_elements", &qo_tf_integers})},
    {LIST_OP("tf.TensorListSplit", "output_handle", qo_any_tensor, evaluate_split),
     .operands = QO_OPERANDS({"tensor", &qo_any_tensor}, ITEM_SHAPE, {"lengths", &qo_tf_integers})},
    {LIST_OP("tf.TensorListSetItem", "output_handle", qo_any_tensor, evaluate_set_item),
     .operands = QO_OPERANDS(HANDLE, {"index", &qo_tf_integers}, {"item", &qo_any_tensor}),
     .attrs = QO_INHERENT({"resize_if_index_out_of_bounds", &qo_bool_kind, QO_OPTIONAL, "false"})},
    {LIST_OP("tf.TensorListPushBack", "output_handle", qo_any_tensor, evaluate_push_back),
     .operands = QO_OPERANDS(HANDLE, {"tensor", &qo_any_tensor})},
    {.name = "tf.TensorListPopBack",
     .traits = TRAITS | QO_NAMED_RESULTS,
     .operands = QO_OPERANDS(HANDLE, ITEM_SHAPE),
     .results = QO_RESULTS({"output_handle", &qo_any_tensor}, {"tensor", &qo_any_tensor}),
     .evaluate = evaluate_pop_back},
    {LIST_OP("tf.TensorListResize", "output_handle", qo_any_tensor, evaluate_resize),
     .operands = QO_OPERANDS(HANDLE, {"size", &qo_tf_integers})},
    {LIST_OP("tf.TensorListScatterIntoExistingList", "output_handle", qo_any_tensor,
             evaluate_scatter_into),
     .operands = QO_OPERANDS(HANDLE, {"tensor", &qo_any_tensor}, {"indices", &qo_tf_integers})},
    {LIST_OP("tf.TensorListLength", "length", qo_tf_integers, evaluate_length),
     .operands = QO_OPERANDS(HANDLE), .infer = qo_tf_infer_scalar},
    {LIST_OP("tf.TensorListElementShape", "element_shape", qo_tf_integers, evaluate_item_shape),
     .operands = QO_OPERANDS(HANDLE)},
    {LIST_OP("tf.TensorListGetItem", "item", qo_any_tensor, evaluate_get_item),
     .operands = QO_OPERANDS(HANDLE, {"index", &qo_tf_integers}, ITEM_SHAPE), .infer = infer_item},
    {LIST_OP("tf.TensorListStack", "tensor", qo_any_tensor, evaluate_stack),
     .operands = QO_OPERANDS(HANDLE, ITEM_SHAPE),
     .attrs = QO_INHERENT({"num_elements", &qo_i64_kind, QO_OPTIONAL, "-1"}), .infer = infer_stack},
    {LIST_OP("tf.TensorListGather", "values", qo_any_tensor, evaluate_gather),
     .operands = QO_OPERANDS(HANDLE, {"indices", &qo_tf_integers}, ITEM_SHAPE)},
    {.name = "tf.TensorListConcatV2",
     .traits = TRAITS | QO_NAMED_RESULTS,
     .operands = QO_OPERANDS(HANDLE, ITEM_SHAPE, {"leading_dims", &qo_tf_integers}),
     .results = QO_RESULTS({"tensor", &qo_any_tensor}, {"lengths", &qo_tf_integers}),
     .evaluate = evaluate_concat},
    {0},
};
