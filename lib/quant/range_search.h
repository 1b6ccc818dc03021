// The range with which an activation is rounded and clipped least, also on samples yet to come.
#ifndef QO_LIB_QUANT_RANGE_SEARCH_H
#define QO_LIB_QUANT_RANGE_SEARCH_H

#include "lib/quant/value_counts.h"

// `steps` is the number of steps in a range, and no value can lie beyond `bounds`. The range clips
// seen values only if clipping by `fitting` alone also lessens the error of `held_out`. False if
// either has no sample, or all values are zero.
bool qo_search_range(const qo_value_counts *fitting, const qo_value_counts *held_out, double steps,
                     qo_range bounds, qo_range *out_range);

#endif
