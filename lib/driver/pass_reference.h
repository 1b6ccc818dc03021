// The pass reference, written from the rows of the registered passes.
#ifndef QO_LIB_DRIVER_PASS_REFERENCE_H
#define QO_LIB_DRIVER_PASS_REFERENCE_H

#include <stdio.h>

// As Markdown, sorted by name. This is docs/passes.md.
void qo_print_pass_reference(FILE *out);

#endif
