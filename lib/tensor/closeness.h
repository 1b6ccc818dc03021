// Whether two tensors agree. In all of these NaN equals NaN, and -0 equals +0.
#ifndef QO_LIB_TENSOR_CLOSENESS_H
#define QO_LIB_TENSOR_CLOSENESS_H

#include "quant-opt/kernels.h"

// For each pair of elements, as i1, whether they are at most `tolerance` apart.
qo_tensor *qo_are_within(qo_workspace *ws, qo_tensor *a, qo_tensor *b, double tolerance);
// Likewise, whether they are at least `min` and at most `max` representable values apart.
qo_tensor *qo_are_within_ulps(qo_workspace *ws, qo_tensor *a, qo_tensor *b, uint64_t min,
                              uint64_t max);

// Whether all of `agree` is true. If not, it refuses with the first index that is not and both
// values there, then `criterion`, such as " by more than 0.1".
bool qo_require_agreement(qo_workspace *ws, qo_tensor *agree, qo_tensor *actual,
                          qo_tensor *expected, const char *criterion);

#endif
