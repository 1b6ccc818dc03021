// The references, written as Markdown from the registered rows.
#ifndef QO_LIB_DRIVER_REFERENCE_H
#define QO_LIB_DRIVER_REFERENCE_H

#include "quant-opt/pass.h"

#include <stdio.h>

// docs/passes.md, sorted by name.
void qo_print_pass_reference(FILE *out);
void qo_print_pass_section(FILE *out, const qo_pass_def *pass);
// docs/model-formats.md
void qo_print_format_reference(FILE *out);

#endif
