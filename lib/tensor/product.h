// The one form that convolutions and matrix products are brought into, and the ways to compute it.
#ifndef QO_LIB_TENSOR_PRODUCT_H
#define QO_LIB_TENSOR_PRODUCT_H

#include "lib/tensor/window.h"

// `batches` independent grouped convolutions with their features last. A matrix product has no
// spatial axes. Nothing is empty.
typedef struct {
  qo_tensor *input;  // [batches * images, spatial..., groups * depth]
  qo_tensor *filter; // As the caller passed it, since its packed form is remembered with it.
  // Transposed by this, the filter is [batches, spatial..., depth, groups * columns].
  qo_dims filter_order;
  int64_t batches, images, groups, depth, columns;
  qo_sliding sliding;
  qo_dims reversed_axes; // Of the transposed filter.
  qo_dims shape;         // Of the result: [batches * images, spatial..., groups * columns].
  qo_dtype dtype;        // Of the result.
} qo_product;

qo_tensor *qo_product_compute(qo_workspace *ws, const qo_product *product);

//===--- For the ways to compute it -----------------------------------------------------------===//

// The input as [images, spatial..., groups, depth + extra_depth], dilated and padded with zeros.
qo_tensor *qo_product_input(qo_workspace *ws, const qo_product *product, int64_t extra_depth);
// The filter as [batches, taps, depth, groups, columns], of the type `lanes`.
qo_tensor *qo_product_filter(qo_workspace *ws, const qo_product *product, qo_dtype lanes);

typedef qo_tensor *qo_packer(qo_workspace *ws, const qo_product *product, qo_dtype lanes);
// What `pack` makes of the filter, computed once for as long as the filter lives.
qo_tensor *qo_product_packed(qo_workspace *ws, const qo_product *product, qo_dtype lanes,
                             qo_packer *pack);

// Multiplies operands of the type `lanes`, and gives i32 for i16 and else that type.
qo_tensor *qo_multiply_panels(qo_workspace *ws, const qo_product *product, qo_dtype lanes);

// Whether each output channel reads one input channel, for which there is a kernel in f32.
bool qo_is_depthwise(const qo_product *product);

#endif
