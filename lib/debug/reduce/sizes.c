// Makes one size smaller wherever it occurs, so that shapes which had to agree still do. Sizes that
// follow from it, such as that of a convolution's result, are inferred anew.
#include "lib/debug/reduce/search.h"
#include "quant-opt/kernels.h"

#include <stdlib.h>

typedef struct {
  int64_t from, to;
  int64_t start;      // Of the part that constants, inputs and scales keep.
  bool edits_numbers; // Also where attributes and constants state the size, as a shape does.
} resize;

static qo_dims resize_dims(resize r, qo_dims dims) {
  for (int64_t i = 0; i < dims.count; ++i)
    if (dims.at[i] == r.from) dims.at[i] = r.to;
  return dims;
}

static MlirType resize_type(qo_builder *b, resize r, MlirType type) {
  if (!qo_has_rank(type)) return type;
  qo_quantization q = qo_quantization_of(b->arena, type);
  if (qo_is_per_axis(type) && q.count == r.from) {
    q.count = r.to;
    q.scales += r.start;
    q.zero_points += r.start;
    type = qo_with_element_type(type, qo_quantized_type(type, q));
  }
  return qo_with_shape(type, resize_dims(r, qo_shape(type)));
}

static bool is_dense(MlirAttribute attr) {
  return mlirAttributeIsADenseElements(attr) || mlirAttributeIsADenseResourceElements(attr);
}

// What cannot be read stays as it is, and the candidate then does not verify.
static MlirAttribute resize_elements(qo_builder *b, resize r, MlirAttribute attr) {
  MlirType type = mlirAttributeGetType(attr);
  if (!qo_dims_contains(qo_shape(type), r.from)) return attr;
  qo_workspace *ws = qo_builder_workspace(b);
  qo_tensor *x = qo_attr_tensor(ws, attr);
  for (int64_t axis = 0; x && axis < x->shape.count; ++axis)
    if (x->shape.at[axis] == r.from) x = qo_slice_axis(ws, x, axis, r.start, r.start + r.to);
  MlirAttribute smaller = x ? qo_tensor_attr_as(type, x) : (MlirAttribute){0};
  qo_workspace_clear_error(ws);
  return QO_IS_NULL(smaller) ? attr : smaller;
}

static MlirAttribute resize_numbers(qo_builder *b, resize r, MlirAttribute attr) {
  if (mlirAttributeIsAInteger(attr) && qo_as_int(attr) == r.from)
    return mlirIntegerAttrGet(mlirAttributeGetType(attr), r.to);
  if (!qo_is_int_list(attr) || qo_list_size(attr) > QO_MAX_RANK ||
      !qo_dims_contains(qo_as_dims(attr), r.from))
    return attr;
  qo_dims numbers = resize_dims(r, qo_as_dims(attr));
  if (mlirAttributeIsADenseI64Array(attr)) return qo_dims_attr(b->context, numbers);
  if (mlirAttributeIsAArray(attr)) return qo_int_list_attr(b->context, numbers);
  return is_dense(attr) ? qo_dense_ints_attr(mlirAttributeGetType(attr), numbers.at) : attr;
}

static void resize_values(qo_builder *b, resize r, qo_values values) {
  for (int64_t i = 0; i < values.count; ++i)
    qo_set_type(b, values.at[i], resize_type(b, r, qo_type(values.at[i])));
}

// A size that was dynamic stays so: the failure may need that.
static void infer_results(qo_builder *b, MlirOperation op) {
  qo_values results = qo_results(b->arena, op);
  const MlirType *types = qo_infer_result_types(b->arena, op, &(qo_error){0});
  for (int64_t i = 0; types && i < results.count; ++i)
    if (qo_has_static_shape(qo_type(results.at[i])) && qo_has_static_shape(types[i]))
      qo_set_type(b, results.at[i], qo_with_shape(qo_type(results.at[i]), qo_shape(types[i])));
}

static void resize_op(qo_builder *b, resize r, MlirOperation op) {
  qo_attrs attrs = qo_op_attrs(b->arena, op);
  for (int64_t i = 0; i < attrs.count; ++i) {
    MlirAttribute attr = attrs.at[i].value;
    if (is_dense(attr)) attr = resize_elements(b, r, attr);
    if (r.edits_numbers) attr = resize_numbers(b, r, attr);
    if (!QO_SAME(attr, attrs.at[i].value)) qo_set_attr(b, op, attrs.at[i].name, attr);
  }
  resize_values(b, r, qo_results(b->arena, op));
  for (int64_t i = 0; i < mlirOperationGetNumRegions(op); ++i)
    for (MlirBlock block = qo_block(op, i); !QO_IS_NULL(block);
         block = mlirBlockGetNextInRegion(block))
      resize_values(b, r, qo_arguments(b->arena, block));
}

