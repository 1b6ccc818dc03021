// Running a module on calibration data to learn from its values, with some samples held out to
// check what was learnt.
#ifndef QO_PASSES_QUANTIZE_STUDY_H
#define QO_PASSES_QUANTIZE_STUDY_H

#include "passes/quantize/model_run.h"

typedef enum { QO_FITTING, QO_HELD_OUT, QO_FOLD_COUNT } qo_fold;

typedef struct qo_study qo_study;
// Gets the f32 elements of a watched value, which are computed and not empty. They and all else
// that it makes in `ws` are freed when it returns.
typedef void qo_watcher(qo_workspace *ws, void *state, qo_tensor *values, qo_fold fold);

// It lives in the builder's arena.
qo_study *qo_study_create(qo_builder *b);
// Watches operand `index` of `op`, each time that it runs. One for each op.
void qo_study_watch(qo_study *study, MlirOperation op, int64_t index, qo_watcher *watcher,
                    void *state);
// Runs at most `limit` of the samples that the pass's QO_DATA_OPTIONS name, spread evenly. Every
// fourth is held out, or the last of fewer. Of a single sample, the last quarter of each tensor's
// first axis is; where that is too short, the tensor counts for both. Reports its errors.
bool qo_study_run(qo_study *study, MlirOperation module, const char *title, int64_t limit);

// For what does not get better with ever more samples.
#define QO_ENOUGH_SAMPLES 128

#endif
