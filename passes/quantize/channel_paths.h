// Scaling the channels of a value without a new op, by changing the constants that it comes from.
#ifndef QO_PASSES_QUANTIZE_CHANNEL_PATHS_H
#define QO_PASSES_QUANTIZE_CHANNEL_PATHS_H

#include "quant-opt/builder.h"

typedef struct qo_channel_path qo_channel_path;

// Follows the channels along `axis` of `value` back to weights or multipliers, through ops that a
// positive factor passes, and through values that nothing else reads. NULL if there is no such
// path. It lives in the builder's arena.
qo_channel_path *qo_find_channel_path(qo_builder *b, MlirValue value, int64_t axis);
// For each channel, one that stands for all that come from the same channel of the weights.
const int64_t *qo_path_leaders(const qo_channel_path *path);
// Multiplies each channel by its factor, which is at least 1, and equal among those of one leader.
// Returns what now stands for the value.
MlirValue qo_scale_along_path(qo_builder *b, const qo_channel_path *path, const double *factors);

#endif
