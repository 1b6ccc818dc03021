// Running the pipeline on mutants, in a child process, since it may crash or hang.
#ifndef QO_LIB_DEBUG_FUZZ_TRIAL_H
#define QO_LIB_DEBUG_FUZZ_TRIAL_H

#include "lib/debug/fuzz/census.h"
#include "lib/debug/fuzz/fuzz.h"
#include "lib/debug/reduce/outcome.h"

// In the child: runs the pipeline on a copy of `module`. Ends the process if the verifier, or the
// check for invalid IR and endless rewriting, fails it. A pass may refuse a module, and spoil one
// that fails on every input anyway: then this returns false. `census` may be NULL.
typedef struct qo_trial qo_trial;
bool qo_trial_run(qo_trial *trial, MlirOperation module, qo_census *census);

typedef struct {
  const qo_fuzz_job *job;
  void (*work)(qo_trial *trial, void *data);
  void *data;
  bool shows_errors;
} qo_trial_plan;

// Does the work in a child, and tells how that ended. The message, which belongs to `arena`, names
// only the pass and the pattern. Fails if no process can be started.
bool qo_run_trials(qo_arena *arena, qo_trial_plan plan, qo_outcome *out_outcome, qo_error *error);

// Zeroed memory that children write for their parent. NULL on failure.
void *qo_shared_memory_create(size_t size);
void qo_shared_memory_destroy(void *memory, size_t size);

#endif
