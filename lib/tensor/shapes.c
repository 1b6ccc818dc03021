#include "lib/tensor/shapes.h"

void qo_window_set_padding(qo_window *window, qo_dims pairs) {
  window->low = window->high = QO_NO_DIMS;
  for (int64_t i = 0; i < pairs.count; ++i)
    qo_dims_push(i % 2 ? &window->high : &window->low, pairs.at[i]);
}

qo_dims qo_image_layout(int64_t batch, qo_dims spatial, int64_t feature) {
  return qo_dims_concat(qo_dims_insert(spatial, 0, batch), QO_DIMS(feature));
}

static qo_dims without(qo_dims sizes, qo_dims axes) {
  return qo_dims_pick(sizes, qo_dims_complement(axes, sizes.count));
}

qo_dims qo_contracted_shape(const qo_contraction *axes, qo_dims lhs, qo_dims rhs) {
  qo_dims rows = without(lhs, qo_dims_concat(axes->lhs_batching, axes->lhs_contracting));
  qo_dims columns = without(rhs, qo_dims_concat(axes->rhs_batching, axes->rhs_contracting));
  return qo_dims_concat(qo_dims_pick(lhs, axes->lhs_batching), qo_dims_concat(rows, columns));
}

qo_dims qo_indexing_batch(const qo_indexing *indexing, qo_dims indices) {
  return without(indices, QO_DIMS(indexing->index_vector_axis));
}

qo_dims qo_indexing_window(const qo_indexing *indexing, qo_dims sizes) {
  return without(sizes, qo_dims_concat(indexing->collapsed_axes, indexing->operand_batching_axes));
}

qo_dims qo_indexing_shape(const qo_indexing *indexing, qo_dims batch, qo_dims window) {
  qo_dims batch_axes = qo_dims_complement(indexing->window_axes, batch.count + window.count);
  qo_dims axes = qo_dims_concat(batch_axes, indexing->window_axes);
  return qo_dims_pick(qo_dims_concat(batch, window), qo_dims_invert_permutation(axes));
}
