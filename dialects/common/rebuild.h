// Moving an op to another dialect.
#ifndef QO_DIALECTS_COMMON_REBUILD_H
#define QO_DIALECTS_COMMON_REBUILD_H

#include "quant-opt/builder.h"

// Replaces `op` with a `name` that takes over its operands, result types, regions and location.
MlirOperation qo_rebuild_as(qo_builder *b, MlirOperation op, const char *name, qo_attrs attrs);
// The results of `op` and the arguments of all its blocks.
qo_values qo_defined_values(qo_arena *arena, MlirOperation op);

#endif
