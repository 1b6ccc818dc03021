// Modules that JAX exported for several platforms.
//
// Their functions take the position of the present platform as a first argument, and choose by it
// between `case` branches. Which platform has which position is not in the module.
#ifndef QO_DIALECTS_STABLEHLO_PLATFORM_H
#define QO_DIALECTS_STABLEHLO_PLATFORM_H

#include "quant-opt/builder.h"

// The first platform on which the public functions can be executed, or else 0. -1 if `module` is
// not for several.
int64_t qo_hlo_executable_platform(qo_builder *b, MlirOperation module);
// Leaves only the code for one platform. The functions still take the index, and ignore it.
void qo_hlo_select_platform(qo_builder *b, MlirOperation module, int64_t platform);
// Before a run: selects a platform if the code for another one cannot be executed.
void qo_hlo_drop_foreign_platforms(MlirOperation module);

#endif
