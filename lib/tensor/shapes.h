// The lists that the kernels take, and the shapes that they give, for code that has no tensors yet.
// Sizes may be QO_DYNAMIC. Axes must have been checked.
#ifndef QO_LIB_TENSOR_SHAPES_H
#define QO_LIB_TENSOR_SHAPES_H

#include "quant-opt/kernels.h"

// Splits [low, high, low, high, ...].
void qo_window_set_padding(qo_window *window, qo_dims pairs);
// The layout of a convolution's input or output.
qo_dims qo_image_layout(int64_t batch, qo_dims spatial, int64_t feature);

// The result of a dot_general has the batching axes, the free axes of the lhs, and those of the
// rhs. Given anything else for each axis than its size, it gives that.
qo_dims qo_contracted_shape(const qo_contraction *axes, qo_dims lhs, qo_dims rhs);

// The sizes of the indices, but for the axis that holds the index vectors.
qo_dims qo_indexing_batch(const qo_indexing *indexing, qo_dims indices);
// Of `sizes`, which has an entry for each axis of the operand, those at the axes of a window.
qo_dims qo_indexing_window(const qo_indexing *indexing, qo_dims sizes);
// The shape of a gather's result, or of a scatter's updates, from those two.
qo_dims qo_indexing_shape(const qo_indexing *indexing, qo_dims batch, qo_dims window);

#endif
