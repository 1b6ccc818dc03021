// Running a module on calibration data to learn from its values, with some samples held out to
// check what was learnt.
#ifndef QO_PASSES_QUANTIZE_STUDY_H
#define QO_PASSES_QUANTIZE_STUDY_H

#include "passes/quantize/model_run.h"

typedef enum { QO_FITTING, QO_HELD_OUT, QO_FOLD_COUNT } qo_fold;

// A watched value in one sample. Its tensors are f32, computed and not empty.
typedef struct {
  qo_tensor *values;
  // How a change of each element reaches the results, as in backward_run.h. May be NULL.
  qo_tensor *gradient;
  qo_fold fold;
} qo_sighting;

typedef struct qo_study qo_study;
// Its tensors, and all that it makes in `ws`, are freed when it returns.
typedef void qo_watcher(qo_workspace *ws, void *state, qo_sighting seen);

// It lives in the builder's arena. At most `gradient_samples` of the fitting samples come with
// gradients, where the model has them.
qo_study *qo_study_create(qo_builder *b, int64_t gradient_samples);
// Watches operand `index` of `op`, each time that it runs.
void qo_study_watch(qo_study *study, MlirOperation op, int64_t index, qo_watcher *watcher,
                    void *state);
// Runs at most `limit` of the samples that the pass's QO_DATA_OPTIONS name, spread evenly. Every
// fourth is held out, or the last of fewer. Of a single sample, the last quarter of a dynamic batch
// is; without one, it counts for both. Reports its errors.
bool qo_study_run(qo_study *study, MlirOperation module, const char *title, int64_t limit);
// How many samples came with gradients.
int64_t qo_study_gradient_count(const qo_study *study);

// For what does not get better with ever more samples.
#define QO_ENOUGH_SAMPLES 128
// Gradients that only weigh errors need few samples, since their other samples count evenly.
#define QO_WEIGHING_SAMPLES 3
// For such weights: the squares of a gradient, with a mean of 1 and none under a half, since a
// gradient knows nothing of choices that flip. NULL if it is NULL or all zeros.
qo_tensor *qo_error_weights(qo_workspace *ws, qo_tensor *gradient);

#endif
