#include "dialects/vhlo/forms.h"

#include "dialects/sdy/sdy.h"

//===--- Wrapping -----------------------------------------------------------------------------===//

static const qo_attr_def *split_attr(MlirAttribute plain, MlirAttribute *out_fields) {
  for (const qo_attr_def *const *row = qo_vhlo_attr_rows; *row; ++row) {
    const qo_vhlo_form *form = (*row)->details;
    if (form->split(form, plain, out_fields)) return *row;
  }
  return NULL;
}

static const qo_type_def *split_type(MlirAttribute plain, MlirAttribute *out_fields) {
  for (const qo_type_def *const *row = qo_vhlo_type_rows; *row; ++row) {
    const qo_vhlo_form *form = (*row)->details;
    if (form->split(form, plain, out_fields)) return *row;
  }
  return NULL;
}

MlirAttribute qo_vhlo_wrap_attr(MlirAttribute plain) {
  if (qo_sdy_is_attr(plain)) return plain;
  MlirAttribute fields[QO_VHLO_MAX_FIELDS];
  const qo_attr_def *row = split_attr(plain, fields);
  if (!row) return (MlirAttribute){0};
  return qo_custom_attr(mlirAttributeGetContext(plain), row, &plain, 1, (MlirType){0});
}

MlirType qo_vhlo_wrap_type(MlirType plain) {
  MlirAttribute fields[QO_VHLO_MAX_FIELDS], parameter = mlirTypeAttrGet(plain);
  const qo_type_def *row = split_type(parameter, fields);
  return row ? qo_custom_type(mlirTypeGetContext(plain), row, &parameter, 1) : (MlirType){0};
}

MlirAttribute qo_vhlo_unwrap_attr(MlirAttribute attr) {
  const qo_attr_def *row = qo_attr_row(attr);
  return row && qo_str_eq(row->dialect, "vhlo") ? qo_attr_parameter(attr, 0) : attr;
}

MlirType qo_vhlo_unwrap_type(MlirType type) {
  const qo_type_def *row = qo_type_row(type);
  return row && qo_str_eq(row->dialect, "vhlo") ? qo_as_type(qo_type_parameter(type, 0)) : type;
}

//===--- What a version holds -----------------------------------------------------------------===//

bool qo_vhlo_require(const qo_vhlo_gate *gate, qo_vhlo_version since, const char *what,
                     qo_error *error) {
  if (gate->target >= since) return true;
  return qo_fail(error, "%s needs StableHLO %s or later, but the target is %s", what,
                 qo_vhlo_version_format(since).text, qo_vhlo_version_format(gate->target).text);
}

// VHLO has neither symbols nor dense arrays, and holds them as strings and tensors.
static MlirAttribute substitute(qo_arena *arena, MlirAttribute plain) {
  MlirContext context = mlirAttributeGetContext(plain);
  if (mlirAttributeIsAFlatSymbolRef(plain))
    return mlirStringAttrGet(context, mlirFlatSymbolRefAttrGetValue(plain));
  bool is_bool = mlirAttributeIsADenseBoolArray(plain);
  if (!is_bool && !mlirAttributeIsADenseI64Array(plain)) return plain;
  int64_t count = qo_list_size(plain), *values = QO_NEW(arena, int64_t, count);
  for (int64_t i = 0; i < count; ++i) values[i] = qo_int_at(plain, i);
  MlirType element = qo_int_type(context, is_bool ? 1 : 64);
  return qo_dense_ints_attr(qo_tensor_type(QO_DIMS(count), element), values);
}

// These give the plain value after all substitutions, or null.
static MlirAttribute admit(qo_vhlo_gate *gate, MlirAttribute plain, bool is_type, qo_error *error);

