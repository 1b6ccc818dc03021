// Factors for the channels of a tensor that has one scale, by which its readers' weights are then
// divided (Nagel et al. 2019; Xiao et al. 2022, SmoothQuant).
#ifndef QO_LIB_QUANT_EQUALIZATION_H
#define QO_LIB_QUANT_EQUALIZATION_H

#include "lib/quant/params.h"
#include "lib/quant/weight_shape.h"

typedef struct {
  qo_weight_shape shape;
  const float *weights;
} qo_reader;

// All lists have an entry for each channel. Ranges hold zero.
typedef struct {
  int64_t channels;
  const qo_range *fitting, *held_out;
  const double *mean_squares;
  const int64_t *leaders; // Channels with one leader get one factor. A leader is its own.
  const qo_reader *readers;
  int64_t reader_count;
  double input_steps, weight_levels;
} qo_equalization;

// Writes factors of at least 1, which follow from `fitting` and leave its whole range as it is.
// Returns how many times less noise they leave in the readers' results, `held_out` included.
double qo_choose_channel_factors(const qo_equalization *problem, double *out_factors);

#endif
