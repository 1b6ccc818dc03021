// Linear interpolation along an axis, of which resizing an image is made.
#ifndef QO_LIB_TENSOR_INTERPOLATE_H
#define QO_LIB_TENSOR_INTERPOLATE_H

#include "quant-opt/tensor.h"

// With a = x[floor(p)] and b = x[ceil(p)] along `axis`: a + (b - a) * (p - floor(p)), in f32, for
// each p in the vector `positions`. An index outside of `x` stands for the nearest one inside.
qo_tensor *qo_interpolate(qo_workspace *ws, qo_tensor *x, int64_t axis, qo_tensor *positions);

#endif
