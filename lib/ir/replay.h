// Running a pass once more, on a copy and without a word, with only its first so many rewrites.
#ifndef QO_LIB_IR_REPLAY_H
#define QO_LIB_IR_REPLAY_H

#include "lib/ir/activity.h"

typedef struct {
  int64_t rewrite_limit; // After that many, no pattern or fold applies.
  int64_t rewrite_count;
  qo_rewrite last_rewrite;
} qo_replay;

// A copy of `module` after `pipeline`, which the caller destroys; null if a pass failed. Turns the
// context's threads off for good, so that rewrites have an order.
MlirOperation qo_replay_pipeline(MlirOperation module, const char *pipeline, qo_replay *replay);
// NULL outside of qo_replay_pipeline.
qo_replay *qo_running_replay(void);

// Until the caller detaches the handler.
MlirDiagnosticHandlerID qo_silence_diagnostics(MlirContext context);

#endif
