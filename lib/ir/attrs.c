#include "quant-opt/attrs.h"

#include "lib/bridge/bridge.h"

static bool is_a(MlirAttribute attr, bool (*predicate)(MlirAttribute)) {
  return !QO_IS_NULL(attr) && predicate(attr);
}

int64_t qo_as_int(MlirAttribute attr) {
  return is_a(attr, mlirAttributeIsAInteger) ? qo_bridge_int(attr) : 0;
}

bool qo_as_bool(MlirAttribute attr) { return qo_as_int(attr) != 0; }

double qo_as_float(MlirAttribute attr) {
  return is_a(attr, mlirAttributeIsAFloat) ? mlirFloatAttrGetValueDouble(attr)
                                           : (double)qo_as_int(attr);
}

// The context keeps a NUL after each of its strings, but has no storage for the empty one.
static MlirStringRef terminated(MlirStringRef text) { return text.length ? text : qo_ref(""); }

MlirStringRef qo_as_bytes(MlirAttribute attr) {
  return is_a(attr, mlirAttributeIsAString) ? terminated(mlirStringAttrGetValue(attr))
                                            : (MlirStringRef){0};
}

const char *qo_as_string(MlirAttribute attr) { return qo_as_bytes(attr).data; }

MlirType qo_as_type(MlirAttribute attr) {
  return is_a(attr, mlirAttributeIsAType) ? mlirTypeAttrGetValue(attr) : (MlirType){0};
}

const char *qo_as_symbol(MlirAttribute attr) {
  if (!is_a(attr, mlirAttributeIsASymbolRef)) return NULL;
  return terminated(mlirSymbolRefAttrGetRootReference(attr)).data;
}

// Of dense<...> and array<...>.
static MlirType packed_element_type(MlirAttribute attr) {
  return QO_IS_NULL(attr) ? (MlirType){0} : qo_bridge_list_element_type(attr);
}

static bool is_packed_int_list(MlirAttribute attr) {
  MlirType element = packed_element_type(attr);
  return qo_is_integer(element) || (!QO_IS_NULL(element) && mlirTypeIsAIndex(element));
}

bool qo_is_int_list(MlirAttribute attr) {
  if (!is_a(attr, mlirAttributeIsAArray)) return is_packed_int_list(attr);
  for (int64_t i = 0; i < qo_list_size(attr); ++i)
    if (!mlirAttributeIsAInteger(qo_attr_at(attr, i))) return false;
  return true;
}

int64_t qo_list_size(MlirAttribute attr) {
  if (is_a(attr, mlirAttributeIsAArray)) return mlirArrayAttrGetNumElements(attr);
  if (is_a(attr, mlirAttributeIsADenseElements)) return mlirElementsAttrGetNumElements(attr);
  return QO_IS_NULL(packed_element_type(attr)) ? 0 : mlirDenseArrayGetNumElements(attr);
}

static bool has_index(MlirAttribute attr, int64_t index) {
  return index >= 0 && index < qo_list_size(attr);
}

MlirAttribute qo_attr_at(MlirAttribute attr, int64_t index) {
  if (!is_a(attr, mlirAttributeIsAArray) || !has_index(attr, index)) return (MlirAttribute){0};
  return mlirArrayAttrGetElement(attr, index);
}

int64_t qo_int_at(MlirAttribute attr, int64_t index) {
  if (is_packed_int_list(attr) && has_index(attr, index)) return qo_bridge_list_int(attr, index);
  return qo_as_int(qo_attr_at(attr, index));
}

double qo_float_at(MlirAttribute attr, int64_t index) {
  if (is_packed_int_list(attr)) return (double)qo_int_at(attr, index);
  if (qo_is_float(packed_element_type(attr)) && has_index(attr, index))
    return qo_bridge_list_float(attr, index);
  return qo_as_float(qo_attr_at(attr, index));
}

qo_dims qo_as_dims(MlirAttribute attr) {
  qo_dims dims = qo_dims_filled(qo_is_int_list(attr) ? qo_list_size(attr) : 0, 0);
  for (int64_t i = 0; i < dims.count; ++i) dims.at[i] = qo_int_at(attr, i);
  return dims;
}

MlirAttribute qo_dict_get(MlirAttribute dictionary, const char *name) {
  if (!is_a(dictionary, mlirAttributeIsADictionary)) return (MlirAttribute){0};
  return mlirDictionaryAttrGetElementByName(dictionary, qo_ref(name));
}

qo_attrs qo_dict_entries(qo_arena *arena, MlirAttribute dictionary) {
  if (!is_a(dictionary, mlirAttributeIsADictionary)) return QO_NO_ATTRS;
  int64_t count = mlirDictionaryAttrGetNumElements(dictionary);
  qo_named_attr *entries = QO_NEW(arena, qo_named_attr, count);
  for (int64_t i = 0; i < count; ++i) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(dictionary, i);
    entries[i] = (qo_named_attr){terminated(mlirIdentifierStr(entry.name)).data, entry.attribute};
  }
  return (qo_attrs){entries, count};
}

