// Runs a model sample by sample, and keeps the values of the tensors that are asked for.
#ifndef QO_LIB_DEBUG_DIFF_MODEL_RUNS_H
#define QO_LIB_DEBUG_DIFF_MODEL_RUNS_H

#include "lib/debug/diff/matching.h"
#include "lib/exec/dataset.h"
#include "quant-opt/exec.h"

typedef struct qo_watched_tensor {
  qo_model_tensor tensor; // First, so that a match leads back here.
  MlirType type;
  struct qo_watched_tensor *next; // The first result of its only user, or NULL.
  bool is_wanted;                 // At first, all but the model's results are.
  QO_LIST(qo_tensor *) values; // Those of the last sample, as stored: one for each run of its op.
} qo_watched_tensor;

// Start from {arena, ws}.
typedef struct {
  qo_arena *arena;
  qo_workspace *ws;
  MlirModule module;
  MlirOperation entry;
  qo_dataset *dataset;
  qo_executor *executor;
  // Each is a qo_watched_tensor. The first sample shows them; constants are not among them.
  qo_model_tensors tensors, results;
  bool knows_tensors;
  qo_map by_value;
  int64_t met; // How many of them this executor has come upon.
} qo_model_runs;

// Errors in the model are diagnostics, and leave the message in `error` empty.
bool qo_model_runs_open(qo_model_runs *model, const qo_diff_models *options, const char *path,
                        qo_error *error);
// Sample 0 starts the model anew, with its variables as they were at first.
bool qo_model_runs_sample(qo_model_runs *model, int64_t sample, qo_error *error);
void qo_model_runs_close(qo_model_runs *model);

#endif
