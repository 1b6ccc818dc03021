// --verify-numerics: executes a module before and after each pass. docs/debugging.md has the rules.
#ifndef QO_LIB_DEBUG_NUMERICS_NUMERICS_H
#define QO_LIB_DEBUG_NUMERICS_NUMERICS_H

#include "quant-opt/pass.h"

extern const qo_option_def qo_numerics_flags[];
bool qo_check_numerics_flags(const qo_options *flags, qo_error *error);

typedef struct {
  const char *name;
  const char *pipeline; // The pass with its options, as -pass-pipeline takes it.
  qo_promise promise;
} qo_checked_pass;

// Follows one run of a pipeline. For one thread at a time.
typedef struct qo_verifier qo_verifier;
qo_verifier *qo_verifier_create(void);
// Accepts NULL.
void qo_verifier_destroy(qo_verifier *verifier);

// Around each pass and each nested pipeline, at any depth. `pass` is NULL if it has failed. Both
// return false after reporting an error.
bool qo_verifier_enter(qo_verifier *verifier, MlirOperation anchor, bool is_pipeline);
bool qo_verifier_leave(qo_verifier *verifier, MlirOperation anchor, const qo_checked_pass *pass);

#endif
