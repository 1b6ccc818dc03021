// How an activation's values are spread, most exactly at their extremes. It needs no range
// beforehand, and its size does not grow with the samples.
#ifndef QO_LIB_QUANT_VALUE_COUNTS_H
#define QO_LIB_QUANT_VALUE_COUNTS_H

#include "lib/quant/params.h"

// There are 64 to each power of two, so they reach down to a 64th of the farthest value.
#define QO_TAIL_BINS 384

// The values of one sign, as distances from zero.
typedef struct {
  float reach;                // The farthest.
  float counts[QO_TAIL_BINS]; // From that of `reach` inwards.
  double sum, squares;        // Of the farthest value of each sample.
} qo_tail;

// Start from {0}.
typedef struct {
  qo_tail below, above;
  double total; // Without exact zeros, which every range holds.
  int64_t samples;
} qo_value_counts;

// `values` are one sample's, and are passed over unless they are finite. `weights` says how much
// each counts; for NULL, 1. Of a large sample only the rare extremes are counted one by one, and
// the others are estimated from a few thousand.
void qo_count_values(qo_value_counts *counts, const float *values, const float *weights,
                     int64_t count);
void qo_merge_value_counts(qo_value_counts *counts, const qo_value_counts *other);

// The middle of a bin, or for the first one the reach.
double qo_tail_distance(const qo_tail *tail, int bin);
// How many bins lie beyond a positive `distance`.
int qo_tail_bins_beyond(const qo_tail *tail, double distance);

#endif
