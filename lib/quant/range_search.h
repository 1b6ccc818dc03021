// The range with which an activation is rounded and clipped least, also on samples yet to come.
#ifndef QO_LIB_QUANT_RANGE_SEARCH_H
#define QO_LIB_QUANT_RANGE_SEARCH_H

#include "lib/quant/params.h"

#define QO_SEARCH_BINS 512

// The mean and the spread of the samples' extremes on one side.
typedef struct {
  double sum, squares;
} qo_extremes;

// Start from {span}, which holds zero and all values. Its size does not grow with the samples.
typedef struct {
  qo_range span;
  double counts[QO_SEARCH_BINS]; // Without exact zeros, which every range holds.
  int64_t samples;
  qo_extremes lowest, highest;
} qo_value_counts;

// `values` are one sample's. `weights` says how much the error of each counts; for NULL, 1.
void qo_count_values(qo_value_counts *counts, const float *values, const float *weights,
                     int64_t count);

// `steps` is the number of steps in a range, and no value can lie beyond `bounds`. The range clips
// seen values only if clipping by `fitting` alone also lessens the error of `held_out`.
qo_range qo_search_range(const qo_value_counts *fitting, const qo_value_counts *held_out,
                         double steps, qo_range bounds);

#endif
