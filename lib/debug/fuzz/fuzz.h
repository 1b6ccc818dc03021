// --fuzz-pass: runs a pipeline under the verifier on mutants of its input.
#ifndef QO_LIB_DEBUG_FUZZ_FUZZ_H
#define QO_LIB_DEBUG_FUZZ_FUZZ_H

#include "lib/ir/registry.h"
#include "lib/support/arguments.h"

extern const qo_option_def qo_fuzz_flags[];
bool qo_check_fuzz_flags(const qo_options *flags, qo_error *error);

typedef struct {
  MlirOperation seed; // A module, which stays as it is.
  // Runs the pipeline on a module, and takes over `watch`.
  bool (*run)(MlirOperation module, qo_pass_watch *watch);
  qo_watch_maker *make_watch;
  qo_words flags; // That make quant-opt run the pipeline, for a reproducer.
} qo_fuzz_job;

// Prints what the patterns did to standard error. Returns false after reporting a failure. It
// forks, so the context's threads must be off.
bool qo_fuzz(const qo_fuzz_job *job);

#endif
