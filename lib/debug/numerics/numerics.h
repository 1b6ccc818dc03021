// --verify-numerics: executes a module before and after each pass. docs/debugging.md has the rules.
#ifndef QO_LIB_DEBUG_NUMERICS_NUMERICS_H
#define QO_LIB_DEBUG_NUMERICS_NUMERICS_H

#include "lib/ir/activity.h"
#include "quant-opt/pass.h"

extern const qo_option_def qo_numerics_flags[];
bool qo_check_numerics_flags(const qo_options *flags, qo_error *error);

typedef struct {
  const char *name;
  const char *pipeline; // The pass with its options, as -pass-pipeline takes it.
  qo_promise promise;
  // The files of samples that this pass or an earlier one was given, or NULL. They are borrowed
  // for the run of the pipeline.
  const char *const *calibration;
} qo_checked_pass;

// How much has been checked, over any number of pipelines. Start from {0}.
typedef struct {
  int64_t checked_rewrites, unchecked_rewrites;
  int64_t checked_passes, unchecked_passes; // Of those that changed something.
} qo_coverage;
// "12 rewrites in 3 passes checked, 1 unchecked"
const char *qo_coverage_text(qo_arena *arena, qo_coverage coverage);

// Follows one run of a pipeline. For one thread at a time.
typedef struct qo_verifier qo_verifier;
// `coverage` is borrowed, and may be NULL.
qo_verifier *qo_verifier_create(qo_coverage *coverage);
// Accepts NULL.
void qo_verifier_destroy(qo_verifier *verifier);

// Around each pass and each nested pipeline, at any depth. A pipeline has an empty name. The first
// gives what is to observe the pass's rewrites until the second, or NULL. Both return false after
// reporting an error.
bool qo_verifier_enter(qo_verifier *verifier, MlirOperation anchor, const qo_checked_pass *pass,
                       qo_rewrite_observer **out_observer);
bool qo_verifier_leave(qo_verifier *verifier, MlirOperation anchor, const qo_checked_pass *pass,
                       bool has_failed);

#endif
