// What is known of the integers in a tensor. It lets a product see that `stored - zero_point`,
// though it is i32, fits a narrower and faster type.
#ifndef QO_LIB_TENSOR_RANGE_H
#define QO_LIB_TENSOR_RANGE_H

#include "quant-opt/tensor.h"

typedef struct {
  int64_t low, high; // Both included.
} qo_int_range;

// That of u64 is given as the whole range of i64.
qo_int_range qo_dtype_range(qo_dtype dtype);
bool qo_range_within(qo_int_range range, int64_t low, int64_t high);

// A range that holds all elements of `x`. Cheap: it reads only small tensors.
qo_int_range qo_range_estimate(qo_tensor *x);
// The narrowest one, which is remembered.
qo_int_range qo_range_measure(qo_workspace *ws, qo_tensor *x);
// Records where the elements lie, unless some of `range` wraps in their type. Accepts NULL.
void qo_range_promise(qo_tensor *x, qo_int_range range);

#endif
