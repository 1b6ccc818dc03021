// What --explain and --verify-numerics do around each pass. callbacks.h declares the watch itself.
#ifndef QO_LIB_DRIVER_INSTRUMENTATION_H
#define QO_LIB_DRIVER_INSTRUMENTATION_H

#include "quant-opt/support.h"

bool qo_passes_are_instrumented(void);
// Refuses flags that are malformed or have no effect.
bool qo_check_instrumentation_flags(qo_error *error);

#endif
