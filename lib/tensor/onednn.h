// Convolutions and products through oneDNN, which is loaded when it is first needed.
#ifndef QO_LIB_TENSOR_ONEDNN_H
#define QO_LIB_TENSOR_ONEDNN_H

#include "lib/tensor/product.h"

// The f32 or i32 sums of a product whose input is f32 or of integers. False if the panel kernels
// are to do it instead: because they are as fast here, or oneDNN is missing or would not be exact.
bool qo_multiply_with_onednn(qo_workspace *ws, const qo_product *product, qo_tensor **out_sums);

#endif