MlirAttribute qo_bool_attr(MlirContext context, bool value) {
  return mlirBoolAttrGet(context, value);
}

MlirAttribute qo_i32_attr(MlirContext context, int64_t value) {
  return mlirIntegerAttrGet(qo_int_type(context, 32), value);
}

MlirAttribute qo_i64_attr(MlirContext context, int64_t value) {
  return mlirIntegerAttrGet(qo_int_type(context, 64), value);
}

MlirAttribute qo_f32_attr(MlirContext context, double value) {
  return mlirFloatAttrDoubleGet(context, qo_f32_type(context), value);
}

MlirAttribute qo_string_attr(MlirContext context, const char *text) {
  return mlirStringAttrGet(context, qo_ref(text));
}

MlirAttribute qo_symbol_attr(MlirContext context, const char *name) {
  return mlirFlatSymbolRefAttrGet(context, qo_ref(name));
}

MlirAttribute qo_dims_attr(MlirContext context, qo_dims values) {
  return mlirDenseI64ArrayGet(context, values.count, values.at);
}

MlirAttribute qo_int_list_attr(MlirContext context, qo_dims values) {
  MlirAttribute elements[QO_COUNT(values.at)] = {0};
  for (int64_t i = 0; i < values.count; ++i) elements[i] = qo_i64_attr(context, values.at[i]);
  return qo_array_attr(context, elements, values.count);
}

MlirAttribute qo_array_attr(MlirContext context, const MlirAttribute *elements, int64_t count) {
  return mlirArrayAttrGet(context, count, elements);
}

MlirAttribute qo_dict_attr(MlirContext context, qo_attrs entries) {
  QO_SCRATCH(arena);
  qo_map seen = {0};
  QO_LIST(MlirNamedAttribute) kept = {0};
  for (int64_t i = entries.count - 1; i >= 0; --i) {
    MlirIdentifier name = mlirIdentifierGet(context, qo_ref(entries.at[i].name));
    if (!qo_map_add(&arena, &seen, name.ptr)) continue;
    if (!QO_IS_NULL(entries.at[i].value))
      QO_PUSH(&arena, &kept, (MlirNamedAttribute){name, entries.at[i].value});
  }
  return mlirDictionaryAttrGet(context, kept.count, kept.at);
}

MlirAttribute qo_dict_with(MlirContext context, MlirAttribute dictionary, const char *name,
                           MlirAttribute value) {
  QO_SCRATCH(arena);
  qo_attrs old = qo_dict_entries(&arena, dictionary);
  qo_named_attr *entries = QO_NEW(&arena, qo_named_attr, old.count + 1);
  for (int64_t i = 0; i < old.count; ++i) entries[i] = old.at[i];
  entries[old.count] = (qo_named_attr){name, value};
  return qo_dict_attr(context, (qo_attrs){entries, old.count + 1});
}

static MlirAttribute int_element(MlirType element, int64_t value) {
  if (!qo_is_float(element)) return mlirIntegerAttrGet(element, value);
  return mlirFloatAttrDoubleGet(mlirTypeGetContext(element), element, (double)value);
}

static MlirAttribute float_element(MlirType element, double value) {
  if (qo_is_float(element))
    return mlirFloatAttrDoubleGet(mlirTypeGetContext(element), element, value);
  bool fits = value > (double)INT64_MIN && value < (double)INT64_MAX;
  return int_element(element, fits ? (int64_t)value : value > 0 ? INT64_MAX : INT64_MIN);
}

MlirAttribute qo_splat_attr(MlirType type, double value) {
  MlirType element = qo_element_type(type);
  if (!qo_is_complex(element))
    return mlirDenseElementsAttrSplatGet(type, float_element(element, value));
  MlirType part = mlirComplexTypeGetElementType(element);
  MlirAttribute parts[] = {float_element(part, value), float_element(part, 0)};
  return mlirDenseElementsAttrSplatGet(type, mlirArrayAttrGet(mlirTypeGetContext(type), 2, parts));
}

// One of `ints` and `floats` is NULL.
static MlirAttribute dense_attr(MlirType type, const int64_t *ints, const double *floats) {
  QO_SCRATCH(arena);
  int64_t count = qo_element_count(type);
  MlirType element = qo_element_type(type);
  MlirAttribute *elements = QO_NEW(&arena, MlirAttribute, count);
  for (int64_t i = 0; i < count; ++i)
    elements[i] = floats ? float_element(element, floats[i]) : int_element(element, ints[i]);
  return mlirDenseElementsAttrGet(type, count, elements);
}

MlirAttribute qo_dense_ints_attr(MlirType type, const int64_t *values) {
  return dense_attr(type, values, NULL);
}

MlirAttribute qo_dense_floats_attr(MlirType type, const double *values) {
  return dense_attr(type, NULL, values);
}

MlirAttribute qo_int_vector_attr(MlirContext context, int64_t bits, qo_dims values) {
  return qo_dense_ints_attr(qo_tensor_type(QO_DIMS(values.count), qo_int_type(context, bits)),
                            values.at);
}
