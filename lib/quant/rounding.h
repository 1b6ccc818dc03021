// Rounding weights so that a layer's result changes least: each rounding error is made up for by
// the weights that are still to be rounded (Frantar et al. 2022, GPTQ).
#ifndef QO_LIB_QUANT_ROUNDING_H
#define QO_LIB_QUANT_ROUNDING_H

#include "quant-opt/support.h"

// Adds x x^T for each of `positions` patches x and each channel. `patches` is [positions, taps,
// channels], and `moments` [taps, taps, channels].
void qo_add_depthwise_moments(const float *patches, int64_t positions, int64_t taps,
                              int64_t channels, float *moments);

// For one block of `size` inputs. `moments` is the sum of x x^T over `rows` inputs x. Returns the
// size by size matrix whose row k says how much of each earlier weight's error weight k takes over.
// The caller frees it.
float *qo_error_feedback(const float *moments, int64_t size, int64_t rows);

// Writes `rows` of `size` weights, each a multiple of its step within +-`levels`. One at the end of
// that range stays there, so that the result still gives the same steps.
void qo_round_with_feedback(const float *feedback, int64_t size, int64_t rows, const float *weights,
                            const float *steps, float levels, float *out_rounded);

#endif
