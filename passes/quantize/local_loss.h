// What quantizing one layer does to its own result, and to the values that float ops make of that
// before the next layer reads them. All layers are measured in one run, each on float inputs.
#ifndef QO_PASSES_QUANTIZE_LOCAL_LOSS_H
#define QO_PASSES_QUANTIZE_LOCAL_LOSS_H

#include "passes/quantize/layer.h"

// In dB: a result under it counts as ruined.
#define QO_RUINED 20

// In dB. Infinite for what was not measured.
typedef struct {
  double own, after;
} qo_local_loss;

// One for each of `layers`, in the builder's arena, from a few of the samples that the pass's
// options name. NULL after reporting an error.
const qo_local_loss *qo_measure_local_losses(qo_builder *b, MlirOperation module, qo_layers layers);

#endif
