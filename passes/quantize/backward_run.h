// One backward pass a sample, with random seeds, from all results of a model to some of its values.
//
// For the gradient g of a value and a small change d of it, the mean of (g . d)^2 over the samples
// is the noise that d causes: its power over that of the signal, summed over the results.
// The scores of a choice, such as an argmax, count among those.
#ifndef QO_PASSES_QUANTIZE_BACKWARD_RUN_H
#define QO_PASSES_QUANTIZE_BACKWARD_RUN_H

#include "passes/quantize/model_run.h"

// An operand, whose gradient is that of this one use, or a result.
typedef struct {
  MlirOperation op;
  int64_t index;
  bool is_result;
} qo_probe;

MlirValue qo_probe_value(qo_probe probe);
// Where `value` is defined, or for the argument of a block where `reader` takes it.
qo_probe qo_probe_of(MlirValue value, MlirOperation reader);

typedef struct qo_backward_run qo_backward_run;

// For the gradients at `probes` in `module`, which `model` runs. NULL, with nothing reported, if
// some op on the way has no gradient. Destroy it before the model is closed.
qo_backward_run *qo_backward_run_create(qo_builder *b, MlirOperation module, qo_model *model,
                                        const qo_probe *probes, int64_t count);
// Accepts NULL.
void qo_backward_run_destroy(qo_backward_run *run);

// The model's observer calls this, so that the scores of choices are known.
void qo_backward_run_observe(qo_backward_run *run, MlirOperation op, qo_tensors operands);
// Adds the results of the sample that has just run to the power of the signal.
void qo_backward_run_weigh(qo_backward_run *run, qo_tensors results);
// For that sample, one gradient for each probe, or NULL for one outside the entry function. They
// last until the model runs again. NULL if the pass fails.
qo_tensor *const *qo_backward_run_sample(qo_backward_run *run, qo_tensors arguments,
                                         qo_tensors results);

#endif
