// Convolutions and products through oneDNN, which is loaded when it is first needed.
#ifndef QO_LIB_TENSOR_ONEDNN_H
#define QO_LIB_TENSOR_ONEDNN_H

#include "lib/tensor/product.h"

// The sums of a product whose input is f32. False if the panel kernels are to do it instead:
// because they are as fast here, or oneDNN is missing. Integers never come here, since oneDNN
// passes their sums through f32, which rounds those above 2^24.
bool qo_multiply_with_onednn(qo_workspace *ws, const qo_product *product, qo_tensor **out_sums);

#endif
