// --explain. A pattern is tried on an op many times, and may apply in the end, so its remarks are
// held back until the pass is over.
#ifndef QO_LIB_IR_EXPLAIN_H
#define QO_LIB_IR_EXPLAIN_H

#include "quant-opt/pattern.h"

extern const qo_option_def qo_explain_flags[];
bool qo_check_explain_flags(const qo_options *flags, qo_error *error);

// The name of the running pattern, or else of the running pass.
const char *qo_running_name(const qo_builder *b);

// Knows the filter, and what a pipeline has said so far. For one thread at a time.
typedef struct qo_explainer qo_explainer;
qo_explainer *qo_explainer_create(const qo_options *flags);
// Accepts NULL.
void qo_explainer_destroy(qo_explainer *explainer);

// Around each pass, on its thread. Remarks outside of such a pair are dropped.
void qo_remarks_hold(void);
void qo_remarks_release(qo_explainer *explainer, MlirOperation anchor);
// Says that `pattern` has applied to `root`, which stood at `loc` and may be gone.
void qo_remarks_withdraw(const qo_pattern *pattern, MlirOperation root, MlirLocation loc);

// Hears of each pattern on this thread that declines, or that applies, and then without a reason.
typedef struct {
  void (*hear)(void *user, const qo_pattern *pattern, const qo_reason *reason);
  void *user;
} qo_pattern_listener;
// {0} ends it.
void qo_listen_to_patterns(qo_pattern_listener chosen);
void qo_tell_listener(const qo_pattern *pattern, const qo_reason *reason);

#endif