static MlirAttribute admit_field(qo_vhlo_gate *gate, qo_vhlo_field kind, MlirAttribute value,
                                 qo_error *error) {
  if (kind >= QO_VHLO_LIST || kind == QO_VHLO_ENTRY) {
    int64_t count = qo_list_size(value);
    MlirAttribute *elements = QO_NEW(gate->arena, MlirAttribute, count);
    qo_vhlo_field element = kind == QO_VHLO_ENTRY ? QO_VHLO_ATTR : kind - QO_VHLO_LIST;
    for (int64_t i = 0; i < count; ++i) {
      elements[i] = admit_field(gate, element, qo_attr_at(value, i), error);
      if (QO_IS_NULL(elements[i])) return elements[i];
    }
    return qo_array_attr(mlirAttributeGetContext(value), elements, count);
  }
  switch (kind) {
  case QO_VHLO_TYPE: return admit(gate, value, true, error);
  case QO_VHLO_ATTR:
  case QO_VHLO_OPTIONAL_ATTR:
  case QO_VHLO_FLAGGED_ATTR:
  case QO_VHLO_ENCODING: return admit(gate, value, false, error);
  case QO_VHLO_INTEGER:
  case QO_VHLO_FLOAT:
  case QO_VHLO_ELEMENTS: {
    MlirAttribute type = admit(gate, mlirTypeAttrGet(mlirAttributeGetType(value)), true, error);
    return QO_IS_NULL(type) ? type : value;
  }
  default: return value;
  }
}

static const char *describe(qo_arena *arena, MlirAttribute plain, bool is_type) {
  return qo_arena_printf(arena, "%s %.200s", is_type ? "type" : "attribute", qo_attr_text(plain));
}

static MlirAttribute admit(qo_vhlo_gate *gate, MlirAttribute plain, bool is_type, qo_error *error) {
  // A type attribute passes exactly when its type does, so the two can share an entry.
  const void *key = plain.ptr;
  MlirAttribute admitted = {qo_map_get(&gate->admitted, key)};
  if (!QO_IS_NULL(admitted)) return admitted;

  MlirAttribute fields[QO_VHLO_MAX_FIELDS];
  plain = substitute(gate->arena, plain);
  const qo_type_def *type_row = is_type ? split_type(plain, fields) : NULL;
  const qo_attr_def *attr_row = is_type ? NULL : split_attr(plain, fields);
  if (!type_row && !attr_row) {
    qo_fail(error, "%s is not part of StableHLO", describe(gate->arena, plain, is_type));
    return admitted;
  }
  const qo_vhlo_form *form = type_row ? type_row->details : attr_row->details;
  if (gate->target < form->since) {
    qo_vhlo_require(gate, form->since, describe(gate->arena, plain, is_type), error);
    return admitted;
  }
  for (int64_t i = 0; form->fields[i] != QO_VHLO_END; ++i) {
    if (QO_IS_NULL(fields[i])) continue;
    fields[i] = admit_field(gate, form->fields[i], fields[i], error);
    if (QO_IS_NULL(fields[i])) return admitted;
  }
  admitted = form->join(form, mlirAttributeGetContext(plain), fields);
  if (QO_IS_NULL(admitted))
    qo_fail(error, "%s is not valid in StableHLO", describe(gate->arena, plain, is_type));
  qo_map_set(gate->arena, &gate->admitted, key, (void *)admitted.ptr);
  return admitted;
}

MlirAttribute qo_vhlo_admit_attr(qo_vhlo_gate *gate, MlirAttribute plain, qo_error *error) {
  MlirAttribute admitted = admit(gate, plain, false, error);
  return QO_IS_NULL(admitted) ? admitted : qo_vhlo_wrap_attr(admitted);
}

MlirType qo_vhlo_admit_type(qo_vhlo_gate *gate, MlirType plain, qo_error *error) {
  MlirAttribute admitted = admit(gate, mlirTypeAttrGet(plain), true, error);
  return QO_IS_NULL(admitted) ? (MlirType){0} : qo_vhlo_wrap_type(qo_as_type(admitted));
}
