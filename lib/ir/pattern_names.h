// Patterns by name: --list-patterns and --disable-pattern.
#ifndef QO_LIB_IR_PATTERN_NAMES_H
#define QO_LIB_IR_PATTERN_NAMES_H

#include "quant-opt/pattern.h"

#include <stdio.h>

extern const qo_option_def qo_pattern_flags[];

// One line for each pattern, sorted: its name, and the passes that apply it.
void qo_print_patterns(FILE *out);
// Refuses a name that no pattern has.
bool qo_check_disabled_patterns(const qo_options *flags, qo_error *error);
bool qo_pattern_is_disabled(const qo_options *flags, const qo_pattern *pattern);

#endif
