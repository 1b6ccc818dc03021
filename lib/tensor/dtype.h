// The facts about element types that are not public.
#ifndef QO_LIB_TENSOR_DTYPE_H
#define QO_LIB_TENSOR_DTYPE_H

#include "quant-opt/tensor.h"

// The range of an integer type. That of u64 ends at INT64_MAX.
int64_t qo_dtype_lowest(qo_dtype dtype);
int64_t qo_dtype_highest(qo_dtype dtype);
// Of a float type, without the leading 1.
int64_t qo_dtype_mantissa_bits(qo_dtype dtype);
// f64 for itself, f32 for the other floats, and else i64: what long sums are kept in.
qo_dtype qo_dtype_for_sums(qo_dtype dtype);

#endif
