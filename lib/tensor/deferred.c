// The tensors that are recipes rather than elements: views, broadcasts and elementwise maps. Nearly
// every op comes through here, so shapes are passed by address.
#include "lib/tensor/node.h"
#include "lib/tensor/window.h"

// Up to this many elements, remembering a map costs more than running it.
enum { EAGER_COUNT = 64 };

static qo_tensor *view(qo_workspace *ws, qo_tensor *x, qo_dtype dtype, const qo_dims *shape) {
  qo_node *node = qo_node_create(ws, QO_NODE_VIEW, dtype, shape);
  if (!node) return NULL;
  qo_node_set_input(node, 0, &qo_node_base(qo_node_of(x))->tensor);
  if (dtype == x->dtype && qo_node_of(x)->range_is != QO_RANGE_UNKNOWN)
    qo_range_promise(&node->tensor, qo_node_of(x)->range);
  return &node->tensor;
}

qo_tensor *qo_unbroadcast(qo_tensor *x) {
  qo_node *node = qo_node_of(x);
  return node->kind == QO_NODE_BROADCAST ? &node->inputs[0]->tensor : x;
}

qo_tensor *qo_reinterpret(qo_workspace *ws, qo_tensor *x, qo_dtype dtype) {
  if (!x || x->dtype == dtype) return x;
  qo_tensor *source = qo_unbroadcast(x);
  return qo_broadcast_to(ws, view(ws, source, dtype, &source->shape), x->shape);
}

qo_tensor *qo_reshape(qo_workspace *ws, qo_tensor *x, qo_dims shape) {
  if (!qo_require_tensor(ws, x)) return NULL;
  qo_dims resolved = shape;
  int64_t inferred = qo_dims_find(shape, QO_DYNAMIC);
  if (inferred >= 0) {
    resolved.at[inferred] = 1;
    int64_t others = qo_dims_product(resolved);
    resolved.at[inferred] = others > 0 ? x->count / others : QO_DYNAMIC;
  }
  if (qo_dims_product(resolved) != x->count)
    return qo_refuse(ws, "cannot reshape %s to %s", qo_tensor_format_type(x).text,
                     qo_dims_format(shape).text);
  if (qo_dims_equal(resolved, x->shape)) return x;
  if (x->count > 1 && qo_unbroadcast(x)->count == 1)
    return qo_broadcast_to(ws, view(ws, qo_unbroadcast(x), x->dtype, &QO_NO_DIMS), resolved);
  return view(ws, x, x->dtype, &resolved);
}

// Whether `shape` broadcasts to `whole`.
static bool fits(const qo_dims *shape, const qo_dims *whole) {
  int64_t leading = whole->count - shape->count;
  for (int64_t i = 0; leading >= 0 && i < shape->count; ++i)
    if (shape->at[i] != 1 && shape->at[i] != whole->at[leading + i]) return false;
  return leading >= 0;
}

// `x` fits `shape`.
static qo_tensor *broadcast(qo_workspace *ws, qo_tensor *x, const qo_dims *shape) {
  if (x->shape.count == shape->count && fits(shape, &x->shape)) return x;
  qo_tensor *source = qo_unbroadcast(x);
  qo_dims aligned;
  aligned.count = shape->count;
  for (int64_t axis = 0, leading = shape->count - source->shape.count; axis < shape->count; ++axis)
    aligned.at[axis] = axis < leading ? 1 : source->shape.at[axis - leading];
  if (fits(shape, &aligned) || source->count == 0) return view(ws, source, x->dtype, shape);

  if (shape->count > source->shape.count) source = view(ws, source, x->dtype, &aligned);
  source = qo_compute(ws, source);
  qo_node *node = source ? qo_node_create(ws, QO_NODE_BROADCAST, x->dtype, shape) : NULL;
  if (!node) return NULL;
  qo_node_set_input(node, 0, source);
  return &node->tensor;
}

