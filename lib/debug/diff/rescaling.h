// Equalization multiplies each channel of a tensor by a factor, which the next layer takes out
// again. Two models then differ there by much, and yet nothing is lost.
#ifndef QO_LIB_DEBUG_DIFF_RESCALING_H
#define QO_LIB_DEBUG_DIFF_RESCALING_H

#include "lib/debug/diff/report.h"
#include "quant-opt/tensor.h"

// The sums from which such factors follow. Start from {0}.
typedef struct {
  qo_metrics *channels;
  int64_t count, axis;
  bool has_failed; // The tensors do not all have the same channels.
} qo_rescaling;

// Takes real values of any type.
void qo_rescaling_add(qo_arena *arena, qo_workspace *ws, const qo_diff_options *options,
                      qo_rescaling *r, qo_tensor *const tensors[QO_SIDES]);
// Whether the factors explain most of the difference.
bool qo_rescaling_explains(const qo_rescaling *r);
// What they leave of the noise if so, and else all of it. Infinite after a failure.
double qo_rescaling_noise(const qo_rescaling *r);
// The actual tensor without them, in the shape of the expected one.
qo_tensor *qo_rescaling_undo(qo_workspace *ws, const qo_rescaling *r,
                             qo_tensor *const tensors[QO_SIDES]);

#endif
