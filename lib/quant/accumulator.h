// What the 32-bit sums of a quantized product can reach.
#ifndef QO_LIB_QUANT_ACCUMULATOR_H
#define QO_LIB_QUANT_ACCUMULATOR_H

#include "quant-opt/kernels.h"

// How far a stored value can lie below and above its zero point.
typedef struct {
  double below, above;
} qo_reach;

qo_reach qo_reach_of(qo_quantization q);
// That of 8 bits with any zero point.
#define QO_REACH_OF_BYTES ((qo_reach){UINT8_MAX, UINT8_MAX})

// The largest magnitude that a sum over the axes `summed` of weights times inputs can have, for any
// input within `input`. The weights are stored values minus their zero points. NaN on failure.
double qo_worst_sum(qo_workspace *ws, qo_tensor *weights, qo_dims summed, qo_reach input);

// Whether 32 bits hold any sum of `depth` products of such values.
bool qo_sums_surely_fit(qo_reach input, qo_reach weights, int64_t depth);
// Sums of i64 as i32. Refuses them if one does not fit, where a runtime's kernel would wrap.
qo_tensor *qo_narrow_sums(qo_workspace *ws, qo_tensor *sums);

// `weight_scale`, or a larger one if a bias of this magnitude would take more than half of int32
// at the scale `input_scale * weight_scale`. The other half is left to the sum of products.
double qo_weight_scale_for_bias(double weight_scale, double input_scale, double largest_bias);

#endif
