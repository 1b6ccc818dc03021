#include "dialects/common/attrs.h"

#include "lib/support/hex.h"
#include "quant-opt/op.h"

bool qo_is_array_of(MlirAttribute attr, bool (*holds)(MlirAttribute element)) {
  if (QO_IS_NULL(attr) || !mlirAttributeIsAArray(attr)) return false;
  for (int64_t i = 0; i < qo_list_size(attr); ++i)
    if (!holds(qo_attr_at(attr, i))) return false;
  return true;
}

qo_dims qo_attr_dims_or(MlirOperation op, const char *name, int64_t count, int64_t fallback) {
  qo_dims values = qo_attr_dims(op, name);
  return values.count ? values : qo_dims_filled(count, fallback);
}

MlirAttribute qo_f64_attr(MlirContext context, double value) {
  return mlirFloatAttrDoubleGet(context, mlirF64TypeGet(context), value);
}

MlirAttribute qo_type_list_attr(qo_arena *arena, MlirContext context, qo_types types) {
  MlirAttribute *elements = QO_NEW(arena, MlirAttribute, types.count);
  for (int64_t i = 0; i < types.count; ++i) elements[i] = mlirTypeAttrGet(types.at[i]);
  return qo_array_attr(context, elements, types.count);
}

qo_types qo_as_type_list(qo_arena *arena, MlirAttribute list) {
  int64_t count = qo_list_size(list);
  MlirType *types = QO_NEW(arena, MlirType, count);
  for (int64_t i = 0; i < count; ++i) types[i] = qo_as_type(qo_attr_at(list, i));
  return (qo_types){types, count};
}

bool qo_decode_hex_string(qo_arena *arena, MlirStringRef text, MlirStringRef *out_bytes) {
  if (!qo_str_starts_with(text.data, "0x") || text.length % 2 != 0) return false;
  size_t count = text.length / 2 - 1;
  if (qo_hex_span(text.data + 2, 2 * count) != 2 * count) return false;
  char *bytes = QO_NEW(arena, char, (int64_t)count);
  qo_hex_decode(text.data + 2, count, bytes);
  *out_bytes = mlirStringRefCreate(bytes, count);
  return true;
}

void qo_print_hex_bytes(qo_printer *p, MlirAttribute attr) {
  MlirStringRef bytes = qo_as_bytes(qo_attr_parameter(attr, 0));
  char *digits = QO_NEW(qo_printer_arena(p), char, 2 * (int64_t)bytes.length + 1);
  qo_hex_encode(bytes.data, bytes.length, digits);
  qo_print(p, " : \"0x%s\"", digits);
}
