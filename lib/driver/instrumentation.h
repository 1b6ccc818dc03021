// What --explain and --verify-numerics do around each pass.
#ifndef QO_LIB_DRIVER_INSTRUMENTATION_H
#define QO_LIB_DRIVER_INSTRUMENTATION_H

#include "lib/debug/numerics/numerics.h"
#include "lib/ir/registry.h"

// Reports a flag that is malformed or has no effect.
bool qo_check_flags(MlirContext context);
qo_watch_maker qo_instrument;
// The same, and the verifier adds to `coverage`.
bool qo_instrument_with_coverage(MlirContext context, qo_coverage *coverage,
                                 qo_pass_watch **out_watch);

#endif
