// What each output of a weighted op reads of its input. It is found by running the op on the
// input's own positions, so it holds for any window, stride and padding, and for ops of any
// dialect.
#ifndef QO_PASSES_QUANTIZE_PATCHES_H
#define QO_PASSES_QUANTIZE_PATCHES_H

#include "passes/quantize/weight_matrix.h"

// Start from {matrix, site}, and release it.
typedef struct {
  qo_weight_matrix matrix;
  MlirOperation site; // As for qo_apply_weights.
  qo_dims input_shape;
  int64_t positions;
  int32_t *offsets; // [positions, taps] into the input's first channel; negative for padding.
  uint64_t random;
} qo_patches;

// Finds the offsets for an input of `shape`, unless they are known. False if the op cannot be run
// alone.
bool qo_find_patches(qo_workspace *ws, qo_patches *patches, qo_dims shape);
void qo_patches_release(qo_patches *patches);
// The inputs of at most `limit` positions, others each time, as [positions, taps, groups * inputs].
// Given `weights` for the input's elements, each patch is multiplied by the root of their mean over
// it. NULL if they cannot be found.
qo_tensor *qo_sample_patches(qo_workspace *ws, qo_patches *patches, qo_tensor *input,
                             qo_tensor *weights, int64_t limit);

#endif
