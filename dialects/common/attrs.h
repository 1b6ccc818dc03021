// Reading and making the attributes that several dialects have.
#ifndef QO_DIALECTS_COMMON_ATTRS_H
#define QO_DIALECTS_COMMON_ATTRS_H

#include "quant-opt/ir.h"

// Whether `attr` is [...], and `holds` is true of each element. `attr` may be null.
bool qo_is_array_of(MlirAttribute attr, bool (*holds)(MlirAttribute element));
// The op's list `name`, or `count` times `fallback` if that is absent or empty.
qo_dims qo_attr_dims_or(MlirOperation op, const char *name, int64_t count, int64_t fallback);

MlirAttribute qo_f64_attr(MlirContext context, double value);
// [f32, i8]. `arena` is only for scratch memory.
MlirAttribute qo_type_list_attr(qo_arena *arena, MlirContext context, qo_types types);
// The other way. The list belongs to `arena`.
qo_types qo_as_type_list(qo_arena *arena, MlirAttribute list);

#endif
