// Reading and making the attributes that several dialects have.
#ifndef QO_DIALECTS_COMMON_ATTRS_H
#define QO_DIALECTS_COMMON_ATTRS_H

#include "quant-opt/ir.h"
#include "quant-opt/syntax.h"

// Whether `attr` is [...], and `holds` is true of each element. `attr` may be null.
bool qo_is_array_of(MlirAttribute attr, bool (*holds)(MlirAttribute element));
// The op's list `name`, or `count` times `fallback` if that is absent or empty.
qo_dims qo_attr_dims_or(MlirOperation op, const char *name, int64_t count, int64_t fallback);

MlirAttribute qo_f64_attr(MlirContext context, double value);
// [f32, i8]. `arena` is only for scratch memory.
MlirAttribute qo_type_list_attr(qo_arena *arena, MlirContext context, qo_types types);
// The other way. The list belongs to `arena`.
qo_types qo_as_type_list(qo_arena *arena, MlirAttribute list);
// The `: "0x01FF"` in attributes of raw bytes. The first is false unless `text` is that string.
bool qo_decode_hex_string(qo_arena *arena, MlirStringRef text, MlirStringRef *out_bytes);
// A `print` hook, for an attribute whose first parameter is the string of the bytes.
void qo_print_hex_bytes(qo_printer *p, MlirAttribute attr);

#endif
