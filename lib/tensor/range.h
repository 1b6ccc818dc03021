// What is known of the integers in a tensor. It lets a product see that `stored - zero_point`,
// though it is i32, fits a narrower and faster type.
#ifndef QO_LIB_TENSOR_RANGE_H
#define QO_LIB_TENSOR_RANGE_H

#include "quant-opt/tensor.h"

// Up to here, f32 holds every integer.
enum { QO_MAX_WHOLE = 1 << 24 };

typedef struct {
  int64_t low, high; // Both included.
} qo_int_range;

// That of u64 is given as the whole range of i64.
qo_int_range qo_dtype_range(qo_dtype dtype);
bool qo_range_within(qo_int_range range, int64_t low, int64_t high);

// A range that holds all elements of `x`. Cheap: it reads only small tensors.
qo_int_range qo_range_estimate(qo_tensor *x);
// Whether `x` is f32, and has been promised a range.
bool qo_is_whole(qo_tensor *x);
// The narrowest one, which is remembered.
qo_int_range qo_range_measure(qo_workspace *ws, qo_tensor *x);
// Records where the elements lie, unless some of `range` wraps in their type. Accepts NULL. Of f32
// it also says that they are whole numbers other than -0, unless `range` exceeds QO_MAX_WHOLE.
void qo_range_promise(qo_tensor *x, qo_int_range range);

#endif
