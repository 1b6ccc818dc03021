// What a function needs of its module.
#ifndef QO_LIB_IR_DEPENDENCIES_H
#define QO_LIB_IR_DEPENDENCIES_H

#include "quant-opt/func.h"

// What a run of `func` may need of its module, in the module's order: the ops that are no
// functions, and the functions that those or `func` refer to, directly or not. `func` may stand
// anywhere, and is not listed.
qo_ops qo_dependencies(qo_arena *arena, qo_symbols *symbols, MlirOperation module,
                       MlirOperation func);

#endif
