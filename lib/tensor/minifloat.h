// The floats of 8 bits and fewer, by their codes. `dtype` is one of them.
#ifndef QO_LIB_TENSOR_MINIFLOAT_H
#define QO_LIB_TENSOR_MINIFLOAT_H

#include "quant-opt/tensor.h"

float qo_minifloat_decode(uint8_t code, qo_dtype dtype);
// Rounds to nearest even. What is too large becomes an infinity; without those a NaN; and without
// that the largest value.
uint8_t qo_minifloat_encode(double x, qo_dtype dtype);
// Counts up through the values, as qo_compare_total() orders them. +0 is 0, and -0 is -1.
int qo_minifloat_order(uint8_t code, qo_dtype dtype);

int qo_minifloat_mantissa_bits(qo_dtype dtype);
// The ends of the type's range, which are infinite if it has infinities.
double qo_minifloat_lowest(qo_dtype dtype);
double qo_minifloat_highest(qo_dtype dtype);

#endif
