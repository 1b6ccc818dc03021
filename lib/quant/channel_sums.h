// What each channel of an activation has held, over any number of samples.
#ifndef QO_LIB_QUANT_CHANNEL_SUMS_H
#define QO_LIB_QUANT_CHANNEL_SUMS_H

#include "lib/quant/params.h"
#include "quant-opt/tensor.h"

// Each array has an element for each channel.
typedef struct {
  int64_t channels, positions;
  qo_range *ranges; // They hold zero.
  double *sums, *squares;
} qo_channel_sums;

qo_channel_sums qo_channel_sums_new(qo_arena *arena, int64_t channels);
// `x` is f32 and computed, and has the channels along `axis`.
void qo_add_to_channel_sums(qo_channel_sums *sums, qo_tensor *x, int64_t axis);

#endif
