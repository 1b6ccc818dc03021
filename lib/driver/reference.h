// The references, written as Markdown from the registered rows.
#ifndef QO_LIB_DRIVER_REFERENCE_H
#define QO_LIB_DRIVER_REFERENCE_H

#include <stdio.h>

// docs/passes.md, sorted by name.
void qo_print_pass_reference(FILE *out);
// docs/model-formats.md
void qo_print_format_reference(FILE *out);

#endif
