// The one form that convolutions, matrix products and max pooling are brought into.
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
  qo_tensor *padding;    // The scalar that surrounds the input, or NULL for zero.
  qo_dims reversed_axes; // Of the transposed filter.
  qo_dims shape;         // Of the result: [batches * images, spatial..., groups * columns].
  qo_dtype dtype;        // Of the result.
} qo_product;

// For a product without `padding`.
qo_tensor *qo_product_compute(qo_workspace *ws, const qo_product *product);

//===--- For the ways to compute it -----------------------------------------------------------===//

// The filter as [batches, taps, depth, groups, columns], of the type `lanes`.
qo_tensor *qo_product_filter(qo_workspace *ws, const qo_product *product, qo_dtype lanes);

typedef qo_tensor *qo_filter_derivation(qo_workspace *ws, const qo_product *product,
                                        const void *context);
// What `derive` makes of the filter, computed once for each `variant` and as long as the filter
// lives.
qo_tensor *qo_derive_from_filter(qo_workspace *ws, const qo_product *product,
                                 qo_filter_derivation *derive, const void *context,
                                 const qo_dims *variant);

// Whether each output channel reads one input channel, for which there is a kernel in f32.
bool qo_is_depthwise(const qo_product *product);

// Multiplies in the type of the input: u8 (with a filter that fits i8) or i16, which give i32, or
// i64, f32 or f64. Without a filter, it takes the maximum of `padding` and of each channel's window
// instead, in i32 or f32.
qo_tensor *qo_multiply_tiles(qo_workspace *ws, const qo_product *product);

// For a convolution whose input is dilated, as a transposed one's is: skips the zeros between the
// elements. False if that cannot be done.
bool qo_convolve_in_phases(qo_workspace *ws, const qo_product *product, qo_tensor **out_sums);

#endif
