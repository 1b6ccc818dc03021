// The `check` dialect of StableHLO's interpreter tests, and the custom calls that do the same job.
#ifndef QO_DIALECTS_CHECK_CHECK_H
#define QO_DIALECTS_CHECK_CHECK_H

#include "quant-opt/eval.h"

// Whether a custom call's target, such as "check.expect_eq", is one of the checks.
bool qo_is_check_call(const char *target);
// Evaluates a custom call with such a target.
bool qo_evaluate_check_call(qo_eval *e, const char *target);

#endif
