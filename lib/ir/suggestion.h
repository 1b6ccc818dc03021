// What a misspelt name may have meant.
#ifndef QO_LIB_IR_SUGGESTION_H
#define QO_LIB_IR_SUGGESTION_H

#include "quant-opt/support.h"

// "; did you mean 'NAME'?" with the nearest of a NULL-terminated list, or "" if none is near.
const char *qo_suggest_name(qo_arena *arena, const char *misspelt, const char *const *names);

#endif
