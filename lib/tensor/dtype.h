// The facts about element types that are not public.
#ifndef QO_LIB_TENSOR_DTYPE_H
#define QO_LIB_TENSOR_DTYPE_H

#include "quant-opt/tensor.h"

enum { QO_MAX_ELEMENT_SIZE = 16 };

// Floats of at most 8 bits; of at most 16; and all floats and complex numbers.
bool qo_dtype_is_minifloat(qo_dtype dtype);
bool qo_dtype_is_narrow_float(qo_dtype dtype);
bool qo_dtype_is_inexact(qo_dtype dtype);
// The float type within a complex one. Any other type comes back as it is.
qo_dtype qo_dtype_of_parts(qo_dtype dtype);
// The range of an integer type. That of u64 ends at INT64_MAX.
int64_t qo_dtype_lowest(qo_dtype dtype);
int64_t qo_dtype_highest(qo_dtype dtype);
// Of a float type, without the leading 1.
int64_t qo_dtype_mantissa_bits(qo_dtype dtype);
// The nearest value of a float type, by way of f32 for the 16-bit ones.
double qo_round_to(qo_dtype dtype, double x);
// What long sums are kept in: f32 for narrow floats, i64 for integers, and else the type itself.
qo_dtype qo_dtype_for_sums(qo_dtype dtype);

#endif
