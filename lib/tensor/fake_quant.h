// The grid that qo_fake_quant rounds to.
#ifndef QO_LIB_TENSOR_FAKE_QUANT_H
#define QO_LIB_TENSOR_FAKE_QUANT_H

#include "quant-opt/kernels.h"

// All are floats with the shape of the range, or NULL after a failure.
typedef struct {
  qo_tensor *low, *high, *scale, *inverse_scale;
  qo_tensor *zero_point; // Among the unsigned levels: [narrow_range, 2^bits - 1].
} qo_nudged_range;

// Moves [min, max] until zero is one of its levels. `bits` is from 2 to 32.
qo_nudged_range qo_nudge_range(qo_workspace *ws, qo_tensor *min, qo_tensor *max, int64_t bits,
                               bool narrow_range);

#endif
