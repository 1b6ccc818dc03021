// What "equal up to float rounding" means.
#ifndef QO_LIB_DEBUG_NUMERICS_TOLERANCE_H
#define QO_LIB_DEBUG_NUMERICS_TOLERANCE_H

#include "quant-opt/kernels.h"

// An element x may be off by relative * |x| + absolute. Both are 0 for integers.
typedef struct {
  double relative, absolute;
  double outliers_from,
      absolute_of_outliers; // Beyond the first, the second counts if it is larger.
} qo_tolerance;

// The largest magnitude in `x`, but for outliers.
double qo_magnitude_of(qo_tensor *x);
qo_tolerance qo_tolerance_of(qo_tensor *x);

// The error of `other` as a multiple of what `x` may be off by, and never NaN. NaN equals NaN
// and the infinities, which the order of a sum turns into each other.
double qo_element_distance(qo_tolerance tolerance, qo_tensor *x, qo_tensor *other, int64_t index);
// The largest of those, for tensors of one shape; or any above 1, if there is one.
double qo_distance(qo_tolerance tolerance, qo_tensor *x, qo_tensor *other);

// "was 1.5 and is now 2 at [0, 3] (7 of 16 elements)". NULL if they agree.
const char *qo_describe_difference(qo_arena *arena, qo_tensor *before, qo_tensor *after);

#endif
