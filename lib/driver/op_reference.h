// --help-op, written from the rows of the registered dialects.
#ifndef QO_LIB_DRIVER_OP_REFERENCE_H
#define QO_LIB_DRIVER_OP_REFERENCE_H

#include "quant-opt/context.h"

#include <stdio.h>

// `name` is that of an op, or of a dialect whose ops are to be listed.
bool qo_print_op_reference(FILE *out, MlirContext context, const char *name, qo_error *error);

#endif
