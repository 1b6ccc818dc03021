// Changing one kind of type throughout a function.
#ifndef QO_PASSES_STABLEHLO_RETYPE_H
#define QO_PASSES_STABLEHLO_RETYPE_H

#include "quant-opt/func.h"

// The new type for one that is no tuple. The arena is for scratch memory.
typedef MlirType qo_type_change(qo_arena *arena, MlirType type);

// Applies `change`, within tuples too.
MlirType qo_changed_type(qo_arena *arena, qo_type_change *change, MlirType type);
// Applies it to the results of `op` and the arguments of its blocks, and to a function's signature.
void qo_retype_op(qo_builder *b, qo_type_change *change, MlirOperation op);

#endif