static void resize_signature(qo_builder *b, resize r, MlirOperation func) {
  if (!qo_is(qo_last_op(qo_block(func, 0)), "func.return")) return;
  qo_func_update_type(b, func);
  for (int64_t i = 0; i < mlirBlockGetNumArguments(qo_block(func, 0)); ++i) {
    MlirAttribute input = qo_argument_attr(func, i, QO_INPUT_ATTR);
    if (!QO_IS_NULL(input) && is_dense(input))
      qo_set_argument_attr(b, func, i, QO_INPUT_ATTR, resize_elements(b, r, input));
  }
}

//===--- The search ---------------------------------------------------------------------------===//

typedef QO_LIST(int64_t) size_list;

static void add_sizes(qo_arena *arena, size_list *sizes, MlirType type) {
  qo_dims shape = qo_shape(type);
  for (int64_t i = 0; i < shape.count; ++i)
    if (shape.at[i] > 1) QO_PUSH(arena, sizes, shape.at[i]);
}

static int larger_first(const void *a, const void *b) {
  return QO_COMPARE(*(const int64_t *)b, *(const int64_t *)a);
}

// Each size above 1, as often as it occurs, from the largest down.
static size_list list_sizes(qo_arena *arena, MlirOperation module) {
  size_list sizes = {0};
  qo_ops ops = qo_collect(arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.at[i];
    for (int64_t k = 0; k < qo_result_count(op); ++k)
      add_sizes(arena, &sizes, qo_result_type(op, k));
    if (!qo_is(op, "func.func")) continue;
    qo_values arguments = qo_arguments(arena, qo_block(op, 0));
    for (int64_t k = 0; k < arguments.count; ++k) {
      MlirAttribute input = qo_argument_attr(op, k, QO_INPUT_ATTR);
      add_sizes(arena, &sizes,
                QO_IS_NULL(input) ? qo_type(arguments.at[k]) : mlirAttributeGetType(input));
    }
  }
  if (sizes.count) qsort(sizes.at, (size_t)sizes.count, sizeof *sizes.at, larger_first);
  return sizes;
}

// Inference can bring a size back, or make another one larger.
static bool is_smaller(size_list a, size_list b) {
  for (int64_t i = 0; i < QO_MIN(a.count, b.count); ++i)
    if (a.at[i] != b.at[i]) return a.at[i] < b.at[i];
  return a.count < b.count;
}

static bool try_resize(qo_search *s, size_list sizes, resize r) {
  MlirOperation module = mlirOperationClone(s->base);
  qo_builder *b = qo_builder_create(s->b->context);
  qo_ops ops = qo_collect(b->arena, module, NULL);
  for (int64_t i = 0; i < ops.count; ++i) resize_op(b, r, ops.at[i]);
  for (int64_t i = 0; i < ops.count; ++i) infer_results(b, ops.at[i]);
  for (int64_t i = 0; i < ops.count; ++i)
    if (qo_is(ops.at[i], "func.func")) resize_signature(b, r, ops.at[i]);
  bool has_shrunk = is_smaller(list_sizes(b->arena, module), sizes);
  qo_builder_destroy(b);
  if (has_shrunk) return qo_search_try(s, module);
  mlirOperationDestroy(module);
  return false;
}

// The two halves come last. One of them holds the element that fails, if a single one does.
static bool shrink_size(qo_search *s, size_list sizes, int64_t from, bool edits_numbers) {
  enum { SMALL = 4 };
  int64_t half = from - from / 2;
  for (int64_t to = 1; to <= SMALL && to < from; ++to)
    if (try_resize(s, sizes, (resize){from, to, 0, edits_numbers})) return true;
  // Of two neighbours, one has the parity that the failure may need.
  for (int64_t to = QO_MAX(half, SMALL + 1); to <= half + 1 && to < from; ++to)
    if (try_resize(s, sizes, (resize){from, to, 0, edits_numbers})) return true;
  return try_resize(s, sizes, (resize){from, half, from - half, edits_numbers});
}

static bool states_size(qo_search *s, int64_t size) {
  qo_ops ops = qo_collect(s->b->arena, s->base, NULL);
  for (int64_t i = 0; i < ops.count; ++i) {
    qo_attrs attrs = qo_op_attrs(s->b->arena, ops.at[i]);
    for (int64_t k = 0; k < attrs.count; ++k)
      if (!QO_SAME(resize_numbers(s->b, (resize){size, 1}, attrs.at[k].value), attrs.at[k].value))
        return true;
  }
  return false;
}

void qo_shrink_size(qo_search *s) {
  size_list sizes = list_sizes(s->b->arena, s->base);
  for (int64_t i = 0; i < sizes.count; ++i) {
    int64_t size = sizes.at[i];
    if (i > 0 && size == sizes.at[i - 1]) continue;
    if (shrink_size(s, sizes, size, false) ||
        (states_size(s, size) && shrink_size(s, sizes, size, true)))
      return;
  }
}
