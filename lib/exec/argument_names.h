// The names that exporters leave on the arguments of a function.
#ifndef QO_LIB_EXEC_ARGUMENT_NAMES_H
#define QO_LIB_EXEC_ARGUMENT_NAMES_H

#include "quant-opt/ir.h"

// The likeliest to be the user's own comes first. The list ends in NULL, and may be empty.
const char *const *qo_argument_names(qo_arena *arena, MlirOperation func, int64_t index);

#endif
