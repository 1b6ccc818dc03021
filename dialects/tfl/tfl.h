// The tfl dialect: LiteRT's builtin ops, under the names that TensorFlow's converter gives them.
#ifndef QO_DIALECTS_TFL_TFL_H
#define QO_DIALECTS_TFL_TFL_H

#include "quant-opt/builder.h"

// A tfl.pseudo_const, or for a quantized `type` a tfl.pseudo_qconst whose `value` is as stored.
MlirValue qo_tfl_build_constant(qo_builder *b, MlirType type, MlirAttribute value);

// #tfl<const_bytes : "0x...">
MlirAttribute qo_tfl_bytes_attr(MlirContext context, MlirStringRef bytes);
// Empty for any other attribute.
MlirStringRef qo_tfl_as_bytes(MlirAttribute attr);

// The `custom_option` of a tfl.custom, a FlexBuffer map or nothing at all, as a dictionary of i64,
// f64, booleans, strings, lists and dictionaries.
bool qo_tfl_custom_attrs(MlirOperation custom, MlirAttribute *out_attrs, qo_error *error);

#endif
