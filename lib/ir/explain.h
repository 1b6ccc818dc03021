// The flags that show and steer what patterns do: --explain, --disable-pattern, --list-patterns.
#ifndef QO_LIB_IR_EXPLAIN_H
#define QO_LIB_IR_EXPLAIN_H

#include "quant-opt/pattern.h"

extern const qo_option_def qo_pattern_flags[];

bool qo_pattern_is_disabled(const qo_pattern *pattern);
// The name of the running pattern, or else of the running pass.
const char *qo_running_name(const qo_builder *b);

#endif
