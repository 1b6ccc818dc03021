// What the files of the plugin with wrong rewrites share.
#ifndef QO_TEST_NUMERICS_PLANTED_H
#define QO_TEST_NUMERICS_PLANTED_H

#include "quant-opt/eval.h"
#include "quant-opt/pass.h"

// These return true, as a pattern that has applied.
bool planted_replace(qo_builder *b, MlirOperation op, MlirValue value);
bool planted_rename(qo_builder *b, MlirOperation op, const char *name);
// fake_quant(x) -> dcast(qcast(x)), for 8 bits and a range that starts on a level
bool planted_lower_fake_quant(qo_builder *b, MlirOperation op, int64_t zero_point_error);

// The one that the option `wrong` names, or NULL.
const qo_pattern *planted_choice(qo_builder *b, qo_pattern_set set);
#define PLANTED_OPTIONS QO_OPTIONS({"wrong", QO_OPTION_STRING, NULL, "The name of that pattern"})

extern const qo_pass_def planted_edge_pass, planted_guard_pass, planted_fault_pass;

#endif
