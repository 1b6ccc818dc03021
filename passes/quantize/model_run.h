// Running a module on a user's data from within a pass, without side effects.
#ifndef QO_PASSES_QUANTIZE_MODEL_RUN_H
#define QO_PASSES_QUANTIZE_MODEL_RUN_H

#include "lib/exec/dataset.h"
#include "quant-opt/exec.h"

// The rows of options that qo_model_open reads. -quant-ptq calls the first `calibration`.
#define QO_DATA_OPTIONS                                                                            \
  {"data", QO_OPTION_LIST, NULL,                                                                   \
   "The samples: a .npy file or a folder of them for each argument, or one .npz"},                 \
      {"entry", QO_OPTION_STRING, NULL,                                                            \
       "The function to run, unless it is @main or the only public one"}

typedef struct {
  MlirOperation func;
  qo_workspace *ws;
  qo_dataset *data;
  qo_executor *executor;
  int64_t piece;  // The rows of a dynamic batch that make a sample. 0 if it is not cut.
  qo_scope scope; // Of the last sample.
} qo_model;

// `module` must not change until the caller has closed *out_model, which it does even after a
// failure. `observer` may be NULL. A large dynamic batch is cut into samples, if the model treats
// its rows apart. These three report their errors.
bool qo_model_open(qo_builder *b, MlirOperation module, qo_observer *observer, void *user,
                   qo_model *out_model);
// With the `piece` of another model, so that both have the same samples.
bool qo_model_open_cut(qo_builder *b, MlirOperation module, int64_t piece, qo_model *out_model);
// The tensors last until the next run.
bool qo_model_run(qo_model *model, int64_t sample, qo_tensors *out_arguments,
                  qo_tensors *out_results);
void qo_model_close(qo_model *model);

#endif
