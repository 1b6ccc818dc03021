// What quant-run does: runs a module on files, and prints, writes or checks the results.
#ifndef QO_LIB_DRIVER_RUN_JOB_H
#define QO_LIB_DRIVER_RUN_JOB_H

#include "lib/exec/dataset.h"
#include "lib/support/arguments.h"
#include "quant-opt/exec.h"

typedef struct {
  const char *module_path, *entry;
  const char *trace_path; // May be NULL.
  qo_dataset_source inputs;
  qo_words output_paths, expected_paths; // None, or one for each result.
  double tolerance;
  int64_t threads;
  bool prints_profile;
  qo_exec_options options;
  // Makes the module executable once it is read, or reports why not. May be NULL.
  bool (*unpack)(MlirModule module);
} qo_job;

// Errors in the module are reported as diagnostics, and may leave the message in `error` empty.
bool qo_job_run(MlirContext context, const qo_job *job, qo_error *error);

#endif