qo_tensor *qo_broadcast_to(qo_workspace *ws, qo_tensor *x, qo_dims shape) {
  if (!qo_require_tensor(ws, x)) return NULL;
  if (fits(&x->shape, &shape)) return broadcast(ws, x, &shape);
  return qo_refuse(ws, "cannot broadcast %s to %s", qo_tensor_format_type(x).text,
                   qo_dims_format(shape).text);
}

static bool broadcast_shapes(qo_workspace *ws, int64_t count, qo_tensor *const *inputs,
                             qo_dims *out_shape) {
  *out_shape = count > 0 ? inputs[0]->shape : QO_NO_DIMS;
  for (int64_t i = 1; i < count; ++i)
    if (!fits(&inputs[i]->shape, out_shape) &&
        !qo_dims_broadcast(*out_shape, inputs[i]->shape, out_shape))
      return qo_refuse(ws, "the shapes %s and %s do not broadcast", qo_dims_format(*out_shape).text,
                       qo_dims_format(inputs[i]->shape).text);
  return true;
}

// Whether `inputs` are a padded tensor that nobody else will ask for, and then only scalars.
static bool are_padded_and_scalars(int64_t count, qo_tensor *const *inputs) {
  const qo_node *first = qo_node_of(inputs[0]);
  if (first->kind != QO_NODE_PADDED || first->holders) return false;
  for (int64_t i = 1; i < count; ++i)
    if (qo_unbroadcast(inputs[i])->count != 1 || !fits(&inputs[i]->shape, &inputs[0]->shape))
      return false;
  return true;
}

// map(pad(x, value)) -> pad(map(x), map(value)), so that padding between two layers keeps neither
// from its fusions. The padding of a quantized tensor thereby becomes zeros again.
static qo_tensor *map_within_padding(qo_workspace *ws, qo_elementwise map, qo_dtype dtype,
                                     int64_t count, qo_tensor *const *inputs) {
  qo_node *padded = qo_node_of(inputs[0]);
  const qo_window padding = *(qo_window *)padded->state;
  qo_tensor *operands[QO_MAX_INPUTS] = {&padded->inputs[1]->tensor};
  for (int64_t i = 1; i < count; ++i)
    operands[i] = qo_reshape(ws, qo_unbroadcast(inputs[i]), QO_NO_DIMS);
  qo_tensor *value = qo_map_loop(ws, map, dtype, count, operands);
  operands[0] = qo_unpad(padded);
  return qo_pad(ws, qo_map_loop(ws, map, dtype, count, operands), value, padding.low, padding.high,
                QO_NO_DIMS);
}

qo_tensor *qo_map_loop(qo_workspace *ws, qo_elementwise map, qo_dtype dtype, int64_t count,
                       qo_tensor *const *inputs) {
  // Axes along which every input is a broadcast are left for last, where they cost nothing.
  qo_tensor *sources[QO_MAX_INPUTS] = {0};
  for (int64_t i = 0; i < count; ++i) {
    if (!qo_require_tensor(ws, inputs[i])) return NULL;
    sources[i] = qo_unbroadcast(inputs[i]);
  }
  if (are_padded_and_scalars(count, inputs))
    return map_within_padding(ws, map, dtype, count, inputs);
  qo_dims shape, compact_shape;
  if (!broadcast_shapes(ws, count, inputs, &shape) ||
      !broadcast_shapes(ws, count, sources, &compact_shape))
    return NULL;
  qo_node *node = qo_node_create(ws, QO_NODE_MAP, dtype, &compact_shape);
  if (!node) return NULL;
  node->map = map;

  for (int64_t i = 0; i < count; ++i) {
    qo_tensor *input = broadcast(ws, sources[i], &compact_shape);
    if (!input) return NULL;
    if (node->pending + qo_node_pending(qo_node_of(input)) > QO_MAX_PENDING &&
        !qo_compute(ws, input))
      return NULL;
    qo_node_set_input(node, i, input);
  }
  if (node->tensor.count <= EAGER_COUNT && !qo_compute(ws, &node->tensor)) return NULL;
  return broadcast(ws, &node->tensor, &shape);
}
