// --generate-checks: an input, with FileCheck lines for what the passes make of it.
#ifndef QO_LIB_DRIVER_CHECKS_H
#define QO_LIB_DRIVER_CHECKS_H

#include "quant-opt/options.h"

#include <stdio.h>

extern const qo_option_def qo_check_generation_flags[];

typedef struct {
  const char *text;
  const char *name;     // As locations spell it.
  const char *run_line; // The command, for a text that has none.
} qo_test_source;

// The checks of a function stand before it, and take the place of those that the text had.
void qo_print_with_checks(FILE *out, qo_test_source source, const char *result);

#endif
