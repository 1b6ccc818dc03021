// Checks convolutions and matrix products, and brings them into the form of a qo_product.
#include "lib/tensor/dtype.h"
#include "lib/tensor/node.h"
#include "lib/tensor/product.h"
#include "lib/tensor/shapes.h"

#include <string.h>

static bool complete_layout(qo_workspace *ws, qo_dims *layout, int64_t rank) {
  if (layout->count == 0) *layout = qo_dims_range(0, rank);
  if (layout->count == rank && qo_dims_is_permutation(*layout)) return true;
  return qo_refuse(ws, "%s is not a layout for a tensor of rank %" PRId64,
                   qo_dims_format(*layout).text, rank);
}

static qo_tensor *compute_unless_empty(qo_workspace *ws, const qo_product *p) {
  if (!p->input) return NULL;
  if (p->input->count == 0 || p->filter->count == 0 || qo_dims_contains(p->shape, 0))
    return qo_fill(ws, p->dtype, p->shape, 0);
  return qo_product_compute(ws, p);
}

// [groups * images, spatial..., features] -> [images, spatial..., groups * features], which makes
// feature groups of batch groups.
static qo_tensor *move_groups_to_features(qo_workspace *ws, qo_tensor *x, int64_t groups) {
  if (!x || groups == 1) return x;
  qo_dims shape = x->shape;
  int64_t last = shape.count - 1;
  shape.at[0] /= groups;
  x = qo_reshape(ws, x,
                 QO_DIMS(groups, qo_dims_product(qo_dims_slice(shape, 0, last)), shape.at[last]));
  if (!x) return NULL;
  shape.at[last] *= groups;
  return qo_reshape(ws, qo_transpose(ws, x, QO_DIMS(1, 0, 2)), shape);
}

static bool is_zero(qo_tensor *value) {
  static const char zeros[QO_MAX_ELEMENT_SIZE];
  return memcmp(qo_tensor_data(value), zeros, (size_t)qo_tensor_bytes(value)) == 0;
}

// Adds zeros that are still to be put around the spatial axes of the input to the window's padding.
static void absorb_padding(qo_product *p) {
  qo_window *w = &p->sliding.window;
  qo_node *node = qo_node_of(p->input);
  if (!node || node->kind != QO_NODE_PADDED || !is_zero(&node->inputs[1]->tensor) ||
      !qo_dims_all_equal(w->input_dilations, 1))
    return;
  const qo_window *padding = node->state;
  int64_t last = w->low.count + 1;
  if (padding->low.at[0] || padding->high.at[0] || padding->low.at[last] || padding->high.at[last])
    return;
  for (int64_t axis = 0; axis < w->low.count; ++axis) {
    w->low.at[axis] += padding->low.at[axis + 1];
    w->high.at[axis] += padding->high.at[axis + 1];
  }
  p->input = qo_unpad(node);
}

qo_tensor *qo_convolve(qo_workspace *ws, qo_tensor *input, qo_tensor *filter,
                       const qo_convolution *convolution, qo_dtype dtype) {
  if (!qo_require_tensor(ws, input) || !qo_require_tensor(ws, filter)) return NULL;
  qo_convolution c = *convolution;
  int64_t rank = input->shape.count, spatial_rank = rank - 2;
  if (rank < 2 || filter->shape.count != rank)
    return qo_refuse(ws, "cannot convolve %s with %s: they need one rank, of at least 2",
                     qo_tensor_format_type(input).text, qo_tensor_format_type(filter).text);
  if (!complete_layout(ws, &c.input_layout, rank) || !complete_layout(ws, &c.filter_layout, rank) ||
      !complete_layout(ws, &c.output_layout, rank) ||
      (c.reversal.count && !qo_require_list(ws, c.reversal, spatial_rank, 0, "reversal flags")))
    return NULL;

  qo_dims in = qo_dims_pick(input->shape, c.input_layout);
  qo_dims kernel = qo_dims_pick(filter->shape, c.filter_layout);
  int64_t feature_groups = c.feature_groups ? c.feature_groups : 1;
  int64_t batch_groups = c.batch_groups ? c.batch_groups : 1;
  int64_t groups = QO_MAX(feature_groups, batch_groups), features = kernel.at[rank - 1];
  if (QO_MIN(feature_groups, batch_groups) != 1 || in.at[0] % batch_groups || features % groups ||
      in.at[rank - 1] % feature_groups || in.at[rank - 1] / feature_groups != kernel.at[rank - 2])
    return qo_refuse(ws,
                     "the features of the input %s and the filter %s do not fit %" PRId64
                     " feature groups and %" PRId64 " batch groups",
                     qo_tensor_format_type(input).text, qo_tensor_format_type(filter).text,
                     feature_groups, batch_groups);

  qo_product p = {.filter = filter,
                  .filter_order = c.filter_layout,
                  .batches = 1,
                  .images = in.at[0] / batch_groups,
                  .groups = groups,
                  .depth = kernel.at[rank - 2],
                  .columns = features / groups,
                  .dtype = dtype};
  c.window.sizes = qo_dims_slice(kernel, 0, spatial_rank);
  if (!qo_sliding_plan(ws, &c.window, qo_dims_slice(in, 1, rank - 1), &p.sliding)) return NULL;
  for (int64_t axis = 0; axis < c.reversal.count; ++axis)
    if (c.reversal.at[axis]) qo_dims_push(&p.reversed_axes, axis);
  p.shape = qo_dims_concat(qo_dims_concat(QO_DIMS(p.images), p.sliding.output), QO_DIMS(features));
  p.input = move_groups_to_features(ws, qo_transpose(ws, input, c.input_layout), batch_groups);
  absorb_padding(&p);
  return qo_transpose(ws, compute_unless_empty(ws, &p),
                      qo_dims_invert_permutation(c.output_layout));
}

