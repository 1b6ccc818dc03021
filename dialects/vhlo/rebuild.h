// What importing and exporting share.
#ifndef QO_DIALECTS_VHLO_REBUILD_H
#define QO_DIALECTS_VHLO_REBUILD_H

#include "quant-opt/builder.h"

// Replaces `op` with a `name` that takes over its operands, result types, regions and location.
MlirOperation qo_vhlo_rebuild(qo_builder *b, MlirOperation op, const char *name, qo_attrs attrs);
// The results of `op` and the arguments of all its blocks.
qo_values qo_vhlo_values_of(qo_arena *arena, MlirOperation op);

#endif
