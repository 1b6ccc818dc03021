// One backward pass a sample, with random seeds, from all results of a model to some of its values.
//
// For the gradient g of a value and a small change d of it, the mean of (g . d)^2 over the samples
// is the noise that d causes: its power over that of the signal, summed over the results.
// The scores of a choice, such as an argmax, count among those.
#ifndef QO_PASSES_QUANTIZE_BACKWARD_RUN_H
#define QO_PASSES_QUANTIZE_BACKWARD_RUN_H

#include "passes/quantize/model_run.h"

typedef struct {
  MlirOperation op;
  int64_t index;
} qo_use;

typedef struct qo_backward_run qo_backward_run;

// For the gradients along `uses` in `module`, which `model` runs. NULL, with nothing reported, if
// some op on the way has no gradient. Destroy it before the model is closed.
qo_backward_run *qo_backward_run_create(qo_builder *b, MlirOperation module, qo_model *model,
                                        const qo_use *uses, int64_t count);
// Accepts NULL.
void qo_backward_run_destroy(qo_backward_run *run);

// Adds a sample's results to the power of the signal. Call it for all samples first.
void qo_backward_run_weigh(qo_backward_run *run, qo_tensors arguments, qo_tensors results);
// One gradient for each use, or NULL for a use outside the entry function. They last until the
// model runs again. NULL if the pass fails.
qo_tensor *const *qo_backward_run_sample(qo_backward_run *run, qo_tensors arguments,
                                         qo_tensors results);

#endif
