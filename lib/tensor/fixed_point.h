// Scaling integers by real ratios without floats, as integer-only kernels requantize.
#ifndef QO_LIB_TENSOR_FIXED_POINT_H
#define QO_LIB_TENSOR_FIXED_POINT_H

#include "quant-opt/tensor.h"

// The i32 `x` times the f64 `ratios`, which broadcast and are first rounded to 31 bits. Ties round
// up. The result is i32 where the range of `x` lets the work be done in 32 bits, and else i64.
// What is derived from `ratios` is kept for as long as they live.
qo_tensor *qo_scale_in_fixed_point(qo_workspace *ws, qo_tensor *x, qo_tensor *ratios);

// (((x * fractions) >> 32) + addends) >> shifts, all i32, in steps that a product's tail takes.
qo_tensor *qo_multiply_high_and_shift(qo_workspace *ws, qo_tensor *x, qo_tensor *fractions,
                                      qo_tensor *addends, qo_tensor *shifts);

#endif