qo_tensor *qo_dot_general(qo_workspace *ws, qo_tensor *lhs, qo_tensor *rhs,
                          const qo_contraction *contraction, qo_dtype dtype) {
  const qo_contraction *c = contraction;
  qo_dims lhs_paired = qo_dims_concat(c->lhs_batching, c->lhs_contracting);
  qo_dims rhs_paired = qo_dims_concat(c->rhs_batching, c->rhs_contracting);
  if (!qo_require_axes(ws, lhs, lhs_paired) || !qo_require_axes(ws, rhs, rhs_paired)) return NULL;
  if (c->lhs_batching.count != c->rhs_batching.count ||
      !qo_dims_equal(qo_dims_pick(lhs->shape, lhs_paired), qo_dims_pick(rhs->shape, rhs_paired)))
    return qo_refuse(ws, "cannot multiply %s and %s: the sizes of the axes %s and %s differ",
                     qo_tensor_format_type(lhs).text, qo_tensor_format_type(rhs).text,
                     qo_dims_format(lhs_paired).text, qo_dims_format(rhs_paired).text);

  qo_dims lhs_free = qo_dims_complement(lhs_paired, lhs->shape.count);
  qo_dims rhs_free = qo_dims_complement(rhs_paired, rhs->shape.count);
  qo_dims row_axes = qo_dims_concat(c->lhs_batching, lhs_free);
  qo_product p = {.filter = rhs,
                  .filter_order = qo_dims_concat(rhs_paired, rhs_free),
                  .batches = qo_dims_product(qo_dims_pick(lhs->shape, c->lhs_batching)),
                  .images = qo_dims_product(qo_dims_pick(lhs->shape, lhs_free)),
                  .groups = 1,
                  .depth = qo_dims_product(qo_dims_pick(lhs->shape, c->lhs_contracting)),
                  .columns = qo_dims_product(qo_dims_pick(rhs->shape, rhs_free)),
                  .sliding.taps = 1,
                  .dtype = dtype};
  p.shape = QO_DIMS(p.batches * p.images, p.columns);
  p.input = qo_transpose(ws, lhs, qo_dims_concat(row_axes, c->lhs_contracting));
  p.input = qo_reshape(ws, p.input, QO_DIMS(p.batches * p.images, p.depth));
  return qo_reshape(ws, compute_unless_empty(ws, &p),
                    qo_contracted_shape(c, lhs->shape, rhs->shape));
}

qo_tensor *qo_matmul(qo_workspace *ws, qo_tensor *a, qo_tensor *b, bool transpose_a,
                     bool transpose_b, qo_dtype dtype) {
  if (!qo_require_tensor(ws, a) || !qo_require_tensor(ws, b)) return NULL;
  int64_t a_rank = a->shape.count, b_rank = b->shape.count;
  qo_dims batch, b_batch = qo_dims_slice(b->shape, 0, b_rank - 2);
  if (a_rank < 2 || b_rank < 2 ||
      !qo_dims_broadcast(qo_dims_slice(a->shape, 0, a_rank - 2), b_batch, &batch))
    return qo_refuse(ws, "cannot multiply %s and %s as matrices", qo_tensor_format_type(a).text,
                     qo_tensor_format_type(b).text);
  // One matrix for all of the batch is not repeated.
  bool is_shared = qo_dims_all_equal(b_batch, 1);
  qo_dims batch_axes = qo_dims_range(0, is_shared ? 0 : batch.count);
  qo_dims b_matrix = qo_dims_slice(b->shape, b_rank - 2, b_rank);
  a = qo_broadcast_to(ws, a, qo_dims_concat(batch, qo_dims_slice(a->shape, a_rank - 2, a_rank)));
  b = is_shared ? qo_reshape(ws, b, b_matrix)
                : qo_broadcast_to(ws, b, qo_dims_concat(batch, b_matrix));
  qo_contraction c = {.lhs_batching = batch_axes,
                      .rhs_batching = batch_axes,
                      .lhs_contracting = QO_DIMS(batch.count + !transpose_a),
                      .rhs_contracting = QO_DIMS(batch_axes.count + transpose_b)};
  return qo_dot_general(ws, a, b, &c, dtype);
}
