// Running a module on calibration data to learn from its values, with some samples held out to
// check what was learnt. The stages of a pipeline can share one run: see topics.h.
#ifndef QO_PASSES_QUANTIZE_STUDY_H
#define QO_PASSES_QUANTIZE_STUDY_H

#include "passes/quantize/backward_run.h"

// For what does not get better with ever more samples.
#define QO_ENOUGH_SAMPLES 128
// Gradients that only weigh errors need few samples, since their other samples count evenly.
#define QO_WEIGHING_SAMPLES 3

typedef enum { QO_FITTING, QO_HELD_OUT, QO_FOLD_COUNT } qo_fold;

// A watched value in one sample. Its tensors are f32, computed and not empty.
typedef struct {
  qo_tensor *values;
  // How a change of each element reaches the results, as in backward_run.h. May be NULL.
  qo_tensor *gradient;
  qo_fold fold;
} qo_sighting;

// A task of a crew (crew.h). The sightings of one `state` come one at a time and in order.
typedef void qo_watcher(qo_workspace *ws, void *state, qo_sighting seen);

typedef struct {
  qo_probe probe; // It is seen each time that its op runs.
  qo_watcher *watcher;
  void *state;
  void (*finish)(void *state); // Optional. Called once the study has run, or has failed.
  bool wants_gradient;
  bool wants_every_sample; // And not only as many as are enough.
  bool ignores_folds;      // Then it sees a single sample whole, and once.
} qo_watch;

// Called on the study's own thread, once all watchers have seen a sample. `model` holds the
// results. Returning false ends the study without a message.
typedef bool qo_sample_hook(void *state, qo_model *model, int64_t sample, qo_tensors results);

typedef struct qo_study qo_study;

// It lives in the builder's arena. `enough` samples are spread evenly over the data, and the last
// `gradient_samples` of those that are not held out come with gradients, where the model has them.
// All do if that is as many.
qo_study *qo_study_create(qo_builder *b, int64_t enough, int64_t gradient_samples);
void qo_study_watch(qo_study *study, qo_watch is);
// For each sample that runs.
void qo_study_add_hook(qo_study *study, qo_sample_hook *call, void *state);
// On the samples that the pass's QO_DATA_OPTIONS name. Every fourth is held out, or the last of
// fewer. Of a single sample, the last quarter of a dynamic batch is; without one, it counts for
// both. Nothing runs if nothing is watched. Reports its errors.
bool qo_study_run(qo_study *study, MlirOperation module, const char *title);
// How many samples came with gradients.
int64_t qo_study_gradient_count(const qo_study *study);

// For weighing errors: the squares of a gradient, with a mean of 1 and none under a half, since a
// gradient knows nothing of choices that flip. NULL if it is NULL or all zeros.
qo_tensor *qo_error_weights(qo_workspace *ws, qo_tensor *gradient);

#endif
